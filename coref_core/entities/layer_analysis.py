"""What is worked out about all of a layer's mentions, and kept while the layer is edited."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np

from coref_core.data.document import ROLES, Document, Mention, Spans
from coref_core.data.graph import Floats
from coref_core.data.paragraphs import paragraph_starts
from coref_core.entities import types
from coref_core.entities.chapters import Chapter, chapters_of, stretches_of
from coref_core.entities.corrections import attributions_of
from coref_core.lang.declaration import Language
from coref_core.language.analysis import Analysis
from coref_core.language.names.bearers import Bearer
from coref_core.language.text import Text
from coref_core.language.wording import Wording, Wordings
from coref_core.layers.layer import Layer
from coref_core.pipeline.findings import analysis_of
from coref_core.pipeline.prepared import Prepared, prepare
from coref_core.pipeline.settings import Settings
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

SHORT = 600
"""With up to this many mentions, a layer is analysed again whenever it has a new one."""
_SHARE_OF_NEW = 0.02  # A longer one only once it has this many.


class LayerAnalysis:
    """The syntax, names and speakers of a whole layer and, with `settings`, its pair scores.

    `analysis` is None for a text that cannot be parsed, and `prepared` without settings. Both may
    hold mentions that the layer lacks, and may lack its newest. A layer that began from detected
    mentions keeps the scores of that detection, which are worked out already.
    """

    def __init__(
        self, source: Document, cache: StageCache, settings: Settings | None, *, parses: bool = True
    ) -> None:
        self.source, self.settings, self._cache, self._parses = source, settings, cache, parses
        self.prepared: Prepared | None = None
        self.analysis: Analysis | None = None
        self.mentions: tuple[Mention, ...] = ()
        self.places: dict[str, int] = {}
        self._is_fresh = True
        self._detection: Analysis | None = None
        self._text = Text(source, cache)  # While this is held, the cache keeps the parse.
        self._reader = Wordings(source)
        self._wordings: dict[tuple[str, Spans], Wording] = {}
        self._votes: dict[int, Floats] = {}

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        """The analysis for a layer of a prepared document's mentions. It parses nothing more."""
        analysed = cls(prepared.source, prepared.text.cache, prepared.settings, parses=False)
        analysed._take(prepared)
        return analysed

    def update(self, layer: Layer, job: Job | None = None) -> None:
        """Do the slow work, if the layer's mentions call for it."""
        if self._is_fresh and self.settings and self.settings.mentions == "detect":
            self._analyse(self.source, self.settings, job)
            self._detection = self.analysis
        new = sum(self.place_of(layer, id) is None for id in layer.mentions)
        size = len(layer.mentions)
        if self._is_fresh or new > (_SHARE_OF_NEW * size if size > SHORT else 0):
            mentions = (Mention(id, layer.mentions[id].spans) for id in layer.order)
            given = self.settings and replace(self.settings, mentions="given")
            self._analyse(self.source.with_mentions(mentions, None), given, job)

    def _analyse(self, document: Document, settings: Settings | None, job: Job | None) -> None:
        document = document.with_mentions(document.mentions, None)
        if settings:
            self._take(prepare(document, settings, self._cache, job))
            return
        text = Text(document, self._cache, job)
        parse = (self._parses or not text.language.has_parser) and text.usual_parse
        self._show(document.mentions, text.analysis(parse, document.mentions) if parse else None)

    def _take(self, prepared: Prepared) -> None:
        table, analysis = prepared.scored.table, prepared.analysis
        if not self.language.has_parser:  # A model may read it as another language.
            table = None
        if table is None and analysis is None and (self._parses or not self.language.has_parser):
            analysis = analysis_of(prepared.text, prepared.scored, prepared.options)
        self.prepared = prepared
        self._show(prepared.mentions, analysis if table is None else table.analysis)

    def _show(self, mentions: tuple[Mention, ...], analysis: Analysis | None) -> None:
        self.mentions, self.analysis, self._is_fresh = mentions, analysis, False
        self.places = {mention.id: place for place, mention in enumerate(mentions)}
        self._reader = Wordings(self.source, self.analysis.parse if self.analysis else None)
        self._wordings, self._votes = {}, {}

    @property
    def informed(self) -> Analysis | None:
        """The analysis, if its language declares the words that show names, speakers and types."""
        return self.analysis if self.analysis and self.analysis.parse.language.pronouns else None

    @property
    def language(self) -> Language:
        return self._text.language

    def place_of(self, layer: Layer, id: str) -> int | None:
        """A mention's place in the analysis, or None if it is new or resized."""
        place = self.places.get(id)
        is_same = place is not None and self.mentions[place].spans == layer.mentions[id].spans
        return place if is_same else None

    def wording(self, layer: Layer, id: str) -> Wording:
        key = id, layer.mentions[id].spans
        if key not in self._wordings:
            place = self.place_of(layer, id)
            traits = self.analysis.traits[place] if self.analysis and place is not None else None
            self._wordings[key] = self._reader.of(layer.mention(id), traits)
        return self._wordings[key]

    def detected(self) -> list[tuple[Mention, Wording]]:
        """All that the model found, singletons included, if the layer began from its detection."""
        if not (found := self._detection):
            return []
        wordings = map(Wordings(self.source, found.parse).of, found.mentions, found.traits)
        return list(zip(found.mentions, wordings, strict=True))

    def bearer_of(self, ids: Iterable[str]) -> Bearer | None:
        """The bearer of the first of these mentions that is a name."""
        known = self.informed.bearer_at if self.informed else {}
        return next((known[p] for id in ids if (p := self.places.get(id, -1)) in known), None)

    def predicted_type(self, ids: Iterable[str]) -> str:
        """The predicted type of the entity with these mentions. It may be empty."""
        places = [self.places[id] for id in ids if id in self.places]
        if not (analysis := self.informed) or not places:
            return ""
        if not self.language.has_parser:
            return types.listed_type(analysis, places)
        for place in places:
            if place not in self._votes:
                self._votes[place] = types.votes_of(analysis, place)
        return types.TYPES[np.sum([self._votes[place] for place in places], axis=0).argmax()]

    def knowing_speakers(self, layer: Layer) -> Analysis | None:
        """The `informed` analysis, with the speakers and addressees that the user has named."""
        if not (analysis := self.informed):
            return None
        named = attributions_of(layer, analysis)
        speakers, addressees = (
            {told.start: self.places[told.mention] for told in named if told.role == role}
            for role in ROLES
        )
        return analysis.knowing(speakers, addressees)

    @cached_property
    def paragraph_offsets(self) -> frozenset[int]:
        """The characters at which paragraphs start."""
        return frozenset(self.source.tokens[at].start for at in paragraph_starts(self.source))

    @cached_property
    def chapters(self) -> list[Chapter]:
        return chapters_of(self.source)

    @cached_property
    def parts(self) -> list[Chapter]:
        """What the timeline counts by."""
        return self.chapters or stretches_of(self.source)
