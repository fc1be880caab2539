"""An existing annotation as a graph, so that the solvers can check and repair it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from coref_core.data.document import Document, Partition
from coref_core.data.graph import Flags, Floats, Graph, Ints, as_pairs, components, together
from coref_core.language.text import Text
from coref_core.scorers.protocol import NO_MENTIONS, Account, Scored, Scorer, Weighing
from coref_core.solvers.problem import Problem
from coref_core.solvers.rejoining import rejoined
from coref_core.support.lazy import cached_property
from coref_core.support.options import Values

_CHAIN_REACH = 6
_LEAST_SCORE = 0.05


class _Costs(Weighing):
    """The weight of an annotation's link is the cost of cutting it, which no threshold lowers."""

    def weights(self, scores: Floats, threshold: float) -> Floats:
        return scores

    def told(self, pair: Account) -> str:
        said = (
            "The annotation has both in one entity, so the pair is a link, with a weight of "
            f"{pair.plain_weight}."
        )
        return f"{said}{pair.soft} That makes its weight {pair.weight}." if pair.soft else said


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredAnnotation(Scored):
    """An annotation's entities, with an edge for each link that a repair might cut.

    A repair only cuts, unless it `joins` too what a rule ties or demands.
    """

    BEFORE: ClassVar[str] = "the file's entities"
    APART: ClassVar[str] = "They are in the annotation too."

    partition: Partition | None
    joins: bool

    @cached_property
    def _labels(self) -> Ints:
        return components(self.graph.size, self.graph.pairs)

    def links(self, graph: Graph, weights: Floats, options: Values) -> Flags:
        return np.ones(len(weights), dtype=bool)

    def are_linked(self, problem: Problem, pairs: Ints) -> Flags:
        """An annotation links each mention only to the one before it in its entity."""
        places = np.argsort(np.argsort(self._labels, kind="stable"))
        return places[pairs[:, 1]] - places[pairs[:, 0]] == 1

    def restricted(self, problem: Problem, required: Ints) -> Problem:
        if self.joins:
            return problem
        inside = problem.must_link[together(self._labels, problem.must_link)]
        return replace(problem, must_link=np.vstack([required, inside]), needs=())

    def settled(self, problem: Problem, labels: Ints) -> Ints:
        return rejoined(problem, labels)

    def wholes(self) -> Ints:
        return self._labels

    def named(self, partition: Partition) -> Partition:
        """The largest piece of each entity keeps its id."""
        if self.partition is None or not self.partition.names:
            return partition
        names = [""] * len(partition.entities)
        unclaimed = dict(enumerate(self.partition.names))
        for place, entity in sorted(enumerate(partition.entities), key=lambda item: -len(item[1])):
            names[place] = unclaimed.pop(self.partition.entity_of.get(entity[0], -1), "")
        return replace(partition, names=tuple(names))

    def key_in(self, document: Document) -> Partition | None:
        return None


@dataclass(frozen=True)
class AnnotationScorer:
    """An annotation as a scorer: its mentions, and edges whose closure is its entities.

    The edges take their scores from the scorer that `costs` gives for the text, if it gives one.
    """

    costs: Callable[[Text], Scorer | None]
    joins: bool = False

    def score(self, text: Text) -> Scored:
        document = text.document
        if not document.mentions:
            text.warnings.append(NO_MENTIONS)
        scorer = self.costs(text)
        costs = scorer.score(text) if scorer else None
        key = document.mentions, document.partition, costs and costs.key
        graph = text.stage(
            "score",
            key,
            lambda: _annotation_graph(document, costs.graph if costs else None),
            lambda graph: graph.nbytes,
        )
        return ScoredAnnotation(
            mentions=document.mentions,
            graph=graph,
            key=(key, self.joins),
            weighing=_Costs(),
            defaults={
                **(costs.defaults if costs else {}),
                "second_choice": False,
                "objective": "klenner",
                "tie_certainty": 0,
            },
            table=costs.table if costs else None,
            model=costs.model if costs else None,
            partition=document.partition,
            joins=self.joins,
        )


def _annotation_graph(document: Document, scored: Graph | None) -> Graph:
    """Edges from each mention to a few before it in its entity.

    They take the scores of `scored`, or all weigh the same without it.
    """
    place = {mention.id: place for place, mention in enumerate(document.mentions)}
    labels = -1 - np.arange(len(place))
    chained: list[tuple[int, int]] = []
    for label, ids in enumerate(document.partition.entities if document.partition else ()):
        chain = sorted(place[id] for id in ids)
        labels[chain] = label
        for step in range(1, _CHAIN_REACH + 1):
            chained += zip(chain, chain[step:], strict=False)
    pairs = as_pairs(chained)
    if scored is None:
        return Graph(len(place), pairs, np.ones(len(pairs)))
    inside = labels[scored.pairs[:, 0]] == labels[scored.pairs[:, 1]]
    best = inside & (scored.scores > 0.5) & (scored.ranks < _CHAIN_REACH)
    pairs = np.unique(np.vstack([pairs, scored.pairs[best]]), axis=0)
    scores = np.append(scored.scores, 0)[scored.find(pairs)]
    return Graph(len(place), pairs, np.maximum(scores, _LEAST_SCORE))
