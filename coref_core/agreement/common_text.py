"""One text that can hold the mentions of annotators whose tokens and zeros differ."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from coref_core.data.document import Document, Mention, Partition, Spans, Token, spans_of
from coref_core.data.segmentation import BREAK, CUT, NEW_ZERO, ZEROS, Revisions, revised
from coref_core.editing.operations import without_offsets
from coref_core.errors import CorefError
from coref_core.evaluation.alignment import align_tokens, letters_of

Covers = Sequence[Sequence[int]]
"""For each token of one text, the tokens of another that stand for it."""


def same_tokens(first: Document, second: Document) -> bool:
    return first.words == second.words and first.empty_nodes == second.empty_nodes


def on_one_text(host: Document, documents: Sequence[Document]) -> list[Document]:
    """Each document's annotation on the host's tokens, amended where a mention needs it.

    A word is split where a mention ends inside it, a zero is added, and two sentences are joined
    where a mention runs from one into the other.
    """
    if all(same_tokens(host, d) and d.sentence_starts == host.sentence_starts for d in documents):
        return list(documents)
    text = revised(host, {(CUT, at): True for version in documents for at in _cuts(host, version)})
    text, covers = _with_zeros(text, documents)
    laid = [_laid(text, *both) for both in zip(documents, covers, strict=True)]
    starts = set(text.sentence_starts)
    for document, aligned in zip(documents, laid, strict=True):
        for mention in aligned.mentions:
            original = document.mention(mention.id)
            if document.sentence_of(original.start) == document.sentence_of(original.end - 1):
                starts.difference_update(range(mention.start + 1, mention.end))
    return [replace(aligned, sentence_starts=tuple(sorted(starts))) for aligned in laid]


def _cuts(host: Document, other: Document) -> set[int]:
    """The character offsets inside the host's words at which the other's mentions begin or end."""
    if same_tokens(host, other) or letters_of(host) != letters_of(other):
        return set()
    ours, theirs = (
        [0, *accumulate(0 if t.empty else len("".join(t.text.split())) for t in side.tokens)]
        for side in (host, other)
    )
    edges = {theirs[edge] for m in other.mentions for span in m.spans for edge in span}
    cuts = set()
    for edge in edges.difference(ours):
        token = host.tokens[at := bisect_right(ours, edge) - 1]
        letters = [c for c in range(token.start, token.end) if not host.text[c].isspace()]
        # A word that is spelled otherwise in the text has no place to be cut at.
        if len(letters) == ours[at + 1] - ours[at]:
            cuts.add(letters[edge - ours[at]])
    return cuts


def _gaps(document: Document, name: Callable[[int], int]) -> dict[int, list[int]]:
    """The runs of zeros, each under the `name` of the word before it. That is -1 at the start."""
    gaps, word = defaultdict(list), -1
    for at, token in enumerate(document.tokens):
        if token.empty:
            gaps[name(word)].append(at)
        else:
            word = at
    return gaps


def _partners(zeros: Sequence[Token], known: Sequence[Token]) -> list[int | None]:
    """Each zero's place among the `known`: one that is attached alike, else the next free one."""
    free, found = dict(enumerate(known)), {}
    for is_strict in (True, False):
        for at, zero in enumerate(zeros):
            fits = (
                n
                for n, candidate in free.items()
                if not is_strict or _kind(candidate) == _kind(zero)
            )
            if at not in found and (place := next(fits, None)) is not None:
                found[at] = place
                del free[place]
    return [found.get(at) for at in range(len(zeros))]


def _kind(zero: Token) -> object:
    return zero.text, zero.attachments, zero.syntax


def _with_zeros(text: Document, documents: Sequence[Document]) -> tuple[Document, list[Covers]]:
    """The text with everyone's zeros, and where each document's tokens are in it."""
    gaps = defaultdict(
        list, {w: [text.tokens[at] for at in z] for w, z in _gaps(text, int).items()}
    )
    # A token is named by a word of the text and a number: -1 for the word, from 0 for its zeros.
    named = []
    for document in documents:
        aligned: Covers = [[at] for at in range(len(document.tokens))]
        if not same_tokens(text, document):
            aligned = align_tokens(text, document, [])
        names = [[(word, -1) for word in token_words] for token_words in aligned]
        latest, before = -1, {-1: -1}
        for at, token in enumerate(document.tokens):
            if not token.empty:
                before[at] = latest = max(aligned[at], default=latest)
        for word, run in _gaps(document, before.__getitem__).items():
            zeros, end = (
                [document.tokens[at] for at in run],
                (text.tokens[word].end if word >= 0 else 0),
            )
            for at, zero, place in zip(run, zeros, _partners(zeros, gaps[word]), strict=True):
                if place is None:
                    place = len(gaps[word])
                    gaps[word].append(replace(zero, start=end, end=end))
                names[at] = [(word, place)]
        named.append(names)
    tokens = {(at, -1): token for at, token in enumerate(text.tokens) if not token.empty}
    tokens |= {(word, n): zero for word, run in gaps.items() for n, zero in enumerate(run)}
    places = {name: at for at, name in enumerate(sorted(tokens))}
    moved = [places[at, -1] if not t.empty else -1 for at, t in enumerate(text.tokens)]
    for word, run in _gaps(text, int).items():
        for number, at in enumerate(run):
            moved[at] = places[word, number]
    joined = replace(
        text.with_mentions((), None),
        tokens=tuple(_reattached(tokens[name], moved) for name in places),
        sentence_starts=(0, *(moved[at] for at in text.sentence_starts[1:])),
    )
    return joined, [[[places[name] for name in group] for group in names] for names in named]


def _reattached(token: Token, moved: Sequence[int]) -> Token:
    if token.empty or token.syntax is None or token.syntax.parent is None:
        return token
    return replace(token, syntax=replace(token.syntax, parent=moved[token.syntax.parent]))


def spans_on(spans: Spans, covers: Covers) -> Spans:
    """The same words in the other text. Each span takes in whatever lies between its ends."""
    found = ([at for covered in covers[start:end] for at in covered] for start, end in spans)
    return spans_of(
        sorted({at for covered in found if covered for at in range(min(covered), max(covered) + 1)})
    )


def mention_on(mention: Mention, covers: Covers) -> Mention:
    """The mention moved to another text. It has no spans if that has none of its words."""
    heads = () if mention.head is None else covers[mention.head]
    moved = replace(mention, spans=spans_on(mention.spans, covers), head=next(iter(heads), None))
    if len(moved.positions) == len(mention.positions):
        return moved
    return replace(moved, attributes=without_offsets(mention.attributes))


def _laid(text: Document, document: Document, covers: Covers) -> Document:
    mentions = {m.id: moved for m in document.mentions if (moved := mention_on(m, covers)).spans}
    entities = document.partition.entities if document.partition else ()
    kept = (tuple(id for id in ids if id in mentions) for ids in entities)
    return document.with_mentions(
        mentions.values(),
        Partition(tuple(filter(None, kept))) if document.partition else None,
        text=text.text,
        tokens=text.tokens,
        sentence_starts=text.sentence_starts,
        attributions=(),
    )


def revisions_towards(imported: Document, text: Document) -> Revisions:
    """What gives a file the tokens, zeros and sentences of another reading of its text."""
    found: dict[tuple[str, int], Any] = {}
    if imported.text == text.text:
        for kind, starts in (CUT, _word_starts), (BREAK, _sentence_starts):
            ours, theirs = starts(imported), starts(text)
            found |= {(kind, offset): offset in theirs for offset in sorted(ours ^ theirs)}
        found |= {
            (ZEROS, offset): zeros for offset, zeros in _zeros_towards(imported, text).items()
        }
    if len(revised(imported, found).tokens) != len(text.tokens):
        raise CorefError(f"{text.id}: the annotators' tokens do not fit this layer's text.")
    return found


def _word_starts(document: Document) -> set[int]:
    return {token.start for token in document.tokens if not token.empty}


def _sentence_starts(document: Document) -> set[int]:
    words = ([t for t in document.tokens[a:b] if not t.empty] for a, b in document.sentences)
    return {token_words[0].start for token_words in words if token_words}


def _zeros_towards(imported: Document, text: Document) -> dict[int, list[int]]:
    """The runs that differ. A file's zero stays where it is if it can, and is used only once."""

    def runs(document: Document) -> dict[int, list[int]]:
        return _gaps(document, lambda word: document.tokens[word].end if word >= 0 else 0)

    ours, theirs = runs(imported), runs(text)
    free, origins = sorted(imported.empty_nodes), {}
    for stays in (True, False):
        for offset, at in ((offset, at) for offset, run in theirs.items() for at in run):
            near = (
                [candidate for candidate in ours.get(offset, ()) if candidate in free]
                if stays
                else free
            )
            alike = (
                candidate
                for candidate in near
                if _kind(imported.tokens[candidate]) == _kind(text.tokens[at])
            )
            if at not in origins and (origin := next(alike, None)) is not None:
                origins[at] = origin
                free.remove(origin)
    wanted = {
        offset: [origins.get(at, NEW_ZERO) for at in theirs.get(offset, ())]
        for offset in sorted({*ours, *theirs})
    }
    return {offset: run for offset, run in wanted.items() if run != ours.get(offset, [])}
