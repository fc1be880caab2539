"""The contracts of a solver. They run on supplied scores, so they need no model or parser."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from coref_core.api import resolve
from coref_core.contracts import samples
from coref_core.contracts.base import Contract, entities_of, require
from coref_core.data.document import LOGIT, PROBABILITY, RANKING, Document
from coref_core.explain.result import Result
from coref_core.solvers import SOLVERS

_SEEDS = range(20)
_CLEAR_SCORES = {PROBABILITY: (0.95, 0.05), LOGIT: (3.0, -3.0), RANKING: (3.0, -3.0)}


def contracts_for(name: str) -> Iterator[Contract]:
    yield from (leaves_unscored_mentions_alone, follows_clear_scores, repeats_itself, is_explained)
    if SOLVERS[name].obeys_rules or SOLVERS[name].is_plugin:
        yield from (obeys_constraints, cuts_the_weaker_link)


def leaves_unscored_mentions_alone(name: str, documents: Sequence[Document]) -> None:
    for size in (0, 1, 3):
        found = _solved(name, samples.unlinked(size)).entities
        require(len(found) == size, f"{size} mentions without a score gave {len(found)} entities.")


def follows_clear_scores(name: str, documents: Sequence[Document]) -> None:
    """Where the scores agree with one partition, that is the answer, for each kind of score."""
    for document in documents:
        entity = _entity_numbers(document)
        for kind, (high, low) in _CLEAR_SCORES.items():
            ids = combinations((mention.id for mention in document.mentions), 2)
            scores = tuple((a, b, high if entity[a] == entity[b] else low) for a, b in ids)
            found = _solved(name, replace(document, partition=None, scores=scores, score_kind=kind))
            require(
                entities_of(found.document) == entities_of(document),
                f"{kind} scores that follow the entities of {document.id} gave {found.entities}.",
            )


def repeats_itself(name: str, documents: Sequence[Document]) -> None:
    for document in map(samples.constrained, _SEEDS):
        first, second = (entities_of(_solved(name, document).document) for _ in range(2))
        require(first == second, f"{document.id} gave two different partitions.")


def is_explained(name: str, documents: Sequence[Document]) -> None:
    """Why gives the solver's verdict on every pair."""
    result = _solved(name, samples.constrained(4))
    entity = _entity_numbers(result.document)
    for a, b in combinations(result.document.mentions, 2):
        verdict = result.why(a, b).splitlines()[0]
        require(("different" in verdict) == (entity[a.id] != entity[b.id]), f"Why says: {verdict}")


def obeys_constraints(name: str, documents: Sequence[Document]) -> None:
    """Must-links and cannot-links hold, even with no time to search."""
    for document in map(samples.constrained, _SEEDS):
        for seconds in (0, 10):
            entity = _entity_numbers(_solved(name, document, seconds).document)
            parted = [(a, b) for a, b in document.must_link if entity[a] != entity[b]]
            joined = [(a, b) for a, b in document.cannot_link if entity[a] == entity[b]]
            require(not parted, f"in {document.id} it parts the must-links {parted}.")
            require(not joined, f"in {document.id} it joins the cannot-links {joined}.")


def cuts_the_weaker_link(name: str, documents: Sequence[Document]) -> None:
    """A mention with links to two that must stay apart goes with the better of them."""
    document = samples.unlinked(3)
    first, second, last = (mention.id for mention in document.mentions)
    for better, worse in ((first, second), (second, first)):
        scores = (better, last, 0.81), (worse, last, 0.64)
        result = _solved(name, replace(document, scores=scores, cannot_link=((first, second),)))
        entity = _entity_numbers(result.document)
        require(entity[better] == entity[last] != entity[worse], "it did not keep 0.81 over 0.64.")


def _solved(name: str, document: Document, seconds: float = 10) -> Result:
    return resolve(document, solver=name, rules="none", time_limit=seconds)


def _entity_numbers(document: Document) -> dict[str, int]:
    entities = document.partition.entities if document.partition else ()
    return {id: number for number, entity in enumerate(entities) for id in entity}
