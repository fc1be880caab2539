"""Signs that JSON which reads without a fault was meant otherwise."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from coref_core.data.display import shortened
from coref_core.data.document import Document
from coref_core.formats.reading import remedy
from coref_core.formats.records.json_records import Record
from coref_core.tokenisation.spacing import UNSPACED

_UNDERSTOOD = {
    *("sentences", "tokens", "text", "cased_words", "speakers", "speaker"),
    *("sent_id", "subtoken_map", "sentence_map"),
}
_FORMATS = {
    "mention_clusters": "preco",
    "includes": "rucoco",
    "corefs": "corenlp",
    "annotations": "label-studio",
}
_NEVER_LAST = {".", ",", ";", ":", "!", "?", "and", "or", "the", "a", "of", "is", "was", "has"}
_INSIDE_A_WORD = re.compile(rf"(?:(?!{UNSPACED})[\w\u0300-\u036f]){{2}}")
_PRONOUNS = {"i", "he", "she", "it", "we", "they", "him", "them", "me"}


class Doubt(NamedTuple):
    """A sign that a file's spans follow the other convention, which is `ends`.

    `is_sure` says that the other convention also takes the sign away.
    """

    sign: str
    ends: str
    is_sure: bool


def unread_keys(record: Record) -> list[str]:
    """What to say of a record without mentions, if some of its keys may hold them."""
    keys = [
        key
        for key, value in record.items()
        if key not in _UNDERSTOOD and isinstance(value, list | dict) and any(value)
    ]
    if not keys:
        return []
    listed = shortened(", ".join(keys), 200).encode(errors="replace").decode()
    format = next((_FORMATS[key] for key in keys if key in _FORMATS), None)
    advice = (
        remedy(format) if format else "Entities belong in “clusters”, as lists of [start, end]."
    )
    return [f"no mentions were read, and these keys were not understood: {listed}. {advice}"]


def token_ends(documents: Sequence[Document]) -> Doubt | None:
    """Whether the mentions all seem a word too long. Real ones are often a single word."""
    mentions = [(d, mention) for d in documents for mention in (*d.mentions, *d.candidates)]
    if len(mentions) < 2 or any(mention.end - mention.start < 2 for _, mention in mentions):
        return None
    odd = [(d, m) for d, m in mentions if _ends_oddly(d, m.start, m.end)]
    if not odd and len(mentions) < 10:
        return None
    odd_if_shorter = sum(_ends_oddly(d, m.start, m.end - 1) for d, m in mentions)
    document, mention = (odd or mentions)[0]
    sign = f"no mention is a single word, and one is “{shortened(document.text_of(mention))}”"
    return Doubt(sign, "excluded", len(odd) >= 2 + 4 * odd_if_shorter)


def _ends_oddly(document: Document, start: int, end: int) -> bool:
    return (
        document.words[end - 1] in _NEVER_LAST
        or (end - start > 1 and document.words[end - 2].lower() in _PRONOUNS)
        or document.sentence_of(start) != document.sentence_of(end - 1)
    )


def character_ends(documents: Sequence[Document]) -> Doubt | None:
    """Whether most mentions stop one letter short of a word's end."""
    short = []
    for document in documents:
        for mention in document.mentions:
            end = document.tokens[mention.end - 1].end
            around = document.text[max(0, end - 1) : end + 2].ljust(3)
            if _INSIDE_A_WORD.match(around) and not around[2].isalnum():
                short.append(document.text_of(mention))
    if 2 * len(short) <= sum(len(document.mentions) for document in documents):
        return None
    sign = f"most mentions stop a letter short of a word's end, as “{shortened(short[0])}” does"
    return Doubt(sign, "included", len(short) > 1)


def cut_words(documents: Sequence[Document]) -> list[str]:
    """A warning if many mentions start or end inside a word, as when the text has been changed."""
    cut = [
        document.text_of(mention)
        for document in documents
        for mention in document.mentions
        for edges in [(document.tokens[mention.start].start, document.tokens[mention.end - 1].end)]
        if any(edge and _INSIDE_A_WORD.match(document.text, edge - 1) for edge in edges)
    ]
    if 3 * len(cut) <= sum(len(document.mentions) for document in documents):
        return []
    return [
        f"many mentions cut a word, as “{shortened(cut[0])}” does. "
        "The offsets may be for another text."
    ]
