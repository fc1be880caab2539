"""CoNLL-2012: a token a line, coreference in the last column."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from coref_core.data.display import shortened
from coref_core.data.document import Document, Source
from coref_core.errors import FormatError
from coref_core.formats import cut_off, limits, losses
from coref_core.formats.base import (
    Format,
    Mark,
    TextFile,
    marks_of,
    of_one_file,
    with_marks,
    with_warnings,
    without_entity_names,
)
from coref_core.formats.conll import unread
from coref_core.formats.conll.brackets import (
    Bracket,
    BracketReader,
    Edge,
    without_crossing,
    write_brackets,
)
from coref_core.formats.conll.columns import (
    NO_MENTION,
    Table,
    cells_of,
    word_column,
)
from coref_core.formats.conll.resegmenting import as_cell, resegmented
from coref_core.formats.conll.rows import check_length, joined, stated_genre, with_last_cell
from coref_core.formats.reading import remedy
from coref_core.tokenisation.spacing import lay_out_cells

_BEGIN = re.compile(r"\s*#\s*begin document\b(.*)", re.I)
_PART = re.compile(r"\bpart\s+(\d{1,9})$", re.I)
_END = re.compile(r"\s*#\s*end document", re.I)
_BRACKET = re.compile(r"(\()?([^()|]+)(\))?|(\|)")
_NUMBERED = re.compile(r"\(?\d+\)?(\|?\(\d+\)?|\|\d+\)?|(?<=\))\d+\))*")
_ROW = re.compile(r"(\S+\s+\d+\s+\d+|\d+)\s+\S+\s.*?(\s[-_]|\(\S+|\S+\)|\t)$")
# Makes a comment of a stray line until the file is written back. No text has a NUL.
_STRAY = "#\0"


@dataclass(frozen=True)
class _ConllSource(Source):
    """A document's lines as they were read, with their `ends`. A new file has no `ends`.

    `variant` says how the file differs from those that can be written, and `column` where its
    brackets are if not in the last.
    """

    lines: Sequence[str]
    ends: Sequence[str] | None
    marks: Sequence[Mark]  # As listed, repeats included.
    variant: str = ""
    column: int | None = None

    def extras(self) -> list[str]:
        table = Table.of(self.lines)
        columns = set(table.other_columns())
        if self.column is not None:
            last = {len(cells) - 1 for cells in table.rows if cells[-1] not in NO_MENTION}
            columns = (columns | last) - {self.column}
        extras = losses.named("columns", (str(at + 1) for at in sorted(columns)))
        if any(not _BEGIN.match(line) and not _END.match(line) for line in table.comments):
            extras.append("comments")
        return extras


def _recognises(lines: Sequence[str]) -> bool:
    if any(_BEGIN.match(line) for line in lines):
        return True
    rows = [line for line in lines if not line.startswith("#")]
    return len(rows) > 1 and all(len(row) < 2000 and _ROW.match(row) for row in rows)


def _read(file: TextFile) -> list[Document]:
    check_length(file, r"#\s*(?i:begin document)")
    strays = [] if file.reading.is_verbatim else _stray_lines(file.lines)
    if not strays:
        return _read_documents(file)
    lines = list(file.lines)
    for place in strays:
        lines[place] = _STRAY + lines[place]
    documents = _read_documents(replace(file, text=joined(lines, file.line_ends)))
    warning = (
        f"{file.name}, line {strays[0] + 1}: “{shortened(file.lines[strays[0]].strip())}” is in "
        f"no document, and is passed over. Such lines: {len(strays)}."
    )
    return with_warnings(documents, [warning])


def _stray_lines(lines: Sequence[str]) -> list[int]:
    """The places of the lines outside the documents, in stretches that have no row of a token."""
    strays: list[int] = []
    start: int | None = 0  # Of the stretch outside, if we are in one.

    def add(start: int, end: int) -> None:
        places = [at for at in range(start, end) if lines[at].lstrip()[:1] not in ("", "#")]
        if not any(_ends_in_coreference(lines[at]) for at in places):
            strays.extend(places)

    for place, line in enumerate(lines):
        if "#" in line and _BEGIN.match(line):
            if start is not None:
                add(start, place)
            start = None
        elif "#" in line and _END.match(line) and start is None:
            start = place + 1
    if start:
        add(start, len(lines))
    return strays


def _ends_in_coreference(line: str) -> bool:
    *before, last = line.split()
    return line.endswith("\t") or (bool(before) and (last in NO_MENTION or _is_bracket(last)))


def _read_documents(file: TextFile) -> list[Document]:
    """Read the brackets of the column that the options name, the last, or one that has any."""
    if file.reading.layer.isdecimal() and len(file.reading.layer) < 5:
        return _read_column(file, int(file.reading.layer) - 1)
    try:
        documents = _read_column(file, None)
    except FormatError:
        if found := _read_other_column(file):
            return found
        raise
    if not any(document.mentions for document in documents):
        with suppress(FormatError):  # The warning of a file without mentions then lists the column.
            return _read_other_column(file) or documents
    return documents


def _read_column(file: TextFile, column: int | None) -> list[Document]:
    """Read the documents with the brackets in this column, or else in the last."""
    documents = [_read_document(file, start, end, column) for start, end in _blocks(file.lines)]
    if column is not None and not any(document.mentions for document in documents):
        raise FormatError(file.name, 1, f"column {column + 1} has no brackets such as (1).")
    return documents


def _read_other_column(file: TextFile) -> list[Document]:
    """Where the last column has no brackets, the latest that has only numbered ones."""
    bracketed, other = set(), set()
    for table in _tables(file):
        if any(_is_bracket(cell) for cell in table.last_cells()):
            return []
        for cells in table.rows:
            for at in range(table.word_column + 1, len(cells) - 1):
                if cells[at] not in NO_MENTION and not _NUMBERED.fullmatch(cells[at]):
                    other.add(at)
                elif "(" in cells[at]:
                    bracketed.add(at)
    if not (columns := sorted(bracketed - other)):
        return []
    documents = _read_column(file, column := columns.pop())
    warning = f"{file.name}: coreference was read from column {column + 1}, as the last has none."
    if columns:
        warning += (
            f" Column {columns[-1] + 1} has brackets too. {remedy(f'layer={columns[-1] + 1}')}"
        )
    return with_warnings(documents, [warning])


def _is_bracket(cell: str) -> bool:
    return "*" not in cell and any(opens for _, opens, _ in _edges_in(cell) or ())


def _tables(file: TextFile) -> Iterator[Table]:
    return (Table.of(file.lines[start:end]) for start, end in _blocks(file.lines))


def _variant_of(document: Document) -> str:
    return document.source.variant if isinstance(document.source, _ConllSource) else ""


def _blocks(lines: Sequence[str]) -> Iterable[tuple[int, int]]:
    """Each document's range of lines. Comments above the first header go with it."""
    headers = [place for place, line in enumerate(lines) if "#" in line and _BEGIN.match(line)]
    if headers and not Table.of(lines[: headers[0]]).rows:
        del headers[0]
    return pairwise([0, *headers, len(lines) - (lines[-1] == "")])


def _read_document(file: TextFile, start: int, end: int, column: int | None) -> Document:
    """The document in the file's lines from `start` up to `end`."""
    lines = file.lines[start:end]
    table = Table.of(lines)

    def line_of(row: int) -> int:
        return start + table.places[row] + 1

    file.check(limits.TOKENS, len(table.rows), start + 1)
    if (short := table.row_without_word()) is not None:
        cause = f"expected a word in column {table.word_column + 1} and coreference in the last."
        raise FormatError(file.name, line_of(short), cause)
    last_cells = table.last_cells()
    cells = last_cells if column is None else table.column(column)
    marks = _read_marks(file, cells, line_of, column)
    variant = ""
    if cells != last_cells:
        variant = "its coreference is not in the last column"
    elif any(not e[1] and not e[2] for cell in set(cells) for e in _edges_in(cell) or ()):
        variant = "its mentions have ids on their inner words"
    name, part = _name_and_part(table.comments)
    text, tokens = lay_out_cells(table.words(), table.speakers())
    document = Document(
        name=name or file.stem,
        part=part,
        text=text,
        tokens=tokens,
        sentence_starts=table.sentence_starts,
        source=_ConllSource(
            "conll",
            lines,
            file.line_ends[start:end],
            marks,
            variant,
            column,
            genre=stated_genre(lines),
        ),
    )
    return with_marks(document, marks)


def _name_and_part(comments: Iterable[str]) -> tuple[str, int | None]:
    header = next(filter(None, map(_BEGIN.match, comments)), None)
    name = header[1].strip() if header else ""
    part = _PART.search(name)
    name = name[: part.start() if part else None].rstrip().removesuffix(";").rstrip()
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return name, int(part[1]) if part else None


def _read_marks(
    file: TextFile, cells: Sequence[str], line_of: Callable[[int], int], column: int | None
) -> list[Mark]:
    def marked() -> Iterator[tuple[int, Sequence[Edge]]]:
        for at, cell in enumerate(cells):
            if cell in NO_MENTION:
                continue
            if (edges := _edges_in(cell)) is None:
                place = "the last column" if column is None else f"column {column + 1}"
                cause = f"{place} should hold brackets such as (1, 1) or (1)"
                raise FormatError(file.name, line_of(at), f"{cause}, not “{cell}”.")
            yield at, edges

    brackets = BracketReader(file, line_of)
    brackets.read(marked())
    return [Mark(label, (span,)) for label, span, _ in brackets.finish()]


@lru_cache(maxsize=4096)  # A corpus has few distinct cells.
def _edges_in(cell: str) -> tuple[Edge, ...] | None:
    edges, offset = [], 0
    while offset < len(cell):
        found = _BRACKET.match(cell, offset)
        if not found or not (found[1] or found[3] or found[4] or found[2].isdecimal()):
            return None
        if found[2]:
            label = found[2].strip() or "_"
            edges.append((label, found[1] and label, bool(found[3])))
        offset = found.end()
    return tuple(edges)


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
    return "".join(texts).replace(_STRAY, "")


def _lines(document: Document, warnings: list[str]) -> tuple[list[str], Sequence[str] | None]:
    """A document's lines and their ends. In its own file, only changed brackets are rewritten."""
    source = document.source
    table = Table.of(source.lines if isinstance(source, _ConllSource) else ())
    whole, flattened = document, list[str]()
    document = losses.flatten(document, flattened)
    own = isinstance(source, _ConllSource) and bool(source.ends)
    if variant := _variant_of(document):
        own = False
        warnings.append(f"{document.id}: {variant}, so it was laid out anew as CoNLL-2012.")
    is_recut = (document.words, document.sentence_starts) != (
        (*table.words(),),
        table.sentence_starts,
    )
    recut = None
    if own and is_recut and isinstance(source, _ConllSource):
        recut = resegmented(source.lines, source.ends or (), table, document)
        own = recut is not None
    holds = {losses.SPEAKERS, losses.TOKENS}
    losses.note_rest(warnings, whole, own=own, holds=holds, links=False)
    warnings += flattened
    if not own or not isinstance(source, _ConllSource):
        source = _new_source(document, warnings)
        table = Table.of(source.lines)
        document = without_entity_names(document)
    marks, crossing = without_crossing(marks_of(document, taken=source.marks))
    losses.note_crossing(warnings, document, crossing)
    old, new = _brackets_of(source.marks), _brackets_of(marks)
    if recut:
        old = {at: old[was] for at, was in recut.kept.items() if was in old}
        source, table = replace(source, lines=recut.lines, ends=recut.ends), Table.of(recut.lines)
        what = "columns left empty in the sentences whose tokens or ends changed"
        losses.note_loss(warnings, document, what, map(str, recut.emptied))
        _note_spaces(
            warnings, document, (w for at, w in enumerate(document.words) if at not in recut.kept)
        )
    elif new == _brackets_of(marks_of(with_marks(document.with_mentions((), None), source.marks))):
        return list(source.lines), source.ends
    lines, last_cells = list(source.lines), table.last_cells()
    blanks = Counter(cell for cell in last_cells if cell in NO_MENTION)
    blank = blanks.most_common(1)[0][0] if blanks else "-"
    for at in old.keys() | new.keys():
        if old.get(at) != new.get(at):
            place, cell = table.places[at], "|".join(new.get(at, [blank]))
            lines[place] = with_last_cell(lines[place], last_cells[at], cell)
    if not own:
        return lines, source.ends
    rows = cells_of([lines[place] for place in table.places])
    column = word_column(rows)
    found = [(cells[column:][:1], "".join(cells[column + 1 :][-1:])) for cells in rows]
    if all(
        word in ([document.words[at]], [as_cell(document.words[at])])
        and (cell not in NO_MENTION) == (at in new)
        for at, (word, cell) in enumerate(found)
    ):
        return lines, source.ends
    warnings.append(f"{document.id}: its columns are too uneven to keep, and were laid out anew.")
    return _lines(replace(document, source=None), warnings)


def _brackets_of(marks: Iterable[Mark]) -> dict[int, list[str]]:
    return write_brackets(Bracket(mark.spans[0], mark.entity, mark.entity) for mark in marks)


def _header(document: Document) -> str:
    return f"#begin document ({' '.join(document.name.split())}); part {document.part or 0:03}"


def _note_spaces(warnings: list[str], document: Document, words: Iterable[str]) -> None:
    changed = dict.fromkeys(word for word in words if as_cell(word) != word)
    losses.note_loss(warnings, document, "a word cannot hold spaces. Written with _", changed)


def _new_source(document: Document, warnings: list[str]) -> _ConllSource:
    name, part = as_cell(document.name).lstrip("#") or "_", document.part or 0
    lines = [_header(document)]
    for start, end in document.sentences:
        for number, token in enumerate(document.tokens[start:end]):
            speaker = as_cell(token.speaker or "-")
            cells = [name, str(part), str(number), as_cell(token.text), *"-----", speaker, "*", "-"]
            lines.append("\t".join(cells))
        lines.append("")
    _note_spaces(warnings, document, document.words)
    return _ConllSource("conll", [*lines, "#end document"], None, ())


FORMAT = Format(
    name="conll",
    label="CoNLL-2012",
    extensions=(".conll", ".conll2012", ".v4_gold_conll", ".v4_auto_conll", ".gold_conll"),
    recognises=_recognises,
    read=_read,
    write=_write,
    unread=lambda file: unread.in_conll(_tables(file)),
    dialect=lambda documents: VARIANT.name if any(map(_variant_of, documents)) else "",
    cut_off=cut_off.in_conll,
    detection_order=3,
)

# Files turn out to be of this kind only when they are read: the first lines may not show it.
VARIANT: Format = Format(
    name="conll-variant",
    label="CoNLL with other columns or inner ids",
    extensions=(),
    recognises=lambda _: False,
    read=_read,
)
