"""Gender, number and person, and what a pronoun says of them."""

from enum import IntEnum
from typing import NamedTuple


class Gender(IntEnum):
    """Grammatical gender, where a word states it."""

    UNKNOWN = 0
    MASCULINE = 1
    FEMININE = 2
    NEUTER = 3


class Number(IntEnum):
    """Grammatical number."""

    UNKNOWN = 0
    SINGULAR = 1
    PLURAL = 2


class Pronoun(NamedTuple):
    """What a pronoun says of its referent. Its `family` is shared by all its cases."""

    family: str
    person: int
    number: Number
    gender: Gender


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
