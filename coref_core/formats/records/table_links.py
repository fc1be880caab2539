"""Links in a table of mentions: a column for each kind, whose cells name other rows.

A cell of `link:bridging` reads `m3 (part); m7`, where `m3` is a row's `link_id`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse
from urllib.parse import quote, unquote

from coref_core.data.document import APPOSITION, BRIDGING, COPULA, SPLIT_ANTECEDENT, Document, Spans
from coref_core.errors import FormatError
from coref_core.formats.base import TextFile
from coref_core.formats.records.table_rows import TableRow, key_of
from coref_core.formats.standoff.relations import Tie, labels_of, links_of

_ID, _PREFIX = "link_id", "link:"
_TARGET = re.compile(r"([^\s();]+)(?:\s*\((.*)\))?", re.S)


def _is_id(name: str) -> bool:
    return key_of(name) == _ID


@lru_cache(maxsize=256)  # It is asked for every cell.
def is_link_column(name: str) -> bool:
    return _is_id(name) or name.lower().startswith(_PREFIX)


def link_columns(row: TableRow) -> set[str]:
    """A row's columns of links. Without ids to point at, they count as attributes instead."""
    found = {*filter(is_link_column, row.cells)}
    return found if any(map(_is_id, found)) and not all(map(_is_id, found)) else set()


def _kind_in(column: str) -> str:
    name = column[len(_PREFIX) :].strip()
    key = key_of(name)
    return key if key in (BRIDGING, SPLIT_ANTECEDENT, APPOSITION, COPULA) else name


def with_links(
    file: TextFile, document: Document, rows: Sequence[TableRow], spans: Mapping[int, Spans]
) -> Document:
    """The document with the table's links. `spans` has each row's mention, by its line."""
    rows = [row for row in rows if row.line in spans]
    lines: dict[str, int] = {}
    for row in rows:
        id = next((row.cells[name] for name in sorted(link_columns(row)) if _is_id(name)), "")
        if id and spans[lines.setdefault(id, row.line)] != spans[row.line]:
            raise FormatError(file.name, row.line, f"line {lines[id]} has the {_ID} {id} too.")
    ties, warnings = [], []
    for row in rows:
        for column in sorted(filterfalse(_is_id, link_columns(row))):
            for item in filter(None, map(str.strip, row.cells[column].split(";"))):
                if not (found := _TARGET.fullmatch(item)):
                    cause = f"“{column}” should read as in “m3 (part); m7”, not “{item}”."
                    raise FormatError(file.name, row.line, cause)
                if found[1] in lines:
                    ends = str(row.line), str(lines[found[1]])
                    ties.append(Tie(_kind_in(column), *ends, unquote(found[2] or "")))
                else:
                    cause = f"no row has the {_ID} {found[1]}, so a link to it is left out."
                    warnings.append(f"{file.name}, line {row.line}: {cause}")
    links = links_of(ties, {str(line): extent for line, extent in spans.items()})
    return replace(document, links=links, warnings=(*document.warnings, *warnings))


def link_cells(document: Document) -> dict[str, dict[str, str]]:
    """The cells of each mention that is an end of a link, by its id."""
    numbers = {mention.id: f"m{at}" for at, mention in enumerate(document.mentions, 1)}
    cells: dict[str, dict[str, str]] = {}
    for (kind, source, target), label in labels_of(document).items():
        cells.setdefault(target, {_ID: numbers[target]})
        source_cells = cells.setdefault(source, {_ID: numbers[source]})
        spelled = re.sub(r"[%;\r\n]", lambda found: quote(found[0]), label)
        item = numbers[target] + (f" ({spelled})" if label else "")
        source_cells[_PREFIX + kind] = "; ".join(
            filter(None, (source_cells.get(_PREFIX + kind), item))
        )
    return cells
