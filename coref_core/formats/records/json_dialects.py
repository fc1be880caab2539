"""How each system's JSON gives its words, and what its offsets count."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

from coref_core.data.display import shortened
from coref_core.data.document import Span
from coref_core.formats.reading import remedy
from coref_core.formats.records.json_records import (
    Record,
    RecordError,
    is_list_of,
    is_nested_text,
    list_at,
    span_at,
)
from coref_core.lang.telling import language_of_text
from coref_core.tokenisation.spacing import lay_out
from coref_core.tokenisation.tokeniser import sentence_starts

LAYERS = ("clusters", "predicted_clusters")

_SPECIAL_PIECES = frozenset(("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"))
# Byte-level tokenizers show each byte as a printable character.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = {256 + at: byte for at, byte in enumerate(sorted({*range(256)} - {*_PRINTABLE}))}


class Words(NamedTuple):
    """A record's words, sentence starts and speakers, and how to read its mentions.

    `span` checks a mention, given the key that lists it. `keys` are those that were read.
    `is_known` says that the dialect fixes whether a span includes its end.
    """

    words: list[str]
    starts: Sequence[int]
    speakers: list[str]
    span: Callable[[Any, str], Span]
    layers: tuple[str, ...] = LAYERS
    keys: tuple[str, ...] = ()
    is_known: bool = True


def words_of(record: Record, ends: str, doubts: list[str]) -> Words:
    """A record's words, in whichever dialect its keys show. Guesses are added to `doubts`."""
    if "subtoken_map" in record:
        return _word_pieces(record)
    if "span_clusters" in record or ("cased_words" in record and "sentences" not in record):
        return _word_level(record, ends)
    key = next((key for key in ("sentences", "tokens", "text") if key in record), "sentences")
    value: Any = record.get(key)
    is_flat = key != "sentences" and is_list_of(value, str)
    if not is_flat and not is_nested_text(value):
        cause = "“sentences” must be a list of sentences, each a list of words."
        raise RecordError(f"{cause} The keys here are: {shortened(', '.join(record), 200)}.")
    words = list(value) if is_flat else list(chain.from_iterable(value))
    speakers = _speakers(record, "speakers", [len(words)] if is_flat else list(map(len, value)))
    starts = (
        _guessed_starts(words) if is_flat else (0, *accumulate(map(len, filter(None, value))))[:-1]
    )
    layers: tuple[str, ...] = LAYERS
    keys: tuple[str, ...] = () if key == "sentences" else (key,)
    if "clusters_token_offsets" in record:
        layers = ("clusters_token_offsets",)
        keys += (*layers, "clusters_char_offsets", "clusters_token_text", "clusters_text_mentions")
    elif "clusters_strings" in record:
        ends, keys = ends or _ends_by_strings(record, words), (*keys, "clusters_strings")
    elif key == "text" and not ends:
        doubts.append(
            f"a span may or may not include its end; here it does. {remedy('ends=excluded')}"
        )

    def span(value: Any, key: str) -> Span:
        return span_at(value, key, len(words), included=ends != "excluded", has_option=True)

    is_known = "clusters_token_offsets" in record or "clusters_strings" in record
    return Words(words, starts, speakers, span, layers, keys, is_known)


def _speakers(record: Record, key: str, lengths: list[int]) -> list[str]:
    speakers = record.get(key)
    if not speakers:
        return ["-"] * sum(lengths)
    if is_list_of(speakers, str) and [len(speakers)] == lengths:
        return list(speakers)
    if not is_nested_text(speakers) or list(map(len, speakers)) != lengths:
        raise RecordError(f"“{key}” must have one name a token, nested like the words.")
    return list(chain.from_iterable(speakers))


def _guessed_starts(words: list[str]) -> list[int]:
    text, tokens = lay_out(words, [None] * len(words))
    return sentence_starts(
        text, [(token.start, token.end) for token in tokens], language_of_text(text)
    )


def _changes(numbers: Sequence[int]) -> list[int]:
    return [at for at, number in enumerate(numbers) if not at or number != numbers[at - 1]]


def _ends_by_strings(record: Record, words: list[str]) -> str:
    """fastcoref trains on spans that include their end, and predicts spans that do not."""
    for spans, strings in zip(
        list_at(record, "clusters"), list_at(record, "clusters_strings"), strict=False
    ):
        if isinstance(spans, list) and isinstance(strings, list):
            for span, string in zip(spans, strings, strict=False):
                quoted = "".join(string) if is_list_of(string, str) else str(string)
                if is_list_of(span, int) and len(span) == 2:
                    fits = "".join(words[span[0] : span[1]]) == quoted.replace(" ", "")
                    return "excluded" if fits else "included"
    return "included"


def _word_level(record: Record, ends: str) -> Words:
    """wl-coref."""
    words: Any = record.get("cased_words")
    if not is_list_of(words, str):
        raise RecordError("“cased_words” must be a list of words.")
    numbers = list_at(record, "sent_id")
    if numbers and (not is_list_of(numbers, int) or len(numbers) != len(words)):
        raise RecordError("“sent_id” must have one number for each of “cased_words”.")
    return Words(
        words,
        _changes(numbers) if numbers else _guessed_starts(words),
        _speakers(record, "speaker", [len(words)]),
        lambda value, key: span_at(value, key, len(words), included=ends == "included"),
        ("span_clusters",) if "span_clusters" in record else LAYERS,
        ("cased_words", "sent_id", "speaker", "span_clusters", "document_id", "part_id"),
    )


def _word_pieces(record: Record) -> Words:
    """The words of a BERT variant, whose `sentences` and offsets are in word pieces."""
    segments: Any = record.get("sentences")
    if not is_nested_text(segments):
        raise RecordError("“sentences” must be a list of segments, each a list of word pieces.")
    pieces = list(chain.from_iterable(segments))
    owners, sentences = list_at(record, "subtoken_map"), list_at(record, "sentence_map")
    for key, numbers in (("subtoken_map", owners), ("sentence_map", sentences or owners)):
        if not is_list_of(numbers, int) or len(numbers) != len(pieces):
            raise RecordError(f"“{key}” must have one number for each of the word pieces.")
    speakers = _speakers(record, "speakers", list(map(len, segments)))
    groups: dict[int, list[int]] = {}
    for at in sorted(range(len(pieces)), key=owners.__getitem__):
        if pieces[at] not in _SPECIAL_PIECES:
            groups.setdefault(owners[at], []).append(at)
    places = {owner: place for place, owner in enumerate(groups)}
    whole: Any = record.get("tokens")
    has_whole = is_list_of(whole, str) and all(0 <= owner < len(whole) for owner in groups)
    as_bytes = any(piece.startswith("Ġ") for piece in pieces)
    words = [
        whole[owner] if has_whole else _joined([pieces[at] for at in group], as_bytes)
        for owner, group in groups.items()
    ]

    def span(value: Any, key: str) -> Span:
        start, end = span_at(value, key, len(pieces), unit="piece")
        first, last = places.get(owners[start], len(words)), places.get(owners[end - 1], -1)
        if first > last:
            raise RecordError(f"{value} in “{key}” covers no word.")
        return first, last + 1

    firsts = [group[0] for group in groups.values()]
    starts = _changes([sentences[at] for at in firsts]) if sentences else _guessed_starts(words)
    keys = "subtoken_map", "sentence_map", "tokens"
    return Words(words, starts, [speakers[at] for at in firsts], span, keys=keys)


def _joined(pieces: list[str], as_bytes: bool) -> str:
    if as_bytes:
        data = "".join(pieces).translate(_BYTES).encode("latin-1", "replace")
        return data.decode(errors="replace").strip()
    return "".join(re.sub("^(##(?=.)|▁)" if at else "^▁", "", p) for at, p in enumerate(pieces))
