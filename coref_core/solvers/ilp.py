"""The two integer programs: Klenner's repair model, and the log-loss model over all pairs."""

from collections.abc import Callable

import numpy as np
from scipy.special import logit

from coref_core.graph import Floats, Ints, components
from coref_core.job import Job
from coref_core.options import Option, Values
from coref_core.solvers import multicut, textbook
from coref_core.solvers.instance import summed
from coref_core.solvers.problem import TRANSITIVITY, Problem, Solution, Solver
from coref_core.solvers.second_choice import with_second_choices

NEGATIVE_WEIGHTS = Option(
    name="negative_weights",
    label="Negative weights",
    help="Count the pairs below the threshold against an entity, each by how far below it is.",
    default=False,
)
SECOND_CHOICE = Option(
    name="second_choice",
    label="Second choice",
    help="A mention whose links are all cut joins its best antecedent that the rules allow, if "
    "that scores over half the threshold. Each model brings its own default.",
    default=False,
)
WINDOW = Option(
    name="window",
    label="Moving window",
    help="Solve this many mentions at a time and carry the decisions over. 0 solves all at once.",
    default=0,
    minimum=0,
    maximum=5000,
    step=10,
)
TEXTBOOK = Option(
    name="textbook",
    label="Textbook model",
    help="Write out three inequalities for every triple of mentions. The same optimum, found "
    f"far more slowly, for at most {textbook.MOST_MENTIONS} mentions.",
    default=False,
)
_SURE = 1e-6  # Scores of 0 and 1 would have infinite log-odds.


def _with_nudges(problem: Problem, gains: Floats, scale: float = 1.0) -> tuple[Ints, Floats]:
    counted = gains != 0
    return summed(
        problem.size,
        np.vstack([problem.graph.pairs[counted], problem.nudged]),
        np.concatenate([gains[counted], scale * problem.nudges]),
    )


def _repair_objective(problem: Problem, options: Values) -> tuple[Ints, Floats]:
    against = np.minimum(problem.weights, 0) if options["negative_weights"] else 0
    return _with_nudges(problem, np.where(problem.links, problem.graph.scores, against))


def _log_loss_objective(problem: Problem, options: Values) -> tuple[Ints, Floats]:
    """Minimising the log loss is maximising the log-odds of the pairs kept together."""
    log_odds = logit(problem.graph.scores.clip(_SURE, 1 - _SURE))
    balance = logit(np.clip(options["threshold"], _SURE, 1 - _SURE))
    # At even odds, a step in probability is four steps in log-odds.
    return _with_nudges(problem, log_odds - balance, scale=4)


def _solving(
    objective: Callable[[Problem, Values], tuple[Ints, Floats]],
) -> Callable[[Problem, Values, Job], Solution]:
    def solve(problem: Problem, options: Values, job: Job) -> Solution:
        pairs, gains = objective(problem, options)
        if not options["transitivity"]:
            kept = pairs[(gains > 0) & ~problem.forbids(pairs)]
            labels = components(problem.size, np.vstack([kept, problem.must_link]))
            return Solution(labels, "optimal", 0.0)
        if options["textbook"]:
            return textbook.solve(problem, pairs, gains, job)
        return multicut.solve(problem, pairs, gains, job, window=options["window"])

    return solve


def _repair(problem: Problem, options: Values, job: Job) -> Solution:
    solution = _solving(_repair_objective)(problem, options, job)
    if not (options["second_choice"] and options["transitivity"]):
        return solution
    objective = _repair_objective(problem, options)
    return with_second_choices(problem, objective, solution, options["threshold"] / 2)


ILP = Solver(
    name="ilp",
    help="Cuts the cheapest set of links that leaves no violation (Klenner 2007).",
    solve=_repair,
    objective=_repair_objective,
    options=(TRANSITIVITY, NEGATIVE_WEIGHTS, SECOND_CHOICE, WINDOW, TEXTBOOK),
)
ILP_ALL_PAIRS = Solver(
    name="ilp-all-pairs",
    help="Finds the likeliest partition, counting every scored pair for or against.",
    solve=_solving(_log_loss_objective),
    objective=_log_loss_objective,
    options=(TRANSITIVITY, WINDOW, TEXTBOOK),
)
