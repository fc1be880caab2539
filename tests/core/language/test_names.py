import numpy as np
import pytest

from coref_core import resolve
from coref_core.explain.violations import Violations
from coref_core.language.names.bearers import PERSON, THING
from coref_core.language.offices import offices
from coref_core.language.phrases import candidate_spans, generous_spans, head_of
from coref_core.language.text import Text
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


@pytest.mark.parametrize(
    ("office", "name"),
    [
        ("Director of Sales", "Helen Brandt"),
        ("Secretary of Labor", "Tobias Quill"),
        ("Vice President for Alumni Affairs", "Daniel Roh"),
        ("Chair of the Board", "Lucy Amsel"),
        ("Minister of Trade and Industry", "Priya Nadar"),
        ("Police Commissioner", "Dana Fell"),
    ],
)
def test_a_name_heads_its_office(office, name):
    text = f"[{office} {name}] spoke first. The staff thanked [{name}]."
    document = marked(text)
    parse, ((start, end),) = Text(document).parse, document.mentions[0].spans
    assert (start, end) in candidate_spans(parse)
    assert head_of(parse, range(start, end)) == end - 1
    assert verdict(text) == "tied"


def test_no_candidate_runs_from_an_office_into_its_name():
    document = marked("Director of Sales Helen Brandt spoke first.")
    spans = set(map(document.span_text, generous_spans(Text(document).parse)))
    assert "Helen Brandt" in spans
    assert spans.isdisjoint({"Sales Helen Brandt", "Director of Sales", "Director of Sales Helen"})


@pytest.mark.parametrize(
    "text",
    [
        "He was secretary of the Oakham Golf Club for years.",
        "She met the Director of the Savings Bonds Division.",
        "Professor of Modern Political History is a grand title.",
        "He was appointed Governor of New South Wales in 1810.",
        "Prime Minister of Papua New Guinea visits Japan.",
        "Best wishes,\nDana Fell\nHead of Customer Success\nAcme Widgets\n",
    ],
)
def test_a_long_field_is_no_name(text):
    assert not offices(Text(marked(text)).parse)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Anne_Marsh] came in. Later [Anne Marsh] left.", "tied"),
        ("[Anne_Marsh] came in. Later [Peter_Marsh] left.", "apart"),
        ("[Speaker Nancy Holt] rose. They cheered [Speaker Holt].", "tied"),
        ("[Henry Ford] was a farmer's son. He founded [the Ford Motor Company].", "apart"),
        ("[Elihu Yale] gave some books. My son teaches at [Yale].", "apart"),
        ("[John Harvard] was a minister. [Harvard] is now a large university.", "apart"),
        ("[Walt Disney] drew a mouse. [Disney] bought Pixar, and it now owns Marvel.", "apart"),
        ("[Andrew Carnegie] funded [Carnegie Hall]. [Carnegie] gave away his fortune.", "tied"),
        ("[Andy Warhol] came. [Warhol Polaroid] won, and he smiled. [Warhol] left.", "tied"),
        ("[Mrs. Hale] stayed at home. [Hale] went to the fair.", "open"),
        ('[Peter] came in. "Sit down, [Son]," she said.', "open"),
    ],
)
def test_underscores_offices_and_namesakes(text, expected):
    assert verdict(text) == expected


def test_a_bare_surname_may_be_the_institution_that_bears_it():
    text = "[Harvard University] is named after [John Harvard]. She applied to [Harvard]."
    assert verdict(text) == "open"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("[Arabella] shut her book.", PERSON),
        ("Just then [Georgiana], sinking under the news, lost her temper.", PERSON),
        ("[Johns Hopkins] was a merchant.", PERSON),
        ("[Nokia] lost its lead.", THING),
        ("[Nokia] was the leader.", THING),
    ],
)
def test_a_name_is_a_persons_if_it_acts_as_one(text, kind):
    document = marked(text)
    text = Text(document)
    assert [bearer.kind for bearer in text.analysis(text.parse, document.mentions).bearers] == [
        kind
    ]
