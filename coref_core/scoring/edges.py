"""From a table of mentions to a graph of scored pairs."""

from collections.abc import Iterator, Sequence

import numpy as np

from coref_core.document import Mention
from coref_core.graph import Floats, Graph, Ints
from coref_core.job import Job
from coref_core.scoring.candidates import candidate_pairs
from coref_core.scoring.pairs import Pairs
from coref_core.scoring.scorers import Evidence, Scorer
from coref_core.scoring.table import MentionTable

_ANAPHORS_AT_ONCE = 1000


def batches(pairs: Ints) -> Iterator[slice]:
    """Some features look at all of an anaphor's candidates, so those are never parted."""
    limits = np.arange(0, pairs[:, 1].max(initial=-1) + 1 + _ANAPHORS_AT_ONCE, _ANAPHORS_AT_ONCE)
    bounds = np.unique(np.searchsorted(pairs[:, 1], limits)).tolist()
    return map(slice, bounds, bounds[1:])


def score_pairs(
    table: MentionTable,
    scorer: Scorer,
    job: Job,
    *,
    known: tuple[Sequence[Mention], Graph] | None = None,
) -> Graph:
    """Score each mention's candidates. Pairs of mentions that are `known` keep their scores."""
    pairs = candidate_pairs(table)
    scores = (
        _recalled(table.analysis.mentions, pairs, *known) if known else np.full(len(pairs), np.nan)
    )
    wanted = np.flatnonzero(np.isin(pairs[:, 1], pairs[np.isnan(scores), 1]))
    for batch in batches(pairs[wanted]):
        job.checkpoint("Scoring pairs", batch.start / len(wanted))
        rows = wanted[batch]
        fresh = scorer.scores(Pairs(table, pairs[rows]))
        scores[rows] = np.where(np.isnan(scores[rows]), fresh, scores[rows])
    return Graph(len(table), pairs, scores)


def _recalled(
    mentions: Sequence[Mention], pairs: Ints, earlier: Sequence[Mention], graph: Graph
) -> Floats:
    places = {(mention.id, mention.spans): place for place, mention in enumerate(earlier)}
    was = np.array([places.get((m.id, m.spans), -1) for m in mentions], dtype=np.int64)
    edges = graph.find(was[pairs])
    return np.append(graph.scores, np.nan)[edges]


def explain_score(
    table: MentionTable, scorer: Scorer, graph: Graph, i: int, j: int
) -> tuple[float, list[Evidence]]:
    """The score of any pair, a candidate or not, and the terms behind it."""
    antecedents = np.union1d(graph.pairs[graph.pairs[:, 1] == j, 0], [i])
    pairs = Pairs(table, np.column_stack([antecedents, np.full(len(antecedents), j)]))
    row = int(np.searchsorted(antecedents, i))
    return float(scorer.scores(pairs)[row]), scorer.evidence(pairs, row)
