"""An integer program that starts with no constraint, and takes in each one that a solution breaks.

A variable is 1 if its link stays. For a path of n links between two mentions that must differ, the
inequality says that at most n - 1 of them can.
"""

from collections.abc import Hashable, Iterable, Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_array

from coref_core.data.graph import Flags, Floats, Ints, components
from coref_core.solvers.instance import Instance
from coref_core.solvers.separation import Separator
from coref_core.support.job import Job

Variable = TypeVar("Variable", bound=Hashable)


@dataclass(frozen=True)
class Row(Generic[Variable]):
    """The sum of the variables in `plus`, less those in `minus`, is at most `bound`."""

    plus: tuple[Variable, ...]
    minus: tuple[Variable, ...]
    bound: int

    def value(self, ones: AbstractSet[Variable]) -> int:
        return len(ones & {*self.plus}) - len(ones & {*self.minus})

    def holds(self, ones: AbstractSet[Variable]) -> bool:
        return self.value(ones) <= self.bound

    def binds(self, ones: AbstractSet[Variable]) -> bool:
        return self.value(ones) == self.bound

    def worked_out(self, ones: AbstractSet[Variable]) -> str:
        added = "+".join(str(int(variable in ones)) for variable in self.plus)
        taken = "".join(f"-{int(variable in ones)}" for variable in self.minus)
        return f"{added}{taken}={self.value(ones)}"


class Round(NamedTuple):
    """The best solution under the rows so far, its entities, and the rows that it breaks."""

    taken: Flags
    labels: Ints
    added: list[Row[int]]


def on_demand(
    constraints: Instance,
    ends: Ints,
    gains: Floats,
    given: Iterable[Row[int]] = (),
    job: Job | None = None,
) -> list[Round]:
    """The rounds up to the optimum. The last adds no row, unless time ran out.

    Each variable joins two vertices `ends` (n, 2) for one of `gains` (n,). One with a negative
    gain must be 1 if others join its ends. The `given` rows hold from the start.
    """
    rows, rounds, job = list(given), list[Round](), job or Job()
    taken: Flags | None = _optimum(gains, rows, Job())
    while taken is not None:
        added = list(dict.fromkeys(_broken(constraints, ends, gains, taken)))
        rounds.append(Round(taken, components(constraints.size, ends[taken & (gains > 0)]), added))
        rows += added
        taken = _optimum(gains, rows, job) if added and job.seconds_left else None
    return rounds


def _optimum(gains: Floats, rows: list[Row[int]], job: Job) -> Flags | None:
    """The variables that are 1 in the best solution under the rows. None if time runs out."""
    if not rows:
        return gains > 0
    matrix = lil_array((len(rows), len(gains)))
    for number, row in enumerate(rows):
        matrix[number, [*row.plus, *row.minus]] = [1] * len(row.plus) + [-1] * len(row.minus)
    solved = milp(
        -gains,
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(matrix.tocsr(), ub=[row.bound for row in rows]),
        options={"mip_rel_gap": 0, "time_limit": min(job.seconds_left, 1e6)},
    )
    return solved.x > 0.5 if solved.success else None


def _broken(constraints: Instance, ends: Ints, gains: Floats, taken: Flags) -> Iterator[Row[int]]:
    """The rows that a solution breaks. The search takes one edge between two vertices."""
    edges = np.flatnonzero(taken | (gains < 0))
    edges = np.sort(edges[np.unique(np.sort(ends[edges]), axis=0, return_index=True)[1]])
    if not len(edges):
        return
    instance = replace(constraints, pairs=np.sort(ends[edges]), gains=gains[edges])
    for plus, minus, least in Separator(instance).broken((~taken[edges]).astype(float)):
        # The search counts the links that are cut, and a row those that stay.
        path, against = (tuple(sorted(edges[list(side)].tolist())) for side in (plus, minus))
        yield Row(path, against, len(plus) - len(minus) - int(least))
