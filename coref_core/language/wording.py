"""How a mention is worded: its kind, and the words under which it is listed."""

import re
import unicodedata
from typing import NamedTuple

from coref_core.data.document import Document, Mention
from coref_core.data.kinds import Kind
from coref_core.lang.declaration import Language
from coref_core.lang.telling import language_of
from coref_core.language.parse import Parse
from coref_core.language.shallow import plain_parse
from coref_core.language.traits import Traits, traits_of
from coref_core.language.unparsed import Guess, guess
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
        self._document, self._given = document, parse

    def of(self, mention: Mention, traits: Traits | None = None) -> Wording:
        """Passing the mention's `traits` saves working them out again."""
        if self._document.empty_nodes.issuperset(mention.positions):
            kind, text = Kind.PRONOUN, "∅"
        elif self._parse:
            kind, text = self._parsed(mention, traits or traits_of(self._parse, mention))
        else:
            kind, text = self._guessed(mention)
        is_i = text == "i" and self._language.has_parser
        is_polite = kind == Kind.PRONOUN and text.istitle() and text in self._language.pronouns
        return Wording(kind, "I" if is_i else text, text if is_polite else key_of(text))

    def guess(self, mention: Mention) -> Guess:
        words = [self._document.words[at] for at in mention.positions]
        return guess(words, self._vocabulary)

    def _parsed(self, mention: Mention, traits: Traits) -> tuple[Kind, str]:
        if traits.pronoun:
            word = self._document.words[traits.head]
            pronouns = self._language.pronouns
            may_be_polite = word in pronouns and traits.pronoun != pronouns.get(word.lower())
            return Kind.PRONOUN, word if may_be_polite else word.lower()
        if traits.name and traits.name_span:
            name, last = self._name(mention, *traits.name_span), traits.name.words[-1]
            for ending in self._language.genitive_endings:
                if name.lower().endswith(last + ending):
                    return Kind.NAME, name.removesuffix(ending)
            return Kind.NAME, name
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
        """A phrase's words, without a possessive ending or a sentence's capital."""
        text, first = self._document.text_of(mention), self._document.words[mention.start]
        language, lower = self._language, first.lower().replace("’", "'")
        if language.has_parser:
            text = re.sub(r"(?<=\S) ?['’]s$", "", text)
        is_function_word = lower in language.determiners or lower in language.possessives
        return text[:1].lower() + text[1:] if is_function_word and first.istitle() else text

    @cached_property
    def _language(self) -> Language:
        return self._given.language if self._given else language_of(self._document)

    @cached_property
    def _parse(self) -> Parse | None:
        if self._given or self._language.has_parser:
            return self._given
        return plain_parse(self._document, self._language)

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(self._document.words)
