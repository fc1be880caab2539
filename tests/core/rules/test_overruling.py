"""Where a rule may overrule the scores, and where it must hold back."""

from dataclasses import replace

import numpy as np
import pytest

from coref_core import resolve
from coref_core.formats.text import document_from_text
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.rules.base import Finding
from coref_core.rules.constraints import AppliedRule, constrain
from coref_core.solvers import SOLVERS
from coref_core.support.job import Job
from harness.models import untuned_fiction
from harness.problems import problem

CHOOSING = Settings().values({"objective": "antecedents", "antecedents": 1, "second_choice": True})


def holds(certainty, scores, stated=()):
    """Whether a tie between 0 and 2 becomes a must-link."""
    finding = Finding(
        ties=np.array([(0, 2)]), certainties=np.array([certainty]), stated=np.array(stated, int)
    )
    return len(constrain(problem(3, scores), [AppliedRule("test", finding, str)], 0.97).ties) == 1


def test_a_tie_holds_by_its_certainty_and_the_score_together():
    assert holds(0.99, {(0, 2): 0.4})
    assert holds(0.99, {})
    assert holds(0.6, {(0, 2): 0.99})
    assert not holds(0.99, {(0, 2): 0.1})
    assert not holds(0.6, {(0, 2): 0.9})


def test_a_low_score_does_not_loosen_a_tie_that_other_links_confirm():
    assert holds(0.99, {(0, 1): 0.9, (1, 2): 0.9, (0, 2): 0.1})


def test_no_score_outweighs_what_the_text_states():
    assert holds(0.85, {(0, 2): 0.01}, stated=[0])


def chosen(scores, cannot):
    start = problem(max(map(max, scores)) + 1, scores, cannot=cannot)
    start = replace(start, positive=start.positive & (start.graph.ranks == 0))
    return SOLVERS["ilp"].solve(start, CHOOSING, Job()).labels.tolist()


def test_the_cut_falls_on_the_least_certain_decision():
    assert chosen({(0, 1): 0.95, (1, 2): 0.7, (2, 3): 0.9}, cannot=[(0, 3)]) == [0, 0, 1, 1]


def test_a_mention_that_is_cut_off_takes_a_rival_of_over_half_the_threshold():
    assert chosen({(1, 2): 0.9, (0, 2): 0.3}, cannot=[(1, 2)]) == [0, 1, 0]
    assert chosen({(1, 2): 0.9, (0, 2): 0.2}, cannot=[(1, 2)]) == [0, 1, 2]


def forbidden(text, rule):
    run = run_pipeline(document_from_text(text, "text"), Settings(model=untuned_fiction()))
    (applied,) = (applied for applied in run.rules if applied.name == rule)
    places = range(len(run.mentions))
    return {
        (run.text(i), run.text(j)): applied.reason(i, j)
        for j in places
        for i in places[:j]
        if applied.forbids(i, j)
    }


@pytest.mark.parametrize(
    ("rule", "text", "pair", "is_forbidden"),
    [
        ("noun-phrase", "Ann thanked her sister.", ("her sister", "her"), True),
        ("noun-phrase", "The king came, and his majesty spoke.", ("his majesty", "his"), False),
        ("clause", "She waited for her.", ("She", "her"), True),
        ("clause", "He bought a house too large for him.", ("He", "him"), False),
        ("names", "Anne met Lucy at noon.", ("Anne", "Lucy"), True),
        (
            "names",
            "Mrs. Jane Orde sat down. Mrs. Jane sighed.",
            ("Mrs. Jane Orde", "Mrs. Jane"),
            False,
        ),
        ("names", "Thorne went out. At noon Richard came home.", ("Thorne", "Richard"), False),
        ("speakers", '"Ask him," said Paul.', ("him", "Paul"), True),
    ],
)
def test_a_rule_forbids_only_what_is_sure(rule, text, pair, is_forbidden):
    run = run_pipeline(document_from_text(text, "text"), Settings(model=untuned_fiction()))
    assert set(pair) <= set(map(run.text, range(len(run.mentions))))
    assert (pair in forbidden(text, rule)) == is_forbidden


def test_an_interviewer_is_not_whom_the_two_talk_about():
    text = (
        "Host: Why did you move?\n\nJon Aker: Lisa Brandt offered me work, and she paid well.\n\n"
        "Host: And her brother?\n\nJon Aker: Emil Brandt? He stayed."
    )
    entities = resolve(text).entities
    assert ["Host", "Host"] in entities
    assert ["Lisa Brandt", "she", "her"] in entities


def test_a_name_that_opens_a_question_is_its_you():
    assert ["Helen", "you"] in resolve("Helen could you shut the window?").entities
