"""A layer's quotations and labelled turns, with the entities that speak and are spoken to."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from coref_core.data.document import Document, Span
from coref_core.data.kinds import Kind
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.language.speech import grounds
from coref_core.language.speech.conversation import STATED, Party
from coref_core.language.speech.utterances import LABELLED, NARRATION, Utterance
from coref_core.layers.layer import Layer


class Voice(NamedTuple):
    """A speaker or an addressee, how surely, and why.

    `entity` is None if the mention that stands for them is not in the layer. Then `words` are
    all that is known. An addressee who is read off the quotation's "you" has no `probability`.
    """

    entity: int | None
    words: str
    probability: float | None
    grounds: str


class Quotation(NamedTuple):
    """One speaker's turn. `selves` are the ids of its "I", and `hearers` those of its "you".

    `addressee` is the entity that holds its "you", unless the user has named another or that
    entity is only pronouns. `guessed_addressee` is what the conversation alone suggests.
    """

    spans: tuple[Span, ...]
    speaker: Voice | None
    addressee: Voice | None
    guessed_addressee: Voice | None
    selves: tuple[str, ...]
    hearers: tuple[str, ...]
    has_label: bool
    is_nested: bool

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def certainty(self) -> float:
        return (self.speaker and self.speaker.probability) or 0.0


def _label_of(utterance: Utterance, source: Document) -> str:
    """A turn's label as the text spells it. Empty for an unsigned message."""
    if not utterance.label or utterance.label == source.tokens[utterance.start].speaker:
        return utterance.label
    found = re.search(
        re.escape(utterance.label), source.span_text(utterance.spans[0]), re.IGNORECASE
    )
    return found[0] if found and not utterance.label.isdecimal() else ""


def _is_one(a: Voice, b: Voice) -> bool:
    return a.entity == b.entity and (a.entity is not None or a.words == b.words)


def quotations_of(layer: Layer, analysed: LayerAnalysis) -> list[Quotation]:
    """A layer's quotations in reading order. There are none in an undeclared language."""
    if not (analysis := analysed.knowing_speakers(layer)):
        return []
    depths = analysis.speech.depths

    def ids(places: list[int]) -> tuple[str, ...]:
        return tuple(id for p in places if (id := analysis.mentions[p].id) in layer.mentions)

    def voice(party: Party | None, pronouns: tuple[str, ...], word: str) -> Voice | None:
        """A reviewed pronoun outranks the guess."""
        for id in (id for id in pronouns if layer.mentions[id].reviewed):
            return Voice(layer.mentions[id].entity, "", 1.0, f"as you have reviewed its “{word}”")
        if party is None:
            return None
        state = layer.mentions.get(analysis.mentions[party.place].id)
        words, why = analysis.text(party.place), grounds.described(party.grounds)
        return Voice(state.entity if state else None, words, party.probability, why)

    @cache
    def is_identified(entity: int) -> bool:
        kinds = (analysed.wording(layer, id).kind for id in layer.members[entity])
        return bool(layer.entities[entity].name) or any(kind != Kind.PRONOUN for kind in kinds)

    def addressee_of(hearers: tuple[str, ...], guess: Voice | None) -> Voice | None:
        if any(layer.mentions[id].reviewed for id in hearers):
            return guess
        homes = Counter(layer.mentions[id].entity for id in hearers).most_common()
        entity = next((entity for entity, _ in homes if is_identified(entity)), None)
        if entity is None or (guess and guess.entity == entity):
            return guess
        return Voice(entity, "", None, "as its “you” is")

    def quotation(turn: Utterance) -> Quotation:
        selves, hearers = ids(turn.selves), ids(turn.hearers)
        speaker, guess = voice(turn.speaker, selves, "I"), voice(turn.addressee, hearers, "you")
        if turn.start in layer.speakers:
            speaker = Voice(layer.speakers[turn.start], "", 1.0, grounds.described(grounds.TOLD))
        if speaker is None and (label := _label_of(turn, analysed.source)):
            speaker = Voice(None, label, STATED, grounds.described(grounds.LABEL))
        addressee = addressee_of(hearers, guess)
        if speaker and not turn.to_self:
            addressee, guess = (
                v if v and not _is_one(speaker, v) else None for v in (addressee, guess)
            )
        if turn.start in layer.addressees:
            told = Voice(layer.addressees[turn.start], "", 1.0, grounds.described(grounds.TOLD))
            addressee = guess = told
        has_label = turn.kind == LABELLED
        is_nested = not has_label and depths[turn.start] > 1
        return Quotation(
            tuple(turn.spans), speaker, addressee, guess, selves, hearers, has_label, is_nested
        )

    found = (
        quotation(turn) for turn in analysis.utterances if turn.kind != NARRATION and turn.spans
    )
    return sorted(found, key=lambda turn: turn.start)
