"""A run's integer program in the text's own words: for one conflict, or for the whole text.

The program of a conflict has a few of its mentions. Each of them stands also for the mentions that
hang on it in the result, so the solver's partition is one of its solutions, and none is better if
the solver found the optimum.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import Ints, together
from coref_core.explain.inequalities import Row, on_demand
from coref_core.explain.paths import links_away
from coref_core.explain.subproblem import Subproblem, holding_pairs, numbered
from coref_core.explain.violations import Violations, nearest_forbidden
from coref_core.pipeline.run import Run
from coref_core.support.job import Job

_MOST_MENTIONS = 6


class Variable(NamedTuple):
    """Whether two mentions are linked. It may stand for several pairs, and this is the strongest.

    `gain` is what they add to the objective. Of the variables of one `chooser`, one at most is 1.
    """

    first: int
    second: int
    gain: float
    chooser: int | None


@dataclass(frozen=True, eq=False)
class Program:
    """Maximise the variables' gains.

    `groups` label the mentions that move as one, or are -1, and `names` has a mention for each
    group. The `choices` allow a mention one antecedent, and the `paths` keep forbidden pairs apart.
    `ones` are the variables that are 1 in the solver's partition. `optimum` is the best sum, or
    None if time ran out before all the paths that it takes were found.
    """

    run: Run
    groups: Ints
    names: list[int]
    variables: list[Variable]
    choices: list[Row[int]]
    paths: list[Row[int]]
    ones: set[int]
    optimum: float | None

    def ends(self, number: int) -> tuple[int, int]:
        """The names of the two groups that a variable joins, in reading order."""
        first, second = sorted(self.names[self.groups[end]] for end in self.variables[number][:2])
        return first, second

    @property
    def value(self) -> float:
        """The objective of the solver's partition."""
        return sum(self.variables[number].gain for number in self.ones)

    def violation_of(self, row: Row[int]) -> tuple[int, int] | None:
        """The forbidden pair that a path's links would join, if that is why it has a row."""
        if row.minus:
            return None
        places = [place for number in row.plus for place in self.ends(number)]
        i, j = (place for place in places if places.count(place) == 1)
        return nearest_forbidden(self.run.problem, self.groups, i, j)


def obstacle(run: Run) -> str | None:
    """Why the run has no integer program, if it has none."""
    if not run.solver.obeys_rules:
        return f"The solver {run.solver.name} has no objective. Choose ilp or relax."
    if not run.options["transitivity"]:
        return "With transitivity off there is no program to solve: forbidden links are dropped."
    return None


def program_of(run: Run, groups: Ints, names: list[int], job: Job | None = None) -> Program:
    """The program between `groups` of mentions. It leaves out demands on whole entities."""
    part = Subproblem.of(run, groups)
    variables = _variables(part)
    pairs = np.array([variable[:2] for variable in variables], dtype=np.int64).reshape(-1, 2)
    gains = np.array([variable.gain for variable in variables])
    by_chooser: dict[int, list[int]] = {}
    for number, variable in enumerate(variables):
        if variable.chooser is not None:
            by_chooser.setdefault(variable.chooser, []).append(number)
    choices = [Row(tuple(numbers), (), 1) for numbers in by_chooser.values()]
    exclusions = tuple(e for e in part.constraints.exclusions if e.limit == 1)
    constraints = replace(part.constraints, exclusions=exclusions)
    rounds = on_demand(constraints, groups[pairs], gains, choices, job)
    ones = set(np.flatnonzero(together(run.after, pairs)).tolist())
    for row in choices:
        ones -= set(sorted(ones.intersection(row.plus), key=lambda number: -gains[number])[1:])
    paths = [row for solved in rounds for row in solved.added]
    optimum = None if rounds[-1].added else float(gains[rounds[-1].taken].sum())
    return Program(run, groups, names, variables, choices, paths, ones, optimum)


def _variables(part: Subproblem) -> list[Variable]:
    """One for all the pairs between two groups, but apart from those, one for each choice."""
    ends = [tuple(sorted(pair)) for pair in part.groups[part.pairs].tolist()]
    order = np.argsort(-np.abs(part.gains), kind="stable").tolist()
    choosers: list[int | None] = [None] * len(order)
    if part.choosers is not None:
        best = {(int(part.choosers[offer]), ends[offer]): offer for offer in reversed(order)}
        counts = np.bincount([chooser for chooser, _ in best], minlength=len(part.groups))
        order = sorted(best.values(), key=lambda offer: -part.gains[offer])
        choosers = [chooser if counts[chooser] > 1 else None for chooser in part.choosers.tolist()]
    alike: dict[object, list[int]] = {}
    for offer in order:
        alike.setdefault((choosers[offer], ends[offer]), []).append(offer)
    variables = []
    for offers in alike.values():
        (first, second), gain = part.pairs[offers[0]].tolist(), float(part.gains[offers].sum())
        variables.append(Variable(first, second, gain, choosers[offers[0]]))
    return sorted((v for v in variables if v.gain), key=lambda v: (v.second, v.first))


def conflict_program(run: Run, i: int, j: int, job: Job | None = None) -> Program:
    """The program of the mentions that decide a violation."""
    required, holds = run.problem.required(), holding_pairs(run)
    names: dict[int, int] = {}
    for place in _deciding(run, i, j):
        if len(names) < _MOST_MENTIONS:
            names.setdefault(int(required[place]), place)
    nearest = links_away(run.graph.size, required[holds], list(names))[1][required]
    return program_of(run, numbered(nearest, nearest >= 0), [names[k] for k in sorted(names)], job)


def _deciding(run: Run, i: int, j: int) -> Iterator[int]:
    """The mentions of a violation, with those that matter most first."""
    path = Violations(run, run.before).explain(min(i, j), max(i, j)).path
    cuts = [step for step in path if run.after[step.start] != run.after[step.end]]
    at_cuts = [place for step in cuts for place in step[:2]]
    yield from (i, j, *at_cuts)
    holds = run.objective.pulling(run.after)
    for place in at_cuts:  # What it went with, or else what went with it.
        pairs = holds[(holds == place).any(axis=1)]
        best_first = np.lexsort((-run.gains_of(pairs), pairs[:, 1] != place))
        yield from pairs[best_first[:1]].ravel().tolist()
    for step in sorted(path, key=lambda step: step.score or 0):
        yield from step[:2]
