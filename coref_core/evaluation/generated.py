"""A response whose text a language model wrote, put back on the words of its key."""

from dataclasses import replace

from coref_core.data.display import counted
from coref_core.data.document import (
    Document,
    Mention,
    Partition,
    Spans,
    Token,
    reading_order,
    spans_of,
)
from coref_core.errors import CorefError
from coref_core.evaluation.heads import head_in_key
from coref_core.evaluation.word_alignment import align_words

_FORMATS = ("text2text", "text2text-json")
LEAST_SHARED = 0.5
"""Of the shorter text, as an answer may be cut short or may run on."""


def is_generated(document: Document) -> bool:
    return document.source is not None and document.source.format in _FORMATS


def on_key_text(key: Document, response: Document, warnings: list[str]) -> Document:
    """The response's mentions on the key's tokens, with heads from the key.

    A mention runs from the first to the last of its words that the key has.
    """
    covers = _word_covers(key, response, warnings)
    tokens, places, zeros = _with_zeros(key, response, covers)
    in_key = {place: at for at, place in enumerate(places)}
    head_of = head_in_key(key)
    mentions: dict[Spans, Mention] = {}
    for mention in response.mentions:
        words = [places[word] for at in mention.positions for word in covers.get(at, ())]
        positions = {zeros[at] for at in mention.positions if at in zeros}
        positions.update(range(words[0], words[-1] + 1) if words else ())
        if spans := spans_of(sorted(positions)):
            head = head_of([in_key[at] for at in sorted(positions) if at in in_key])
            moved = replace(mention, spans=spans, head=None if head is None else places[head])
            mentions.setdefault(spans, moved)
    if lost := len(response.mentions) - len(mentions):
        left = counted(lost, "mention")
        warnings.append(f"{key.id}: left out, with no words of their own in the key: {left}.")
    kept = {mention.id for mention in mentions.values()}
    listed = response.partition.entities if response.partition else ()
    entities = (tuple(id for id in entity if id in kept) for entity in listed)
    return replace(
        response,
        text=key.text,
        tokens=tokens,
        sentence_starts=tuple(places[start] for start in key.sentence_starts),
        mentions=tuple(sorted(mentions.values(), key=reading_order)),
        partition=Partition(tuple(filter(None, entities))),
    )


def _word_covers(key: Document, response: Document, warnings: list[str]) -> dict[int, range]:
    """The key's tokens for each word of the response that has any."""
    ours, theirs = (
        [at for at, token in enumerate(side.tokens) if not token.empty] for side in (key, response)
    )
    a = [key.words[at].replace(" ", "_") for at in ours]
    b = [response.words[at].replace(" ", "_") for at in theirs]
    alignment = align_words(a, b)
    same = alignment.equal_words
    if same < LEAST_SHARED * min(len(a), len(b)) and "".join(a) != "".join(b):
        raise CorefError(
            f"{key.id}: the key and the response share only {counted(same, 'word')}. "
            "They must annotate the same text."
        )
    if a != b:
        warnings.append(
            f"{key.id}: the response lacks or changes {len(a) - same:,} of the key's {len(a):,} "
            f"words, and has {len(b) - same:,} of its own. Aligned by text."
        )
    return {
        at: range(ours[cover[0]], ours[cover[-1]] + 1)
        for at, cover in zip(theirs, alignment.covers, strict=True)
        if cover
    }


def _with_zeros(
    key: Document, response: Document, covers: dict[int, range]
) -> tuple[tuple[Token, ...], list[int], dict[int, int]]:
    """The key's tokens with the zeros that it lacks; and in them, its own and the response's zeros.

    The format puts a zero after the word that it depends on, wherever the key has it.
    """
    free: dict[int, list[int]] = {}
    for start, end in key.sentences if key.empty_nodes else ():
        words = {
            str(n): at
            for n, at in enumerate((p for p in range(start, end) if not key.tokens[p].empty), 1)
        }
        before = start - 1
        for at in range(start, end):
            if (token := key.tokens[at]).empty:
                parent = token.attachments[0][0] if token.attachments else ""
                free.setdefault(words.get(parent, before), []).append(at)
            else:
                before = at
    known, added, word = {}, dict[int, list[int]](), -1
    for at, token in enumerate(response.tokens):
        if not token.empty:
            word = covers[at][-1] if at in covers else word
        elif free.get(word):
            known[at] = free[word].pop(0)
        else:
            place = word + 1
            while place in key.empty_nodes:
                place += 1
            added.setdefault(place, []).append(at)
    tokens, places, zeros = list[Token](), [], {}
    for place in range(len(key.tokens) + 1):
        for at in added.get(place, ()):
            zeros[at], end = len(tokens), tokens[-1].end if tokens else 0
            tokens.append(Token(response.words[at], end, end, empty=True))
        if place < len(key.tokens):
            places.append(len(tokens))
            # A tree counts tokens, so it no longer fits once one is added.
            tokens.append(replace(key.tokens[place], syntax=None) if added else key.tokens[place])
    return tuple(tokens), places, zeros | {at: places[zero] for at, zero in known.items()}
