"""The workspace's SQLite file, its schema and its migrations."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from coref_core.errors import CorefError

FILE_NAME = "workspace.sqlite"
_APPLICATION_ID = 0x43524653

_VERSION_1 = """
-- A file is stored as it came, so nothing in it is lost to a reader that does not know it yet.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    format TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    content BLOB NOT NULL
);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    words_sha256 TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    added TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (owner, name, words_sha256)
);
-- An imported layer is a place in a file. An edited one is its edits, over an imported `source`.
CREATE TABLE layers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    name TEXT NOT NULL,
    file INTEGER REFERENCES files,
    position INTEGER,
    segmentation TEXT,
    source INTEGER REFERENCES layers ON DELETE CASCADE,
    mode TEXT NOT NULL DEFAULT 'manual',
    model TEXT NOT NULL DEFAULT 'general',
    revision INTEGER NOT NULL DEFAULT 0,
    mentions INTEGER NOT NULL,
    reviewed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (document, name)
);
CREATE INDEX layers_by_file ON layers (file);
CREATE INDEX layers_by_source ON layers (source);
CREATE TABLE edits (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('start', 'edit', 'undo', 'redo')),
    label TEXT NOT NULL,
    changes TEXT NOT NULL,
    origin TEXT NOT NULL,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (layer, revision)
);
CREATE TRIGGER edits_are_never_rewritten BEFORE UPDATE ON edits
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;
"""

_VERSION_2 = """
-- A member who was revoked has no secret.
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    lead INTEGER NOT NULL,
    secret_sha256 TEXT UNIQUE
);
CREATE TABLE sessions (
    token_sha256 TEXT PRIMARY KEY,
    member INTEGER NOT NULL REFERENCES members,
    expires REAL NOT NULL
);
-- The annotator to whom a layer is assigned.
ALTER TABLE layers ADD COLUMN member INTEGER REFERENCES members;
-- An adjudication's votes and decisions are among its edits.
ALTER TABLE layers ADD COLUMN adjudicates INTEGER NOT NULL DEFAULT 0;
"""

MIGRATIONS = [_VERSION_1, _VERSION_2]
"""Script n takes a file from version n to version n + 1. Released scripts never change."""


@contextmanager
def transaction(folder: Path, *, writes: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection of its own, as pages run in many threads. Creates the file on first use."""
    path = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as connection:
            _prepare(connection, path)
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
            connection.execute("COMMIT")
    except (OSError, sqlite3.Error) as error:
        raise CorefError(f"The workspace {path} cannot be used: {error}.") from None


def copy_to(connection: sqlite3.Connection, target: Path) -> None:
    with closing(sqlite3.connect(target)) as copy:
        connection.backup(copy)


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise CorefError(f"{path} is another program's database. Choose another workspace folder.")
    if version > len(MIGRATIONS):
        raise CorefError(
            f"{path} was made by a newer Corefscope (version {version}). Upgrade to open it."
        )
    # A commit returns only once it is on the disk.
    connection.execute("PRAGMA synchronous = FULL")
    if version < len(MIGRATIONS):
        _migrate(connection, path, version)
    connection.execute("PRAGMA foreign_keys = ON")


def _migrate(connection: sqlite3.Connection, path: Path, version: int) -> None:
    if version:
        copy_to(connection, path.with_name(f"workspace.version-{version}.sqlite"))
    connection.execute("PRAGMA journal_mode = WAL")
    try:
        connection.executescript(
            f"BEGIN IMMEDIATE; {''.join(MIGRATIONS[version:])} "
            f"PRAGMA application_id = {_APPLICATION_ID}; "
            f"PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
        )
    except sqlite3.OperationalError:
        connection.rollback()
        # Another tab or process may have got there first.
        if connection.execute("PRAGMA user_version").fetchone() != (len(MIGRATIONS),):
            raise
