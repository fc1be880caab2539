"""Storing imported files, and their documents as layers."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import PurePath
from sqlite3 import Connection

from coref_core import formats
from coref_core.data.document import Document, Origin
from coref_core.errors import CorefError
from coref_core.formats.io import inception
from coref_core.formats.io.archive import members
from coref_core.formats.io.output import file_stem
from coref_core.formats.reading import Reading
from coref_core.workspace import identities
from coref_core.workspace.documents import packed
from coref_core.workspace.entries import make_latest
from coref_core.workspace.handle import Handle


def add(handle: Handle, name: str, content: bytes, format: str | None, layer: str) -> list[int]:
    """See `Workspace.add`."""
    _admit(handle, [(name, content)])
    documents = _read(handle, name, content, format)
    with handle.open(writes=True, leads=True) as tx:
        return _store(tx.database, tx.owner, name, content, documents, layer)


def add_document(handle: Handle, document: Document, layer: str) -> int:
    """See `Workspace.add_document`. The document in JSON lines stands for its file."""
    name = f"{file_stem(document.id)}.jsonl"
    content, _ = formats.to_bytes([document], formats.FORMATS["jsonl"])
    _admit(handle, [(name, content)])
    stored = replace(document, source=None, origin=Origin(name, "jsonl", "", "utf-8", b""))
    if handle.quota:
        handle.quota.check_documents([stored])
    with handle.open(writes=True, leads=True) as tx:
        return _store(tx.database, tx.owner, name, content, [stored], layer)[0]


def add_all(
    handle: Handle,
    files: list[tuple[str, bytes]],
    format: str | None,
    layer: str,
    warnings: list[str] | None,
) -> tuple[list[int], list[str]]:
    """See `Workspace.add_all`."""
    _admit(handle, files)
    try:
        wanted = Reading.parse(format).annotator
    except CorefError as error:
        return [], [str(error)]
    faults: list[str] = []
    read = []
    for file in members(files, faults, warnings):
        for name, content, annotator in inception.separate(*file, wanted):
            try:
                documents = _read(handle, name, content, format)
            except CorefError as error:
                faults.append(str(error))
            else:
                title = f"{layer} {annotator}".strip()
                read.append((PurePath(name).name, content, documents, title))
    if warnings is not None:
        warnings += [w for _, _, documents, _ in read for d in documents for w in d.warnings]
    # Reading comes first, so that a long import does not hold up an annotator's saves.
    with handle.open(writes=True, leads=True) as tx:
        return [id for file in read for id in _store(tx.database, tx.owner, *file)], faults


def _admit(handle: Handle, files: list[tuple[str, bytes]]) -> None:
    """Check the holder's rights and quota before any file is read."""
    with handle.open(leads=True):
        if handle.quota:
            handle.quota.check_files(files)


def _read(handle: Handle, name: str, content: bytes, format: str | None) -> list[Document]:
    documents = formats.from_bytes(content, name, format)
    if handle.quota:
        handle.quota.check_documents(documents)
    return documents


def _store(
    database: Connection,
    owner: str,
    name: str,
    content: bytes,
    documents: Sequence[Document],
    layer: str,
) -> list[int]:
    """Keep a file, and return the id of each layer that it gives.

    A document with the name and words of one that is there becomes another layer of it.
    """
    digest = hashlib.sha256(content).hexdigest()
    files: dict[str, int] = {}  # One for each way in which the content was read.
    layers = []
    for position, document, wanted in _layers(name, content, documents, layer):
        assert document.origin
        words = hashlib.sha256(ascii(list(document.words)).encode()).hexdigest()
        (id,) = database.execute(
            "INSERT INTO documents (owner, name, words_sha256, tokens) VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET name = name RETURNING id",
            (owner, document.id, words, len(document.words)),
        ).fetchone()
        if document.language:
            database.execute(
                "UPDATE documents SET language = ? WHERE id = ?", (document.language, id)
            )
        same_file = database.execute(
            "SELECT layers.id, options FROM layers JOIN files ON files.id = file "
            "WHERE document = ? AND sha256 = ? AND position = ? AND ? IN (layers.name, '') "
            "AND format = ?",
            (id, digest, position, wanted if layer else "", document.origin.format),
        )
        options = _choices(document.origin.options)
        if repeats := [old for old, given in same_file if _choices(given) == options]:
            layers.append(repeats[0])
            continue
        files[document.origin.options] = file = files.get(document.origin.options) or _insert(
            database,
            "files (name, format, sha256, content)",
            (name, document.origin.format, digest, content),
        )
        curated = _is_curation(name, content, document.origin.options)
        values = id, free_name(database, id, wanted), file, position, len(document.mentions)
        table = "layers (document, name, file, position, mentions, options, curated)"
        layers.append(_insert(database, table, (*values, document.origin.options, curated)))
        reading = packed(_without_folders(document))
        database.execute("INSERT INTO readings VALUES (?, ?)", (layers[-1], reading))
        if curated:
            make_latest(database, layers[-1])
        identities.index(database, layers[-1], identities.in_document(document))
    return layers


def _layers(
    name: str, content: bytes, documents: Sequence[Document], layer: str
) -> Iterator[tuple[int, Document, str]]:
    """Each document's position and its layer's name. A file with two annotations gives both."""
    rereads: dict[str, list[Document]] = {}
    for position, document in enumerate(documents):
        yield position, document, layer or "imported"
        source, origin = document.source, document.origin
        if not source or not origin or Reading.parse(origin.options).layer:
            continue
        for other in source.other_layers:
            if other not in rereads:
                rereads[other] = []
                with suppress(CorefError):  # The layer that was asked for is sound.
                    options = f"{origin.format},{origin.options},layer={other}"
                    rereads[other] = formats.from_bytes(content, name, options)
            if rereads[other]:
                title = other.removesuffix("_clusters")
                yield position, rereads[other][position], f"{layer} {title}".strip()


def _is_curation(name: str, content: bytes, options: str) -> bool:
    _, _, annotator = next(inception.separate(name, content, Reading.parse(options).annotator))
    return annotator == inception.CURATION


def _without_folders(document: Document) -> Document:
    """Where the file lay is no business of those who share the workspace."""
    assert document.origin
    path, name = document.origin.file, PurePath(document.origin.file).name
    warnings = tuple(warning.replace(path, name) for warning in document.warnings)
    return replace(document, origin=replace(document.origin, file=name), warnings=warnings)


def _choices(options: str) -> Reading:
    """Equal words were decoded alike, whatever the encoding was called."""
    return replace(Reading.parse(options), encoding="", annotator="")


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
