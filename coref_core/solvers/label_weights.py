"""The iteration of relaxation labelling, in its exact and its sparse form.

Vertices are numbered in solving order. Vertex i owns label i and may take labels 0 to i.
`edges[i, j]` is the weight with which the earlier vertex j speaks to i.
"""

from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.graph import Flags, Floats, Ints

LOWEST_SUPPORT = -0.9
FLOOR = 0.02  # The least weight of a label, as a share of an even spread.
TIE = 1e-9
_TINY = 1e-300
_BAND = 100
_SPARSE_LABELS = 4
_STRETCH = 400


class LabelWeights(Protocol):
    """Each vertex's weights on the labels, in the exact or the sparse form."""

    stretches: list[range]
    """The vertices, in the groups that are brought to rest one after another."""

    def step(self, stretch: range) -> float:
        """Update a stretch from the previous weights, and return the greatest change."""

    def row(self, vertex: int) -> Floats:
        """A vertex's weight on every label."""

    def labels(self) -> Ints:
        """Each vertex's heaviest label. A tie goes to its own, then to the lowest."""


def _factors(support: Floats, factors: Floats, against: Floats) -> Floats:
    """Compute the factors of one update, 1 + support, into `factors`.

    Each vertex's strongest support is scaled to 1, and its worst to -0.9. That keeps the sign and
    the order of supports, so the fixed points are the paper's. Unscaled, supports shrink as 1 /
    vertices and the weights barely move. `against` is scratch space.
    """
    np.maximum(support, 0, out=factors)
    np.minimum(support, 0, out=against)
    factors *= 1 / np.maximum(factors.max(axis=1, keepdims=True), _TINY)
    against *= LOWEST_SUPPORT / np.minimum(against.min(axis=1, keepdims=True), -_TINY)
    factors += against
    factors += 1
    return factors


def initial_weights(pronouns: Flags, random: np.random.Generator | None) -> Floats:
    """The label weights to start from.

    Even, but twice as much on a noun's own label; or even with noise of up to a half.
    """
    size = len(pronouns)
    if random is None:
        weights = np.tril(np.ones((size, size))) + np.diag(~pronouns)
    else:
        weights = np.tril(random.uniform(0.5, 1.5, (size, size)))
    return weights / weights.sum(axis=1, keepdims=True)


class Exact:
    """Label weights in full: one for every label that a vertex may take, so quadratic in size.

    If `anchored`, a vertex without a positive edge starts with all its weight on its own label.
    """

    def __init__(
        self, edges: csr_array, pronouns: Flags, random: np.random.Generator | None, anchored: bool
    ) -> None:
        size = len(pronouns)
        self.stretches = [range(size)]
        self._weights = initial_weights(pronouns, random)
        if anchored:
            # Nothing would ever gather such a vertex's weight, so its edges would barely count.
            anchors = np.flatnonzero((edges > 0).sum(axis=1) == 0)
            self._weights[anchors] = 0
            self._weights[anchors, anchors] = 1
        floor = np.tril(np.ones((size, size))) * FLOOR / np.arange(1, size + 1)[:, None]
        # Bands of rows skip the empty half of the triangle, and their arrays are reused, as
        # allocating them cost more than the arithmetic. The last goes first, so that every band
        # still hears the previous step.
        self._bands = []
        for start in reversed(range(0, size, _BAND)):
            band = slice(start, start + _BAND), slice(start + _BAND)
            work = [self._weights[band].copy() for _ in range(3)]
            self._bands.append((band, edges[band[0]], floor[band].copy(), work))

    def step(self, stretch: range) -> float:
        change = 0.0
        for band, edges, floor, work in self._bands:
            old, new, scratch = work
            _factors((edges @ self._weights)[:, band[1]], new, scratch)
            new *= old
            new *= 1 / new.sum(axis=1, keepdims=True)
            np.maximum(new, floor, out=new)
            old -= new
            change = max(change, old.max(), -old.min())
            self._weights[band], work[:2] = new, [new, old]
        return float(change)

    def row(self, vertex: int) -> Floats:
        return self._weights[vertex].copy()

    def labels(self) -> Ints:
        best = self._weights >= self._weights.max(axis=1, keepdims=True) - TIE
        return np.where(np.diag(best), np.arange(len(best)), best.argmax(axis=1))


class Sparse:
    """Label weights of linear size: each vertex's own label, and the few strongest others."""

    def __init__(
        self, edges: csr_array, pronouns: Flags, random: np.random.Generator | None
    ) -> None:
        size, degrees = len(pronouns), np.diff(edges.indptr)
        rows = np.repeat(np.arange(size), degrees)
        slots = np.arange(edges.nnz) - edges.indptr[rows]
        self._neighbours = np.zeros((size, max(1, degrees.max())), dtype=np.int64)
        self._edges = np.zeros(self._neighbours.shape)
        self._neighbours[rows, slots], self._edges[rows, slots] = edges.indices, edges.data
        self._labels = np.full((size, _SPARSE_LABELS), -1)
        self._weights = np.zeros(self._labels.shape)
        self._labels[:, 0], self._weights[:, 0] = np.arange(size), 1
        self._entry = (
            np.where(pronouns, 1.0, 0.5) if random is None else random.uniform(0.5, 1.5, size)
        )
        self._top = np.arange(size)
        # A vertex hears only earlier ones, so what comes later may as well wait for them.
        self.stretches = [range(s, min(s + _STRETCH, size)) for s in range(0, size, _STRETCH)]
        self._moved = np.ones(size, dtype=bool)

    def step(self, stretch: range) -> float:
        # A vertex at rest among neighbours at rest would only repeat itself.
        vertices = slice(stretch.start, stretch.stop)
        stirred = self._moved[vertices] | self._moved[self._neighbours[vertices]].any(axis=1)
        live = stretch.start + np.flatnonzero(stirred)
        if not len(live):
            return 0.0
        near, edges = self._neighbours[live], self._edges[live]
        labels, old = self._labels[live], self._weights[live]
        offered = np.hstack([labels, np.where(edges > 0, self._top[near], -1)])
        their_labels = self._labels[near].reshape(len(live), 1, -1)
        their_votes = (self._weights[near] * edges[:, :, None]).reshape(len(live), -1)
        support = np.einsum("vlk,vk->vl", offered[:, :, None] == their_labels, their_votes)
        support, bids = support[:, :_SPARSE_LABELS], support[:, _SPARSE_LABELS:]

        # The best label on offer takes the place of the least supported one, if it beats that.
        rows, weights = np.arange(len(live)), old.copy()
        bids[(offered[:, _SPARSE_LABELS:, None] == labels[:, None, :]).any(axis=2)] = 0
        best = bids.argmax(axis=1)
        weakest = 1 + np.where(labels < 0, -np.inf, support)[:, 1:].argmin(axis=1)
        enters = rows[bids[rows, best] > np.maximum(support[rows, weakest], 0)]
        slot = enters, weakest[enters]
        labels[slot] = offered[enters, _SPARSE_LABELS + best[enters]]
        support[slot] = bids[enters, best[enters]]
        weights[slot] = np.maximum(weights[slot], weights[enters, 0] * self._entry[live[enters]])

        weights *= _factors(support, np.empty_like(support), np.empty_like(support))
        weights /= weights.sum(axis=1, keepdims=True)
        weights = np.maximum(weights, (labels >= 0) * FLOOR / _SPARSE_LABELS)
        changes = np.abs(weights - old).max(axis=1)
        changes[enters] = np.maximum(changes[enters], FLOOR)
        self._labels[live], self._weights[live] = labels, weights
        best_labels = np.where(
            weights >= weights.max(axis=1, keepdims=True) - TIE, labels, len(self._top)
        )
        self._top[live] = np.where(best_labels[:, 0] == live, live, best_labels.min(axis=1))
        self._moved[: stretch.stop] = False
        self._moved[live] = changes > 1e-5
        return float(changes.max(initial=0))

    def row(self, vertex: int) -> Floats:
        held = self._labels[vertex] >= 0
        return np.bincount(
            self._labels[vertex, held], self._weights[vertex, held], len(self._top)
        ).astype(float)

    def labels(self) -> Ints:
        return self._top.copy()
