"""CoNLL-2012: a token a line, coreference in the last column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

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
from coref_core.formats.spacing import lay_out, speaker_or_none

_BEGIN = re.compile(r"\s*#\s*begin document\b\s*(.*?)\s*;?\s*(?:\bpart\s+(\d{1,9}))?\s*$", re.I)
_END = re.compile(r"\s*#\s*end document", re.I)
_BRACKET = re.compile(r"(\()?([^()|]+)(\))?|(\|)")
_ROW = re.compile(r"(\S+\s+\d+\s+\d+|\d+)\s+\S+\s.*?(\s[-_]|\(\S+|\S+\)|\t)$")
_NO_MENTION = ("", "-", "_", "*")


@dataclass(frozen=True)
class _ConllSource(Source):
    lines: tuple[str, ...]
    rows: tuple[
        tuple[int, str], ...
    ]  # For each token: its line, and that line up to the last cell.
    blank: str
    marks: frozenset[Mark]
    repeats: bool = False  # Then the lines hold brackets that `marks` does not.


def _recognises(lines: Sequence[str]) -> bool:
    if any(_BEGIN.match(line) for line in lines):
        return True
    rows = [line for line in lines if not line.startswith("#")]
    return len(rows) > 1 and all(_ROW.match(row) for row in rows)


def _read(file: TextFile) -> list[Document]:
    return [_read_document(file, first, lines) for first, lines in _blocks(file.lines)]


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each document's first line number and lines."""
    first, begun = 0, False
    for place, line in enumerate(lines):
        if _BEGIN.match(line):
            if begun:
                yield first + 1, lines[first:place]
                first = place
            begun = True
        elif _is_row(line):
            begun = True
    yield first + 1, lines[first : -1 if lines[-1] == "" else None]


def _is_row(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def _split(rows: dict[int, str]) -> dict[int, list[str]]:
    """Cells for each row. A final tab is an empty last cell, unless every row has one."""
    padded = all(row[-1] in " \t" for row in rows.values()) and any(
        row.rstrip().endswith(")") for row in rows.values()
    )
    tabs_only = all("\t" in row.strip() for row in rows.values())
    table = {}
    for place, row in rows.items():
        if tabs_only:
            cells = (row.rstrip() if padded else row).lstrip().split("\t")
            table[place] = [cell.strip(" ") for cell in cells]
        else:
            table[place] = re.split(r"[ \t]+", row.strip(" \t"))
    return table


def _read_document(file: TextFile, first_line: int, lines: list[str]) -> Document:
    header = next(filter(None, map(_BEGIN.match, lines)), None)
    name = header[1] if header else ""
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]

    table = _split({place: line for place, line in enumerate(lines) if _is_row(line)})
    word_column = _word_column(list(table.values()))
    brackets: BracketReader[None] = BracketReader(file.name)
    words: list[str] = []
    speakers, starts, rows = [], [], []
    blanks: Counter[str] = Counter()
    previous = -1
    for place, cells in table.items():
        line = first_line + place
        if len(cells) <= word_column:
            cause = f"expected a word in column {word_column + 1} and coreference in the last."
            raise FormatError(file.name, line, cause)
        if not words or any(not text.strip() for text in lines[previous + 1 : place]):
            starts.append(len(words))
        cell = cells[-1] if len(cells) > word_column + 1 else ""
        if cell in _NO_MENTION:
            blanks[cell] += 1
        else:
            _read_cell(cell, brackets, len(words), file.name, line)
        row = lines[place]
        if cell:
            rows.append((place, row[: row.rindex(cell)]))
        else:
            rows.append((place, row if row[-1] == "\t" else f"{row}\t"))
        words.append(cells[word_column])
        speakers.append(speaker_or_none(cells[9]) if len(cells) >= 12 else None)
        previous = place

    text, tokens = lay_out(words, speakers)
    marks = [Mark(label, (span,)) for label, span, _ in brackets.finish()]
    if not header:
        lines = [f"#begin document ({file.stem}); part 000", *lines]
        rows = [(place + 1, start) for place, start in rows]
    if not any(map(_END.match, lines)):
        lines = [*lines, "#end document"]
    blank = blanks.most_common(1)[0][0] if blanks else "-"
    document = Document(
        name=name or file.stem,
        part=int(header[2]) if header and header[2] else None,
        text=text,
        tokens=tokens,
        sentence_starts=tuple(starts),
    )
    document = with_marks(document, marks)
    kept = frozenset(marks_of(document))
    return replace(
        document,
        _source=_ConllSource(
            "conll", tuple(lines), tuple(rows), blank, kept, len(kept) < len(marks)
        ),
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


def _write(document: Document, warnings: list[str]) -> str:
    losses.note_scores(warnings, document)
    document = losses.flatten(document, warnings)
    source = document._source
    if not isinstance(source, _ConllSource) or len(source.rows) != len(document.tokens):
        source = _new_source(document)
        document = without_entity_names(document)
    old, _ = _cells_of(source.marks)
    new, crossing = _cells_of(marks_of(document, taken=source.marks))
    losses.note_crossing(warnings, document, crossing)
    lines = list(source.lines)
    everywhere = source.repeats and old != new
    for position, (place, start) in enumerate(source.rows):
        if not lines[place] or old.get(position) != new.get(position) or everywhere:
            lines[place] = start + "|".join(new.get(position, [source.blank]))
    return "\n".join(lines) + "\n"


def _cells_of(marks: Iterable[Mark]) -> tuple[dict[int, list[str]], list[Span]]:
    return write_brackets(Bracket(mark.spans[0], mark.entity, mark.entity) for mark in marks)


def _new_source(document: Document) -> _ConllSource:
    def cell(text: str) -> str:
        return "_".join(text.split()) or "_"

    name, part = cell(document.name).lstrip("#") or "_", document.part or 0
    lines = [f"#begin document ({' '.join(document.name.split())}); part {part:03}"]
    rows = []
    for start, end in document.sentences:
        for number, token in enumerate(document.tokens[start:end]):
            speaker = cell(token.speaker or "-")
            cells = [name, str(part), str(number), cell(token.text), *"-----", speaker, "*", ""]
            rows.append((len(lines), "\t".join(cells)))
            lines.append("")
        lines.append("")
    return _ConllSource("conll", (*lines, "#end document"), tuple(rows), "-", frozenset())


FORMAT = Format(
    name="conll",
    label="CoNLL-2012",
    extensions=(".conll", ".conll2012", ".v4_gold_conll", ".v4_auto_conll", ".gold_conll"),
    recognises=_recognises,
    read=_read,
    write=_write,
)
