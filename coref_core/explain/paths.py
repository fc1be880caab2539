"""The links that join two mentions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from coref_core.data.graph import Flags, Floats, Ints, adjacency, as_pairs
from coref_core.rules.constraints import AppliedRule
from coref_core.solvers.problem import Problem


class Step(NamedTuple):
    """One pair on a path. A must-link has no score, but a `tie`: its rule or correction."""

    start: int
    end: int
    score: float | None
    tie: AppliedRule | None = None


def links_away(size: int, pairs: Ints, places: Sequence[int]) -> tuple[Floats, Ints]:
    """For each mention, the number of `pairs` to the nearest of `places`, and which that is.

    Where none can be reached, the number is infinite and the place negative.
    """
    lengths = adjacency(size, pairs, np.ones(len(pairs)))
    distances, _, nearest = dijkstra(
        lengths,
        directed=False,
        unweighted=True,
        indices=places,
        min_only=True,
        return_predecessors=True,
    )
    return distances, nearest


class Paths:
    """Paths over flagged edges and `required` pairs, each as strong as its scores' product."""

    def __init__(self, problem: Problem, edges: Flags, required: Ints | None = None) -> None:
        self._graph = graph = problem.graph
        required = np.unique(as_pairs() if required is None else required, axis=0)
        self._required = set(map(tuple, required.tolist()))
        edges = edges & ~np.isin(np.arange(len(edges)), graph.find(required))
        costs = np.concatenate([-np.log(graph.scores[edges].clip(1e-9)), np.zeros(len(required))])
        # A little for each link makes the shorter of two equally strong paths win.
        self._lengths = adjacency(
            graph.size, np.vstack([graph.pairs[edges], required]), costs + 1e-6
        )

    def strongest(self, start: int, end: int) -> list[Step]:
        """The strongest path between two mentions. Empty if there is none."""
        _, towards_end = dijkstra(
            self._lengths, directed=False, indices=end, return_predecessors=True
        )
        steps = []
        while (following := int(towards_end[start])) >= 0:
            pair = min(start, following), max(start, following)
            edge = self._graph.find(as_pairs(pair))[0]
            steps.append(
                Step(
                    start,
                    following,
                    None if pair in self._required else float(self._graph.scores[edge]),
                )
            )
            start = following
        return steps
