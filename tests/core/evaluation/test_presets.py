"""The CorefUD scorer's measures, several systems, and what `Scores` holds."""

import subprocess
import sys
from dataclasses import replace

import pytest

from coref_core import CorefError, read, score
from coref_core.diagnosis.describe import describers
from coref_core.diagnosis.link_errors import MISSED, WRONG
from coref_core.diagnosis.study import examine
from coref_core.evaluation.uncertainty import holm
from coref_core.formats import from_bytes
from coref_core.support.job import Job
from harness.helpers import marked

WORDS = "Anna přišla Petr spal zpívala tančila odešla"


def with_zeros(words, zeros, trees=True):
    """`words` and `zeros` give the entity of a word, or of a zero subject after it, by number."""
    lines = ["# newdoc id = cs", "# global.Entity = eid-etype-head-other"]
    for number, form in enumerate(WORDS.split(), 1):
        misc = f"Entity=({words[number]}--1)" if number in words else "_"
        pos = "PROPN" if form.istitle() else "VERB"
        tree = f"{0 if number == 2 else 2}\tdep" if trees else "_\t_"
        lines.append(f"{number}\t{form}\t_\t{pos}\t_\t_\t{tree}\t_\t{misc}")
        if number in zeros:
            entity = f"Entity=({zeros[number]}--1)"
            lines.append(f"{number}.1\t_\t_\tPRON\t_\t_\t_\t_\t{number}:nsubj\t{entity}")
    return from_bytes(("\n".join(lines) + "\n\n").encode(), "cs.conllu")[0]


NAMES = {1: "e1", 3: "e2"}


@pytest.mark.parametrize(
    ("words", "zeros", "recall", "precision"),
    [
        (NAMES, {4: "e2", 5: "e1", 6: "e1"}, 1, 1),
        (NAMES, {4: "e2", 5: "e1"}, 2 / 3, 1),
        (NAMES, {4: "e2", 5: "e1", 6: "e1", 7: "e1"}, 1, 3 / 4),
        (NAMES, {4: "e2", 5: "e1", 6: "e2"}, 2 / 3, 2 / 3),
        # The second zero is right, as it shares an entity with the first, its antecedent.
        (NAMES, {4: "e2", 5: "e2", 6: "e2"}, 2 / 3, 2 / 3),
        # A zero that starts an entity is missed, but is no wrong answer.
        (NAMES, {4: "e2", 5: "e3", 6: "e3"}, 2 / 3, 1),
    ],
)
def test_the_score_for_zeros(words, zeros, recall, precision):
    key = with_zeros(NAMES, {4: "e2", 5: "e1", 6: "e1"})
    found = score(key, with_zeros(words, zeros), preset="crac").metrics["zero"]
    assert (found.recall, found.precision) == pytest.approx((recall, precision))


@pytest.mark.parametrize(
    ("case", "recall", "precision"),
    [
        *(("OLMA-1", 1, 1), ("OLMA-2", 9 / 23, 1), ("OLMA-3", 18 / 23, 1)),
        *(("OLMA-4", 12 / 23, 1), ("OLMA-5", 15 / 23, 1), ("OLMA-6", 9 / 23, 1)),
        *(("OLMAA-1", 1, 1), ("OLMAA-2", 9 / 17, 9 / 10), ("OLMB-2", 9 / 23, 1)),
        *(("OLMB-3", 13 / 23, 1), ("OLMB-4", 13 / 23, 1), ("OLMB-5", 17 / 23, 1)),
    ],
)
def test_overlap_is_what_the_corefud_scorers_own_tests_expect(shared_data, case, recall, precision):
    folder = shared_data / "scorer-cases/corefud/overlapping_mentions"
    key, response = read(folder / f"TC-{case[:-2]}.key"), read(folder / f"TC-{case}.response")
    found = score(key, response, preset="crac", singletons="keep").metrics["mor"]
    assert (found.recall, found.precision) == pytest.approx((recall, precision))


def test_overlap_pairs_mentions_one_to_one():
    key = marked("[The old man|a] saw [his own dog|a].")
    response = marked("[The|a] [old man saw|a] his own dog.")
    found = score(key, response, preset="crac").metrics["mor"]
    assert (found.recall, found.precision) == (2 / 6, 2 / 4)


def test_crac_matches_heads_and_drops_singletons_unless_told_otherwise():
    key = marked("[Ann of Kent|a] saw [Bo]. [She|a] left.")
    response = marked("[Ann|a] of Kent saw Bo. [She|a] left.")
    assert score(key, response, preset="crac").conll == 1
    assert score(key, response, preset="crac", singletons="keep").conll < 1
    assert score(key, response, preset="crac", match="exact").metrics["muc"].f1 == 0
    assert "mor" not in score(key, response).metrics
    with pytest.raises(CorefError, match="conll or crac, not 'muc'"):
        score(key, response, preset="muc")


def test_each_preset_has_its_scorers_blanc():
    key, response = marked("[a|x] [b|x] [c|x] [d|x]"), marked("[a|x] [b|x] [c|y] [d|y]")
    found = [score(key, response, preset=name).metrics["blanc"].f1 for name in ("conll", "crac")]
    assert found == [0.5, 0.25]


def studied(key, response):
    return examine([key], [response], describers([key], "file", Job())[0])


@pytest.mark.parametrize("trees", [True, False])
def test_zeros_are_a_type_of_their_own_also_where_the_key_lacks_them(trees):
    key = with_zeros(NAMES, {4: "e2", 5: "e1"}, trees)
    study = studied(key, with_zeros(NAMES, {2: "e1", 4: "e2"}, trees))
    links = study.links["mention type"]["zero → name"]
    assert [len(links[kind].failed) for kind in (MISSED, WRONG)] == [1, 1]
    ((case, extra),) = links[WRONG].failed
    assert (case.text(extra.focus), case.mentions[extra.focus].start) == ("∅", 1)


def test_an_extra_zero_is_no_span_error_of_the_word_beside_it():
    study = studied(with_zeros({1: "e1", 3: "e1"}, {}), with_zeros({1: "e1"}, {3: "e1"}))
    assert sorted(error.kind for error in study.errors[0]) == ["extra_mention", "missing_mention"]


@pytest.mark.parametrize(
    ("key", "response", "kinds"),
    [
        ("Ann [Bo|a] [Cy|a] it", "[Ann|a] [Bo|a] [Cy|a] it", ["extra_mention"]),
        ("[Ann|a] [Bo|a] [Cy|a] it", "Ann [Bo|a] [Cy|a] it", ["missing_mention"]),
        (
            "Ann Bo [Cy|a] [Di|a] [it|a]",
            "[Ann|b] [Bo|b] [Cy|a] [Di|a] [it|b]",
            ["divided", "extra_entity"],
        ),
        (
            "[Ann|b] [Bo|b] [Cy|a] [Di|a] [it|b]",
            "Ann Bo [Cy|a] [Di|a] [it|a]",
            ["conflated", "missing_entity"],
        ),
    ],
)
def test_the_documented_differences_from_kummerfeld_and_klein(key, response, kinds):
    study = studied(marked(key), marked(response))
    assert sorted(error.kind for error in study.errors[0]) == kinds


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.7, 0.6]) == [1, 1]
    assert holm([]) == []


def test_scores_have_documents_and_intervals():
    right, wrong = marked("[Ann|a] saw [her|a] [dog|b]."), marked("[Ann|a] saw [her|b] [dog|b].")
    keys = [replace(right, name=name) for name in "abc"]
    scores = score(keys, [replace(wrong, name="c"), *keys[:2]])
    table = scores.documents.set_index("document")
    assert table["conll_f1"].to_dict() == {"a": 1, "b": 1, "c": score(right, wrong).conll}
    assert table["muc_recall"].tolist() == [1, 1, 0]
    assert scores.intervals.keys() == {*scores.metrics, "conll"}
    assert scores.intervals["conll"][0] < scores.conll < scores.intervals["conll"][1] == 1
    assert score(right, wrong).intervals == {}


def test_scoring_alone_loads_no_tables_and_draws_no_samples():
    code = (
        "import sys, coref_core as c; d = c.read('sample_docs/bridge.conllu') * 2;"
        "s = c.score(d, d); print('intervals' in vars(s), *{'pandas', 'spacy'} & set(sys.modules))"
    )
    root = __file__.rpartition("tests")[0]
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=root) == "False\n"
