"""Klenner's model written out in PuLP: a variable for every pair, three rows for every triple."""

import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from coref_core.errors import CorefError
from coref_core.graph import Floats, Ints, as_pairs, components
from coref_core.job import Job
from coref_core.solvers import multicut
from coref_core.solvers.instance import summed
from coref_core.solvers.problem import Problem, Solution

MOST_MENTIONS = 120


def build(
    problem: Problem, pairs: Ints, gains: Floats, *, transitivity: bool = True
) -> tuple[Any, dict[tuple[int, int], Any]]:
    """The model and its variables. It holds the constraints on pairs, not those on entities."""
    import pulp

    size = problem.size
    if size > MOST_MENTIONS:
        rows = size * (size - 1) * (size - 2) // 2
        raise CorefError(
            f"The textbook model takes at most {MOST_MENTIONS} mentions. "
            f"For these {size} it would have {rows:,} rows."
        )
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
    for i, j, k in combinations(range(size), 3) if transitivity else ():
        ij, jk, ik = joined[i, j], joined[j, k], joined[i, k]
        model += ij + jk - ik <= 1
        model += ik + jk - ij <= 1
        model += ij + ik - jk <= 1
    return model, joined


def as_lp(problem: Problem, pairs: Ints, gains: Floats, *, transitivity: bool) -> bytes:
    model, _ = build(problem, pairs, gains, transitivity=transitivity)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.lp")
        model.writeLP(str(path))
        return path.read_bytes()


def solve(problem: Problem, pairs: Ints, gains: Floats, job: Job) -> Solution:
    import highspy
    import pulp

    if problem.needs or any(exclusion.limit > 1 for exclusion in problem.exclusions):
        raise CorefError("The textbook model holds no rule on whole entities. Switch those off.")
    model, joined = build(problem, pairs, gains)
    if gains.any() and job.seconds_left > 0:
        solver = pulp.HiGHS(msg=False, gapRel=0, timeLimit=min(job.seconds_left, 1e6))
        model.solve(solver)
        if model.solverModel.getModelStatus() == highspy.HighsModelStatus.kOptimal:
            # Pairs without a gain may be joined for nothing, so only links count.
            kept = [
                (i, j) for i, j in pairs[gains > 0].tolist() if (joined[i, j].value() or 0) > 0.5
            ]
            labels = components(problem.size, np.vstack([as_pairs(kept), problem.must_link]))
            return Solution(labels, "optimal", 0.0)
    return multicut.solve(problem, pairs, gains, job)
