"""Real models' scores: logits, a ranker's decoding, and the c2f family's dump."""

import json
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from coref_core import CorefError, read, resolve, score, write
from coref_core.data.graph import RankedGraph, as_pairs, components
from coref_core.explain.what_if import what_if
from coref_core.explain.why import antecedents, explain
from coref_core.formats import from_bytes
from coref_core.rules.custom import CustomRule
from coref_core.solvers.problem import Exclusion, Problem
from coref_core.support.job import Job
from coref_ui.cli import main
from harness.dumps import DUMP, INF, WORDS
from harness.helpers import from_json, groups, run, solve

PIECES = DUMP | {
    "sentences": [["[CLS]", "Ann", "met", "Bo", "##b", ".", *WORDS[1], "[SEP]"]],
    "subtoken_map": [0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 9],
    "sentence_map": [0] * 6 + [1] * 7,
    "clusters": [[[1, 1], [6, 6]], [[3, 4], [9, 9]]],
    "predicted_clusters": [[[1, 1], [6, 6], [9, 9]]],
    "top_spans": [[1, 1], [2, 2], [3, 4], [6, 6], [9, 9]],
}
FOUR = {"sentences": WORDS, "mentions": [[0, 0], [2, 2], [4, 4], [7, 7]]}


def said(found, i, j):
    explanation = explain(found, i, j)
    parts = (part for own in explanation.outcome + explanation.score for part in (*own, " "))
    return "".join(found.text(part) if isinstance(part, int) else part for part in parts)


def random_dump(random):
    """Nested spans in the model's order, logits that saturate, and ties."""
    starts = random.integers(0, 12, 14)
    spans = sorted({(int(s), int(s + random.integers(0, 3))) for s in starts})
    rows = [random.permutation(len(spans))[:5].tolist() for _ in spans]
    values = [-60, -2, -0.5, 0, 0.5, 2, 45, 50, 60]
    scores = [
        [0, *(float(random.choice(values)) if other < place else -INF for other in row)]
        for place, row in enumerate(rows)
    ]
    keys = {"top_spans": spans, "top_antecedents": rows, "top_antecedent_scores": scores}
    return {"sentences": [["w"] * 15], **keys}


@pytest.mark.parametrize("solver", ["ilp", "closure", "best-first"])
def test_without_rules_the_result_is_the_arg_max_decoding(solver, no_parser):
    random = np.random.default_rng(1)
    for _ in range(100):
        dump = random_dump(random)
        entity = {}
        for place, column in enumerate(np.argmax(dump["top_antecedent_scores"], axis=1)):
            own = entity[dump["top_antecedents"][place][column - 1]] if column else set()
            own.add(dump["top_spans"][place])
            entity[place] = own
        result = resolve(from_json(dump), rules="none", solver=solver).document
        found = {
            frozenset((m.start, m.end - 1) for m in map(result.mention, ids))
            for ids in result.partition.entities
        }
        assert found == {frozenset(own) for own in entity.values() if len(own) > 1}


def partitions(size):
    found = [[]]
    for _ in range(size):
        found = [[*own, label] for own in found for label in range(max(own, default=-1) + 2)]
    return np.array(found)


def test_ilp_equals_exhaustive_search():
    random, size, searched = np.random.default_rng(2), 7, 0
    every, pairs = partitions(size), as_pairs(list(combinations(range(size), 2)))

    def values(labels, ratings):
        inside = (labels[:, pairs[:, 0]] == labels[:, pairs[:, 1]]) * ratings
        return sum(inside[:, pairs[:, 1] == j].max(axis=1, initial=0) for j in range(size))

    for _ in range(150):
        ratings = random.normal(1, 3, len(pairs))
        graph = RankedGraph(size, pairs, 1 / (1 + np.exp(-ratings)), ratings, pairs[:, 1])
        members = np.sort(random.permutation(size)[:5])
        exclusion = Exclusion(members, random.integers(0, 4, 5), int(random.integers(1, 4)))
        must, cannot = np.split(random.permutation(pairs)[:4], [random.integers(0, 3)])
        problem = Problem(
            graph=graph,
            weights=ratings,
            positive=(ratings > 0) & (graph.ranks == 0),
            kinds=np.zeros(size, dtype=np.int64),
            must_link=must,
            cannot_link=cannot,
            exclusions=(exclusion,),
        )
        if len(problem.broken_in(components(size, must))):
            continue

        def allowed(labels, must=must, cannot=cannot, exclusion=exclusion):
            same = labels[:, :, None] == labels[:, None, :]
            kinds = [exclusion.members[exclusion.classes == kind] for kind in range(4)]
            classes = sum(same[:, :, own].any(axis=2).astype(int) for own in kinds)
            kept = same[:, must[:, 0], must[:, 1]].all(axis=1)
            parted = ~same[:, cannot[:, 0], cannot[:, 1]].any(axis=1)
            return kept & parted & (classes <= exclusion.limit).all(axis=1)

        solution = solve("ilp", problem, second_choice=True)
        assert solution.status == "optimal"
        assert allowed(solution.labels[None])[0]
        best = values(every[allowed(every)], ratings).max()
        assert values(solution.labels[None], ratings)[0] == pytest.approx(best)
        hurried = solve("ilp", problem, Job().within(0), second_choice=True)
        assert allowed(hurried.labels[None])[0]
        assert values(hurried.labels[None], ratings)[0] >= best * (1 - hurried.gap) - 1e-9
        searched += values(hurried.labels[None], ratings)[0] < best - 1e-6
    assert searched > 10  # So the greedy start alone would not pass.


def test_a_large_region_is_consistent_and_owns_up_to_its_gap():
    """Two people of 40 mentions each, and one mention that slightly prefers the wrong one."""
    pairs = as_pairs([*((i, j) for i, j in combinations(range(80), 2) if i % 2 == j % 2), (77, 78)])
    ratings = np.append(5 + np.random.default_rng(3).random(len(pairs) - 1), 7)
    graph = RankedGraph(80, pairs, 1 / (1 + np.exp(-ratings)), ratings, pairs[:, 1])
    problem = Problem(
        graph=graph,
        weights=ratings,
        positive=graph.ranks == 0,
        kinds=np.zeros(80, dtype=np.int64),
        cannot_link=as_pairs([(1, 78)]),
    )
    solution = solve("ilp", problem, second_choice=True)
    assert groups(solution.labels) == [list(range(0, 80, 2)), list(range(1, 80, 2))]
    assert solution.status == "done"
    assert 0 < solution.gap < 0.01
    assert graph.anaphors[list(solution.second_choices)].tolist() == [78]


def test_two_right_antecedents_do_not_leave_the_pronoun_alone(no_parser):
    scores = [[0, 1, 5], [0, 3, math.log(0.48 / 0.03)], [1, 3, math.log(0.49 / 0.03)]]
    found = run(from_json(FOUR, scores=scores, score_kind="ranking"), rules="none")
    assert groups(found.after) == [[0, 1, 3], [2]]


@pytest.mark.parametrize("kind", ["logit", "ranking"])
def test_the_threshold_is_a_probability_for_every_kind(kind, no_parser):
    document = from_json(FOUR, scores=[[0, 2, 1.0], [1, 3, -1.0], [0, 1, -INF]], score_kind=kind)
    runs = (run(document, rules="none", options={"threshold": t}) for t in (0, 0.2, 0.5, 0.8, 1))
    assert [len(groups(found.after)) for found in runs] == [2, 2, 3, 4, 4]


def test_logits_are_pairs_that_do_not_compete(no_parser):
    document = from_json(FOUR, scores=[[0, 3, 2], [1, 3, 3]], score_kind="logit")
    found = run(document, rules="none")
    assert groups(found.after) == [[0, 1, 3], [2]]
    assert "By its log-odds, the file gives the pair 0.88" in said(found, 0, 3)
    assert groups(run(replace(document, score_kind="ranking"), rules="none").after)[1] == [1, 3]


@pytest.mark.parametrize("dump", [DUMP, PIECES])
def test_a_mention_that_is_cut_off_takes_its_next_choice(dump):
    document = from_json(dump)
    assert resolve(document, rules="none").entities == [["Ann", "She", "he"]]
    assert resolve(document, rules="gender").entities == [["Ann", "She"], ["Bob", "he"]]
    assert resolve(document, rules="gender=soft").entities == [["Ann", "She"], ["Bob", "he"]]
    alone = resolve(document, rules="gender", options={"second_choice": False, "window": 9})
    assert alone.entities == [["Ann", "She"]]
    assert alone.warnings == ("dump: the option window does not apply to ranking scores.",)


def test_why_tells_what_the_ranker_counted():
    found = run(from_json(DUMP), rules="gender")
    assert [(own.place, own.state) for own in antecedents(found, 4)] == [
        (3, "forbidden"),
        (2, "kept"),
    ]
    assert "he was cut off from its better candidates, so it took Bob, number 2" in said(
        found, 2, 4
    )
    assert "The file rates the pair +3.50" in said(found, 2, 4)
    assert (
        "+1.00 for it if it is the one antecedent that the mention takes, which it is not"
        in said(found, 2, 3)
    )
    assert what_if(found, 2, 4, joined=False, job=Job()).loss == pytest.approx(3.5)
    assert what_if(found, 3, 4, joined=True, job=Job()).loss == pytest.approx(-0.5)
    free = run(from_json(DUMP), rules="none")
    assert "none would get a better one from the join. he went with She" in said(free, 2, 4)


def test_your_own_rules_read_a_dumps_candidates():
    rule = CustomRule.from_data({"name": "x", "when": ["DIST >= 0"], "weight": "never"})
    found = run(from_json(DUMP), rules="none", model="general-light", custom_rules=[rule])
    assert found.document().entities == []


def test_a_cast_applies_to_a_dump(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_text(json.dumps(DUMP))
    (tmp_path / "cast.csv").write_text("entity,name\nAnn,Ann\n")
    with pytest.raises(SystemExit, match="0"):
        main(["resolve", "a.jsonl", "--rules", "none", "--cast", "cast.csv", "-o", "b.jsonl"])
    assert read("b.jsonl")[0].entities == [["Ann", "She", "he"]]


def test_a_dump_is_scored_and_repaired_by_its_clusters_alone(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps(DUMP))
    (key,), (response,) = (
        read(tmp_path / "a.jsonl", format=f"layer={name}")
        for name in ("clusters", "predicted_clusters")
    )
    assert score(key, response).metrics["mentions"].precision == 1
    repaired = run(response, repairs=True, rules="gender").document()
    assert repaired.entities == [["Ann", "She"], ["he"]]


@pytest.mark.parametrize(
    "record",
    [
        DUMP,
        PIECES,
        DUMP | {"cannot_link": [[3, 4]]},
        PIECES | {"cannot_link": [[1, 4], [3, 4]]},
        FOUR | {"scores": [[0, 2, -7.25], [1, 3, 80]], "score_kind": "logit"},
        FOUR | {"scores": [[1, 3, 2], [0, 3, 2]], "score_kind": "ranking"},
    ],
)
def test_scores_survive_writing_and_resolving(record, tmp_path, no_parser):
    def kept(own):
        return own.scores, own.score_kind, own.candidates, own.cannot_link, own.entities

    document = from_json(record)
    for own in (document, resolve(document, rules="none").document):
        write(own, tmp_path / "a.jsonl")
        assert kept(read(tmp_path / "a.jsonl")[0]) == kept(own)
        assert own.scores == document.scores


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (FOUR | {"scores": [[0, 1, 3.5]]}, 'add "score_kind": "logit" or "ranking"'),
        (FOUR | {"scores": [], "score_kind": "logits"}, "Choose from probability, logit, ranking"),
        (FOUR | {"scores": [[0, 1, math.nan]], "score_kind": "logit"}, "NaN. in “scores”"),
        (DUMP | {"top_antecedents": [[0]]}, "a list for each of 5 top_spans"),
        (DUMP | {"top_antecedent_scores": [[0]] * 5}, "row 0 .* has 1 numbers"),
        (DUMP | {"top_antecedent_scores": [[0, 1, 1]] * 5}, "not the place of an earlier span"),
        (DUMP | {"top_antecedent_scores": [[0, "1", 1]] * 5}, "is no score"),
        (DUMP | {"top_spans": [[0, 99]] * 5}, "in “top_spans” is not a span"),
    ],
)
def test_bad_scores_are_named(record, message):
    with pytest.raises(CorefError, match=f"line 1: .*{message}"):
        from_json(record)


def test_half_a_dump_is_not_passed_over_in_silence():
    document = from_json(DUMP, top_antecedents=None)
    assert document.scores is None
    assert "as it has no “top_antecedents”" in " ".join(document.warnings)


@pytest.mark.parametrize("more", [{}, {"top_antecedents": [[7]]}, {"score_kind": "mine"}])
def test_a_flawed_dump_that_is_read_verbatim_keeps_its_mentions(more):
    """Release 0.1.0 took any such file in, and a workspace's upgrade reads it in this way."""
    plain = from_json({key: value for key, value in PIECES.items() if not key.startswith("top_")})
    (read,) = from_bytes(json.dumps(PIECES | more).encode(), "a.jsonl", "jsonl,verbatim=yes")
    assert (read.mentions, read.partition) == (plain.mentions, plain.partition)
    assert (read.scores is None) == bool(more)
