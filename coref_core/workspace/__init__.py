"""Where a user's documents are kept. Pages reach data only through a `Workspace`."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from coref_core import formats
from coref_core.document import Document
from coref_core.errors import CorefError
from coref_core.workspace.database import transaction

LOCAL_USER = "local"


class Entry(NamedTuple):
    id: int
    name: str
    file_name: str


def default_folder() -> Path:
    return user_data_path("corefscope")


@dataclass(frozen=True)
class Workspace:
    """A handle that knows whose it is, and reaches nobody else's documents."""

    folder: Path
    owner: str = LOCAL_USER

    def add(self, name: str, content: bytes, format: str | None = None) -> list[int]:
        """Store a file, if it reads, and give its documents' ids. A repeat adds nothing."""
        documents = formats.from_bytes(content, name, format)
        source = documents[0]._source
        key = self.owner, name, hashlib.sha256(content).hexdigest()
        with transaction(self.folder) as database:
            database.execute(
                "INSERT OR IGNORE INTO files (owner, name, sha256, format, content) "
                "VALUES (?, ?, ?, ?, ?)",
                (*key, source.format if source else "text", content),
            )
            (file,) = database.execute(
                "SELECT id FROM files WHERE (owner, name, sha256) = (?, ?, ?)", key
            ).fetchone()
            database.executemany(
                "INSERT OR IGNORE INTO documents (file, position, name) VALUES (?, ?, ?)",
                [(file, position, document.id) for position, document in enumerate(documents)],
            )
            return [
                id
                for (id,) in database.execute(
                    "SELECT id FROM documents WHERE file = ? ORDER BY position", (file,)
                )
            ]

    def entries(self) -> list[Entry]:
        """The latest file first."""
        with transaction(self.folder) as database:
            rows = database.execute(
                "SELECT documents.id, documents.name, files.name FROM documents "
                "JOIN files ON files.id = file WHERE owner = ? ORDER BY file DESC, position",
                (self.owner,),
            )
            return [Entry(*row) for row in rows]

    def document(self, id: int) -> Document:
        with transaction(self.folder) as database:
            row = database.execute(
                "SELECT file, sha256, position FROM documents JOIN files ON files.id = file "
                "WHERE documents.id = ? AND owner = ?",
                (id, self.owner),
            ).fetchone()
        if row is None:
            raise CorefError(f"There is no document {id} in this workspace.")
        file, digest, position = row
        return _documents_of(self.folder, file, digest)[position]

    def remove(self, id: int) -> None:
        """The stored file goes with its last document."""
        with transaction(self.folder) as database:
            database.execute(
                "DELETE FROM documents WHERE id = ? "
                "AND file IN (SELECT id FROM files WHERE owner = ?)",
                (id, self.owner),
            )
            database.execute("DELETE FROM files WHERE id NOT IN (SELECT file FROM documents)")


@lru_cache(maxsize=8)
def _documents_of(folder: Path, file: int, digest: str) -> list[Document]:
    with transaction(folder) as database:
        name, format, content = database.execute(
            "SELECT name, format, content FROM files WHERE id = ?", (file,)
        ).fetchone()
    return formats.from_bytes(content, name, format)
