from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from coref_core import read, score
from coref_core.diagnosis.blame import blame
from coref_core.diagnosis.describe import describers, genre_of
from coref_core.diagnosis.experiments import Experiment
from coref_core.diagnosis.kinds import KINDS
from coref_core.diagnosis.study import contrast, examine
from coref_core.evaluation import uncertainty
from coref_core.evaluation.metrics import count, heaviest_matching
from coref_core.pipeline.settings import Settings
from coref_core.support.job import Job
from harness.helpers import from_json, marked

WORDS = "the Ann she saw her aunt and it a dog 's Bob , he".split()  # noqa: SIM905
spans = st.tuples(st.integers(0, len(WORDS) - 3), st.integers(0, 2)).map(lambda s: (s[0], sum(s)))
labellings = st.dictionaries(spans, st.integers(0, 4), max_size=14)
linked = labellings.filter(lambda labels: len(set(labels.values())) < len(labels))


def document(labels, words=WORDS):
    entities = {}
    for span, label in labels.items():
        entities.setdefault(label, []).append(list(span))
    return from_json({"sentences": [words], "clusters": list(entities.values())}, ends="included")


def study(key, response, **options):
    keys, responses = ([s] if not isinstance(s, list) else s for s in (key, response))
    return examine(keys, responses, describers(keys, "file", Job())[0], **options)


def found(study):
    return {cost.kind: len(cost.examples) for cost in study.costs if cost.examples}


@given(linked)
def test_a_file_against_itself_is_perfect(labels):
    result = study(document(labels), document(labels))
    assert [m.f1 for m in result.scores.metrics.values()] == pytest.approx([1] * 7)
    assert found(result) == {}


@given(linked, labellings, st.permutations(range(5)))
def test_renaming_entities_changes_nothing(key, response, names):
    renamed = dict(sorted(((s, names[e]) for s, e in response.items()), key=lambda item: item[1]))
    first, second = (study(document(key), document(labels)) for labels in (response, renamed))
    assert found(first) == found(second)
    assert {c.kind: c.gain for c in first.costs} == pytest.approx(
        {c.kind: c.gain for c in second.costs}
    )
    for name, metric in first.scores.metrics.items():
        assert vars(metric) == pytest.approx(vars(second.scores.metrics[name]))


@given(linked, linked)
def test_swapping_sides_swaps_precision_and_recall(first, second):
    forth, back = score(document(first), document(second)), score(document(second), document(first))
    for name, metric in forth.metrics.items():
        # The official BLANC leaves out non-links if the key has none, which is not symmetric.
        if name != "blanc" or min(len(set(side.values())) for side in (first, second)) > 1:
            other = back.metrics[name]
            assert (metric.recall, metric.precision) == pytest.approx(
                (other.precision, other.recall)
            )


@given(linked, labellings, st.sampled_from(["keep", "drop"]))
def test_undoing_every_error_gives_100(key, response, singletons):
    result = study(document(key), document(response), singletons=singletons)
    assert result.conll_after_all_fixes == pytest.approx(1)


@given(linked, labellings)
def test_failed_links_are_what_muc_counts(key, response):
    result = study(document(key), document(response))
    (tallies,) = result.links["document"].values()
    right, in_key, _, in_response = result.counts[0]["muc"]
    assert (len(tallies["missed"].failed), tallies["missed"].links) == (in_key - right, in_key)
    assert len(tallies["wrong"].failed) == in_response - right


@given(linked, linked)
def test_ceaf_finds_the_best_map_of_entities(key, response):
    sides = [
        [{s for s in labels if labels[s] == e} for e in set(labels.values())]
        for labels in (key, response)
    ]
    dice = np.array([[2 * len(a & b) / (len(a) + len(b)) for b in sides[1]] for a in sides[0]])
    best = dice[linear_sum_assignment(dice, maximize=True)].sum()
    assert count(*sides)["ceaf_e"][0] == pytest.approx(best)


@given(st.integers(0, 10**6), st.integers(1, 25), st.sampled_from([2, 5, 1000]))
def test_the_sparse_matching_is_as_heavy_as_the_dense_one(seed, size, levels):
    chance = np.random.default_rng(seed)
    shape = size, chance.integers(1, 25)
    weights = (
        chance.integers(1, levels + 1, shape) / levels * (chance.random(shape) < chance.random())
    )
    rows, columns = np.nonzero(weights)
    chosen = heaviest_matching(rows, columns, weights[rows, columns])
    assert len(set(rows[chosen])) == len(set(columns[chosen])) == chosen.sum()
    best = weights[linear_sum_assignment(weights, maximize=True)].sum()
    assert weights[rows[chosen], columns[chosen]].sum() == pytest.approx(best)


@given(
    st.lists(st.integers(0, 3), min_size=8, max_size=16), st.sampled_from(list(KINDS)), st.data()
)
def test_a_planted_error_is_reported_as_its_kind_and_nothing_else(entities, kind, data):
    size = len(entities)
    words = [word for place in range(size + 2) for word in ("the", f"noun{place}")]
    span = [(2 * place + 1,) * 2 for place in range(size + 2)]
    key = dict(zip(span, entities, strict=False))
    assume(len(set(entities)) > 1)
    chosen = data.draw(st.sampled_from([s for s in key if entities.count(key[s]) > 1]))
    own, other = key[chosen], next(e for e in entities if e != key[chosen])
    without = {s: e for s, e in key.items() if s != chosen}
    response = {
        "span": without | {(chosen[0] - 1, chosen[1]): own},
        "conflated": {s: other if e == own else e for s, e in key.items()},
        "divided": key | {chosen: 9},
        "extra_mention": key | {span[size]: own},
        "missing_mention": without,
        "extra_entity": key | {span[size]: 9, span[size + 1]: 9},
        "missing_entity": {s: e for s, e in key.items() if e != own},
    }[kind]
    result = study(document(key, words), document(response, words))
    assert found(result) == {kind: 1}
    assert result.scores.conll + result.costs[0].gain == pytest.approx(1)


def test_a_pronoun_does_not_save_an_entity_from_being_missing():
    key = marked("[Ann|a] met [Bob|b]. [The doctor|b] said [he|b] was late.")
    response = marked("[Ann|a] met Bob. The doctor said [he|a] was late.")
    assert found(study(key, response)) == {"missing_entity": 1, "conflated": 1}


def test_links_are_sorted_by_type_distance_and_pronoun():
    key = marked("[Ann|a] came. It was late. [She|a] sat with [her|a] dog.")
    links = study(key, marked("[Ann|a] came. It was late. [She|b] sat with [her|b] dog.")).links
    failed = {
        facet: [value for value, tallies in table.items() if tallies["missed"].failed]
        for facet, table in links.items()
    }
    assert failed == {
        "mention type": ["pronoun → name"],
        "distance": ["2–3"],
        "pronoun": ["she"],
        "genre": ["not stated"],
        "document": ["test"],
    }


def test_what_is_approximate_is_said_and_trees_need_no_model(shared_data, no_parser):
    gum, german = read(shared_data / "gum/dev")[0], read(shared_data / "parallel")[0]
    assert describers([gum], "auto", Job())[1] == []
    assert genre_of(gum) == gum.name.split("_")[1]
    assert "in German have no trees" in describers([german], "auto", Job())[1][0]
    assert "guessed" in describers([marked("[She] saw the dog.")], "auto", Job())[1][0]


def test_the_play_is_scored_alike_although_one_file_lacks_five_tokens(shared_data):
    iv, lf, se = (read(next((shared_data / "parallel").glob(f"*{n}*"))) for n in ("IV", "LF", "SE"))
    assert score(iv, lf).metrics["muc"].f1 == pytest.approx(0.920, abs=0.002)
    result = study(iv, se)
    pairing = result.cases[0].pairing
    matched = [
        (n, m) for n, m in zip(pairing.numbers, pairing.response.mentions, strict=True) if n >= 0
    ]
    assert len(matched) > 0.7 * len(pairing.numbers)
    assert all(iv[0].text_of(pairing.key.mentions[n]) == se[0].text_of(m) for n, m in matched)
    assert "Aligned by text" in result.scores.warnings[0]
    assert result.conll_after_all_fixes == pytest.approx(1)


def test_equal_token_counts_are_compared_by_position_with_a_warning():
    scores = score(
        marked("[Ann|a] saw [herself|a] there."), marked("[Anne|a] saw [herself|a] there.")
    )
    assert scores.conll == 1
    assert "Compared by position" in scores.warnings[0]


def test_an_empty_response_scores_0_and_everything_is_missing():
    key = marked("[Ann|a] saw [her|a] dog.")
    result = study(key, marked("Ann saw her dog."))
    assert (result.scores.conll, found(result)) == (0, {"missing_entity": 1})


def corpus(wrong, size=12):
    right, split = (
        "[Ann|a] saw [her|a] dog {} [she|a] said.",
        "[Ann|a] saw [her|b] dog {} [she|a] said.",
    )
    return [marked((split if n in wrong else right).format(n), f"d{n}") for n in range(size)]


def test_two_systems_are_compared_by_example_and_tested_in_pairs():
    keys = corpus([])
    first, second, third = (
        study(keys, corpus(wrong)) for wrong in (range(9), [0, 11], range(1, 10))
    )
    (row,) = (row for row in contrast(first, second) if row.kind == "divided")
    assert [len(examples) for examples in row[1:]] == [8, 1, 1]
    # Nine documents differ, eight of them one way: the two-sided sign test gives 20 / 512.
    better = uncertainty.difference(first.counts, second.counts)
    assert better.p == pytest.approx(20 / 512)
    assert 0 < better.interval[0] < better.conll < better.interval[1]
    assert uncertainty.difference(first.counts, third.counts).p == 1


def test_intervals_hold_the_score_and_narrow_with_more_documents():
    widths = []
    for size in (10, 160):
        result = study(corpus([], size), corpus(range(0, size, 2), size))
        low, high = result.intervals["conll"]
        assert low < result.scores.conll < high
        widths.append(high - low)
    assert 3 < widths[0] / widths[1] < 5


def scored(scores, **more):
    """Gold joins the first two of three mentions."""
    return from_json(
        {
            "sentences": [["x", "y", "z"]],
            "mentions": [[0, 0], [1, 1], [2, 2]],
            "clusters": [[[0, 0], [1, 1]], [[2, 2]]],
            "scores": scores,
        },
        **more,
    )


@pytest.mark.parametrize(
    ("key", "stage"),
    [
        (scored([[0, 1, 0.2]]), "scores"),
        (scored([[0, 2, 0.1]]), "pruning"),
        (scored([[0, 1, 0.9]], cannot_link=[[0, 1]]), "rules"),
        (scored([[0, 1, 0.6], [1, 2, 0.9]], cannot_link=[[0, 2]]), "solver"),
    ],
)
def test_the_first_stage_at_fault_is_blamed_and_gold_there_mends_it(key, stage, no_parser):
    experiment = Experiment([key], Settings().updated(rules="none"))
    (run,) = experiment.runs(Job())
    result = study(key, run.document())
    stages = blame(run, result.cases[0], result.errors[0])
    assert [s for s, e in zip(stages, result.errors[0], strict=True) if e.kind == "divided"] == [
        stage
    ]
    replaced = experiment.with_gold_stages(Job())
    assert result.scores.conll == replaced["mentions"].conll < replaced[stage].conll == 1


def test_a_mention_that_was_not_detected_is_blamed_on_detection():
    key = marked("[Ann|a] smiled [quietly|a], and [she|a] left.")
    (run,) = Experiment([key], Settings().updated(model="fiction")).runs(Job())
    result = study(key, run.document())
    assert found(result) == {"missing_mention": 1}
    assert blame(run, result.cases[0], result.errors[0]) == ["mentions"]


def test_the_ledger_counts_what_a_rule_repairs_and_breaks():
    def key(clusters):
        words = ["She", "sang", "and", "then", "he", "left", "."]
        record = {"sentences": [words], "mentions": [[0, 0], [4, 4]], "scores": [[0, 1, 0.9]]}
        return from_json(record, clusters=clusters)

    apart, joined = key([[[0, 0]], [[4, 4]]]), key([[[0, 0], [4, 4]]])
    keys = [replace(d, name=f"d{n}") for n, d in enumerate([apart, apart, joined])]
    experiment = Experiment(keys, Settings().updated(rules="gender"))
    (account,) = experiment.ledger(describers(keys, "file", Job())[0], Job())
    pairs = account.forbidden, account.true, account.repaired, account.broken
    assert (account.name, *map(len, pairs)) == ("gender", 3, 1, 2, 1)
    assert account.broken[0].case.key.name == "d2"
    assert account.on.scores.conll == score(keys, [replace(apart, name=k.name) for k in keys]).conll
    assert (
        account.off.scores.conll == score(keys, [replace(joined, name=k.name) for k in keys]).conll
    )


def test_the_sweep_finds_the_threshold_between_right_and_wrong_links(no_parser):
    experiment = Experiment([scored([[0, 1, 0.7], [1, 2, 0.4]])], Settings().updated(rules="none"))
    swept = experiment.sweep([0.3, 0.5, 0.8], describers(experiment.keys, "file", Job())[0], Job())
    assert [trial.scores.conll == 1 for trial in swept.values()] == [False, True, False]
    kinds = [[example.error.kind for example in trial.examples] for trial in swept.values()]
    assert kinds == [["conflated"], [], ["divided"]]
