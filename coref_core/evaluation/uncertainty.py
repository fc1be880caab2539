"""How far a corpus score depends on the documents that happen to be in the corpus."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from coref_core.evaluation.metrics import Counts, Floats, rates

RESAMPLES = 2000
LEVEL = 0.05
FEWEST_DOCUMENTS = 6  # On which two systems must differ before p can be below the level.
_SWAPS = 10_000
_ROWS_AT_ONCE = 250

Interval = tuple[float, float]


class Difference(NamedTuple):
    """The second system's CoNLL F1 less the first's. One document gives no interval or test.

    `differing` counts the documents on which the two score differently.
    """

    conll: float
    interval: Interval | None
    p: float | None
    differing: int

    @property
    def least_p(self) -> float:
        """The least p that any difference could give: swapping all is as extreme as none."""
        return min(1.0, 2.0 ** (1 - self.differing))


class PairedTest(NamedTuple):
    """The difference between two systems, given by place, and its p after Holm's correction."""

    first: int
    second: int
    difference: Difference
    corrected_p: float | None


def intervals(documents: Sequence[Counts]) -> dict[str, Interval]:
    """A 95% percentile bootstrap interval for each F1, from resampled documents."""
    if len(documents) < 2:
        return {}
    (totals,) = _resampled(documents)
    return {name: _central(values) for name, values in _f1s(totals).items()}


def difference(first: Sequence[Counts], second: Sequence[Counts]) -> Difference:
    """How far two systems differ in CoNLL F1, and whether chance could explain it.

    Both sequences follow the same documents. `p` is from a two-sided paired permutation test.
    """
    size = len(first)
    ours, theirs = _stacked(first), _stacked(second)
    unlike = [
        (abs(ours[name] - theirs[name]) > 1e-9).any(axis=1) for name in ("muc", "b3", "ceaf_e")
    ]
    swappable = np.flatnonzero(np.any(unlike, axis=0))  # Swapping the others changes nothing.
    differing = len(swappable)

    def gaps(swaps: Floats) -> Floats:
        """The difference (draws,) after each row of `swaps` (draws, differing), 1 for a swap."""
        moved = {name: swaps @ (theirs[name] - ours[name])[swappable] for name in ours}
        a = {name: ours[name].sum(axis=0) + moved[name] for name in ours}
        b = {name: theirs[name].sum(axis=0) - moved[name] for name in ours}
        return _f1s(b)["conll"] - _f1s(a)["conll"]

    observed = float(gaps(np.zeros((1, differing)))[0])
    if size < 2:
        return Difference(observed, None, None, differing)
    if 2**differing <= _SWAPS:
        swaps = (np.arange(2**differing)[:, None] >> np.arange(differing)) & 1
    else:
        swaps = np.random.default_rng(0).integers(0, 2, (_SWAPS, differing), dtype=np.int8)
        swaps[0] = 0
    null = np.concatenate([gaps(part) for part in np.array_split(swaps, 1 + len(swaps) // 1000)])
    a, b = (_f1s(totals)["conll"] for totals in _resampled(first, second))
    p = float(np.mean(abs(null) >= abs(observed) - 1e-12))
    return Difference(observed, _central(b - a), p, differing)


def paired_tests(systems: Sequence[Sequence[Counts]]) -> list[PairedTest]:
    """A test for every two systems, corrected for their number. All follow the same documents."""
    pairs = list(combinations(range(len(systems)), 2))
    found = [difference(systems[first], systems[second]) for first, second in pairs]
    corrected = iter(holm([difference.p for difference in found if difference.p is not None]))
    return [
        PairedTest(*pair, difference, None if difference.p is None else next(corrected))
        for pair, difference in zip(pairs, found, strict=True)
    ]


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction for the number of tests, in the order given.

    Rejecting wherever the result is below a level keeps the chance of any false rejection below it.
    """
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, (len(p_values) - rank) * p_values[place])
        corrected[place] = min(1.0, floor)
    return corrected


def _stacked(documents: Sequence[Counts]) -> Counts:
    """Each metric's counts as one array of shape (documents, 4)."""
    return {name: np.array([counts[name] for counts in documents]) for name in documents[0]}


def _resampled(*systems: Sequence[Counts]) -> list[Counts]:
    """Each system's totals (RESAMPLES, 4), over the same resamples."""
    size, random = len(systems[0]), np.random.default_rng(0)
    stacks = list(map(_stacked, systems))
    totals = [{name: np.empty((RESAMPLES, 4)) for name in stack} for stack in stacks]
    for row in range(0, RESAMPLES, _ROWS_AT_ONCE):
        drawn = random.multinomial(size, np.full(size, 1 / size), _ROWS_AT_ONCE).astype(float)
        for stack, total in zip(stacks, totals, strict=True):
            for name, counts in stack.items():
                total[name][row : row + _ROWS_AT_ONCE] = drawn @ counts
    return totals


def _f1s(totals: Counts) -> dict[str, Floats]:
    """Each metric's F1 (...), CoNLL's too, from its counts (..., 4)."""
    f1s = {name: values[..., 2] for name, values in rates(totals).items()}
    return f1s | {"conll": (f1s["muc"] + f1s["b3"] + f1s["ceaf_e"]) / 3}


def _central(values: Floats) -> Interval:
    # As np.quantile, whose first call spends longer on imports than the bootstrap takes.
    low, high = np.interp([0.025, 0.975], np.linspace(0, 1, len(values)), np.sort(values))
    return float(low), float(high)
