"""The name in a mention, if it has one: its title and its other words."""

from collections import Counter
from typing import NamedTuple

from coref_core.data.document import Mention, Span
from coref_core.data.paragraphs import ends_a_line_early
from coref_core.lang.en import names as lists
from coref_core.lang.en.words import PERSON_NOUNS
from coref_core.lang.grammar import word_set
from coref_core.language.parse import Parse, per_parse

_NEVER_IN_A_NAME = ("DET", "PRON", "ADP", "CCONJ", "SCONJ", "PUNCT", "PART", "AUX")
_BEFORE_A_CAPITAL = frozenset("\"“‘'(_:-—.!?") | {"--", "``"}
_INDEFINITE = word_set("a an another every some any no each")


class Name(NamedTuple):
    """One form of a name, split into its title and its other words, in lower case without stops.

    It is `definite` if it needs "the" and has no personal name, as in "the White Rabbit".
    """

    title: str
    words: tuple[str, ...]
    definite: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, (self.title, *self.words)))

    @property
    def noun(self) -> str:
        """The last word, or the one before "of", as in "Queen of Hearts"."""
        return self.words[self.words.index("of", 1) - 1 if "of" in self.words[1:] else -1]

    @property
    def generation(self) -> str:
        """Its mark of a generation, such as "jr" or "iii"."""
        return self.words[-1] if self.words[1:] and self.words[-1] in lists.GENERATIONS else ""

    @property
    def personal(self) -> tuple[str, ...]:
        """The words without the generation."""
        return self.words[:-1] if self.generation else self.words


def split_name(parse: Parse, mention: Mention, span: Span) -> Name | None:
    """The parts of the name that `name_span` found. None for a mere form of address."""
    words = [word.rstrip(".") for word in parse.lower[slice(*span)] if word not in (".", "-")]
    titles = [place for place, word in enumerate(words[:-1]) if word in lists.TITLES]
    if titles and "of" not in words:
        title, *rest = words[titles[-1] :]
        if rest[0] not in lists.TITLES - lists.TITLES_THAT_ARE_SURNAMES:
            return Name(lists.title_of(title), tuple(rest))
    if len(words) > 2 and words[1] in lists.FIRST_NAMES and words[0] in PERSON_NOUNS:
        return Name("", tuple(words[1:]))  # Manager Steve Tolan.
    has_article = parse.lower[mention.start] == "the"
    # Whom "Mother", "Sir" or "Doctor" means depends on who says it.
    if len(words) == 1 and words[0] in lists.FORMS_OF_ADDRESS and not has_article:
        return None
    return Name("", tuple(words), has_article and span[0] == mention.start + 1)


def name_span(parse: Parse, mention: Mention, head: int) -> Span | None:
    """The tokens of the name at a mention's head or, as in "their daughter Irène", right after it.

    They include its title.
    """
    named, at = _name_words(parse), head
    if len(mention.spans) > 1:
        return None
    at -= parse.word[at] == "." and at > mention.start  # The parser took a stop for the head.
    if not named[at]:
        is_singular_noun = parse.pos[at] == "NOUN" and parse.tag[at] != "NNS"
        at += 1
        if not (is_singular_noun and at < mention.end and named[at]):
            return None
    elif parse.lower[mention.start] in _INDEFINITE:
        return None
    is_modifier = parse.pos[at] in ("ADJ", "VERB", "ADV") and parse.dep[at].endswith("mod")
    if (is_modifier or parse.dep[at] == "acomp") and parse.lower[mention.start] != "the":
        return None
    start, end = _run_around(parse, at)
    # Only its title may lie outside the mention, as corpora differ on that.
    left_out = {word.rstrip(".") for word in parse.lower[start : mention.start]} - {""}
    if end > mention.end or not left_out <= lists.TITLES:
        return None
    while (further := _end_after_of(parse, end, mention.end)) is not None:
        end = further
    is_numbered = end < mention.end and parse.word[end].isdecimal()  # Apollo 11.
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
    opens = [
        parse.opens_sentence(at) or word in _BEFORE_A_CAPITAL
        for at, word in enumerate(["", *parse.word][:-1])
    ]
    inside = Counter(word for word, first in zip(parse.word, opens, strict=True) if not first)

    def is_name(at: int) -> bool:
        word, lower = parse.word[at], parse.lower[at]
        if len(word) > 1 and word.isupper() and at and parse.word[at - 1] == "the":
            return True  # The WHO.
        if not word[:1].isupper() or parse.pos[at] in _NEVER_IN_A_NAME:
            return False
        if not opens[at] and not word.isupper():
            return True
        following = parse.word[at + 1] if at + 1 < len(parse) else ""
        if lower.rstrip(".") in lists.TITLES and (following == "." or following[:1].isupper()):
            return True
        is_only_capitalised = parse.pos[at] == "PROPN" and not inside[lower]
        return is_only_capitalised or inside[word.capitalize()] > inside[lower]

    return list(map(is_name, range(len(parse))))


def _run_around(parse: Parse, at: int) -> Span:
    """The capitalised words around a token, with the stops, hyphens and particles between them."""
    named = _name_words(parse)

    def belongs(token: int) -> bool:
        if named[token] or not (0 < token < len(parse) - 1):
            return named[token]
        word, before = parse.word[token], parse.lower[token - 1]
        abbreviates = word == "." and (len(before) == 1 or before in lists.ABBREVIATED_TITLES)
        joins = abbreviates or word in lists.PARTICLES or word in ("-", "&")
        return joins and named[token - 1] and named[token + 1]

    def runs_into_next(token: int) -> bool:
        if ends_a_line_early(parse.document, token):
            return False
        # The parser often ends a sentence at the stop of a title or an initial.
        is_cut_short = parse.word[token] == "." or parse.lower[token].rstrip(".") in lists.TITLES
        return is_cut_short or parse.sentence[token] == parse.sentence[token + 1]

    start, end = at, at + 1
    while start > 0 and belongs(start - 1) and runs_into_next(start - 1):
        start -= 1
    while end < len(parse) and belongs(end) and runs_into_next(end - 1):
        end += 1
    return start, end


def _end_after_of(parse: Parse, of: int, limit: int) -> int | None:
    """The end of a name that goes on at this token, as in "Queen of Hearts" or "Bank of Chad"."""
    at = of + 1 + (parse.lower[of + 1 : of + 2] == ["the"])
    if at >= limit or parse.lower[of] != "of" or not _name_words(parse)[at]:
        return None
    is_one_name = parse.name_type[of] == parse.name_type[of - 1] not in ("PERSON", "")
    if not is_one_name and parse.lower[of - 1] not in lists.TITLES:
        return None
    return min(_run_around(parse, at)[1], limit)
