"""The workspace's tables, as one script for each version."""

from sqlite3 import Connection

from coref_core.workspace import version_4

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

_VERSION_3 = """
-- Tells this workspace from another that is later served at the same address.
CREATE TABLE workspace (identity TEXT NOT NULL);
INSERT INTO workspace VALUES (lower(hex(randomblob(16))));
-- Whether the user made it the document's main layer.
ALTER TABLE layers ADD COLUMN chosen INTEGER NOT NULL DEFAULT 0;
-- How many edits stand, that is, have not been undone.
ALTER TABLE layers ADD COLUMN edits INTEGER NOT NULL DEFAULT 0;
-- Among a document's layers, the one that was edited last has the greatest.
ALTER TABLE layers ADD COLUMN recency INTEGER NOT NULL DEFAULT 0;
-- The user's word on a layer that began without mentions. Null for the others.
ALTER TABLE layers ADD COLUMN declared_finished INTEGER;
-- The settings file under which its first state was resolved, if it was.
ALTER TABLE layers ADD COLUMN start_settings TEXT NOT NULL DEFAULT '';
-- What each user has changed in the app's settings, as JSON. The owner is member 0.
CREATE TABLE preferences (
    owner TEXT NOT NULL,
    member INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (owner, member)
);
-- A saved error analysis. Its `choices` are JSON: what is compared, how, and the filters.
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    choices TEXT NOT NULL DEFAULT '{}',
    recency INTEGER NOT NULL DEFAULT 0,
    UNIQUE (owner, name)
);
-- The files of the corpora that were uploaded to it, as they came.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    analysis INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
    corpus TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    name TEXT NOT NULL,
    content BLOB NOT NULL
);
CREATE INDEX uploads_by_corpus ON uploads (analysis, corpus, sha256);
-- The user's word on a row of its tables. `tags` is a JSON list.
CREATE TABLE taggings (
    analysis INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
    row TEXT NOT NULL,
    tags TEXT NOT NULL DEFAULT '[]',
    note TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (analysis, row)
);
-- The annotation scheme, as the TOML that was typed.
CREATE TABLE schemes (owner TEXT PRIMARY KEY, content TEXT NOT NULL);
-- The corpus-wide ids that each layer uses.
CREATE TABLE identities (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    identity TEXT NOT NULL,
    PRIMARY KEY (layer, identity)
) WITHOUT ROWID;
-- Layers from before that table. They are read when their ids are first asked for.
CREATE TABLE unindexed (layer INTEGER PRIMARY KEY REFERENCES layers ON DELETE CASCADE);
INSERT INTO unindexed SELECT id FROM layers WHERE mentions > 0;
UPDATE layers SET (edits, recency) = (
    SELECT sum(iif(kind = 'undo', -1, 1)), max(rowid) FROM edits
    WHERE layer = layers.id AND revision > 0
) WHERE revision > 0;
UPDATE layers SET declared_finished = mentions > 0 AND mentions = reviewed
WHERE id IN (SELECT layer FROM edits WHERE revision = 0 AND changes = '{}');
UPDATE layers SET start_settings = 'model = ' || json_quote(model) WHERE source IS NOT NULL;
"""

_VERSION_4 = """
-- An imported layer's document as it was read. See documents.py.
CREATE TABLE readings (
    layer INTEGER PRIMARY KEY REFERENCES layers ON DELETE CASCADE,
    content BLOB NOT NULL
);
-- The import options. `segmentation` is now null, unless the upgrade could not read the file.
ALTER TABLE layers ADD COLUMN options TEXT NOT NULL DEFAULT '';
-- Whether an import is the curation of an INCEpTION project.
ALTER TABLE layers ADD COLUMN curated INTEGER NOT NULL DEFAULT 0;
-- Whether an edited layer carries on the annotation of its `source`.
ALTER TABLE layers ADD COLUMN continues INTEGER NOT NULL DEFAULT 0;
-- What each user has corrected in Inspect, as JSON. `document` is a sample's name or a layer's id.
CREATE TABLE corrections (
    owner TEXT NOT NULL,
    member INTEGER NOT NULL,
    document TEXT NOT NULL,
    layer INTEGER REFERENCES layers ON DELETE CASCADE,
    content TEXT NOT NULL,
    PRIMARY KEY (owner, member, document)
);
DROP TABLE unindexed;
DROP TRIGGER edits_are_never_rewritten;
"""

_VERSION_5 = """
-- The code of the language that the user gave. If it is empty, the text tells the language.
ALTER TABLE documents ADD COLUMN language TEXT NOT NULL DEFAULT '';
"""


def _convert_to_version_4(database: Connection) -> None:
    version_4.convert(database)
    database.execute(
        "CREATE TRIGGER edits_are_never_rewritten BEFORE UPDATE ON edits "
        "BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END"
    )


MIGRATIONS = [_VERSION_1, _VERSION_2, _VERSION_3, _VERSION_4, _VERSION_5]
"""Script n takes a file from version n to version n + 1. Released scripts never change."""
CONVERSIONS = {4: _convert_to_version_4}
"""What brings the contents up to a version, if SQL cannot. These run after all the scripts."""
