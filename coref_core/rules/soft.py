"""Soft rules, which add to the weights of pairs before any link is chosen."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from coref_core.data.graph import Floats, Graph, Ints, as_pairs, components, together
from coref_core.rules.constraints import AppliedRule
from coref_core.scorers.protocol import DECIMALS, Weighing
from coref_core.solvers.instance import summed
from coref_core.solvers.problem import Problem, unlike


def soft_weights_of(rules: Iterable[AppliedRule], graph: Graph) -> tuple[Ints, Floats]:
    """The pairs whose weight the soft rules change, and by how much in all.

    A rule's weight goes on the pairs that it would forbid, and the opposite on those that it needs
    or that its ties join. It can favour only pairs with a score, as no other can become a link.
    """
    pairs, amounts = [as_pairs()], [np.zeros(0)]
    for rule in rules:
        if rule.weight:
            by_class = graph.pairs[unlike(rule.finding.exclusions, graph.pairs, graph.size)]
            tied = graph.pairs[together(components(graph.size, rule.finding.ties), graph.pairs)]
            for found, amount in (
                ([rule.finding.pairs, by_class], rule.weight),
                ([tied, *_best_partners(rule, graph)], -rule.weight),
            ):
                listed = np.vstack(found)
                listed = listed[graph.find(listed) >= 0] if amount > 0 else listed
                pairs.append(summed(graph.size, listed, np.ones(len(listed)))[0])
                amounts.append(np.full(len(pairs[-1]), amount))
    soft_pairs, soft_weights = summed(graph.size, np.vstack(pairs), np.concatenate(amounts))
    soft_weights = soft_weights.round(DECIMALS)
    return soft_pairs[soft_weights != 0], soft_weights[soft_weights != 0]


def _best_partners(rule: AppliedRule, graph: Graph) -> Iterator[Ints]:
    for need in rule.finding.needs:
        edges = graph.edges_at(need.mention)
        edges = edges[np.isin(graph.pairs[edges].sum(axis=1) - need.mention, need.partners)]
        if len(edges):
            yield graph.pairs[edges[[graph.strengths[edges].argmax()]]]


def soften(problem: Problem, soft_pairs: Ints, soft_weights: Floats, weighing: Weighing) -> Problem:
    """The problem with changed weights, and the scores that go with them. Its links stay."""
    if not len(soft_pairs):
        return problem
    edges = problem.graph.find(soft_pairs)
    edges, amounts = edges[edges >= 0], soft_weights[edges >= 0]
    weights = problem.weights.copy()
    weights[edges] = (weights[edges] + amounts).round(DECIMALS)
    return replace(
        problem,
        graph=problem.graph.shifted(edges, amounts, weighing.shifted),
        weights=weights,
        soft_pairs=soft_pairs,
        soft_weights=soft_weights,
        plain_graph=problem.graph,
    )
