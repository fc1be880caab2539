"""A quick guess at which mentions are one person, good enough to follow a conversation."""

import math
from collections.abc import Hashable, Sequence

from coref_core.data.kinds import Kind
from coref_core.lang.grammar import Gender, Number
from coref_core.language.clauses import Role
from coref_core.language.names.bearers import THING, Bearer
from coref_core.language.speech.layout import Layout
from coref_core.language.traits import SemanticClass

NARRATOR = "narrator"
_LOOK_BACK = 25


class People:
    """For each mention that could speak or be spoken to, a key that stands for its person.

    `keys` has None for the other mentions. Only mentions outside quotations pass on their key to
    a pronoun.
    """

    def __init__(self, layout: Layout, bearers: Sequence[Bearer]) -> None:
        self.layout, self._parse, self._traits = layout, layout.parse, layout.traits
        self.keys: list[Hashable] = [None] * len(layout.mentions)
        self.genders: dict[Hashable, Gender] = {}
        self.named = {place: bearer for bearer in bearers for place in bearer.places}
        recent: list[int] = []
        for place, traits in enumerate(layout.traits):
            is_quoted = layout.depths[traits.head] > 0
            key = self.keys[place] = self._key(place, is_quoted, recent)
            if key is not None:
                gender = self.named[place].gender if place in self.named else traits.gender
                self.genders[key] = self.genders.get(key) or gender
                if not is_quoted:
                    recent = [*recent[-_LOOK_BACK:], place]

    def key_of(self, place: int) -> Hashable:
        """The key of a mention that is known to speak, even if it did not look like a person."""
        key, traits = self.keys[place], self._traits[place]
        return (self._parse.lemma[traits.head], traits.number) if key is None else key

    def _key(self, place: int, is_quoted: bool, recent: Sequence[int]) -> Hashable:
        parse, traits = self._parse, self._traits[place]
        if bearer := self.named.get(place):
            return bearer if bearer.kind != THING or traits.position.role == Role.SUBJECT else None
        if traits.pronoun:
            family = traits.pronoun.family
            if is_quoted or family not in ("i", "he", "she"):
                return None
            return NARRATOR if family == "i" else self._antecedent(place, recent)
        lemma, is_person = parse.lemma[traits.head], traits.semantic_class == SemanticClass.PERSON
        might_be = (
            traits.semantic_class == SemanticClass.UNKNOWN and traits.position.role == Role.SUBJECT
        )
        return (lemma, traits.number) if is_person or might_be or traits.kind == Kind.NAME else None

    def _antecedent(self, place: int, recent: Sequence[int]) -> Hashable:
        """The key of a recent person of the pronoun's gender, preferring subjects and names."""
        traits = self._traits[place]
        is_plain = self._parse.has_trees and not traits.possessive and not traits.reflexive

        def fitness(distance: int, other: int) -> float:
            theirs, key = self._traits[other], self.keys[other]
            gender = self.genders[key]
            is_bound = is_plain and traits.position.verb == theirs.position.verb
            agrees = gender in (traits.gender, Gender.UNKNOWN) and theirs.number != Number.PLURAL
            if key == NARRATOR or is_bound or not agrees:
                return -math.inf
            is_new = theirs.position.role == Role.PREDICATIVE or theirs.determiner == "indefinite"
            is_person = other in self.named or theirs.semantic_class == SemanticClass.PERSON
            return (
                2.0 * (gender == traits.gender)
                + 1.2 * (theirs.position.role == Role.SUBJECT)
                + 1.0 * isinstance(key, Bearer)
                - 1.0 * is_new
                - 3.0 * (not is_person)
                - 0.4 * distance
            )

        ranked = ((fitness(back, other), other) for back, other in enumerate(reversed(recent)))
        best, other = max(ranked, default=(-math.inf, -1))
        return self.keys[other] if best > -math.inf else traits.gender
