"""What is worked out about all of a layer's mentions, and kept while the layer is edited."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from cachetools import LRUCache

from coref_core.data.document import Document, Mention, Spans
from coref_core.data.graph import Floats
from coref_core.entities import types
from coref_core.entities.chapters import Chapter, chapters_of, stretches_of
from coref_core.entities.wordings import NAME, PRONOUN, Wording, parsed_wording, plain_wording
from coref_core.language.analysis import Analysis
from coref_core.language.names.bearers import Bearer
from coref_core.language.text import Text
from coref_core.layers.layer import Layer
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

SHORT = 600
"""With up to this many mentions, a layer is analysed again whenever it has a new one."""
_SHARE_OF_NEW = 0.02  # A longer one only once it has this many.


class LayerAnalysis:
    """The syntax, names and speakers of a whole layer and, with `settings`, its pair scores.

    `analysis` is None for a text that cannot be parsed, and `run` without settings. Both may hold
    mentions that the layer lacks, and may lack its newest. A layer that began from detected
    mentions keeps the scores of that detection, which are worked out already.
    """

    def __init__(
        self, source: Document, cache: StageCache, settings: Settings | None, *, parses: bool = True
    ) -> None:
        self.source, self.settings, self._cache, self._parses = source, settings, cache, parses
        self.run: Run | None = None
        self.analysis: Analysis | None = None
        self.mentions: tuple[Mention, ...] = ()
        self.places: dict[str, int] = {}
        self._is_fresh = True
        self._text = Text(source, cache)  # While this is held, the cache keeps the parse.
        self._wordings: dict[tuple[str, Spans], Wording] = {}
        self._votes: dict[int, Floats] = {}
        self._knowing = LRUCache[frozenset[tuple[int, int]], Analysis](3)

    def update(self, layer: Layer, job: Job | None = None) -> None:
        """Do the slow work, if the layer's mentions call for it."""
        if self._is_fresh and self.settings and self.settings.mentions == "detect":
            self._analyse(self.source, self.settings, job)
        new = sum(self.place_of(layer, id) is None for id in layer.mentions)
        size = len(layer.mentions)
        if self._is_fresh or new > (_SHARE_OF_NEW * size if size > SHORT else 0):
            mentions = (Mention(id, layer.mentions[id].spans) for id in layer.order)
            given = self.settings and replace(self.settings, mentions="given")
            self._analyse(self.source.with_mentions(mentions, None), given, job)

    def _analyse(self, document: Document, settings: Settings | None, job: Job | None) -> None:
        # The layer's own corrections take the place of the file's constraints.
        document = document.with_mentions(document.mentions, None, must_link=(), cannot_link=())
        run, text = None, Text(document, self._cache, job)
        if settings:
            run = run_pipeline(document, replace(settings, solver="closure"), self._cache, job)
        mentions = run.mentions if run else document.mentions
        if run and run.scored.table is not None:
            self.analysis = run.scored.table.analysis
        elif self._parses and (parse := text.parse if text.is_english else text.own_parse):
            self.analysis = text.analysis(parse, mentions)
        self.run, self.mentions, self._is_fresh = run, mentions, False
        self.places = {mention.id: place for place, mention in enumerate(mentions)}
        self._wordings, self._votes = {}, {}
        self._knowing.clear()

    @property
    def english(self) -> Analysis | None:
        """The analysis, if it knows names, speakers and types."""
        return self.analysis if self.analysis and self.analysis.parse.english else None

    def place_of(self, layer: Layer, id: str) -> int | None:
        """None for a mention that is new or resized."""
        place = self.places.get(id)
        is_same = place is not None and self.mentions[place].spans == layer.mentions[id].spans
        return place if is_same else None

    def wording(self, layer: Layer, id: str) -> Wording:
        key = id, layer.mentions[id].spans
        if key not in self._wordings:
            place = self.place_of(layer, id)
            self._wordings[key] = (
                parsed_wording(self.analysis, place)
                if self.analysis and place is not None
                else plain_wording(
                    self.source, layer.mention(id), self._words, english=self._text.is_english
                )
            )
        return self._wordings[key]

    def bearer_of(self, ids: Iterable[str]) -> Bearer | None:
        """Of the first of these mentions that is an English name."""
        known = self.english.bearer_at if self.english else {}
        return next((known[p] for id in ids if (p := self.places.get(id, -1)) in known), None)

    def predicted_type(self, ids: Iterable[str]) -> str:
        """Of the entity with these mentions. Empty unless the text is English."""
        places = [self.places[id] for id in ids if id in self.places]
        if not (analysis := self.english) or not places:
            return ""
        for place in places:
            if place not in self._votes:
                self._votes[place] = types.votes_of(analysis, place)
        return types.TYPES[np.sum([self._votes[place] for place in places], axis=0).argmax()]

    def knowing_speakers(self, layer: Layer) -> Analysis | None:
        """The English analysis, with the speakers that the user has named."""
        if not (analysis := self.english):
            return None
        told = frozenset(self._told(layer).items())
        if told not in self._knowing:
            self._knowing[told] = analysis.knowing(dict(told))
        return self._knowing[told]

    def _told(self, layer: Layer) -> Mapping[int, int]:
        """For each corrected quotation, the place of the nearest name of its speaker."""
        standing = {e: self._standing_for(layer, e) for e in set(layer.speakers.values())}
        told = {}
        for start, entity in layer.speakers.items():
            if places := standing[entity]:
                at = bisect_left(places, start, key=lambda place: self.mentions[place].start)
                told[start] = places[max(at - 1, 0)]
        return told

    def _standing_for(self, layer: Layer, entity: int) -> list[int]:
        """The places of its commonest name, else of its descriptions, else of its pronouns."""
        groups: dict[tuple[bool, bool, str], list[int]] = {}
        for id in layer.members[entity] & self.places.keys():
            kind, _, key = self.wording(layer, id)
            groups.setdefault((kind == NAME, kind != PRONOUN, key), []).append(self.places[id])
        best = max(groups, key=lambda own: (*own[:2], len(groups[own]), own[2]), default=None)
        return sorted(groups[best]) if best else []

    @cached_property
    def chapters(self) -> list[Chapter]:
        return chapters_of(self.source)

    @cached_property
    def parts(self) -> list[Chapter]:
        """What the timeline counts by."""
        return self.chapters or stretches_of(self.source)

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(self.source.words)
