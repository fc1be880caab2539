"""How a mention is worded: as a name, a description or a pronoun."""

import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

from coref_core.data.document import Document, Mention
from coref_core.data.kinds import Kind
from coref_core.language.analysis import Analysis
from coref_core.language.words import PRONOUNS

NAME, DESCRIPTION, PRONOUN = "name", "description", "pronoun"

_LONGEST_PRONOUN, _LONGEST_NAME = 5, 4  # In letters, and in words.


class Wording(NamedTuple):
    """A mention's `kind`, and its form as it is shown and as it is compared.

    The form of "poor Mr. Hale's" is "Mr. Hale", and its `key` is "mr hale".
    """

    kind: str
    text: str
    key: str


def key_of(text: str) -> str:
    """Equal for spellings that differ in case, full stops, hyphens, "the" or a possessive."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    words = " ".join(re.sub(r"[._-]|'s?$", " ", folded.strip()).split())
    return words.removeprefix("the ") or text


def parsed_wording(analysis: Analysis, place: int) -> Wording:
    parse, mention, traits = analysis.parse, analysis.mentions[place], analysis.traits[place]
    if traits.pronoun:
        return _wording(PRONOUN, parse.lower[traits.head])
    if not parse.english:
        return _wording(NAME if traits.kind == Kind.NAME else DESCRIPTION, analysis.text(place))
    if traits.name and (span := traits.name_span):
        has_article = span[0] == mention.start + 1 and parse.lower[mention.start] == "the"
        return _wording(NAME, "the " * has_article + parse.document.span_text(span))
    text = re.sub(r" ?['’]s$", "", analysis.text(place))
    is_capital_by_place = parse.pos[mention.start] in ("DET", "PRON")
    return _wording(DESCRIPTION, text[:1].lower() + text[1:] if is_capital_by_place else text)


def plain_wording(
    document: Document, mention: Mention, words: Container[str], *, english: bool
) -> Wording:
    """Without a parse, by capitals and length. `words` are the document's, as it spells them."""
    text, own = document.text_of(mention), [document.words[at] for at in mention.positions]
    if english and text.lower() in PRONOUNS and (text == "I" or not text.isupper()):
        return _wording(PRONOUN, text.lower())
    if len(own) > 1 and own[-1] in (".", ":"):  # A speaker's label in a play.
        text, own = text.removesuffix(own[-1]).rstrip(), own[:-1]
    is_capital = own[0][:1].isupper() and own[-1][:1].isupper()
    if is_capital and len(own) <= _LONGEST_NAME and own[0].lower() not in words:
        return _wording(NAME, text)
    is_cased = text.lower() != text.upper()
    if len(own) == 1 and (len(text) <= (_LONGEST_PRONOUN if is_cased else 1)):
        return _wording(PRONOUN, text.lower())
    return _wording(DESCRIPTION, text)


def _wording(kind: str, text: str) -> Wording:
    return Wording(kind, "I" if text == "i" else text, key_of(text))
