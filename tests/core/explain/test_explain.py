import numpy as np
import pytest
from scipy.special import expit

from coref_core import CorefError, Partition
from coref_core.explain import why
from coref_core.explain.changes import changes
from coref_core.explain.paths import Step
from coref_core.explain.violations import Violations
from coref_core.explain.what_if import describe_outcome, what_if
from coref_core.support.job import Job
from harness.helpers import CAR, STORY, from_json, marked, run

FOUR = {"sentences": [list("abcd")], "mentions": [[n, n] for n in range(4)]}


def said(done, sentences):
    return " ".join(
        "".join(done.text(p) if isinstance(p, int) else p for p in s) for s in sentences
    )


def test_a_transitive_violation_has_its_rule_reason_and_path():
    done = run(from_json())
    violation = Violations(done, done.before).explain(0, 1)
    assert (violation.rules, violation.direct, violation.repaired) == (("clause",), False, True)
    assert "the subject and the indirect object in the clause of “sold”" in violation.reason
    assert violation.path == [Step(0, 2, 0.81), Step(2, 1, 0.64)]


def test_direct_violations_come_first_and_the_strongest_path_explains_the_others():
    scores = [[0, 2, 0.6], [1, 2, 0.6], [0, 3, 0.9], [1, 3, 0.9]]
    done = run(from_json(FOUR, scores=scores, cannot_link=[[0, 1], [0, 2]]), rules="none")
    found = Violations(done, done.before)
    assert found.pairs.tolist() == [[0, 2], [0, 1]]
    assert found.explain(0, 2).direct
    assert [step.end for step in found.explain(0, 1).path] == [3, 1]


def test_violations_too_many_to_list_are_still_counted(monkeypatch):
    text = "[She|a] paid [him|a]. [The sailors|a] sang. " * 6 + "[He|b] met [her|b]."
    done = run(marked(text), repairs=True, solver="closure")
    listed = len(Violations(done, done.before).pairs)
    monkeypatch.setattr("coref_core.explain.violations._LISTED_IN_FULL", 5)
    found = Violations(done, done.before)
    assert len(found.pairs) < len(found) == listed


@pytest.mark.parametrize(
    ("before", "after", "kind", "moved"),
    [
        ("abc", "ab c", "split", "c"),
        ("ab c", "abc", "merged", "c"),
        ("abc de", "ab cde", "moved", "c"),
        ("ab", "abc", "resized", "c"),
        ("ab", "ab", "unchanged", ""),
    ],
)
def test_changes_are_named(before, after, kind, moved):
    (change,) = changes(*(Partition(tuple(map(tuple, side.split()))) for side in (before, after)))
    assert (change.kind, change.moved) == (kind, list(moved))


def test_why_apart_names_the_rule_or_the_link_that_won():
    done = run(from_json())
    assert "Rule “Subject ≠ its object”" in said(done, why.explain(done, 0, 1).outcome)
    story = said(done, why.explain(done, 1, 2).outcome)
    assert "1 link between their entities was cut. It joined him and his (0.64)" in story
    assert "would put A man with him, against the rule “Subject ≠ its object”" in story
    assert "his went with A man instead (0.81)" in story


def test_why_together_gives_the_chain_and_owns_up_to_a_broken_rule():
    done = run(from_json(), solver="closure")
    explanation = why.explain(done, 0, 1)
    assert [step.end for step in explanation.path] == [2, 1]
    assert "object” forbids this, but closure ignores hard rules" in said(done, explanation.outcome)


def test_antecedents_are_ranked():
    assert why.antecedents(run(from_json()), 2) == [(0, 0.81, "kept"), (1, 0.64, "cut")]


@pytest.mark.parametrize("model", ["general", "general-light"])
def test_the_terms_add_up_to_what_the_solver_saw(model):
    boosted, ruled = (run(STORY, mentions="given", model=m) for m in (model, "general-rules"))
    for edge, (i, j) in enumerate(boosted.graph.pairs.tolist()):
        log_odds, weight = (
            sum(t.amount for t in why.explain(done, i, j).evidence) for done in (boosted, ruled)
        )
        assert expit(log_odds) == pytest.approx(boosted.graph.scores[edge], abs=1e-5)
        assert weight == pytest.approx(ruled.problem.weights[edge], abs=1e-6)


@pytest.mark.parametrize(
    ("pair", "joined", "moved", "loss", "overruled"),
    [
        ((1, 2), True, [2], 0.17, []),
        ((0, 2), False, [2], 0.17, []),
        ((0, 1), True, [1], -0.64, ["clause"]),
    ],
)
def test_forcing_a_pair(pair, joined, moved, loss, overruled):
    outcome = what_if(run(from_json()), *pair, joined=joined, job=Job())
    assert (outcome.run.after[pair[0]] == outcome.run.after[pair[1]]) == joined
    assert (outcome.moved, outcome.loss, outcome.overruled) == (
        moved,
        pytest.approx(loss),
        overruled,
    )


def test_what_if_leaves_transitivity_off():
    scores = [[0, 2, 0.81], [1, 2, 0.64], [2, 3, 0.9]]
    document = from_json(FOUR, scores=scores, cannot_link=[[0, 1]])
    done = run(document, rules="none", options={"transitivity": False})
    outcome = what_if(done, 2, 3, joined=False, job=Job())
    assert (outcome.moved, outcome.loss) == ([3], pytest.approx(0.9))
    outcome = what_if(done, 0, 3, joined=False, job=Job())
    story = said(done, describe_outcome(done, outcome, joined=False))
    assert "With transitivity off they cannot be forced apart" in story
    assert story.endswith("Nothing would move.")


def test_what_if_in_a_repair_keeps_the_other_entities_whole():
    document = from_json(FOUR, clusters=[FOUR["mentions"][:2]], scores=[[0, 1, 0.1]])
    done = run(document, repairs=True, rules="none", solver="ilp-all-pairs")
    assert what_if(done, 2, 3, joined=True, job=Job()).moved == [3]


def test_a_rule_that_had_given_way_already_is_not_put_down_to_the_forced_pair():
    words = {"sentences": [[*CAR["sentences"][0], "Oh"]], "mentions": [*CAR["mentions"], [7, 7]]}
    done = run(from_json(CAR | words, must_link=[[0, 1]]))
    assert "the rule clause gave way" in done.warnings[0]
    assert what_if(done, 2, 3, joined=True, job=Job()).overruled == []


def test_a_score_just_above_the_threshold_is_shown_to_be_so():
    done = run(from_json(scores=[[0, 2, 0.502]]))
    assert "0.502 (weight +0.002), above the threshold of 0.500" in said(
        done, why.explain(done, 0, 2).score
    )


def test_forcing_cannot_overrule_the_file():
    with pytest.raises(CorefError, match="contradict"):
        what_if(run(from_json(cannot_link=[[0, 1]])), 0, 1, joined=True, job=Job())


class TestRepair:
    def test_the_files_scores_decide_which_mention_goes(self):
        everything = [[[0, 1], [3, 3], [4, 4]]]
        for scores, expected in (([0.9, 0.6], ["A man", "his"]), ([0.6, 0.9], ["him", "his"])):
            document = from_json(clusters=everything, scores=[[0, 2, scores[0]], [1, 2, scores[1]]])
            assert expected in run(document, repairs=True).document().entities

    def test_only_the_offender_moves_and_entities_keep_their_ids(self):
        document = marked(
            "[Ann|a] came. [She|a] sat. [He|a] left. [She|a] read. [Ann|a] slept. "
            "[Bo|b] woke. [I|b] ran."
        )
        repaired = run(document, repairs=True).document()
        assert repaired.entities == [["Ann", "She", "She", "Ann"], ["He"], ["Bo", "I"]]
        assert repaired.partition.names == ("a", "", "b")

    def test_without_scores_or_parser_the_chains_decide(self, no_parser):
        document = from_json(FOUR, clusters=[FOUR["mentions"]], cannot_link=[[0, 1], [1, 3]])
        done = run(document, repairs=True, rules="none")
        assert done.document().entities == [["a", "c", "d"], ["b"]]
        assert np.ptp(done.graph.scores) == 0


def test_a_second_choice_is_not_passed_off_as_a_link():
    document = from_json(FOUR, scores=[[0, 2, 0.9], [1, 2, 0.3]], cannot_link=[[0, 2]])
    done = run(document, rules="none", options={"second_choice": True})
    explanation = why.explain(done, 1, 2)
    assert "held by a second choice. Every link from c" in said(done, explanation.outcome)
    assert "so it is no link" in said(done, explanation.score)
    assert [a.state for a in why.antecedents(done, 2)] == ["forbidden", "kept"]


def test_a_pair_between_groups_without_cohesion_says_so():
    scores = [[0, 1, 0.95], [2, 3, 0.95], [0, 2, 0.1], [1, 2, 0.1], [1, 3, 0.55]]
    done = run(from_json(FOUR, scores=scores), rules="none", options={"cohesion": 0.3})
    assert why.edge_states(done, done.graph.find(np.array([[1, 3]]))) == ["spare"]
    assert (
        "over 3 pairs, the two mentions' groups score 0.25 on average, which is not above the "
        "cohesion of 0.30"
    ) in said(done, why.explain(done, 1, 3).score)
