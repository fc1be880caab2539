"""The ILP in which each mention chooses one antecedent, or none.

The best choices have the greatest sum of log-odds among those whose entities break no constraint.
Without a conflict, that is every mention's first choice. With one, the solver gives up the
decisions that the scorer was least sure of, or that have a good second choice.
"""

from dataclasses import dataclass, replace

import numpy as np

from coref_core.data.graph import (
    Flags,
    Floats,
    Ints,
    RankedGraph,
    as_pairs,
    components,
    log_odds,
    together,
)
from coref_core.solvers.choice_program import Choices, best_choices
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import meet_needs
from coref_core.solvers.problem import Objective, Problem, Solution
from coref_core.solvers.second_choice import with_second_choices
from coref_core.support.job import Job
from coref_core.support.options import Values

_LEAST_GAIN = 1e-3  # Of a pair that a caller has made a link in spite of its weight.


def offers(problem: Problem, options: Values) -> tuple[Ints, Floats]:
    """The edges that a mention may choose, by mention and best first, and what each gains.

    They are its links and, with `second_choice`, some pairs that rank lower. A ranker says itself
    what having no antecedent is worth. For other scores, it counts as a pair that scores half the
    threshold.
    """
    graph, offered = problem.graph, problem.positive.copy()
    is_ranked = isinstance(graph, RankedGraph)
    gains = problem.weights if is_ranked else graph.log_odds - log_odds(options["threshold"] / 2)
    if options["second_choice"]:
        first_link = np.full(graph.size, len(gains))
        np.minimum.at(first_link, graph.anaphors[offered], graph.ranks[offered])
        lower = np.flatnonzero(~offered & (gains > 0) & (graph.ranks > first_link[graph.anaphors]))
        offered[lower if is_ranked else _best_rivals(problem, lower)] = True
    edges = np.flatnonzero(offered)
    edges = edges[np.lexsort((graph.ranks[edges], graph.anaphors[edges]))]
    return edges, np.where(gains[edges] > 0, gains[edges], _LEAST_GAIN)


def _best_rivals(problem: Problem, edges: Ints) -> Ints:
    """Of these edges, each mention's best into another entity than the one that its link leads to.

    More offers mend no more passages, and their many equal optima take seconds to rule out.
    """
    graph = problem.graph
    edges = edges[~together(problem.closure(), graph.pairs[edges])]
    edges = edges[np.argsort(graph.ranks[edges], kind="stable")]
    return edges[np.unique(graph.anaphors[edges], return_index=True)[1]]


@dataclass(frozen=True, eq=False)
class AntecedentObjective(Objective):
    """An objective in which only each mention's best allowed pair inside its entity counts.

    `edges`, `anaphors` and `allowed` have an entry for each pair, by mention and best first.
    """

    edges: Ints
    anaphors: Ints
    allowed: Flags

    def counted(self, labels: Ints) -> Flags:
        chosen = np.zeros(len(self.gains), dtype=bool)
        chosen[_firsts(self.anaphors, together(labels, self.pairs) & self.allowed)] = True
        return chosen

    def under(self, problem: Problem) -> "AntecedentObjective":
        return replace(self, allowed=~problem.forbids(self.pairs))

    def chosen(self, labels: Ints) -> Ints:
        """The edge that each mention takes in this partition."""
        return self.edges[self.counted(labels)]


def objective(problem: Problem, options: Values) -> AntecedentObjective:
    """The objective over the antecedents that `offers` gives."""
    edges, gains = offers(problem, options)
    pairs, anaphors = problem.graph.pairs[edges], problem.graph.anaphors[edges]
    return AntecedentObjective(pairs, gains, edges, anaphors, ~problem.forbids(pairs))


def _firsts(anaphors: Ints, among: Flags) -> Ints:
    """The index of each anaphor's first pair among those that are flagged."""
    places = np.flatnonzero(among)
    return places[np.unique(anaphors[places], return_index=True)[1]]


def solve(problem: Problem, options: Values, job: Job) -> Solution:
    """Choose each mention's antecedent, so that the entities break no constraint.

    Without transitivity, a mention passes over only the antecedents forbidden to itself.
    """
    offered = objective(problem, options)
    edges, gains = offered.edges[offered.allowed], offered.gains[offered.allowed]
    taken = np.zeros(len(edges), dtype=bool)
    taken[_firsts(problem.graph.anaphors[edges], ~taken)] = True
    solution = Solution(_entities(problem, edges[taken]), "optimal", 0.0)
    if options["transitivity"]:
        solution = _with_needs(problem, _consistent(problem, edges, gains, taken, job))
    chosen = offered.chosen(solution.labels)
    idle = (name for name in ("negative_weights", "window", "textbook") if options[name])
    solution = replace(
        solution,
        second_choices=tuple(chosen[~problem.positive[chosen]].tolist()),
        warnings=tuple(f"the option {name} does not apply to ranking scores." for name in idle),
    )
    if isinstance(problem.graph, RankedGraph) or not (
        options["second_choice"] and options["transitivity"]
    ):
        return solution
    # Joining never lowers this objective, so no pair weighs against it.
    return with_second_choices(
        problem, Objective(as_pairs(), np.zeros(0)), solution, options["threshold"] / 2
    )


def _entities(problem: Problem, edges: Ints) -> Ints:
    return components(problem.size, np.vstack([problem.graph.pairs[edges], problem.must_link]))


def _consistent(problem: Problem, edges: Ints, gains: Floats, firsts: Flags, job: Job) -> Solution:
    """Choose again in each region where the first choices break a constraint, smallest first."""
    graph, taken = problem.graph, firsts.copy()
    labels, regions = _entities(problem, edges[firsts]), _entities(problem, edges)
    conflicted = np.unique(regions[np.isin(labels, problem.broken_in(labels))])
    groups = components(problem.size, problem.must_link)
    constraints = Instance.of(problem, as_pairs(), np.zeros(0))
    sizes = np.bincount(regions)[conflicted]
    outcomes, done = [], 0
    for region in conflicted[np.argsort(sizes, kind="stable")]:
        job.report("Solving", done / sizes.sum())
        inside = regions == region
        to = np.full(problem.size, -1)
        to[inside] = np.unique(groups[inside], return_inverse=True)[1]
        local = inside[graph.anaphors[edges]]
        choices = Choices(
            constraints.mapped(to),
            to[graph.pairs[edges[local]]],
            np.unique(graph.anaphors[edges[local]], return_inverse=True)[1],
            gains[local],
        )
        # One hard region must leave time for the larger ones after it.
        share = min(1.0, 3 * inside.sum() / (sizes.sum() - done))
        found = best_choices(choices, job.within(share * job.seconds_left))
        taken[local] = found.taken
        outcomes.append(found)
        done += inside.sum()
    labels = _entities(problem, edges[taken])
    if not (shortfall := sum(outcome.shortfall for outcome in outcomes)):
        return Solution(labels, "optimal", 0.0)
    gap = float(shortfall / (gains[taken].sum() + shortfall))
    status = "time_limit" if any(outcome.late for outcome in outcomes) else "done"
    failure = next((outcome.failure for outcome in outcomes if outcome.failure), None)
    return Solution(labels, status, gap, failure=failure)


def _with_needs(problem: Problem, solution: Solution) -> Solution:
    """Join entities to meet the problem's needs. The result is then not proved the best."""
    unmet = [need for need in problem.needs if not need.is_met(solution.labels)]
    if not unmet:
        return solution
    instance = Instance.of(problem, as_pairs(), np.zeros(0))
    instance = instance.with_needs(problem, unmet, np.arange(problem.size))
    status = "done" if solution.status == "optimal" else solution.status
    return replace(solution, labels=meet_needs(instance, solution.labels), status=status, gap=None)
