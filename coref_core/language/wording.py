"""How a mention is worded: its kind, and the words under which it is listed."""

import re
import unicodedata
from typing import NamedTuple

from coref_core.data.document import Document, Mention
from coref_core.data.kinds import Kind
from coref_core.lang.en.words import POSSESSIVES
from coref_core.language.parse import Parse, looks_english
from coref_core.language.traits import Traits, traits_of
from coref_core.language.unparsed import DETERMINERS, Guess, guess
from coref_core.support.lazy import cached_property


class Wording(NamedTuple):
    """A mention's `kind`, and its words as they are shown (`text`) and compared (`key`).

    For "poor Mr. Hale's" the text is "Mr. Hale", and the key is "mr hale".
    """

    kind: Kind
    text: str
    key: str


def key_of(text: str) -> str:
    """Equal for spellings that differ in case, full stops, hyphens, "the" or a possessive."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    words = " ".join(re.sub(r"[._-]|'s?$", " ", folded.strip()).split())
    return words.removeprefix("the ") or text


class Wordings:
    """Reads the wording of any mention of a document: off its `parse`, or else by a guess."""

    def __init__(self, document: Document, parse: Parse | None = None) -> None:
        self._document, self._parse = document, parse

    def of(self, mention: Mention, traits: Traits | None = None) -> Wording:
        """Passing the mention's `traits` saves working them out again."""
        if self._document.empty_nodes.issuperset(mention.positions):
            kind, text = Kind.PRONOUN, "∅"
        elif self._parse:
            kind, text = self._parsed(mention, traits or traits_of(self._parse, mention))
        else:
            kind, text = self._guessed(mention)
        return Wording(kind, "I" if text == "i" else text, key_of(text))

    def guess(self, mention: Mention) -> Guess:
        words = [self._document.words[at] for at in mention.positions]
        return guess(words, self._vocabulary, is_english=self._is_english)

    def _parsed(self, mention: Mention, traits: Traits) -> tuple[Kind, str]:
        if traits.pronoun:
            return Kind.PRONOUN, self._document.words[traits.head].lower()
        if self._is_english and traits.name and traits.name_span:
            return Kind.NAME, self._name(mention, *traits.name_span)
        return traits.kind, self._phrase(mention)

    def _guessed(self, mention: Mention) -> tuple[Kind, str]:
        (kind, head, core), words = self.guess(mention), self._document.words
        positions = mention.positions
        if kind == Kind.PRONOUN:
            return kind, words[positions[head]].lower()
        if kind == Kind.NOMINAL:
            return kind, self._phrase(mention)
        start = next(at for at in core if words[positions[at]][:1].isupper())
        rest = (words[positions[at]] for at in range(head + 1, core.stop))
        last = core[-1] if all(word[:1].isupper() or word == "of" for word in rest) else head
        return kind, self._name(mention, positions[start], positions[last] + 1)

    def _name(self, mention: Mention, start: int, end: int) -> str:
        """A name's words, with an article that stands right before it, as in "the Queen"."""
        name = self._document.span_text((start, end))
        opens_with_the = self._document.words[mention.start].lower() == "the"
        return f"the {name}" if opens_with_the and start == mention.start + 1 else name

    def _phrase(self, mention: Mention) -> str:
        """A phrase's words; in English, without a possessive ending or a sentence's capital."""
        text = self._document.text_of(mention)
        if not self._is_english:
            return text
        text, first = re.sub(r"(?<=\S) ?['’]s$", "", text), self._document.words[mention.start]
        is_function_word = first.lower() in DETERMINERS or first.lower() in POSSESSIVES
        return text[:1].lower() + text[1:] if is_function_word and first.istitle() else text

    @cached_property
    def _is_english(self) -> bool:
        return self._parse.english if self._parse else looks_english(self._document)

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(self._document.words)
