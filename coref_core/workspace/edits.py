"""The histories of edited layers. A history only grows: undo and redo are edits too."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from coref_core.layers.layer import Changes, Layer
from coref_core.workspace import identities
from coref_core.workspace.changes import from_json, to_json
from coref_core.workspace.entries import make_latest
from coref_core.workspace.handle import ConflictError, Handle


class Edit(NamedTuple):
    """One step in a layer's history, of the `kind` start, edit, undo or redo.

    `origin` names the request that it came from, so that none counts twice.
    """

    kind: str
    label: str
    changes: Changes
    origin: str = ""


def new_origin() -> str:
    """A random origin, for an edit that no browser named. It tells one history from another."""
    return secrets.token_hex(6)


def replayed(history: Iterable[Edit]) -> Layer:
    """The layer that these edits make."""
    layer = Layer()
    for edit in history:
        layer.apply(edit.changes)
    layer.take_changes()
    return layer


@dataclass(frozen=True)
class Edits:
    """Reading and extending the histories of the holder's layers."""

    _handle: Handle

    def history(self, id: int, since: int = 0) -> list[Edit]:
        """A layer's edits from revision `since` on. Revision 0 is its first state."""
        with self._handle.open() as tx:
            rows = tx.database.execute(
                "SELECT kind, label, changes, origin FROM edits "
                "WHERE layer = ? AND revision >= ? ORDER BY revision",
                (tx.entry(id).id, since),
            )
            return [
                Edit(kind, label, from_json(changes), origin)
                for kind, label, changes, origin in rows
            ]

    def append(self, id: int, revision: int, edit: Edit, layer: Layer, standing: int) -> None:
        """Add the edit that follows `revision`. It is on the disk when this returns.

        `layer` is the state after it, in which `standing` edits have not been undone.
        """
        if self._handle.quota:
            self._handle.quota.check_edits(revision + 1)
        with self._handle.open(writes=True) as tx:
            if tx.editable_entry(id).revision != revision:
                raise ConflictError("This document has been edited in another tab.")
            insert(tx.database, id, revision + 1, edit, layer)
            tx.database.execute(
                "UPDATE layers SET revision = ?, mentions = ?, reviewed = ?, edits = ? "
                "WHERE id = ?",
                (revision + 1, len(layer.mentions), layer.reviewed, standing, id),
            )
            make_latest(tx.database, id)


def insert(database: Connection, id: int, revision: int, edit: Edit, layer: Layer) -> None:
    """Write an edit's row, and index the corpus-wide ids of the `layer` that it led to."""
    database.execute(
        "INSERT INTO edits (layer, revision, kind, label, changes, origin) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (id, revision, edit.kind, edit.label, to_json(edit.changes), edit.origin),
    )
    if revision == 0 or identities.is_touched(layer, edit.changes):
        identities.index(database, id, identities.in_layer(layer))
