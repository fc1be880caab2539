"""What would happen if two mentions were forced together or apart."""

from typing import NamedTuple

import numpy as np

from coref_core.data.corrections import Correction, Corrections
from coref_core.data.display import counted
from coref_core.data.graph import together
from coref_core.errors import CorefError
from coref_core.explain.counting import counting_of
from coref_core.explain.moves import moved_places
from coref_core.explain.sentences import Sentence, listed
from coref_core.pipeline.run import Run
from coref_core.pipeline.stages import solve
from coref_core.rules import cited
from coref_core.rules.constraints import AppliedCorrection, AppliedRule
from coref_core.support.job import Job

_LISTED = 12


class Alternative(NamedTuple):
    """A run with further corrections, and how it differs from the run without them.

    `moved` are places. `loss` is how much less its objective is. `overruled` names the rules that
    had to give way. `obeyed` is false if two mentions stayed together although they were parted.
    """

    run: Run
    moved: list[int]
    loss: float
    overruled: list[str]
    obeyed: bool


def what_if(run: Run, i: int, j: int, *, joined: bool, job: Job) -> Alternative:
    """Solve again with two mentions forced together or apart."""
    check_obeys(run, "force a pair")
    forced = Corrections(pairs=(Correction(run.mentions[i].id, run.mentions[j].id, joined),))
    other = solve(run.prepared, run.corrections + forced, job)
    loss = loss_of(run, other)
    obeyed = bool(other.after[i] == other.after[j]) == joined
    moved = moved_places(run, run.after, other.after)
    return Alternative(other, moved, loss, overruled_in(other, run), obeyed)


def check_obeys(run: Run, purpose: str) -> None:
    """Raise `CorefError` unless the run's solver takes constraints, which `purpose` needs."""
    if not run.solver.obeys_rules:
        lack = "need not obey constraints" if run.solver.is_plugin else "takes no constraints"
        raise CorefError(f"{run.solver.name} {lack}. Choose ilp or relax to {purpose}.")


def loss_of(run: Run, other: Run) -> float:
    """How much less the objective of `run` counts for the partition of `other`."""
    return run.objective.value(run.after) - run.objective.under(other.problem).value(other.after)


def overruled_in(other: Run, run: Run) -> list[str]:
    """The rules that bind less in `other` than in `run`, or of which it breaks a tie."""
    reach = {rule.name: rule.reach for rule in other.binding}

    def is_overruled(rule: AppliedRule) -> bool:
        ties = np.sort(rule.finding.ties)
        kept = together(other.after, ties[run.ties.find(ties) >= 0]).all()
        return reach[rule.name] < rule.reach or not kept

    rules = (rule for rule in run.binding if not isinstance(rule, AppliedCorrection))
    return [rule.name for rule in rules if rule.name in reach and is_overruled(rule)]


def overridden(run: Run) -> list[str]:
    """The rules that gave way to the run's corrections, with a forbidden pair or with a tie."""
    names = list(run.constrained.gave_way)
    if run.corrections and run.solver.obeys_rules:
        groups = run.constrained.problem.required()
        for rule in (rule for rule in run.binding if not isinstance(rule, AppliedCorrection)):
            ties = np.sort(rule.finding.ties)
            broken = ties[~together(groups, ties) & ~together(run.after, ties)]
            if len(broken) and (run.prepared.ties.find(broken) >= 0).any():
                names.append(rule.name)
    return list(dict.fromkeys(names))


def describe_outcome(run: Run, outcome: Alternative, *, joined: bool) -> list[Sentence]:
    """Sentences on what forcing a pair would cost and change."""
    moved, forced = outcome.moved, f"Forced {'together' if joined else 'apart'}"
    sentences: list[Sentence] = []
    if not outcome.obeyed:
        forced = "Even so"
        sentences.append(
            [
                "With transitivity off they cannot be forced apart: forbidding the pair acts only "
                "on its own edge, and the others would still join them."
            ]
        )
        if not moved:
            return [*sentences, ["Nothing would move."]]
    sentences.append(
        [
            f"{forced}, {counted(len(moved), 'mention')} would move: ",
            *listed(moved[:_LISTED]),
            " and more." if len(moved) > _LISTED else ".",
        ]
    )
    sentences.append([_cost(run, outcome)])
    if outcome.overruled:
        rules = "rules" if len(outcome.overruled) > 1 else "rule"
        named = " and ".join(map(cited, outcome.overruled))
        sentences.append([f"This overrules the {rules} {named}."])
    if any(s.status == "time_limit" or s.failure for s in (run.solution, outcome.run.solution)):
        sentences.append(["The solver did not finish, so some of this may not be due to the pair."])
    return sentences


def _cost(run: Run, outcome: Alternative) -> str:
    amount = f"{abs(outcome.loss):.2f}"
    # Only here is the sum over the pairs inside entities all that the solver seeks.
    if run.solution.relaxed is None and run.options["transitivity"] and not run.problem.needs:
        change = f"{'loses' if outcome.loss > 0 else 'gains'} {amount}"
        return f"The objective {'stays the same' if amount == '0.00' else change}."
    change = f"{amount} {'less' if outcome.loss > 0 else 'more'}"
    pairs = counting_of(run).COUNTED
    return f"{pairs} would count {'the same' if amount == '0.00' else change}."
