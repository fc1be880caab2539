"""Another antecedent for a mention whose links were all cut."""

from dataclasses import replace

import numpy as np

from coref_core.data.graph import together
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import Clusters
from coref_core.solvers.problem import Objective, Problem, Solution


def with_second_choices(
    problem: Problem, objective: Objective, solution: Solution, least: float
) -> Solution:
    """Join each such mention to its best antecedent above `least` that the constraints allow.

    No join lowers the objective, so an optimum stays one.
    """
    graph, labels = problem.graph, solution.labels
    anaphors = graph.pairs[:, 1]
    stranded = np.setdiff1d(anaphors[problem.positive], anaphors[together(labels, graph.pairs)])
    offers = np.flatnonzero(np.isin(anaphors, stranded) & (graph.scores > least))
    if not len(offers):
        return solution
    _, labels = np.unique(labels, return_inverse=True)
    entities = Clusters(Instance.of(problem, objective.pairs, objective.gains).mapped(labels))
    taken: dict[int, int] = {}
    for edge in offers[np.lexsort((graph.ranks[offers], anaphors[offers]))].tolist():
        anaphor = int(anaphors[edge])
        a, b = map(entities.find, labels[graph.pairs[edge]].tolist())
        if anaphor not in taken and entities.may_join(a, b) and entities.edges[a].get(b, 0) >= 0:
            entities.join(a, b)
            taken[anaphor] = edge
    choices = (*solution.second_choices, *taken.values())
    return replace(solution, labels=entities.labels()[labels], second_choices=choices)
