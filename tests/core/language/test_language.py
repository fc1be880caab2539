"""Telling English from other languages."""

import pytest

from coref_core import resolve
from coref_core.formats.text import document_from_text
from coref_core.lang.telling import language_of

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
