"""Gradient descent with AdamW, and weights to start from."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from coref_core.scorers.neural.states import stored
from coref_core.scorers.neural.tape import Array, Shapes, Tape, Value, Weights

Item = TypeVar("Item")

_MOMENTUM, _MEMORY = 0.9, 0.99
_EPSILON = 1e-3
_FULL_ENOUGH = 0.6
_WARM_UP = 0.05
_TABLES = ("words", "labels")
# Layers with many inputs learn more slowly, or they would learn the training texts by heart.
_RATES = {"states": 0.4, "first": 0.5, "last": 0.5, "head": 0.5, "words": 0.4, "labels": 3}


class Schedule(NamedTuple):
    """A small corpus is gone through more often, up to `least_steps`."""

    epochs: int
    rate: float
    decay: float
    least_steps: int = 0


def initial(shapes: Shapes, seed: int) -> dict[str, Array]:
    random = np.random.default_rng(seed)

    def drawn(name: str, shape: tuple[int, ...]) -> Array:
        if len(shape) == 1 or name in _TABLES:
            return np.zeros(shape, dtype=np.float32)
        return random.normal(0, 0.6 / math.sqrt(shape[0]), shape).astype(np.float32)

    return {name: drawn(name, shape) for name, shape in shapes.items()}


def idle_adapters(shapes: Shapes) -> dict[str, Array]:
    """Adapters to start from, which change nothing."""
    drawn = initial(shapes, 0)
    return {name: 0 * array if name.endswith(".up") else array for name, array in drawn.items()}


def descend(
    start: Weights,
    items: Sequence[Item],
    loss: Callable[[Tape, Item, np.random.Generator], tuple[Value, Array]],
    schedule: Schedule,
    seed: int,
    progress: Callable[[float], None],
    bulk: Callable[[Item], float] = lambda item: 1.0,
) -> Weights:
    """`loss` runs the network on an item, and gives its output and the loss's gradient there.

    `bulk` is the share of a full step that an item fills. Small items make a step together.
    """
    random, optimiser = np.random.default_rng(seed), AdamW(start, schedule.decay)
    epochs = max(schedule.epochs, math.ceil(schedule.least_steps / max(len(items), 1)))
    order = np.concatenate([random.permutation(len(items)) for _ in range(epochs)]).tolist()
    gathered: dict[str, Array] = {}
    filled = 0.0
    for count, place in enumerate(order, 1):
        done = count / (len(order) + 1)
        progress(done)
        tape = Tape(optimiser.weights, random)
        for name, gradient in tape.gradients(*loss(tape, items[place], random)).items():
            gathered[name] = gradient + gathered[name] if filled else gradient
        filled += bulk(items[place])
        if filled > _FULL_ENOUGH:
            optimiser.step(gathered, schedule.rate * min(done / _WARM_UP, 1 - done))
            filled = 0.0
    return {name: stored(array) for name, array in optimiser.weights.items()}


class AdamW:
    """Adam with decoupled weight decay (Loshchilov and Hutter 2019)."""

    def __init__(self, start: Weights, decay: float) -> None:
        self.weights = {name: array.copy() for name, array in start.items()}
        self._means = {name: np.zeros_like(array) for name, array in start.items()}
        self._squares = {name: np.zeros_like(array) for name, array in start.items()}
        self._decay, self._steps = decay, 0

    def step(self, gradients: dict[str, Array], rate: float) -> None:
        """Uses up the gradients, to save copies."""
        self._steps += 1
        correction = math.sqrt(1 - _MEMORY**self._steps) / (1 - _MOMENTUM**self._steps)
        for name, gradient in gradients.items():
            weight, mean, square = self.weights[name], self._means[name], self._squares[name]
            own_rate = rate * _RATES.get(name, 1)
            gradient += 1e-12  # Or unused weights' moments become subnormal, which is very slow.
            mean *= _MOMENTUM
            mean += (1 - _MOMENTUM) * gradient
            square *= _MEMORY
            square += (1 - _MEMORY) * np.square(gradient, out=gradient)
            change = np.sqrt(square, out=gradient)
            change += _EPSILON
            np.divide(mean, change, out=change)
            change *= own_rate * correction
            weight *= 1 - own_rate * self._decay
            weight -= change
