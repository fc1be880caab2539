"""The edits. Each changes a layer and says in a few words what it did.

Placing a mention reviews it and records a correction: a must-link or a cannot-link with the
mention that stands for the other entity.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from coref_core.data.display import counted, shortened
from coref_core.data.document import (
    IDENTITY,
    NONREFERRING,
    Attributes,
    Document,
    Mention,
    Span,
    span_id,
)
from coref_core.errors import CorefError
from coref_core.layers.layer import Entity, Layer, MentionState

# GUM's minspan and SACR's head, each with the number that it gives a mention's first token.
_COUNTED_FROM = {"minspan": 1, "head": 0}


class RefusedError(CorefError):
    """An edit that makes no sense. Nothing was changed."""


def accept(layer: Layer, ids: Sequence[str]) -> str:
    for id in ids:
        layer.put_mention(id, layer.mentions[id]._replace(reviewed=True))
    return f"accepted {counted(len(ids), 'mention')}"


def move(layer: Layer, ids: Sequence[str], entity: int | None, partner: str | None = None) -> str:
    """Move mentions to an entity, or a new one. `partner` is the mention that was pointed at."""
    ids = layer.in_order(ids)
    is_new = entity is None
    if entity is None:
        entity = layer.mentions[ids[0]].entity
        if layer.members[entity] != set(ids):
            entity = new_entity(layer)
    leaving = [id for id in ids if layer.mentions[id].entity != entity]
    partner = partner or anchor(layer, entity, ids[0], set(ids)) or ids[0]
    for id in leaving:
        # Those that only follow a mention should follow it to its new entity too.
        former = anchor(layer, layer.mentions[id].entity, id, set(ids))
        if former and (
            is_new or layer.mentions[former].reviewed or layer.position(former) < layer.position(id)
        ):
            layer.put_correction(id, former, False)
    names = [_take_name_along(layer, id, entity) for id in leaving]
    for source in sorted({layer.mentions[id].entity for id in leaving}):
        if layer.members[source] <= set(ids):
            confirm_forms(layer, entity, layer.entities[source].forms)
    for id in ids:
        if id != partner and (leaving or not is_new):
            layer.put_correction(id, partner, True)
        place(layer, id, entity, reviewed=True)
    home = "a new entity" if is_new else f"entity {entity}"
    with_name = "".join(f", with the name “{shortened(name)}”" for name in names if name)
    return f"moved {counted(len(ids), 'mention')} to {home}{with_name}"


def _take_name_along(layer: Layer, id: str, target: int) -> str:
    """Move a typed name with its mention, unless it would replace one. Returns it if moved."""
    source = layer.mentions[id].entity
    left, joined = layer.entities[source], layer.entities[target]
    if left.named_on != id or joined.name:
        return ""
    layer.put_entity(source, left._replace(name="", named_on=""))
    layer.put_entity(target, joined._replace(name=left.name, named_on=id))
    return left.name


def confirm_forms(layer: Layer, entity: int, forms: Iterable[str]) -> None:
    """Record names or descriptions, by their keys, that the user holds to be an entity's."""
    state = layer.entities[entity]
    layer.put_entity(entity, state._replace(forms=tuple(dict.fromkeys([*state.forms, *forms]))))


def merge(layer: Layer, source: int, target: int) -> str:
    if source == target:
        raise RefusedError("Those are one entity already.")
    first, second = (min(layer.members[entity], key=layer.position) for entity in (source, target))
    layer.put_correction(
        anchor(layer, source, first) or first, anchor(layer, target, second) or second, True
    )
    gone, kept = layer.entities[source], layer.entities[target]
    # A name that the user typed outranks one from a file.
    named = max(kept, gone, key=lambda entity: (bool(entity.named_on), bool(entity.name)))
    layer.put_entity(
        target,
        named._replace(
            type=kept.type or gone.type,
            file_id=kept.file_id or gone.file_id,
            forms=tuple(dict.fromkeys(kept.forms + gone.forms)),
            checked=kept.checked,
            attributes=tuple((dict(gone.attributes) | dict(kept.attributes)).items()),
        ),
    )
    for id in list(layer.members[source]):
        place(layer, id, target)
    return f"merged entity {source} into {target}"


def create(layer: Layer, id: str, span: Span) -> str:
    """Create a mention in an entity of its own, to be placed next."""
    if id in layer.mentions or find(layer, (span,)):
        raise RefusedError("Those words are a mention already.")
    layer.put_mention(id, MentionState((span,), new_entity(layer)))
    return "created a mention"


def resize(layer: Layer, id: str, start: int, end: int) -> str:
    """Moves the outer edges; the gaps of a discontinuous mention stay."""
    state = layer.mentions[id]
    inner = [edge for span in state.spans for edge in span][1:-1]
    edges = [start, *inner, end]
    spans = tuple((a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b)
    reshape(layer, id, spans)
    return "resized a mention"


def reshape(layer: Layer, id: str, spans: tuple[Span, ...]) -> None:
    state = layer.mentions[id]
    if not spans:
        raise RefusedError("A mention needs at least one token.")
    if find(layer, spans) not in (None, id):
        raise RefusedError("Another mention has exactly those words.")
    head = state.head if any(a <= (state.head or 0) < b for a, b in spans) else None
    now = Mention(id, spans).positions
    became = [[at] if at in now else [] for at in layer.mention(id).positions]
    attributes = recounted(state.attributes, became, now)
    layer.put_mention(id, state._replace(spans=spans, head=head, attributes=attributes))


def without_offsets(attributes: Attributes) -> Attributes:
    """The attributes without those that count a mention's tokens."""
    return tuple(pair for pair in attributes if pair[0] not in _COUNTED_FROM)


def recounted(
    attributes: Attributes, became: Sequence[list[int]], now: Sequence[int]
) -> Attributes:
    """A mention's attributes, with those that count its tokens kept on the same words.

    `became` has, for each token that it had, those that this is now. `now` are all that it has.
    """

    def value_now(name: str, value: str) -> str:
        if (first := _COUNTED_FROM.get(name)) is None:
            return value
        listed = (ats for n, ats in enumerate(became, first) if str(n) in value.split(","))
        numbers = sorted({now.index(at) + first for ats in listed for at in ats})
        return ",".join(map(str, numbers[:1] if name == "head" else numbers))

    return tuple((name, new) for name, old in attributes if (new := value_now(name, old)))


def delete(layer: Layer, ids: Sequence[str]) -> str:
    for first, second in [pair for pair in layer.corrections if not set(pair).isdisjoint(ids)]:
        layer.put_correction(first, second, None)
    for arc in [arc for arc in layer.arcs if arc.source in ids]:
        layer.put_arc(arc, None)
    for id in ids:
        entity = layer.mentions[id].entity
        layer.put_mention(id, None)
        _drop_if_empty(layer, entity, None)
    return f"deleted {counted(len(ids), 'mention')}"


def add_matches(layer: Layer, spans: Iterable[Span], entity: int | None) -> str:
    """Make each span a mention, if it is none yet, and move all that refer to one entity."""
    known = {state.spans: id for id, state in layer.mentions.items()}
    ids, fresh = [], 0
    for span in dict.fromkeys(spans):
        if (span,) not in known:
            names = (span_id([span]) + "+" * tried for tried in count())
            known[(span,)] = next(name for name in names if name not in layer.mentions)
            fresh = fresh or new_entity(layer)
            layer.put_mention(known[(span,)], MentionState((span,), fresh))
        ids.append(known[(span,)])
    if not ids:
        raise RefusedError("The search has no matches.")
    ids = [id for id in ids if NONREFERRING not in dict(layer.mentions[id].attributes)]
    if not ids:
        raise RefusedError("Every match is marked as non-referring.")
    return move(layer, ids, entity)


def describe(layer: Layer, id: str, *, note: str | None = None, unsure: bool | None = None) -> str:
    state = layer.mentions[id]
    if note is not None:
        layer.put_mention(id, state._replace(note=note))
        return "changed a note"
    layer.put_mention(id, state._replace(unsure=bool(unsure)))
    return "flagged a mention" if unsure else "removed a flag"


def rename(layer: Layer, id: str, name: str) -> str:
    """Names the entity of a mention."""
    entity = layer.mentions[id].entity
    named_on = id if name else ""
    layer.put_entity(entity, layer.entities[entity]._replace(name=name, named_on=named_on))
    return f"changed the name of entity {entity}"


def retype(layer: Layer, id: str, type: str) -> str:
    """Sets the type of a mention's entity, in place of any that a file gave its mentions."""
    entity = layer.mentions[id].entity
    for member in list(layer.members[entity]):
        state = layer.mentions[member]
        others = tuple(pair for pair in state.attributes if pair[0] != "etype")
        layer.put_mention(member, state._replace(attributes=others))
    layer.put_entity(entity, layer.entities[entity]._replace(type=type))
    return f"changed the type of entity {entity}"


def find(layer: Layer, spans: tuple[Span, ...]) -> str | None:
    return next((id for id, state in layer.mentions.items() if state.spans == spans), None)


def anchor(layer: Layer, entity: int, near: str, without: set[str] | None = None) -> str | None:
    """The mention that stands for an entity: its reviewed one nearest to `near`, else its first."""
    members = layer.members.get(entity, set()) - (without or set())
    start = layer.position(near)[0]
    if reviewed := [id for id in members if layer.mentions[id].reviewed]:
        return min(
            reviewed, key=lambda id: (abs(layer.position(id)[0] - start), layer.position(id))
        )
    return min(members, key=layer.position, default=None)


def new_entity(layer: Layer) -> int:
    number = max(layer.entities, default=0) + 1
    layer.put_entity(number, Entity())
    return number


def place(layer: Layer, id: str, entity: int, *, reviewed: bool = False) -> None:
    """Put a mention in an entity. One that this empties passes its quotations on to it."""
    _drop_if_empty(layer, _put(layer, id, entity, reviewed), entity)


def place_all(layer: Layer, moves: Mapping[str, int]) -> None:
    """Put mentions in entities. One that some leave and others join is kept.

    One that is emptied passes its quotations on to where most of its mentions went.
    """
    ways = Counter((_put(layer, id, entity, False), entity) for id, entity in moves.items())
    for (source, target), _ in ways.most_common():
        _drop_if_empty(layer, source, target)


def _put(layer: Layer, id: str, entity: int, reviewed: bool) -> int:
    """Gives the entity that the mention was in."""
    state = layer.mentions[id]
    # A file repeats an entity's id on each of its mentions.
    lost = () if entity == state.entity else (IDENTITY,)
    attributes = tuple(pair for pair in state.attributes if pair[0] not in lost)
    layer.put_mention(
        id,
        state._replace(entity=entity, reviewed=state.reviewed or reviewed, attributes=attributes),
    )
    return state.entity


def _drop_if_empty(layer: Layer, entity: int, heir: int | None) -> None:
    """Remove an entity without mentions. Its `heir` speaks, and is spoken to, in its place."""
    if entity in layer.members:
        return
    layer.put_entity(entity, None)
    for role, start, holder in layer.roles():
        if holder == entity:
            layer.put_role(role, start, heir)


def check_span(document: Document, start: object, end: object) -> Span:
    if (
        type(start) is not int
        or type(end) is not int
        or not 0 <= start < end <= len(document.tokens)
    ):
        raise RefusedError("A mention needs at least one token, within the text.")
    return start, end
