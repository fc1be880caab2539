"""What the adjudicator has changed in Annotate, which proposals then leave alone."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from coref_core.agreement.proposal import LINK, SPAN
from coref_core.data.document import Token
from coref_core.data.segmentation import pieces_of
from coref_core.editing.descriptions import TYPE
from coref_core.editing.editor import Editor
from coref_core.layers.layer import Changes, Entity, Layer, MentionState


class ByHand(NamedTuple):
    """The questions that edits have answered.

    `places` are a kind of question and an item. The others are an attribute's name with a
    mention's id or an entity's number, and a kind of link with its source's id.
    """

    places: frozenset[tuple[str, int]] = frozenset()
    attributes: frozenset[tuple[str, str | int]] = frozenset()
    links: frozenset[tuple[str, str]] = frozenset()


def edited_by_hand(editor: Editor, ids: Sequence[str]) -> ByHand:
    """What the adjudicator edited by hand. `ids` are those of the votes' items."""
    items, text = {id: item for item, id in enumerate(ids)}, Layer()
    places = set()
    links: set[tuple[str, str]] = set()
    attributes: set[tuple[str, str | int]] = set()
    for edit in [editor.history[0], *editor.undoable]:
        before = dict(text.revisions)
        text.apply(Changes(revisions=edit.changes.revisions))
        if edit.changes.adjudication:
            continue
        # A change of tokens renumbers mentions without moving them from their words.
        tokens = [
            [piece.token for piece in pieces_of(editor.imported, revisions)]
            if before != text.revisions
            else []
            for revisions in (before, text.revisions)
        ]
        links.update((arc.kind, arc.source) for arc in edit.changes.arcs)
        for number, entities in edit.changes.entities.items():
            attributes.update((name, number) for name in _changed(*entities))
        for id, states in edit.changes.mentions.items():
            if id in items:
                was, now = map(_place, states, tokens)
                places |= {(kind, items[id]) for kind in was if was[kind] != now[kind]}
                attributes.update((name, id) for name in _changed(*states))
    return ByHand(frozenset(places), frozenset(attributes), frozenset(links))


def _place(state: MentionState | None, tokens: Sequence[Token]) -> dict[str, Any]:
    spans = state and state.spans
    if state and tokens:
        spans = tuple((tokens[start].start, tokens[end - 1].end) for start, end in state.spans)
    return {SPAN: spans, LINK: state and state.entity}


def _changed(old: MentionState | Entity | None, new: MentionState | Entity | None) -> Iterator[str]:
    """The names of the attributes that differ, if the mention or entity was there and still is."""
    if old and new:
        yield from (name for name, _ in set(old.attributes) ^ set(new.attributes))
    if isinstance(old, Entity) and isinstance(new, Entity) and old.type != new.type:
        yield TYPE
