"""The upgrade of a workspace's contents to version 4. Only this module knows the older forms.

Versions 1 to 3 read a stored file again whenever it was opened, named an edit's changes by strings
such as "mention 3-4", and let a layer show its file's links until it took them over. Edits are
handled here as plain JSON, so that a change to `Layer` cannot change this upgrade.
"""

import codecs
import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection
from typing import Any
from urllib.parse import unquote

from coref_core import formats
from coref_core.data.document import Document, Partition
from coref_core.errors import CorefError
from coref_core.formats.base import Segmentation, Stored
from coref_core.formats.io import inception
from coref_core.formats.io.companions import unbundled
from coref_core.formats.reading import Reading
from coref_core.support.records import frozen
from coref_core.workspace.documents import packed

Record = dict[str, Any]
State = defaultdict[str, dict[tuple[Any, ...], Any]]
"""A layer's values, by their table and the fields of their key."""

_SLOW_FROM_TOKENS = 200_000
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
# By the first word of an old key: its table, and the names and types of its other words.
_KEYS: dict[str, tuple[str, Record]] = {
    "mention": ("mentions", {"id": str}),
    "entity": ("entities", {"number": int}),
    "correction": ("corrections", {"first": str, "second": str}),
    "speaker": ("speakers", {"start": int}),
    "text": ("revisions", {"kind": str, "offset": int}),
    "arc": ("arcs", {"kind": unquote, "source": str, "target": str}),
    "adjudication": ("adjudication", {"name": str}),
    "links": ("links", {}),
}
# Versions 1 and 2 stored records as lists, in these orders.
_MENTION = "spans", "entity", "reviewed", "unsure", "note", "head", "attributes"
_ENTITY = "name", "type", "file_id"
_VOTE = "spans", "entity", "head", "attributes"
_DECISION = "kind", "item", "annotator", "together", "apart"


def convert(database: Connection) -> None:
    """Store every imported document and rewrite every history, in the caller's transaction."""
    if database.execute("SELECT total(tokens) FROM documents").fetchone()[0] > _SLOW_FROM_TOKENS:
        logging.getLogger(__name__).warning("Upgrading the workspace. That can take some minutes.")
    for (file,) in database.execute("SELECT id FROM files").fetchall():
        documents: dict[int, Document] = {}
        with suppress(CorefError):  # Its plug-in may be absent. It is tried again on opening.
            documents = store_documents(database, file)
        edited = database.execute(
            "SELECT edited.id, edited.source, edited.member, imported.name "
            "FROM layers AS edited JOIN layers AS imported ON imported.id = edited.source "
            "WHERE imported.file = ?",
            (file,),
        )
        for layer, source, member, source_name in edited.fetchall():
            # An annotator never saw the file's annotation.
            imported = None if member else documents.get(source)
            _convert_history(database, layer, imported, source_name)


def store_documents(database: Connection, file: int) -> dict[int, Document]:
    """Read a file as its release did, and store its documents. Gives them by their layers."""
    name, format, content = database.execute(
        "SELECT name, format, content FROM files WHERE id = ?", (file,)
    ).fetchone()
    layers = database.execute(
        "SELECT layers.id, position, coalesce(segmentation, '{}'), tokens FROM layers "
        "JOIN documents ON documents.id = document WHERE file = ? ORDER BY layers.id",
        (file,),
    ).fetchall()
    if not layers:
        return {}
    records = {position: json.loads(record) for _, position, record, _ in layers}
    options = records[layers[0][1]].get("options", "")
    reading = Reading.parse(f"{format},{options}")
    read = _read(name, content, reading, records)
    lengths = {position: len(document.tokens) for position, document in enumerate(read)}
    if any(lengths.get(position) != tokens for _, position, _, tokens in layers):
        raise CorefError(f"{name} no longer gives the tokens that its layers count.")
    _, _, annotator = next(inception.separate(name, content, reading.annotator))
    database.execute(
        "UPDATE layers SET options = ?, curated = ?, segmentation = NULL WHERE file = ?",
        (options, annotator == inception.CURATION, file),
    )
    documents = {layer: read[position] for layer, position, _, _ in layers}
    for layer, document in documents.items():
        database.execute("INSERT INTO readings VALUES (?, ?)", (layer, packed(document)))
        _index(database, layer, [dict(m.attributes).get("identity") for m in document.mentions])
    return documents


def _read(
    name: str, content: bytes, reading: Reading, records: Mapping[int, Record]
) -> list[Document]:
    """Read with the encodings and tokens on record, and with what the readers then assumed."""
    first = next(iter(records.values()))
    if "encoding" in first:
        encodings = first["encoding"], first.get("text_encoding", "")
    else:
        data, beside = unbundled(content)
        encodings = _encoding(data, reading.encoding), _encoding(beside or b"", reading.encoding)
    segmentations = {
        position: Segmentation(record["tokens"], record["sentences"], record.get("speakers", ()))
        for position, record in records.items()
        if "tokens" in record
    }
    stored = Stored(*encodings, segmentations)
    reading = replace(reading, verbatim="yes")
    if reading.format == "csv":
        reading = replace(reading, cells=reading.cells or "literal")
    if reading.format == "conll" and reading.layer:
        with suppress(CorefError):
            return formats.from_bytes(content, name, f"conll,{reading.options}", stored=stored)
        reading = replace(reading, layer="")  # It named no column, and was passed over.
    return formats.from_bytes(content, name, f"{reading.format},{reading.options}", stored=stored)


def _encoding(data: bytes, option: str) -> str:
    """The encoding in which versions 1 and 2 read `data`, given the option `encoding`."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if option.startswith(("utf-16", "utf-32")) and b"\0" in data:
        return option
    even, odd = data[0:2000:2], data[1:2000:2]
    for zeros, letters, encoding in (odd, even, "utf-16-le"), (even, odd, "utf-16-be"):
        if 2 * zeros.count(0) > len(zeros) and 0 not in letters:
            return encoding
    try:
        data.decode()
    except UnicodeError:
        return option or "cp1252"
    return "utf-8"


def _index(database: Connection, layer: int, identities: list[str | None]) -> None:
    rows = [(layer, identity) for identity in set(identities) if identity]
    database.executemany("INSERT OR IGNORE INTO identities VALUES (?, ?)", rows)


def _convert_history(
    database: Connection, layer: int, imported: Document | None, source_name: str
) -> None:
    """Rewrite a layer's edits as records. Links that it only showed become its own arcs."""
    state: State = defaultdict(dict)
    arcs: Mapping[tuple[Any, ...], str] = {}
    attributes = {m.id: dict(m.attributes) for m in imported.mentions} if imported else {}
    query = "SELECT revision, changes FROM edits WHERE layer = ? ORDER BY revision"
    for revision, text in database.execute(query, (layer,)).fetchall():
        tables = _applied(json.loads(text), state, attributes)
        if not state["links"] or "links" in tables:
            earlier = arcs
            arcs = state["arcs"] if state["links"] else _carried(imported, state)
            tables["arcs"] = [
                _record({"kind": arc[0], "source": arc[1], "target": arc[2]}, *labels)
                for arc in {**earlier, **arcs}
                if (labels := (earlier.get(arc), arcs.get(arc)))[0] != labels[1]
            ]
        arcs = dict(state["arcs"] if state["links"] else arcs)
        changes = {table: rows for table, rows in tables.items() if rows and table != "links"}
        database.execute(
            "UPDATE edits SET changes = ? WHERE layer = ? AND revision = ?",
            (json.dumps(changes, separators=(",", ":")), layer, revision),
        )
        if revision == 0 and imported and _continues(state, imported, source_name):
            database.execute("UPDATE layers SET continues = 1 WHERE id = ?", (layer,))
    holders = ((m, state["entities"].get((m["entity"],), {})) for m in state["mentions"].values())
    _index(database, layer, [_identity(entity) or _identity(m) for m, entity in holders])


def _identity(record: Record) -> str | None:
    return dict(record.get("attributes", ())).get("identity")


def _applied(changes: Record, state: State, attributes: Record) -> dict[str, list[Record]]:
    """Apply an old edit, and give its records by table. `attributes` are the file's, by mention."""
    tables = defaultdict(list)
    for old_key, values in changes.items():
        kind, *words = old_key.split(" ")
        table, fields = _KEYS[kind]
        key = {name: parse(word) for (name, parse), word in zip(fields.items(), words, strict=True)}
        before, after = (_with_names(table, key, value) for value in values)
        if table == "mentions" and (read := attributes.get(key["id"])):
            before, after = (value and _with_other_split(value, read) for value in (before, after))
        tables[table].append(_record(key, before, after))
        state[table].pop(tuple(key.values()), None)
        if after is not None:
            state[table][tuple(key.values())] = after
    return tables


def _record(key: Record, before: Any, after: Any) -> Record:
    values = {"before": before, "after": after}
    return key | {side: value for side, value in values.items() if value is not None}


def _with_names(table: str, key: Record, value: Any) -> Any:
    """A value whose records name their fields."""

    def named(record: Any, order: tuple[str, ...]) -> Any:
        return dict(zip(order, record, strict=False)) if isinstance(record, list) else record

    if value and key.get("name") == "votes":
        return value | {"items": [[named(v, _VOTE) for v in item] for item in value["items"]]}
    orders = {"mentions": _MENTION, "entities": _ENTITY, "adjudication": _DECISION}
    return named(value, orders[table]) if table in orders else value


def _with_other_split(mention: Record, read: Mapping[str, str]) -> Record:
    """Versions 1 and 2 kept CorefUD's field `other` whole. Its items are now attributes."""
    stored = dict(mention.get("attributes", ()))
    whole = stored.get("other", "")
    names = {item.partition(":")[0] for item in whole.split(",") if ":" in item} & read.keys()
    if not names or whole == read.get("other"):
        return mention
    del stored["other"]
    split = {name: value for name, value in read.items() if name in names or name == "other"}
    return mention | {"attributes": list((split | stored).items())}


def _members(state: State) -> dict[int, list[str]]:
    members = defaultdict(list)
    for (id,), mention in state["mentions"].items():
        members[mention["entity"]].append(id)
    return members


def _continues(first: State, imported: Document, source_name: str) -> bool:
    """Whether a layer began with its import's entities, or as an adjudication of that import."""
    if votes := first["adjudication"].get(("votes",)):
        return source_name in votes["annotators"]
    entities = imported.partition.entities if imported.partition else ()
    alone = [(m.id,) for m in imported.mentions if not entities]
    return set(map(frozenset, _members(first).values())) == set(map(frozenset, entities or alone))


def _carried(imported: Document | None, state: State) -> dict[tuple[Any, ...], str]:
    """The arcs that a layer showed before it had its own: the file's, between its mentions."""
    if imported is None or not imported.links:
        return {}
    spans = {id: frozen(mention["spans"]) for (id,), mention in state["mentions"].items()}
    arcs = [(k.kind, k.source, target, k.label) for k in imported.links for target in k.targets]
    if not state["revisions"]:
        entities = {
            state["entities"][number,].get("file_id", ""): ids
            for number, ids in _members(state).items()
        }
        arcs = list(_followed(imported, spans, entities))
    return {arc[:3]: arc[3] for arc in arcs if arc[1] in spans and arc[2] in spans}


def _followed(
    imported: Document, spans: Mapping[str, Any], entities: Mapping[str, list[str]]
) -> Iterator[tuple[str, str, str, str]]:
    """The file's arcs on the layer's mentions, given their spans and its entities by file id."""
    by_spans, read = {at: id for id, at in spans.items()}, {m.spans for m in imported.mentions}
    partition = imported.partition or Partition(())
    # CoNLL-U links entities, and other formats mentions.
    names = partition.names if imported.source and imported.source.format == "conllu" else ()

    def successor(id: str) -> str | None:
        resized = id if id in spans and spans[id] not in read else None
        return by_spans.get(imported.mention(id).spans, resized)

    def entity_now(id: str) -> list[str]:
        return entities.get(names[partition.entity_of[id]], []) if names else []

    def source_now(id: str) -> str | None:
        here = [m for m in entity_now(id) if spans[m][0][0] == imported.mention(id).start]
        if successor(id) in here or not here:
            return successor(id)
        return min(here, key=spans.__getitem__)

    def target_now(id: str) -> str | None:
        if not names or successor(id) in entity_now(id):
            return successor(id)
        start = imported.mention(id).start
        if members := entity_now(id):
            return min(members, key=lambda m: (abs(spans[m][0][0] - start), spans[m]))
        return next(filter(None, map(successor, partition.entities[partition.entity_of[id]])), None)

    for link in imported.links:
        if source := source_now(link.source):
            for target in map(target_now, link.targets):
                if target and target != source:
                    yield link.kind, source, target, link.label
