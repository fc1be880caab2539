"""What the solver was given for a pair: its score, its weight, and what it counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_core.data.display import counted, decimals, signed
from coref_core.data.graph import Flags, Floats, Graph, Ints, as_pairs, together
from coref_core.explain.counting import counting_of
from coref_core.explain.sentences import Sentence
from coref_core.pipeline.run import Run
from coref_core.rules.soft import soft_weights_of
from coref_core.scorers.protocol import Account
from coref_core.scorers.votes import ScoredVotes, ballot
from coref_core.solvers.positive_edges import groups, ranks_in_groups

STATES = (
    "A link is kept or cut, and a second choice in place of cut links counts as kept. A spare "
    "pair passes the threshold but is not among its mention's best few, or its two groups lack "
    "cohesion. A rejected one does not pass. A rule or a correction holds a tied pair to be "
    "one entity."
)


class Weighed(NamedTuple):
    """A value for each pair, or NaN where there is none.

    Scores and weights include the `soft_weights`. `gains` are what the solver counts if the
    pair shares an entity; a forbidden pair has none.
    """

    soft_weights: Floats
    scores: Floats
    weights: Floats
    gains: Floats
    states: list[str]


def weighed(run: Run, pairs: Ints) -> Weighed:
    problem, edges = run.problem, run.graph.find(pairs)

    def of(values: Floats) -> Floats:
        found = np.full(len(pairs), np.nan)
        found[edges >= 0] = values[edges[edges >= 0]]
        return found

    soft = Graph(problem.size, problem.soft_pairs, problem.soft_weights)
    soft_weights = np.append(problem.soft_weights, np.nan)[soft.find(pairs)]
    forbidden, gains = problem.forbids(pairs), np.full(len(pairs), np.nan)
    if run.solver.obeys_rules:
        gains[~forbidden] = run.gains_of(pairs[~forbidden])
    states = np.select([forbidden, _are_tied(run, pairs)], ["forbidden", "tied"], "rejected")
    states[edges >= 0] = edge_states(run, edges[edges >= 0])
    return Weighed(
        soft_weights,
        of(run.graph.scores),
        np.where(edges >= 0, of(problem.weights), soft_weights),
        gains,
        states.tolist(),
    )


def edge_states(run: Run, edges: Sequence[int] | np.ndarray) -> list[str]:
    """Each is forbidden, tied, kept, cut, spare (above the threshold but no link) or rejected."""
    problem, pairs = run.problem, run.graph.pairs[edges]
    links = problem.positive[edges] | np.isin(edges, run.solution.second_choices)
    kept = together(run.after, pairs)
    cases = {
        "forbidden": problem.forbids(pairs),
        # A baseline ignores the tie, so what it did with the link is what there is to tell.
        "tied": _are_tied(run, pairs) & (run.solver.obeys_rules | ~links),
        "kept": links & kept,
        "cut": links,
        "spare": problem.weights[edges] > 0,
    }
    return list(np.select(list(cases.values()), list(cases), "rejected").tolist())


def _are_tied(run: Run, pairs: Ints) -> Flags:
    codes = np.array([run.graph.size, 1])
    return np.isin(pairs @ codes, run.problem.must_link @ codes)


def soft_terms(run: Run, i: int, j: int) -> list[tuple[str, float]]:
    """Each soft rule that changes the pair's weight, and by how much."""
    terms = []
    for rule in run.rules:
        pairs, amounts = soft_weights_of([rule], run.plain.graph)
        terms += [(rule.name, float(amount)) for amount in amounts[(pairs == (i, j)).all(axis=1)]]
    return terms


def describe(run: Run, i: int, j: int, would_be: float | None) -> list[Sentence]:
    """The first sentence leads from the score to the verdict. `would_be` is the model's score."""
    edge, terms = int(run.graph.find(as_pairs([i, j]))[0]), soft_terms(run, i, j)
    soft = "".join(f" The soft rule “{name}” adds {signed(amount)}." for name, amount in terms)
    if edge < 0:
        said = "The pair has no score."
        if would_be is not None:
            said = (
                "The pair has no score: the earlier mention is not among the later one's "
                f"candidates. The model would give it {would_be:.2f}."
            )
        weight = sum(amount for _, amount in terms)
        said += f"{soft} That makes its weight {signed(weight)}." if terms else ""
    else:
        weight = run.problem.weights[edge]
        said = _scored(run, i, j, edge, soft)
    if isinstance(run.scored, ScoredVotes):
        said += f" {ballot(run.source, run.mentions[i].id, run.mentions[j].id)}"
    counts = _count(run, i, j, weight) if edge >= 0 or terms else None
    return [[said], [counts]] if counts else [[said]]


def _scored(run: Run, i: int, j: int, edge: int, soft: str) -> str:
    """From the score of an edge, whoever gave it, to whether it is a link."""
    weighing, score = run.scored.weighing, run.graph.scores[edge]
    digits = decimals(score - run.options["threshold"])
    corrector = run.corrected.new_scores.sources.get((i, j))
    said = weighing.told(
        Account(
            source=corrector or run.scored.source,
            strength=weighing.shown(run.plain.graph.strengths[edge], digits),
            plain_weight=signed(run.plain.weights[edge]),
            soft=soft,
            score=f"{score:.{digits}f}",
            weight=signed(run.problem.weights[edge]),
            verdict=_verdict(run, edge, digits),
        )
    )
    if corrector and edge < len(run.scored.graph.scores):
        said += f" Before that, it had {weighing.shown(run.scored.graph.strengths[edge])}."
    return said


def _verdict(run: Run, edge: int, digits: int) -> str:
    threshold = run.options["threshold"]
    if run.problem.weights[edge] <= 0:
        return f"not above the threshold of {threshold:.{digits}f}, so it is no link"
    passes = f"above the threshold of {threshold:.{digits}f}"
    if threshold == 1:  # No score gets above that, but a soft rule can lift a weight above zero.
        passes = "which passes the threshold by its weight"
    if run.problem.positive[edge]:
        return f"{passes}, so it is a link"
    return f"{passes}, but {_why_spare(run, edge)}"


def _why_spare(run: Run, edge: int) -> str:
    graph, cohesion = run.graph, run.options["cohesion"]
    passing = run.problem.weights > 0
    rank = ranks_in_groups(graph, passing, cohesion)[edge]
    if rank >= 0:
        most = run.options["antecedents"]
        best = "antecedent" if most == 1 else f"{most} antecedents"
        return (
            f"it is no link: only a mention's best {best}{' in its group' if cohesion else ''} "
            f"can be, and this is number {rank + 1}"
        )
    sides = np.sort(groups(graph, passing, cohesion)[graph.pairs])
    between = graph.scores[(sides == sides[edge]).all(axis=1)]
    return (
        f"it is no link: over {counted(len(between), 'pair')}, the two mentions' groups score "
        f"{between.mean():.2f} on average, which is not above the cohesion of {cohesion:.2f}"
    )


def _count(run: Run, i: int, j: int, weight: float) -> str | None:
    pair, solver = as_pairs([i, j]), f"The solver {run.solver.name}"
    if run.solver.is_plugin:
        return None
    if not run.solver.obeys_rules:
        return f"{solver} looks only at links." if run.graph.find(pair)[0] < 0 else None
    if run.problem.forbids(pair)[0]:
        return None
    if gain := run.gains_of(pair)[0]:
        return f"{solver} {counting_of(run).count(i, j, gain)}"
    if weight and run.solver.name == "relax":
        return f"{solver} prunes this edge, so it counts nothing."
    return f"{solver} counts nothing for it, either way."
