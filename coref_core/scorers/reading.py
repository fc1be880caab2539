"""What the features read off a text: each mention's traits, its name, and who speaks it."""

from typing import NamedTuple

import numpy as np

from coref_core.data.graph import Flags, Ints
from coref_core.language.analysis import Analysis
from coref_core.language.speech.conversation import STATED
from coref_core.language.speech.utterances import QUOTATION
from coref_core.language.traits import Traits
from coref_core.support.lazy import cached_property


class NameParts(NamedTuple):
    """A name's title and its other words, in lower case. Both are empty for other mentions."""

    title: str = ""
    words: tuple[str, ...] = ()

    @property
    def first_name(self) -> str:
        """Empty where one word follows a title, as that is mostly a surname."""
        return self.words[0] if len(self.words) > bool(self.title) else ""


class QuotedSpeech(NamedTuple):
    """The quoted speech that each mention is in, as arrays of shape (mentions,).

    `turn` counts the turns through the text. `speaker` and `addressee` are places of mentions. All
    three have -1 for none. `stated` is true where the text says who speaks.
    """

    turn: Ints
    speaker: Ints
    addressee: Ints
    stated: Flags


class Reading:
    """An analysis as the features read it. `version_2` has the reading of older models."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @cached_property
    def for_features(self) -> Analysis:
        """The analysis whose traits, and guesses at who is who, the features take."""
        return self.analysis

    @property
    def traits(self) -> list[Traits]:
        return self.for_features.traits

    @cached_property
    def names(self) -> list[NameParts]:
        names = (traits.name for traits in self.traits)
        return [NameParts(name.title, name.words) if name else NameParts() for name in names]

    def speech(self) -> QuotedSpeech:
        """A nested quotation is part of the turn around it, but has a speaker of its own."""
        analysis = self.analysis
        turn, speaker, addressee = np.full((3, len(analysis.mentions)), -1)
        stated = np.zeros(len(turn), dtype=bool)
        number = -1
        for utterance in analysis.utterances:
            if utterance.kind != QUOTATION:
                continue
            if analysis.speech.depths[utterance.start] == 1:
                number += 1
            turn[utterance.places] = number
            if utterance.speaker:
                speaker[utterance.places] = utterance.speaker.place
                stated[utterance.places] = utterance.speaker.probability >= STATED
            if utterance.addressee:
                addressee[utterance.places] = utterance.addressee.place
        return QuotedSpeech(turn, speaker, addressee, stated)
