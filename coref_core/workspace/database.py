"""The workspace's SQLite file and its schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from coref_core.errors import CorefError

FILE_NAME = "workspace.sqlite"
SCHEMA_VERSION = 1
_APPLICATION_ID = 0x43524653

# A file is stored as it came, so nothing in it is lost to a reader that does not know it yet.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    format TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    added TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    content BLOB NOT NULL,
    UNIQUE (owner, name, sha256)
);
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (file, position)
);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


@contextmanager
def transaction(folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection of its own, as pages run in many threads. Creates the file on first use."""
    path = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=10)) as connection:
            _prepare(connection, path)
            with connection:
                yield connection
    except (OSError, sqlite3.Error) as error:
        raise CorefError(f"The workspace {path} cannot be used: {error}.") from None


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise CorefError(f"{path} is another program's database. Choose another workspace folder.")
    if version > SCHEMA_VERSION:
        raise CorefError(
            f"{path} was made by a newer Corefscope (version {version}). Upgrade to open it."
        )
    if not tables:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.executescript(_SCHEMA)
    connection.execute("PRAGMA foreign_keys = ON")
