"""With no model named, the text decides which one runs."""

from pathlib import Path

import pytest

from coref_core import read, resolve
from coref_core.scorers.genre import is_fiction
from coref_ui.paths import SAMPLES
from harness.helpers import english_samples

STORY = SAMPLES / "lighthouse.conllu"
TALK = '"Is it raining?" asked Odile.\n\n"I hope not," said Bram.\n\n"I will look," said Teun.'


def test_a_story_is_told_from_a_report_with_quotations():
    stories = {path.stem for path in english_samples() if is_fiction(read(path)[0])}
    assert "lighthouse" in stories <= {"lighthouse", "key"}


@pytest.mark.parametrize(
    ("path", "named", "ran"),
    [
        (STORY, None, "fiction"),
        (STORY, "general", "general"),
        (SAMPLES / "bridge.conllu", None, "general"),
    ],
)
def test_the_result_names_the_model_that_the_text_chose(path: Path, named, ran):
    assert resolve(read(path)[0], model=named).model == ran


def test_the_default_keeps_people_who_are_named_once_and_general_does_not():
    assert resolve(TALK).entities == [["Odile"], ["I", "Bram"], ["I", "Teun"]]
    assert ["Odile"] not in resolve(TALK, model="general").entities


def test_the_default_keeps_each_person_in_a_list_but_no_name_of_a_thing():
    text = "The prize went to Anna Keller, Peter Holm and Mary Quist at the Robert Dunn Theatre."
    assert resolve(text).entities == [["Anna Keller"], ["Peter Holm"], ["Mary Quist"]]


def test_the_default_keeps_each_person_in_a_column_of_names():
    text = "Attendees:\nAnna Keller\nPeter Holm\nMary Quist\n\nThe meeting began at nine."
    assert resolve(text).entities == [["Anna Keller"], ["Peter Holm"], ["Mary Quist"]]


def test_the_default_keeps_a_person_whose_name_follows_a_description():
    text = "The council thanked the mediator, Paul Okonkwo, for the report."
    assert resolve(text).entities == [["the mediator, Paul Okonkwo"]]


@pytest.mark.parametrize("name", ["Anton", "Lucius", "Farah"])
def test_a_name_that_is_called_without_a_comma_is_the_you(name):
    assert [name, "you"] in resolve(f"{name} could you feed the cat tonight?").entities
