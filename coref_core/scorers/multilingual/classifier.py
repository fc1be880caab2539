"""Scoring pairs without a parser, and the terms behind each score."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from coref_core.data.graph import Flags, Floats, Graph, Ints, as_pairs
from coref_core.language.parse import Parse, per_parse
from coref_core.scorers.classifier import PairClassifier, earlier_edges, rivals
from coref_core.scorers.mention_table import GIVEN, MentionTable
from coref_core.scorers.multilingual import antecedents
from coref_core.scorers.multilingual.antecedents import Ends, Reach
from coref_core.scorers.multilingual.network import Network
from coref_core.scorers.multilingual.surface import CLUES, Surface, clue_matrix
from coref_core.scorers.multilingual.words import Words
from coref_core.scorers.neural.shapley import shapley_values
from coref_core.scorers.neural.tape import Array, Tape, Value
from coref_core.scorers.protocol import Attribution, Evidence, Scored
from coref_core.support.job import Job

_ANAPHORS_AT_ONCE = 400


@dataclass(frozen=True, eq=False)
class MultilingualClassifier(PairClassifier):
    """Rates a shortlist of antecedents for each mention. A rating is the pair's log-odds."""

    network: Network

    @property
    def needs_encoder(self) -> bool:
        return True

    def graph(self, table: MentionTable, job: Job, previous: Scored | None = None) -> Graph:
        surface, tape = _surface(table), Tape(self.network.heads)
        found, scored = [as_pairs()], [np.zeros(0)]
        for start in range(1, len(table), _ANAPHORS_AT_ONCE):
            job.checkpoint("Scoring pairs", start / len(table))
            reach = Reach.of(surface, range(start, min(start + _ANAPHORS_AT_ONCE, len(table))))
            vectors = self._vectors(table, surface, reach.used)
            glanced = antecedents.glance(tape, vectors, reach).data + reach.nearness
            pairs = antecedents.shortlist(reach, glanced)
            ratings = self._ratings(vectors, reach.rows(pairs), clue_matrix(surface, pairs))
            found.append(pairs)
            scored.append(expit(ratings))
        pairs, scores = np.vstack(found), np.concatenate(scored)
        if previous:
            edges = earlier_edges(table.analysis.mentions, pairs, previous.mentions, previous.graph)
            scores[edges >= 0] = previous.graph.scores[edges[edges >= 0]]
        return Graph(len(table), pairs, scores)

    def attribution(self, table: MentionTable, graph: Graph, i: int, j: int) -> Attribution:
        """Each clue's term says what it adds, compared with the average of j's candidates."""
        surface = _surface(table)
        candidates, row = rivals(graph, i, j)
        clues, pair = clue_matrix(surface, candidates), candidates[row]
        vectors = self._vectors(table, surface, pair)
        owner = np.repeat(np.arange(len(CLUES)), [len(clue.steps) for clue in CLUES])

        def rate(on: Flags) -> Floats:
            shown = np.where(on[:, owner], clues[row], clues.mean(axis=0))
            return self._ratings(vectors, np.tile([0, 1], (len(on), 1)), shown)

        start, terms = shapley_values(len(CLUES), rate)
        evidence = [
            Evidence("mentions", "the two mentions, as the language model reads them", start)
        ]
        for clue, term in zip(CLUES, terms, strict=True):
            if term:
                value = float(clue.compute(surface, pair[:1], pair[1:])[0])
                evidence.append(Evidence(clue.name, clue.described(value), term))
        return Attribution(float(expit(start + sum(terms))), "log-odds", evidence)

    def _vectors(self, table: MentionTable, surface: Surface, places: Ints) -> Value:
        assert table.encoding is not None
        network, spans = self.network, surface.spans[places]
        first, last = (network.scale.states(table.encoding, at) for at in (spans - [0, 1]).T)
        return antecedents.mention_vectors(
            Tape(network.heads),
            Ends(Value(first), Value(last)),
            spans,
            table.confidence[places] == GIVEN,
            network.convention(table.analysis.parse.language.code).corpora,
        )

    def _ratings(self, vectors: Value, rows: Ints, clues: Array) -> Floats:
        rated = antecedents.ratings(Tape(self.network.heads), vectors, rows, clues)
        return rated.data[:, 0].astype(float)


@per_parse
def _words(parse: Parse) -> Words:
    return Words(parse.document)


def _surface(table: MentionTable) -> Surface:
    return Surface(_words(table.analysis.parse), np.column_stack([table.start, table.end]))
