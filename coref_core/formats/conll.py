"""CoNLL-2012: a token a line, coreference in the last column."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from coref_core.document import Document, Source
from coref_core.errors import FormatError
from coref_core.formats import limits, losses
from coref_core.formats.base import (
    Format,
    Mark,
    TextFile,
    marks_of,
    of_one_file,
    with_marks,
    without_entity_names,
)
from coref_core.formats.brackets import Bracket, BracketReader, without_crossing, write_brackets
from coref_core.formats.rows import check_length, joined, with_last_cell
from coref_core.formats.spacing import lay_out_cells

_BEGIN = re.compile(r"\s*#\s*begin document\b(.*)", re.I)
_PART = re.compile(r"\bpart\s+(\d{1,9})$", re.I)
_END = re.compile(r"\s*#\s*end document", re.I)
_BRACKET = re.compile(r"(\()?([^()|]+)(\))?|(\|)")
_ROW = re.compile(r"(\S+\s+\d+\s+\d+|\d+)\s+\S+\s.*?(\s[-_]|\(\S+|\S+\)|\t)$")
_NO_MENTION = frozenset(("", "-", "_", "*"))

_Columns = tuple[int, list[str], list[str], list[str]]
"""The place of the words' column; then the words, the last cells and the speakers."""


@dataclass(frozen=True)
class _ConllSource(Source):
    lines: Sequence[str]
    ends: Sequence[str] | None
    places: Sequence[int]  # Each token's line.
    last_cells: Sequence[str]
    marks: Sequence[Mark]  # As listed, repeats included.
    word_column: int = 3

    def extras(self) -> list[str]:
        table = _split([self.lines[place] for place in self.places])
        columns = {
            at
            for cells in table
            for at in range(self.word_column + 1, len(cells) - 1)
            if cells[at] not in _NO_MENTION and (at != 9 or len(cells) < 12)
        }
        comments = [line for line in self.lines if line.lstrip().startswith("#")]
        return [
            *losses.named("columns", (str(at + 1) for at in sorted(columns))),
            *["comments"] * any(not _BEGIN.match(c) and not _END.match(c) for c in comments),
        ]


def _recognises(lines: Sequence[str]) -> bool:
    if any(_BEGIN.match(line) for line in lines):
        return True
    rows = [line for line in lines if not line.startswith("#")]
    return len(rows) > 1 and all(len(row) < 2000 and _ROW.match(row) for row in rows)


def _read(file: TextFile) -> list[Document]:
    check_length(file, r"#\s*(?i:begin document)")
    return [_read_document(file, first, lines) for first, lines in _blocks(file.lines)]


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each document's first line number and lines."""
    begins = [place for place, line in enumerate(lines) if "#" in line and _BEGIN.match(line)]
    if begins and not _row_places(lines[: begins[0]]):
        del begins[0]
    for first, end in pairwise([0, *begins, len(lines) - (lines[-1] == "")]):
        yield first + 1, lines[first:end]


def _row_places(lines: list[str]) -> list[int]:
    return [place for place, line in enumerate(lines) if line.lstrip()[:1] not in "#"]


def _split(rows: list[str]) -> list[list[str]]:
    """Cells for each row. A final tab is an empty last cell, unless every row has one."""
    if all(row[-1] in " \t" for row in rows) and any(row.rstrip().endswith(")") for row in rows):
        rows = [row.rstrip() for row in rows]
    table = [row.lstrip().split("\t") for row in rows]
    if any("\t" not in rows[at].strip() for at, cells in enumerate(table) if len(cells) < 3):
        return [re.split(r"[ \t]+", row.strip(" \t")) for row in rows]
    if " " in "".join(rows):
        return [[cell.strip(" ") for cell in cells] for cells in table]
    return table


def _read_document(file: TextFile, first_line: int, lines: list[str]) -> Document:
    header = next(filter(None, map(_BEGIN.match, lines)), None)
    name = header[1].strip() if header else ""
    part = _PART.search(name)
    name = name[: part.start() if part else None].rstrip().removesuffix(";").rstrip()
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]

    places = _row_places(lines)
    file.check(limits.TOKENS, len(places), first_line)
    rows = [lines[place] for place in places]
    column, words, last_cells, speakers = _regular_columns(rows) or _columns(
        rows, file, [first_line + place for place in places]
    )
    brackets: BracketReader[None] = BracketReader(file)
    for at in [at for at, cell in enumerate(last_cells) if cell not in _NO_MENTION]:
        _read_cell(last_cells[at], brackets, at, file.name, first_line + places[at])
    marks = [Mark(label, (span,)) for label, span, _ in brackets.finish()]
    others = set(range(len(lines))).difference(places)
    after_blank = (bisect(places, place) for place in others if not lines[place].strip())
    starts = sorted({0, *after_blank} - {len(words)})

    ends = file.line_ends[first_line - 1 : first_line - 1 + len(lines)]
    document = Document._deferred(
        words,
        partial(lay_out_cells, words, speakers),
        name=name or file.stem,
        part=int(part[1]) if part else None,
        sentence_starts=tuple(starts),
        _source=_ConllSource("conll", lines, ends, places, last_cells, marks, column),
    )
    return with_marks(document, marks)


def _columns(rows: list[str], file: TextFile, line_numbers: list[int]) -> _Columns:
    table = _split(rows)
    column = _word_column(table[:200])
    for line, cells in zip(line_numbers, table, strict=True):
        if len(cells) <= column:
            cause = f"expected a word in column {column + 1} and coreference in the last."
            raise FormatError(file.name, line, cause)
    return (
        column,
        [cells[column] for cells in table],
        [cells[-1] if len(cells) > column + 1 else "" for cells in table],
        [cells[9] if len(cells) >= 12 else "" for cells in table],
    )


def _regular_columns(rows: list[str]) -> _Columns | None:
    """The same, several times faster, if all rows have equally many tabs and no spaces."""
    text = "\t\n\t".join(rows)
    width = rows[0].count("\t") + 1 if rows else 0
    if width < 5 or " " in text:
        return None
    cells, stride = text.split("\t"), width + 1
    firsts, lasts = cells[::stride], cells[width - 1 :: stride]
    even = len(cells) + 1 == stride * len(rows) and set(cells[width::stride]) <= {"\n"}
    if not even or not any(lasts) or not all(first[:1].strip() for first in set(firsts)):
        return None
    column = _word_column([cells[at : at + width] for at in range(0, len(cells), stride)[:200]])
    return (
        column,
        cells[column::stride],
        lasts,
        cells[9::stride] if width >= 12 else [""] * len(rows),
    )


def _word_column(rows: list[list[str]]) -> int:
    """Three layouts occur: name, part, number, word; number, word; and the word first."""

    def mostly_numbers(column: int) -> bool:
        return 2 * sum(len(r) > column + 1 and r[column].isdigit() for r in rows) > len(rows)

    if mostly_numbers(1) and mostly_numbers(2):
        return 3
    if mostly_numbers(1):
        return 2
    return 1 if mostly_numbers(0) else 0


def _read_cell(cell: str, brackets: BracketReader[None], at: int, file: str, line: int) -> None:
    offset = 0
    while offset < len(cell):
        found = _BRACKET.match(cell, offset)
        if not found or not (found[1] or found[3] or found[4]):
            cause = f"the last column should hold brackets such as (1, 1) or (1), not “{cell}”."
            raise FormatError(file, line, cause)
        if found[1]:
            brackets.open(found[2], at, line, None)
        if found[3]:
            brackets.close(found[2], at, line)
        offset = found.end()


def _write(documents: Sequence[Document], warnings: list[str]) -> str:
    as_read = of_one_file(documents, "conll")
    texts: list[str] = []
    for document in documents:
        lines, ends = _lines(document, warnings)
        has_header = any(map(_BEGIN.match, lines))
        if as_read and ends and (has_header or not texts):
            closed = bool(ends[-1]) or document is documents[-1]
            texts.append(joined(lines, ends) + ("" if closed else "\n"))
            continue
        # A document that stood alone in its file needs these to stand among others.
        if not has_header or not any(
            found[1].strip() for found in map(_BEGIN.match, lines) if found
        ):
            lines = [_header(document), *(line for line in lines if not _BEGIN.match(line))]
        if not any(map(_END.match, reversed(lines))):
            lines.append("#end document")
        texts.append(joined(lines, None))
    return "".join(texts)


def _lines(document: Document, warnings: list[str]) -> tuple[list[str], Sequence[str] | None]:
    source = document._source
    own = isinstance(source, _ConllSource) and len(source.places) == len(document._words)
    losses.note_rest(warnings, document, own=own, holds={losses.SPEAKERS, losses.TOKENS})
    if not own or any(len(mention.spans) > 1 for mention in document.mentions):
        document = losses.flatten(document, warnings)
    if not own or not isinstance(source, _ConllSource):
        source = _new_source(document, warnings)
        document = without_entity_names(document)
    marks, crossing = without_crossing(marks_of(document, taken=source.marks))
    losses.note_crossing(warnings, document, crossing)
    lines, new = list(source.lines), _cells_of(marks)
    if new == _cells_of(marks_of(with_marks(document._with_mentions((), None), source.marks))):
        return lines, source.ends
    old = _cells_of(source.marks)
    blanks = Counter(cell for cell in source.last_cells if cell in _NO_MENTION)
    blank = blanks.most_common(1)[0][0] if blanks else "-"
    for at in old.keys() | new.keys():
        if old.get(at) != new.get(at):
            place, cell = source.places[at], "|".join(new.get(at, [blank]))
            lines[place] = with_last_cell(lines[place], source.last_cells[at], cell)
    if not own:
        return lines, source.ends
    table = _split([lines[place] for place in source.places])
    column = _word_column(table[:200])
    found = [(cells[column:][:1], "".join(cells[column + 1 :][-1:])) for cells in table]
    if all(
        word == [document._words[at]] and (cell not in _NO_MENTION) == (at in new)
        for at, (word, cell) in enumerate(found)
    ):
        return lines, source.ends
    warnings.append(f"{document.id}: its columns are too uneven to keep, and were laid out anew.")
    return _lines(document._annotated(_source=None), warnings)


def _cells_of(marks: Iterable[Mark]) -> dict[int, list[str]]:
    return write_brackets(Bracket(mark.spans[0], mark.entity, mark.entity) for mark in marks)


def _header(document: Document) -> str:
    return f"#begin document ({' '.join(document.name.split())}); part {document.part or 0:03}"


def _new_source(document: Document, warnings: list[str]) -> _ConllSource:
    def cell(text: str) -> str:
        return "_".join(text.split()) or "_"

    name, part = cell(document.name).lstrip("#") or "_", document.part or 0
    lines, places = [_header(document)], []
    for start, end in document.sentences:
        for number, token in enumerate(document.tokens[start:end]):
            speaker = cell(token.speaker or "-")
            cells = [name, str(part), str(number), cell(token.text), *"-----", speaker, "*", "-"]
            places.append(len(lines))
            lines.append("\t".join(cells))
        lines.append("")
    changed = dict.fromkeys(word for word in document._words if cell(word) != word)
    losses.note_loss(warnings, document, "a word cannot hold spaces. Written with _", changed)
    return _ConllSource("conll", [*lines, "#end document"], None, places, "-" * len(places), ())


FORMAT = Format(
    name="conll",
    label="CoNLL-2012",
    extensions=(".conll", ".conll2012", ".v4_gold_conll", ".v4_auto_conll", ".gold_conll"),
    recognises=_recognises,
    read=_read,
    write=_write,
)
