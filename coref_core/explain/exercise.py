"""How a student's partition compares with the constraints and the optimum."""

from typing import NamedTuple

from coref_core.data.display import counted
from coref_core.data.graph import Ints, together
from coref_core.explain.moves import moved_places
from coref_core.explain.violations import Unmet, Violations
from coref_core.pipeline.correcting import CORRECTION
from coref_core.pipeline.run import Run
from coref_core.pipeline.stages import solve
from coref_core.support.job import Job

_EQUAL = 0.005  # Pages print two decimals.


class Judgement(NamedTuple):
    """What an answer breaks, its objective `value` and the solver's `best`, and where they differ.

    `missing` are the ties, must-links and demands on entities that the ILP meets and it does not.
    `is_proved` if the solver's partition is known to be the optimum.
    """

    broken: Violations
    missing: list[Unmet]
    value: float
    best: float
    is_proved: bool
    differing: list[int]

    @property
    def is_consistent(self) -> bool:
        return not len(self.broken) and not self.missing

    @property
    def is_optimal(self) -> bool:
        return self.is_consistent and self.value > self.best - _EQUAL

    def verdict(self) -> str:
        """Whether the answer is allowed, in a sentence."""
        faults = [f"has {counted(len(self.broken), 'violation')}"] if len(self.broken) else []
        if self.missing:
            faults.append(f"lacks {counted(len(self.missing), 'required link')}")
        if faults:
            return f"Your answer {' and '.join(faults)}."
        if not self.is_optimal:
            return "Your answer breaks no rule, but a better one exists."
        praise = "is optimal" if self.is_proved else "the ILP found none better"
        return f"Your answer breaks no rule, and {praise}."

    def distance(self) -> str:
        """How far it is from the optimum, without giving that away."""
        best = "the optimum" if self.is_proved else "the best that the ILP found"
        gap = self.best - self.value
        if abs(gap) < _EQUAL:
            said = f"It is worth {self.value:.2f}, as much as {best}."
        else:
            side = "less" if gap > 0 else "more"
            said = f"It is worth {self.value:.2f}, which is {abs(gap):.2f} {side} than {best}."
            if gap < 0 and not self.is_consistent:
                said += " But only answers that break no rule compete."
        if self.differing:
            said += f" The ILP places {counted(len(self.differing), 'mention')} otherwise."
        return said


def judge(run: Run, labels: Ints, job: Job | None = None) -> Judgement:
    """Judge `labels` (mentions,) by the ILP under the run's rules and corrections."""
    name = run.solver.name if run.solver.name == "ilp-all-pairs" else "ilp"
    if name != run.solver.name or not run.options["transitivity"] or run.options["window"]:
        prepared = run.prepared.with_solver(name, transitivity=True, textbook=False, window=0)
        run = solve(prepared, run.corrections, job)
    broken, excused = Violations(run, labels), Violations(run, run.after).unmet
    required = run.constrained.required
    missing = [unmet for unmet in broken.unmet if unmet not in excused]
    for i, j in required[~together(labels, required)].tolist():
        reason = f"{run.quoted(i)} and {run.quoted(j)} are given as one entity."
        missing.append(Unmet(j, CORRECTION, reason, i))
    return Judgement(
        broken,
        missing,
        run.objective.value(labels),
        run.objective.value(run.after),
        run.solution.status == "optimal",
        moved_places(run, run.after, labels),
    )
