"""What every classifier of pairs does: from a table of mentions to a graph of scored pairs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Self

import numpy as np

from coref_core.data.document import Mention
from coref_core.data.graph import Floats, Graph, Ints
from coref_core.scorers.candidates import ANAPHORS_AT_ONCE, batches, candidate_pairs
from coref_core.scorers.mention_table import MentionTable
from coref_core.scorers.pairs import Pairs
from coref_core.scorers.protocol import Attribution, Evidence, Scored, Weighing
from coref_core.support.disk_cache import Arrays
from coref_core.support.job import Job


class PairClassifier(Weighing, ABC):
    """The part of a model that gives the probability that two mentions corefer."""

    @abstractmethod
    def graph(self, table: MentionTable, job: Job, previous: Scored | None = None) -> Graph:
        """Score each mention's candidates. Pairs that `previous` has too keep their scores."""

    @abstractmethod
    def attribution(self, table: MentionTable, graph: Graph, i: int, j: int) -> Attribution:
        """The score of any pair, a candidate or not, with its terms."""

    def graph_as_arrays(self, graph: Graph) -> Arrays:
        return {"pairs": graph.pairs, "scores": graph.scores}

    def graph_from_arrays(self, size: int, arrays: Arrays) -> Graph:
        return Graph(size, np.array(arrays["pairs"]), np.array(arrays["scores"]))

    @property
    def needs_encoder(self) -> bool:
        return False

    @property
    def rule_texts(self) -> frozenset[str]:
        """The texts of its learned rules, by which their weights can be changed."""
        return frozenset()

    def reweighted(self, weights: Mapping[str, float]) -> Self:
        """With other weights for learned rules. A classifier that has none gives itself."""
        return self


class OnePassClassifier(PairClassifier):
    """A classifier whose score for a pair depends on that mention's candidates alone."""

    unit: str

    @abstractmethod
    def scores(self, pairs: Pairs) -> Floats: ...

    @abstractmethod
    def evidence(self, pairs: Pairs, row: int) -> list[Evidence]: ...

    def graph(self, table: MentionTable, job: Job, previous: Scored | None = None) -> Graph:
        pairs = candidate_pairs(table)
        scores = np.full(len(pairs), np.nan)
        if previous:
            edges = earlier_edges(table.analysis.mentions, pairs, previous.mentions, previous.graph)
            scores = np.append(previous.graph.scores, np.nan)[edges]
        fill(scores, table, pairs, self.scores, ANAPHORS_AT_ONCE, job)
        return Graph(len(table), pairs, scores)

    def attribution(self, table: MentionTable, graph: Graph, i: int, j: int) -> Attribution:
        candidates, row = rivals(graph, i, j)
        pairs = Pairs(table, candidates)
        return Attribution(float(self.scores(pairs)[row]), self.unit, self.evidence(pairs, row))


def rivals(graph: Graph, i: int, j: int) -> tuple[Ints, int]:
    """The pairs of j with each of its candidates and with i, shape (n, 2), and the row of i."""
    antecedents = np.union1d(graph.pairs[graph.pairs[:, 1] == j, 0], [i])
    pairs = np.column_stack([antecedents, np.full(len(antecedents), j)])
    return pairs, int(np.searchsorted(antecedents, i))


def earlier_edges(
    mentions: Sequence[Mention], pairs: Ints, earlier: Sequence[Mention], graph: Graph
) -> Ints:
    """For each pair, its edge in a graph over the `earlier` mentions, or -1."""
    places = {(mention.id, mention.spans): place for place, mention in enumerate(earlier)}
    was = np.array([places.get((m.id, m.spans), -1) for m in mentions], dtype=np.int64)
    return graph.find(was[pairs])


def fill(
    values: Floats,
    table: MentionTable,
    pairs: Ints,
    compute: Callable[[Pairs], Floats],
    at_once: int,
    job: Job,
) -> None:
    """Compute the `values` that are NaN, for the pairs of `at_once` anaphors at a time."""
    wanted = np.flatnonzero(np.isin(pairs[:, 1], pairs[np.isnan(values), 1]))
    for batch in batches(pairs[wanted], at_once):
        job.checkpoint("Scoring pairs", batch.start / len(wanted))
        rows = wanted[batch]
        fresh = compute(Pairs(table, pairs[rows]))
        values[rows] = np.where(np.isnan(values[rows]), fresh, values[rows])
