"""The edits of attributes and links."""

from collections.abc import Sequence

from coref_core.data.display import counted, shortened
from coref_core.data.document import NONREFERRING, SPLIT_ANTECEDENT, with_attribute
from coref_core.editing import operations
from coref_core.editing.operations import RefusedError
from coref_core.layers.layer import Arc, Layer

TYPE = "etype"


def _said(name: str, value: str, whose: str) -> str:
    return (
        f"set {name} of {whose} to “{shortened(value)}”" if value else f"cleared {name} of {whose}"
    )


def set_attribute(layer: Layer, ids: Sequence[str], name: str, value: str) -> str:
    """Set an attribute of mentions. An empty value clears it."""
    for id in ids:
        state = layer.mentions[id]
        layer.put_mention(
            id, state._replace(attributes=with_attribute(state.attributes, name, value))
        )
    return _said(name, value, counted(len(ids), "mention"))


def set_entity_attribute(layer: Layer, ids: Sequence[str], name: str, value: str) -> str:
    """Set an attribute of these mentions' entities, replacing a file's values on mentions."""
    entities = {layer.mentions[id].entity: id for id in ids}
    for number, id in entities.items():
        if name == TYPE:
            operations.retype(layer, id, value)
            continue
        set_attribute(layer, sorted(layer.members[number]), name, "")
        entity = layer.entities[number]
        layer.put_entity(
            number, entity._replace(attributes=with_attribute(entity.attributes, name, value))
        )
    return _said(name, value, counted(len(entities), "entity", "entities"))


def set_nonreferring(layer: Layer, ids: Sequence[str], is_nonreferring: bool) -> str:
    """Mark mentions as referring or not. One that does not refer is alone in its entity."""
    for id in ids if is_nonreferring else ():
        for pair in [pair for pair in layer.corrections if id in pair]:
            layer.put_correction(*pair, None)
        entity = layer.mentions[id].entity
        is_alone = len(layer.members[entity]) == 1
        operations.place(
            layer, id, entity if is_alone else operations.new_entity(layer), reviewed=True
        )
    set_attribute(layer, ids, NONREFERRING, "yes" if is_nonreferring else "")
    state = "non-referring" if is_nonreferring else "referring"
    return f"marked {counted(len(ids), 'mention')} as {state}"


def link(layer: Layer, kind: str, id: str, targets: Sequence[str], label: str = "") -> str:
    """Link a mention to others, replacing a link of that kind to the same entity or to nothing."""
    if id in targets:
        raise RefusedError("A link needs two different mentions.")
    entities = {layer.mentions[target].entity: target for target in targets}
    for arc in [arc for arc in layer.arcs if arc[:2] == (kind, id)]:
        if arc.target not in layer.mentions or layer.mentions[arc.target].entity in entities:
            layer.put_arc(arc, None)
    for target in entities.values():
        layer.put_arc(Arc(kind, id, target), label)
    what = counted(len(entities), "antecedent") if kind == SPLIT_ANTECEDENT else f"a {kind} link"
    return f"added {what}"


def unlink(layer: Layer, arc: Arc) -> str:
    if arc not in layer.arcs:
        raise RefusedError("That link is gone.")
    layer.put_arc(arc, None)
    return f"removed a link of the kind {arc.kind.replace('_', ' ')}"
