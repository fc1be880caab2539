import json
from dataclasses import replace

import pytest

from coref_core import CorefError, read, score
from harness.helpers import from_json, marked


def partition(*entities):
    clusters = [[[m - 1, m - 1] for m in entity] for entity in entities]
    return from_json({"sentences": [list("abcde")], "clusters": clusters})


def test_klenners_figure_2():
    reference = partition([1, 2, 3], [4, 5])
    classifier = score(reference, partition([1, 2, 3, 4, 5])).metrics
    repaired = score(reference, partition([2, 3], [1, 4, 5])).metrics
    assert [round(m["muc"].f1, 3) for m in (classifier, repaired)] == [0.857, 0.667]
    assert [round(m["ceaf_m"].f1, 3) for m in (classifier, repaired)] == [0.6, 0.8]


def test_the_official_scorers_results(shared_data):
    cases = json.loads((shared_data / "scorer-cases/expected.json").read_text())
    assert len(cases) > 100
    for case in cases:
        key, response = (read(shared_data / case[side]) for side in ("key", "response"))
        metrics = score(key, response, match=case["match"], singletons=case["singletons"]).metrics
        for name, expected in case["scores"].items():
            assert vars(metrics[name]) == pytest.approx(expected, abs=2e-4), (
                case["response"],
                name,
            )


def test_conll_is_the_mean_of_three():
    scores = score(partition([1, 2, 3], [4, 5]), partition([1, 2, 3, 4, 5]))
    assert scores.conll == pytest.approx((6 / 7 + 2 * 0.52 / 1.52 + 0.5) / 3)


def test_singletons_can_be_dropped():
    key, response = partition([1, 2], [3]), partition([1, 2], [4])
    assert score(key, response).conll < score(key, response, singletons="drop").conll == 1


def test_a_partial_key_judges_only_its_own_mentions():
    key, response = partition([1, 2], [3]), partition([1, 2, 4], [3], [5])
    assert score(key, response).conll < score(key, response, only_key_mentions=True).conll == 1
    missed = score(key, partition([1, 2, 4]), only_key_mentions=True).metrics["mentions"]
    assert (missed.recall, missed.precision) == (pytest.approx(2 / 3), 1)
    assert score(key, partition([4, 5]), only_key_mentions=True).conll == 0


def test_singletons_are_dropped_after_the_mentions_that_the_key_lacks():
    key, options = partition([1, 2], [3]), {"singletons": "drop", "only_key_mentions": True}
    assert score(key, partition([1, 2], [3, 4]), **options).conll == 1
    assert score(key, partition([1, 2, 3]), **options).metrics["muc"].precision == 0.5


def test_the_keys_mentions_are_found_by_the_chosen_match():
    key = marked("[Ann Lee|a] saw Bo. [She|a] left.")
    response = marked("[Ann|a] Lee saw [Bo|a]. [She|a] left.")
    assert score(key, response, only_key_mentions=True).metrics["muc"].f1 == 0
    assert score(key, response, match="partial", only_key_mentions=True).conll == 1


def test_only_singletons_give_muc_0_and_say_why():
    scores = score(partition([1], [2]), partition([1], [2]))
    assert scores.metrics["muc"].f1 == 0
    assert "neither side has any" in scores.warnings[0]


def test_a_missing_document_is_named_and_counts_against_recall():
    first, second = (
        marked("[Ann|a] saw [herself|a].", "one"),
        marked("[Bob|b] cut [himself|b].", "two"),
    )
    scores = score([first, second], [replace(second, name="renamed")])
    assert (scores.metrics["muc"].recall, scores.metrics["muc"].precision) == (0.5, 1)
    assert scores.warnings == ("one: missing from the response, and scored as empty.",)


def test_tokens_that_differ_a_little_are_aligned():
    scores = score(
        marked("Well, [Ann|a] cannot see [herself|a] today."),
        marked("Well [Ann|a] cannot see [herself|a] today"),
    )
    assert scores.conll == 1
    assert "Aligned by text" in scores.warnings[0]


def test_unrelated_texts_are_refused():
    with pytest.raises(CorefError, match="must annotate the same text"):
        score(marked("[Ann|a] saw [herself|a]."), marked("[Bob|b] cut [himself|b]."))
