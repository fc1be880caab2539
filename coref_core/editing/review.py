"""What helps a reviewer: candidate entities, rule warnings, and the most doubtful mentions."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from coref_core.data.document import Document
from coref_core.data.graph import Floats, Ints
from coref_core.entities.corrections import entities_of
from coref_core.explain.violations import Violations
from coref_core.layers.layer import Layer
from coref_core.pipeline.run import Run

MOST_CANDIDATES = 9
_LOOK_AROUND = 300


class Candidate(NamedTuple):
    """An entity to which a mention might be moved.

    `score` is that of the entity's best pair with the mention, if a model scored one.
    """

    entity: int
    score: float | None


def candidates(layer: Layer, source: Document, run: Run | None, id: str) -> list[Candidate]:
    """Other entities: by score, then those with the same words, then the nearest before."""
    best: dict[int, float | None] = {}
    if run is not None and id in run.places:
        place, graph = run.places[id], run.graph
        edges = graph.edges_at(place)
        for edge in edges[np.argsort(-graph.scores[edges], kind="stable")].tolist():
            other = run.mentions[graph.other_end(place, edge)].id
            best.setdefault(layer.mentions[other].entity, float(graph.scores[edge]))

    def words(id: str) -> str:
        return source.span_text(layer.mentions[id].spans[0]).casefold()

    if len(best) <= MOST_CANDIDATES:
        at = bisect_left(layer.order, layer.position(id), key=layer.position)
        near = [
            *reversed(layer.order[max(0, at - _LOOK_AROUND) : at]),
            *layer.order[at : at + _LOOK_AROUND],
        ]
        own_words = words(id)
        for other in sorted(near, key=lambda other: words(other) != own_words):
            best.setdefault(layer.mentions[other].entity, None)
    best.pop(layer.mentions[id].entity, None)
    return [Candidate(*entry) for entry in best.items()][:MOST_CANDIDATES]


def warnings(layer: Layer, run: Run) -> dict[str, str]:
    """For each mention in a violation, the reason of its closest.

    Of a pair, only the one with more violations is named: a "he" among fifty "she" is one fault.
    """
    found = Violations(run, entities_of(layer, run.mentions))
    counts = np.bincount(found.pairs.ravel(), minlength=len(run.mentions))
    reasons = {unmet.mention: f"{unmet.rule}: {unmet.reason}" for unmet in found.unmet}
    rules = {rule.name: rule for rule in run.rules}
    for name, pairs in found.by_rule.items():
        blamed = np.where(counts[pairs[:, 0]] > counts[pairs[:, 1]], pairs[:, 0], pairs[:, 1])
        for place, row in zip(*np.unique(blamed, return_index=True), strict=True):
            reasons.setdefault(int(place), f"{name}: {rules[name].reason(*pairs[row].tolist())}")
    return {run.mentions[place].id: reason for place, reason in reasons.items()}


def doubts(layer: Layer, run: Run, warned: dict[str, str]) -> dict[str, float]:
    """For each unreviewed mention, how much a look at it is likely to be worth."""
    entities = entities_of(layer, run.mentions)
    (first, second), scores, size = run.graph.pairs.T, run.graph.scores, len(entities)
    reviewed = np.array([layer.mentions[m.id].reviewed for m in run.mentions], dtype=bool)
    inside = entities[first] == entities[second]
    support = _greatest(size, second[inside], scores[inside])
    rival = _greatest(size, second[~inside], scores[~inside])
    opens = np.zeros(size, dtype=bool)
    opens[np.unique(entities, return_index=True)[1]] = True
    # A close call: a rival entity scores nearly as well, or the mention's own hold is weak.
    chance = np.where(opens, np.minimum(1, 2 * rival), rival * (1 - support) + (1 - support) / 2)
    # Best-first, a second opinion, would have chosen the rival.
    chance += 0.3 * (~opens & (rival > support))
    chance += 0.5 * np.array([mention.id in warned for mention in run.mentions])
    worth = chance * _reach(run, entities, reviewed) ** 0.5
    return {
        m.id: float(worth[place]) for place, m in enumerate(run.mentions) if not reviewed[place]
    }


def _greatest(size: int, places: Ints, values: Floats) -> Floats:
    result = np.zeros(size)
    np.maximum.at(result, places, values)
    return result


def _reach(run: Run, entities: Ints, reviewed: np.ndarray) -> Floats:
    """How many unreviewed mentions hang on each one, through their best antecedents."""
    graph = run.graph
    inside = np.flatnonzero(entities[graph.pairs[:, 0]] == entities[graph.pairs[:, 1]])
    parent = np.full(len(entities), -1)
    best_last = inside[np.argsort(graph.scores[inside], kind="stable")]
    parent[graph.pairs[best_last, 1]] = graph.pairs[best_last, 0]
    reach = np.ones(len(entities))
    for place in range(len(entities) - 1, -1, -1):
        if parent[place] >= 0 and not reviewed[place]:
            reach[parent[place]] += reach[place]
    return reach
