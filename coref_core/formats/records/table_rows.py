"""The rows of a table of mentions, as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from coref_core.data.document import CONFIRMED_NAME, ROLES
from coref_core.errors import FormatError
from coref_core.formats import limits
from coref_core.formats.base import NAME, TYPE, TextFile
from coref_core.formats.records.spreadsheet import unguarded

_ALIASES = {
    "document": "doc doc_key doc_id document_id file",
    "entity": "entity_id cluster cluster_id chain chain_id coref",
    "start": "first_token begin start_token start_char start_offset",
    "end": "last_token end_token end_char end_offset",
    "text": "mention mention_text",
    TYPE: "type entity_type",
    NAME: "name",
    "note": "notes comment",
    CONFIRMED_NAME: "",
}
_COLUMNS = {alias: name for name, aliases in _ALIASES.items() for alias in (name, *aliases.split())}
# Tried only where the names above give no header, since in a stored table these are attributes.
_RARER_ALIASES = {
    "entity": "entitynum entity_num entity_number entityid clusterid chainid coref_id corefid "
    "coref_chain coref_cluster referent referent_id group group_id eid",
    "start": "begin_char begin_offset char_start char_begin token_start startchar startoffset",
    "end": "char_end token_end endchar endoffset stop",
    "text": "surface span span_text string phrase covered_text coveredtext",
    NAME: "entitylabel entity_label",
}
_ALL_COLUMNS = _COLUMNS | {
    a: name for name, aliases in _RARER_ALIASES.items() for a in aliases.split()
}
_LINES_ABOVE_THE_HEADER = 60

ROLE_COLUMNS = {role: f"corrected_{role}_of" for role in ROLES}
"""Each lists the first tokens of the quotations in which the row's entity has that role."""
LATE_COLUMNS = ("head_token", *ROLE_COLUMNS.values(), "context_start", "context")
"""Our own table's columns that follow the attributes."""


class Header(NamedTuple):
    """The line that names a table's columns.

    `place` is its line's index. `spelled` are the columns' names before aliases are resolved.
    """

    place: int
    delimiter: str
    columns: list[str]
    spelled: list[str]


class TableRow(NamedTuple):
    """A row's line number, and its cells by column name."""

    line: int
    cells: dict[str, str]


def header_in(lines: Sequence[str]) -> Header | None:
    needed = {"entity", "start", "end"}
    return header_with(lines, needed, _COLUMNS) or header_with(lines, needed, _ALL_COLUMNS)


def key_of(column: str) -> str:
    """What all spellings of a column's name share."""
    return re.sub(r"[\s-]+", "_", column.lower())


def header_with(lines: Sequence[str], needed: set[str], names: Mapping[str, str]) -> Header | None:
    """The first line that has the `needed` columns. `names` gives the column for each spelling."""
    for place, line in enumerate(lines[:_LINES_ABOVE_THE_HEADER]):
        for delimiter in ",;\t|":
            parted = csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)
            cells = [unguarded(cell.strip()) for cell in next(parted, [])]
            spelled = [key_of(cell) for cell in cells]
            columns: list[str] = []
            for cell, key in zip(cells, spelled, strict=True):
                name = names.get(key, key if key in LATE_COLUMNS else cell)
                columns.append(cell if name in columns else name)
            if needed <= {*columns}:
                return Header(place, delimiter, columns, spelled)
    return None


def rows_of(file: TextFile, header: Header) -> Iterator[TableRow]:
    """A table's rows, without empty ones and without the header where it is repeated."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES.most))
    body = io.StringIO("\n".join(file.lines[header.place :]))
    reader = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line = header.place + 1
    try:
        titles = next(reader)
        line = header.place + reader.line_num + 1
        for cells in reader:
            if any(map(str.strip, cells[len(header.columns) :])):
                cause = f"the row has {len(cells)} cells, and the header {len(header.columns)}."
                raise FormatError(file.name, line, cause)
            if any(map(str.strip, cells)) and cells != titles:
                named = zip(header.columns, cells, strict=False)
                yield TableRow(
                    line, {name: unguarded(cell.strip()) for name, cell in named if name}
                )
            line = header.place + reader.line_num + 1
    except csv.Error as error:
        raise FormatError(file.name, line, f"not valid CSV ({error}).") from None


def numbers_in(file: TextFile, row: TableRow, column: str) -> list[int]:
    """A cell's whole numbers, one for each piece of a mention. A spreadsheet's 3.0 is 3."""
    cell = row.cells.get(column, "")
    found = [re.fullmatch(r"(\d{1,10})(?:[.,]0{1,2})?", piece.strip()) for piece in cell.split("&")]
    if not all(found):
        raise FormatError(
            file.name, row.line, f"“{column}” should be a whole number, not “{cell}”."
        )
    return [int(number[1]) for number in found if number]
