"""The index of corpus-wide ids: which layers use each."""

from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from coref_core.data.document import IDENTITY, Document
from coref_core.layers.layer import Change, Changes, Entity, Layer, MentionState
from coref_core.workspace.handle import Handle

_VISIBLE = """
JOIN layers ON layers.id = layer JOIN documents ON documents.id = layers.document
WHERE owner = ?1 AND (?2 IS NULL OR layers.member = ?2)
"""


def _of(value: object) -> str:
    described = isinstance(value, Entity | MentionState) and value.attributes
    return dict(described).get(IDENTITY, "") if described else ""


def in_document(document: Document) -> set[str]:
    return {value for m in document.mentions for name, value in m.attributes if name == IDENTITY}


def in_layer(layer: Layer) -> set[str]:
    """An entity's own id hides any that a file put on its mentions."""
    found = set()
    for number, ids in layer.members.items():
        shared = _of(layer.entities.get(number))
        found |= {shared} if shared else {_of(layer.mentions[id]) for id in ids}
    return found


def is_touched(layer: Layer, changes: Changes) -> bool:
    """Whether these changes, which led to `layer`, can have changed the ids in use."""
    pairs: list[Change[Any]] = [*changes.mentions.values(), *changes.entities.values()]
    for pair in pairs:
        if _of(pair[0]) != _of(pair[1]):
            return True
        states = [state for state in pair if isinstance(state, MentionState)]
        if len(states) == 2 and states[0].entity == states[1].entity:
            continue
        if any(_of(state) or _of(layer.entities.get(state.entity)) for state in states):
            return True
    return False


def index(database: Connection, layer: int, identities: Iterable[str]) -> None:
    """Record that a layer uses these and no others."""
    query = "SELECT identity FROM identities WHERE layer = ?"
    old = {identity for (identity,) in database.execute(query, (layer,))}
    new = set(filter(None, identities))
    database.executemany(
        "DELETE FROM identities WHERE layer = ? AND identity = ?", [(layer, i) for i in old - new]
    )
    database.executemany("INSERT INTO identities VALUES (?, ?)", [(layer, i) for i in new - old])


@dataclass(frozen=True)
class Identities:
    """The corpus-wide ids in the layers that the holder may see."""

    _handle: Handle

    def in_use(self) -> list[str]:
        """The ids that are in use, in alphabetical order."""
        query = f"SELECT DISTINCT identity FROM identities {_VISIBLE}"
        with self._handle.open() as tx:
            found = [name for (name,) in tx.database.execute(query, (tx.owner, tx.annotator))]
        return sorted(sorted(found), key=str.casefold)

    def layers(self) -> dict[str, list[int]]:
        """For each id, the layers that use it."""
        query = f"SELECT identity, layer FROM identities {_VISIBLE} ORDER BY layer"
        found: dict[str, list[int]] = {}
        with self._handle.open() as tx:
            for identity, layer in tx.database.execute(query, (tx.owner, tx.annotator)):
                found.setdefault(identity, []).append(layer)
        return found
