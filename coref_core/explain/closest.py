"""The closest calls: the mentions that would go elsewhere after the least change of weight."""

from typing import NamedTuple

import numpy as np

from coref_core.data.graph import Flags, Floats, Ints, RankedGraph, log_odds, rank_within, together
from coref_core.explain.repairs import LEAST_RIVAL_SCORE
from coref_core.explain.sentences import Sentence
from coref_core.pipeline.run import Run
from coref_core.solvers.antecedents import AntecedentObjective


class Call(NamedTuple):
    """A pair that is only just together, or only just apart.

    `margin` is by how much the mention's choice beat the next best, which is another entity or
    none. It is in the solver's unit: log-odds where a mention takes one antecedent, else weight.
    """

    first: int
    second: int
    margin: float
    words: Sentence


def closest_calls(run: Run, limit: int = 5) -> list[Call]:
    """The decisions that would cost least to reverse, and that no constraint has made."""
    graph, weights, after = run.graph, _weights(run), run.after
    inside = together(after, graph.pairs)
    chosen = _best_edges(run, inside)
    rivals = _best_edges(run, ~inside & ~run.problem.forbids(graph.pairs))
    held = np.append(weights, 0)[chosen].clip(0)
    if not isinstance(run.objective, AntecedentObjective):  # Every link of a mention holds it.
        links = inside & run.problem.positive
        held = np.maximum(held, np.bincount(graph.anaphors[links], weights[links], graph.size))
    offered = np.append(weights, -np.inf)[rivals]
    margins = held - np.where(chosen >= 0, offered.clip(0), offered)
    required = run.problem.required()
    is_tied = np.bincount(required)[required] > 1
    is_likely = np.append(graph.scores, 0)[rivals] >= LEAST_RIVAL_SCORE
    # Where the rival is better than the choice, something else than their weights has decided.
    is_open = (margins >= 0) & np.where(chosen >= 0, (held > 0) & ~is_tied, is_likely)
    calls: list[Call] = []
    for place in np.flatnonzero(is_open)[np.argsort(margins[is_open], kind="stable")].tolist():
        if len(calls) >= limit:
            break
        rival = int(rivals[place]) if chosen[place] < 0 or offered[place] > 0 else -1
        if rival < 0 or _may_follow(run, place, rival, alone=chosen[place] >= 0):
            calls.append(_call(run, place, int(chosen[place]), rival, float(margins[place])))
    return calls


def _weights(run: Run) -> Floats:
    """Each edge's lead over the threshold, in the unit that the solver adds up."""
    if isinstance(run.objective, AntecedentObjective) and not isinstance(run.graph, RankedGraph):
        return run.graph.log_odds - log_odds(run.options["threshold"])
    return run.problem.weights


def _best_edges(run: Run, among: Flags) -> Ints:
    """Each mention's best edge to an antecedent among the flagged ones, or -1."""
    edges = np.flatnonzero(among)
    anaphors = run.graph.anaphors[edges]
    firsts = rank_within(anaphors, run.problem.weights[edges], run.graph.pairs[edges, 0]) == 0
    best = np.full(run.graph.size, -1)
    best[anaphors[firsts]] = edges[firsts]
    return best


def _may_follow(run: Run, place: int, edge: int, *, alone: bool) -> bool:
    """Whether a mention may go where an edge leads, `alone` or with its entity."""
    target, labels = run.after[run.graph.other_end(place, edge)], run.after.copy()
    labels[place if alone else run.after == run.after[place]] = target
    return target not in run.problem.broken_in(labels)


def _call(run: Run, place: int, chosen: int, rival: int, margin: float) -> Call:
    def told(edge: int) -> Sentence:
        return [run.graph.other_end(place, edge), f" ({run.graph.scores[edge]:.2f})"]

    if chosen < 0:
        words = [place, " starts a new entity, but could go with ", *told(rival)]
    elif rival < 0:
        words = [place, " goes with ", *told(chosen), ", but could start a new entity"]
    else:
        words = [place, " goes with ", *told(chosen), ", but could go with ", *told(rival)]
    first, second = run.graph.pairs[chosen if rival < 0 else rival].tolist()
    return Call(first, second, margin, words)
