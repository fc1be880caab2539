"""A document's text with its pronouns replaced by what they stand for."""

from coref_core.data.document import Document, Span, given_name
from coref_core.errors import CorefError
from coref_core.lang.en import ENGLISH
from coref_core.lang.en.words import PRONOUNS
from coref_core.lang.grammar import Number, word_set
from coref_core.language.analysis import Analysis
from coref_core.language.speech.quotations import quotation_numbers
from coref_core.language.text import Text
from coref_core.rewriting import grammar
from coref_core.rewriting.substitutes import Substitute, substitutes_of

_REPLACED = word_set("he him his she her hers it its they them their theirs")


class NotEnglishError(CorefError):
    """The text is in a language whose pronouns and possessives we cannot form."""


def resolved_text(document: Document) -> str:
    """The text with a name or description for each third-person pronoun whose entity has one."""
    text = Text(document)
    if text.language is not ENGLISH:
        raise NotEnglishError(
            f"{document.id}: the text is in {text.language.name}, and pronouns can be replaced "
            "only in English."
        )
    if document.partition is None or _REPLACED.isdisjoint(map(str.lower, document.words)):
        return document.text
    rewriter = _Rewriter(Analysis(text.own_parse or text.parse, document.mentions))
    pieces, done = [], 0
    for at in rewriter.pronouns:
        if found := rewriter.replacement(at):
            words, last = found
            pieces += [document.text[done : document.tokens[at].start], words]
            done = document.tokens[last].end
    return "".join([*pieces, document.text[done:]])


class _Rewriter:
    """One document's entities with their substitutes. `pronouns` gives each such token's entity."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.parse = analysis, analysis.parse
        self.document = document = analysis.parse.document
        self.places: dict[int, list[int]] = {}
        self.pronouns: dict[int, int] = {}
        for place, mention in enumerate(analysis.mentions):
            if (entity := document.entity_of.get(mention.id)) is None:
                continue
            self.places.setdefault(entity, []).append(place)
            is_word = mention.end - mention.start == 1 and mention.start not in document.empty_nodes
            if is_word and analysis.traits[place].pronoun:
                self.pronouns[mention.start] = entity
        self.pronouns = dict(sorted(self.pronouns.items()))
        self.substitutes = {
            e: substitutes_of(analysis, self.places[e]) for e in set(self.pronouns.values())
        }
        self.given_names = {
            entity: given_name(analysis.mentions[place] for place in self.places[entity])
            for entity in self.substitutes
        }
        self.apostrophe = max("'’", key=document.text.count)

    def replacement(self, at: int) -> tuple[str, int] | None:
        """The words for a pronoun, and the last token that they replace. None leaves it."""
        parse, tokens = self.parse, self.document.tokens
        if parse.lower[at] not in _REPLACED or grammar.is_fixed(parse, at):
            return None
        if self._is_identified(at) or (words := self._phrase(at, at, ())) is None:
            return None
        last = at
        if at + 1 < len(parse) and (verb := grammar.spelled_out(parse, at + 1)):
            markup = self.document.text[tokens[at].end : tokens[at + 1].start].strip()
            words, last = f"{words}{markup} {verb}", at + 1
        elif self.document.text[tokens[at].end : tokens[at].end + 1].isalpha():
            return None  # A contraction without its apostrophe, as in "hes".
        if parse.word[last + 1 : last + 2] == ["."]:
            words = words.removesuffix(".")  # That of "Inc." also ends the sentence.
        if parse.word[at].isupper():
            return words.upper(), last
        return (words[:1].upper() + words[1:] if parse.word[at].istitle() else words), last

    def _is_identified(self, at: int) -> bool:
        """Whether the next words say what it is. "It is Tuesday" would say nothing afterwards."""
        if self.parse.lemma[at + 1 : at + 2] not in (["be"], ["'s"], ["’s"]):
            return False
        starts = (self.analysis.mentions[place].start for place in self.places[self.pronouns[at]])
        return at + 2 in starts

    def _phrase(self, at: int, target: int, inside: tuple[int, ...]) -> str | None:
        """What the pronoun `at` stands for, in its case, worded to stand at the token `target`.

        `inside` are the entities whose descriptions are being spelled out around it.
        """
        entity, parse = self.pronouns[at], self.parse
        if entity in inside:
            return None
        possessive = grammar.is_possessive(parse, at)
        plural = PRONOUNS[parse.lower[at]].number == Number.PLURAL
        fitting = (
            substitute for substitute in self.substitutes[entity] if self._fits(substitute, at)
        )
        wordings = (
            (
                self._worded(substitute, possessive, target, (*inside, entity)),
                substitute.plural and plural,
            )
            for substitute in fitting
        )
        words, is_plural = next((pair for pair in wordings if pair[0]), (None, False))
        if self.given_names[entity] and (words or parse.lower[at] != "they"):
            words = self.given_names[entity]
        if words and possessive:
            return grammar.with_possessive(words, is_plural, self.apostrophe)
        return words

    def _fits(self, substitute: Substitute, at: int) -> bool:
        if substitute.span[0] <= at < substitute.span[1]:
            return False
        if self.parse.lower[at] == "they":  # Its verb is plural.
            return substitute.plural
        is_singular = PRONOUNS[self.parse.lower[at]].number == Number.SINGULAR
        return substitute.is_name or not (substitute.plural and is_singular)

    def _worded(
        self, substitute: Substitute, possessive: bool, target: int, inside: tuple[int, ...]
    ) -> str | None:
        """A substitute with its own pronouns replaced. None if that would change its meaning."""
        parse, (text, tokens) = self.parse, self.document.prose
        start, end = substitute.owner if possessive else substitute.span
        pieces = ["the "] if substitute.needs_article else []
        for at in range(start, end):
            word: str | None = text[tokens[at].start : tokens[at].end]
            if at == start and word and self._is_capital_by_place((start, end), substitute):
                word = word.lower()
            pronoun = None if substitute.is_name else PRONOUNS.get(parse.lower[at])
            if pronoun and pronoun.person < 3 and parse.pos[at] == "PRON":
                if self._voice(at) != self._voice(target):
                    word = self._phrase(at, target, inside) if at in self.pronouns else None
            elif pronoun and at in self.pronouns and parse.lower[at] in _REPLACED:
                if self.pronouns[at] in inside[:-1]:
                    return None  # Each is described by the other, as "his wife" and "her husband".
                word = self._phrase(at, target, inside) or word
            if word is None:
                return None
            pieces += [text[tokens[at - 1].end : tokens[at].start] if at > start else "", word]
        return " ".join("".join(pieces).split())

    def _is_capital_by_place(self, span: Span, substitute: Substitute) -> bool:
        parse, first = self.parse, span[0]
        if parse.lower[first] == "the":
            return not substitute.is_name or self._opens_sentence(first)
        is_common = (
            not substitute.is_name and parse.pos[first] != "PROPN" and not parse.name_type[first]
        )
        word = parse.word[first]
        return is_common and word == word.capitalize() and self._opens_sentence(first)

    def _opens_sentence(self, at: int) -> bool:
        parse = self.parse
        return parse.opens_sentence(at) or not parse.word[at - 1][:1].isalnum()

    def _voice(self, at: int) -> tuple[int, str | None]:
        """Equal where "I" and "you" mean the same people."""
        return quotation_numbers(self.parse)[at], self.document.tokens[at].speaker
