"""A small part of a run's problem, in which groups of mentions move as one.

Solving a novel again takes seconds. But a question on one conflict concerns a few mentions, so
the rest can stay as the solver left it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from coref_core.data.graph import (
    Flags,
    Floats,
    Ints,
    as_pairs,
    components,
    first_members,
    together,
)
from coref_core.explain.paths import links_away
from coref_core.pipeline.run import Run
from coref_core.solvers.antecedents import AntecedentObjective
from coref_core.solvers.choice_program import Choices, best_choices
from coref_core.solvers.cutting_planes import solve_exactly
from coref_core.solvers.instance import Instance, summed
from coref_core.solvers.merging import Clusters, safe_merges
from coref_core.solvers.problem import Exclusion
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

_FREE = 40
_INERTIA = 1e-4  # Added to what holds now, so that no mention moves for nothing.

Forced = tuple[int, int, bool]
"""Two places, and whether they must be together or apart."""


@dataclass(frozen=True, eq=False)
class Subproblem:
    """The objective and the constraints between `groups`, which label each mention or are -1.

    `pairs` (n, 2) are the objective's pairs of mentions between groups. Where a mention takes one
    antecedent, `choosers` (n,) names it, and `gains` (n,) are what the pair adds to its best choice
    inside its group. Otherwise `choosers` is None.
    """

    run: Run
    groups: Ints
    pairs: Ints
    gains: Floats
    choosers: Ints | None
    constraints: Instance

    @classmethod
    def of(cls, run: Run, groups: Ints) -> Self:
        objective = run.objective
        ends = groups[objective.pairs]
        present, gains = (ends >= 0).all(axis=1), objective.gains
        kept = present & (ends[:, 0] != ends[:, 1])
        choosers = None
        if isinstance(objective, AntecedentObjective):
            inside, at_home = present & ~kept & objective.allowed, np.zeros(len(groups))
            np.maximum.at(at_home, objective.anaphors[inside], gains[inside])
            gains = gains - at_home[objective.anaphors]
            kept &= gains > 0
            choosers = objective.anaphors[kept]
        constraints = Instance.of(run.problem, as_pairs(), np.zeros(0)).mapped(groups)
        constraints = replace(constraints, exclusions=_distinct(constraints.exclusions))
        return cls(run, groups, objective.pairs[kept], gains[kept], choosers, constraints)

    @classmethod
    def around(cls, run: Run, places: Sequence[int], rivals: Iterable[int] = ()) -> Self:
        """With the mentions near `places` free to move, also to the entities of `rivals`."""
        size, pairs = run.graph.size, run.objective.pairs[run.objective.gains > 0]
        concerned = np.isin(run.after, run.after[list(places)])
        holds = holding_pairs(run)
        nearest = np.argsort(links_away(size, holds, places)[0], kind="stable")[:_FREE]
        is_free = np.zeros(size, dtype=bool)
        is_free[nearest[concerned[nearest]]] = True
        neighbours = [*pairs[is_free[pairs].any(axis=1)].ravel(), *places, *rivals]
        fixed = holds[~is_free[holds].any(axis=1)]
        groups = components(size, np.vstack([fixed, run.problem.must_link]))
        part = cls.of(run, numbered(groups, np.isin(run.after, run.after[neighbours])))
        # What the solver missed elsewhere, for lack of time or by design, is not at issue.
        kept = is_free[part.pairs].any(axis=1) | together(run.after, part.pairs)
        choosers = None if part.choosers is None else part.choosers[kept]
        return replace(part, pairs=part.pairs[kept], gains=part.gains[kept], choosers=choosers)

    def solved(self, forced: Sequence[Forced], job: Job) -> Ints | None:
        """The best labels for all mentions, or None if the constraints rule `forced` out."""
        clusters = Clusters(self.constraints)
        for i, j, joined in forced:
            first, second = (clusters.find(int(self.groups[place])) for place in (i, j))
            if joined and first != second:
                if not clusters.may_join(first, second):
                    return None
                clusters.join(first, second)
        merged = clusters.labels()
        vertices = np.append(merged, -1)[self.groups]
        apart = vertices[as_pairs([(i, j) for i, j, joined in forced if not joined])]
        if (apart[:, 0] == apart[:, 1]).any():
            return None
        constraints = self.constraints.mapped(merged)
        cannot_link = np.unique(np.vstack([constraints.cannot_link, np.sort(apart)]), axis=0)
        labels = self._best(replace(constraints, cannot_link=cannot_link), vertices, job)
        return np.where(vertices >= 0, len(vertices) + labels[vertices], self.run.after)

    @cached_property
    def _glue(self) -> Ints:
        glue = _glue(self.run)
        ends = self.groups[glue]
        return glue[ends[:, 0] != ends[:, 1]]

    def _best(self, constraints: Instance, vertices: Ints, job: Job) -> Ints:
        """The best labels for the vertices, into which `vertices` maps the mentions."""
        clusters, after = Clusters(constraints), self.run.after
        glue = self._glue
        pairs = np.vstack([self.pairs, glue])
        gains = np.append(self.gains, np.zeros(len(glue))) + _INERTIA * together(after, pairs)
        ends = vertices[pairs]
        is_open = np.array([a == b or clusters.may_join(a, b) for a, b in ends.tolist()], bool)
        if self.choosers is None:
            ends, gains = summed(constraints.size, ends[is_open], gains[is_open])
            instance = replace(constraints, pairs=ends, gains=gains)
            merged = safe_merges(instance)
            return solve_exactly(instance.mapped(merged), job).labels[merged]
        choosers = np.append(self.choosers, len(vertices) + np.arange(len(glue)))
        order = np.lexsort((-gains, choosers))
        order = order[is_open[order]]
        choosers = np.unique(choosers[order], return_inverse=True)[1]
        choices = Choices(constraints, ends[order], choosers, gains[order])
        return choices.labels(best_choices(choices, job).taken)


def _distinct(exclusions: Iterable[Exclusion]) -> tuple[Exclusion, ...]:
    """Each once, and each member once, although a group may hold thousands of a class."""
    distinct = {}
    for exclusion in exclusions:
        rows = np.unique(np.column_stack([exclusion.members, exclusion.classes]), axis=0)
        if rows[0, 0] != rows[-1, 0]:
            members, classes = rows.T
            distinct[rows.tobytes(), exclusion.limit] = Exclusion(members, classes, exclusion.limit)
    return tuple(distinct.values())


def numbered(groups: Ints, present: Flags) -> Ints:
    """The groups of the mentions that are `present`, numbered from 0, and -1 for the others."""
    result = np.full(len(groups), -1)
    result[present] = np.unique(groups[present], return_inverse=True)[1]
    return result


def holding_pairs(run: Run) -> Ints:
    """Pairs inside the solver's entities that make each of them hang together."""
    return np.vstack([_pulling(run), _glue(run)])


def _pulling(run: Run) -> Ints:
    return np.vstack([run.objective.pulling(run.after), run.problem.must_link])


def _glue(run: Run) -> Ints:
    """Pairs for what the solver joined without a gain, as with a second choice."""
    starts = np.unique(first_members(components(run.graph.size, _pulling(run))))
    firsts = first_members(run.after)[starts]
    return np.column_stack([firsts, starts])[firsts != starts]
