"""What would happen if two mentions were forced together or apart."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coref_core.errors import CorefError
from coref_core.explain.changes import changes
from coref_core.graph import Ints, as_pairs, components, together
from coref_core.job import Job
from coref_core.rules.constraints import constrain
from coref_core.run import Run
from coref_core.solvers import SOLVERS


class Outcome(NamedTuple):
    """`loss` is what the solver's objective gives up. `gave_way` names the rules overruled."""

    labels: Ints
    moved: list[int]
    loss: float
    gave_way: list[str]
    status: str


def force(run: Run, i: int, j: int, *, joined: bool, job: Job) -> Outcome:
    """Solve again with one more constraint, which outranks the rules as a correction does."""
    solver, start, pair = SOLVERS[run.settings.solver], run.unconstrained, as_pairs([i, j])
    if solver.objective is None:
        raise CorefError(
            f"{solver.name} takes no constraints. Choose ilp or relax to force a pair."
        )
    if joined:
        start = replace(start, must_link=np.vstack([start.must_link, pair]))
    else:
        start = replace(start, cannot_link=pair)
    stated = [rule.finding.pairs for rule in run.rules if rule.name == "cannot-link"]
    if together(
        components(start.size, start.must_link), np.vstack([start.cannot_link, *stated])
    ).any():
        raise CorefError("That would contradict the file's own must-links and cannot-links.")
    problem, gave_way = constrain(start, run.rules)
    options = {**run.options, "transitivity": run.options["transitivity"] or not joined}
    solution = solver.solve(problem, options, job)

    old, new = run.partition(run.after), run.partition(solution.labels)
    moved = sorted(run.places[id] for change in changes(old, new) for id in change.moved)
    pairs, gains = solver.objective(run.problem, run.options)
    loss = gains[together(run.after, pairs)].sum() - gains[together(solution.labels, pairs)].sum()
    return Outcome(solution.labels, moved, float(loss), gave_way, solution.status)
