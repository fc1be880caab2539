"""What the pages say when they set one run or system beside another."""

from dataclasses import replace

import pytest

from coref_core.evaluation.metrics import count
from coref_core.evaluation.uncertainty import Difference, difference
from coref_core.language.text import Text
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.rules.custom import CustomRule
from coref_core.support.cache import StageCache
from coref_ui.render.findings import verdict
from coref_ui.views.inspect.solvers_tab import since_the_pin
from harness.helpers import STORY

CACHE = StageCache()
RIGHT, WRONG = count([[0, 1, 2]], [[0, 1, 2]]), count([[0, 1, 2]], [[0, 1], [2]])


def ruled(**changes):
    return run_pipeline(STORY, Settings(model="general-rules", mentions="given", **changes), CACHE)


def test_every_reweighting_since_the_pin_is_named():
    first, second = (rule.text for rule in ruled().scored.weighing.rules[:2])
    pinned = ruled(learned_weights=((first, 0.5),))
    assert since_the_pin(pinned, pinned) == "Since the pin: no setting has changed yet."
    assert since_the_pin(pinned, ruled(learned_weights=((first, -2.0),))) == (
        "Since the pin: weight of a learned rule: +0.5 → -2."
    )
    assert since_the_pin(pinned, ruled(learned_weights=((second, 0.5),))) == (
        "Since the pin: 2 learned rules reweighted."
    )


def test_a_rule_rewritten_under_its_old_name_and_an_edited_layer_are_changes():
    rule = CustomRule.from_data({"name": "mine", "when": ["DIST_MEN = 1"], "weight": 0.1})
    pinned, now = (ruled(custom_rules=(own,)) for own in (rule, replace(rule, weight=0.9)))
    assert since_the_pin(pinned, now) == "Since the pin: your rule mine rewritten."
    text = Text(replace(STORY, partition=None))
    edited = replace(pinned, prepared=replace(pinned.prepared, text=text))
    assert since_the_pin(pinned, edited) == "Since the pin: the annotation was edited."


@pytest.mark.parametrize(
    ("better", "alike", "said"),
    [
        (3, 0, "p = 0.25 in a paired permutation test over 3 documents. But 3 documents cannot"),
        (3, 40, "But a difference in only 3 documents cannot give less than 0.25, however large"),
        (5, 0, "cannot give less than 0.062"),
        (6, 0, "which is significant at 5%: p = 0.031"),
        (0, 4, "the same CoNLL F1 on every document"),
    ],
)
def test_a_test_on_too_few_documents_says_that_it_could_not_succeed(better, alike, said):
    found = difference([WRONG] * (better + alike), [RIGHT] * better + [WRONG] * alike)
    assert found.p == pytest.approx(found.least_p)
    assert said in verdict(found, better + alike)


def test_an_interval_that_disagrees_with_the_test_is_pointed_out():
    for p, remarks in ((0.08, True), (0.01, False)):
        said = verdict(Difference(0.02, (0.001, 0.04), p, 10), 10)
        assert ("go by the test" in said) == remarks
