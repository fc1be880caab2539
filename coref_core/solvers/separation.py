"""Finding the inequalities that a fractional cut breaks.

There is one variable an edge, 1 if it is cut. Read as lengths, they must keep every forbidden
pair at least 1 apart: that is transitivity, written along paths instead of triangles.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from coref_core.data.graph import Floats, Ints, adjacency, components
from coref_core.solvers.instance import Instance
from coref_core.solvers.problem import Exclusion
from coref_core.support.job import Job

TOLERANCE = 1e-4
_STEP = 1e-8  # Added to every length, so that of two equal paths the one with fewer edges wins.
_SOURCES_AT_ONCE = 256
_ARCS_AT_ONCE = 10_000_000  # Over all sources of a batch, during which no clock is read.


class Inequality(NamedTuple):
    """sum(plus) - sum(minus) >= bound, over variables."""

    plus: tuple[int, ...]
    minus: tuple[int, ...]
    bound: float


def _row(matrix: csr_array, row: int) -> dict[int, int]:
    entries = slice(*matrix.indptr[row : row + 2])
    return dict(zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True))


class Separator:
    """The finder of the path inequalities that a solution breaks.

    The variables are the instance's edges, then its bridges, then a slack for each need.
    """

    def __init__(self, instance: Instance, job: Job | None = None) -> None:
        self._instance, self._job = instance, job or Job()
        self.ends = np.vstack([instance.pairs, instance.bridges])
        self.joins = np.concatenate(
            [instance.gains > 0, np.ones(len(instance.bridges), dtype=bool)]
        )
        repelling = np.flatnonzero(instance.gains < 0)
        self._apart = np.vstack([instance.cannot_link, instance.pairs[repelling]])
        self._apart_variable = np.concatenate([np.full(len(instance.cannot_link), -1), repelling])

    def labels(self, cut: Floats, below: float = 0.5) -> Ints:
        kept = self.joins & (cut[: len(self.ends)] < below)
        return components(self._instance.size, self.ends[kept])

    def broken(self, cut: Floats) -> Iterator[Inequality]:
        """Yield the inequalities that a cut breaks, lazily, as a book can break millions.

        Some may come twice. Once the job is out of time, the rest may be left out.
        """
        size = self._instance.size
        open_ = np.flatnonzero(self.joins & (cut[: len(self.ends)] < 1 - TOLERANCE))
        if len(self._instance.bridges):  # Of parallel edges, the shortest stays.
            open_ = open_[np.argsort(-cut[open_], kind="stable")[::-1]]
            open_ = open_[np.unique(np.sort(self.ends[open_]), axis=0, return_index=True)[1]]
        ends = self.ends[open_]
        variables = adjacency(size, np.vstack([ends, ends[:, ::-1]]), np.tile(open_, 2))
        self._variables_at = cache(partial(_row, variables))
        lengths = np.maximum(cut[variables.data], 0) + _STEP
        self._graph = csr_array((lengths, variables.indices, variables.indptr), variables.shape)
        self._reach = components(size, ends)

        yield from self._pairs(cut)
        yield from self._needs(cut)
        for exclusion in self._instance.exclusions:
            if len(exclusion.broken_in(self._reach)):
                yield from (
                    self._unlike(exclusion)
                    if exclusion.limit == 1
                    else self._too_many(exclusion, cut)
                )

    def _path(self, previous: Sequence[int], vertex: int) -> tuple[int, ...]:
        path = []
        while (step := previous[vertex]) >= 0:
            path.append(self._variables_at(vertex)[step])
            vertex = step
        return tuple(sorted(path))

    def _pairs(self, cut: Floats) -> Iterator[Inequality]:
        wanted = np.where(self._apart_variable < 0, 1.0, cut[self._apart_variable])
        near = self._reach[self._apart[:, 0]] == self._reach[self._apart[:, 1]]
        live = np.flatnonzero(near & (wanted > TOLERANCE))
        sources, rows = np.unique(self._apart[live, 0], return_inverse=True)
        at_once = int(np.clip(_ARCS_AT_ONCE // (self._graph.nnz + 1), 1, _SOURCES_AT_ONCE))
        for first in range(0, len(sources), at_once):
            if self._job.seconds_left == 0:
                return
            batch = sources[first : first + at_once]
            distances, previous = dijkstra(
                self._graph, indices=batch, return_predecessors=True, limit=1
            )
            inside = (rows >= first) & (rows < first + len(batch))
            pairs, local = live[inside], rows[inside] - first
            short = distances[local, self._apart[pairs, 1]] < wanted[pairs] - TOLERANCE
            trees = [memoryview(tree) for tree in previous]  # Plain integers, with no copy.
            for pair, row in zip(pairs[short].tolist(), local[short].tolist(), strict=True):
                path = self._path(trees[row], int(self._apart[pair, 1]))
                variable = int(self._apart_variable[pair])
                yield Inequality(path, (), 1) if variable < 0 else Inequality(path, (variable,), 0)

    def _unlike(self, exclusion: Exclusion) -> Iterator[Inequality]:
        for kind in np.unique(exclusion.classes):
            ours = exclusion.classes == kind
            distances, previous, _ = dijkstra(
                self._graph,
                indices=exclusion.members[ours],
                min_only=True,
                return_predecessors=True,
                limit=1,
            )
            others = exclusion.members[~ours]
            reached, tree = (
                set(others[distances[others] < 1 - TOLERANCE].tolist()),
                previous.tolist(),
            )
            for vertex in sorted(reached):
                if tree[vertex] not in reached:  # Otherwise a shorter path says more.
                    yield Inequality(self._path(tree, vertex), (), 1)

    def _too_many(self, exclusion: Exclusion, cut: Floats) -> Iterator[Inequality]:
        """Inequalities for exclusions: a tree that joins too many classes must lose an edge."""
        crowded = np.isin(self._reach[exclusion.members], exclusion.broken_in(self._reach))
        members, classes = exclusion.members[crowded], exclusion.classes[crowded]
        for source in np.unique(members):
            if self._job.seconds_left == 0:
                return
            distances, previous = dijkstra(
                self._graph, indices=source, return_predecessors=True, limit=1
            )
            order = np.argsort(distances[members], kind="stable")
            _, firsts = np.unique(classes[order], return_index=True)
            nearest = members[order[np.sort(firsts)[: exclusion.limit + 1]]]
            if distances[nearest[-1]] < 1:
                tree = previous.tolist()
                edges = sorted({edge for end in nearest.tolist() for edge in self._path(tree, end)})
                if cut[edges].sum() < 1 - TOLERANCE:
                    yield Inequality(tuple(edges), (), 1)

    def _needs(self, cut: Floats) -> Iterator[Inequality]:
        """Inequalities for needs: an entity without a partner keeps an edge out, or pays."""
        for below in (TOLERANCE, 0.5, 1 - TOLERANCE) if self._instance.needs else ():
            labels = self.labels(cut, below)
            for slack, need in enumerate(self._instance.needs, len(self.ends)):
                if not need.is_met(labels):
                    inside = labels[self.ends] == labels[need.mention]
                    leaving = np.flatnonzero(self.joins & (inside[:, 0] != inside[:, 1]))
                    if (1 - cut[leaving]).sum() + cut[slack] < 1 - TOLERANCE:
                        yield Inequality((slack,), tuple(leaving.tolist()), 1 - len(leaving))
