"""CoNLL-2012: a token a line, coreference in the last column."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from coref_core.document import Document, Source, Span
from coref_core.errors import FormatError
from coref_core.formats import losses
from coref_core.formats.base import (
    Format,
    Mark,
    TextFile,
    marks_of,
    with_marks,
    without_entity_names,
)
from coref_core.formats.brackets import Bracket, BracketReader, write_brackets
from coref_core.formats.spacing import lay_out_cells

_BEGIN = re.compile(r"\s*#\s*begin document\b\s*(.*?)\s*;?\s*(?:\bpart\s+(\d{1,9}))?\s*$", re.I)
_END = re.compile(r"\s*#\s*end document", re.I)
_BRACKET = re.compile(r"(\()?([^()|]+)(\))?|(\|)")
_ROW = re.compile(r"(\S+\s+\d+\s+\d+|\d+)\s+\S+\s.*?(\s[-_]|\(\S+|\S+\)|\t)$")
_NO_MENTION = frozenset(("", "-", "_", "*"))


@dataclass(frozen=True)
class _ConllSource(Source):
    lines: Sequence[str]
    places: Sequence[int]  # Each token's line.
    last_cells: Sequence[str]
    marks: Sequence[Mark]  # As listed, repeats included.


def _recognises(lines: Sequence[str]) -> bool:
    if any(_BEGIN.match(line) for line in lines):
        return True
    rows = [line for line in lines if not line.startswith("#")]
    return len(rows) > 1 and all(_ROW.match(row) for row in rows)


def _read(file: TextFile) -> list[Document]:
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
    name = header[1] if header else ""
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]

    places = _row_places(lines)
    table = _split([lines[place] for place in places])
    column = _word_column(table[:200])
    if min(map(len, table), default=column + 1) <= column:
        short = next(p for p, cells in zip(places, table, strict=True) if len(cells) <= column)
        cause = f"expected a word in column {column + 1} and coreference in the last."
        raise FormatError(file.name, first_line + short, cause)
    words = [cells[column] for cells in table]
    last_cells = [cells[-1] if len(cells) > column + 1 else "" for cells in table]
    speakers = [cells[9] if len(cells) >= 12 else "" for cells in table]
    brackets: BracketReader[None] = BracketReader(file.name)
    for at in [at for at, cell in enumerate(last_cells) if cell not in _NO_MENTION]:
        _read_cell(last_cells[at], brackets, at, file.name, first_line + places[at])
    marks = [Mark(label, (span,)) for label, span, _ in brackets.finish()]
    after_blank = (bisect(places, place) for place, line in enumerate(lines) if not line.strip())
    starts = sorted({0, *after_blank} - {len(words)})

    if not header:
        lines = [f"#begin document ({file.stem}); part 000", *lines]
        places = [place + 1 for place in places]
    if not any(map(_END.match, reversed(lines))):
        lines = [*lines, "#end document"]
    document = Document._deferred(
        words,
        partial(lay_out_cells, words, speakers),
        name=name or file.stem,
        part=int(header[2]) if header and header[2] else None,
        sentence_starts=tuple(starts),
        _source=_ConllSource("conll", lines, places, last_cells, marks),
    )
    return with_marks(document, marks)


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


def _write(document: Document, warnings: list[str]) -> str:
    losses.note_scores(warnings, document)
    document = losses.flatten(document, warnings)
    source = document._source
    if not isinstance(source, _ConllSource) or len(source.places) != len(document.tokens):
        source = _new_source(document)
        document = without_entity_names(document)
    kept = marks_of(with_marks(document._with_mentions((), None), source.marks))
    old, _ = _cells_of(kept)
    new, crossing = _cells_of(marks_of(document, taken=kept))
    losses.note_crossing(warnings, document, crossing)
    blanks = Counter(cell for cell in source.last_cells if cell in _NO_MENTION)
    blank = blanks.most_common(1)[0][0] if blanks else "-"
    lines = list(source.lines)
    everywhere = len(kept) < len(source.marks) and old != new
    for position, (place, cell) in enumerate(zip(source.places, source.last_cells, strict=True)):
        if everywhere or old.get(position) != new.get(position):
            row = lines[place]
            start = row[: row.rindex(cell)] if cell else row if row[-1] == "\t" else f"{row}\t"
            lines[place] = start + "|".join(new.get(position, [blank]))
    return "\n".join(lines) + "\n"


def _cells_of(marks: Iterable[Mark]) -> tuple[dict[int, list[str]], list[Span]]:
    return write_brackets(Bracket(mark.spans[0], mark.entity, mark.entity) for mark in marks)


def _new_source(document: Document) -> _ConllSource:
    def cell(text: str) -> str:
        return "_".join(text.split()) or "_"

    name, part = cell(document.name).lstrip("#") or "_", document.part or 0
    lines = [f"#begin document ({' '.join(document.name.split())}); part {part:03}"]
    places = []
    for start, end in document.sentences:
        for number, token in enumerate(document.tokens[start:end]):
            speaker = cell(token.speaker or "-")
            cells = [name, str(part), str(number), cell(token.text), *"-----", speaker, "*", "-"]
            places.append(len(lines))
            lines.append("\t".join(cells))
        lines.append("")
    return _ConllSource("conll", [*lines, "#end document"], places, "-" * len(places), ())


FORMAT = Format(
    name="conll",
    label="CoNLL-2012",
    extensions=(".conll", ".conll2012", ".v4_gold_conll", ".v4_auto_conll", ".gold_conll"),
    recognises=_recognises,
    read=_read,
    write=_write,
)
