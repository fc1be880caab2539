"""The two integer programs: Klenner's repair model, and the log-loss model over all pairs."""

from collections.abc import Callable

import numpy as np

from coref_core.data.graph import Floats, Graph, Ints, RankedGraph, components, log_odds
from coref_core.solvers import antecedents, multicut, textbook
from coref_core.solvers.instance import summed
from coref_core.solvers.problem import TRANSITIVITY, Objective, Problem, Solution, Solver
from coref_core.solvers.second_choice import with_second_choices
from coref_core.support.job import Job
from coref_core.support.options import Option, Values

OBJECTIVE = Option(
    name="objective",
    label="Objective",
    help="With “klenner”, keep the links with the greatest sum of scores. With “antecedents”, give "
    "each mention one antecedent, with the greatest sum of log-odds. Several links a mention, "
    "negative weights, the window and the textbook model all imply “klenner”. Each model brings "
    "its own default.",
    default="klenner",
    choices=("klenner", "antecedents"),
)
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
    "that scores over half the threshold, or for a ranker over the threshold. Each model brings "
    "its own default.",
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
_AT_EVEN_ODDS = 4.0  # There, a step in probability is four steps in log-odds.


def _with_unscored(problem: Problem, gains: Floats, scale: float = 1.0) -> Objective:
    counted, (unscored, weights) = gains != 0, problem.unscored()
    pairs = np.vstack([problem.graph.pairs[counted], unscored])
    return Objective(
        *summed(problem.size, pairs, np.concatenate([gains[counted], scale * weights]))
    )


def _nudged_edges(problem: Problem) -> tuple[Ints, Floats]:
    if not len(problem.soft_pairs):
        return np.zeros(0, dtype=np.int64), problem.soft_weights
    edges = problem.graph.find(problem.soft_pairs)
    return edges[edges >= 0], problem.soft_weights[edges >= 0]


def _repair_objective(problem: Problem, options: Values) -> Objective:
    """Klenner's objective, in which a link that is kept gains its score.

    Soft rules can raise a gain beyond 1, or make a pair cost its weight.
    """
    scores, weights = problem.graph.scores, problem.weights
    against = np.minimum(weights, 0) if options["negative_weights"] else 0
    gains = np.where(problem.positive, scores, against)
    edges, soft_weights = _nudged_edges(problem)
    opposed = edges[(soft_weights < 0) & (weights[edges] <= 0)]
    gains[opposed] = weights[opposed]
    if problem.plain_graph:
        full = (scores[edges] == 1) & problem.positive[edges]
        gains[edges[full]] = np.maximum(problem.plain_graph.scores[edges] + soft_weights, 1)[full]
    return _with_unscored(problem, gains)


def _log_loss_objective(problem: Problem, options: Values) -> Objective:
    """The objective over all pairs: least log loss, or greatest log-odds inside entities."""
    scores = (problem.plain_graph or problem.graph).scores
    gains = log_odds(scores) - log_odds(options["threshold"])
    # A soft rule may take a score to 0, whose log-odds would make it a hard one. So the gain
    # changes in proportion to the weight instead.
    edges, soft_weights = _nudged_edges(problem)
    before = (problem.weights[edges] - soft_weights).round(9)
    rates = np.full(len(edges), _AT_EVEN_ODDS)
    np.divide(gains[edges], before, out=rates, where=gains[edges] * before > 0)
    gains[edges] = rates * problem.weights[edges]
    return _with_unscored(problem, gains, scale=_AT_EVEN_ODDS)


def _solving(
    objective: Callable[[Problem, Values], Objective],
) -> Callable[[Problem, Values, Job], Solution]:
    def solve(problem: Problem, options: Values, job: Job) -> Solution:
        sought = objective(problem, options)
        pairs, gains = sought.pairs, sought.gains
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


def chooses_antecedents(graph: Graph, options: Values) -> bool:
    """Whether `ilp` gives each mention one antecedent, and does not solve Klenner's model."""
    if isinstance(graph, RankedGraph):
        return True
    needs_klenner = any(options[option.name] for option in (NEGATIVE_WEIGHTS, WINDOW, TEXTBOOK))
    is_asked_for = options["objective"] == "antecedents" and options["antecedents"] == 1
    return is_asked_for and not needs_klenner


def _objective(problem: Problem, options: Values) -> Objective:
    chooses = chooses_antecedents(problem.graph, options)
    return (antecedents.objective if chooses else _repair_objective)(problem, options)


def _solve(problem: Problem, options: Values, job: Job) -> Solution:
    chooses = chooses_antecedents(problem.graph, options)
    return (antecedents.solve if chooses else _repair)(problem, options, job)


ILP = Solver(
    name="ilp",
    help="Cuts the cheapest set of links that leaves no violation (Klenner 2007).",
    solve=_solve,
    objective=_objective,
    options=(TRANSITIVITY, OBJECTIVE, NEGATIVE_WEIGHTS, SECOND_CHOICE, WINDOW, TEXTBOOK),
)
ILP_ALL_PAIRS = Solver(
    name="ilp-all-pairs",
    help="Finds the likeliest partition, counting every scored pair for or against.",
    solve=_solving(_log_loss_objective),
    objective=_log_loss_objective,
    options=(TRANSITIVITY, WINDOW, TEXTBOOK),
)
