"""Tokens, mentions, speech and rules in the declared languages other than English."""

import re
from dataclasses import replace

import pytest

from coref_core import CorefError, Document, contracts, plugins, read, resolve
from coref_core.contracts.samples import chained
from coref_core.entities.cast import Cast
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.entities.suggestions import Advice
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from coref_core.lang import LANGUAGES
from coref_core.language.text import Text
from coref_core.layers.layer import Layer
from coref_core.pipeline.findings import unavailable_rules
from coref_core.support.cache import StageCache
from coref_ui.paths import SAMPLES

pytestmark = pytest.mark.usefixtures("no_parser")


def marked_in(code, markup):
    """A document with a mention for each pair of brackets, each an entity of its own."""
    text, opened, spans = "", [], []
    for piece in re.split(r"([\[\]])", markup):
        if piece == "[":
            opened.append(len(text))
        elif piece == "]":
            spans.append([(opened.pop(), len(text))])
        else:
            text += piece
    plain = document_from_text(text, "text", language=code)
    starts, ends = ([getattr(t, edge) for t in plain.tokens] for edge in ("start", "end"))
    marks = [
        Mark(str(number), ((starts.index(start), ends.index(end) + 1),))
        for number, ((start, end),) in enumerate(spans)
    ]
    return with_marks(plain, marks)


def analysis_of(code, markup):
    text = Text(document := marked_in(code, markup))
    return text.analysis(text.plain_parse, document.mentions)


@pytest.mark.parametrize(
    ("code", "text", "sentences"),
    [
        ("fr", "L'homme vient, dit-il.", ["L' homme vient , dit - il ."]),
        (
            "fr",
            "A-t-elle rendez-vous ? Celui-là, oui.",
            ["A -t- elle rendez-vous ?", "Celui-là , oui ."],
        ),
        ("fr", "« Viens. » M. Roux rit :\n—Non.", ["« Viens . »", "M. Roux rit :", "— Non ."]),
        ("de", "Am 3. Mai kam Dr. Alt, z.B. zu Fuß.", ["Am 3. Mai kam Dr. Alt , z.B. zu Fuß ."]),
        (
            "de",
            "Es war 1990. Da kam Jan. »Gut.« Er ging.",
            ["Es war 1990 .", "Da kam Jan .", "» Gut . «", "Er ging ."],
        ),
        ("nl", "Dhr. Bos gaf een hand. Piet zag 't.", ["Dhr. Bos gaf een hand .", "Piet zag 't ."]),
        (
            "no",
            "Hun kom 17. mai kl. 12. Det var jul.",
            ["Hun kom 17. mai kl. 12 .", "Det var jul ."],
        ),
        ("pl", "„Tak” – powiedział. Dom stał.", ["„ Tak ” – powiedział .", "Dom stał ."]),
        ("pl", "Tam jest prof. Nowak.", ["Tam jest prof. Nowak ."]),
        ("fr", "C’est-à-dire quelqu'un, là-bas.", ["C’est-à-dire quelqu'un , là-bas ."]),
        ("vi", "Cô ấy đến. Anh ấy đi.", ["Cô ấy đến .", "Anh ấy đi ."]),
    ],
)
def test_tokens_and_sentences(code, text, sentences):
    document = document_from_text(text, "text", language=code)
    assert [" ".join(document.words[a:b]) for a, b in document.sentences] == sentences


@pytest.mark.parametrize(
    ("code", "markup", "speaker", "words"),
    [
        ("fr", "« [Je] viens, [lui] dit-[il]. Attends. »", "il", "« Je viens, / Attends. »"),
        ("fr", "Il pleut.\n\n— [Je] viens, s'écria [Anne], vite.", "Anne", "— Je viens, / vite."),
        ("fr", "[Paul] [lui] dit : « [Je] viens. »", "Paul", "« Je viens. »"),
        ("fr", "« [Je] viens », a-t-[elle] déclaré.", "elle", "« Je viens »"),
        ("fr", "« [Je] viens, s'est-[il] écrié, vite. »", "il", "« Je viens, / vite. »"),
        ("fr", "« [Je] viens, ajouta\u2011t\u2011[il], vite. »", "il", "« Je viens, / vite. »"),
        ("fr", "« [Je] viens, re\u0301pondit [Anne], vite. »", "Anne", "« Je viens, / vite. »"),
        ("de", "„[Ich] komme“, sagte [ihm] [Anna].", "Anna", "„Ich komme“"),
        ("de", "»[Ich] komme«, knurrte [er].", "er", "»Ich komme«"),
        ("de", "Dann sagte [Anna] zu [Paul]: «[Ich] komme.»", "Anna", "«Ich komme.»"),
        ("nl", "‘[Ik] kom,’ zei [de oude man].", "de oude man", "‘Ik kom,’"),
        ("no", "– [Jeg] kommer, sier [Kari]. Det regner.", "Kari", "– Jeg kommer,"),
        ("no", "[Jeg] kommer, sier [hun] til [Ola].", "hun", "Jeg kommer,"),
    ],
)
def test_a_quotation_and_its_speaker(code, markup, speaker, words):
    analysis = analysis_of(code, markup)
    _, turn = analysis.utterances
    assert " / ".join(map(analysis.parse.document.span_text, turn.spans)) == words
    assert analysis.text(turn.speaker.place) == speaker
    assert len(turn.selves) == 1


def test_marks_after_a_dashs_speech_open_another():
    analysis = analysis_of("no", "– Nei, sier [Kari]. Det regner. «Fint», sa [Ola].\n\nSlutt.")
    said = [
        (*map(analysis.parse.document.span_text, turn.spans), analysis.text(turn.speaker.place))
        for turn in analysis.utterances[1:]
    ]
    assert said == [("– Nei,", "Kari"), ("«Fint»", "Ola")]


@pytest.mark.parametrize(
    ("code", "markup", "expected"),
    [
        ("fr", "Selon Mme Roux, il pleut.", ["Mme", "Roux"]),
        ("de", "Ben: hey\nAnna: na?\nBen: ja\nAnna: gut", ["Ben", "Anna", "Ben", "Anna"]),
    ],
)
def test_the_words_of_names(code, markup, expected):
    parse = analysis_of(code, markup).parse
    names = [word for word, pos in zip(parse.word, parse.pos, strict=True) if pos == "PROPN"]
    assert names == expected


def test_a_list_is_no_dialogue():
    assert len(analysis_of("fr", "Il faut :\n\n- [mon] sac\n\n- [ma] clé").utterances) == 1


@pytest.mark.parametrize(
    ("code", "rule", "markup", "are_parted"),
    [
        ("fr", "gender", "[Madame Roux] entre. [Il] sort.", True),
        ("fr", "gender", "[Elle] cherche [son] livre.", False),
        ("fr", "gender", "[Il] cherche [sa] clé.", False),
        ("de", "gender", "[Herr Alt] kommt. Dann geht [sie].", True),
        ("de", "gender", "[Das Mädchen] kommt. Dann geht [sie].", False),
        ("de", "gender", "Es nimmt [seinen] Hut. Dann geht [sie].", False),
        ("de", "gender", "[Herr Alt], kommen [Sie]!", False),
        ("de", "gender", "„[Herr Alt]! [Sie] sind spät.“", False),
        ("nl", "gender", "[De vader] komt. [Ze] gaat.", True),
        ("no", "gender", "[Han] kommer. [Hun] går.", True),
        ("pl", "gender", "[He] i [she].", False),
        ("fr", "number", "[Les enfants] jouent. [Il] rit.", True),
        ("fr", "number", "[Paul], [vous] riez.", False),
        ("de", "number", "[Zwei Kinder] spielen. Dann gehen [sie].", False),
        ("nl", "number", "[Twee kinderen] spelen. [Ze] lachen.", False),
        ("fr", "person", "[Je] [le] vois.", True),
        ("de", "person", "[Ich] sehe [Sie].", True),
        ("de", "person", "Kommt [ihr], wenn [du] willst?", False),
        ("fr", "noun-phrase", "[[Sa] mère] entre.", True),
        ("de", "noun-phrase", "Da kommt [[Seine] Majestät].", False),
        ("fr", "names", "[M. Roux] voit [Mme Roux].", True),
        ("de", "names", "Da sieht [Anna Alt] [Paul Alt].", True),
        ("de", "names", "Da kam [Trainer Weber]. Es lachte [Hans Weber].", False),
        ("nl", "names", "Daar is [Jan Smit]. [Trainer Smit] lacht.", False),
        ("nl", "names", "Daar is [Jan Smit]. Nu lacht [Wiebe Smit].", True),
        ("nl", "names", "[Jan Bos] komt. [Bos] lacht.", False),
        ("fr", "speakers", "« [Tu] viens ? » demanda [Anne].", True),
    ],
)
def test_what_a_rule_forbids(code, rule, markup, are_parted):
    assert len(resolve(chained(marked_in(code, markup)), rules=rule).entities) == 1 + are_parted


@pytest.mark.parametrize(
    ("code", "markup", "entities"),
    [
        ("de", "[Anna Alt] kommt. Das ist [Annas] Hut.", [["Anna Alt", "Annas"]]),
        ("de", "Er hat [Geld]. Sie will kein [Geld].", [["Geld"], ["Geld"]]),
        ("no", "[Kari Berg] kom. Det er bra, sier [Berg].", [["Kari Berg", "Berg"]]),
        ("fr", "[Paul Roux] rit. [La famille Roux] part.", [["Paul Roux"], ["La famille Roux"]]),
    ],
)
def test_what_names_tie(code, markup, entities):
    assert resolve(chained(marked_in(code, markup), 0.4), rules="names").entities == entities


def test_rules_that_need_trees_warn_only_whoever_chose_them():
    document = chained(marked_in("fr", "[Il] [la] voit."))
    assert "no parser for French" in unavailable_rules(Text(document))["clause"]
    assert resolve(document).warnings == ()
    (warning,) = resolve(document, rules="clause,needs-anchor,gender").warnings
    assert "the rules clause, needs-anchor cannot apply: there is no parser for French" in warning


@pytest.mark.parametrize(
    ("sample", "people", "speakers"),
    [
        (
            "horloger",
            ["Madame Lenoir", "Paul", "mon père"],
            ["Paul", "Madame Lenoir", "Paul", "Madame Lenoir"],
        ),
        ("fahrrad", ["Jonas", "Frau Brandt", "seine Schwester"], ["Jonas", "Frau Brandt", "Jonas"]),
    ],
)
def test_a_samples_cast(sample, people, speakers):
    (document,) = read(SAMPLES / f"{sample}.conllu")
    layer, analysed = Layer.of(document), LayerAnalysis(document, StageCache(), None)
    analysed.update(layer)
    cast = Cast(layer, analysed)
    assert {p.label for n, p in cast.profiles.items() if cast.type_of(n) == "person"} == set(people)
    assert [cast.label_of(quotation.speaker) for quotation in cast.quotations] == speakers
    asked = [cast.profiles[suggestion.entity].label for suggestion in Advice(cast).suggestions]
    assert asked == (["mon père"] if sample == "horloger" else [])


@pytest.fixture
def own_languages(monkeypatch):
    monkeypatch.setattr(LANGUAGES, "_declarations", dict(LANGUAGES))


def test_the_manuals_plug_in(own_languages):
    page = (SAMPLES.parent / "docs" / "languages.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    contracts.check("language", "sv")
    text = "Han kom hem sent på kvällen, och hon var redan där."
    document = chained(Document.from_text(text, [[(0, 3), (33, 36)]]))
    result = resolve(replace(document, partition=None))
    assert (result.language, result.entities) == ("sv", [["Han"], ["hon"]])


@pytest.mark.parametrize(
    ("code", "parts", "message"),
    [
        ("en", {}, "English cannot be declared again"),
        ("Swedish", {}, "two or three small letters"),
        ("sv", {"pronoun": {}}, "no part “pronoun”"),
        ("sv", {"pronouns": {"third": "han"}}, "cannot be listed under 'third'"),
        ("sv", {"titles": ["herr"]}, "must be a string"),
        ("sv", {"rules": "clause"}, "but not “clause”"),
        ("sv", {"quotation_marks": "« »"}, "pairs of characters"),
    ],
)
def test_a_faulty_declaration_is_refused(own_languages, code, parts, message):
    with pytest.raises(CorefError, match=message):
        plugins.language(code, "Swedish", **parts)


def test_the_contracts_find_lists_that_disagree(own_languages):
    plugins.language("sv", "Swedish", possessives="min", rules="speakers")
    with pytest.raises(contracts.ContractError, match=r"(?s)lists_agree.*words_for_its_rules"):
        contracts.check("language", "sv")
