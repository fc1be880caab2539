"""The imported documents of a workspace, as they were read.

Opening one reads no file, so a reader that is mended later cannot move its tokens or mentions.
Only an export reads the original again, to give back what the file holds beside the document.
"""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from coref_core import formats
from coref_core.data.document import Document, Source
from coref_core.errors import CorefError
from coref_core.formats.base import Segmentation, Stored
from coref_core.support.cache import Cached
from coref_core.workspace import version_4
from coref_core.workspace.database import transaction
from coref_core.workspace.documents import unpacked
from coref_core.workspace.handle import Handle

CACHE_BYTES = 128 * 2**20
_BYTES_A_DOCUMENT, _BYTES_A_TOKEN, _BYTES_A_MENTION, _BYTES_A_PAIR = 4000, 300, 600, 100
_BYTES_A_STORED_BYTE = 4
# Nothing counts as more than a quarter of the bound, or a large file would be read again for each
# of its documents. Nor as less than a 200th: short texts are quick to load, and need not pile up.
CACHE = LRUCache[Any, Cached](
    CACHE_BYTES, lambda kept: min(max(kept.size, CACHE_BYTES // 200), CACHE_BYTES // 4)
)
_LOCK = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class _StoredSource(Source):
    """Stands in for what the reader kept of a document's file, until a writer needs that."""

    folder: Path
    file: int
    digest: str
    layer: int

    def loaded(self) -> Source:
        sources: dict[int, Source] = _reread(self.folder, self.file, self.digest).value
        return sources.get(self.layer) or self

    def extras(self) -> list[str]:
        return ["any other columns or layers of its file, which no longer reads as it did"]


def imported(handle: Handle, id: int) -> Document:
    """See `Workspace.imported`."""
    with handle.open() as tx:
        entry = tx.entry(id)
        layer, file, digest = tx.database.execute(
            "SELECT layers.id, file, sha256 FROM layers JOIN files ON files.id = file "
            "WHERE layers.id = ?",
            (entry.source or id,),
        ).fetchone()
    document: Document = _load(handle.folder, layer, file, digest, entry.language).value
    return document if tx.annotator is None else bare(document)


def bare(document: Document, *, mentions: bool = False) -> Document:
    """A document without its entities, or the lines, attributes and warnings that reveal them."""
    kept = [replace(m, attributes=()) for m in document.mentions] if mentions else []
    return document.with_mentions(
        kept,
        None,
        scores=None,
        votes=(),
        must_link=(),
        cannot_link=(),
        warnings=(),
        links=(),
        attributions=(),
        source=None,
    )


@cached(CACHE, lock=_LOCK)
def _load(folder: Path, layer: int, file: int, digest: str, language: str) -> Cached:
    """An imported layer's document. The file's digest tells it from a replaced workspace's."""
    query = "SELECT content FROM readings WHERE layer = ?"
    with transaction(folder) as database:
        found = database.execute(query, (layer,)).fetchone()
    if found is None:  # The upgrade could not read its file.
        with transaction(folder, writes=True) as database:
            if not database.execute(query, (layer,)).fetchone():
                version_4.store_documents(database, file)
            found = database.execute(query, (layer,)).fetchone()
    if found is None:
        raise CorefError("That document has just been deleted.")
    document = replace(unpacked(found[0]), language=language)
    if document.source:
        place: dict[str, Any] = {"folder": folder, "file": file, "digest": digest, "layer": layer}
        document = replace(document, source=_StoredSource(**vars(document.source), **place))
    return Cached(document, _size(document))


@cached(CACHE, lambda *place: hashkey("original", *place), lock=_LOCK)
def _reread(folder: Path, file: int, digest: str) -> Cached:
    """What the reader keeps of a file, for each layer whose text and tokens it still gives."""
    with transaction(folder) as database:
        query = "SELECT name, content FROM files WHERE id = ? AND sha256 = ?"
        original = database.execute(query, (file, digest)).fetchone()
        layers = database.execute(
            "SELECT id, position FROM layers WHERE file = ? ORDER BY id", (file,)
        ).fetchall()
    if original is None:
        return Cached({}, 0)
    name, content = original
    stored = {position: _load(folder, layer, file, digest, "").value for layer, position in layers}
    origin = next(iter(stored.values())).origin
    assert origin
    segmentations = {
        position: _segmentation(document)
        for position, document in stored.items()
        if document.source and document.source.has_text
    }
    known = Stored(origin.encoding, origin.text_encoding, segmentations)
    read: list[Document] = []
    with suppress(CorefError):  # The documents are then written from nothing, with a warning.
        read = formats.from_bytes(content, name, f"{origin.format},{origin.options}", stored=known)
    sources = {
        layer: read[position].source
        for layer, position in layers
        if position < len(read) and _text_of(read[position]) == _text_of(stored[position])
    }
    return Cached(sources, _BYTES_A_STORED_BYTE * len(content) + sum(map(_size, read)))


def _segmentation(document: Document) -> Segmentation:
    tokens = document.tokens
    speakers = [
        (at, token.speaker)
        for at, token in enumerate(tokens)
        if token.speaker != (tokens[at - 1].speaker if at else None)
    ]
    return Segmentation([(t.start, t.end) for t in tokens], document.sentence_starts, speakers)


def _text_of(document: Document) -> object:
    return document.text, document.words, document.sentence_starts


def _size(document: Document) -> int:
    """Roughly the bytes that a document takes in memory, without its source."""
    pairs = len(document.scores or ()) + len(document.must_link) + len(document.cannot_link)
    return (
        _BYTES_A_DOCUMENT
        + _BYTES_A_TOKEN * len(document.tokens)
        + _BYTES_A_MENTION * len(document.mentions)
        + _BYTES_A_PAIR * pairs
    )
