"""A multicut instance: the problem after vertices that belong together have been merged."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from coref_core.data.graph import Flags, Floats, Ints, as_pairs, components, together
from coref_core.solvers.problem import Exclusion, Need, Problem

_BRIDGES_FOR_A_NEED = 3


def summed(size: int, pairs: Ints, values: Floats) -> tuple[Ints, Floats]:
    """Merge repeated pairs by summing their values, and drop pairs of a vertex with itself."""
    first, second = pairs.T
    proper = first != second
    codes = (np.minimum(first, second) * size + np.maximum(first, second))[proper]
    totals = values[proper].astype(float)
    if (codes[1:] <= codes[:-1]).any():  # Often they are in order already, and sorting is slow.
        codes, inverse = np.unique(codes, return_inverse=True)
        totals = np.bincount(inverse, totals, len(codes))
    return np.column_stack(np.divmod(codes, max(size, 1))), totals


@dataclass(frozen=True, eq=False)
class Instance:
    """A multicut problem: find the partition with the greatest sum of `gains` inside entities.

    `pairs` has shape (n, 2), and `gains` has shape (n,). The constraints are those of a `Problem`,
    without must-links, whose vertices have been merged. A bridge is a pair that the classifier
    rejected. It may be joined, at its cost, to meet a need.
    """

    size: int
    pairs: Ints
    gains: Floats
    cannot_link: Ints = field(default_factory=as_pairs)
    exclusions: tuple[Exclusion, ...] = ()
    needs: tuple[Need, ...] = ()
    bridges: Ints = field(default_factory=as_pairs)
    bridge_costs: Floats = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def of(cls, problem: Problem, pairs: Ints, gains: Floats) -> Self:
        return cls(
            problem.size,
            *summed(problem.size, pairs, gains),
            problem.cannot_link,
            problem.exclusions,
        )

    def value(self, labels: Ints) -> float:
        return float(self.gains[together(labels, self.pairs)].sum())

    def mapped(self, to: Ints) -> Self:
        """The instance in which vertex v becomes `to[v]`. Equal numbers merge, and -1 drops."""
        size = int(to.max(initial=-1)) + 1

        def kept(pairs: Ints) -> Flags:
            ends = to[pairs]
            return (ends[:, 0] >= 0) & (ends[:, 1] >= 0) & (ends[:, 0] != ends[:, 1])

        exclusions = []
        for exclusion in self.exclusions:
            members = to[exclusion.members]
            present = members >= 0
            if present.sum() > exclusion.limit:
                classes = exclusion.classes[present]
                if len(set(classes.tolist())) > exclusion.limit:
                    exclusions.append(Exclusion(members[present], classes, exclusion.limit))
        needs = []
        for need in (need for need in self.needs if to[need.mention] >= 0):
            partners = to[need.partners]
            if to[need.mention] not in partners:
                needs.append(Need(int(to[need.mention]), np.unique(partners[partners >= 0])))
        pairs, gains, bridges = self.pairs, self.gains, kept(self.bridges)
        if not np.array_equal(to, np.arange(self.size)):
            edges = kept(pairs)
            pairs, gains = summed(size, to[pairs[edges]], gains[edges])
        return type(self)(
            size,
            pairs,
            gains,
            np.unique(np.sort(to[self.cannot_link[kept(self.cannot_link)]]), axis=0),
            tuple(exclusions),
            tuple(needs),
            to[self.bridges[bridges]],
            self.bridge_costs[bridges],
        )

    def restricted(self, vertices: Ints) -> Self:
        to = np.full(self.size, -1)
        to[vertices] = np.arange(len(vertices))
        return self.mapped(to)

    def regions(self) -> tuple[Ints, Ints]:
        """Split the instance into regions that can be solved apart.

        Returns each vertex's region, and the regions in which joining everything would be wrong.
        """
        labels = components(self.size, np.vstack([self.pairs[self.gains > 0], self.bridges]))
        tense = np.vstack([self.cannot_link, self.pairs[self.gains < 0], self.bridges])
        conflicts = [labels[tense[together(labels, tense), 0]]]
        conflicts += [exclusion.broken_in(labels) for exclusion in self.exclusions]
        conflicts.append(labels[[need.mention for need in self.needs]])
        return labels, np.unique(np.concatenate(conflicts))

    def with_needs(self, problem: Problem, needs: list[Need], names: Ints) -> Self:
        """Add needs of the problem, whose vertices are called `names` here, and their bridges."""
        pairs = problem.graph.pairs
        usable = ~problem.positive & ~problem.forbids(pairs)
        chosen: list[int] = []
        for need in needs:
            edges = problem.graph.edges_at(need.mention)
            edges = edges[usable[edges]]
            edges = edges[np.isin(pairs[edges].sum(axis=1) - need.mention, need.partners)]
            chosen.extend(
                edges[np.argsort(-problem.weights[edges], kind="stable")[:_BRIDGES_FOR_A_NEED]]
            )
        bridges = np.unique(np.array(chosen, dtype=np.int64))
        return replace(
            self,
            needs=tuple(Need(int(names[need.mention]), names[need.partners]) for need in needs),
            bridges=names[pairs[bridges]],
            bridge_costs=np.maximum(-problem.weights[bridges], 1e-3),
        )
