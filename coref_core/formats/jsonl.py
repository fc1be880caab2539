"""JSON lines: one document a line, with token offsets that include the end."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain
from typing import Any

from coref_core.document import Document, Mention, Source, Span, reading_order, span_id
from coref_core.errors import FormatError
from coref_core.formats import losses
from coref_core.formats.base import Format, Mark, TextFile, with_marks
from coref_core.formats.spacing import lay_out_cells

_OWN_KEYS = {
    *("doc_key", "sentences", "speakers", "clusters", "predicted_clusters"),
    *("mentions", "scores", "must_link", "cannot_link"),
}
# Their offsets mean something else, so reading them as ours would give wrong mentions.
_OTHER_DIALECTS = {
    "subtoken_map": "word pieces",
    "clusters_strings": "fastcoref's character offsets",
    "clusters_token_offsets": "Maverick's offsets",
    "span_clusters": "wl-coref's offsets",
}


@dataclass(frozen=True)
class _JsonSource(Source):
    other_keys: dict[str, Any]
    mention_order: tuple[str, ...]


class _RecordError(Exception):
    """A fault in one record; the caller knows its line."""


def _recognises(lines: Sequence[str]) -> bool:
    return bool(re.match(r'\s*\[?\s*\{\s*"[^"]*"\s*:', "".join(lines)))


def _read(file: TextFile) -> list[Document]:
    documents: list[Document] = []
    for line, record in _records(file):
        try:
            name = f"{file.stem}-{len(documents) + 1}" if documents else file.stem
            documents.append(_read_record(record, name, file.predicted))
        except _RecordError as error:
            raise FormatError(file.name, line, str(error)) from None
    return documents


def _records(file: TextFile) -> Iterator[tuple[int, Any]]:
    """Indented JSON and a list of documents are read too."""
    text, decoder, visible = "\n".join(file.lines), json.JSONDecoder(), re.compile(r"\S")
    line, counted, offset = 1, 0, 0
    while found := visible.search(text, offset):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        try:
            value, offset = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg.removesuffix(' at')} at line {error.lineno}"
            raise FormatError(file.name, line, f"{cause}, column {error.colno}).") from None
        except (RecursionError, ValueError):
            raise FormatError(file.name, line, "the JSON is too deep or too large.") from None
        for record in value if isinstance(value, list) else [value]:
            yield line, record


def _read_record(record: Any, default_name: str, predicted: bool) -> Document:
    if not isinstance(record, dict):
        raise _RecordError("expected a JSON object for each document.")
    for key, dialect in _OTHER_DIALECTS.items():
        if key in record:
            raise _RecordError(f"“{key}” shows that this file uses {dialect}, which are not read.")
    sentences: Any = record.get("sentences")
    if not _is_nested_text(sentences):
        raise _RecordError("“sentences” must be a list of sentences, each a list of words.")
    speakers = record.get("speakers") or [["-"] * len(sentence) for sentence in sentences]
    if not _is_nested_text(speakers) or list(map(len, speakers)) != list(map(len, sentences)):
        raise _RecordError("“speakers” must have one name a token, nested like “sentences”.")
    words = list(chain.from_iterable(sentences))
    name = str(record.get("doc_key", default_name))
    if re.search("[\ud800-\udfff]", name + "".join(words)):
        raise _RecordError("a string holds half of a surrogate pair, which is not a character.")

    layers = [key for key in ("clusters", "predicted_clusters") if record.get(key) is not None]
    # Some tools keep an empty key beside their prediction, which is then all that the file has.
    wants_last = predicted or not any(_list(record, "clusters"))
    layer = layers[-1 if wants_last else 0] if layers else "clusters"
    listed = [_span(span, "mentions", len(words)) for span in _list(record, "mentions")]
    ids = tuple(span_id([span]) for span in listed)
    document = Document._deferred(
        words,
        partial(lay_out_cells, words, list(chain.from_iterable(speakers))),
        name=name,
        sentence_starts=(0, *accumulate(map(len, filter(None, sentences))))[:-1],
        scores=None if record.get("scores") is None else _scores(record, ids),
        must_link=_links(record, "must_link", ids),
        cannot_link=_links(record, "cannot_link", ids),
        warnings=(f"{name}: has two layers. Only “{layer}” is read.",) if len(layers) > 1 else (),
        _source=_JsonSource("jsonl", {k: v for k, v in record.items() if k not in _OWN_KEYS}, ids),
    )
    marks = [
        Mark(str(entity), (_span(span, layer, len(words)),))
        for entity, spans in enumerate(_list(record, layer))
        for span in (spans if isinstance(spans, list) else [spans])
    ]
    document = with_marks(document, marks)
    if not listed:
        return document
    mentions = {id: Mention(id, (span,)) for id, span in zip(ids, listed, strict=True)}
    mentions.update(document._by_id)
    return document._annotated(mentions=tuple(sorted(mentions.values(), key=reading_order)))


def _is_nested_text(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(items, list) and {*map(type, items)} <= {str} for items in value
    )


def _list(record: dict[str, Any], key: str) -> list[Any]:
    value = record.get(key)
    if not isinstance(value, list | None):
        raise _RecordError(f"“{key}” must be a list.")
    return value or []


def _two_indexes(value: Any, limit: int) -> bool:
    return (
        isinstance(value, list)
        and len(value) == 2
        and all(type(index) is int and 0 <= index < limit for index in value)
    )


def _span(value: Any, key: str, length: int) -> Span:
    if not _two_indexes(value, length) or value[0] > value[1]:
        raise _RecordError(
            f"{json.dumps(value)} in “{key}” is not a span. Expected [first token, last token], "
            f"counted from 0 to {length - 1}."
        )
    return value[0], value[1] + 1


def _pair(value: Any, key: str, ids: tuple[str, ...]) -> tuple[str, str]:
    if not _two_indexes(value, len(ids)) or ids[value[0]] == ids[value[1]]:
        raise _RecordError(
            f"{json.dumps(value)} in “{key}” must be two different places in “mentions”, "
            f"which lists {len(ids)}."
        )
    return ids[value[0]], ids[value[1]]


def _links(record: dict[str, Any], key: str, ids: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return tuple(_pair(value, key, ids) for value in _list(record, key))


def _scores(record: dict[str, Any], ids: tuple[str, ...]) -> tuple[tuple[str, str, float], ...]:
    scores: dict[frozenset[str], tuple[str, str, float]] = {}
    for value in _list(record, "scores"):
        shaped = isinstance(value, list) and len(value) == 3 and type(value[2]) in (int, float)
        if not shaped or not 0 <= value[2] <= 1:
            raise _RecordError(
                f"{json.dumps(value)} in “scores” must be [mention, mention, probability], "
                "with a probability from 0 to 1."
            )
        pair = _pair(value[:2], "scores", ids)
        if scores.setdefault(frozenset(pair), (*pair, float(value[2])))[2] != value[2]:
            raise _RecordError(f"“scores” gives the pair {value[:2]} two different scores.")
    return tuple(scores.values())


def _write(document: Document, warnings: list[str]) -> str:
    document = losses.flatten(document, warnings)
    source = document._source
    if not isinstance(source, _JsonSource):
        source = _JsonSource("jsonl", {}, ())
    sentences = [document.tokens[start:end] for start, end in document.sentences]
    record: dict[str, Any] = {
        "doc_key": document.id,
        "sentences": [[token.text for token in sentence] for sentence in sentences],
    }
    if any(token.speaker for token in document.tokens):
        record["speakers"] = [[t.speaker or "-" for t in sentence] for sentence in sentences]

    spans = {mention.id: [mention.start, mention.end - 1] for mention in document.mentions}
    entities = document.partition.entities if document.partition else ()
    record["clusters"] = [[spans[id] for id in entity] for entity in entities if entity]
    links = {"must_link": document.must_link, "cannot_link": document.cannot_link}
    unclustered = sum(map(len, entities)) < len(spans)
    if unclustered or document.scores is not None or any(links.values()):
        ids = dict.fromkeys(id for id in (*source.mention_order, *spans) if id in spans)
        place = {id: place for place, id in enumerate(ids)}
        record["mentions"] = [spans[id] for id in ids]
        if document.scores is not None:
            record["scores"] = [[place[a], place[b], score] for a, b, score in document.scores]
        for key, pairs in links.items():
            if pairs:
                record[key] = [[place[a], place[b]] for a, b in pairs]
    line = json.dumps(record | source.other_keys, ensure_ascii=False)
    # Other readers break lines at these, and a lone surrogate has no UTF-8.
    return re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda c: f"\\u{ord(c[0]):04x}", line) + "\n"


FORMAT = Format(
    name="jsonl",
    label="JSON lines",
    extensions=(".jsonl", ".jsonlines", ".json", ".ndjson"),
    recognises=_recognises,
    read=_read,
    write=_write,
)
