import numpy as np
import pytest

from coref_core import resolve
from coref_core.explain.violations import Violations
from harness.helpers import marked, run


def verdict(markup):
    """What the rule says of the first and the last mention: tied, apart or open."""
    done = run(marked(markup), repairs=True, solver="closure", rules="names")
    last = len(done.mentions) - 1
    (rule,) = done.rules
    ties = {place: anchor for anchor, place in rule.finding.ties.tolist()}
    return "apart" if rule.forbids(0, last) else "tied" if ties.get(last) == 0 else "open"


@pytest.mark.parametrize(
    "text",
    [
        "[Anne Elliot] came in. Later [Anne] left.",
        "[Captain Wentworth] came in. Later [Wentworth] left.",
        "[Elizabeth Bennet] came in. Later [Lizzy] left.",
        "[John Smith] came in. Later [J. Smith] left.",
        "[Mr. Jones] came in. Later [Mr . Jones] left.",
        "[Doctor Okafor] came in. Later [Dr. Okafor] left.",
        '"Oh dear," said [the White Rabbit]. "I am late," said [the White Rabbit]. '
        '"So late," said [the Rabbit]. "Too late," said [the Rabbit].',
        "[The Queen of Hearts] came in. Later [the Queen] left.",
        "She joined [the World Health Organization]. Later [the WHO] sent her abroad.",
        "He works for [Northgate Ltd] now. He likes [Northgate].",
        "We lived in [Leeds]. We were happy in [Leeds].",
        "[Their daughter Irène] studied physics. Later [Irène] won a prize.",
        "[Manager Steve Tolan] spoke first. The fans like [Steve].",
    ],
)
def test_forms_of_one_name_are_tied(text):
    assert verdict(text) == "tied"


@pytest.mark.parametrize(
    "text",
    [
        "[Mr. Jones] came in. Later [Mrs. Jones] left.",
        "[Anne] came in. Later [Elizabeth] left.",
        "[Miss Musgrove] came in. Later [Mrs. Musgrove] left.",
        "[John Smith] came in. Later [John Baker] left.",
        "[Marie Curie] was a physicist. [Their daughter Irène] studied too.",
        "[Tom Reed Jr.] came in. Later [Tom Reed Sr.] left.",
        "We lived in [Leeds]. Then we lived in [Paris].",
    ],
)
def test_names_that_cannot_be_one_bearers_stay_apart(text):
    assert verdict(text) == "apart"


@pytest.mark.parametrize(
    "text",
    [
        "[Mr. Jones] and [Mrs. Jones] came in. Nobody liked [Jones].",
        "[Mary Evans] married in May. From then on she signed as [Mary Cross].",
        "[Samuel Clemens] wrote books. He was known as [Mark Twain].",
        "[The Queen] came in. Later [Victoria] left.",
        "He flew to [America]. He stayed in [the United States].",
        "[Americans] like cars. Many [Americans] cycle.",
        "[Mother] came in. Later [Mother] left.",
    ],
)
def test_doubtful_cases_are_left_to_the_scores(text):
    assert verdict(text) == "open"


def test_a_name_ends_with_its_line_in_a_header():
    assert verdict("From: [Jonas Weber]\nTo: Ann\nSubject: Hello\n\nAsk [Jonas Weber].") == "tied"


def test_two_roles_that_answer_each_other_are_two_people():
    talk = '"No," said [the King].\n\n"Yes," said [the Judge].\n\n'
    assert verdict(talk * 2) == "apart"


@pytest.mark.parametrize("model", ["general", "general-light"])
def test_a_mother_is_not_her_daughter(model):
    result = resolve(
        "Marie Curie was born in Warsaw. She married Pierre Curie in 1895. Their daughter Irène "
        "also became a scientist. Irène won a prize in 1935, a year after Marie died.",
        model=model,
    )
    (marie,) = (entity for entity in result.entities if "Marie Curie" in entity)
    assert "Marie" in marie
    assert not any("Irène" in mention or "Pierre" in mention for mention in marie)


def test_a_name_stays_one_entity_further_apart_than_any_scored_pair():
    filler = " ".join(
        f"[Guest{letter}] was in the hall." for letter in "abcdefghijklmnopqrstuvwxyz" * 3
    )
    document = marked(f"[Elizabeth Bennet] came in. {filler} Then [Lizzy] sat down.")
    done = run(document, mentions="given", model="fiction-light")
    assert done.graph.find(np.array([[0, len(done.mentions) - 1]]))[0] < 0
    assert done.after[0] == done.after[-1]
    assert not Violations(done, done.after).unmet
