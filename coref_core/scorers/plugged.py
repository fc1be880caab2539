"""Pair scores from a user's function."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from coref_core.data.document import PROBABILITY, Document, Mention, is_score
from coref_core.formats import limits
from coref_core.language.text import Text
from coref_core.scorers.given import graph_of, scored_as
from coref_core.scorers.protocol import NO_MENTIONS, Scored
from coref_core.scorers.trained import ModelScorer
from coref_core.support.plugin_code import Plugin, nonsense
from coref_core.support.registry import Registry

HELPING_MODEL = "general"
"""What detects mentions for a plug-in scorer, and has the features for the user's own rules."""


@dataclass(frozen=True, eq=False)
class ScorerPlugin(Plugin):
    """A plug-in that gives scores of one `kind`."""

    kind: str


SCORERS = Registry[ScorerPlugin]("scorer")


@dataclass(frozen=True)
class PluginScorer:
    """Scores the mentions that `detector` finds, or else the document's own."""

    plugin: ScorerPlugin
    detector: ModelScorer | None = None

    def score(self, text: Text) -> Scored:
        plugin, detector = self.plugin, self.detector
        table = detector.table(text) if detector else None
        mentions = text.document.mentions if table is None else table.analysis.mentions
        if not mentions and not detector:
            text.warnings.append(NO_MENTIONS)
        key = plugin, text.document.id, text.document.links, mentions
        graph = text.stage(
            "score",
            key,
            lambda: graph_of(mentions, self._scores(text, mentions), plugin.kind),
            lambda graph: graph.nbytes,
        )
        return replace(
            scored_as(plugin.kind, f"the scorer {plugin.name}", mentions, graph, key),
            drops_singletons=bool(detector and not detector.model.keeps_singletons(text.language)),
            table=table,
            model=plugin.name,
        )

    def _scores(self, text: Text, mentions: tuple[Mention, ...]) -> list[tuple[str, str, float]]:
        kind, scores = self.plugin.kind, dict[frozenset[str], tuple[str, str, float]]()
        wanted = "a probability from 0 to 1" if kind == PROBABILITY else "a finite logit"
        text.job.checkpoint(f"Scoring with {self.plugin.name}", 0)
        with self.plugin.blamed(text.document.id):
            for first, second, given in pairs_from(self.plugin, text.document, mentions, "score"):
                if not hasattr(given, "__float__"):
                    raise nonsense(given, wanted)
                if (score := float(given)) == -math.inf and kind != PROBABILITY:
                    continue
                if not is_score(score, kind):
                    raise nonsense(score, wanted)
                link = mentions[first].id, mentions[second].id, score
                if (earlier := scores.setdefault(frozenset(link[:2]), link)[2]) != score:
                    raise nonsense((earlier, score), "one score for a pair")
        return list(scores.values())


def pairs_from(
    plugin: Plugin, document: Document, mentions: tuple[Mention, ...], third: str
) -> Iterator[tuple[int, int, Any]]:
    """A rule's or scorer's answers, with places for mentions. It never sees the file's entities."""
    if not mentions:
        return
    shown = document.with_mentions(
        mentions, None, scores=None, must_link=(), cannot_link=(), source=None
    )
    places = {mention.id: place for place, mention in enumerate(mentions)}
    items = plugin.items(shown)
    for item in islice(items, limits.PAIRS.most):
        if not isinstance(item, tuple | list) or len(item) != 3:
            raise nonsense(item, f"(mention, mention, {third})")
        for end in item[:2]:
            if not isinstance(end, Mention) or end.id not in places:
                raise nonsense(end, "one of document.mentions")
        if item[0].id == item[1].id:
            raise nonsense(shown.text_of(item[0]), "two different mentions, not one twice")
        yield places[item[0].id], places[item[1].id], item[2]
    for item in items:
        raise nonsense(item, f"no more after {limits.PAIRS.most:,} pairs")
