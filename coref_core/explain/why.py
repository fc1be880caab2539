"""Why two mentions are together or apart, and how a mention's antecedents rank."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import as_pairs
from coref_core.explain.decision import holding_path, why_apart, why_together
from coref_core.explain.paths import Step
from coref_core.explain.sentences import Sentence
from coref_core.explain.weights import describe, edge_states, soft_terms
from coref_core.pipeline.run import Run
from coref_core.scorers.protocol import Attribution, Evidence

_VISIBLE = 0.005


class Antecedent(NamedTuple):
    """An earlier mention that was scored against this one, and what became of the pair."""

    place: int
    score: float
    strength: float
    state: str


@dataclass(frozen=True)
class Explanation:
    """Why two mentions are together or apart. `unit` is that of `evidence`, or "" without any.

    `score` and `evidence` tell what the solver was given; `outcome` and `path` what it did.
    """

    together: bool
    score: list[Sentence]
    evidence: list[Evidence]
    outcome: list[Sentence]
    path: list[Step]
    first_pass: list[Evidence]
    unit: str


def antecedents(run: Run, place: int) -> list[Antecedent]:
    """Best first."""
    graph = run.graph
    edges = graph.edges_at(place)
    edges = edges[graph.anaphors[edges] == place]
    edges = edges[np.argsort(graph.ranks[edges])]
    return list(
        map(
            Antecedent,
            (graph.pairs[edges].sum(axis=1) - place).tolist(),
            graph.scores[edges].tolist(),
            graph.strengths[edges].tolist(),
            edge_states(run, edges),
        )
    )


def explain(run: Run, i: int, j: int) -> Explanation:
    i, j = sorted((i, j))
    attribution = run.scored.explain(i, j) if run.scored.explain else None
    score = describe(run, i, j, attribution.score if attribution else None)
    evidence, first_pass, unit = [], [], attribution.unit if attribution else ""
    if attribution:
        score += _staleness(run, i, j, attribution)
        evidence, first_pass = _terms(run, i, j, attribution), attribution.first_pass
    if run.after[i] != run.after[j]:
        return Explanation(False, score, evidence, why_apart(run, i, j), [], first_pass, unit)
    path = holding_path(run, i, j)
    return Explanation(True, score, evidence, why_together(run, i, j, path), path, first_pass, unit)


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
