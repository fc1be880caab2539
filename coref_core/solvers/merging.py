"""Merging vertices one pair at a time: safely, to shrink an instance, or greedily, to solve it."""

import heapq
from dataclasses import replace
from itertools import pairwise

import numpy as np

from coref_core.data.graph import Ints, adjacency, as_pairs, components, together
from coref_core.solvers.instance import Instance

# Above this, dictionaries of the edges would take seconds that no time limit could cut short.
MANY_EDGES = 100_000
_SWEEPS = 4


class Clusters:
    """A union-find of vertices that tracks the gains between sets, and their constraints."""

    def __init__(self, instance: Instance) -> None:
        size = instance.size
        self.edges: list[dict[int, float]] = [{} for _ in range(size)]
        for (a, b), gain in zip(instance.pairs.tolist(), instance.gains.tolist(), strict=True):
            self.edges[a][b] = self.edges[b][a] = gain
        self.enemies: list[set[int]] = [set() for _ in range(size)]
        for a, b in instance.cannot_link.tolist():
            self.enemies[a].add(b)
            self.enemies[b].add(a)
        self.limits = [exclusion.limit for exclusion in instance.exclusions]
        self.classes: list[dict[int, set[int]]] = [{} for _ in range(size)]
        for number, exclusion in enumerate(instance.exclusions):
            for member, kind in zip(
                exclusion.members.tolist(), exclusion.classes.tolist(), strict=True
            ):
                self.classes[member].setdefault(number, set()).add(kind)
        self.merges: list[tuple[int, int]] = []
        self._owner = list(range(size))

    def find(self, vertex: int) -> int:
        while self._owner[vertex] != vertex:
            self._owner[vertex] = self._owner[self._owner[vertex]]
            vertex = self._owner[vertex]
        return vertex

    def may_join(self, a: int, b: int) -> bool:
        if a == b or b in self.enemies[a]:
            return False
        fewer, more = sorted((self.classes[a], self.classes[b]), key=len)
        return all(
            len(kinds | more[n]) <= self.limits[n] for n, kinds in fewer.items() if n in more
        )

    def is_freer(self, a: int, b: int) -> bool:
        """Whether `a` has no constraint that `b` lacks, so that it can join whatever `b` can."""
        return self.enemies[a] <= self.enemies[b] and all(
            kinds <= self.classes[b].get(number, set()) for number, kinds in self.classes[a].items()
        )

    def join(self, a: int, b: int) -> tuple[int, list[int]]:
        """Merge two sets. Returns the new root, and the neighbours whose edge to it changed."""
        if self._load(a) > self._load(b):
            a, b = b, a
        self.edges[a].pop(b, None)
        self.edges[b].pop(a, None)
        for other, gain in self.edges[a].items():
            del self.edges[other][a]
            self.edges[b][other] = self.edges[other][b] = self.edges[b].get(other, 0.0) + gain
        for enemy in self.enemies[a]:
            self.enemies[enemy].remove(a)
            self.enemies[enemy].add(b)
        self.enemies[b] |= self.enemies[a]
        for number, kinds in self.classes[a].items():
            self.classes[b].setdefault(number, set()).update(kinds)
        changed, self.edges[a] = list(self.edges[a]), {}
        self._owner[a] = b
        self.merges.append((a, b))
        return b, changed

    def _load(self, root: int) -> tuple[int, int]:
        """What it takes to move a set into another: its edges or, without any, its constraints."""
        edges = len(self.edges[root])
        return edges, 0 if edges else len(self.enemies[root]) + len(self.classes[root])

    def labels(self) -> Ints:
        return components(len(self.edges), as_pairs(self.merges))


def safe_merges(instance: Instance) -> Ints:
    """Label the vertices that can be merged before solving, without losing the optimum.

    A vertex whose strongest edge outweighs all its others loses nothing by following that edge,
    provided that it brings no constraint which the other end does not have.
    """
    # Moving any vertex might cut a need off from its partner.
    if instance.needs or len(instance.pairs) > MANY_EDGES:
        return np.arange(instance.size)
    clusters = Clusters(instance)
    waiting = list(range(instance.size))
    while waiting:
        vertex = waiting.pop()
        edges = clusters.edges[vertex]
        if not edges:
            continue
        best = max(edges, key=edges.__getitem__)
        if 2 * edges[best] >= sum(map(abs, edges.values())) > 0 and clusters.is_freer(vertex, best):
            survivor, changed = clusters.join(vertex, best)
            waiting += [*changed, survivor]
    return clusters.labels()


def greedy(instance: Instance) -> tuple[Ints, list[int]]:
    """Find a consistent partition greedily. Returns its labels, and the bridges that it uses.

    Always joins the two entities with the greatest gain between them. With very many edges, it
    starts from the entities of a quicker pass.
    """
    if len(instance.pairs) <= MANY_EDGES:
        return _strongest_first(instance)
    start = _vertex_by_vertex(instance)
    merged = instance.mapped(start)
    # What is left between the entities may still be much, but only near a positive gain matters.
    regions = components(merged.size, np.vstack([merged.pairs[merged.gains > 0], merged.bridges]))
    near = together(regions, merged.pairs)
    labels, bought = _strongest_first(
        replace(merged, pairs=merged.pairs[near], gains=merged.gains[near])
    )
    return labels[start], np.flatnonzero(~together(start, instance.bridges))[bought].tolist()


def _vertex_by_vertex(instance: Instance) -> Ints:
    """A quick partition: each vertex in turn joins the allowed entity that it gains most from.

    The first sweep sees only earlier vertices. Later sweeps see the partition of the one before.
    """
    size = instance.size
    earlier = adjacency(size, instance.pairs[:, ::-1], instance.gains)
    labels = np.arange(size)
    for edges in [earlier] + [earlier + earlier.T] * (_SWEEPS - 1):
        placed = Clusters(replace(instance, pairs=as_pairs(), gains=np.zeros(0)))
        roots: dict[int, int] = {}
        for vertex, (start, end) in enumerate(pairwise(edges.indptr.tolist())):
            gains = np.bincount(labels[edges.indices[start:end]], edges.data[start:end])
            offers = np.flatnonzero(gains > 0)
            best_first = offers[np.argsort(-gains[offers], kind="stable")].tolist()
            allowed = (e for e in best_first if e not in roots or placed.may_join(vertex, roots[e]))
            entity = labels[vertex] = next(allowed, size + vertex)
            roots[entity] = placed.join(vertex, roots[entity])[0] if entity in roots else vertex
        labels = placed.labels()
    return labels


def _strongest_first(instance: Instance) -> tuple[Ints, list[int]]:
    clusters = Clusters(instance)
    heap = [
        (-gain, a, b)
        for a, edges in enumerate(clusters.edges)
        for b, gain in edges.items()
        if gain > 0 and a < b
    ]
    heapq.heapify(heap)
    while heap:
        loss, a, b = heapq.heappop(heap)
        if clusters.edges[a].get(b) == -loss and clusters.may_join(a, b):
            survivor, changed = clusters.join(a, b)
            for other in changed:
                if (gain := clusters.edges[survivor][other]) > 0:
                    heapq.heappush(heap, (-gain, survivor, other))
    return _meet_needs(instance, clusters)


def meet_needs(instance: Instance, labels: Ints) -> Ints:
    """Join the entities of a consistent partition where a bridge meets a need."""
    merged = instance.mapped(labels)
    return _meet_needs(merged, Clusters(merged))[0][labels]


def _meet_needs(instance: Instance, clusters: Clusters) -> tuple[Ints, list[int]]:
    labels, bought = clusters.labels(), []
    order = np.argsort(instance.bridge_costs, kind="stable")
    for need in instance.needs:
        wanted = np.unique(labels[need.partners])
        if labels[need.mention] in wanted:
            continue
        ends = labels[instance.bridges[order]]
        useful = (ends == labels[need.mention]).any(axis=1) & np.isin(ends, wanted).any(axis=1)
        for bridge in order[useful].tolist():
            first, second = instance.bridges[bridge].tolist()
            if clusters.may_join(clusters.find(first), clusters.find(second)):
                clusters.join(clusters.find(first), clusters.find(second))
                labels[labels == labels[first]] = labels[second]
                bought.append(bridge)
                break
    return clusters.labels(), bought
