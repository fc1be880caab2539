"""Telling a text's language, and giving it."""

import pytest

from coref_core import CorefError, Document, read, resolve
from coref_core.contracts.samples import chained
from coref_core.formats import WRITABLE
from coref_core.formats.text import document_from_text
from coref_core.lang import language_for
from coref_core.lang.telling import language_of
from coref_core.workspace import Workspace

ADDRESSES = {
    "long": "https://example.com/" + "ab/" * 400,
    "longer than the sample": "https://example.com/" + "ab-" * 4000,
    "foreign words": "www.example.fr/le-chat-et-la-souris",
    "English words": "https://example.com/" + "the-and-of-" * 30,
    "another script": "https://zh.example.org/wiki/" + "中华人民共和国" * 5,
    "encoded data": "data:image/png;base64," + "Qk/xYz" * 200,
}


@pytest.mark.parametrize("address", ADDRESSES.values(), ids=ADDRESSES)
@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Ann sent Bob {} yesterday.", True),
        ("{} Ann sent Bob a link. He opened it and thanked her.", True),
        ("Anna schickt ihm {} und er ist nicht froh, aber sie lacht.", False),
        ("她给了他一个链接：{}，他打开了。", False),
    ],
    ids=["short", "address first", "German", "Chinese"],
)
def test_an_address_has_no_say_in_a_texts_language(text, english, address):
    assert (language_of(document_from_text(text.format(address), "text")).code == "en") is english


def test_a_text_with_a_long_address_is_resolved():
    result = resolve(f"Maria runs a bakery. She loves her work. See {ADDRESSES['long']}")
    assert ["Maria", "She", "her"] in result.entities
    assert not result.warnings


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", ""),
        ("en", "Hello."),
        ("en", "Ann met Ben."),
        ("en", "Sam met Kim. Sam left."),
        ("en", "Ann saw Ben . " * 300),
        ("en", "ann: hey u there? bob: ya lol"),
        ("en", "Leonardo da Vinci never saw Los Angeles."),
        ("en", "Jean-Pierre Dupont met François Lefèvre in Aix-en-Provence."),
        ("en", "Angela Merkel met Gerhard Schröder in Düsseldorf. She smiled."),
        ("en", "Zbigniew Brzeziński and Lech Wałęsa visited Łódź, Kraków and Gdańsk."),
        ("en", "Jean-Luc de la Fontaine met Ludwig van der Rohe in São Paulo. He thanked him."),
        ("nl", "De broer van Jan lacht."),
        ("en", "Dr. Müller examined Señor García."),
        ("de", "Anna sah ihren Bruder. Sie lachte."),
        ("de", "ANNA SAH IHREN BRUDER UND SIE LACHTE."),
        ("fr", "Marie voit Paul. Elle rit."),
        ("fr", "This book is free for anyone to use. " * 40 + "Elle ouvrit la porte. " * 900),
        ("nl", "Jan zag Piet in de stad. Hij was blij dat het goed met hem ging."),
        ("no", "Kari møtte Ola i byen. Hun var glad for å se ham igjen."),
        ("no", "Eg veit ikkje kva ho heiter, men ho bur her."),
        ("da", "Hun mødte ham i byen, og hun var meget glad for at se ham igen efter nogle uger."),
        ("pl", "My i oni idziemy do domu, a Anna zostaje."),
        ("pt", "A Maria viu o João. Ela sorriu e ele não disse nada."),
        ("ru", "Анна увидела брата. Она ушла."),
        ("el", "Η Μαρία"),
        ("zh", "她给了他一个链接，他打开了。"),
    ],
    ids=lambda value: value[:30],
)
def test_a_texts_language_is_told(code, text):
    assert language_of(Document.from_text(text)).code == code


@pytest.mark.parametrize("text", ["v w x y z", "w1 w2 w3 z4", "a e i o u y"])
def test_lone_letters_tell_no_language(text):
    assert language_of(Document.from_text(text)).code == "en"


@pytest.mark.parametrize(("given", "code"), [("FR", "fr"), ("nb", "no"), ("pt-BR", "pt")])
def test_a_code_may_be_spelt_in_other_ways(given, code):
    assert language_for(given).code == code


def test_a_name_in_place_of_a_code_is_refused_with_the_code():
    with pytest.raises(CorefError, match=r"no language with the code “French”.*such as fr"):
        resolve("Il dort.", language="French")


def test_a_given_language_decides_the_tokens_and_the_result(tmp_path):
    (path := tmp_path / "short.txt").write_text("l'ami")
    assert read(path, format="language=en")[0].words == ("l'ami",)
    assert read(path, format="language=fr")[0].words == ("l'", "ami")
    document = chained(Document.from_text("Ann met Ben.", [[(0, 3)], [(8, 11)]]))
    assert resolve(document, language="nl").language == "nl"


def test_a_workspace_keeps_a_given_language_for_all_layers(tmp_path):
    workspace = Workspace(tmp_path)
    (source,) = workspace.add("short.txt", b"Ann met Ben.", "language=nl")
    layer = workspace.start_layer(source, workspace.document(source), mode="manual")
    assert language_of(Workspace(tmp_path).document(layer)).code == "nl"
    workspace.layers.set_language(layer, "de")
    assert language_of(workspace.document(source)).code == "de"
    workspace.layers.set_language(layer, "")
    assert language_of(workspace.document(layer)).code == "en"


@pytest.mark.parametrize(("code", "is_lost"), [("nl", True), ("en", False)])
def test_an_export_says_that_it_loses_a_language_that_the_text_does_not_tell(code, is_lost):
    warnings = []
    WRITABLE["conllu"].write([document_from_text("Ann met Ben.", "text", language=code)], warnings)
    assert (f"the language that you gave ({code})" in "".join(warnings)) is is_lost
