"""What the adjudicator has changed in Annotate, which proposals then leave alone."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from coref_core.agreement.proposal import LINK, SPAN
from coref_core.data.document import Token
from coref_core.data.segmentation import pieces_of
from coref_core.editing.descriptions import TYPE
from coref_core.editing.editor import Editor
from coref_core.layers.layer import Entity, Layer, MentionState


class ByHand(NamedTuple):
    """The questions that edits have answered.

    `places` are a kind of question and an item. The others are an attribute's name with a
    mention's id or an entity's number, and a kind of link with its source's id.
    """

    places: frozenset[tuple[str, int]] = frozenset()
    attributes: frozenset[tuple[str, str | int]] = frozenset()
    links: frozenset[tuple[str, str]] = frozenset()


def edited_by_hand(editor: Editor, ids: Sequence[str]) -> ByHand:
    """`ids` are those of the votes' items."""
    items, text = {id: item for item, id in enumerate(ids)}, Layer()
    places, links = set(), set()
    attributes: set[tuple[str, str | int]] = set()
    for edit in [editor.history[0], *editor.undoable]:
        before = dict(text.revisions)
        text.apply({key: own for key, own in edit.changes.items() if key.startswith("text ")})
        if any(key.startswith("adjudication ") for key in edit.changes):
            continue
        # A change of tokens renumbers mentions without moving them from their words.
        tokens = [
            [piece.token for piece in pieces_of(editor.imported, own)]
            if before != text.revisions
            else []
            for own in (before, text.revisions)
        ]
        for key, (old, new) in edit.changes.items():
            kind, *names = key.split(" ")
            if kind == "arc":
                links.add((unquote(names[0]), names[1]))
            elif kind == "entity" and old and new:
                attributes |= {(name, int(names[0])) for name in _changed(old, new)}
            elif kind == "mention" and names[0] in items:
                was, now = map(_place, (old, new), tokens)
                places |= {(own, items[names[0]]) for own in was if was[own] != now[own]}
                if old and new:
                    attributes |= {(name, names[0]) for name in _changed(old, new)}
    return ByHand(frozenset(places), frozenset(attributes), frozenset(links))


def _place(state: MentionState | None, tokens: Sequence[Token]) -> dict[str, Any]:
    spans = state and state.spans
    if state and tokens:
        spans = tuple((tokens[start].start, tokens[end - 1].end) for start, end in state.spans)
    return {SPAN: spans, LINK: state and state.entity}


def _changed(old: MentionState | Entity, new: MentionState | Entity) -> Iterator[str]:
    yield from (name for name, _ in set(old.attributes) ^ set(new.attributes))
    if isinstance(old, Entity) and isinstance(new, Entity) and old.type != new.type:
        yield TYPE
