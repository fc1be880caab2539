"""Sentences that name mentions."""

from collections.abc import Iterable

from coref_core.pipeline.run import Run

Sentence = list[str | int]
"""Text, and mentions by place, so that a page can make them clickable."""


def capitalised(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def listed(places: Iterable[int], separator: str = ", ") -> Sentence:
    parts: Sentence = []
    for place in places:
        parts += [separator, place]
    return parts[1:]


def plain(run: Run, sentence: Sentence) -> str:
    """The sentence as text, with its mentions in quotation marks."""
    return "".join(part if isinstance(part, str) else run.quoted(part) for part in sentence)
