"""Making, choosing, renaming and deleting a workspace's layers."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.lang import language_for
from coref_core.layers.layer import Layer
from coref_core.workspace import edits, readings
from coref_core.workspace.deletion import MAYBE_CACHED, erasing
from coref_core.workspace.edits import Edit, new_origin
from coref_core.workspace.entries import Entry, MissingLayerError, Transaction, make_latest
from coref_core.workspace.handle import Handle
from coref_core.workspace.imports import free_name

LONGEST_NAME = 60


@dataclass(frozen=True)
class Layers:
    """All that changes a layer, other than an edit. Layers and documents are named by their ids."""

    _handle: Handle

    def insert(
        self,
        source: int,
        layer: Layer,
        name: str,
        mode: str,
        model: str,
        member: int | None,
        settings: str,
        continues: bool,
    ) -> int:
        """Store a new layer's first state. See `Workspace.start_layer`."""
        with self._handle.open(writes=True, leads=True) as tx:
            under = tx.entry(source)
            (id,) = tx.database.execute(
                "INSERT INTO layers (document, name, source, mode, model, mentions, reviewed, "
                "member, adjudicates, declared_finished, start_settings, continues) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                (
                    under.document,
                    free_name(tx.database, under.document, name),
                    under.source or source,
                    *(mode, model, len(layer.mentions), layer.reviewed),
                    *(member, bool(layer.adjudication)),
                    None if layer.mentions or layer.adjudication else False,
                    settings,
                    continues and (under.source is None or under.continues),
                ),
            ).fetchone()
            first = Edit("start", "", layer.take_changes(), new_origin())
            edits.insert(tx.database, id, 0, first, layer)
            if layer.adjudication:  # It may need no edit to be finished.
                make_latest(tx.database, id)
        return int(id)

    def start_settings(self, id: int) -> str:
        """The settings file under which a layer's first state was resolved, if it was."""
        with self._handle.open() as tx:
            query = "SELECT start_settings FROM layers WHERE id = ?"
            return str(tx.database.execute(query, (tx.entry(id).id,)).fetchone()[0])

    def remember(self, id: int, *, mode: str, model: str) -> None:
        """Store the mode and the model with which a layer is being edited."""
        with self._handle.open(writes=True) as tx:
            query = "UPDATE layers SET mode = ?, model = ? WHERE id = ?"
            tx.database.execute(query, (mode, model, tx.editable_entry(id).id))

    def declare_finished(self, id: int, finished: bool) -> None:
        """Say whether a layer that began without mentions is finished, which no count can tell."""
        with self._handle.open(writes=True) as tx:
            if tx.editable_entry(id).declared_finished is not None:
                query = "UPDATE layers SET declared_finished = ? WHERE id = ?"
                tx.database.execute(query, (finished, id))

    def set_language(self, id: int, code: str) -> None:
        """Give the language of a layer's document. An empty code leaves it to the text again."""
        code = code and language_for(code).code
        with self._handle.open(writes=True, leads=True) as tx:
            query = "UPDATE documents SET language = ? WHERE id = ?"
            tx.database.execute(query, (code, tx.entry(id).document))

    def choose_main(self, document: int, id: int | None) -> None:
        """Make a layer its document's main one. None leaves that to the default again."""
        with self._handle.open(writes=True, leads=True) as tx:
            ids = [entry.id for entry in tx.layers_of(document)]
            if not ids or id not in (None, *ids):
                cause = "That layer is not one of this document's, or has been deleted."
                raise MissingLayerError(cause)
            query = "UPDATE layers SET chosen = id IS ? WHERE document = ?"
            tx.database.execute(query, (id, document))

    def rename(self, id: int, name: str) -> None:
        with self._handle.open(writes=True, leads=True) as tx:
            entry, name = tx.entry(id), " ".join(name.split())
            if entry.member:
                cause = "An assignment keeps its annotator's name, by which Agreement knows it."
                raise CorefError(cause)
            if not 0 < len(name) <= LONGEST_NAME:
                raise CorefError(f"A layer's name needs 1 to {LONGEST_NAME} characters.")
            if any(other.name == name and other.id != id for other in tx.layers_of(entry.document)):
                raise CorefError(f"“{entry.document_name}” has a layer “{name}” already.")
            tx.database.execute("UPDATE layers SET name = ? WHERE id = ?", (name, id))

    def withdraw(self, id: int) -> None:
        """Take back an assignment on which no work has been done."""
        with self._handle.open(writes=True, leads=True) as tx:
            entry = tx.entry(id)
            if entry.member is None or entry.revision:
                raise CorefError("Only an assignment without edits can be withdrawn.")
            tx.database.execute("DELETE FROM layers WHERE id = ?", (id,))

    def remove(self, id: int) -> None:
        """Delete a layer and its edits for good. A document goes with its last layer."""
        with self._handle.open(leads=True) as tx:
            entry = tx.entry(id)
            is_last = len(tx.layers_of(entry.document)) == 1
        texts = self._long_texts([entry.document] if is_last else [])
        with erasing(self._handle.folder, texts), self._handle.open(writes=True, leads=True) as tx:
            layers = tx.layers_of(entry.document)
            check_removable(tx.entry(id), layers)
            tx.database.execute("DELETE FROM layers WHERE id = ?", (id,))
            _delete_documents(tx, [entry.document] if len(layers) == 1 else [])

    def remove_documents(self, documents: Iterable[int]) -> None:
        """Delete documents and all their layers for good. A file goes with its last document."""
        documents = set(documents)
        texts = self._long_texts(documents)
        with erasing(self._handle.folder, texts), self._handle.open(writes=True, leads=True) as tx:
            _delete_documents(tx, documents)

    def _long_texts(self, documents: Collection[int]) -> Iterator[Document]:
        """The imports of those of `documents` that may be in the disk cache."""
        with self._handle.open() as tx:
            long = tx.entries("AND layers.source IS NULL AND tokens > :most", most=MAYBE_CACHED)
        for entry in long:
            if entry.document in documents:
                with suppress(CorefError):  # One that does not read can still be deleted.
                    yield readings.imported(self._handle, entry.id)


def check_removable(entry: Entry, layers: Sequence[Entry]) -> None:
    """Refuse an imported layer from which edited ones take their text."""
    if above := [f"“{other.name}”" for other in layers if other.source == entry.id]:
        raise CorefError(
            f"“{entry.name}” holds the text of {', '.join(above)}. Delete "
            f"{'that layer' if len(above) == 1 else 'those layers'} first, or the whole document."
        )


def _delete_documents(tx: Transaction, documents: Iterable[int]) -> None:
    """Delete them, and the stored files that no layer comes from any more."""
    tx.database.executemany(
        "DELETE FROM documents WHERE id = ? AND owner = ?", [(id, tx.owner) for id in documents]
    )
    tx.database.execute(
        "DELETE FROM files WHERE NOT EXISTS (SELECT 1 FROM layers WHERE file = files.id)"
    )
