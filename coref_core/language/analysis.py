"""Mentions together with their syntax: all that features and rules may look at."""

import threading
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from cachetools import LRUCache, cachedmethod

from coref_core.data.document import ADDRESSEE, Mention
from coref_core.language.names.bearers import Bearer
from coref_core.language.names.distinct import Differences
from coref_core.language.names.grouping import find_bearers
from coref_core.language.parse import Parse
from coref_core.language.speech.conversation import STATED
from coref_core.language.speech.layout import Layout
from coref_core.language.speech.people import People
from coref_core.language.speech.utterances import Speech, Utterance
from coref_core.language.traits import Traits, traits_of
from coref_core.support.lazy import cached_property

_Told = frozenset[tuple[int, int]]
_KNOWING = threading.Lock()


@dataclass(frozen=True, eq=False)
class Analysis:
    """A parse with mentions in it, and what can be read off each.

    `unsure` are the places of spans that the detector kept, but takes for no mention if pressed.
    """

    parse: Parse
    mentions: tuple[Mention, ...]
    unsure: frozenset[int] = frozenset()

    @cached_property
    def traits(self) -> list[Traits]:
        return [traits_of(self.parse, mention) for mention in self.mentions]

    @cached_property
    def bearers(self) -> list[Bearer]:
        return find_bearers(self.parse, self.mentions, self.traits)

    @cached_property
    def bearer_at(self) -> dict[int, Bearer]:
        """The bearer of each mention that is a name, by its place."""
        return {place: bearer for bearer in self.bearers for place in bearer.places}

    @cached_property
    def differences(self) -> Differences:
        return Differences(self.parse, self.traits, self.bearers, self._exchanges())

    def _exchanges(self) -> Iterator[tuple[Bearer, Bearer]]:
        """The named speakers of each two turns in a row whose speakers are both stated."""
        speakers = (utterance.speaker for utterance in self.utterances)
        stated = (
            party.place if party and party.probability >= STATED else -1 for party in speakers
        )
        return ((a, b) for a, b in pairwise(map(self.bearer_at.get, stated)) if a and b)

    @cached_property
    def people(self) -> People:
        return People(Layout(self.parse, self.mentions, self.traits), self.bearers)

    @cached_property
    def speech(self) -> Speech:
        return Speech(self.people)

    @cached_property
    def utterances(self) -> list[Utterance]:
        return self.speech.utterances({})

    def knowing(self, speakers: Mapping[int, int], addressees: Mapping[int, int]) -> "Analysis":
        """The same analysis, with the speakers and addressees of some turns named by the user.

        Each maps a turn's first token to the place of a mention of that person.
        """
        if not (speakers or addressees):
            return self
        return self._knowing(frozenset(speakers.items()), frozenset(addressees.items()))

    @cached_property
    def _known(self) -> LRUCache[Hashable, "Analysis"]:
        return LRUCache(3)

    @cachedmethod(lambda self: self._known, lock=lambda _: _KNOWING)
    def _knowing(self, speakers: _Told, addressees: _Told) -> "Analysis":
        told = self.speech.utterances(dict(speakers))
        utterances = self.speech.revised(self.utterances, told, dict(addressees))
        known = replace(self)
        vars(known).update(traits=self.traits, speech=self.speech, utterances=utterances)
        return known

    def standing_for(self, utterance: Utterance, role: str) -> list[int]:
        """The mentions that go wherever an utterance's speaker, or its addressee, goes.

        They are its "I" and the "she" of a "she said", or else its "you".
        """
        if role == ADDRESSEE:
            return [place for place in utterance.hearers if self.traits[place].pronoun]
        tagged = utterance.tagged
        is_pronoun = tagged is not None and self.traits[tagged].pronoun
        return (
            [*utterance.selves, tagged] if tagged is not None and is_pronoun else utterance.selves
        )

    @cached_property
    def utterance_at(self) -> dict[int, Utterance]:
        """The utterance of each mention, by its place, where it can be told from others."""
        return {place: utterance for utterance in self.utterances for place in utterance.places}

    @cached_property
    def by_head(self) -> dict[int, int]:
        """The place of the shortest mention that each token heads."""
        return {traits.head: place for place, traits in enumerate(self.traits)}

    @cached_property
    def containers(self) -> list[list[int]]:
        """For each mention, those that contain it, outermost first."""
        result = []
        still_open: list[int] = []
        for place, mention in enumerate(self.mentions):
            still_open = [o for o in still_open if self.mentions[o].end > mention.start]
            result.append([o for o in still_open if self.mentions[o].end >= mention.end])
            still_open.append(place)
        return result

    def text(self, place: int) -> str:
        return self.parse.document.text_of(self.mentions[place])
