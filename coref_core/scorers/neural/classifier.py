"""The neural classifier of pairs, and the terms behind its scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from coref_core.data.graph import Flags, Floats, Graph, Ints
from coref_core.language.encoder.encoding import ATTENTIONS
from coref_core.scorers.classifier import PairClassifier, earlier_edges, fill, rivals
from coref_core.scorers.mention_table import MentionTable
from coref_core.scorers.neural import inputs, ranker, second_pass
from coref_core.scorers.neural.ranker import Batch, Featurizer
from coref_core.scorers.neural.second_pass import (
    ENTITY_FEATURES,
    Draft,
    EntityFeature,
    entity_feature_matrix,
)
from coref_core.scorers.neural.shapley import shapley_values
from coref_core.scorers.neural.tape import Array, Tape, Weights
from coref_core.scorers.pairs import Pairs
from coref_core.scorers.protocol import Attribution, Evidence, Scored
from coref_core.support.disk_cache import Arrays
from coref_core.support.job import Job

_ANAPHORS_AT_ONCE, _PAIRS_AT_ONCE = 150, 20_000


@dataclass(frozen=True, eq=False, kw_only=True)
class _RatedGraph(Graph):
    """A graph that keeps each edge's rating by the first pass, which is most of the work."""

    first_pass: Floats


@dataclass(frozen=True, eq=False)
class NeuralClassifier(PairClassifier):
    """Two passes: the mean of the `rankers` rates pairs, and a second network judges them again.

    A score's log-odds are the second pass's, mixed with the first one's rating in the proportion
    `first_share`. Alone, the second pass repeats an error of the draft on every pair across it,
    and leaves a mention alone when it cannot tell which of two entities it belongs to.
    """

    featurizer: Featurizer
    rankers: tuple[Weights, ...]
    second_pass: Weights
    first_share: float

    @property
    def needs_encoder(self) -> bool:
        return self.featurizer.scale is not None

    def graph(self, table: MentionTable, job: Job, previous: Scored | None = None) -> Graph:
        pairs = self.featurizer.candidates(table)
        scores, ratings = np.full((2, len(pairs)), np.nan)
        if previous:
            edges = earlier_edges(table.analysis.mentions, pairs, previous.mentions, previous.graph)
            scores = np.append(previous.graph.scores, np.nan)[edges]
            ratings = _ratings_at(previous.graph, edges)
        fill(ratings, table, pairs, self.ratings, _ANAPHORS_AT_ONCE, job)
        if (unknown := np.isnan(scores)).any():
            scores[unknown] = self.scores(Pairs(table, pairs), ratings, unknown)
        return _RatedGraph(len(table), pairs, scores, first_pass=ratings)

    def graph_as_arrays(self, graph: Graph) -> Arrays:
        ratings = _ratings_at(graph, np.arange(len(graph.pairs)))
        return {**super().graph_as_arrays(graph), "ratings": ratings}

    def graph_from_arrays(self, size: int, arrays: Arrays) -> Graph:
        plain = super().graph_from_arrays(size, arrays)
        return _RatedGraph(size, plain.pairs, plain.scores, first_pass=np.array(arrays["ratings"]))

    def attribution(self, table: MentionTable, graph: Graph, i: int, j: int) -> Attribution:
        candidates, row = rivals(graph, i, j)
        first, last = np.searchsorted(graph.pairs[:, 1], [j, j + 1]).tolist()
        pairs = np.vstack([graph.pairs[:first], candidates, graph.pairs[last:]])
        ratings = _ratings_at(graph, graph.find(pairs))
        fill(ratings, table, pairs, self.ratings, _ANAPHORS_AT_ONCE, Job())
        everything = Pairs(table, pairs)
        return Attribution(
            float(self.scores(everything, ratings, np.array([first + row]))[0]),
            "log-odds",
            self.evidence(everything, ratings, first + row),
            self.first_evidence(Pairs(table, candidates), row),
        )

    def ratings(self, pairs: Pairs) -> Floats:
        return self._rate(self.featurizer.batch(pairs))

    def _rate(self, batch: Batch) -> Floats:
        rated = [ranker.ratings(Tape(weights), batch).data[:, 0] for weights in self.rankers]
        return np.mean(rated, axis=0, dtype=float)

    def scores(self, pairs: Pairs, ratings: Floats, rows: Any = slice(None)) -> Floats:
        """Of some `rows`. The second pass needs all of a document's `pairs` and `ratings`."""
        features = entity_feature_matrix(Draft(pairs, ratings))
        wanted = np.arange(len(features))[rows]
        parts = np.split(wanted, range(_PAIRS_AT_ONCE, len(wanted), _PAIRS_AT_ONCE))
        judged = np.concatenate([self._log_odds(features[part]) for part in parts])
        return mixed(ratings[wanted], judged, self.first_share)

    def _log_odds(self, features: Array) -> Floats:
        return second_pass.log_odds(Tape(self.second_pass), features).data[:, 0].astype(float)

    def evidence(self, pairs: Pairs, ratings: Floats, row: int) -> list[Evidence]:
        """Terms that add up to the pair's log-odds."""
        draft = Draft(pairs, ratings)
        actual, typical = entity_feature_matrix(draft)[row], self.second_pass["clues_centre"]
        start, shares = shapley_values(
            len(ENTITY_FEATURES), lambda on: self._log_odds(np.where(on, actual, typical))
        )
        terms = (1 - self.first_share) * np.array(shares)
        terms[0] += self.first_share * ratings[row]  # The first feature is that rating.
        return [
            Evidence("prior", "the start, for an average pair", (1 - self.first_share) * start),
            *(
                Evidence(
                    feature.name, _described(feature, float(feature.compute(draft)[row])), share
                )
                for feature, share in zip(ENTITY_FEATURES, terms.tolist(), strict=True)
            ),
        ]

    def first_evidence(self, pairs: Pairs, row: int) -> list[Evidence]:
        """Terms that add up to the first pass's rating of the pair."""
        batch = self.featurizer.batch(pairs).only(np.array([row]))
        features = self.featurizer.of_pairs
        terms = [(f.name, f.describe(float(f.compute(pairs)[row]))) for f in features]
        widths = list(map(inputs.width, features))
        if batch.states is not None:
            terms += [
                ("attention", "how much the language model looks from one to the other"),
                ("likeness", "how alike their main words are to the language model"),
            ]
            widths += [ATTENTIONS + 1, 1]
        owner: Ints = np.repeat(np.arange(len(terms)), widths)
        typical = np.mean([weights["pairs_centre"] for weights in self.rankers], axis=0)

        def rate(on: Flags) -> Floats:
            same = batch.only(np.zeros(len(on), dtype=np.int64))
            return self._rate(same._replace(pairs=np.where(on[:, owner], batch.pairs, typical)))

        start, shares = shapley_values(len(terms), rate)
        read = (
            "as the language model reads them"
            if batch.states is not None
            else "by their own traits"
        )
        return [
            Evidence("mentions", f"the two mentions, {read}", start),
            *(Evidence(*term, share) for term, share in zip(terms, shares, strict=True)),
        ]


def mixed(ratings: Floats, judged: Floats, first_share: float) -> Floats:
    """The scores of pairs, from the log-odds that the first and the second pass give them."""
    scores: Floats = expit(first_share * ratings + (1 - first_share) * judged)
    return scores


def _ratings_at(graph: Graph, edges: Ints) -> Floats:
    """NaN for an edge of -1, and for all if the graph has no ratings."""
    ratings = (
        graph.first_pass if isinstance(graph, _RatedGraph) else np.full(len(graph.pairs), np.nan)
    )
    return np.append(ratings, np.nan)[edges]


def _described(feature: EntityFeature, value: float) -> str:
    shown = {"flag": "yes" if value else "no", "probability": f"{value:.2f}"}
    return f"{feature.description}: {shown.get(feature.form, f'{round(value, 2) + 0:g}')}"
