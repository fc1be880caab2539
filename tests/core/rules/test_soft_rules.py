"""A soft rule acts on the weight that the pages show, under every solver."""

from dataclasses import replace

import numpy as np
import pytest

from coref_core.diagnosis import blame
from coref_core.diagnosis.case import Case
from coref_core.diagnosis.describe import describers
from coref_core.diagnosis.experiments import Experiment
from coref_core.diagnosis.kinds import find_errors
from coref_core.evaluation.pairing import pair
from coref_core.explain import why
from coref_core.pipeline.settings import Settings
from coref_core.rules.custom import CustomRule
from coref_core.solvers import SOLVERS
from coref_core.support.job import Job
from harness.helpers import STORY, from_json, rerun, run

TWO = {"sentences": [["Ann", "came", "."], ["She", "sat", "."]], "mentions": [[0, 0], [3, 3]]}


def neighbours(weight):
    return [CustomRule.from_data({"name": "near", "when": ["DIST_MEN = 1"], "weight": weight})]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("score", "added", "weight"),
    [(0.2, 0.1, -0.2), (0.02, 0.5, 0.02), (0.4, 0.1, 0), (0.6, -0.2, -0.1), (0.99, -0.4, 0.09)],
)
def test_a_pair_is_joined_just_if_its_weight_ends_positive(solver, score, added, weight):
    document = from_json(TWO, scores=[[0, 1, score]])
    done = run(document, solver=solver, model="general-light", custom_rules=neighbours(added))
    assert done.problem.weights.tolist() == [pytest.approx(weight)]
    assert (done.after[0] == done.after[1]) == done.problem.positive[0] == (weight > 0)


@pytest.mark.parametrize("solver", ["ilp", "ilp-all-pairs", "relax"])
def test_a_soft_rule_that_takes_a_score_to_zero_can_still_be_outweighed(solver):
    scores = [[0, 1, 0.45], [0, 2, 0.99], [1, 2, 0.99]]
    done = run(from_json(scores=scores), solver=solver, rules="clause=soft")
    assert done.graph.scores[0] == 0
    assert -3 < done.gains_of(np.array([[0, 1]]))[0] < -0.5


def test_a_heavy_weight_counts_beyond_a_score_of_one():
    document = from_json(TWO, scores=[[0, 1, 0.2]])
    done = run(document, model="general-light", custom_rules=neighbours(3))
    assert (done.graph.scores[0], done.objective.gains[0]) == (1, pytest.approx(3.2))


@pytest.mark.parametrize("options", [{}, {"threshold": 0.6}])
def test_learned_rules_the_threshold_and_soft_rules_add_up_to_the_weight(options):
    done = run(
        STORY,
        mentions="given",
        model="general-rules",
        custom_rules=neighbours(0.3),
        options=options,
    )
    assert len(done.problem.soft_pairs)
    for (i, j), weight in zip(done.graph.pairs.tolist(), done.problem.weights, strict=True):
        assert sum(t.amount for t in why.explain(done, i, j).evidence) == pytest.approx(weight)
    followed = done.scored.weighing.weights(done.graph.scores, done.options["threshold"])
    assert followed == pytest.approx(done.problem.weights, abs=1e-6)


def test_scores_that_are_recalled_from_an_earlier_run_get_the_weight_once():
    first = run(STORY, mentions="given", model="general-light", custom_rules=neighbours(0.1))
    again = rerun(STORY, first)
    assert again.problem.weights.tolist() == first.problem.weights.tolist()


@pytest.mark.parametrize(
    ("score", "added", "clusters"),
    [(0.2, 0.5, [[[0, 0]], [[3, 3]]]), (0.8, -0.5, [TWO["mentions"]])],
)
def test_a_soft_rules_mistake_is_blamed_on_the_rules(score, added, clusters):
    key = from_json(TWO, scores=[[0, 1, score]], clusters=clusters)
    settings = replace(Settings(model="general-light"), custom_rules=tuple(neighbours(added)))
    experiment = Experiment([key], settings)
    (done,) = experiment.runs(Job())
    (describer,), _ = describers([key], "file", Job())
    case = Case(pair(key, done.document(), "exact", False, []), describer)
    assert blame.blame(done, case, find_errors(case)) == [blame.RULES]
    assert experiment.with_gold_stages(Job())[blame.RULES].metrics["b3"].f1 == 1
