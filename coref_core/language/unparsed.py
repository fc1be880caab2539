"""Guessing an English mention's head and kind from its words alone, where it is not parsed."""

import re
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from coref_core.data.kinds import Kind
from coref_core.lang.en import ENGLISH
from coref_core.lang.en import names as lists
from coref_core.lang.en import words as english

POSSESSIVE_ENDING = re.compile(r"['’]s?")
_AFTER_THE_HEAD = {*ENGLISH.prepositions, *ENGLISH.relatives, "whom", "that", "where", ",", "("}


class Guess(NamedTuple):
    """A mention's kind, with places among its own words.

    `core` leaves out the determiners, possessive endings and punctuation at its edges.
    """

    kind: Kind
    head: int
    core: range


def guess(words: Sequence[str], vocabulary: Container[str]) -> Guess:
    """Guess what a mention is without a parse.

    `vocabulary` has the words of the whole text, to tell which capitals a sentence gave.
    """

    def is_edge(at: int) -> bool:
        word = words[at]
        is_mark = not any(map(str.isalnum, word)) or bool(POSSESSIVE_ENDING.fullmatch(word))
        return is_mark or word.lower() in ENGLISH.determiners

    core = trimmed(len(words), is_edge)
    head = next((at - 1 for at in core[1:] if words[at].lower() in _AFTER_THE_HEAD), core[-1])
    return Guess(_kind(words, head, vocabulary), head, core)


def trimmed(length: int, is_edge: Callable[[int], bool]) -> range:
    """The places up to `length`, less the edge words at both ends. All, if nothing is left."""
    inner = [at for at in range(length) if not is_edge(at)]
    return range(inner[0], inner[-1] + 1) if inner else range(length)


def _kind(words: Sequence[str], head: int, vocabulary: Container[str]) -> Kind:
    word, lower = words[head], words[head].lower()
    if head == 0 and lower in english.PRONOUNS and word not in ("US", "IT"):
        return Kind.PRONOUN
    if not word[:1].isupper() or "and" in words or words[0].lower() in english.INDEFINITES:
        return Kind.NOMINAL
    is_common = lower in vocabulary or lower in english.PERSON_NOUNS | lists.FORMS_OF_ADDRESS
    return Kind.NAME if head or lower in ENGLISH.first_names or not is_common else Kind.NOMINAL
