"""A text with other tokens, sentences and zeros than its file gave it.

The changes are named by character offsets, which no change moves.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from coref_core.data.document import Document, Syntax, Token

CUT, BREAK, ZEROS = "cut", "break", "zeros"
NEW_ZERO = -1
_ORPHANED = {"root": "parataxis", "punct": "punct"}

Trees = Sequence[Syntax | None]

Revisions = Mapping[tuple[str, int], Any]
"""By kind and character offset.

A CUT is true where a word is split, and false at the start of a word that is joined to the one
before. A BREAK says whether a sentence starts at a word. ZEROS lists the empty tokens after the
word that ends there, each as its offset among the file's tokens or as NEW_ZERO.
"""


class Piece(NamedTuple):
    """A token, and the offsets of the file's tokens that it is made of or is cut from."""

    token: Token
    origins: tuple[int, ...]


def revised(source: Document, revisions: Revisions) -> Document:
    """The source's text with revised tokens and sentences, and trees mended where they tear.

    Its mentions count other tokens, so they are left out, with the links and attributions on them.
    """
    if not revisions:
        return source
    pieces = pieces_of(source, revisions)
    starts = _sentence_starts(source, revisions, pieces)
    for start in starts:  # Zeros that open a sentence have its speaker.
        run = list(takewhile(lambda at: pieces[at].token.empty, range(start, len(pieces) - 1)))
        for at in run:
            token = replace(pieces[at].token, speaker=pieces[run[-1] + 1].token.speaker)
            pieces[at] = pieces[at]._replace(token=token)
    trees = mended([token.syntax for token in source.tokens], pieces, starts)
    tokens = tuple(
        token if token.syntax == syntax else replace(token, syntax=syntax)
        for (token, _), syntax in zip(pieces, trees, strict=True)
    )
    text = replace(source, tokens=tokens, sentence_starts=starts)
    return replace(text, mentions=(), partition=None, links=(), attributions=())


def pieces_of(source: Document, revisions: Revisions) -> list[Piece]:
    zeros: dict[int, list[int]] = {}
    end = 0
    for at, token in enumerate(source.tokens):
        if token.empty:
            zeros.setdefault(end, []).append(at)
        else:
            end = token.end
    zeros |= {offset: zeros for (kind, offset), zeros in revisions.items() if kind == ZEROS}

    def after(word: Token, offset: int) -> Iterator[Piece]:
        for at in zeros.pop(offset, ()):
            zero = Token("_", 0, 0, empty=True) if at == NEW_ZERO else source.tokens[at]
            zero = replace(zero, start=offset, end=offset, speaker=word.speaker)
            yield Piece(zero, () if at == NEW_ZERO else (at,))

    words = _words(source, revisions)
    pieces = list(after(words[0].token, 0)) if words else []
    for word in words:
        pieces += word, *after(word.token, word.token.end)
    return pieces


def _words(source: Document, revisions: Revisions) -> list[Piece]:
    cuts = sorted(offset for (kind, offset), on in revisions.items() if kind == CUT and on)
    words: list[Piece] = []
    for at, token in enumerate(source.tokens):
        inside = cuts[bisect_right(cuts, token.start) : bisect_right(cuts, token.end - 1)]
        for start, end in () if token.empty else pairwise([token.start, *inside, token.end]):
            part = _part(source, token, start, end) if inside else token
            origins: tuple[int, ...] = (at,)
            if words and start == token.start and revisions.get((CUT, start)) is False:
                first, earlier = words.pop()
                part, origins = _part(source, first, first.start, part.end), (*earlier, at)
            words.append(Piece(part, origins))
    return words


def _part(source: Document, token: Token, start: int, end: int) -> Token:
    text = source.text[start:end]
    start, end = end - len(text.lstrip()), start + len(text.rstrip())
    return replace(token, text=" ".join(text.split()), start=start, end=end)


def opening_words(tokens: Sequence[Token], starts: Sequence[int]) -> dict[int, int]:
    """For each sentence's first word: its character offset, and the sentence's first token."""
    firsts = (
        (next((t for t in tokens[start:end] if not t.empty), None), start)
        for start, end in pairwise([*starts, len(tokens)])
    )
    return {word.start: start for word, start in firsts if word}


def _sentence_starts(
    source: Document, revisions: Revisions, pieces: Sequence[Piece]
) -> tuple[int, ...]:
    """Zeros between two sentences open the second, unless the file has them after that word."""
    breaks = opening_words(source.tokens, source.sentence_starts)

    def follows_its_word(zero: Piece) -> bool:
        if not zero.origins:
            return False
        before = source.tokens[
            source.sentences[source.sentence_of(*zero.origins)][0] : zero.origins[0]
        ]
        return next((t.end for t in reversed(before) if not t.empty), None) == zero.token.end

    starts, is_first = [0], True
    for at, (token, _) in enumerate(pieces):
        if token.empty:
            continue
        if not is_first and revisions.get((BREAK, token.start), token.start in breaks):
            start = at
            while pieces[start - 1].token.empty and not follows_its_word(pieces[start - 1]):
                start -= 1
            starts.append(start)
        is_first = False
    return tuple(starts)


def places_of(pieces: Sequence[Piece]) -> dict[int, int]:
    """For each of the file's tokens, the piece that holds its beginning."""
    places: dict[int, int] = {}
    for at, piece in enumerate(pieces):
        for origin in piece.origins:
            places.setdefault(origin, at)
    return places


def main_origin(
    trees: Trees, pieces: Sequence[Piece], places: Mapping[int, int], at: int
) -> int | None:
    """Of the file's tokens that begin in a piece, the highest in the tree."""
    held = [origin for origin in pieces[at].origins if places[origin] == at]
    if len(held) < 2:
        return next(iter(held), None)
    return min(held, key=lambda origin: (not trees[origin], _depth(trees, origin)))


def mended(trees: Trees, pieces: Sequence[Piece], starts: Sequence[int]) -> list[Syntax | None]:
    """Each piece's syntax, given that of the file's tokens.

    A sentence's root is the highest of the words that have no parent in it. The others hang on it.
    """
    result: list[Syntax | None] = [None] * len(pieces)
    if not any(trees):
        return result
    places = places_of(pieces)
    for start, end in pairwise([*starts, len(pieces)]):
        orphans = []
        for at in range(start, end):
            origins, main = pieces[at].origins, main_origin(trees, pieces, places, at)
            if main is None and origins and trees[origins[0]]:  # A later part of a split word.
                main, syntax = origins[0], Syntax("_", "X", "_", "_", places[origins[0]], "dep")
            elif main is None or (found := trees[main]) is None:
                continue
            else:
                parent = None if found.parent is None else places.get(found.parent)
                syntax = found if parent == found.parent else replace(found, parent=parent)
            result[at] = syntax
            if syntax.parent is None or syntax.parent == at or not start <= syntax.parent < end:
                orphans.append((syntax.relation == "punct", _depth(trees, main), at, syntax))
        root = None
        for *_, at, syntax in sorted(orphans):
            relation = "root" if root is None else _ORPHANED.get(syntax.relation, "dep")
            result[at] = replace(syntax, parent=root, relation=relation)
            root = at if root is None else root
    return result


def _depth(trees: Trees, at: int | None) -> int:
    seen = set()
    while at is not None and at not in seen:
        seen.add(at)
        syntax = trees[at]
        at = syntax.parent if syntax else None
    return len(seen)
