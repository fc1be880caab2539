"""Pair scores that come from outside: probabilities, log-odds, or a ranker's logits."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from coref_core.data.display import signed
from coref_core.data.document import LOGIT, PROBABILITY, RANKING, Mention
from coref_core.data.graph import Floats, Graph, RankedGraph
from coref_core.language.text import Text
from coref_core.scorers.protocol import NO_MENTIONS, Account, Scored, Weighing
from coref_core.support.options import Value

# A ranker's decoding follows each mention's best antecedent. At even odds, 2 in logits is the
# usual soft weight of 0.5 in probability.
_FOR_A_RANKER: Mapping[str, Value] = {"antecedents": 1, "second_choice": True, "soft_weight": 2.0}


class RankerWeighing(Weighing):
    """Weights in logits: a pair's rating, less the log-odds of the threshold."""

    SCORE = "The ranker's probability for this antecedent against having none."
    WEIGHT = "A weight is the ranker's logit, less the log-odds of the threshold."

    def shown(self, strength: float, digits: int = 2) -> str:
        return signed(strength)

    def told(self, pair: Account) -> str:
        return (
            f"{pair.source} rates the pair {pair.strength}, where having no antecedent rates 0."
            f"{pair.soft} That makes its score {pair.score} (weight {pair.weight}), {pair.verdict}."
        )

    def weights_of(self, graph: Graph, threshold: float) -> Floats:
        ratings = graph.strengths
        lowest, highest = ratings.min(initial=0) - 1, ratings.max(initial=0) + 1
        weights: Floats = ratings - np.nan_to_num(logit(threshold), neginf=lowest, posinf=highest)
        return weights

    def shifted(self, scores: Floats, amounts: Floats) -> Floats:
        shifted: Floats = expit(logit(scores) + amounts)
        return shifted


def defaults_for(kind: str) -> Mapping[str, Value]:
    """The option values that suit scores of this kind."""
    return _FOR_A_RANKER if kind == RANKING else {}


def graph_of(
    mentions: tuple[Mention, ...], scores: Iterable[tuple[str, str, float]], kind: str
) -> Graph:
    """The graph of those `scores` whose two mentions, named by id, are among `mentions`."""
    places = {mention.id: place for place, mention in enumerate(mentions)}
    known = [link for link in scores if link[0] in places and link[1] in places]
    listed = np.array([(places[a], places[b]) for a, b, _ in known], dtype=np.int64).reshape(-1, 2)
    pairs, values = np.sort(listed, axis=1), np.array([value for *_, value in known], dtype=float)
    if kind != RANKING:
        return Graph(len(mentions), pairs, values if kind == PROBABILITY else expit(values))
    # Models differ on which of two spans with one start is the later, so there the list decides.
    starts = np.array([mention.start for mention in mentions], dtype=np.int64)[pairs]
    choosers = np.where(starts[:, 0] == starts[:, 1], listed[:, 1], pairs[:, 1])
    return RankedGraph(len(mentions), pairs, expit(values), values, choosers)


def scored_as(
    kind: str, source: str, mentions: tuple[Mention, ...], graph: Graph, key: Hashable
) -> Scored:
    """A graph of scores of this kind, from a `source` such as "the file"."""
    return Scored(
        mentions=mentions,
        graph=graph,
        key=key,
        weighing=RankerWeighing() if kind == RANKING else Weighing(),
        defaults=defaults_for(kind),
        source=f"By its log-odds, {source}" if kind == LOGIT else source.capitalize(),
    )


@dataclass(frozen=True)
class FileScorer:
    """A document's own mentions and scores. It loads no parser and no model.

    Where the document has candidates, those are resolved in place of its mentions, unless
    `with_candidates` is off.
    """

    with_candidates: bool = True

    def score(self, text: Text) -> Scored:
        document = text.document
        candidates = document.candidates if self.with_candidates else ()
        mentions, kind = candidates or document.mentions, document.score_kind
        if not mentions:
            text.warnings.append(NO_MENTIONS)
        key = mentions, (scores := document.scores or ()), kind
        graph = text.stage(
            "score", key, lambda: graph_of(mentions, scores, kind), lambda graph: 3 * graph.nbytes
        )
        scored = scored_as(kind, "the file", mentions, graph, key)
        return replace(scored, drops_singletons=bool(candidates))
