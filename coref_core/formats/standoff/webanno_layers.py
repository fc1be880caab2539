"""The annotations in a WebAnno table's cells."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from coref_core.data.document import Attributes, Span
from coref_core.errors import FormatError
from coref_core.formats.base import TYPE
from coref_core.formats.standoff.details import DETAILS
from coref_core.formats.standoff.webanno_table import (
    Layer,
    Table,
    TokenRow,
    numbered,
    stacked,
    unescaped,
)

RELATION = "relation"
_CHAIN_LINK = re.compile(r"(.*)->(\d{1,9})-(\d{1,9})")
TYPE_FEATURES = ("referenceType", "entity", "type", "value")


@dataclass
class Annotation:
    """A span, or a link of a chain, with the rows that it covers.

    `number` is a span's [n] or a link's chain. `values` are as the file spells them.
    """

    number: str
    rows: list[TokenRow] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)

    @property
    def extent(self) -> Span:
        return min(row.start for row in self.rows), max(row.end for row in self.rows)


class Relation(NamedTuple):
    """A link between two spans, given by their keys, with its features as the file spells them."""

    source: str
    target: str
    values: dict[str, str]


def is_slot(feature: str) -> bool:
    return "." in feature or feature.startswith("ROLE_")


def attribute_names(layer: Layer) -> dict[str, str]:
    """Each feature that holds a plain value, and the attribute that it is read into."""
    names = {name: name for name in layer.columns if name and not is_slot(name)}
    if layer.name == DETAILS:
        return names
    if kind := next((name for name in TYPE_FEATURES if name in names), None):
        names[kind] = TYPE
    return names | ({"referenceRelation": RELATION} if "referenceRelation" in names else {})


def attributes_of(annotation: Annotation, names: dict[str, str]) -> Attributes:
    values = annotation.values
    return tuple((names[f], unescaped(values[f])) for f in names if values.get(f, "*") not in "*")


def chain_columns(table: Table, layer: Layer) -> tuple[int, int]:
    """The columns of the relation and the type. The cells are trusted over the header."""
    first, second = list(layer.columns.values())[:2]
    for row in table.rows:
        if values := stacked(row.cells[first]):
            return (first, second) if _CHAIN_LINK.fullmatch(values[0]) else (second, first)
    return (second, first) if next(iter(layer.columns)) == "referenceType" else (first, second)


def chain_links(file: str, table: Table, layer: Layer) -> dict[str, Annotation]:
    relation, kind = chain_columns(table, layer)
    links: dict[str, Annotation] = {}
    for row in table.rows:
        kinds = stacked(row.cells[kind])
        for place, value in enumerate(stacked(row.cells[relation])):
            if not (found := _CHAIN_LINK.fullmatch(value)):
                cause = f"expected a chain and a link, as in *->2-1, not “{value}”."
                raise FormatError(file, row.line, cause)
            values = {
                "referenceType": numbered(kinds[place])[0] if place < len(kinds) else "*",
                "referenceRelation": found[1],
            }
            link = links.setdefault(f"{found[2]}-{found[3]}", Annotation(found[2], [], values))
            link.rows.append(row)
    return links


def spans(table: Table, layer: Layer) -> dict[str, Annotation]:
    """A layer's annotations by number, or by row for those that have none."""
    found: dict[str, Annotation] = {}
    for row in table.rows:
        for feature, column in layer.columns.items():
            for value, number in map(numbered, stacked(row.cells[column])):
                if is_slot(feature):  # Its numbers are those of other spans.
                    continue
                span = found.setdefault(number or row.id, Annotation(number))
                span.values[feature] = value
                if not span.rows or span.rows[-1] is not row:
                    span.rows.append(row)
    return found


def relations(
    file: str, table: Table, layer: Layer, known: dict[str, Annotation]
) -> list[Relation]:
    """The relations of one layer.

    One stands on its target's first row, as in `3-1[10_1]`: source row, source, target.
    """
    column = layer.columns[f"BT_{layer.base}"]
    starting = {span.rows[0].id: key for key, span in reversed(known.items())}
    found = []
    for row in table.rows:
        for place, value in enumerate(stacked(row.cells[column])):
            source_row, numbers = numbered(value)
            ends = [
                number if number.strip("0") else id if id in known else starting.get(id, id)
                for number, id in zip(
                    numbers.partition("_")[::2], (source_row, row.id), strict=True
                )
            ]
            if not {*ends} <= known.keys():
                raise FormatError(file, row.line, f"the relation “{value}” points to no span.")
            values = {
                feature: [*stacked(row.cells[at])[place:], "*"][0]
                for feature, at in layer.columns.items()
                if at != column
            }
            found.append(Relation(ends[0], ends[1], values))
    return found


def kind_of(relation: Relation, layer: Layer) -> str:
    """Its label, or else its layer's name."""
    return next((unescaped(v) for v in relation.values.values() if v != "*"), layer.name)
