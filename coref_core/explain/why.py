"""Why two mentions are together or apart, and how a mention's antecedents rank."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import as_pairs
from coref_core.explain.decision import holding_path, why_apart, why_tied, why_together
from coref_core.explain.paths import Step
from coref_core.explain.sentences import Sentence
from coref_core.explain.weights import describe, edge_states, soft_terms
from coref_core.pipeline.run import Run
from coref_core.scorers.protocol import Attribution, Evidence
from coref_core.support.lazy import cached_property

_VISIBLE = 0.005


class Antecedent(NamedTuple):
    """An earlier mention that was scored against this one, and what became of the pair."""

    place: int
    score: float
    state: str


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why two mentions, `i` before `j`, are together or apart. Each part is worked out on demand.

    `outcome` and `path` tell what the solver did. `score` and `evidence` tell what it was given,
    and take a pass of the model over the text.
    """

    run: Run
    i: int
    j: int

    @property
    def together(self) -> bool:
        return bool(self.run.after[self.i] == self.run.after[self.j])

    @cached_property
    def path(self) -> list[Step]:
        return holding_path(self.run, self.i, self.j) if self.together else []

    @cached_property
    def outcome(self) -> list[Sentence]:
        """The first sentence is the verdict."""
        if self.together:
            return why_together(self.run, self.i, self.j, self.path)
        return why_apart(self.run, self.i, self.j)

    @cached_property
    def _attribution(self) -> Attribution | None:
        return self.run.scored.explain(self.i, self.j) if self.run.scored.explain else None

    @cached_property
    def score(self) -> list[Sentence]:
        pair, attribution = (self.run, self.i, self.j), self._attribution
        if attribution is None:
            return describe(*pair, None)
        return describe(*pair, attribution.score) + _staleness(*pair, attribution)

    @cached_property
    def evidence(self) -> list[Evidence]:
        return _terms(self.run, self.i, self.j, self._attribution) if self._attribution else []

    @property
    def first_pass(self) -> list[Evidence]:
        return self._attribution.first_pass if self._attribution else []

    @property
    def unit(self) -> str:
        """That of `evidence`, or "" without any."""
        return self._attribution.unit if self._attribution else ""


def antecedents(run: Run, place: int) -> list[Antecedent]:
    """A mention's candidate antecedents, best first."""
    graph = run.graph
    edges = graph.candidates_of(place)
    return list(
        map(
            Antecedent,
            graph.other_ends(place, edges),
            graph.scores[edges].tolist(),
            edge_states(run, edges),
        )
    )


def explain(run: Run, i: int, j: int) -> Explanation:
    return Explanation(run, min(i, j), max(i, j))


def placement(run: Run, place: int) -> list[Sentence]:
    """Where a mention went, and by which pair."""
    if tied := why_tied(run, place):
        return tied
    entity = np.flatnonzero(run.after == run.after[place])
    for candidate in antecedents(run, place):
        if candidate.state == "kept":
            return [[place, " goes with ", candidate.place, f" ({candidate.score:.2f})."]]
    if len(entity) == 1:
        return [[place, " is the only mention of its entity."]]
    role = "the first" if entity[0] == place else "one"
    return [[place, f" is {role} of {len(entity):,} mentions of its entity."]]


def _terms(run: Run, i: int, j: int, attribution: Attribution) -> list[Evidence]:
    """Learned rules are in units of weight, so theirs add up to the weight that the pair has."""
    is_the_models = (i, j) not in run.corrected.new_scores.sources
    if attribution.unit != "weight" or run.graph.find(as_pairs([i, j]))[0] < 0 or not is_the_models:
        return attribution.evidence
    terms = list(attribution.evidence)
    weight = run.scored.weighing.weights(np.array([attribution.score]), run.options["threshold"])[0]
    if abs(rest := float(weight - sum(term.amount for term in terms))) > _VISIBLE:
        bounded = not 1e-12 < attribution.score < 1 - 1e-12
        terms.append(
            Evidence(
                "", "the threshold, and a score's bounds" if bounded else "the threshold", rest
            )
        )
    return terms + [
        Evidence("", f"the soft rule “{name}”", amount) for name, amount in soft_terms(run, i, j)
    ]


def _staleness(run: Run, i: int, j: int, attribution: Attribution) -> list[Sentence]:
    edge = run.scored.graph.find(as_pairs([i, j]))[0]
    if edge < 0 or abs(attribution.score - run.scored.graph.scores[edge]) <= _VISIBLE:
        return []
    return [
        [
            "The model's score is from before the mentions around it were edited. "
            f"The terms below are for the present ones, and come to {attribution.score:.2f}."
        ]
    ]
