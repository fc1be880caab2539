"""Fitting the models of who speaks a quotation, and to whom."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from coref_core.data.document import Span
from coref_core.data.graph import Floats
from coref_core.language.analysis import Analysis
from coref_core.language.speech.conversation import Candidate, Conversation, Weights
from coref_core.language.speech.turns import Turn, find_turns

_ROUNDS, _SPREAD = 3, 1.0
_HIDDEN_TAG = 0.3  # What a tagged turn counts when it is seen without its tag.

SPEAKER_PRIORS = {
    "spoke last, gap none": -2.0,
    "spoke before the last, gap none": 3.0,
    "main subject before in its paragraph": 3.0,
    "last subject before in its paragraph": 1.5,
    "first subject before in its paragraph": 1.0,
    "main subject inside in its paragraph": 2.0,
    "main subject after in its paragraph": 3.0,
    "spoke last, in the paragraph before": -2.0,
    "spoke before the last, two paragraphs before": 1.0,
    "speaks next, in the paragraph after": -1.0,
    # So that a correction bears on the turns before it as much as on those after it.
    "speaks after the next, as corrected": 2.0,
}
"""Where the weights start. LitBank has no paragraphs, so those about them stay as set here."""


@dataclass(frozen=True)
class Attributed:
    """A text with gold mentions, each one's entity, and the entity that speaks each quotation."""

    analysis: Analysis
    entities: Sequence[Hashable]
    speakers: Mapping[Span, Hashable]

    def speaker_of(self, turn: Turn) -> Hashable:
        start, end = turn.spans[0]
        return next((who for (a, b), who in self.speakers.items() if a < end and start < b), None)


class _Choice(NamedTuple):
    """One turn's candidates by their features, which of them are right, and its weight."""

    features: list[dict[str, float]]
    right: list[bool]
    weight: float


def fit_speakers(texts: Sequence[Attributed]) -> tuple[Weights, Weights]:
    """The weights for speakers and for addressees.

    Features rest on the beliefs about neighbouring turns, so each round draws them anew.
    """
    speakers: Weights = SPEAKER_PRIORS
    for _ in range(_ROUNDS):
        speakers = _fit([c for text in texts for c in _speakers(text, speakers)], SPEAKER_PRIORS)
    return speakers, _fit([c for text in texts for c in _addressees(text, speakers)], {})


def _conversation(analysis: Analysis) -> Conversation:
    return Conversation(analysis.people, find_turns(analysis.people.layout))


def _choice(
    text: Attributed, candidates: Mapping[Hashable, Candidate], entity: Hashable, weight: float = 1
) -> _Choice:
    options = list(candidates.values())
    right = [
        option.place is not None and text.entities[option.place] == entity for option in options
    ]
    right = right if any(right) else [option.place is None for option in options]
    return _Choice([option.features for option in options], right, weight)


def _speakers(text: Attributed, weights: Weights) -> Iterator[_Choice]:
    conversation = _conversation(text.analysis)
    conversation.attribute(weights)
    for number, turn in enumerate(conversation.turns):
        if (entity := text.speaker_of(turn)) is not None:
            tagged = conversation.is_tagged(number)
            candidates = conversation.speakers(number, hide_tag=tagged)
            yield _choice(text, candidates, entity, _HIDDEN_TAG if tagged else 1)


def _addressees(text: Attributed, weights: Weights) -> Iterator[_Choice]:
    """Training examples of addressees: the entity of most of a turn's second-person pronouns."""
    conversation = _conversation(text.analysis)
    conversation.attribute(weights)
    for number, turn in enumerate(conversation.turns):
        entities = Counter(
            text.entities[place]
            for place in turn.places
            if (pronoun := text.analysis.traits[place].pronoun) and pronoun.person == 2
        )
        for entity, _ in entities.most_common(1):
            yield _choice(text, conversation.addressees(number), entity)


def _fit(choices: Sequence[_Choice], priors: Weights) -> Weights:
    """A conditional logit model, with a Gaussian prior on each weight."""
    rows = [row for choice in choices for row in choice.features]
    names = sorted({name for row in rows for name in row} | priors.keys())
    matrix = np.array([[row.get(name, 0) for name in names] for row in rows], dtype=float)
    owners = np.repeat(np.arange(len(choices)), [len(choice.right) for choice in choices])
    right = np.concatenate([choice.right for choice in choices])
    counts = np.array([choice.weight for choice in choices])
    centre = np.array([priors.get(name, 0) for name in names])
    by_choice = partial(np.bincount, owners)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, offset = np.exp(matrix @ weights), (weights - centre) / _SPREAD
        everyone, right_ones = by_choice(odds), by_choice(odds * right)
        shares = odds / everyone[owners] - odds * right / right_ones[owners]
        value = counts @ np.log(everyone / right_ones) + offset @ offset / 2
        return float(value), (shares * counts[owners]) @ matrix + offset / _SPREAD

    fitted = minimize(loss, centre, jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(2).tolist(), strict=True))
