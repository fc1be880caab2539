"""Putting coreference into a WebAnno table, leaving its other layers and lines as they are."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from coref_core.data.document import Document, Mention
from coref_core.formats.base import TYPE, by_entity, marks_of
from coref_core.formats.standoff import webanno_layers
from coref_core.formats.standoff.chains import Arc
from coref_core.formats.standoff.linked_spans import LinkedSpans
from coref_core.formats.standoff.spans import ranges_of
from coref_core.formats.standoff.webanno_layers import RELATION, Annotation, Relation, kind_of
from coref_core.formats.standoff.webanno_sheet import Cells, Sheet
from coref_core.formats.standoff.webanno_table import Layer, Table, escaped, unescaped


def write_chains(sheet: Sheet, document: Document, layer: Layer) -> None:
    """Put the entities into a chain layer."""
    relation, kind = webanno_layers.chain_columns(sheet.table, layer)
    entities = by_entity(marks_of(document))
    kept = {id for id in entities if id.isascii() and id.isdigit() and id[0] != "0" and len(id) < 9}
    kept = kept if document.source and document.source.format == "webanno" else set()
    free = (str(number) for number in count(1) if str(number) not in kept)
    chains = {id if id in kept else next(free): marks for id, marks in entities.items()}
    cells: Cells = {}
    for chain in sorted(chains, key=int):
        for place, mark in enumerate(chains[chain], 1):
            label, type = (
                escaped(dict(mark.attributes).get(a, "")) or "*" for a in (RELATION, TYPE)
            )
            for row in sheet.rows_at(*ranges_of(document, mark)):
                cells.setdefault((row.id, relation), []).append(f"{label}->{chain}-{place}")
                cells.setdefault((row.id, kind), []).append(f"{type}[{chain}]")
    for row in sheet.table.rows:
        for column in (relation, kind):
            sheet.put(row, column, cells)


def relations_in(table: Table, layer: Layer, file: str = "") -> list[tuple[int, Relation, Arc]]:
    """Each relation over a layer's spans, after its own layer's place among those over it."""
    spans = webanno_layers.spans(table, layer)
    return [
        (place, relation, Arc(kind_of(relation, over), relation.source, relation.target))
        for place, over in enumerate(table.over(layer))
        for relation in webanno_layers.relations(file, table, over, spans)
    ]


def labelled(over: Sequence[Layer]) -> int | None:
    """The place of the first relation layer that has a feature to hold a type."""
    return next((place for place, layer in enumerate(over) if len(layer.columns) > 1), None)


def write_spans(
    sheet: Sheet, read: Table, layer: Layer, plan: LinkedSpans, fresh: Collection[str]
) -> None:
    """Put a plan into a layer of spans and the relations over it.

    `read` is the table that the plan's keys come from. `fresh` are the features just declared.
    """
    over, old = read.over(layer), webanno_layers.spans(read, layer)
    listed = relations_in(read, layer)
    # A number names one span among all the layers'.
    taken = {key for k in read.layers if k.kind == "SP" for key in webanno_layers.spans(read, k)}
    numbers = (str(number) for number in count(1) if str(number) not in taken)
    order = {key: place for place, key in enumerate(old)}
    new = {}
    for mention in sorted(
        plan.mentions, key=lambda m: order.get(plan.keys.get(m.id, ""), len(old))
    ):
        was = old.get(plan.keys.get(mention.id, "")) or Annotation(next(numbers))
        rows = sheet.rows_at(*ranges_of(plan.document, mention))
        new[mention.id] = Annotation(was.number, rows, _values(mention, layer, was.values))
    crowded = Counter(row.id for span in new.values() for row in span.rows)
    for span in new.values():
        if not span.number and (len(span.rows) > 1 or crowded[span.rows[0].id] > 1):
            span.number = next(numbers)

    relations = [
        (listed[at][0], Relation(*ends, listed[at][1].values)) for at, ends in plan.kept.items()
    ]
    models = {arc.kind: (place, relation.values) for place, relation, arc in listed}
    place = labelled(over) or 0
    for type, source, target in plan.added:
        own, values = models.get(type) or (place, {next(iter(over[place].columns)): escaped(type)})
        relations.append((own, Relation(source, target, values)))

    after = _cells(layer, new, over, relations)
    before = (
        _cells(layer, old, over, [found[:2] for found in listed]) if read is sheet.table else {}
    )
    rows_by_id, unwritten = (
        {row.id: row for row in sheet.table.rows},
        {layer.columns[f] for f in fresh},
    )
    for id, column in before.keys() | after.keys():
        if before.get((id, column)) != after.get((id, column)) or column in unwritten:
            sheet.put(rows_by_id[id], column, after)


def _values(mention: Mention, layer: Layer, old: Mapping[str, str]) -> dict[str, str]:
    """A value that still holds keeps its spelling."""
    attributes, values = dict(mention.attributes), dict(old)
    for feature, name in webanno_layers.attribute_names(layer).items():
        spelled = values.get(feature, "*")
        if attributes.get(name, "") != ("" if spelled == "*" else unescaped(spelled)):
            values[feature] = escaped(attributes.get(name, "")) or "*"
    return values


def _cells(
    layer: Layer,
    spans: dict[str, Annotation],
    over: Sequence[Layer],
    relations: Sequence[tuple[int, Relation]],
) -> Cells:
    """The cells that hold these spans and the relations between them."""
    cells: Cells = {}
    features = webanno_layers.attribute_names(layer) or list(layer.columns)[:1]
    for span in spans.values():
        for row in span.rows:
            for feature in features:
                value = span.values.get(feature, "*") + (f"[{span.number}]" if span.number else "")
                cells.setdefault((row.id, layer.columns[feature]), []).append(value)
    for place, relation in relations:
        source, target, other = spans[relation.source], spans[relation.target], over[place]
        numbers = f"[{source.number or 0}_{target.number or 0}]".replace("[0_0]", "")
        values = relation.values | {f"BT_{other.base}": source.rows[0].id + numbers}
        for feature, column in other.columns.items():
            cells.setdefault((target.rows[0].id, column), []).append(values.get(feature, "*"))
    return cells
