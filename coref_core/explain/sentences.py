"""Sentences that name mentions."""

from collections.abc import Iterable

Sentence = list[str | int]
"""Text, and mentions by place, so that a page can make them clickable."""


def capitalised(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def listed(places: Iterable[int]) -> Sentence:
    parts: Sentence = []
    for place in places:
        parts += [", ", place]
    return parts[1:]
