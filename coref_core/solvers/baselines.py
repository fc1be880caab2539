"""The baseline solvers, which form entities from the links and ignore the constraints."""

from collections.abc import Callable

import numpy as np

from coref_core.data.graph import Flags, Floats, components, rank_within
from coref_core.solvers.problem import Problem, Solution, Solver
from coref_core.support.job import Job
from coref_core.support.options import Values


def _following(name: str, help: str, follows: Callable[[Problem], Flags]) -> Solver:
    def solve(problem: Problem, options: Values, job: Job) -> Solution:
        return Solution(components(problem.size, problem.graph.pairs[follows(problem)]))

    return Solver(name=name, help=f"{help} Ignores hard rules.", solve=solve, follows=follows)


def _one_antecedent(problem: Problem, preference: Floats) -> Flags:
    pairs, followed = problem.graph.pairs[problem.positive], problem.positive.copy()
    followed[problem.positive] = (
        rank_within(
            problem.graph.anaphors[problem.positive], preference[problem.positive], pairs[:, 0]
        )
        == 0
    )
    return followed


CLOSURE = _following("closure", "Follows every link.", lambda problem: problem.positive.copy())
CLOSEST_FIRST = _following(
    "closest-first",
    "Keeps each mention's link to its closest antecedent.",
    lambda problem: _one_antecedent(problem, np.zeros(len(problem.weights))),
)
BEST_FIRST = _following(
    "best-first",
    "Keeps each mention's link to its likeliest antecedent.",
    lambda problem: _one_antecedent(problem, -problem.graph.ranks.astype(float)),
)
