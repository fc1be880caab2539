"""The name in a mention, if it has one: its title and its other words."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from coref_core.data.document import Mention, Span
from coref_core.data.paragraphs import ends_a_line_early
from coref_core.lang.declaration import Language
from coref_core.lang.en.names import OFFICES
from coref_core.language.offices import offices
from coref_core.language.parse import Parse, per_parse
from coref_core.language.shallow import is_all_about

_NEVER_IN_A_NAME = ("DET", "PRON", "ADP", "CCONJ", "SCONJ", "PUNCT", "PART", "AUX")
_NAMED_KINDS = ("PERSON", "GPE", "LOC", "FAC", "ORG")
_MODIFIERS_AND_PREDICATES = ("compound", "nmod", "amod", "attr", "oprd")


class Name(NamedTuple):
    """One form of a name, split into its title and its other words, in lower case without stops.

    It is `definite` if it needs "the" and has no personal name, as in "the White Rabbit".
    """

    language: Language
    title: str
    words: tuple[str, ...]
    definite: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, (self.title, *self.words)))

    @property
    def noun(self) -> str:
        """The last word, or the one before "of", as in "Queen of Hearts"."""
        links = (
            at for at, word in enumerate(self.words) if at and word in self.language.name_links
        )
        return self.words[next(links, 0) - 1]

    @property
    def generation(self) -> str:
        """Its mark of a generation, such as "jr" or "iii"."""
        return (
            self.words[-1] if self.words[1:] and self.words[-1] in self.language.generations else ""
        )

    @property
    def personal(self) -> tuple[str, ...]:
        """The words without the generation."""
        return self.words[:-1] if self.generation else self.words


def split_name(parse: Parse, mention: Mention, span: Span) -> Name | None:
    """The parts of the name that `name_span` found. None for a mere form of address."""
    language = parse.language
    parts = (part for word in parse.lower[slice(*span)] for part in word.split("_"))
    words = [word.rstrip(".") for word in parts if word not in (".", "-", "")]
    words[-1:] = [_without_genitive(parse, word) for word in words[-1:]]
    titles = [place for place, word in enumerate(words[:-1]) if word in language.all_titles]
    if titles and language.name_links.isdisjoint(words):
        title, *rest = words[titles[-1] :]
        if rest[0] not in language.all_titles - language.titles_that_are_surnames:
            return Name(language, language.title_of(title), tuple(rest))
    if language.has_parser and language.name_links.isdisjoint(words):
        held = [place for place, word in enumerate(words[:-1]) if word in OFFICES]
        if held and words[-1] in _words_of_people(parse):  # Police Commissioner Dana Fell.
            return Name(language, words[held[-1]], tuple(words[held[-1] + 1 :]))
    if (
        len(words) > 2
        and words[1] in language.first_names
        and words[0] in language.nouns_for_people
    ):
        return Name(language, "", tuple(words[1:]))  # Manager Steve Tolan.
    has_article = parse.lower[mention.start] in language.definite_articles
    addresses = language.forms_of_address, language.all_titles, language.vocative_nouns
    # Whom "Mother", "Sir" or "Doctor" means depends on who says it.
    if len(words) == 1 and any(words[0] in listed for listed in addresses) and not has_article:
        return None
    return Name(language, "", tuple(words), has_article and span[0] == mention.start + 1)


def standalone_names(parse: Parse) -> Iterator[Span]:
    """The parser's names of people, places and organisations that are phrases of their own."""
    for (start, end), label in parse.names.items():
        end -= parse.tag[end - 1] == "POS"
        if start == end or label not in _NAMED_KINDS or not _name_words(parse)[end - 1]:
            continue
        # The parser reads a list with a name on each line as one compound.
        ends_a_line = end < len(parse) and ends_a_line_early(parse.document, end - 1)
        if ends_a_line or parse.dep[end - 1] not in _MODIFIERS_AND_PREDICATES:
            yield start, end


@per_parse
def _words_of_people(parse: Parse) -> frozenset[str]:
    """Those that the parser takes for part of a person's name, anywhere in the text."""
    return frozenset(compress(parse.lower, (label == "PERSON" for label in parse.name_type)))


def _without_genitive(parse: Parse, word: str) -> str:
    """The name in a form such as "Annas", if the text or the language has it."""
    for ending in parse.language.genitive_endings:
        stem = word.removesuffix(ending)
        if word not in parse.language.first_names and stem in _known_names(parse):
            return stem
    return word


@per_parse
def _known_names(parse: Parse) -> frozenset[str]:
    return parse.language.first_names.union(compress(parse.lower, _name_words(parse)))


def name_span(parse: Parse, mention: Mention, head: int) -> Span | None:
    """The tokens of the name at a mention's head or, as in "their daughter Irène", right after it.

    They include its title.
    """
    named, at, language = _name_words(parse), head, parse.language
    if len(mention.spans) > 1:
        return None
    at -= parse.word[at] == "." and at > mention.start  # The parser took a stop for the head.
    if not named[at]:
        is_singular_noun = parse.pos[at] == "NOUN" and parse.tag[at] != "NNS"
        at += 1
        if not (is_singular_noun and at < mention.end and named[at]):
            return None
    elif parse.lower[mention.start] in language.indefinites - language.plural_determiners:
        return None
    is_modifier = parse.pos[at] in ("ADJ", "VERB", "ADV") and parse.dep[at].endswith("mod")
    has_article = parse.lower[mention.start] in language.definite_articles
    if (is_modifier or parse.dep[at] == "acomp") and not has_article:
        return None
    start, end = _run_around(parse, at)
    if not parse.has_trees:  # Two names may stand side by side, as in "dass Anna Paul liebt".
        is_titled = parse.lower[start].rstrip(".") in language.all_titles
        start, end = start if is_titled else max(start, mention.start), min(end, mention.end)
    # Only its title may lie outside the mention, as corpora differ on that.
    left_out = {word.rstrip(".") for word in parse.lower[start : mention.start]} - {""}
    if end > mention.end or not left_out <= language.all_titles:
        return None
    while (further := _end_after_of(parse, end, mention.end)) is not None:
        end = further
    is_numbered = end < mention.end and parse.word[end].isdecimal()  # Apollo 11.
    if not parse.has_trees and not is_all_about(parse, mention, (start, end + is_numbered)):
        return None
    return None if parse.name_type[at] == "DATE" else (start, end + is_numbered)


def is_part_of_a_name(parse: Parse, mention: Mention, head: int) -> bool:
    """Whether a mention is cut from a longer name, as "Harvard" is from "Harvard University"."""
    if parse.pos[head] != "PROPN" or not _name_words(parse)[head]:
        return False
    start, end = _run_around(parse, head)
    return parse.name_type[head] != "DATE" and (start < mention.start or end > mention.end)


@per_parse
def _name_words(parse: Parse) -> list[bool]:
    """For each token, whether it has its capital for being part of a name."""
    language, opens = parse.language, parse.needs_a_capital
    if not parse.has_trees:
        return [pos == "PROPN" for pos in parse.pos]
    inside = Counter(word for word, first in zip(parse.word, opens, strict=True) if not first)

    def is_name(at: int) -> bool:
        word, lower = parse.word[at], parse.lower[at]
        is_an_acronym = len(word) > 1 and word.isupper()
        if is_an_acronym and at and parse.word[at - 1] in language.definite_articles:
            return True  # The WHO.
        if "_" in word.strip("_") and word.istitle():
            return True  # Tomas_Reed.
        if not word[:1].isupper() or parse.pos[at] in _NEVER_IN_A_NAME:
            return False
        if not opens[at] and not word.isupper() and not language.capitalises_nouns:
            return True
        following = parse.word[at + 1] if at + 1 < len(parse) else ""
        if lower.rstrip(".") in language.all_titles and (
            following == "." or following[:1].isupper()
        ):
            return True
        if language.capitalises_nouns:
            return parse.pos[at] == "PROPN"
        is_only_capitalised = parse.pos[at] == "PROPN" and not inside[lower]
        return is_only_capitalised or inside[word.capitalize()] > inside[lower]

    return list(map(is_name, range(len(parse))))


@per_parse
def _after_offices(parse: Parse) -> frozenset[int]:
    return frozenset(office.name for office in offices(parse).values())


def _run_around(parse: Parse, at: int) -> Span:
    """The capitalised words around a token, with the stops, hyphens and particles between them."""
    named, language = _name_words(parse), parse.language
    after_offices = _after_offices(parse)

    def belongs(token: int) -> bool:
        if named[token] or not (0 < token < len(parse) - 1):
            return named[token]
        word, before = parse.word[token], parse.lower[token - 1]
        abbreviates = word == "." and (len(before) == 1 or before in language.abbreviated_titles)
        joins = abbreviates or word in language.particles or word in ("-", "&")
        return joins and named[token - 1] and named[token + 1]

    def runs_into_next(token: int) -> bool:
        if token + 1 in after_offices or ends_a_line_early(parse.document, token):
            return False
        # The parser often ends a sentence at the stop of a title or an initial.
        is_cut_short = (
            parse.word[token] == "." or parse.lower[token].rstrip(".") in language.all_titles
        )
        return is_cut_short or parse.sentence[token] == parse.sentence[token + 1]

    start, end = at, at + 1
    while start > 0 and belongs(start - 1) and runs_into_next(start - 1):
        start -= 1
    while end < len(parse) and belongs(end) and runs_into_next(end - 1):
        end += 1
    return start, end


def _end_after_of(parse: Parse, of: int, limit: int) -> int | None:
    """The end of a name that goes on at this token, as in "Queen of Hearts" or "Bank of Chad"."""
    language = parse.language
    at = of + 1 + (not language.definite_articles.isdisjoint(parse.lower[of + 1 : of + 2]))
    if at >= limit or parse.lower[of] not in language.name_links or not _name_words(parse)[at]:
        return None
    is_one_name = parse.name_type[of] == parse.name_type[of - 1] not in ("PERSON", "")
    if not is_one_name and parse.lower[of - 1] not in language.all_titles:
        return None
    return min(_run_around(parse, at)[1], limit)
