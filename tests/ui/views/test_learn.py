import base64
import re
import zlib
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_core import CorefError
from coref_core.drawing.arcs import drawn
from coref_core.pipeline.settings import Settings
from coref_core.solvers import textbook
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_ui.render.glossary import explained
from coref_ui.views.learn import metric_steps, program
from coref_ui.views.learn.lessons import LESSONS, metrics, pruning, relaxation, transitivity
from coref_ui.views.learn.picture import picture
from coref_ui.views.learn.scoring import scored_toy
from coref_ui.views.learn.toy_document import ToyDocument

VAN = transitivity.TOY
scores = st.fixed_dictionaries(
    {pair: st.integers(0, 100).map(lambda n: n / 100) for pair in VAN.scores}
)


def test_the_lessons_answers_come_out_as_their_prose_says_without_a_model(no_parser):
    assert [lesson.answer()[0] for lesson in LESSONS] == [
        *("One", "She – her", "Tom – he", "29,640"),
        *("With Mia", "With Ben", "MUC falls and CEAF rises", "Both"),
    ]


def test_the_typeset_program_has_the_rows_of_the_textbook_model():
    problem = VAN.problem
    model, _ = textbook.build(problem, problem.graph.pairs, problem.graph.scores)
    latex = program.typeset(VAN, VAN.solve("ilp"))
    assert str(model).count("<= 1\n") == latex.count(r"\le 1") == program.textbook_rows(VAN.size)
    assert r"\boxed{x_{23}+x_{34}-x_{24}\le 1}" in latex
    assert r"{c}x_{12}+x_{13}-x_{23}\le 1" in latex


@given(scores)
def test_constraints_on_demand_reach_the_solvers_optimum(scores):
    toy = VAN.rescored(scores)
    rounds = program.on_demand(toy)
    rows, labels = [row for own in rounds for row in own.added], rounds[-1].labels
    assert toy.kept(labels) == pytest.approx(toy.kept(toy.solve("ilp")))
    assert len(rows) <= 2
    assert not toy.broken(labels)


@given(st.text("ABCDE", min_size=5, max_size=5))
def test_a_metrics_steps_add_up_to_its_recall(letters):
    sides = metrics._entities(metrics.KEY), metrics._entities(letters)
    for metric in metric_steps.IDEAS.keys() - {"blanc"}:
        lines = metric_steps.steps(metric, *sides, str)
        total = sum(float(line.split()[-1]) for line in lines if "partner" not in line)
        assert total == pytest.approx(metrics.scored(letters)[0][metric][0], abs=0.01)


def test_the_arithmetic_that_is_shown_gives_the_solvers_next_step():
    for step in range(len(relaxation.weight_history()) - 1):
        for place in range(1, relaxation.TOY.size):
            old, _, factors, new = relaxation.update(step, place)
            assert old * factors / (old @ factors) == pytest.approx(new, abs=0.01)


def test_the_remark_under_the_arithmetic_gives_the_solvers_factors():
    for step in range(len(relaxation.weight_history()) - 1):
        for place in range(1, relaxation.TOY.size):
            _, terms, factors, _ = relaxation.update(step, place)
            remark, support = relaxation.remark(step, place), terms.sum(axis=0)
            divisors = {way: float(d) for d, way in re.findall(r"÷ (\S+) \(the (\w+)", remark)}
            assert all(divisors.values())
            said = [
                1 + s / divisors["greatest"]
                if s > 0
                else 1 - 0.9 * s / divisors["worst"]
                if s
                else 1
                for s in support
            ]
            assert said == pytest.approx(factors, abs=0.25)


def test_the_greater_vote_wins_at_every_position_of_the_pruning_slider():
    assert [
        pruning.pruned(most)[2].removeprefix("The last “he” goes ") for most in range(1, 6)
    ] == [
        "with Carl. Only its link to Carl is left.",
        "with Carl. Ben's side has 1 × 0.12 = 0.12, against 0.35 for Carl.",
        "with Carl. Ben's side has 2 × 0.12 = 0.24, against 0.35 for Carl.",
        "with Ben. Ben's side has 3 × 0.12 = 0.36, against 0.35 for Carl.",
        "with Ben. Ben's side has 4 × 0.12 = 0.48, against 0.35 for Carl.",
    ]


@given(scores)
def test_the_whole_state_fits_in_a_link(scores):
    toy = replace(VAN.rescored(scores), forced=frozenset({(2, 3)}))
    assert ToyDocument.from_code(toy.as_code()) == toy
    assert ToyDocument.of(toy.markup, {}).spans == toy.spans


def test_a_link_of_version_1_still_opens():
    code = (
        "eNotijsOgCAQBa-ysd4QF8TPGWztyBYURIjfqJHrC8RqJm-eIaymY4PNPTDaa4Xow-rAO4j2htNeS9hn"
        "8OGG1-6iQmNqVIymR5IJNKCkRNWg6phLlliLXudYtC2mkuk8yqKD_s-UyfwBg4wk-A"
    )
    assert (
        ToyDocument.from_code(code).entities(ToyDocument.from_code(code).solve("ilp"))
        == "{Tom} {Karl, he, his}"
    )


@pytest.mark.parametrize(
    "content",
    [
        b"{}",
        b'[1,"ab",[[0,1],[1,9]],[],[],[]]',
        b'[1,"ab",[[0,1],[1,2]],[[0,1,NaN]],[],[]]',
        b'[1,"ab",[[0,1],[1,2]],[],[[0,2]],[]]',
        b'[1,["a"],[[0,1],[1,2]],[],[],[]]',
        b"[" * 10**7,
    ],
    ids=range(6),
)
def test_a_damaged_link_is_refused(content):
    for code in (
        base64.urlsafe_b64encode(zlib.compress(content)).decode(),
        VAN.as_code()[:-9],
        "é",
    ):
        with pytest.raises(CorefError, match="damaged"):
            ToyDocument.from_code(code)


def test_constraints_that_contradict_each_other_are_named():
    with pytest.raises(CorefError, match="Tom – Karl is forbidden"):
        replace(VAN, forced=frozenset({(0, 2), (1, 2)}))


def test_typed_text_gets_the_models_scores_and_the_rules():
    for text in ("[Mary] thanked [him] for [her] book.", "Mary thanked him for her book."):
        toy, _ = scored_toy(text, Settings(), StageCache(), Job())
        mary, him, her = map(toy.words.index, ("Mary", "him", "her"))
        assert (mary, him) in toy.forbidden
        assert toy.scores[mary, her] > toy.scores[him, her]


def test_bracketed_text_needs_no_model(no_parser):
    toy, remark = scored_toy("[Mary] thanked [him] for it.", Settings(), StageCache(), Job())
    assert (toy.words, toy.scores) == (["Mary", "him"], {})
    assert "set them yourself" in remark


def test_an_undeclared_language_is_left_for_the_user_to_score():
    toy, remark = scored_toy("[Анна] увидела [брата].", Settings(), StageCache(), Job())
    assert toy.scores == {}
    assert "set the scores yourself" in remark


def test_the_svg_holds_the_words_as_text():
    toy = ToyDocument.of("[<b>&] saw [\x00$x$]", {(0, 1): 0.9})
    svg = ElementTree.fromstring(*drawn([picture(toy, toy.solve("ilp"))]))
    assert {"<b>&", "$x$", "0.90"} <= set(svg.itertext())


def test_a_term_is_explained_once():
    parts = explained("Entities hold mentions; an entity is no mention.")
    assert [part["children"] for part in parts if isinstance(part, dict)] == [
        ["Entities"],
        ["mentions"],
    ]
