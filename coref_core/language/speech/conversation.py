"""Who speaks and who is spoken to in each turn of quoted speech: two log-linear models.

A turn's candidates are the people around it. Their features tell how each stands to the narration
and to the neighbouring turns, whose speakers are themselves beliefs. So the turns are gone through
twice, the second time knowing what follows.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from typing import NamedTuple, Self

from coref_core.data.document import Span
from coref_core.lang.grammar import Number
from coref_core.language.names.bearers import THING, Bearer
from coref_core.language.speech.grounds import TAG
from coref_core.language.speech.narration import BACK, Features, Narration
from coref_core.language.speech.people import NARRATOR, People
from coref_core.language.speech.tags import AFTER
from coref_core.language.speech.turns import Turn
from coref_core.language.traits import SemanticClass

Weights = Mapping[str, float]
Belief = dict[Hashable, float]

NOBODY = "nobody"
STATED = 0.98
"""The probability of a speaker whom the text states, by a tag or a label."""

_TURNS_BACK = 8
_REACH_OF_A_CORRECTION = range(-3, 7)


class Party(NamedTuple):
    """A speaker or an addressee: the `place` of a mention of them, and the grounds for that.

    `grounds` is a feature's name or a constant of the module `grounds`. `cue` are the tokens that
    show it, if any do. Parties with equal `person` are taken for one. One that
    `is_revised` is a guess that has changed because the user named somebody elsewhere.
    """

    place: int
    probability: float
    grounds: str
    person: Hashable
    cue: Span | None = None
    is_revised: bool = False


class Candidate(NamedTuple):
    """A person who may fill a part in a turn, with the mention that would stand for them."""

    place: int | None
    features: Features


Candidates = dict[Hashable, Candidate]
_Found = dict[Hashable, Features]


class Conversation:
    """The outermost turns of a text, and the beliefs about their speakers.

    `open` are the numbers of the turns whose speakers and addressees are to be worked out.
    """

    def __init__(self, people: People, turns: Sequence[Turn]) -> None:
        self.turns = [turn for turn in turns if not turn.depth]
        self._people, self._layout = people, people.layout
        self._gaps = ["far", *map(self._gap, self.turns, self.turns[1:]), "far", "far"]
        self._narrations: dict[tuple[int, int | None], Narration] = {}
        self._start({})

    def _start(self, told: Mapping[int, Party]) -> None:
        self._speakers = [
            told.get(turn.start) or (self.tagged_speaker(turn) if self.is_tagged(number) else None)
            for number, turn in enumerate(self.turns)
        ]
        self._known = {number for number, party in enumerate(self._speakers) if party}
        self._beliefs: list[Belief] = [{p.person: 1.0} if p else {} for p in self._speakers]
        self._corrected: set[int] = set()
        self.open = list(range(len(self.turns)))

    def knowing(self, told: Mapping[int, Party]) -> Self:
        """The same turns before any guess, with the speakers of some given by their first token."""
        conversation = copy(self)
        conversation._start(told)
        return conversation

    def corrected(self, told: Mapping[int, Party]) -> Self:
        """The same turns with some speakers corrected. Only those near them are `open` again."""
        conversation = copy(self)
        conversation._speakers, conversation._beliefs = [*self._speakers], [*self._beliefs]
        named = {n: told[turn.start] for n, turn in enumerate(self.turns) if turn.start in told}
        near = {n + step for n in named for step in _REACH_OF_A_CORRECTION}
        conversation._known, conversation._corrected = self._known | named.keys(), set(named)
        conversation.open = sorted(near.intersection(range(len(self.turns))))
        for number in (number for number in conversation.open if number not in self._known):
            conversation._speakers[number], conversation._beliefs[number] = None, {}
        for number, party in named.items():
            conversation._speakers[number] = party
            conversation._beliefs[number] = {party.person: 1.0}
        return conversation

    def is_tagged(self, number: int) -> bool:
        tag = self.turns[number].tag
        return tag is not None and (tag.is_speech_verb or tag.side == AFTER)

    def tagged_speaker(self, turn: Turn) -> Party | None:
        if turn.tag is None:
            return None
        place = turn.tag.speaker
        verb, mention = turn.tag.verb, self._layout.mentions[place]
        cue = min(verb, mention.start), max(verb + 1, mention.end)
        return Party(place, STATED, TAG, self._people.key_of(place), cue)

    def attribute(self, weights: Weights) -> list[Party | None]:
        """Each turn's speaker. The open ones without a tag get the likeliest one."""
        for number in 2 * [n for n in self.open if n not in self._known]:
            candidates = self.speakers(number)
            self._beliefs[number] = probabilities(candidates, weights)
            self._speakers[number] = likeliest(candidates, weights)
        return list(self._speakers)

    def speakers(self, number: int, *, hide_tag: bool = False) -> Candidates:
        """A turn's possible speakers. With `hide_tag`, a tagged turn is seen as if it had none."""
        tag, found = self.turns[number].tag, self._neighbours(number)
        before, after, further = self._gaps[number : number + 3]
        if (other := self._other_party(number - 1, -1)) is not None:
            self._add_turn(found, f"spoke before the last, gap {before}", other)
        if self._answers(number):
            self._add_turn(found, "spoke last, in the paragraph before", number - 1)
            if self._answers(number - 1):
                self._add_turn(found, "spoke before the last, two paragraphs before", number - 2)
        if self._answers(number + 1):
            self._add_turn(found, "speaks next, in the paragraph after", number + 1)
            if number + 2 in self._corrected and self._answers(number + 2):
                self._add_turn(found, "speaks after the next, as corrected", number + 2)
        if "far" not in (after, further) and number + 2 in self._known:
            self._add_turn(found, f"speaks after the next, gap {after}", number + 2)
        if after != "far" and not (after == "some" and self._layout.has_paragraphs):
            self._add_addressed(found, "addressed next", number + 1)
        if tag and not hide_tag:
            found[self._people.key_of(tag.speaker)]["leads into it"] = 1
        return self._candidates(number, found, tag.verb if tag and hide_tag else None)

    def addressees(self, number: int) -> Candidates:
        """The people whom a turn may address, once the speakers have been attributed."""
        found = self._neighbours(number)
        for side, step in (("before", -1), ("after", 1)):
            if (other := self._other_party(number, step)) is not None:
                self._add_turn(found, f"is the other party {side}", other)
        self._add_turn(found, "speaks here", number)
        return self._candidates(number, found, None)

    def _gap(self, before: Turn, turn: Turn) -> str:
        """How much narration, beside their tags, lies between two turns."""
        sentence = self._layout.parse.sentence
        tagged = {sentence[side.tag.verb] for side in (before, turn) if side.tag}
        between = sentence[before.end : min(turn.start, before.end + 200)]
        if tokens := sum(number not in tagged for number in between):
            return "near" if tokens < 50 else "some" if tokens < 150 else "far"
        ends_in_tag = before.tag is not None and before.tag.verb >= before.end
        return "tag" if ends_in_tag and not self._layout.has_paragraphs else "none"

    def _answers(self, number: int) -> bool:
        """Whether a turn opens the paragraph after the last one's, as a reply does."""
        if self._gaps[number] != "none" or not self._layout.has_paragraphs:
            return False
        paragraphs = self._layout.paragraphs
        return paragraphs[self.turns[number].start] > paragraphs[self.turns[number - 1].end - 1]

    def _neighbours(self, number: int) -> _Found:
        """The features from the turns around it that both models have."""
        found: _Found = defaultdict(dict)
        before, after = self._gaps[number : number + 2]
        self._add_turn(found, f"spoke last, gap {before}", number - 1)
        self._add_turn(found, f"speaks next, gap {after}", number + 1)
        for back in range(2, _TURNS_BACK):
            self._add_turn(found, "spoke lately", number - back, 0.7**back)
        self._add_addressed(found, "addressed here", number)
        if before != "far":
            self._add_addressed(found, "addressed last", number - 1)
            self._add_addressed(found, "addressed before the last", number - 2)
        return found

    def _add_turn(self, found: _Found, name: str, number: int, weight: float = 1.0) -> None:
        """Give a feature to each possible speaker of a turn, as far as they are believed in."""
        for key, share in self._beliefs[number].items() if 0 <= number < len(self.turns) else ():
            if share > 0.03 and key != NOBODY:
                found[key][name] = found[key].get(name, 0) + share * weight

    def _add_addressed(self, found: _Found, name: str, number: int) -> None:
        """Give a feature to whomever a turn calls by name, or its tag says it is spoken to."""
        if not 0 <= number < len(self.turns):
            return
        turn, keys = self.turns[number], self._people.keys
        for place in turn.vocatives:
            if isinstance(keys[place], Bearer):
                found[keys[place]][name] = 1
        if turn.tag and turn.tag.addressee is not None and keys[turn.tag.addressee] is not None:
            found[keys[turn.tag.addressee]][f"{name} by the tag"] = 1

    def _other_party(self, number: int, step: int) -> int | None:
        """The nearest turn beyond `number` whose likeliest speaker is another."""

        def person(at: int) -> Hashable:
            return max(self._beliefs[at], key=self._beliefs[at].__getitem__, default=None)

        for other in range(number + step, number + 5 * step, step) if number >= 0 else ():
            if self._gaps[max(other, other - step)] == "far":
                break
            if person(other) != person(number):
                return other
        return None

    def _candidates(self, number: int, found: _Found, hidden: int | None) -> Candidates:
        """Add what the narration says of everyone near, and choose a mention for each."""
        if (number, hidden) not in self._narrations:
            self._narrations[number, hidden] = Narration(self._people, self.turns, number, hidden)
        turn, narration = self.turns[number], self._narrations[number, hidden]
        for key, features in narration.features.items():
            found[key] |= features
        for place in set(turn.places) - set(turn.vocatives):
            if (bearer := self._people.named.get(place)) in found:
                found[bearer]["talked about"] = 1
        candidates: Candidates = {NOBODY: Candidate(None, {"nobody": 1})}
        for key, features in found.items():
            if (mention := self._mention_for(number, key, narration)) is not None:
                traits = self._layout.traits[mention]
                has_name = isinstance(key, Bearer) and key.kind != THING
                features |= {
                    "distance": math.log1p(narration.nearest.get(key, (BACK,))[0]) / 3,
                    "mentions near": math.log1p(features.get("mentions near", 0)),
                    "is the narrator": key == NARRATOR,
                    "has a name": has_name,
                    "is no person": not has_name and traits.semantic_class != SemanticClass.PERSON,
                    "is plural": traits.number == Number.PLURAL,
                }
                candidates[key] = Candidate(mention, features)
        return candidates

    def _mention_for(self, number: int, key: Hashable, narration: Narration) -> int | None:
        """The mention that is surest to be this person: the evidence itself, else the nearest."""
        turn, traits = self.turns[number], self._layout.traits
        if turn.tag and not self.is_tagged(number) and self._people.key_of(turn.tag.speaker) == key:
            return turn.tag.speaker
        if key in narration.subjects:
            return narration.subjects[key]
        for other in (number + step for step in (-1, -2, 1, -3, 2, -4)):
            party = self._speakers[other] if 0 <= other < len(self.turns) else None
            if party and party.person == key:
                return party.place
        if isinstance(key, Bearer):
            at = bisect_left(key.places, turn.start, key=lambda place: traits[place].head)
            around = key.places[max(0, at - 2) : at + 2]
            return min(around, key=lambda place: abs(traits[place].head - turn.start))
        return narration.nearest[key][1] if key in narration.nearest else None


def likeliest(candidates: Candidates, weights: Weights) -> Party | None:
    """The best candidate, on the grounds of the feature that adds most. None if that is nobody."""
    belief = probabilities(candidates, weights)
    person = max(belief, key=belief.__getitem__)
    place, features = candidates[person]
    if place is None:
        return None
    grounds = max(features, key=lambda name: features[name] * weights.get(name, 0))
    return Party(place, belief[person], grounds, person)


def probabilities(candidates: Candidates, weights: Weights) -> Belief:
    scores = {
        key: sum(weights.get(name, 0) * value for name, value in candidate.features.items())
        for key, candidate in candidates.items()
    }
    best = max(scores.values())
    odds = {key: math.exp(score - best) for key, score in scores.items()}
    total = sum(odds.values())
    return {key: value / total for key, value in odds.items()}
