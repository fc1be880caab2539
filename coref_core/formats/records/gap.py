"""GAP's table: in each row a text, a pronoun, and two names that it may refer to."""

from collections.abc import Sequence
from dataclasses import replace

from coref_core.data.document import Document, Source
from coref_core.errors import FormatError
from coref_core.formats.base import Format, TextFile, with_warnings
from coref_core.formats.records.table_rows import Header, TableRow, header_with, numbers_in, rows_of
from coref_core.formats.standoff.spans import Stretch, assemble

_COLUMNS = ("Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "B", "B-offset")
_NAMES = {name.lower().replace("-", "_"): name for name in (*_COLUMNS, "ID", "A-coref", "B-coref")}
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_PARTIAL = "GAP marks only a pronoun and two names in each text. Score with --only-key-mentions."


def _header(lines: Sequence[str]) -> Header | None:
    return header_with(lines, {*_COLUMNS}, _NAMES)


def _read(file: TextFile) -> list[Document]:
    if not (header := _header(file.lines)):
        raise FormatError(file.name, 1, f"GAP needs a header with {', '.join(_COLUMNS)}.")
    # A remark below the table fills only its first cell.
    rows = (row for row in rows_of(file, header) if any(map(row.cells.get, _COLUMNS[1:])))
    documents = [_document(file, row, position) for position, row in enumerate(rows)]
    return with_warnings(documents, [f"{file.name}: {_PARTIAL}"])


def _document(file: TextFile, row: TableRow, position: int) -> Document:
    text, stretches = row.cells.get("Text", ""), []
    for column in "Pronoun", "A", "B":
        words, start = row.cells.get(column, ""), numbers_in(file, row, f"{column}-offset")[0]
        if not words or not text.startswith(words, start):
            cause = f"the text does not have “{words}” at character {start}, as {column} says."
            raise FormatError(file.name, row.line, cause)
        entity = "Pronoun" if column == "Pronoun" or _corefers(file, row, column) else column
        stretches.append(Stretch(column, entity, ((start, start + len(words)),)))
    name = row.cells.get("ID") or f"{file.stem}-{position + 1}"
    document, _ = assemble(file, name, text, stretches, position=position)
    return replace(document, source=Source("gap", has_text=True))


def _corefers(file: TextFile, row: TableRow, column: str) -> bool:
    cell = row.cells.get(f"{column}-coref", "")
    if cell.lower() not in _TRUTH:
        cause = f"“{column}-coref” should be TRUE or FALSE, not “{cell}”."
        raise FormatError(file.name, row.line, cause)
    return _TRUTH[cell.lower()]


FORMAT = Format(
    name="gap",
    label="GAP",
    extensions=(".tsv",),
    recognises=lambda lines: "offset" in "".join(lines[:60]).lower() and bool(_header(lines)),
    read=_read,
)
