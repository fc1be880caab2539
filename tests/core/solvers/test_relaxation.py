"""Relaxation labelling: its updates, pruning, order and starts."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from coref_core.solvers import relax
from coref_core.solvers.problem import NAME, NOMINAL, PRONOUN
from coref_core.support.job import Job
from harness.helpers import groups, options, problem, solve
from harness.plain_relaxation import plain_relaxation
from harness.problems import CAR, is_consistent, problems


@settings(max_examples=25)
@given(problems(largest=12))
def test_relaxation_matches_a_plain_loop(case):
    edges = relax.directed_edges(case, options())
    labels, iterations = plain_relaxation(edges, (case.kinds == PRONOUN).tolist(), 0.001, 40)
    solution = relax.relax(case, options(iterations=40, start="informed"), Job())
    assert (solution.labels.tolist(), len(solution.trace.changes)) == (labels, iterations)


def test_pruning_keeps_many_weak_edges_from_outvoting_a_strong_one():
    scores = {(i, i + 1): 0.99 for i in range(4)} | {(i, 6): 0.62 for i in range(5)} | {(5, 6): 0.9}
    case = problem(7, scores, kinds=[PRONOUN] * 5 + [NAME, PRONOUN])
    for form in ("exact", "sparse"):
        assert groups(solve("relax", case, pruning=0, form=form).labels) == [
            [0, 1, 2, 3, 4, 6],
            [5],
        ]
        assert groups(solve("relax", case, pruning=2, form=form).labels) == [
            [0, 1, 2, 3, 4],
            [5, 6],
        ]


@pytest.mark.parametrize("form", ["exact", "sparse"])
@pytest.mark.parametrize("repelled", [{}, {(0, 5): 0.1}])
def test_a_mention_that_begins_an_entity_speaks_with_its_edges_whole_weight(form, repelled):
    scores = {(i, i + 1): 0.9 for i in range(4)} | {(4, 6): 0.62, (5, 6): 0.85} | repelled
    case = problem(7, scores, kinds=[NAME] + [PRONOUN] * 4 + [NAME, PRONOUN])
    assert groups(solve("relax", case, form=form).labels) == [[0, 1, 2, 3, 4], [5, 6]]


def test_reordering_lets_a_later_name_overrule_a_pronoun():
    case = problem(3, {(0, 1): 0.7, (0, 2): 0.8, (1, 2): 0.05}, kinds=[NAME, PRONOUN, NAME])
    assert groups(solve("relax", case).labels) == [[0, 1], [2]]
    assert groups(solve("relax", case, reorder=True).labels) == [[0, 2], [1]]


def test_published_relaxation_may_leave_a_violation():
    case = problem(
        4, {(0, 1): 1.0, (1, 2): 1.0, (0, 2): 1.0, (1, 3): 1.0, (2, 3): 1.0}, cannot=[(0, 3)]
    )
    case = replace(case, weights=case.weights * 2)
    assert not is_consistent(case, solve("relax", case, transitivity=False).labels)
    assert is_consistent(case, solve("relax", case).labels)


def test_the_informed_start_is_the_papers_and_the_random_one_is_seeded():
    case = problem(3, {(0, 2): 0.9}, kinds=[NAME, NOMINAL, PRONOUN])

    def start(**changes):
        weights = relax.relax(case, options(**changes), Job(), watch=[1, 2]).trace.weights
        return np.concatenate([weights[1][0], weights[2][0]]).tolist()

    assert start(start="informed") == pytest.approx([1 / 3, 2 / 3, 0, 1 / 3, 1 / 3, 1 / 3])
    assert start() == pytest.approx([0, 1, 0, 1 / 3, 1 / 3, 1 / 3])
    assert start(start="random", seed=1) == start(start="random", seed=1) != start(start="random")


def test_relaxation_says_when_it_stops_early():
    assert solve("relax", CAR).status == "converged"
    assert solve("relax", CAR, iterations=1).status == "iteration_limit"
