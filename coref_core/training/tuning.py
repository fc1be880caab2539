"""Choosing a model's default options on documents that its pair scorer has not seen."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coref_core.data.graph import Floats, Graph
from coref_core.evaluation import scores_from
from coref_core.evaluation.metrics import count
from coref_core.pipeline.settings import Settings
from coref_core.rules import RULES
from coref_core.rules.base import HARD
from coref_core.rules.constraints import AppliedRule, constrain
from coref_core.scorers.classifier import PairClassifier
from coref_core.solvers import SOLVERS
from coref_core.solvers.positive_edges import choose_positive
from coref_core.solvers.problem import Problem
from coref_core.support.job import Job
from coref_core.training.examples import Example

Search = Sequence[tuple[str, str, Sequence[Any], int]]
"""Solver, option, values, and on every how many documents they are tried.

Each option is tried in turn with the best of those before it.
"""

CLASSIC_SEARCH: Search = (
    ("ilp", "threshold", (0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2), 1),
    ("ilp", "antecedents", (3, 2, 4), 1),
    ("relax", "pruning", (6, 2, 4, 10), 1),
    ("relax", "reorder", (False, True), 1),
)
NEURAL_SEARCH: Search = (
    ("ilp", "threshold", (0.45, 0.4, 0.5, 0.35), 1),
    ("relax", "pruning", (6, 2, 4, 10), 5),
    ("relax", "reorder", (False, True), 5),
)
NEURAL_OPTIONS = {
    "objective": "antecedents",
    "antecedents": 1,
    "second_choice": True,
    "tie_certainty": 0.97,
}
_WORTH_A_CHANGE = 0.001


class TuningSet:
    """Documents whose pairs are `scored` already, to be solved under the default rules."""

    def __init__(
        self, classifier: PairClassifier, scored: Sequence[tuple[Example, Floats]], singletons: bool
    ) -> None:
        self._cases = [_Case(classifier, example, scores, singletons) for example, scores in scored]

    def tune(self, search: Search, fixed: dict[str, Any], job: Job) -> dict[str, Any]:
        """The options with the best CoNLL F1, counting detected mentions twice as much as given."""
        chosen = {name: values[0] for _, name, values, _ in search} | fixed
        for step, (solver, name, values, every) in enumerate(search):
            best = -1.0
            for tried, value in enumerate(() if name in fixed else values):
                job.checkpoint("Tuning", (step + tried / len(values)) / len(search))
                conll = self.conll(solver, chosen | {name: value}, every)
                quality = conll["detected"] * 2 / 3 + conll["given"] / 3
                if quality > best + _WORTH_A_CHANGE:
                    best, chosen[name] = quality, value
        return chosen

    def conll(self, solver: str, chosen: dict[str, Any], every: int = 1) -> dict[str, float]:
        options = Settings().values(chosen)
        result = {}
        for label, detected in (("given", False), ("detected", True)):
            cases = [case for case in self._cases if case.example.detected == detected]
            result[label] = scores_from(c.counts(solver, options) for c in cases[::every]).conll
        return result


class _Case:
    """One example with its scores and the rules' findings."""

    def __init__(
        self, classifier: PairClassifier, example: Example, scores: Floats, singletons: bool
    ) -> None:
        self.example, self._classifier, self._least = example, classifier, 1 if singletons else 2
        table = example.table
        self._graph = Graph(len(table), example.pairs, scores)
        defaults = Settings().values({})
        self._rules = [
            AppliedRule(name, rule.find(table.analysis, defaults), lambda i, j: "")
            for name, rule in RULES.items()
            if rule.default == HARD
        ]

    def counts(self, solver: str, options: dict[str, Any]) -> Any:
        graph, analysis = self._graph, self.example.table.analysis
        weights = self._classifier.weights(graph.scores, options["threshold"])
        positive = choose_positive(graph, weights > 0, options)
        problem = constrain(
            Problem(graph=graph, weights=weights, positive=positive, kinds=self.example.table.kind),
            self._rules,
            options["tie_certainty"],
        ).problem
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
