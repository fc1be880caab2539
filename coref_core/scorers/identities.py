"""Whom each mention stands for, as far as names and speakers tell."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import Floats, Ints
from coref_core.lang.grammar import Gender
from coref_core.language.analysis import Analysis
from coref_core.language.speech.conversation import STATED, Party
from coref_core.language.speech.people import NARRATOR
from coref_core.language.speech.utterances import NARRATION, Utterance

_GUESSED = 0.5  # For a name that may be shared, and a pronoun taken by its nearest fit.


class Guess(NamedTuple):
    """For each mention, the code of a person or -1, and how sure that is. Shapes (mentions,)."""

    person: Ints
    certainty: Floats


class Identities:
    """What the rules `names` and `speakers` know, in arrays of shape (mentions,).

    `own` is the person whom a mention stands for. `speaker` and `addressee` are those of the
    `utterance` that it is in. For an "I" or a "you", `anchor` is the place of a mention of that
    party. `bearer` numbers the bearer of a name. -1 means none throughout.
    """

    def __init__(self, analysis: Analysis) -> None:
        size = len(analysis.mentions)
        self._analysis, self._codes = analysis, dict[Hashable, int]()
        self.own, self.speaker, self.addressee = (
            Guess(np.full(size, -1), np.zeros(size)) for _ in range(3)
        )
        self.utterance, self.anchor, self.bearer = np.full((3, size), -1)
        self.vocative, self.masculine = np.zeros(size, dtype=bool), np.zeros(size)
        if not analysis.parse.language.rules:
            return
        for place, key in enumerate(analysis.people.keys):
            if key is not None and analysis.traits[place].pronoun:
                self._note(self.own, [place], key, _GUESSED)
        for number, utterance in enumerate(analysis.utterances):
            self.utterance[utterance.places], self.vocative[utterance.vocatives] = number, True
            self._read(utterance)
        for number, bearer in enumerate(analysis.bearers):
            self.bearer[bearer.places] = number
            self._note(self.own, bearer.places, bearer, _GUESSED if bearer.doubtful else 1)
        signs = {Gender.MASCULINE: 1, Gender.FEMININE: -1}
        genders = (analysis.people.genders.get(key, Gender.UNKNOWN) for key in self._codes)
        by_code = np.array([*(signs.get(gender, 0) for gender in genders), 0])
        self.masculine = by_code[self.own.person] * self.own.certainty

    def _read(self, utterance: Utterance) -> None:
        selves, hearers = utterance.selves, utterance.hearers
        if utterance.kind == NARRATION:
            self._note(self.own, selves, NARRATOR, STATED)
            return
        for guess, party, places in (
            (self.speaker, utterance.speaker, selves),
            (self.addressee, utterance.addressee, hearers),
        ):
            if party:
                self._note(guess, utterance.places, self._person(party), party.probability)
                self._note(self.own, places, self._person(party), party.probability)
                self.anchor[places] = party.place

    def _person(self, party: Party) -> Hashable:
        return self._analysis.bearer_at.get(party.place, party.person)

    def _note(self, guess: Guess, places: Iterable[int], key: Hashable, certainty: float) -> None:
        at = list(places)
        guess.person[at] = self._codes.setdefault(key, len(self._codes))
        guess.certainty[at] = certainty

    def names_differ(self, i: Ints, j: Ints) -> list[bool]:
        """For pairs of places, whether both are names that cannot be one bearer's."""
        bearers, differences = self._analysis.bearers, self._analysis.differences
        pairs = zip(self.bearer[i].tolist(), self.bearer[j].tolist(), strict=True)
        return [
            min(a, b) >= 0 and a != b and bool(differences.between(bearers[a], bearers[b]))
            for a, b in pairs
        ]
