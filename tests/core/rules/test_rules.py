import numpy as np
import pytest

from coref_core.explain.violations import Violations
from coref_core.formats import from_bytes
from coref_core.rules.custom import CustomRule
from harness.helpers import conllu, from_json, marked, run

GERMAN = conllu(
    "Anna PROPN 2 nsubj Gender=Fem|Number=Sing Entity=(e1); sieht VERB 0 root;"
    "sie PRON 2 obj Gender=Fem|Number=Sing|Person=3|PronType=Prs Entity=(e1)",
    "Er PRON 2 nsubj Gender=Masc|Number=Sing|Person=3|PronType=Prs Entity=(e1); wäscht VERB 0 root;"
    "sich PRON 2 obj Person=3|PronType=Prs|Reflex=Yes Entity=(e1)",
)


def forbidden(document, rule, **options):
    """The pairs of a document's mentions that one rule forbids."""
    done = run(document, repairs=True, solver="closure", rules=rule, options=options)
    pairs = Violations(done, np.zeros(len(done.mentions), dtype=int)).pairs
    return sorted((done.text(i), done.text(j)) for i, j in pairs.tolist())


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ("clause", "[A man] sold [him] [his] car.", [("A man", "him")]),
        ("clause", "[Mary] spoke to [her].", [("Mary", "her")]),
        ("clause", "[Mary] blamed [herself].", []),
        ("clause", "[Mary] said that [she] was tired.", []),
        ("clause", "[Mary], [the pilot], left early.", []),
        ("clause", "[He] is [the minister].", []),
        ("clause", "[He] looked around [him].", []),
        ("noun-phrase", "[Anne] talks to [[her] manager].", [("her manager", "her")]),
        ("noun-phrase", "[The owner of [the shop]] left.", [("The owner of the shop", "the shop")]),
        ("noun-phrase", "I met [a man who loved [his] work].", []),
        (
            "gender",
            "[Mrs. Lee] came. [He] left. [She] stayed.",
            [("He", "She"), ("Mrs. Lee", "He")],
        ),
        ("gender", "[The nurse] came. [He] left. [The engineer] stayed.", []),
        ("number", "[The sailors] came. [He] left.", [("The sailors", "He")]),
        ("number", "[A woman] came. [They] left. [The team] won.", []),
        ("person", '"[I] think [you] know," said Bo.', [("I", "you")]),
        ("person", '"[I] am late," [he] said.\n\n"[You] are."', []),
        ("person", "“[I] asked, ‘Are [you] ill?’ and left,” said Bo.", []),
        ("animacy", "[Mr. Lee] came. [It] was late.", [("Mr. Lee", "It")]),
        ("animacy", "[The ship] sailed. [She] was fast. [It] was new.", []),
    ],
)
def test_what_each_rule_forbids(rule, text, expected):
    assert forbidden(marked(text), rule) == expected


def test_the_papers_known_mistakes_can_be_had():
    assert forbidden(marked("[He] is [the minister]."), "clause", spare_predicatives=False) == [
        ("He", "the minister")
    ]
    assert forbidden(marked("[He] looked around [him]."), "clause", spare_modifiers=False) == [
        ("He", "him")
    ]


def test_person_does_not_carry_an_unclosed_quotation_into_the_next_paragraph():
    assert forbidden(marked("“[I] will go home now.\n[He] went home."), "person") == []
    assert forbidden(marked("“[I] will go now. [He] went home."), "person") == [("I", "He")]


@pytest.mark.parametrize(
    ("name", "pronoun"),
    [("Father Brown", "She"), ("Mr . Hale", "She"), ("Mrs. Justice Hale", "He")],
)
def test_gender_reads_the_titles_that_names_reads(name, pronoun):
    document = marked(f"Then [{name}] came in. [{pronoun}] left.")
    assert forbidden(document, "gender") == [(name, pronoun)]


def test_person_respects_the_files_speakers():
    record = {"sentences": [["I", "won", "you", "did"]], "mentions": [[0, 0], [2, 2]]}
    assert forbidden(from_json(record), "person") == [("I", "you")]
    assert forbidden(from_json(record, speakers=[["A", "A", "B", "B"]]), "person") == []


@pytest.mark.parametrize(
    ("rule", "broken", "sound"),
    [
        ("reflexive-bound", "[Ann] cut [herself].", "[Ann|a] cut [herself|a]."),
        (
            "demonstrative-anaphoric",
            "I read [a book]. [This masterpiece] is long.",
            "I read [a book|a]. [This masterpiece|a] is long.",
        ),
        (
            "needs-anchor",
            "[Ann] came. [She|a] lost [her|a] key.",
            "[Ann|a] came. [She|a] left. [I] stayed.",
        ),
        (
            "max-descriptions",
            "[The girl|a] ran. [My sister|a] ran. [The pilot|a] ran. [The winner|a] ran.",
            "[The girl|a] ran. [My sister|a] ran. [The pilot|a] ran. [The girl|a] ran.",
        ),
    ],
)
def test_rules_on_whole_entities(rule, broken, sound):
    def unmet(text):
        done = run(marked(text), repairs=True, solver="closure", rules=rule)
        return [item.rule for item in Violations(done, done.before).unmet]

    assert (unmet(broken), unmet(sound)) == ([rule], [])


def test_a_reflexive_is_bound_against_its_score():
    record = {
        "sentences": [["Ann", "cut", "herself", "."]],
        "mentions": [[0, 0], [2, 2]],
        "scores": [[0, 1, 0.3]],
    }
    for rules, entities in (("none", 2), ("reflexive-bound", 1), ("reflexive-bound=soft", 1)):
        assert len(run(from_json(record), rules=rules).document().entities) == entities


def test_a_soft_rule_can_be_outweighed():
    def entities(weight):
        return (
            run(from_json(), rules="clause=soft", options={"soft_weight": weight})
            .document()
            .entities
        )

    assert entities(0.5) == [["A man", "him", "his"]]
    assert entities(0.7) == [["A man", "his"], ["him"]]


def test_a_must_link_outranks_a_rule_and_says_so():
    done = run(from_json(must_link=[[0, 1]]))
    assert done.document().entities == [["A man", "him", "his"]]
    assert done.warnings == ("car: the rule clause gave way to a must-link.",)
    assert not len(Violations(done, done.after))


def test_rules_read_the_files_own_syntax_in_any_language(no_parser):
    (document,) = from_bytes(GERMAN.encode(), "de.conllu")
    assert forbidden(document, "clause") == [("Anna", "sie")]
    assert forbidden(document, "gender") == [("sie", "Er")]


def test_a_rule_says_when_it_cannot_apply(no_parser):
    (document,) = from_bytes(GERMAN.encode(), "de.conllu")
    assert run(document, repairs=True, rules="animacy,bridging").warnings == (
        "ud: the rule animacy cannot apply: the file's syntax has no Animacy feature.",
        "ud: the rule bridging cannot apply: the file marks no bridging links.",
    )
    greek = from_json(sentences=[["Ο", "άνδρας", "πούλησε", "σε", "αυτόν", "κάτι", "."]])
    assert "no built-in rule can apply: there is no parser for Greek" in run(greek).warnings[0]


def test_bridging_links_come_from_the_file(no_parser):
    text = conllu(
        "house NOUN 0 root _ Entity=(e1); door NOUN 1 conj _ Bridge=e1<e2:part|Entity=(e2)"
    )
    assert forbidden(from_bytes(text.encode(), "x")[0], "bridging") == [("house", "door")]


@pytest.mark.parametrize(
    ("weight", "expected"),
    [
        ("never", [["A man"], ["him", "his"]]),
        (-0.3, [["A man"], ["him", "his"]]),
        (-0.1, [["A man", "his"], ["him"]]),
    ],
)
def test_a_rule_of_the_users_own(weight, expected):
    rule = CustomRule.from_data(
        {"name": "mine", "when": ["I_INDEF_NP = yes", "DIST_MEN >= 2"], "weight": weight}
    )
    assert run(from_json(), custom_rules=[rule]).document().entities == expected
