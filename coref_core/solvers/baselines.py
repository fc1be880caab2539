"""Ways to form entities that look at no rule."""

import numpy as np

from coref_core.graph import Floats, components, rank_within
from coref_core.job import Job
from coref_core.options import Values
from coref_core.solvers.problem import Problem, Solution, Solver


def _closure(problem: Problem, options: Values, job: Job) -> Solution:
    return Solution(problem.closure())


def _closest_first(problem: Problem, options: Values, job: Job) -> Solution:
    return _one_antecedent(problem, np.zeros(len(problem.weights)))


def _best_first(problem: Problem, options: Values, job: Job) -> Solution:
    return _one_antecedent(problem, problem.graph.scores)


def _one_antecedent(problem: Problem, preference: Floats) -> Solution:
    pairs = problem.graph.pairs[problem.links]
    ranks = rank_within(pairs[:, 1], preference[problem.links], pairs[:, 0])
    return Solution(components(problem.size, pairs[ranks == 0]))


CLOSURE = Solver(name="closure", help="Follows every link. Ignores the rules.", solve=_closure)
CLOSEST_FIRST = Solver(
    name="closest-first",
    help="Keeps each mention's link to its closest antecedent. Ignores the rules.",
    solve=_closest_first,
)
BEST_FIRST = Solver(
    name="best-first",
    help="Keeps each mention's link to its likeliest antecedent. Ignores the rules.",
    solve=_best_first,
)
