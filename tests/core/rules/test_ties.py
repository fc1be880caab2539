"""A rule's ties, from the solvers to Violations, Why and a repair."""

from dataclasses import replace

import numpy as np
import pytest

from coref_core.explain import why
from coref_core.explain.violations import Violations
from coref_core.rules.base import Finding
from coref_core.rules.constraints import AppliedRule, constrain
from harness.helpers import from_json, groups, marked, problem, run

SENTENCES = '" I am lost , " said Edith .', '" I am not , " said Tom .'
# The scores take the two pronouns for one person, and link neither to a name.
TALK = from_json(
    {
        "sentences": [own.split() for own in SENTENCES],
        "mentions": [[1, 1], [7, 7], [10, 10], [16, 16]],
    },
    scores=[[0, 1, 0.3], [0, 2, 0.9], [2, 3, 0.3]],
)


def said(sentences):
    return " ".join("".join(map(str, sentence)) for sentence in sentences)


@pytest.mark.parametrize("solver", ["ilp", "ilp-all-pairs", "relax"])
def test_each_solver_that_obeys_rules_gives_each_i_its_speaker(solver):
    assert groups(run(TALK, solver=solver).after) == [[0, 1], [2, 3]]
    off = run(TALK, solver=solver, rules={"speakers": "off"})
    assert groups(off.after) == [[0, 2], [1], [3]]


def test_a_soft_tie_adds_its_weight_and_can_be_outweighed():
    def after(weight):
        return groups(run(TALK, rules={"speakers": "soft"}, options={"soft_weight": weight}).after)

    assert after(0.1) == [[0, 2], [1], [3]]
    assert after(1.0) == [[0, 1], [2, 3]]


def test_why_names_the_tag_that_gives_the_quotation_to_its_speaker():
    outcome = said(why.explain(run(TALK), 0, 1).outcome)
    assert "held by the rule “‘I’ is the speaker”" in outcome
    assert "This “I” is in a quotation that “said Edith” gives to “Edith”." in outcome


def test_a_broken_tie_is_a_violation_before_the_solver_and_none_after():
    done = run(TALK)
    unmet = Violations(done, done.before).unmet
    assert [(own.rule, own.places) for own in unmet] == [("speakers", (0, 1)), ("speakers", (2, 3))]
    assert Violations(done, done.after).unmet == []


def test_a_repair_joins_only_if_it_is_asked_to():
    output = marked('"[I|a] am lost," said [Edith|b]. "[I|a] am not," said [Tom|c].')
    assert groups(run(output, repairs=True, joins=True).after) == [[0, 1], [2, 3]]
    cut = run(output, repairs=True)
    assert groups(cut.after) == [[0, 2], [1], [3]]
    assert "but a repair only cuts" in said(why.explain(cut, 0, 1).outcome)


def test_a_cannot_link_of_the_users_outranks_a_tie():
    first, second = (mention.id for mention in TALK.mentions[:2])
    done = run(replace(TALK, cannot_link=((first, second),)))
    assert done.after[0] != done.after[1]
    assert "A cannot-link in the file keeps" in said(why.explain(done, 0, 1).outcome)


@pytest.mark.parametrize(("certainties", "kept"), [([0.9, 0.7], [0, 1]), ([0.7, 0.9], [1, 2])])
def test_of_two_ties_that_contradict_the_surer_one_holds(certainties, kept):
    finding = Finding(ties=np.array([[0, 1], [2, 1]]), certainties=np.array(certainties))
    rule = AppliedRule("tying", finding, lambda i, j: "")
    constrained = constrain(problem(3, {}, cannot=[(0, 2)]), [rule], 0).problem
    assert constrained.must_link.tolist() == [kept]
