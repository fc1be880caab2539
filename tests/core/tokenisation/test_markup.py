"""A text gives the same words, sentences, speakers and entities however it was typed."""

import re
import textwrap

import pytest

from coref_core import formats, resolve
from coref_core.data.paragraphs import paragraph_starts
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from coref_core.rewriting.pronouns import resolved_text
from harness.specimens import reread

STORY = """Ilse Brandt kept the lighthouse on the northern rock, and for eleven winters Ilse \
had seen nobody but Pastor Holm. He rowed out to her on Sundays, and he brought her the papers.

"You look tired," said Pastor Holm. "Don't you ever sleep?"

"I sleep when you preach," said Ilse.

Holm laughed. He left his basket on the stairs, and she carried it up herself.
"""
CHAT = """Ines: Did you call Dr. Ruiz? She asked for you.
Omar: No, I lost her number. Can you send it?
Ines: I will. You owe me a coffee.
"""


def wrapped(text, width=60):
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


def names_as(template):
    return lambda text: re.sub(r"Ilse|Pastor Holm|Ines|Omar|Ruiz", template, text)


TYPINGS = {
    "bold": names_as(r"**\g<0>**"),
    "italics": names_as(r"*\g<0>*"),
    "underscores": names_as(r"_\g<0>_"),
    "nested": names_as(r"**_\g<0>_**"),
    "tags": names_as(r"<b>\g<0></b>"),
    "links": names_as(r'[\g<0>](https://example.org/a_(b) "Who is it")'),
    "bold labels": lambda text: re.sub(r"(?m)^\w+:", r"**\g<0>**", text),
    "quoted": lambda text: re.sub(r"(?m)^", "> ", wrapped(text)),
    "quoted twice": lambda text: re.sub(r"(?m)^", ">> ", text).replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CRLF": lambda text: wrapped(text).replace("\n", "\r\n"),
    "a rule": lambda text: f"{wrapped(text)}\n{'=' * 120}\n",
    "front matter": lambda text: f"---\ntitle: Rock\ntags:\n  - sea\n---\n{text}",
}


def reading(text):
    document = document_from_text(text, "text")
    speakers = [token.speaker for token in document.tokens]
    return document.words, document.sentence_starts, paragraph_starts(document), speakers


@pytest.mark.parametrize("text", [STORY, CHAT], ids=["story", "chat"])
@pytest.mark.parametrize("typing", TYPINGS)
def test_markup_and_line_ends_are_not_words(text, typing):
    typed = TYPINGS[typing](text)
    assert reading(typed) == reading(text)
    document = document_from_text(typed, "text")
    assert document.text == typed
    assert all(typed[token.start : token.end] == token.text for token in document.tokens)


@pytest.mark.parametrize(
    "typed",
    [
        *(TYPINGS[name](STORY) for name in ("links", "quoted", "CR")),
        STORY.replace('"', "'"),
        re.sub(r'"(.*?)"', r"‘\1’", STORY),
    ],
)
def test_the_entities_are_those_of_the_clean_text(typed):
    clean, found = (resolve(text, model="fiction-light").document for text in (STORY, typed))
    assert found.entities == clean.entities
    assert found.prose.text.count('"') + found.prose.text.count("“") * 2 == STORY.count('"')


@pytest.mark.parametrize(
    "text",
    [
        "2 * 3 * 4 is 24, and 5 > 4.",
        "Tomas_Reed met snake_case_name at #3.",
        "A note* and another*.\n\n* * *\n\nIt went on.",
        "`Well,' said she, `go on.'",
        "[Ann](1) met [her aunt](#2).",
        "- Bonjour, dit-elle.",
    ],
)
def test_signs_that_are_no_markup_stay_words(text):
    assert "".join(document_from_text(text, "text").words) == "".join(text.split())


def test_headings_and_items_are_sentences_of_their_own():
    document = document_from_text("# The crew\nall were *ashore*\n* Ilse\n* the cook\n- Holm", "t")
    sentences = [document.span_text(span) for span in document.sentences]
    assert sentences == ["The crew", "all were ashore", "Ilse", "the cook", "- Holm"]


def test_one_long_line_does_not_unwrap_a_text():
    extra = "\nSee " + "x" * 120
    assert reading(wrapped(STORY, 50) + extra) == reading(STORY + extra)


def test_a_chat_in_lower_case_has_its_speakers_and_sentences():
    words, sentences, _, speakers = reading(CHAT)
    lower = tuple(map(str.lower, words)), sentences, _, [name.lower() for name in speakers]
    assert reading(CHAT.lower()) == lower


def test_wrapped_prose_has_no_speakers():
    assert set(reading("She turned and\nsaid: go home. Then he\nsaid: no, and left.")[3]) == {None}


def test_a_file_of_offsets_keeps_markup_that_a_mention_begins_with():
    (document,) = formats.from_bytes(b"{a _Ilse_} saw {b *Holm*} and **{a herself}**.", "x.sacr")
    assert document.entities == [["_Ilse_", "herself"], ["*Holm*"]]


@pytest.mark.parametrize(
    ("marked", "resolved"),
    [
        ("{M1 Oske Inc.} grew. We sued {M1 it}.", "Oske Inc. grew. We sued Oske Inc."),
        ("{M1 Ola_Berg} rang. I missed {M1 him}.", "Ola_Berg rang. I missed Ola_Berg."),
        (
            "**{M1 Ola** Berg} rang. *{M1 He}*'ll come to [the mill](mill.md).",
            "**Ola** Berg rang. *Ola Berg* will come to [the mill](mill.md).",
        ),
    ],
)
def test_the_resolved_text_is_the_users_own(marked, resolved):
    assert resolved_text(*formats.from_bytes(marked.encode(), "x.sacr")) == resolved


@pytest.mark.parametrize("format", formats.WRITABLE)
def test_a_text_with_markup_keeps_its_words_and_entities_in_every_format(format):
    document = document_from_text(
        "Then **Ilse** Brandt left\n> [her](a.md) *rock*.\n\n'Go.'", "text"
    )
    document = with_marks(document, [Mark("1", ((1, 3),)), Mark("1", ((4, 5),))])
    again, _ = reread(document, formats.WRITABLE[format])
    assert (again.words, again.entities) == (document.words, [["Ilse Brandt", "her"]])
