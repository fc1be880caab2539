"""Klenner's model written out in PuLP: a variable for every pair, three rows for every triple."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import highspy
import numpy as np

from coref_core.data.graph import Floats, Ints, as_pairs, components
from coref_core.errors import CorefError
from coref_core.solvers import multicut
from coref_core.solvers.cutting_planes import failure_of
from coref_core.solvers.instance import summed
from coref_core.solvers.problem import Problem, Solution
from coref_core.solvers.second_process import in_second_process
from coref_core.support.job import Job

MOST_MENTIONS = 120
_QUICK_UP_TO = 15


def _check_size(size: int) -> None:
    if size > MOST_MENTIONS:
        rows = size * (size - 1) * (size - 2) // 2
        raise CorefError(
            f"The textbook model takes at most {MOST_MENTIONS} mentions. "
            f"For these {size} it would have {rows:,} rows."
        )


def build(problem: Problem, pairs: Ints, gains: Floats) -> tuple[Any, dict[tuple[int, int], Any]]:
    """The model and its variables. It holds the constraints on pairs, not those on entities."""
    import pulp

    size = problem.size
    _check_size(size)
    model = pulp.LpProblem("coreference", pulp.LpMaximize)
    every_pair = list(combinations(range(size), 2))
    joined = {(i, j): model.add_variable(f"C_{i}_{j}", cat="Binary") for i, j in every_pair}
    pairs, gains = summed(size, pairs, gains)
    model += pulp.lpSum(
        gain * joined[i, j] for (i, j), gain in zip(pairs.tolist(), gains.tolist(), strict=True)
    )
    listed = as_pairs(every_pair)
    for i, j in listed[problem.forbids(listed)].tolist():
        model += joined[i, j] == 0, f"apart_{i}_{j}"
    for i, j in np.unique(problem.must_link, axis=0).tolist():
        model += joined[i, j] == 1, f"together_{i}_{j}"
    for i, j, k in combinations(range(size), 3):
        ij, jk, ik = joined[i, j], joined[j, k], joined[i, k]
        model += ij + jk - ik <= 1
        model += ik + jk - ij <= 1
        model += ij + ik - jk <= 1
    return model, joined


def solve(problem: Problem, pairs: Ints, gains: Floats, job: Job) -> Solution:
    """Solve the textbook model. If it finds no optimum, the usual solver gets the time left."""
    if problem.needs or any(exclusion.limit > 1 for exclusion in problem.exclusions):
        raise CorefError("The textbook model holds no rule on whole entities. Switch those off.")
    _check_size(problem.size)
    answer = None
    if gains.any() and job.seconds_left > 0:
        job.report("Solving the textbook model", 0)
        work = partial(_optimum, problem, pairs, gains, job.seconds_left)
        try:
            # Neither PuLP nor HiGHS's presolve heeds a stop, and both can take a minute.
            answer = work() if problem.size <= _QUICK_UP_TO else in_second_process(work, job)
        except ChildProcessError as error:
            answer = str(error)
    if isinstance(answer, Solution):
        return answer
    solution = multicut.solve(problem, pairs, gains, job)
    return replace(solution, failure=answer) if answer else solution


def _optimum(problem: Problem, pairs: Ints, gains: Floats, seconds: float) -> Solution | str | None:
    """The solution, or why HiGHS failed, or None if time ran out."""
    import pulp

    model, joined = build(problem, pairs, gains)
    # PuLP 3 goes on to read a solution where a failure has left none.
    with suppress(LookupError):
        model.solve(pulp.HiGHS(msg=False, gapRel=0, timeLimit=min(seconds, 1e6)))
    if model.solverModel.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return failure_of(model.solverModel)
    # Pairs without a gain may be joined for nothing, so only links count.
    kept = [(i, j) for i, j in pairs[gains > 0].tolist() if (joined[i, j].value() or 0) > 0.5]
    labels = components(problem.size, np.vstack([as_pairs(kept), problem.must_link]))
    return Solution(labels, "optimal", 0.0)
