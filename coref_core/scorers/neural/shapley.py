"""Sharing a network's output out among its inputs."""

from collections.abc import Callable

import numpy as np

from coref_core.data.graph import Flags, Floats

_ORDERS = 8


def shapley_values(count: int, output: Callable[[Flags], Floats]) -> tuple[float, list[float]]:
    """Sampled Shapley values: the output with all inputs at their average, and what each adds.

    The inputs take their own values one by one, so in every order the steps add up exactly.
    """
    random = np.random.default_rng(0)
    turns = np.array([random.permutation(count) for _ in range(_ORDERS)])
    turns = np.vstack([turns, count - 1 - turns])
    on = turns[:, None, :] < np.arange(count + 1)[:, None]
    outputs = output(on.reshape(-1, count)).reshape(len(turns), -1)
    steps = np.take_along_axis(np.diff(outputs), turns, axis=1)
    return float(outputs[0, 0]), steps.mean(axis=0).tolist()
