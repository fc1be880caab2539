"""Choosing a model's default options on documents that its pair scorer has not seen."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coref_core.evaluation import scores_from
from coref_core.evaluation.metrics import count
from coref_core.graph import Graph
from coref_core.job import Job
from coref_core.rules import RULES
from coref_core.rules.base import HARD
from coref_core.rules.constraints import Applied, constrain
from coref_core.scoring.pairs import Pairs
from coref_core.scoring.scorers import Scorer
from coref_core.settings import Settings
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import Problem
from coref_core.training.examples import Example

# Each is tried in turn with the best of those before it.
_SEARCH = (
    ("ilp", "threshold", (0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2)),
    ("ilp", "antecedents", (3, 2, 4)),
    ("relax", "pruning", (6, 2, 4, 10)),
    ("relax", "reorder", (False, True)),
)
_WORTH_A_CHANGE = 0.001


def tune(
    scorer: Scorer, examples: Sequence[Example], singletons: bool, job: Job, fixed: dict[str, Any]
) -> dict[str, Any]:
    """The options with the best CoNLL F1, counting detected mentions twice as much as given."""
    chosen = {name: values[0] for _, name, values in _SEARCH} | fixed
    cases = [_Case(scorer, example, singletons) for example in examples]
    for step, (solver, name, values) in enumerate(_SEARCH):
        best = -1.0
        for tried, value in enumerate(() if name in fixed else values):
            job.checkpoint("Tuning", (step + tried / len(values)) / len(_SEARCH))
            options = Settings().values(chosen | {name: value})
            quality = (
                _quality(cases, solver, options, True) * 2 / 3
                + _quality(cases, solver, options, False) / 3
            )
            if quality > best + _WORTH_A_CHANGE:
                best, chosen[name] = quality, value
    return chosen


class _Case:
    def __init__(self, scorer: Scorer, example: Example, singletons: bool) -> None:
        self.example, self._scorer, self._least = example, scorer, 1 if singletons else 2
        table = example.table
        scores = scorer.scores(Pairs(table, example.pairs)) if len(example.pairs) else np.zeros(0)
        self._graph = Graph(len(table), example.pairs, scores)
        defaults = Settings().values({})
        self._rules = [
            Applied(name, rule.find(table.analysis, defaults), lambda i, j: "")
            for name, rule in RULES.items()
            if rule.default == HARD
        ]

    def counts(self, solver: str, options: dict[str, Any]) -> Any:
        graph, analysis = self._graph, self.example.table.analysis
        weights = self._scorer.weights(graph.scores, options["threshold"])
        links = (weights > 0) & (graph.ranks < options["antecedents"])
        problem, _ = constrain(
            Problem(graph=graph, weights=weights, links=links, kinds=self.example.table.kind),
            self._rules,
        )
        labels = SOLVERS[solver].solve(problem, options, Job().within(2)).labels
        document = analysis.parse.document
        key = [
            [document.mention(id).spans for id in e]
            for e in (document.partition.entities if document.partition else ())
        ]
        response = [
            [analysis.mentions[p].spans for p in np.flatnonzero(labels == label)]
            for label in np.unique(labels)
        ]
        return count(key, [entity for entity in response if len(entity) >= self._least])


def _quality(cases: list[_Case], solver: str, options: dict[str, Any], detected: bool) -> float:
    return scores_from(
        case.counts(solver, options) for case in cases if case.example.detected == detected
    ).conll
