"""A solver from a user's function, which sees the problem as plain Python values."""

from collections.abc import Iterable
from functools import partial
from numbers import Integral

import numpy as np

from coref_core.data.graph import components, together
from coref_core.solvers.problem import Problem, Solution, Solver
from coref_core.support.job import Job
from coref_core.support.options import Values
from coref_core.support.plugin_code import Plugin, nonsense


def solver_from(plugin: Plugin) -> Solver:
    """Declare a plug-in's function as a solver."""
    return Solver(name=plugin.name, help=plugin.help, solve=partial(_solve, plugin))


def _solve(plugin: Plugin, problem: Problem, options: Values, job: Job) -> Solution:
    size, groups = problem.size, dict[int, set[int]]()
    for place, label in enumerate(components(size, problem.must_link).tolist()):
        groups.setdefault(label, set()).add(place)
    unscored, soft_weights = problem.unscored()
    pairs = np.vstack([problem.graph.pairs, unscored]).tolist()
    weights = dict(
        zip(map(tuple, pairs), np.append(problem.weights, soft_weights).tolist(), strict=True)
    )

    def allowed(mentions: Iterable[int]) -> bool:
        labels = np.arange(size)
        labels[list(mentions)] = size
        return not len(problem.broken_in(labels))

    labels = np.arange(size)  # A mention that is left out stays alone.
    job.report(f"Solving with {plugin.name}", 0)
    with plugin.blamed():
        entities = plugin.items(list(groups.values()), weights, allowed) if size else ()
        for label, entity in enumerate(entities, size):
            if not isinstance(entity, Iterable):
                raise nonsense(entity, "a set of mentions for each entity")
            for place in entity:
                if not isinstance(place, Integral) or not 0 <= int(place) < size:
                    raise nonsense(place, f"mentions as numbers from 0 to {size - 1}")
                if labels[int(place)] not in (place, label):
                    raise nonsense(entity, f"mention {place} in one entity only")
                labels[int(place)] = label
        for pair in problem.must_link[~together(labels, problem.must_link)].tolist():
            raise nonsense(tuple(pair), "them in one entity, as they are in one of its groups")
    return Solution(labels)
