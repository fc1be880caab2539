"""Where a user's documents and edits are kept. Pages reach data only through a `Workspace`.

A workspace holds documents, and each document has layers, which an `Entry` describes. An imported
layer is a document as it was read. An edited layer is a history of edits over an imported one.

    workspace = Workspace(folder)
    (imported,) = workspace.add("story.conllu", content)
    edited = workspace.start_layer(imported, workspace.document(imported), mode="manual")
    workspace.layers.rename(edited, "second pass")
"""

from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_data_path

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.layers.layer import Layer
from coref_core.scorers.model import AUTO
from coref_core.workspace import imports, readings
from coref_core.workspace.analyses import Analyses
from coref_core.workspace.corrections import StoredCorrections
from coref_core.workspace.edits import Edits, replayed
from coref_core.workspace.entries import Entry
from coref_core.workspace.handle import LOCAL_USER, Handle
from coref_core.workspace.identities import Identities
from coref_core.workspace.layers import Layers
from coref_core.workspace.settings import StoredPreferences, StoredScheme


def default_folder() -> Path:
    return user_data_path("corefscope")


class Workspace(Handle):
    """Takes documents in and gives them out. Each other job has a part of its own."""

    @property
    def layers(self) -> Layers:
        return Layers(self)

    @property
    def edits(self) -> Edits:
        return Edits(self)

    @property
    def analyses(self) -> Analyses:
        return Analyses(self)

    @property
    def identities(self) -> Identities:
        return Identities(self)

    @property
    def scheme(self) -> StoredScheme:
        return StoredScheme(self)

    @property
    def preferences(self) -> StoredPreferences:
        return StoredPreferences(self)

    @property
    def corrections(self) -> StoredCorrections:
        return StoredCorrections(self)

    def add(
        self, name: str, content: bytes, format: str | None = None, layer: str = ""
    ) -> list[int]:
        """Import a file, and give the ids of its layers. A repeat adds nothing."""
        return imports.add(self, name, content, format, layer)

    def add_document(self, document: Document, layer: str) -> int:
        """Store a document that no file holds, such as an answer laid on its text. Gives its id."""
        return imports.add_document(self, document, layer)

    def add_all(
        self,
        files: Iterable[tuple[str, bytes]],
        format: str | None = None,
        layer: str = "",
        warnings: list[str] | None = None,
    ) -> tuple[list[int], list[str]]:
        """Import files and zips. Gives the ids of their layers, and why any did not read."""
        return imports.add_all(self, list(files), format, layer, warnings)

    def start_layer(
        self,
        source: int,
        start: Document | Layer,
        *,
        mode: str,
        model: str = AUTO,
        name: str = "corrected",
        member: int | None = None,
        settings: str = "",
    ) -> int:
        """Begin an editable layer on the text of `source`, with the coreference of `start`.

        With a `member`, it is assigned to that annotator. `settings` is the settings file under
        which `start` was resolved. Gives the layer's id.
        """
        layer = start if isinstance(start, Layer) else Layer.of(start)
        if not layer.adjudication and not layer.revisions:  # Another layer's copy has its tokens.
            for (kind, offset), value in replayed(self.edits.history(source)).revisions.items():
                layer.put_revision(kind, offset, value)
        continues = member is None and (
            bool(layer.adjudication) or layer.groups() == Layer.of(self.document(source)).groups()
        )
        return self.layers.insert(source, layer, name, mode, model, member, settings, continues)

    def entries(self) -> list[Entry]:
        """All the layers that the holder may see, in the order in which they were added."""
        with self.open() as tx:
            return tx.entries("ORDER BY documents.id, layers.id")

    def layers_of(self, document: int) -> list[Entry]:
        with self.open() as tx:
            return tx.layers_of(document)

    def entry(self, id: int) -> Entry:
        with self.open() as tx:
            return tx.entry(id)

    def imported(self, id: int) -> Document:
        """The document under a layer, as it was read. An annotator gets only its text."""
        return readings.imported(self, id)

    def document(self, id: int) -> Document:
        """A layer as a document, with its own tokens and coreference."""
        history, imported = self.edits.history(id), self.imported(id)
        return replayed(history).document(imported) if history else imported

    def identity(self) -> str:
        """A random name that the workspace keeps for life, and passes to its backups."""
        with self.open() as tx:
            return str(tx.database.execute("SELECT identity FROM workspace").fetchone()[0])

    def backup(self) -> bytes:
        """A copy of the whole file, for the local user and the lead alone."""
        if self.owner != LOCAL_USER:
            raise CorefError("Only the workspace's owner can back it up.")
        with self.open(leads=True) as tx:
            return tx.database.serialize()
