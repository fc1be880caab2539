"""The exact solver for one connected instance, by cutting planes in one HiGHS model."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import highspy
import numpy as np

from coref_core.data.graph import Floats, Ints
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import greedy
from coref_core.solvers.separation import TOLERANCE, Inequality, Separator
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

_PROVED = 1e-6
_ROWS_A_ROUND = 3000
_SLOW_SIMPLEX = 5000  # Variables.


class BoundedPartition(NamedTuple):
    """A partition of an instance, with a bound on its distance from the optimum.

    `shortfall` bounds how much more the optimum could gain; 0 once it is proved. `late` if time ran
    out. `failure` is set if HiGHS gave up for another reason.
    """

    labels: Ints
    shortfall: float
    late: bool = False
    failure: str | None = None


def failure_of(highs: highspy.Highs) -> str | None:
    """Why the last run found no optimum, unless that was a time limit or a stop."""
    status, known = highs.getModelStatus(), highspy.HighsModelStatus
    if status in (known.kOptimal, known.kTimeLimit, known.kInterrupt):
        return None
    return highs.modelStatusToString(status).lower()


def solve_exactly(instance: Instance, job: Job) -> BoundedPartition:
    """Minimise the gain that is cut, adding only the inequalities that a solution breaks.

    Every partition that is kept along the way is consistent, so time may run out at any point.
    """
    search = _Search(instance, job)
    seen: set[Inequality] = set()
    cut = (search.costs < 0).astype(float)
    while search.best_cost - search.bound > _PROVED and job.seconds_left > 0:
        found = takewhile(lambda _: job.seconds_left > 0, search.separator.broken(cut))
        broken = [row for row in dict.fromkeys(found) if row not in seen]
        if job.seconds_left == 0:  # The search was cut short, so finding nothing proves nothing.
            break
        if broken:
            broken = sorted(broken, key=lambda row: len(row.plus))[:_ROWS_A_ROUND]
            seen.update(broken)
            search.add(broken)
        elif search.integer or (np.abs(cut - cut.round()) < TOLERANCE).all():
            search.accept(cut)
            break
        else:
            search.go_integer()
        solved = search.run()
        if solved is None:
            break
        cut = solved
        if search.integer or not broken or len(broken) < 20 or job.seconds_left < 1:
            search.round(cut)
    shortfall = search.best_cost - search.bound
    if shortfall <= _PROVED:
        return BoundedPartition(search.best_labels, 0.0)
    return BoundedPartition(search.best_labels, shortfall, search.failure is None, search.failure)


class _Search:
    """The state of one cutting-plane search: the HiGHS model, its bound and the best partition."""

    def __init__(self, instance: Instance, job: Job) -> None:
        self._instance, self._job = instance, job
        self.failure: str | None = None
        self.separator = Separator(instance, job)
        # An unmet need costs more than everything else together.
        penalty = np.abs(instance.gains).sum() + instance.bridge_costs.sum() + 1
        slack_costs = np.full(len(instance.needs), penalty)
        self.costs = np.concatenate([instance.gains, -instance.bridge_costs, slack_costs])
        self.bound = float(self.costs[self.costs < 0].sum())
        self.integer = False
        self.best_cost = np.inf
        self._consider(*greedy(instance))
        self._columns = np.arange(len(self.costs), dtype=np.int32)

    @cached_property
    def _highs(self) -> highspy.Highs:
        highs, count, stop = highspy.Highs(), len(self.costs), self._job.stop
        for name, value in (("output_flag", False), ("mip_rel_gap", 0.0), ("presolve", "off")):
            highs.setOptionValue(name, value)
        highs.addVars(count, np.zeros(count), np.ones(count))
        highs.changeColsCost(count, self._columns, self.costs)
        highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(stop.is_set()))
        if count > _SLOW_SIMPLEX:  # The question is put at every pivot, which a small model feels.
            highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(stop.is_set()))
        return highs

    def add(self, rows: list[Inequality]) -> None:
        sizes = [len(row.plus) + len(row.minus) for row in rows]
        columns = [column for row in rows for column in (*row.plus, *row.minus)]
        signs = [sign for row in rows for sign in [1.0] * len(row.plus) + [-1.0] * len(row.minus)]
        self._highs.addRows(
            len(rows),
            np.array([row.bound for row in rows], dtype=float),
            np.full(len(rows), np.inf),
            len(columns),
            np.cumsum([0, *sizes[:-1]], dtype=np.int32),
            np.array(columns, dtype=np.int32),
            np.array(signs),
        )

    def go_integer(self) -> None:
        self.integer = True
        kinds = np.full(len(self.costs), int(highspy.HighsVarType.kInteger), dtype=np.uint8)
        self._highs.changeColsIntegrality(len(kinds), self._columns, kinds)
        self._highs.setOptionValue("presolve", "choose")

    def run(self) -> Floats | None:
        """The optimum under the rows so far, or None if time ran out or HiGHS failed."""
        highs = self._highs
        # The simplex counts its limit from the model's first run; branch and bound from this one.
        spent = 0.0 if self.integer else highs.getRunTime()
        highs.setOptionValue("time_limit", spent + min(self._job.seconds_left, 1e6))
        if self.integer:
            highs.setSolution(len(self._columns), self._columns, self._best_cut)
        highs.run()
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            self.failure, bound = failure_of(highs), highs.getInfo().mip_dual_bound
            if self.integer and not self.failure and np.isfinite(bound):
                self.bound = max(self.bound, bound)
            return None
        self.bound = max(self.bound, highs.getObjectiveValue())
        return np.array(highs.getSolution().col_value)

    def accept(self, cut: Floats) -> None:
        """Take a whole-numbered solution that breaks nothing: it is the optimum."""
        first = len(self._instance.pairs)
        bought = np.flatnonzero(cut[first : len(self.separator.ends)] < 0.5)
        self._consider(self.separator.labels(cut), bought.tolist())
        self.bound = self.best_cost

    def round(self, cut: Floats) -> None:
        """Merge greedily, guided by the fractional solution."""
        gains = self._instance.gains
        guided = np.abs(gains) * (1 - 2 * cut[: len(gains)]) + 0.1 * gains
        labels, bought = greedy(replace(self._instance, gains=guided))
        if not self._instance.needs:
            labels = greedy(self._instance.mapped(labels))[0][labels]
        self._consider(labels, bought)

    def _consider(self, labels: Ints, bought: list[int]) -> None:
        instance = self._instance
        unbought = np.ones(len(instance.bridges))
        unbought[bought] = 0
        apart = labels[instance.pairs[:, 0]] != labels[instance.pairs[:, 1]]
        cut = np.concatenate(
            [apart, unbought, [not need.is_met(labels) for need in instance.needs]]
        )
        if (cost := float(self.costs @ cut)) < self.best_cost - 1e-12:
            self.best_labels, self.best_cost, self._best_cut = labels, cost, cut
