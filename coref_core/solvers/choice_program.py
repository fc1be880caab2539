"""The integer program that chooses antecedents in one region with a conflict.

An *offer* is an antecedent that a mention may choose.

There is a variable for each offer, 1 if it is taken. A constraint enters only once a solution has
broken it, as a *mark*: a variable for each vertex, equal at the two ends of every offer that is
taken, 1 on one side of the constraint and 0 on the other.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import highspy
import numpy as np

from coref_core.data.graph import Flags, Floats, Ints, components, together
from coref_core.solvers.cutting_planes import failure_of
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import Clusters
from coref_core.support.job import Job

EXACT_UP_TO = 800
"""Offers in a region. With more, the proof alone can take minutes."""
_PROVED = 1e-6
# The greedy start is nearly optimal, so a search for better ones would be most of the time.
_HIGHS_OPTIONS: dict[str, bool | float | str] = {
    "output_flag": False,
    "presolve": "off",  # It costs more than it saves here.
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 1e-7,
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_allow_restart": False,
    "mip_detect_symmetry": False,
}
_MOST_ROWS = 80_000  # Beyond this, HiGHS takes many seconds to gain a few thousandths.


@dataclass(frozen=True, eq=False)
class Choices:
    """The input of the program: offers, and the constraints on the entities that they form.

    An offer joins the two vertices `ends` (n, 2), and gains `gains` (n,). `choosers` (n,) says
    whose offer it is, and each chooser takes at most one. Offers are sorted by chooser, best first.
    A vertex is a mention, or several that are must-linked.
    """

    constraints: Instance
    ends: Ints
    choosers: Ints
    gains: Floats

    def labels(self, taken: Flags) -> Ints:
        return components(self.constraints.size, self.ends[taken])

    def value(self, taken: Flags) -> float:
        return float(self.gains[taken].sum())

    @property
    def firsts(self) -> Flags:
        return np.diff(self.choosers, prepend=-1) > 0

    def only(self, kept: Flags) -> "Choices":
        return replace(
            self, ends=self.ends[kept], choosers=self.choosers[kept], gains=self.gains[kept]
        )

    def greedy(self, order: Ints) -> Flags:
        """Take each offer in turn, if its chooser is still free and the constraints allow it."""
        entities, taken = Clusters(self.constraints), np.zeros(len(order), dtype=bool)
        served = set()
        for offer, chooser, ends in zip(
            order.tolist(), self.choosers[order].tolist(), self.ends[order].tolist(), strict=True
        ):
            if chooser not in served:
                first, second = map(entities.find, ends)
                if joins := entities.may_join(first, second):
                    entities.join(first, second)
                if joins or first == second:
                    taken[offer] = True
                    served.add(chooser)
        return taken


class Selection(NamedTuple):
    """The offers that are taken, and how much more the optimum could gain.

    `late` if time ran out. `failure` is set if HiGHS gave up for another reason.
    """

    taken: Flags
    shortfall: float
    late: bool = False
    failure: str | None = None


def best_choices(choices: Choices, job: Job) -> Selection:
    """Select the consistent offers with the greatest gain, or the best found in the time.

    What makes a large region hard is its many ways to join the same two entities. So there, each
    chooser keeps only its best offer into each entity of a greedy solution.
    """
    orders = np.arange(len(choices.gains)), np.argsort(-choices.gains, kind="stable")
    starts = sorted(map(choices.greedy, orders), key=choices.value, reverse=True)
    if len(choices.gains) <= EXACT_UP_TO:
        return _search(choices, starts[0], job)
    kept = starts[0] | starts[1]
    for start in starts:
        ways = np.column_stack([choices.choosers, np.sort(choices.labels(start)[choices.ends])])
        kept[np.unique(ways, axis=0, return_index=True)[1]] = True
    found, taken = _search(choices.only(kept), starts[0][kept], job), np.zeros_like(kept)
    taken[kept] = found.taken
    shortfall = choices.value(choices.firsts) - choices.value(taken)
    return found._replace(taken=taken, shortfall=shortfall if shortfall > _PROVED else 0.0)


def _search(choices: Choices, best: Flags, job: Job) -> Selection:
    """Add broken constraints and solve again, starting from the consistent offers `best`."""
    gains, taken = choices.gains, choices.firsts
    bound, program, failure = choices.value(taken), _Program(choices, job), None
    while bound - choices.value(best) > _PROVED and job.seconds_left > 0:
        if not program.forbid(choices.labels(taken)):
            break
        found, new_bound, failure = program.solve(best)
        bound = min(bound, new_bound)
        if found is None:
            break
        taken = found
        best = max(best, choices.greedy(np.lexsort((-gains, ~taken))), key=choices.value)
    shortfall = bound - choices.value(best)
    if shortfall <= _PROVED:
        return Selection(best, 0.0)
    return Selection(best, shortfall, job.seconds_left == 0, failure)


class _Mark(NamedTuple):
    """A constraint in the program: the vertices that must have a mark, and those that must not.

    `limited` is the number of the exclusion whose limit counts the mark, if that limit is above 1.
    """

    has: Ints
    lacks: Ints
    limited: int | None = None


class _Program:
    """The HiGHS model with the marks so far. The offers are its first variables."""

    def __init__(self, choices: Choices, job: Job) -> None:
        self._choices, self._job = choices, job
        self._marks: dict[Hashable, _Mark] = {}
        self._highs = highs = highspy.Highs()
        for name, value in _HIGHS_OPTIONS.items():
            highs.setOptionValue(name, value)
        stop = job.stop
        highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(stop.is_set()))
        count = len(choices.gains)
        # Once the marks are whole numbers, the best offers are too.
        highs.addVars(count, np.zeros(count), np.ones(count))
        offers = np.arange(count, dtype=np.int32)
        highs.changeColsCost(count, offers, -choices.gains)
        starts = np.flatnonzero(choices.firsts).astype(np.int32)
        ones = np.ones(len(starts))
        highs.addRows(len(starts), 0 * ones, ones, count, starts, offers, np.ones(count))

    def forbid(self, labels: Ints) -> bool:
        """Add the constraints that these entities break. False if there is none, or no room."""
        choices, size = self._choices, self._choices.constraints.size
        new = {key: mark for key, mark in self._broken(labels) if key not in self._marks}
        if not new or 2 * len(choices.gains) * (len(self._marks) + len(new)) > _MOST_ROWS:
            return False
        offers = np.flatnonzero(choices.ends[:, 0] != choices.ends[:, 1])
        for mark in new.values():
            lower, upper = np.zeros(size), np.ones(size)
            lower[mark.has], upper[mark.lacks] = 1, 0
            columns = np.column_stack(
                [offers, self._add_binaries(lower, upper)[choices.ends[offers]]]
            )
            self._add_rows(columns, [1, 1, -1], 1)
            self._add_rows(columns, [1, -1, 1], 1)
        self._marks |= new
        for number in {mark.limited for mark in new.values() if mark.limited is not None}:
            counted = np.flatnonzero([mark.limited == number for mark in self._marks.values()])
            columns = len(choices.gains) + size * counted + np.arange(size)[:, None]
            self._add_rows(
                columns, [1] * len(counted), choices.constraints.exclusions[number].limit
            )
        return True

    def solve(self, start: Flags) -> tuple[Flags | None, float, str | None]:
        """The best offers that were found, a bound on their sum, and why HiGHS failed if it did."""
        highs, labels = self._highs, self._choices.labels(start)
        marked = (np.isin(labels, labels[mark.has]) for mark in self._marks.values())
        values = np.concatenate([start, *marked]).astype(float)
        highs.setSolution(len(values), np.arange(len(values), dtype=np.int32), values)
        highs.setOptionValue("time_limit", min(self._job.seconds_left, 1e6))
        highs.run()
        failure, solution = failure_of(highs), highs.getSolution()
        if failure or not solution.value_valid:
            return None, np.inf, failure
        taken = np.array(solution.col_value[: len(start)]) > 0.5
        if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
            return taken, self._choices.value(taken), None
        return taken, -highs.getInfo().mip_dual_bound, None

    def _broken(self, labels: Ints) -> Iterator[tuple[Hashable, _Mark]]:
        constraints = self._choices.constraints
        for pair in constraints.cannot_link[together(labels, constraints.cannot_link)]:
            yield ("pair", *pair.tolist()), _Mark(pair[:1], pair[1:])
        for number, exclusion in enumerate(constraints.exclusions):
            members, classes = exclusion.members, exclusion.classes
            for entity in exclusion.broken_in(labels):
                kinds = np.unique(classes[labels[members] == entity]).tolist()
                # With a limit of 1, parting all classes but one from the rest parts that one too.
                for kind in kinds[:-1] if exclusion.limit == 1 else kinds:
                    alike, others = members[classes == kind], members[classes != kind]
                    if exclusion.limit == 1:
                        yield (number, kind), _Mark(alike, others)
                    else:
                        yield (number, kind), _Mark(alike, others[:0], number)

    def _add_binaries(self, lower: Floats, upper: Floats) -> np.ndarray:
        highs, count = self._highs, len(lower)
        columns = highs.getNumCol() + np.arange(count, dtype=np.int32)
        highs.addVars(count, lower, upper)
        kinds = np.full(count, int(highspy.HighsVarType.kInteger), dtype=np.uint8)
        highs.changeColsIntegrality(count, columns, kinds)
        return columns

    def _add_rows(self, columns: Ints, signs: list[int], most: int) -> None:
        """For each row of `columns`, their sum with these signs is at most `most`."""
        count, width = columns.shape
        self._highs.addRows(
            count,
            np.full(count, -np.inf),
            np.full(count, float(most)),
            columns.size,
            width * np.arange(count, dtype=np.int32),
            columns.ravel().astype(np.int32),
            np.tile(np.array(signs, dtype=float), count),
        )
