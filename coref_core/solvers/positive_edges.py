"""The choice of the links among the scored pairs."""

import heapq
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import Flags, Graph, Ints, as_pairs, components, rank_within, together
from coref_core.support.options import Values

# A best antecedent above this is followed at once, which leaves few groups to compare.
_SURE = 0.9


def choose_positive(graph: Graph, passing: Flags, options: Values) -> Flags:
    """Flag the edges that become links. `passing` flags those above the threshold."""
    ranks = ranks_in_groups(graph, passing, options["cohesion"])
    return passing & (ranks >= 0) & (ranks < (options["antecedents"] or graph.size))


def ranks_in_groups(graph: Graph, passing: Flags, cohesion: float) -> Ints:
    """Rank each mention's antecedents within its average-link group, from 0 for the best.

    A pair between two groups gets -1.
    """
    if not cohesion:
        return graph.ranks
    inside = together(groups(graph, passing, cohesion), graph.pairs)
    ranks = np.full(len(inside), -1)
    ranks[inside] = rank_within(
        graph.anaphors[inside], graph.strengths[inside], -graph.ranks[inside]
    )
    return ranks


class _Tie(NamedTuple):
    """The scored pairs between two groups."""

    total: float
    pairs: int
    passing: int

    @property
    def strength(self) -> float:
        return self.total / self.pairs if self.passing else 0.0

    def plus(self, other: "_Tie") -> "_Tie":
        return _Tie(
            self.total + other.total, self.pairs + other.pairs, self.passing + other.passing
        )


def groups(graph: Graph, passing: Flags, cohesion: float) -> Ints:
    """Average-link clustering: join the two groups whose pairs have the highest mean score.

    That mean must be above `cohesion`, and one of the pairs must pass the threshold.
    """
    sure = passing & (graph.ranks == 0) & (graph.scores > max(_SURE, cohesion))
    start = components(graph.size, graph.pairs[sure])
    ties = _ties(graph, passing, start)
    heap = [
        (-tie.strength, a, b)
        for a, neighbours in enumerate(ties)
        for b, tie in neighbours.items()
        if a < b and tie.strength > cohesion
    ]
    heapq.heapify(heap)
    merges = []
    while heap:
        weakness, a, b = heapq.heappop(heap)
        if b not in ties[a] or ties[a][b].strength != -weakness:
            continue
        if len(ties[a]) > len(ties[b]):
            a, b = b, a
        merges.append((a, b))
        del ties[a][b], ties[b][a]
        for other, tie in ties[a].items():
            del ties[other][a]
            joint = tie.plus(ties[b][other]) if other in ties[b] else tie
            ties[b][other] = ties[other][b] = joint
            if joint.strength > cohesion:
                heapq.heappush(heap, (-joint.strength, b, other))
        ties[a] = {}
    return components(len(ties), as_pairs(merges))[start]


def _ties(graph: Graph, passing: Flags, labels: Ints) -> list[dict[int, _Tie]]:
    """For each group, its scored pairs with every other group that links could join it to."""
    reach = components(graph.size, graph.pairs[passing])
    between = together(reach, graph.pairs) & ~together(labels, graph.pairs)
    size = int(labels.max(initial=0)) + 1
    codes, inverse = np.unique(
        np.sort(labels[graph.pairs[between]]) @ np.array([size, 1]), return_inverse=True
    )
    sums = (
        np.bincount(inverse, graph.scores[between]),
        np.bincount(inverse),
        np.bincount(inverse[passing[between]], minlength=len(codes)),
    )
    ties: list[dict[int, _Tie]] = [{} for _ in range(size)]
    for a, b, *tie in zip(*(c.tolist() for c in (*np.divmod(codes, size), *sums)), strict=True):
        ties[a][b] = ties[b][a] = _Tie(*tie)
    return ties
