"""The mention graph. Vertices are places in a tuple of mentions in reading order."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, logit

from coref_core.support.lazy import cached_property

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Shift = Callable[[Floats, Floats], Floats]
"""From scores, and amounts that are added to their weights, to the new scores."""

_SUREST_LOGIT = 40.0
_SUREST_SCORE = 1 - 1e-6


def as_pairs(pairs: object = ()) -> Ints:
    """Pairs of vertices as an array of shape (n, 2), the earlier vertex first."""
    return np.sort(np.asarray(pairs, dtype=np.int64).reshape(-1, 2), axis=1)


def log_odds(probabilities: Floats | float) -> Floats:
    """Finite also for 0 and 1."""
    found: Floats = logit(np.clip(probabilities, 1 - _SUREST_SCORE, _SUREST_SCORE))
    return found


def adjacency(size: int, pairs: Ints, values: Floats) -> csr_array:
    """The (size, size) matrix with `values` (n,) in the cells `pairs` (n, 2)."""
    ends = pairs.astype(np.int32)
    return csr_array((values, (ends[:, 0], ends[:, 1])), shape=(size, size))


def components(size: int, pairs: Ints) -> Ints:
    """A label for each vertex, equal where `pairs` join them, numbered in order of appearance.

    `pairs` is (n, 2) and the labels are (size,).
    """
    if size == 0:
        return np.zeros(0, dtype=np.int64)
    _, labels = connected_components(adjacency(size, pairs, np.ones(len(pairs))), directed=False)
    return labels.astype(np.int64)


def together(labels: Ints, pairs: Ints) -> Flags:
    """Whether each of `pairs` (n, 2) has equal `labels` (vertices,). Shape (n,)."""
    return labels[pairs[:, 0]] == labels[pairs[:, 1]]


def canonical(labels: Ints) -> Ints:
    """The same groups, numbered in order of appearance."""
    return np.unique(first_members(labels), return_inverse=True)[1]


def first_members(labels: Ints) -> Ints:
    """For each vertex, the first one with its label, which names the group in any partition."""
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return firsts[inverse]


def rank_within(groups: Ints, values: Floats, ties: Ints) -> Ints:
    """Each item's rank in its group: 0 for the greatest value, the greater `ties` first.

    All arrays are (items,).
    """
    order = np.lexsort((-ties, -values, groups))
    in_order = groups[order]
    ranks = np.empty(len(order), dtype=np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(in_order, in_order)
    return ranks


@dataclass(frozen=True, eq=False)
class Graph:
    """The scored pairs among `size` mentions.

    `pairs` is (edges, 2), antecedent first. `scores` is (edges,) and holds probabilities.
    """

    size: int
    pairs: Ints
    scores: Floats

    @staticmethod
    def of_certain(size: int, pairs: Ints) -> "Graph":
        """The graph in which each of `pairs` (n, 2) is an edge once, with a score of 1."""
        distinct = np.unique(pairs, axis=0)
        return Graph(size, distinct, np.ones(len(distinct)))

    @property
    def anaphors(self) -> Ints:
        """The end of each edge whose candidate antecedent the other end is. Shape (edges,)."""
        return self.pairs[:, 1]

    @property
    def strengths(self) -> Floats:
        """What orders a mention's antecedents. Shape (edges,)."""
        return self.scores

    @property
    def log_odds(self) -> Floats:
        """The scores on a scale on which evidence adds up. Shape (edges,)."""
        return log_odds(self.scores)

    def rescored(self, pairs: Ints, scores: Floats) -> "Graph":
        """A copy in which distinct `pairs` (n, 2) have `scores` (n,). New edges come last."""
        edges = self.find(pairs)
        changed = np.append(self.scores, scores[edges < 0])
        changed[edges[edges >= 0]] = scores[edges >= 0]
        return Graph(self.size, np.vstack([self.pairs, pairs[edges < 0]]), changed)

    def shifted(self, edges: Ints, amounts: Floats, shift: Shift) -> "Graph":
        """A copy in which the weights of `edges` have grown by `amounts`, as `shift` has it."""
        scores = self.scores.copy()
        scores[edges] = shift(scores[edges], amounts)
        return replace(self, scores=scores)

    @property
    def nbytes(self) -> int:
        """Roughly, with the indexes that are built when they are first needed."""
        return 72 * len(self.scores)

    @cached_property
    def ranks(self) -> Ints:
        """Each edge's rank among its anaphor's, from 0 for the best. The closer wins a tie."""
        return rank_within(self.anaphors, self.strengths, self.pairs[:, 0])

    def find(self, pairs: Ints) -> Ints:
        """The edge of each of `pairs` (n, 2), or -1. Shape (n,)."""
        codes, order = self._index
        wanted = pairs @ np.array([self.size, 1])
        places = np.searchsorted(codes[:-1], wanted)
        return np.where(
            (codes[places] == wanted) & (pairs.min(axis=1, initial=0) >= 0), order[places], -1
        )

    def edges_at(self, vertex: int) -> Ints:
        """The edges that touch a vertex. Shape (degree,)."""
        starts, edges = self._incidence
        return edges[starts[vertex] : starts[vertex + 1]]

    def candidates_of(self, vertex: int) -> Ints:
        """The edges to a mention's candidate antecedents, best first. Shape (candidates,)."""
        edges = self.edges_at(vertex)
        edges = edges[self.anaphors[edges] == vertex]
        return edges[np.argsort(self.ranks[edges])]

    def other_end(self, vertex: int, edge: int) -> int:
        """Where an edge that touches a vertex leads from it."""
        return int(self.pairs[edge].sum()) - vertex

    def other_ends(self, vertex: int, edges: Ints) -> list[int]:
        """Where `edges` (n,), which all touch a vertex, lead from it."""
        return list((self.pairs[edges].sum(axis=1) - vertex).tolist())

    @cached_property
    def _incidence(self) -> tuple[Ints, Ints]:
        """Where each vertex's edges start (size + 1,) in the edges by vertex (2 * edges,)."""
        ends = self.pairs.ravel()
        order = np.argsort(ends, kind="stable")
        return np.searchsorted(ends[order], np.arange(self.size + 1)), order // 2

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        """The pairs as sorted numbers, and their edges. Both are (edges + 1,) and end in -1."""
        codes = self.pairs @ np.array([self.size, 1])
        order = np.argsort(codes)
        return np.append(codes[order], -1), np.append(order, -1)


@dataclass(frozen=True, eq=False)
class RankedGraph(Graph):
    """A ranker's graph, in which each mention chooses one antecedent or none.

    `ratings` are the ranker's logits, where having no antecedent rates 0. `choosers` are the
    anaphors, which a ranker lists itself. Both have shape (edges,).
    """

    ratings: Floats
    choosers: Ints

    @property
    def anaphors(self) -> Ints:
        return self.choosers

    @property
    def strengths(self) -> Floats:
        """The ratings, as high ones all have a score of 1."""
        return self.ratings

    @cached_property
    def ranks(self) -> Ints:
        """Each edge's rank. The first listed wins a tie, as in the ranker's own arg-max."""
        return rank_within(self.choosers, self.ratings, -np.arange(len(self.scores)))

    @property
    def log_odds(self) -> Floats:
        return self.ratings

    def rescored(self, pairs: Ints, scores: Floats) -> "RankedGraph":
        graph = super().rescored(pairs, scores)
        ratings = np.resize(self.ratings, len(graph.scores))
        ratings[graph.find(pairs)] = logit(scores).clip(-_SUREST_LOGIT, _SUREST_LOGIT)
        choosers = np.append(self.choosers, graph.anaphors[len(self.choosers) :])
        return RankedGraph(self.size, graph.pairs, graph.scores, ratings, choosers)

    def shifted(self, edges: Ints, amounts: Floats, shift: Shift) -> "RankedGraph":
        """The graph with `amounts` added to its ratings, as a ranker's weights are logits."""
        ratings = self.ratings.copy()
        ratings[edges] += amounts
        return replace(self, scores=expit(ratings), ratings=ratings)
