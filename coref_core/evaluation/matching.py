"""Which response mention stands for which key mention."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np


class Extent(NamedTuple):
    """A mention as key token offsets. One headed by an empty node has `attachments`."""

    tokens: frozenset[int]
    head: int
    sentence: int
    attachments: frozenset[tuple[str, str]]


Similarity = Callable[[Extent, Extent], float]


def _same_attachment(key: Extent, response: Extent) -> float:
    """Systems cannot know where an empty node stands, so it is known by its parents."""

    def dice(ours: frozenset[object], theirs: frozenset[object]) -> float:
        return 2 * len(ours & theirs) / (len(ours) + len(theirs))

    parents = (frozenset(parent for parent, _ in e.attachments) for e in (key, response))
    return 10 * dice(key.attachments, response.attachments) + dice(*parents)


def _same_head(key: Extent, response: Extent) -> float:
    return len(key.tokens & response.tokens) / len(key.tokens) if key.head == response.head else 0


def _part_with_head(key: Extent, response: Extent) -> float:
    fits = response.tokens <= key.tokens and key.head in response.tokens
    return len(response.tokens) / len(key.tokens) if fits else 0


MATCHES: dict[str, Similarity | None] = {
    "exact": None,
    "head": _same_head,
    "partial": _part_with_head,
}


def match_mentions(key: Sequence[Extent], response: Sequence[Extent], match: str) -> dict[int, int]:
    """Response places to key places, one to one: empty nodes, equal mentions, then the rest."""
    ours, theirs = dict(enumerate(key)), dict(enumerate(response))
    matched: dict[int, int] = {}

    def take(pairs: Iterable[tuple[int, int]]) -> None:
        for key_place, response_place in pairs:
            matched[response_place] = key_place
            del ours[key_place], theirs[response_place]

    def identity(extent: Extent) -> object:
        return (extent.tokens, extent.head) if match == "head" else extent.tokens

    our_empty, their_empty = (
        {place: extent for place, extent in side.items() if extent.attachments}
        for side in (ours, theirs)
    )
    take(_best_pairs(our_empty, their_empty, _same_attachment))
    equal = {identity(extent): place for place, extent in ours.items()}
    take([(equal.pop(identity(e)), place) for place, e in theirs.items() if identity(e) in equal])
    if similarity := MATCHES[match]:
        take(_best_pairs(ours, theirs, similarity))
    return matched


def _best_pairs(
    key: dict[int, Extent], response: dict[int, Extent], similarity: Similarity
) -> list[tuple[int, int]]:
    sentences: dict[int, tuple[list[int], list[int]]] = {}
    for side, extents in enumerate((key, response)):
        for place, extent in sorted(extents.items(), key=lambda item: item[1].head):
            sentences.setdefault(extent.sentence, ([], []))[side].append(place)
    pairs = []
    for rows, columns in sentences.values():
        if rows and columns:
            # Slow to import, but it breaks ties as the CorefUD scorer does.
            from scipy.optimize import linear_sum_assignment

            matrix = np.array([[similarity(key[r], response[c]) for c in columns] for r in rows])
            best = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
            pairs += [(rows[row], columns[column]) for row, column in best if matrix[row, column]]
    return pairs
