import os
import subprocess
import threading
from dataclasses import astuple, replace
from functools import partial
from itertools import combinations
from unittest.mock import patch

import highspy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_core import CorefError
from coref_core.data.graph import as_pairs, components, together
from coref_core.solvers import SOLVERS, merging
from coref_core.solvers.problem import Need
from coref_core.solvers.second_process import in_second_process
from coref_core.solvers.separation import Separator
from coref_core.support.job import Job
from harness.helpers import from_json, groups, options, problem, run, solve
from harness.problems import CAR, is_consistent, problems

CONSTRAINED = ["ilp", "ilp-all-pairs", "relax"]


def partitions(size, start=()):
    if len(start) == size:
        yield np.array(start)
        return
    for label in range(max(start, default=-1) + 2):
        yield from partitions(size, (*start, label))


def kept_scores(problem, labels):
    edges = zip(problem.graph.pairs, problem.graph.scores, strict=True)
    return sum(score for (i, j), score in edges if score > 0.5 and labels[i] == labels[j])


def minus_log_loss(problem, labels):
    scores = problem.graph.scores.clip(1e-6, 1 - 1e-6)
    return np.log(np.where(together(labels, problem.graph.pairs), scores, 1 - scores)).sum()


def with_negative_weights(problem, labels):
    below = together(labels, problem.graph.pairs) & ~problem.positive
    return kept_scores(problem, labels) + (problem.graph.scores[below] - 0.5).sum()


def hard_problem(size=150):
    random = np.random.default_rng(0)
    pairs = list(combinations(range(size), 2))
    scores = {pair: random.uniform(0.51, 1) for pair in pairs if random.random() < 0.1}
    return problem(size, scores, cannot=[pair for pair in pairs if random.random() < 0.05])


@pytest.mark.parametrize(
    ("name", "changes", "value"),
    [
        ("ilp", {}, kept_scores),
        ("ilp", {"negative_weights": True}, with_negative_weights),
        ("ilp-all-pairs", {}, minus_log_loss),
    ],
)
@given(problems())
def test_the_integer_programs_equal_exhaustive_search(name, changes, value, case):
    solution = solve(name, case, **changes)
    best = max(
        value(case, labels) for labels in partitions(case.size) if is_consistent(case, labels)
    )
    assert is_consistent(case, solution.labels)
    assert value(case, solution.labels) == pytest.approx(best, abs=1e-5)
    assert (solution.status, solution.gap) == ("optimal", 0)


@settings(max_examples=30)
@given(problems(largest=13))
def test_the_textbook_model_has_the_same_optimum(case):
    case = replace(case, exclusions=tuple(e for e in case.exclusions if e.limit == 1))
    written_out = solve("ilp", case, textbook=True).labels
    assert is_consistent(case, written_out)
    assert kept_scores(case, written_out) == pytest.approx(
        kept_scores(case, solve("ilp", case).labels)
    )


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in CONSTRAINED),
        ("ilp", {"window": 4}),
        ("relax", {"form": "sparse"}),
        ("relax", {"reorder": True, "start": "random"}),
    ],
)
@settings(max_examples=60)
@given(problems(largest=14))
def test_no_hard_violation_is_left(name, changes, case):
    assert is_consistent(case, solve(name, case, **changes).labels)


@given(problems(largest=20))
def test_ilp_returns_a_consistent_input_unchanged(case):
    closure = case.closure()
    apart = case.cannot_link[~together(closure, case.cannot_link)]
    case = replace(
        case,
        must_link=as_pairs(),
        cannot_link=apart,
        exclusions=(),
        positive=case.graph.scores > 0.5,
    )
    sparse = replace(case, positive=case.graph.scores > 0.93)
    for consistent in (case, sparse):
        assert groups(solve("ilp", consistent).labels) == groups(consistent.closure())


def test_without_transitivity_only_direct_violations_go():
    assert groups(solve("ilp", CAR, transitivity=False).labels) == [[0, 1, 2]]
    direct = problem(2, {(0, 1): 0.9}, cannot=[(0, 1)])
    assert groups(solve("ilp", direct, transitivity=False).labels) == [[0], [1]]


def test_the_baselines_choose_antecedents_and_ignore_rules():
    assert groups(solve("closure", CAR).labels) == [[0, 1, 2]]
    assert groups(solve("best-first", CAR).labels) == [[0, 2], [1]]
    assert groups(solve("closest-first", CAR).labels) == [[0], [1, 2]]


@pytest.mark.parametrize("seconds", [0, 0.3])
def test_a_time_limit_still_gives_a_consistent_partition_with_its_gap(seconds):
    case = hard_problem()
    solution = solve("ilp", case, Job().within(seconds))
    assert solution.status == "time_limit"
    assert 0 < solution.gap < 1
    assert is_consistent(case, solution.labels)
    assert kept_scores(case, solution.labels) > 100


@pytest.mark.parametrize("name", CONSTRAINED)
def test_a_stop_gives_a_consistent_partition(name):
    case, stop = hard_problem(), threading.Event()
    solution = solve(name, case, Job(lambda *_: stop.set(), stop=stop))
    assert solution.status == "time_limit"
    assert is_consistent(case, solution.labels)


def test_time_that_runs_out_while_looking_for_broken_rows_ends_the_search_unproved(monkeypatch):
    stop, handed_out, broken = threading.Event(), [], Separator.broken

    def interrupted(separator, cut):
        for row in broken(separator, cut):
            stop.set()
            handed_out.append(row)
            yield row

    monkeypatch.setattr(Separator, "broken", interrupted)
    case = hard_problem()
    solution = solve("ilp", case, Job(stop=stop))
    assert len(handed_out) == 1
    assert solution.status == "time_limit"
    assert is_consistent(case, solution.labels)


@pytest.fixture
def failing_highs(monkeypatch):
    monkeypatch.setattr(
        highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kSolveError
    )


@pytest.mark.parametrize("changes", [{}, {"window": 4}, {"textbook": True}])
def test_a_failure_of_highs_is_not_called_a_time_limit(failing_highs, changes):
    done = run(from_json(), options=changes)
    assert (done.solution.status, done.solution.failure) == ("done", "solve error")
    assert is_consistent(done.problem, done.after)
    assert done.warnings == (
        "car: HiGHS failed (solve error), so the partition is consistent but not proved.",
    )


def test_a_stop_ends_the_textbook_models_process(monkeypatch):
    case, stop, processes = hard_problem(120), threading.Event(), []

    class Watched(subprocess.Popen):
        def communicate(self, timeout):
            processes.append(self)
            stop.set()
            return super().communicate(timeout=timeout)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    solution = solve("ilp", case, Job(stop=stop), textbook=True)
    assert (solution.status, solution.failure) == ("time_limit", None)
    assert is_consistent(case, solution.labels)
    assert [process.returncode not in (None, 0) for process in processes] == [True]


def test_the_textbook_model_has_the_same_optimum_in_a_second_process():
    case = replace(hard_problem(20), cannot_link=as_pairs([(i, i + 1) for i in range(19)]))
    written_out = solve("ilp", case, textbook=True)
    assert (written_out.status, written_out.failure) == ("optimal", None)
    assert kept_scores(case, written_out.labels) == pytest.approx(
        kept_scores(case, solve("ilp", case).labels)
    )


def test_a_process_that_dies_is_reported():
    with pytest.raises(ChildProcessError, match="ended with 3"):
        in_second_process(partial(os._exit, 3), Job())


@pytest.mark.parametrize("name", ["ilp", "ilp-all-pairs"])
@settings(max_examples=40)
@given(problems(largest=9), st.booleans())
def test_the_quick_start_for_very_many_edges_is_consistent_and_leads_to_the_optimum(
    name, case, needy
):
    if needy:
        case = replace(case, needs=(Need(case.size - 1, np.arange(case.size - 1)),))
    pairs, gains = astuple(SOLVERS[name].objective(case, options()))
    with patch.object(merging, "MANY_EDGES", 0):
        start, best = (solve(name, case, Job().within(limit)).labels for limit in (0, 60))
    assert is_consistent(case, start)
    assert is_consistent(case, best)
    assert gains[together(best, pairs)].sum() == pytest.approx(
        gains[together(solve(name, case).labels, pairs)].sum()
    )


def test_with_no_time_all_pairs_of_many_mentions_still_find_their_entities(monkeypatch):
    random, size, in_dictionaries = np.random.default_rng(0), 500, []
    gold, pairs = random.integers(10, size=size), np.column_stack(np.triu_indices(size, 1))
    scores = np.where(together(gold, pairs), 0.7, 0.2) + random.normal(0, 0.2, len(pairs))
    case = problem(size, dict(zip(map(tuple, pairs.tolist()), scores.clip(0, 1), strict=True)))

    class Counted(merging.Clusters):
        def __init__(self, instance):
            in_dictionaries.append(len(instance.pairs))
            super().__init__(instance)

    monkeypatch.setattr(merging, "Clusters", Counted)
    assert groups(solve("ilp-all-pairs", case, Job().within(0)).labels) == groups(gold)
    assert sum(in_dictionaries) < size


def test_out_of_time_the_window_takes_all_that_is_left():
    case, steps = hard_problem(), []
    solution = solve("ilp", case, Job(lambda *step: steps.append(step)).within(0), window=4)
    assert len(steps) == 1
    assert solution.status == "time_limit"
    assert is_consistent(case, solution.labels)


def test_the_window_carries_decisions_over():
    chain = {(i, i + 1): 0.9 for i in range(9)}
    assert groups(solve("ilp", problem(10, chain), window=4).labels) == [list(range(10))]
    # The weakest link was settled before the conflict came into view.
    case = problem(10, chain | {(0, 1): 0.6}, cannot=[(0, 9)])
    assert groups(solve("ilp", case).labels)[0] == [0]
    windowed = solve("ilp", case, window=4).labels
    assert windowed[0] == windowed[1] != windowed[9]


@pytest.mark.parametrize("name", CONSTRAINED)
def test_a_need_buys_the_cheapest_allowed_pair(name):
    scores = {(0, 3): 0.2, (1, 3): 0.4, (2, 3): 0.45}
    case = problem(4, scores, cannot=[(2, 3)], needs=(Need(3, np.arange(3)),))
    assert groups(solve(name, case).labels) == [[0], [1, 3], [2]]


def test_a_need_changes_which_link_is_cut():
    case = replace(CAR, needs=(Need(1, np.array([2])),))
    assert groups(solve("ilp", case).labels) == [[0], [1, 2]]


@pytest.mark.parametrize("name", CONSTRAINED)
def test_a_need_that_cannot_be_met_is_passed_over(name):
    case = replace(CAR, needs=(Need(1, np.array([0])),))
    assert groups(solve(name, case).labels) == [[0, 2], [1]]


@given(problems(largest=8), st.data())
def test_needs_never_cost_consistency(case, data):
    needy = data.draw(st.sets(st.integers(1, case.size - 1), max_size=3))
    case = replace(case, needs=tuple(Need(place, np.arange(place)) for place in sorted(needy)))
    free = solve("ilp", replace(case, needs=())).labels
    labels = solve("ilp", case).labels
    assert is_consistent(case, labels)
    assert is_consistent(case, solve("relax", case).labels)
    assert sum(need.is_met(labels) for need in case.needs) >= sum(
        need.is_met(free) for need in case.needs
    )


@pytest.mark.parametrize(("weight", "expected"), [(-0.3, [[0, 1, 2]]), (-0.7, [[0, 2], [1]])])
def test_a_soft_rule_wins_only_if_it_outweighs_a_link(weight, expected):
    case = replace(
        CAR, cannot_link=as_pairs(), soft_pairs=as_pairs([0, 1]), soft_weights=np.array([weight])
    )
    assert groups(solve("ilp", case).labels) == expected


def test_the_textbook_model_names_its_limit():
    with pytest.raises(CorefError, match="at most 120 mentions"):
        solve("ilp", hard_problem(), textbook=True)


def test_components_are_numbered_in_order_of_appearance():
    assert components(4, as_pairs([(3, 1)])).tolist() == [0, 1, 2, 1]


@pytest.mark.parametrize(
    ("score", "more", "expected"),
    [
        (0.3, {}, [[0], [1, 3], [2]]),
        (0.2, {}, [[0], [1], [2], [3]]),
        (0.3, {"negative_weights": True}, [[0], [1], [2], [3]]),
    ],
)
def test_a_mention_whose_link_is_cut_takes_its_second_choice(score, more, expected):
    cut = problem(4, {(0, 3): 0.9, (1, 3): score, (2, 3): 0.4}, cannot=[(0, 3), (2, 3)])
    assert groups(solve("ilp", cut, second_choice=True, **more).labels) == expected
    assert len(groups(solve("ilp", cut, **more).labels)) == 4


@given(problems())
@settings(max_examples=40)
def test_second_choices_break_nothing_and_keep_the_optimum(problem):
    plain, labels = (solve("ilp", problem, second_choice=on).labels for on in (False, True))
    assert is_consistent(problem, labels)
    assert kept_scores(problem, labels) == pytest.approx(kept_scores(problem, plain))
