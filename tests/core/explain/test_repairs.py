"""Conflicts, their repairs and programs, the closest calls, and a student's answer."""

import pickle
from itertools import combinations

import highspy
import numpy as np
import pytest

from coref_core import resolve
from coref_core.data.corrections import Correction, Corrections
from coref_core.errors import CorefError
from coref_core.explain import lp_file
from coref_core.explain.closest import closest_calls
from coref_core.explain.conflicts import conflict_at, conflicts
from coref_core.explain.exercise import judge
from coref_core.explain.headline import headline
from coref_core.explain.moves import moves_in_words
from coref_core.explain.program import conflict_program
from coref_core.explain.repairs import repairs
from coref_core.explain.sentences import plain
from coref_core.explain.violations import Violations
from coref_core.pipeline.stages import solve
from coref_core.solvers.antecedents import AntecedentObjective
from harness.helpers import from_json, groups, run


def scored(text, mentions, scores, **more):
    """A text of one-word mentions, which are given by their positions."""
    sentences = [sentence.split() for sentence in text.split(" / ")]
    spans = [[position, position] for position in mentions]
    return from_json(sentences=sentences, mentions=spans, scores=scores, **more)


# Louisa she her Henrietta
NAMES = scored(
    "Louisa jumped . / Then she fell . / They lifted her . / Henrietta fainted .",
    [0, 4, 9, 11],
    [[0, 1, 0.6], [1, 2, 0.95], [2, 3, 0.7]],
)
# Martha deckhand She her
FERRY = scored(
    "Martha hired a deckhand . / She taught her .",
    [0, 3, 5, 7],
    [[0, 2, 0.9], [1, 2, 0.2], [0, 3, 0.8], [1, 3, 0.4]],
)


def said(done, found):
    return [(plain(done, repair.words), round(repair.loss, 2)) for repair in found]


def random_run(seed, *, ranks, solver="ilp"):
    """Nine mentions with random scores and forbidden pairs, under either kind of objective."""
    random = np.random.default_rng(seed)
    pairs = [pair for pair in combinations(range(9), 2) if random.random() < 0.5]
    text = " / ".join(["it ."] * 9)
    values = random.normal(1, 2, len(pairs)) if ranks else random.random(len(pairs))
    scores = [[*pair, value] for pair, value in zip(pairs, values.tolist(), strict=True)]
    document = scored(text, range(0, 18, 2), scores, **({"score_kind": "ranking"} if ranks else {}))
    done = run(document, rules="none", solver=solver)
    ids = [mention.id for mention in done.mentions]
    chosen = random.permutation(9)
    apart = [Correction(ids[chosen[at]], ids[chosen[at + 1]], False) for at in (0, 2, 3)]
    tie = [Correction(ids[chosen[0]], ids[chosen[8]], True)] if seed % 3 == 0 else []
    return solve(done.prepared, Corrections(pairs=(*apart, *tie)))


def test_the_violations_of_one_wrong_link_are_one_conflict_for_every_solver():
    document = scored(
        "he sat . / he ate . / she came . / she left .",
        [0, 3, 6, 9],
        [[0, 1, 0.9], [1, 2, 0.6], [2, 3, 0.9]],
    )
    for solver in ("ilp", "relax", "closure"):
        done = run(document, solver=solver)
        found = conflicts(done)
        assert found == [(1, 2, ("gender",), ((1, 2),))]
        assert Violations(done, done.before).counts == {"gender": 4}
        assert [conflict_at(found, done, *pair) for pair in ((0, 3), (2, 1), (0, 1))] == [
            0,
            0,
            None,
        ]


def test_two_mistakes_between_the_same_entities_are_two_conflicts_if_they_are_far_apart():
    text = "he sat . / she came . / " + "Rain fell . / " * 8 + "he ate . / she left ."
    scores = [[0, 2, 0.9], [1, 3, 0.9], [0, 1, 0.6], [2, 3, 0.55]]
    done = run(scored(text, [0, 3, 30, 33], scores))
    assert [conflict[:2] for conflict in conflicts(done)] == [(0, 1), (2, 3)]
    assert "".join(headline(done, conflicts(done))) == (
        "The model's links break 1 rule in 2 places (4 violations). "
        "The ILP mends that by cutting 2 links."
    )


@pytest.mark.parametrize(
    ("document", "settings", "ending"),
    [
        (NAMES, {"solver": "closure"}, "The solver closure cuts no link, and leaves 1 violation."),
        (NAMES, {"rules": "gender"}, "break no rule. The ILP changes nothing."),
        (NAMES, {"rules": "none"}, "are checked by no rule. The ILP changes nothing."),
    ],
)
def test_the_headline_claims_no_repair_that_was_not_made(document, settings, ending):
    done = run(document, **settings)
    assert "".join(headline(done, conflicts(done))).endswith(ending)


def test_the_headline_counts_no_correction_as_a_rule():
    done = run(NAMES, rules="none")
    apart = Correction(done.mentions[1].id, done.mentions[2].id, together=False)
    done = solve(done.prepared, Corrections(pairs=(apart,)))
    assert "".join(headline(done, conflicts(done))).startswith(
        "The model's links break your corrections. The ILP mends"
    )


def test_the_other_repairs_cut_the_path_elsewhere():
    done = run(NAMES)
    assert said(done, repairs(done, 0, 3)) == [
        ("“she”, “her” stay with “Henrietta”, not with “Louisa”", 0),
        ("“she”, “her” go to “Louisa”", 0.1),
        ("“she” goes to “Louisa”", 0.35),
    ]


def test_a_mention_at_the_cut_may_go_to_a_rival():
    done = run(FERRY)
    assert said(done, repairs(done, 2, 3)) == [
        ("“her” splits off from “Martha”", 0),
        ("“her” goes to “deckhand”", 0),
        ("“She” goes to “deckhand”; “her” goes to “Martha”", 0.1),
    ]


def test_an_entity_goes_where_its_name_goes():
    done = run(NAMES)
    moves = moves_in_words(done, np.array([0, 1, 1, 1]), np.array([0, 0, 0, 1]))
    assert plain(done, moves) == "“she”, “her” go to “Louisa”"


@pytest.mark.parametrize("in_full", [True, False])
@pytest.mark.parametrize("ranks", [True, False])
def test_repairs_are_consistent_and_distinct_and_taking_one_loses_no_more_than_it_says(
    ranks, in_full, monkeypatch
):
    if not in_full:
        monkeypatch.setattr("coref_core.explain.repairs.SOLVED_IN_FULL_UP_TO", 0)
    others = 0
    for seed in range(12):
        done = random_run(seed, ranks=ranks)
        assert isinstance(done.objective, AntecedentObjective) == ranks
        for conflict in conflicts(done):
            found = repairs(done, conflict.first, conflict.second, 4)
            losses = [round(repair.loss, 6) for repair in found]
            assert losses == sorted(losses)
            assert len({repair.labels.tobytes() for repair in found}) == len(found)
            for repair in found:
                assert repair.moved
                assert not len(Violations(done, repair.labels))
                taken = solve(done.prepared, done.corrections + repair.corrections)
                worth = done.objective.value(done.after) - repair.loss
                assert done.objective.value(repair.labels) == pytest.approx(worth)
                assert done.objective.value(taken.after) > worth - 1e-3
                assert not in_full or groups(taken.after) == groups(repair.labels)
            others += len(found) - 1
    assert others > 10


def test_a_result_lists_its_violations_and_their_repairs():
    result = pickle.loads(pickle.dumps(resolve(NAMES)))
    (violation,) = result.violations
    ids = tuple(mention.id for mention in result.document.mentions)
    assert (violation.mentions, violation.path) == ((ids[0], ids[3]), ids)
    assert violation.rules == ("names",)
    assert "cannot be names of one entity" in violation.reason
    own, other = result.repairs(violation, limit=2)
    assert (own.document, own.loss, own.moved) == (result.document, 0, ids[:1])
    assert other.document.entities == [["Louisa", "she", "her"], ["Henrietta"]]
    assert (other.moved, other.loss) == (ids[1:3], pytest.approx(0.1))


def test_repairs_that_cannot_be_had_are_refused_with_the_cause():
    result = resolve(NAMES)
    violation = result.violations[0]
    for ask, cause in (
        (lambda: result.repairs(violation, 0), "at least 1"),
        (lambda: result.repairs(violation.mentions), "one of this result's"),
        (lambda: resolve(FERRY).repairs(violation), "one of this result's"),
        (lambda: resolve(NAMES, rules="none").repairs(violation), "are no violation"),
        (lambda: resolve(NAMES, solver="closure").repairs(violation), "takes no constraints"),
        (lambda: resolve(NAMES, options={"transitivity": False}).repairs(violation), "Switch it"),
    ):
        with pytest.raises(CorefError, match=cause):
            ask()


def test_the_closest_calls_are_open_decisions_with_the_least_margin_first():
    document = scored(
        "Ann met Tom . / She smiled . / It rained . / He left . / Someone laughed .",
        [0, 2, 4, 7, 10, 13],
        [[0, 2, 0.9], [1, 2, 0.45], [1, 4, 0.58], [0, 5, 0.47], [0, 3, 0.01], [2, 4, 0.49]],
    )
    done = run(document)
    assert [(plain(done, c.words), round(c.margin, 2)) for c in closest_calls(done)] == [
        ("“Someone” starts a new entity, but could go with “Ann” (0.47)", 0.03),
        ("“He” goes with “Tom” (0.58), but could start a new entity", 0.08),
        ("“She” goes with “Ann” (0.90), but could start a new entity", 0.4),
    ]


def test_the_closest_calls_are_in_log_odds_where_a_mention_takes_one_antecedent():
    # By their scores, 0.99 against 0.95 would be closer than 0.70 against 0.60.
    document = scored(
        "Ann met Eve . / She smiled . / Someone laughed .",
        [0, 2, 4, 7],
        [[0, 2, 0.99], [1, 2, 0.95], [0, 3, 0.7], [1, 3, 0.6]],
    )
    done = run(document, options={"objective": "antecedents", "antecedents": 1})
    assert [(c.second, round(c.margin, 2)) for c in closest_calls(done)] == [(3, 0.44), (2, 1.65)]


def test_a_conflicts_program_has_the_path_as_its_binding_inequality():
    program = conflict_program(run(NAMES), 0, 3)
    assert [variable[:3] for variable in program.variables] == [
        (0, 1, 0.6),
        (1, 2, 0.95),
        (2, 3, 0.7),
    ]
    (row,) = program.paths
    assert (row.plus, row.bound, row.binds(program.ones)) == ((0, 1, 2), 2, True)
    assert (program.ones, program.violation_of(row)) == ({1, 2}, (0, 3))


@pytest.mark.parametrize(
    ("ranks", "solver"), [(True, "ilp"), (False, "ilp"), (False, "ilp-all-pairs")]
)
def test_programs_and_lp_files_have_the_solvers_optimum(ranks, solver, tmp_path):
    rows = 0
    for seed in range(12):
        done = random_run(seed, ranks=ranks, solver=solver)
        for conflict in conflicts(done):
            program = conflict_program(done, conflict.first, conflict.second)
            assert program.value == pytest.approx(program.optimum)
            assert all(row.holds(program.ones) for row in (*program.paths, *program.choices))
            rows += len(program.paths)
        (path := tmp_path / "text.lp").write_bytes(lp_file.as_lp(done))
        highs = highspy.Highs()
        highs.silent()
        assert highs.readModel(str(path)) == highspy.HighsStatus.kOk
        highs.run()
        assert highs.getObjectiveValue() == pytest.approx(done.objective.value(done.after))
    assert rows > 12


def test_an_lp_file_names_the_words_in_ascii():
    document = scored("Zoë met 李 <=3:", [0, 2, 3], [[0, 1, 0.9], [1, 2, 0.8]])
    written = lp_file.as_lp(run(document, rules="none")).decode("ascii")
    assert "+0.9 m1_Zoe__m2\n" in written
    assert "+0.8 m2__m3_3\n" in written


@pytest.mark.parametrize("solver", ["ilp", "closure"])
@pytest.mark.parametrize(
    ("answer", "verdict", "distance"),
    [
        ([0, 0, 0, 0], "has 1 violation.", "0.60 more than the optimum. But only answers"),
        ([0, 0, 0, 1], "but a better one exists.", "0.10 less than the optimum. The ILP places 2"),
        ([3, 1, 1, 1], "and is optimal.", "1.65, as much as the optimum."),
    ],
)
def test_an_answer_is_judged_by_the_ilp(solver, answer, verdict, distance):
    judged = judge(run(NAMES, solver=solver), np.array(answer))
    assert judged.verdict().endswith(verdict)
    assert distance in judged.distance()


def test_an_answer_that_parts_a_must_link_is_not_optimal():
    done = run(NAMES)
    given = Correction(done.mentions[0].id, done.mentions[1].id, together=True)
    judged = judge(solve(done.prepared, Corrections(pairs=(given,))), np.array([0, 1, 1, 1]))
    assert judged.verdict() == "Your answer lacks 1 required link."
    assert judged.value > judged.best
    assert not judged.is_optimal


def test_a_repair_by_a_pair_that_the_solver_was_not_offered_is_marked():
    scores = [[0, 2, 0.9], [1, 2, 0.1], [2, 3, 0.9]]
    document = scored("it . / it . / it . / it .", [0, 2, 4, 6], scores, cannot_link=[[0, 3]])
    done = run(document, rules="none")
    found = repairs(done, 0, 3, limit=5)
    by_weak_pair = [repair for repair in found if repair.labels[1] == repair.labels[2]]
    assert [(round(repair.loss, 6), repair.is_weighed) for repair in by_weak_pair] == [(0, False)]
    assert all(repair.is_weighed for repair in found if repair.labels[1] != repair.labels[2])
