"""The few operations that the networks are made of, each with its derivative."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from coref_core.data.graph import Ints

Array = NDArray[np.float32]
Weights = Mapping[str, Array]
Shapes = dict[str, tuple[int, ...]]


@dataclass(eq=False)
class Value:
    """An array in a network's pass, with the gradient that has reached it."""

    data: Array
    gradient: Any = None

    def receive(self, gradient: Array) -> None:
        self.gradient = gradient if self.gradient is None else self.gradient + gradient


class Tape:
    """One pass through a network. With `random` it is a training pass, which can be run back."""

    def __init__(self, weights: Weights, random: np.random.Generator | None = None) -> None:
        self.weights, self._random = weights, random
        self._steps: list[tuple[Value, Callable[[Array], None]]] = []
        self._gradients: dict[str, Array] = {}

    def gradients(self, output: Value, output_gradient: Array) -> dict[str, Array]:
        """For each weight that was used, given the loss's gradient at the output."""
        output.gradient = output_gradient.astype(np.float32).reshape(output.data.shape)
        for value, back in reversed(self._steps):
            if value.gradient is not None:
                back(value.gradient)
        self._steps.clear()
        return self._gradients

    def _record(self, data: Array, back: Callable[[Array], None]) -> Value:
        value = Value(data)
        if self._random is not None:
            self._steps.append((value, back))
        return value

    def linear(self, name: str, rows: Any) -> Value:
        """`rows` is an earlier value, or an input: a dense or sparse matrix."""
        data = rows.data if isinstance(rows, Value) else rows

        def back(gradient: Array) -> None:
            self._gradients[name] = data.T @ gradient
            if isinstance(rows, Value):
                rows.receive(np.dot(gradient, self.weights[name].T))

        return self._record(data @ self.weights[name], back)

    def sum(self, bias: str, *terms: Value) -> Value:
        total = terms[0].data + self.weights[bias]
        for term in terms[1:]:
            total += term.data

        def back(gradient: Array) -> None:
            self._gradients[bias] = np.ones(len(gradient), dtype=np.float32) @ gradient
            for term in terms:
                term.receive(gradient)

        return self._record(total, back)

    def layer(self, bias: str, *terms: Value, dropout: float = 0.0) -> Value:
        """The positive part of a sum."""
        total = self.sum(bias, *terms)
        kept = self.dropout(np.maximum(total.data, 0), dropout)

        def back(gradient: Array) -> None:
            passed = gradient * (kept > 0)
            total.receive(passed / np.float32(1 - dropout) if dropout else passed)

        return self._record(kept, back)

    def take(self, rows: Value, places: Ints) -> Value:
        def back(gradient: Array) -> None:
            count = len(places)
            columns = np.ones(count, dtype=np.float32), places, np.arange(count + 1)
            rows.receive(csc_array(columns, shape=(len(rows.data), count)) @ gradient)

        return self._record(rows.data.take(places, axis=0), back)

    def product(self, first: Value, second: Value) -> Value:
        def back(gradient: Array) -> None:
            first.receive(gradient * second.data)
            second.receive(gradient * first.data)

        return self._record(first.data * second.data, back)

    def inner(self, first: Value, second: Value) -> Value:
        """The inner product of each row of `first` with each row of `second`."""

        def back(gradient: Array) -> None:
            first.receive(gradient @ second.data)
            second.receive(gradient.T @ first.data)

        return self._record(first.data @ second.data.T, back)

    def dropout(self, rows: Array, share: float) -> Array:
        """Dropout, in training."""
        if self._random is None or not share:
            return rows
        dice = np.frombuffer(self._random.bytes(rows.size), dtype=np.uint8).reshape(rows.shape)
        return rows * (dice >= round(256 * share)) * np.float32(1 / (1 - share))
