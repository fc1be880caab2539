"""A course of training: the order of the windows, and gradient descent over them."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from coref_core.language.encoder.pieces import Window
from coref_core.scorers.neural.states import Scale
from coref_core.scorers.neural.tape import Array, Weights
from coref_core.training.multilingual.losses import AnnotatedText, Stretch, lesson
from coref_core.training.neural.descent import AdamW

_LONGEST_STRETCH, _OPEN_STRETCHES = 16, 3
_GIVEN_SHARE = 0.15
WINDOWS_A_STEP = 2
_WARM_UP_STEPS = 100
_HEADS_DECAY = 0.1


class Corpus(NamedTuple):
    """Texts with the same conventions, and their `share` of the windows that are learned from."""

    texts: Sequence[AnnotatedText]
    share: float


class Plan(NamedTuple):
    """How long and how fast to learn. The rates warm up, and then fall evenly to nothing."""

    steps: int
    heads_rate: float
    adapters_rate: float
    seed: int = 0


class Reader(Protocol):
    """An encoder that may learn from what it reads."""

    def read(self, window: Window) -> Array: ...

    def receive(self, gradient: Array) -> None: ...

    def step(self, rate: float) -> None: ...


class Progress(NamedTuple):
    """The heads after some `steps`."""

    steps: int
    heads: Weights


def descend(
    heads: Weights, scale: Scale, reader: Reader, corpora: Sequence[Corpus], plan: Plan, done: int
) -> Iterator[Progress]:
    """Take the steps of a plan that follow those `done`."""
    optimiser, random = AdamW(heads, _HEADS_DECAY), np.random.default_rng([plan.seed, done])
    windows = _mixed(corpora, np.random.default_rng(plan.seed))
    for _ in range(done * WINDOWS_A_STEP):
        next(windows)
    warm_up = min(_WARM_UP_STEPS, plan.steps / 10)
    for step in range(done, plan.steps):
        gathered: dict[str, Array] = {}
        for _ in range(WINDOWS_A_STEP):
            stretch, window = next(windows)
            states = (reader.read(window) - scale.mean) / scale.spread
            learnt = lesson(optimiser.weights, stretch, window.tokens, states, random)
            reader.receive(learnt.states / scale.spread)
            for name, gradient in learnt.heads.items():
                gathered[name] = gathered[name] + gradient if name in gathered else gradient
        # A resumed course warms up again, as the optimisers have forgotten their averages.
        pace = min((step + 1 - done) / warm_up, 1) * (1 - step / plan.steps)
        optimiser.step(gathered, pace * plan.heads_rate)
        reader.step(pace * plan.adapters_rate)
        yield Progress(step + 1, optimiser.weights)


def _mixed(
    corpora: Sequence[Corpus], random: np.random.Generator
) -> Iterator[tuple[Stretch, Window]]:
    """Windows without end, always from the corpus that is furthest behind its share."""
    streams = [_interleaved(corpus.texts, random) for corpus in corpora]
    shares, taken = np.array([corpus.share for corpus in corpora]), np.ones(len(corpora))
    while True:
        behind = int(np.argmin(taken / shares))
        taken[behind] += 1
        yield next(streams[behind])


def _interleaved(
    texts: Sequence[AnnotatedText], random: np.random.Generator
) -> Iterator[tuple[Stretch, Window]]:
    """A corpus's windows, from a few stretches in turn, so that steps in a row differ."""
    stretches = _stretches(texts, random)
    lanes = [
        (lesson for stretch in stretches for lesson in stretch) for _ in range(_OPEN_STRETCHES)
    ]
    return (next(lanes[turn % len(lanes)]) for turn in count())


def _stretches(
    texts: Sequence[AnnotatedText], random: np.random.Generator
) -> Iterator[list[tuple[Stretch, Window]]]:
    """Each pass through the texts cuts them anew, and shuffles the stretches."""
    while True:
        cuts = []
        for text in texts:
            start = 0
            while start < len(text.windows):
                end = start + int(random.integers(1, _LONGEST_STRETCH + 1))
                cuts.append((text, text.windows[start:end]))
                start = end
        for place in random.permutation(len(cuts)).tolist():
            text, windows = cuts[place]
            stretch = Stretch(text, is_given=random.random() < _GIVEN_SHARE)
            yield [(stretch, window) for window in windows]
