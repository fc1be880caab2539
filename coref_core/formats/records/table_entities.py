"""A table's entity cells, without what spreadsheets and data frames make of them."""

import re

from coref_core.data.display import counted, shortened
from coref_core.formats.base import TextFile
from coref_core.formats.reading import remedy
from coref_core.formats.records.table_rows import TableRow

# A spreadsheet's errors in several languages, and the usual marks of a missing value.
_MISSING = re.compile(
    r"#[¡¿]?[^\W\d][\w/]*[!?]|#\w[/.]\w\.?|#NV|Err:\d+|<NA>|NA|NULL|None|null|NaN|nan|[Nn]/[Aa]"
    r"|[-–—_?]+|-1(\.0+)?"
)
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")


def id_in(cell: str) -> str:
    """The entity that a cell names, or nothing."""
    if number := _WHOLE_NUMBER.fullmatch(cell):
        return number[1]
    return "" if _MISSING.fullmatch(cell) else cell


def with_entity_ids(file: TextFile, rows: list[TableRow]) -> tuple[list[TableRow], list[str]]:
    """The rows with an id or nothing in each entity cell, and warnings of what that changes."""
    if file.reading.cells == "literal":
        return rows, []
    cells = [row.cells.get("entity", "") for row in rows]
    ids = {cell: id_in(cell) for cell in dict.fromkeys(cells)}
    if not (changed := {cell: id for cell, id in ids.items() if cell != id}):
        return rows, []
    file.settled["cells"] = "spreadsheet"
    causes = []
    if missing := [cell for cell in cells if changed.get(cell) == ""]:
        listed = shortened(", ".join(dict.fromkeys(missing)), 80)
        causes.append(
            f"the entity is {listed} in {counted(len(missing), 'row')}. Each stays alone."
        )
    if twin := next((cell for cell, id in changed.items() if id and id in ids), None):
        causes.append(f"entities such as {twin} and {ids[twin]} are read as one.")
    pairs = zip(rows, cells, strict=True)
    rows = [TableRow(row.line, row.cells | {"entity": ids[cell]}) for row, cell in pairs]
    return rows, [f"{file.name}: {cause} {remedy('cells=literal')}" for cause in causes]
