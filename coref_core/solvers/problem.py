"""The one problem that every solver takes, and the solution that each gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from coref_core.data.graph import Flags, Floats, Graph, Ints, as_pairs, components, together
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property
from coref_core.support.options import Option, Values

PRONOUN, NAME, NOMINAL = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Exclusion:
    """A constraint that limits how many classes, such as genders, one entity may mix.

    `members` are vertices, and `classes` gives the class of each; both have shape (n,). An entity
    may hold members of at most `limit` classes. A limit of 1 forbids every pair of unlike members,
    without listing the pairs.
    """

    members: Ints
    classes: Ints
    limit: int = 1

    def broken_in(self, labels: Ints) -> Ints:
        """The labels of the entities that hold too many classes."""
        span = self.classes.max(initial=0) + 1
        present = np.unique(labels[self.members] * span + self.classes) // span
        entities, counts = np.unique(present, return_counts=True)
        return entities[counts > self.limit]


def unlike(exclusions: Iterable[Exclusion], pairs: Ints, size: int) -> Flags:
    """Flag the `pairs` whose two mentions have different classes in one of the exclusions."""
    return _unlike_in(_layered(exclusions, size), pairs)


def _layered(exclusions: Iterable[Exclusion], size: int) -> list[tuple[Ints, Ints]]:
    """Pack exclusions that share no member into layers, so that each is tested in one pass.

    A layer is two arrays of shape (size,): each vertex's exclusion, or -1, and its class there.
    """
    layers: list[tuple[Ints, Ints]] = []
    for number, exclusion in enumerate(exclusions):
        layer = next((layer for layer in layers if (layer[0][exclusion.members] < 0).all()), None)
        if layer is None:
            layers.append(layer := (np.full(size, -1), np.zeros(size, dtype=np.int64)))
        layer[0][exclusion.members], layer[1][exclusion.members] = number, exclusion.classes
    return layers


def _unlike_in(layers: list[tuple[Ints, Ints]], pairs: Ints) -> Flags:
    result = np.zeros(len(pairs), dtype=bool)
    for owner, classes in layers:
        result |= (owner[pairs[:, 0]] >= 0) & together(owner, pairs) & ~together(classes, pairs)
    return result


@dataclass(frozen=True, eq=False)
class Need:
    """A demand that the entity of `mention` hold one of `partners`, if the constraints allow it."""

    mention: int
    partners: Ints

    def is_met(self, labels: Ints) -> bool:
        return bool((labels[self.partners] == labels[self.mention]).any())


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    """What every solver is given: a graph of scored pairs, and constraints.

    `weights` and `positive` have an entry for each edge. A positive edge is one that the
    classifier calls coreferent; the pages call it a link. Soft rules have already added
    `soft_weights` to the `soft_pairs`, and `plain_graph` has the scores from before that. A soft
    pair without an edge weighs just its soft weight. `kinds` says for each vertex whether it is a
    PRONOUN, NAME or NOMINAL. Must-links never contradict the other constraints.
    """

    graph: Graph
    weights: Floats
    kinds: Ints
    positive: Flags = field(default_factory=lambda: np.zeros(0, dtype=bool))
    must_link: Ints = field(default_factory=as_pairs)
    cannot_link: Ints = field(default_factory=as_pairs)
    exclusions: tuple[Exclusion, ...] = ()
    needs: tuple[Need, ...] = ()
    soft_pairs: Ints = field(default_factory=as_pairs)
    soft_weights: Floats = field(default_factory=lambda: np.zeros(0))
    plain_graph: Graph | None = None

    @property
    def size(self) -> int:
        return self.graph.size

    def required(self) -> Ints:
        """The labels of the groups that the must-links join."""
        return components(self.size, self.must_link)

    def closure(self) -> Ints:
        """The labels of the groups that the links join."""
        return components(self.size, self.graph.pairs[self.positive])

    def unscored(self) -> tuple[Ints, Floats]:
        """The pairs that have a weight but no edge, and their weights."""
        if not len(self.soft_pairs):
            return self.soft_pairs, self.soft_weights
        lacking = self.graph.find(self.soft_pairs) < 0
        return self.soft_pairs[lacking], self.soft_weights[lacking]

    def forbids(self, pairs: Ints) -> Flags:
        """Flag the `pairs` that a cannot-link, or an exclusion with a limit of 1, forbids."""
        codes = np.array([self.size, 1])
        return np.isin(pairs @ codes, self.cannot_link @ codes) | _unlike_in(self._layers, pairs)

    @cached_property
    def _layers(self) -> list[tuple[Ints, Ints]]:
        return _layered((e for e in self.exclusions if e.limit == 1), self.size)

    def broken_in(self, labels: Ints) -> Ints:
        """The labels of the entities that break a cannot-link or an exclusion."""
        joined = self.cannot_link[together(labels, self.cannot_link), 0]
        broken = [exclusion.broken_in(labels) for exclusion in self.exclusions]
        return np.unique(np.concatenate([labels[joined], *broken]))


@dataclass(frozen=True, eq=False)
class Trace:
    """A relaxation's course: the greatest change in each iteration, and label weights if asked.

    A long document settles stretch by stretch, and `changes` are those of the slowest that was
    watched. `weights` maps a watched vertex to an array of shape (iterations kept, vertices); a
    label is named by the vertex that owns it.
    """

    changes: Floats
    weights: dict[int, Floats]


@dataclass(frozen=True, eq=False)
class Solution:
    """A solver's partition, as `labels` of shape (vertices,), and how its search ended.

    `gap` is the share of the best possible objective that may be missing, where known.
    `second_choices` are the edges that were followed in place of a mention's cut links. `failure`
    is HiGHS's word for why it gave up, other than a time limit or a stop. `relaxed` are the labels
    on which a relaxation ended, before its repair. The pipeline notes the `seconds` it took.
    """

    labels: Ints
    status: str = "done"
    gap: float | None = None
    trace: Trace | None = None
    second_choices: tuple[int, ...] = ()
    failure: str | None = None
    relaxed: Ints | None = None
    warnings: tuple[str, ...] = ()
    seconds: float = 0.0


@dataclass(frozen=True, eq=False)
class Objective:
    """What a solver maximises: the sum of `gains` (n,) over the `pairs` (n, 2) inside entities."""

    pairs: Ints
    gains: Floats

    def counted(self, labels: Ints) -> Flags:
        """Which pairs count in this partition. Shape (n,)."""
        return together(labels, self.pairs)

    def pulling(self, labels: Ints) -> Ints:
        """The pairs that count in this partition and have a positive gain. Shape (m, 2)."""
        return self.pairs[self.counted(labels) & (self.gains > 0)]

    def under(self, problem: Problem) -> "Objective":
        """The same gains, counted under another problem's constraints."""
        return self

    def value(self, labels: Ints) -> float:
        return float(self.gains[self.counted(labels)].sum())


@dataclass(frozen=True, kw_only=True)
class Solver:
    """The declaration of a solver: its name, its options and the function that solves.

    `objective` gives what the solver maximises. A baseline has `follows` instead, which flags the
    links that make its entities. A plug-in has neither.
    """

    name: str
    help: str
    solve: Callable[[Problem, Values, Job], Solution]
    options: tuple[Option, ...] = ()
    objective: Callable[[Problem, Values], Objective] | None = None
    follows: Callable[[Problem], Flags] | None = None

    @property
    def is_plugin(self) -> bool:
        return self.objective is None and self.follows is None

    @property
    def obeys_rules(self) -> bool:
        return self.objective is not None


TRANSITIVITY = Option(
    name="transitivity",
    label="Transitivity",
    help="Keep a forbidden pair apart even when other links would join it. "
    "Off, only a direct link between the two is dropped.",
    default=True,
)
