"""Storing files, and reading documents back from them."""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from coref_core import formats
from coref_core.document import Document, Token
from coref_core.formats.decoding import decode
from coref_core.workspace.database import transaction


def store(
    database: Connection,
    owner: str,
    name: str,
    content: bytes,
    documents: Sequence[Document],
    layer: str,
) -> list[int]:
    """A document with the name and words of one that is there becomes another layer of it."""
    source, digest = documents[0]._source, hashlib.sha256(content).hexdigest()
    file, layers = None, []
    for position, document in enumerate(documents):
        words = hashlib.sha256(ascii([t.text for t in document.tokens]).encode()).hexdigest()
        (id,) = database.execute(
            "INSERT INTO documents (owner, name, words_sha256, tokens) VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET name = name RETURNING id",
            (owner, document.id, words, len(document.tokens)),
        ).fetchone()
        repeat = database.execute(
            "SELECT layers.id FROM layers JOIN files ON files.id = file WHERE document = ? "
            "AND sha256 = ? AND position = ? AND ? IN (layers.name, '')",
            (id, digest, position, layer),
        ).fetchone()
        if repeat:
            layers.append(repeat[0])
            continue
        file = file or _insert(
            database,
            "files (name, format, sha256, content)",
            (name, source.format if source else "text", digest, content),
        )
        segmentation = None if source else _segmentation(document)
        values = (
            id,
            free_name(database, id, layer or "imported"),
            file,
            position,
            segmentation,
            len(document.mentions),
        )
        layers.append(
            _insert(
                database, "layers (document, name, file, position, segmentation, mentions)", values
            )
        )
    return layers


def _insert(database: Connection, table: str, values: Sequence[object]) -> int:
    marks = ", ".join("?" * len(values))
    return int(
        database.execute(f"INSERT INTO {table} VALUES ({marks}) RETURNING id", values).fetchone()[0]
    )


def free_name(database: Connection, document: int, wanted: str) -> str:
    taken = {
        name
        for (name,) in database.execute("SELECT name FROM layers WHERE document = ?", (document,))
    }
    names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _segmentation(document: Document) -> str:
    """Edits count tokens, so a plain text must keep the tokens that it was first given."""
    spans = [[token.start, token.end] for token in document.tokens]
    return json.dumps(
        {"tokens": spans, "sentences": document.sentence_starts}, separators=(",", ":")
    )


@lru_cache(maxsize=8)
def documents_of(folder: Path, file: int, digest: str) -> list[Document]:
    """The digest is part of the cache's key, in case the workspace is replaced."""
    with transaction(folder) as database:
        name, format, content, segmentation = database.execute(
            "SELECT files.name, format, content, segmentation FROM files "
            "JOIN layers ON file = files.id WHERE files.id = ?",
            (file,),
        ).fetchone()
    if segmentation is None:
        return formats.from_bytes(content, name, format)
    (text, warnings), stored = decode(content, name), json.loads(segmentation)
    tokens = tuple(Token(text[start:end], start, end) for start, end in stored["tokens"])
    return [
        Document(
            name=Path(name).stem,
            text=text,
            tokens=tokens,
            sentence_starts=tuple(stored["sentences"]),
            warnings=warnings,
        )
    ]
