"""The one seam between the pipeline and whatever gives it mentions and pair scores."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from coref_core.data.document import Document, Mention, Partition
from coref_core.data.graph import Flags, Floats, Graph, Ints
from coref_core.language.text import Text
from coref_core.scorers.mention_table import MentionTable
from coref_core.solvers.positive_edges import choose_positive
from coref_core.solvers.problem import Problem
from coref_core.support.lazy import cached_property
from coref_core.support.options import Values

NO_MENTIONS = "the file gives no mentions. Let the model detect them."
DECIMALS = 9
"""Sums of weights are rounded to this, so that -0.1 + 0.1 is no positive weight."""


class Evidence(NamedTuple):
    """One term of the sum behind a score."""

    name: str
    detail: str
    amount: float


@dataclass(frozen=True)
class Attribution:
    """A score and the terms behind it. With two passes, also those of the first one's rating.

    The terms add up to the score in their `unit`, which is "log-odds" or "weight".
    """

    score: float
    unit: str
    evidence: list[Evidence]
    first_pass: list[Evidence] = field(default_factory=list)


class Account(NamedTuple):
    """The figures of a pair, as they are to be printed, from which a weighing makes a sentence.

    `strength` and `plain_weight` are from before the soft rules, `soft` says what those added, and
    `verdict` whether the pair is a link.
    """

    source: str
    strength: str
    plain_weight: str
    soft: str
    score: str
    weight: str
    verdict: str


class Weighing:
    """How a pair's score and its signed weight follow from each other: here, by a constant."""

    SCORE = "The probability that the pair corefers."
    WEIGHT = "A weight speaks for linking if it is positive, and against if it is negative."

    def shown(self, strength: float, digits: int = 2) -> str:
        """An edge's strength as pages print it."""
        return f"{strength:.{digits}f}"

    def told(self, pair: Account) -> str:
        """A sentence that leads from a pair's score to whether it is a link."""
        said = f"{pair.source} gives the pair {pair.strength} (weight {pair.plain_weight})"
        if pair.soft:
            said += f".{pair.soft} That makes its score {pair.score} (weight {pair.weight})"
        return f"{said}, {pair.verdict}."

    def weights(self, scores: Floats, threshold: float) -> Floats:
        return scores - threshold

    def weights_of(self, graph: Graph, threshold: float) -> Floats:
        return self.weights(graph.scores, threshold)

    def shifted(self, scores: Floats, amounts: Floats) -> Floats:
        """The scores that go with weights to which `amounts` were added."""
        return (scores + amounts).round(DECIMALS).clip(0, 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Scored:
    """A document's mentions in reading order, and a graph of scored pairs over them.

    `key` is equal wherever the same text gets the same graph. `defaults` are the option values
    that suit these scores. A scorer that has the mentions' features gives them as `table`, and
    one that can give the terms behind the score of any two vertices gives `explain`.
    Where it `drops_singletons`, the places `kept_alone` are spared.
    `source` names it at the start of a sentence, and `model` is the model or plug-in that ran.
    """

    BEFORE: ClassVar[str] = "the model's links"
    """What the entities before the solver come from."""
    APART: ClassVar[str] = ""
    """Why no link joins two entities, where the scores have no part in that."""

    mentions: tuple[Mention, ...]
    graph: Graph
    key: Hashable
    weighing: Weighing = field(default_factory=Weighing)
    defaults: Mapping[str, Any] = field(default_factory=dict)
    drops_singletons: bool = False
    kept_alone: tuple[int, ...] = ()
    table: MentionTable | None = None
    explain: Callable[[int, int], Attribution] | None = None
    source: str = "The model"
    model: str | None = None

    @cached_property
    def places(self) -> dict[str, int]:
        """Each mention's vertex, by its id."""
        return {mention.id: place for place, mention in enumerate(self.mentions)}

    def links(self, graph: Graph, weights: Floats, options: Values) -> Flags:
        """Which edges of this graph, or of one with changed scores, are links."""
        return choose_positive(graph, weights > 0, options)

    def are_linked(self, problem: Problem, pairs: Ints) -> Flags:
        """Which pairs were linked directly, and not only through others."""
        return np.append(problem.positive, False)[problem.graph.find(pairs)]

    def restricted(self, problem: Problem, required: Ints) -> Problem:
        """The problem without what rules may not do here. `required` are the user's must-links."""
        return problem

    def settled(self, problem: Problem, labels: Ints) -> Ints:
        """The final entities, given the solver's."""
        return labels

    def wholes(self) -> Ints:
        """Labels for groups that stay whole without links, wherever no constraint parts them."""
        return np.arange(len(self.mentions))

    def named(self, partition: Partition) -> Partition:
        """The partition with whatever ids its entities inherit."""
        return partition

    def key_in(self, document: Document) -> Partition | None:
        """The document's own entities, if a result can be measured against them."""
        return document.partition


class Scorer(Protocol):
    """A source of mentions and pair scores: a model, a file's scores or an annotation."""

    def score(self, text: Text) -> Scored: ...
