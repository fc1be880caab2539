"""A document as the workspace stores it: compressed JSON, with a column for each token field.

The keys are the workspace's format. A key that is added later must be optional.
"""

import json
import zlib
from dataclasses import replace
from typing import Any

from coref_core.data.document import (
    Attribution,
    Cue,
    Document,
    Link,
    Mention,
    Origin,
    Partition,
    Source,
    Syntax,
    Token,
)
from coref_core.support.records import frozen

_SYNTAX = "lemma", "pos", "tag", "features", "parent", "relation"
_PLAIN = (
    *("name", "part", "text", "sentence_starts", "warnings"),
    *("scores", "score_kind", "must_link", "cannot_link"),
)
_ORIGIN = "file", "format", "options", "encoding", "text_encoding"


def packed(document: Document) -> bytes:
    """A document as bytes. Of its `source`, only the fields that all formats share are kept."""
    partition, source, origin = document.partition, document.source, document.origin
    assert origin
    record = _fields(document, _PLAIN) | {
        "tokens": _token_columns(document),
        "mentions": list(map(_mention_record, document.mentions)),
        "candidates": list(map(_mention_record, document.candidates)),
        "partition": partition and _fields(partition, ("entities", "names")),
        "votes": [[name, partition.entities] for name, partition in document.votes],
        "links": [_fields(link, ("kind", "source", "targets", "label")) for link in document.links],
        "attributions": [_fields(a, ("start", "role", "mention")) for a in document.attributions],
        "cues": document.cues,
        "source": source and _fields(source, ("format", "has_text", "other_layers", "genre")),
        "origin": _fields(origin, _ORIGIN) | {"byte_order_mark": origin.byte_order_mark.hex()},
    }
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    return zlib.compress(text.encode(errors="surrogatepass"), 3)


def unpacked(content: bytes) -> Document:
    """The inverse of `packed`."""
    record = json.loads(zlib.decompress(content).decode(errors="surrogatepass"))
    partition, source, origin = record["partition"], record["source"], record["origin"]
    return Document(
        **{name: frozen(record[name]) for name in _PLAIN},
        tokens=_tokens(record["text"], record["tokens"]),
        mentions=tuple(Mention(**frozen(mention)) for mention in record["mentions"]),
        candidates=tuple(Mention(**frozen(mention)) for mention in record["candidates"]),
        partition=partition and Partition(**frozen(partition)),
        votes=tuple((name, Partition(ids)) for name, ids in frozen(record.get("votes", []))),
        links=tuple(Link(**frozen(link)) for link in record["links"]),
        attributions=tuple(Attribution(**fields) for fields in record["attributions"]),
        cues=tuple(Cue(*cue) for cue in record.get("cues", ())),
        source=source and Source(**frozen(source)),
        origin=Origin(**origin | {"byte_order_mark": bytes.fromhex(origin["byte_order_mark"])}),
    )


def _fields(value: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def _mention_record(mention: Mention) -> dict[str, Any]:
    return _fields(mention, ("id", "spans", "head", "attributes"))


def _token_columns(document: Document) -> dict[str, Any]:
    """The tokens as columns. Offsets are stored as gaps and lengths, which pack well.

    Its word is null where the text has it. `unusual` lists the few that are empty or attached.
    """
    text, tokens = document.text, document.tokens
    ends = [0, *(token.end for token in tokens)]
    return {
        "gaps": [token.start - end for token, end in zip(tokens, ends, strict=False)],
        "lengths": [token.end - token.start for token in tokens],
        "words": [None if t.text == text[t.start : t.end] else t.text for t in tokens],
        "speakers": [token.speaker for token in tokens],
        "syntax": [t.syntax and [getattr(t.syntax, name) for name in _SYNTAX] for t in tokens],
        "unusual": [
            {"at": at, "empty": token.empty, "attachments": token.attachments}
            for at, token in enumerate(tokens)
            if token.empty or token.attachments
        ],
    }


def _tokens(text: str, columns: dict[str, Any]) -> tuple[Token, ...]:
    tokens, end = [], 0
    rows = zip(*map(columns.get, ("gaps", "lengths", "words", "speakers", "syntax")), strict=True)
    for gap, length, word, speaker, syntax in rows:
        start, end = end + gap, end + gap + length
        word = text[start:end] if word is None else word
        tokens.append(Token(word, start, end, speaker=speaker, syntax=syntax and Syntax(*syntax)))
    for fields in map(frozen, columns["unusual"]):
        at = fields.pop("at")
        tokens[at] = replace(tokens[at], **fields)
    return tuple(tokens)
