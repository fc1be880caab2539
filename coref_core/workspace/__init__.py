"""Where a user's documents and edits are kept. Pages reach data only through a `Workspace`."""

import json
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from platformdirs import user_data_path

from coref_core import formats
from coref_core.document import Document
from coref_core.errors import CorefError
from coref_core.formats.archive import members
from coref_core.layer import Changes, Layer
from coref_core.workspace import imports
from coref_core.workspace.database import FILE_NAME, copy_to, transaction

LOCAL_USER = "local"


class ConflictError(CorefError):
    """The layer has been edited elsewhere since it was read."""


class Entry(NamedTuple):
    """A layer. `source` is the imported layer under an edited one, and None for an imported one."""

    id: int
    name: str
    document: int
    document_name: str
    tokens: int
    source: int | None
    file_name: str
    format: str
    mode: str
    model: str
    revision: int
    mentions: int
    reviewed: int


class Edit(NamedTuple):
    """`kind` is start, edit, undo or redo. `origin` names the request, so none counts twice."""

    kind: str
    label: str
    changes: Changes
    origin: str = ""


_ENTRIES = """
SELECT layers.id, layers.name, documents.id, documents.name, tokens, layers.source, files.name,
    format, layers.mode, layers.model, layers.revision, layers.mentions, layers.reviewed
FROM layers JOIN documents ON documents.id = layers.document
JOIN layers AS imported ON imported.id = coalesce(layers.source, layers.id)
JOIN files ON files.id = imported.file WHERE owner = ?
"""


def default_folder() -> Path:
    return user_data_path("corefscope")


@dataclass(frozen=True)
class Workspace:
    """A handle that knows whose it is, and reaches nobody else's documents."""

    folder: Path
    owner: str = LOCAL_USER

    def add(
        self, name: str, content: bytes, format: str | None = None, layer: str = ""
    ) -> list[int]:
        """Store a file, if it reads, and give the ids of its layers. A repeat adds nothing."""
        documents = formats.from_bytes(content, name, format)
        with transaction(self.folder, writes=True) as database:
            return imports.store(database, self.owner, name, content, documents, layer)

    def add_all(
        self,
        files: Iterable[tuple[str, bytes]],
        format: str | None = None,
        layer: str = "",
        warnings: list[str] | None = None,
    ) -> tuple[list[int], list[str]]:
        """Files and zips of them. Gives the layers that were stored and the faults of the rest."""
        added: list[int] = []
        faults: list[str] = []
        read = []
        for name, content in members(files, faults):
            try:
                read.append((Path(name).name, content, formats.from_bytes(content, name, format)))
            except CorefError as error:
                faults.append(str(error))
        if warnings is not None:
            warnings += [w for _, _, documents in read for d in documents for w in d.warnings]
        # Reading comes first, so that a long import does not hold up an annotator's saves.
        with transaction(self.folder, writes=True) as database:
            for name, content, documents in read:
                added += imports.store(database, self.owner, name, content, documents, layer)
        return added, faults

    def entries(self) -> list[Entry]:
        """In the order in which they were added."""
        with transaction(self.folder) as database:
            rows = database.execute(f"{_ENTRIES} ORDER BY documents.id, layers.id", (self.owner,))
            return [Entry(*row) for row in rows]

    def entry(self, id: int) -> Entry:
        with transaction(self.folder) as database:
            return self._entry(database, id)

    def _entry(self, database: Connection, id: int) -> Entry:
        row = database.execute(f"{_ENTRIES} AND layers.id = ?", (self.owner, id)).fetchone()
        if row is None:
            raise CorefError("That document is not in this workspace, or has been deleted.")
        return Entry(*row)

    def imported(self, id: int) -> Document:
        """The file under a layer, as it came."""
        with transaction(self.folder) as database:
            entry = self._entry(database, id)
            file, digest, position = database.execute(
                "SELECT file, sha256, position FROM layers JOIN files ON files.id = file "
                "WHERE layers.id = ?",
                (entry.source or id,),
            ).fetchone()
        return imports.documents_of(self.folder, file, digest)[position]

    def document(self, id: int) -> Document:
        """With the layer's own coreference."""
        history = self.history(id)
        return replayed(history).document(self.imported(id)) if history else self.imported(id)

    def start_layer(
        self,
        source: int,
        start: Document,
        *,
        mode: str,
        model: str = "general",
        name: str = "corrected",
    ) -> int:
        """An editable layer over an imported one, holding the coreference of `start`."""
        with transaction(self.folder, writes=True) as database:
            under = self._entry(database, source)
            (id,) = database.execute(
                "INSERT INTO layers (document, name, source, mode, model, mentions) "
                "VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
                (
                    under.document,
                    imports.free_name(database, under.document, name),
                    under.source or source,
                    mode,
                    model,
                    len(start.mentions),
                ),
            ).fetchone()
            _insert_edit(database, id, 0, Edit("start", "", Layer.of(start).take_changes()))
        return int(id)

    def history(self, id: int) -> list[Edit]:
        with transaction(self.folder) as database:
            self._entry(database, id)
            rows = database.execute(
                "SELECT kind, label, changes, origin FROM edits WHERE layer = ? ORDER BY revision",
                (id,),
            )
            return [
                Edit(kind, label, json.loads(changes), origin)
                for kind, label, changes, origin in rows
            ]

    def append(self, id: int, revision: int, edit: Edit, layer: Layer) -> None:
        """Add the edit that follows `revision`. It is on the disk when this returns."""
        with transaction(self.folder, writes=True) as database:
            entry = self._entry(database, id)
            if entry.source is None:
                raise CorefError("An imported layer is never changed.")
            if entry.revision != revision:
                raise ConflictError("This document has been edited in another tab.")
            _insert_edit(database, id, revision + 1, edit)
            database.execute(
                "UPDATE layers SET revision = ?, mentions = ?, reviewed = ? WHERE id = ?",
                (revision + 1, len(layer.mentions), layer.reviewed, id),
            )

    def remember(self, id: int, *, mode: str, model: str) -> None:
        with transaction(self.folder, writes=True) as database:
            self._entry(database, id)
            database.execute(
                "UPDATE layers SET mode = ?, model = ? WHERE id = ?", (mode, model, id)
            )

    def remove(self, documents: Iterable[int]) -> None:
        """With all their layers. A stored file goes with its last document."""
        with transaction(self.folder, writes=True) as database:
            database.executemany(
                "DELETE FROM documents WHERE id = ? AND owner = ?",
                [(id, self.owner) for id in documents],
            )
            database.execute(
                "DELETE FROM files WHERE NOT EXISTS (SELECT 1 FROM layers WHERE file = files.id)"
            )

    def backup(self) -> bytes:
        """The whole file, so it is for the local user alone."""
        if self.owner != LOCAL_USER:
            raise CorefError("Only the workspace's owner can back it up.")
        with tempfile.TemporaryDirectory() as scratch, transaction(self.folder) as database:
            copy_to(database, Path(scratch, FILE_NAME))
            return Path(scratch, FILE_NAME).read_bytes()


def replayed(history: Iterable[Edit]) -> Layer:
    layer = Layer()
    for edit in history:
        layer.apply(edit.changes)
    layer.take_changes()
    return layer


def _insert_edit(database: Connection, layer: int, revision: int, edit: Edit) -> None:
    changes = json.dumps(edit.changes, separators=(",", ":"))
    database.execute(
        "INSERT INTO edits (layer, revision, kind, label, changes, origin) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (layer, revision, edit.kind, edit.label, changes, edit.origin),
    )
