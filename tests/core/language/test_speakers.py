from dataclasses import replace

import pytest

from coref_core import resolve
from coref_core.formats.text import document_from_text
from coref_core.language.speech.quotations import find_quotations
from coref_core.language.speech.utterances import NARRATION
from coref_core.language.text import Text
from harness.helpers import from_json, marked, run


def quotations(text):
    document = document_from_text(text, "test")
    found = find_quotations(Text(document).parse)
    return [(document.span_text(own[:2]), own.depth) for own in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Come in," she said. "Sit down."', [('"Come in,"', 0), ('"Sit down."', 0)]),
        ("“Come in,” she said.", [("“Come in,”", 0)]),
        ("'I don't know the boys' names,' he said.", [("'I don't know the boys' names,'", 0)]),
        ("‘It’s late,’ he said.", [("‘It’s late,’", 0)]),
        ("“He said ‘go home’ to me.”", [("“He said ‘go home’ to me.”", 0), ("‘go home’", 1)]),
        ("“It rained.\n\n“Then it snowed.”", [("“It rained.", 0), ("“Then it snowed.”", 0)]),
        ("The dogs' bowls were empty, and 'twas late.", []),
    ],
)
def test_quotations_of_every_style_are_found(text, expected):
    assert quotations(text) == expected


def test_speakers_that_a_file_gives_to_quotations_are_taken():
    document = marked('[Tom] met [Edith]. "[I] am late," [Tom] said.')
    quoted = range(document.words.index('"'), document.words.index(",") + 2)
    tokens = [
        replace(token, speaker="Edith" if at in quoted else None)
        for at, token in enumerate(document.tokens)
    ]
    text = Text(document := replace(document, tokens=tuple(tokens)))
    analysis = text.analysis(text.parse, document.mentions)
    (own,) = (own for own in analysis.utterances if own.kind != NARRATION)
    assert analysis.text(own.speaker.place) == "Edith"


def parties(markup):
    """Each utterance's speaker and addressee."""
    document = marked(markup)
    text = Text(document)
    analysis = text.analysis(text.parse, document.mentions)
    return [
        tuple(party and analysis.text(party.place) for party in (own.speaker, own.addressee))
        for own in analysis.utterances
        if own.kind != NARRATION
    ]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('"[I] am late," said [Edith].', ["Edith"]),
        ('"[I] am late," [Edith] said.', ["Edith"]),
        ('[Edith] said, "[I] am late."', ["Edith"]),
        ('"[I] am," said [Edith], "very late."', ["Edith"]),
        ('[Edith] looked at the clock. "[I] am late."\n\n"No," said [Tom].', ["Edith", "Tom"]),
        ('[Edith] said, "It rained.\n\n"Then [I] left."', ["Edith"]),
        ("“[Tom] said, ‘[I] am ill,’ and left,” said [Edith].", ["Edith", "Tom"]),
        (
            '"Is it far?" asked [Edith].\n\n"No," said [Tom].\n\n"How far?"\n\n"A mile."',
            ["Edith", "Tom", "Edith", "Tom"],
        ),
        ('[She] read a book called "Winter Light" on the train.', []),
    ],
)
def test_a_quotation_goes_to_its_speaker(text, speakers):
    assert [speaker for speaker, _ in parties(text)] == speakers


@pytest.mark.parametrize(
    "layout",
    [
        "{0}: {1}\n",
        "(10:02) {0}: {1}\n",
        "12/03/2025, 18:02 - {0}: {1}\n",
        "<{0}> {1}\n",
        "{0}  10:02 AM\n{1}\n\n",
        "{0}: {1}\r\n",
    ],
)
def test_the_turns_of_a_chat_in_each_layout(layout):
    turns = [("[Priya]", "Can [you] come?"), ("[Tom]", "[I] can."), ("[Priya]", "Good.")]
    text = "".join(layout.format(*turn) for turn in turns)
    assert parties(text) == [("Priya", "Tom"), ("Tom", "Priya"), ("Priya", "Tom")]


def test_a_play_has_turns_and_a_list_of_notes_has_none():
    assert (
        parties("[JUNE]. [I] told [you].\n[WALTER]. [I] know.\n[JUNE]. Good.\n")[1][0] == "WALTER"
    )
    assert parties("Note: [I] left early.\nStep: [I] came back.\n") == []


def entity_of(result, words):
    (found,) = (entity for entity in result.entities if words in entity)
    return found


@pytest.mark.parametrize("model", ["general", "general-light", "fiction"])
def test_each_i_of_a_chat_is_its_own_speaker(model):
    result = resolve(
        "Priya: I left my charger at work. Did you see it?\nTom: I put it on your desk.\n"
        "Priya: Thanks, I owe you a coffee.\n",
        model=model,
    )
    priya, tom = ([m for m in entity_of(result, name) if m != "it"] for name in ("Priya", "Tom"))
    assert priya == ["Priya", "I", "my", "your", "Priya", "I"]
    assert tom == ["you", "Tom", "I", "you"]


def test_an_emails_i_is_its_sender_and_its_you_the_receiver():
    result = resolve(
        "From: Helen Okafor\nTo: Mark Dunne\nSubject: Budget\n\nHi Mark,\n\n"
        "I have read the draft. Could you send me the figures?\n\nBest,\nHelen\n"
    )
    assert entity_of(result, "I") == ["Helen Okafor", "I", "me", "Helen"]
    assert entity_of(result, "you") == ["Mark Dunne", "Mark", "you"]


def test_a_files_own_speaker_column_joins_each_speakers_pronouns():
    document = from_json(
        {"sentences": [["I", "came", "."], ["I", "left", "."], ["I", "stayed", "."]]},
        speakers=[["A"] * 3, ["B"] * 3, ["A"] * 3],
        mentions=[[0, 0], [3, 3], [6, 6]],
        scores=[],
    )
    assert run(document).after.tolist() == [0, 1, 0]


def test_the_narrator_is_one_entity_and_no_quoted_speaker():
    document = marked('[I] woke early. "[I] am hungry," said [Tom]. So [I] cooked.')
    (rule,) = run(document, repairs=True, solver="closure", rules="speakers").rules
    assert sorted(rule.finding.ties.tolist()) == [[0, 3], [2, 1]]


def test_a_vocative_is_the_addressee_and_not_the_speaker():
    document = marked('"[Tom], [you] are late," said [the teacher].')
    (rule,) = run(document, repairs=True, solver="closure", rules="speakers").rules
    assert rule.forbids(0, 2)
    assert rule.why_tied(0, 1)


def test_a_new_paragraph_of_speech_is_a_reply():
    text = (
        '[Tom] wore two coats. [Ann] came down the hill.\n\n"It is lost," said [Ann].\n\n'
        '"So is the stove."\n\n"That is true."\n\n"Then say no more."'
    )
    assert [speaker for speaker, _ in parties(text)] == ["Ann", "Tom", "Ann", "Tom"]


def speakers_rule(markup):
    (rule,) = run(marked(markup), repairs=True, solver="closure", rules="speakers").rules
    return rule


def stated_ties(rule):
    return rule.finding.ties[rule.finding.stated].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "[Marcus] can [you] hold the door? [I] am late.",
        "Hey [Priya] did [you] pay? [I] am late.",
        "OK [Lena] what do [you] think? [I] am late.",
        "[Tom] [you] left a coat. [I] am late.",
        "[Anna] please call [your] bank. [I] am late.",
        "[Dad] can [you] drive? [I] am late.",
        "[Tom] why don't [you] drive? [I] am late.",
        '"[Marcus] can [you] drive? [I] am late."',
    ],
)
def test_an_address_needs_no_comma(text):
    rule = speakers_rule(text)
    assert [0, 1] in map(sorted, stated_ties(rule))
    assert rule.why_tied(0, 1)
    assert rule.forbids(0, 2)
    assert "spoken to" in rule.reason(0, 2)


def test_a_name_after_a_polite_please_is_called():
    assert stated_ties(speakers_rule("Could [you] send it please [Tom]?")) == [[1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "I told [Marcus] [you] had left.",
        "[Paris] [you] can see in a day.",
        "[Paris], [you] see, was our home.",
        "[Germany]: [You] can apply by post.",
        "[Anna] has [you] to thank.",
        "[Tom] will have [you] arrested.",
        "[You] only did it to please [Margaret].",
        "Whatever [you] say, she never thanks [Peter].",
    ],
)
def test_a_name_beside_you_is_not_always_called(text):
    assert not len(speakers_rule(text).finding.ties)


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ('[She] laughed and said, "[I] know I can:" [he] put out his arms.', "She"),
        ('[She] laughed and said, "[I] shall go;" [he] called a cab.', "She"),
        ('As the rain began, "[I] shall go," said [Tom].', "Tom"),
    ],
)
def test_words_that_go_on_with_the_story_are_no_tag(text, speaker):
    assert parties(text)[0][0] == speaker


@pytest.mark.parametrize(
    "text",
    [
        '"You know her, [I] suppose?" [My mother] answered that she did.',
        '"[I] shall box your ears," but [he] never did.',
        '[The note] said, "[I] shall be late."',
        '[The crowds] shouted, "[I] want to vote."',
    ],
)
def test_i_is_not_stated_to_be_one_who_cannot_have_said_it(text):
    assert not stated_ties(speakers_rule(text))


def test_a_noun_who_answers_a_name_is_somebody_else():
    rule = speakers_rule('"Who is it?" yawned [Petra].\n\n"Nobody," whispered [the cook].')
    assert rule.forbids(0, 1)


@pytest.mark.parametrize("answer", ["[Dana]? [She] always wins.", "[Dana]. [She] always wins."])
def test_a_name_that_is_an_answer_calls_nobody(answer):
    text = f"[Host]: Who won?\n[Jo]: {answer}\n[Host]: Good.\n"
    assert parties(text)[1] == ("Jo", "Host")
    assert not speakers_rule(text).forbids(2, 3)


def test_you_that_is_several_or_fills_a_pause_is_not_the_addressee():
    rule = speakers_rule("[Ann]: Do [you] all swim? It is, [you] know, cold.\n[Ben]: No.\n")
    assert not len(rule.finding.ties)


def test_the_narrator_is_no_he_of_the_narration():
    days = "[I] rose early. " * 10
    rule = speakers_rule(days + '[He] came late. "[He] is always up," said the cook.')
    assert rule.forbids(0, 10)
    assert rule.reason(0, 10).startswith("“I” is the narrator, and “He” is spoken of")
    assert not rule.forbids(0, 11)


def test_a_rare_i_in_the_narration_may_be_a_letter_of_anybody():
    assert not speakers_rule("[He] wrote. " * 40 + "[I] am well. " * 10).forbids(0, 40)


def test_the_i_of_an_interrupted_turn_is_not_its_he():
    rule = speakers_rule('"[I] waited," with a sigh, "and [he] never came."')
    assert rule.forbids(0, 1)


def test_no_rule_keeps_they_from_a_named_person():
    text = "[Mx. Robin Ashby|a] is a poet. [They|a] published [their|a] first book in May."
    assert "Mx." in marked(text).words
    assert not any(rule.forbids(0, 1) for rule in run(marked(text), repairs=True).rules)


def test_a_corrected_speaker_also_had_the_turn_two_paragraphs_before():
    document = marked(
        "[Mrs Hale] sat with [Edith] and [Clara]. After lunch [Edith] read the paper aloud.\n\n"
        '"It is a silly thing to read."\n\n"But what a place to go to!"\n\n"That is not the point."'
    )
    text = Text(document)
    guessed = text.analysis(text.parse, document.mentions)
    corrected = guessed.knowing({guessed.utterances[3].start: 0}, {})
    first_speakers = [own.text(own.utterances[1].speaker.place) for own in (guessed, corrected)]
    assert first_speakers == ["Edith", "Mrs Hale"]
