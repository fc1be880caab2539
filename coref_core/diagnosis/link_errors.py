"""Missed and wrong links, which are the errors that MUC counts, and ways to sort them."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from coref_core.diagnosis.case import Case

MISSED, WRONG = "missed", "wrong"
DISTANCES = ("same sentence", "1 sentence", "2–3", "4–10", "more than 10")
_DISTANCE_LIMITS = (0, 1, 3, 10)


class Link(NamedTuple):
    """A link from a mention to the one before it in its entity, in the key or the response."""

    kind: str
    anaphor: int
    antecedent: int
    fails: bool


def find_links(case: Case) -> list[Link]:
    in_key = dict(enumerate(case.pairing.key.entity_of))
    ours, theirs = (
        [kept for entity in side if (kept := [m for m in entity if m not in case.spoilt])]
        for side in (case.key_entities, case.response_entities)
    )
    return [*_links(MISSED, ours, case.in_response), *_links(WRONG, theirs, in_key)]


def _links(
    kind: str, entities: Sequence[Sequence[int]], other: Mapping[int, int]
) -> Iterator[Link]:
    for mentions in entities:
        seen = {other.get(mentions[0])}
        for antecedent, anaphor in pairwise(mentions):
            there = other.get(anaphor)
            yield Link(kind, anaphor, antecedent, there is None or there not in seen)
            seen.add(there)


def _types(case: Case, link: Link) -> str:
    return f"{case.describe(link.anaphor).type} → {case.describe(link.antecedent).type}"


def _distance(case: Case, link: Link) -> str:
    here, there = (case.key.sentence_of(case.mentions[m].start) for m in link[1:3])
    return DISTANCES[bisect_left(_DISTANCE_LIMITS, here - there)]


def _pronoun(case: Case, link: Link) -> str | None:
    if not case.is_pronoun(link.anaphor):
        return None
    described = case.describe(link.anaphor)
    return "∅" if described.is_zero else case.key.words[described.head].lower()


LINK_FACETS: dict[str, Callable[[Case, Link], str | None]] = {
    "mention type": _types,
    "distance": _distance,
    "pronoun": _pronoun,
}
