"""Gender, number and person, and what a pronoun says of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from coref_core.errors import CorefError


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
    """What a pronoun says of its referent.

    Its `family` is the nearest English pronoun, in any case: "she" for "her" and for "elle". One
    that says too little to have one belongs to "this".
    """

    family: str
    person: int
    number: Number
    gender: Gender


_PERSONS = {"1": 1, "2": 2, "3": 3}
_NUMBERS = {"singular": Number.SINGULAR, "plural": Number.PLURAL}
_GENDERS = {"masculine": Gender.MASCULINE, "feminine": Gender.FEMININE, "neuter": Gender.NEUTER}
_BY_GENDER = {Gender.MASCULINE: "he", Gender.FEMININE: "she", Gender.NEUTER: "it"}
_VAGUE = Pronoun("this", 3, Number.UNKNOWN, Gender.UNKNOWN)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def pronoun_table(forms: Mapping[str, str]) -> dict[str, Pronoun]:
    """Each form's pronoun, given the forms under headings such as "3 singular feminine".

    A form under several headings says only what they share.
    """
    readings: dict[str, list[Pronoun]] = defaultdict(list)
    for heading, listed in forms.items():
        for form in listed.split():
            readings[form].append(_described_by(heading))
    return {form: shared_by(pronouns) for form, pronouns in readings.items()}


def shared_by(readings: Sequence[Pronoun]) -> Pronoun:
    """What an ambiguous pronoun says in all of its readings."""
    _, persons, numbers, genders = map(set, zip(*readings, strict=True))
    if len(persons) > 1:
        return _VAGUE
    number = numbers.pop() if len(numbers) == 1 else Number.UNKNOWN
    return _pronoun(persons.pop(), number, genders.pop() if len(genders) == 1 else Gender.UNKNOWN)


def _described_by(heading: str) -> Pronoun:
    person, *rest = heading.split() or [""]
    numbers = [_NUMBERS[word] for word in rest if word in _NUMBERS]
    genders = [_GENDERS[word] for word in rest if word in _GENDERS]
    if person not in _PERSONS or len(rest) != bool(numbers) + bool(genders):
        raise CorefError(
            f"Pronouns cannot be listed under {heading!r}. Give the person (1, 2 or 3), and then "
            'any number and gender that they state, as in "3 singular feminine".'
        )
    return _pronoun(_PERSONS[person], [*numbers, Number.UNKNOWN][0], [*genders, Gender.UNKNOWN][0])


def _pronoun(person: int, number: Number, gender: Gender) -> Pronoun:
    if person == 1:
        family = "i" if number == Number.SINGULAR else "we"
    elif person == 2:
        family = "thou" if number == Number.SINGULAR else "you"
    else:
        family = "they" if number == Number.PLURAL else _BY_GENDER.get(gender, "this")
    return Pronoun(family, person, number, gender)
