from itertools import combinations

import numpy as np
import pytest

from coref_core.solvers import positive_edges
from harness.helpers import groups, options, problem

# Two sure couples, and one pair that would join them.
COUPLES = {(0, 1): 0.95, (2, 3): 0.95, (0, 2): 0.1, (0, 3): 0.1, (1, 2): 0.1, (1, 3): 0.7}


def chosen(size, scores, **changes):
    graph = problem(size, scores).graph
    flags = positive_edges.choose_positive(graph, graph.scores > 0.5, options(**changes))
    return sorted(map(tuple, graph.pairs[flags].tolist()))


@pytest.mark.parametrize(("cohesion", "joins"), [(0, True), (0.2, True), (0.3, False)])
def test_one_pair_joins_two_groups_only_if_their_mean_is_above_the_cohesion(cohesion, joins):
    assert ((1, 3) in chosen(4, COUPLES, cohesion=cohesion)) == joins


def test_antecedents_are_counted_within_the_group():
    scores = {(0, 1): 0.95, (0, 3): 0.8, (1, 3): 0.0, (2, 3): 0.6}
    assert chosen(4, scores, antecedents=1) == [(0, 1), (0, 3)]
    assert chosen(4, scores, antecedents=1, cohesion=0.45) == [(0, 1), (2, 3)]


@pytest.mark.parametrize("size", [0, 1, 3])
def test_no_pairs_give_no_links(size):
    assert chosen(size, {}, cohesion=0.3) == []


@pytest.mark.parametrize("seed", range(20))
def test_groups_are_those_of_plain_average_linking(seed):
    random = np.random.default_rng(seed)
    scores = {p: 0.9 * random.random() ** 2 for p in combinations(range(9), 2)}
    scores = {pair: score for pair, score in scores.items() if random.random() < 0.7}

    def strength(sides):
        own = [s for p, s in scores.items() if all(set(p) & set(side) for side in sides)]
        return np.mean(own) if max(own, default=0) > 0.5 else 0

    plain = [[vertex] for vertex in range(9)]
    while strength(best := max(combinations(plain, 2), key=strength, default=[[]])) > 0.3:
        plain = [group for group in plain if group not in best] + [sorted(best[0] + best[1])]
    graph = problem(9, scores).graph
    assert groups(positive_edges.groups(graph, graph.scores > 0.5, 0.3)) == sorted(plain)
