"""The pipeline applied to a layer as it stands: scores and rules near the cursor."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coref_core.data.document import NONREFERRING, Document, Mention
from coref_core.data.graph import Flags
from coref_core.editing.operations import new_entity
from coref_core.errors import CorefError
from coref_core.lang.telling import language_of
from coref_core.language.text import Text
from coref_core.layers.layer import Layer, MentionState
from coref_core.pipeline.choice import annotation_scorer, obstacle_to, scorer_for
from coref_core.pipeline.prepared import Prepared
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.support.job import Job

MANUAL, ASSISTED = "manual", "assisted"
"""A layer's modes, as the workspace stores them."""

# With one link a mention, a correction takes along everything that hangs on the mention.
# With a second choice, a mention that the user has detached would land in some other entity.
ANNOTATING_DEFAULTS = {"antecedents": 1, "second_choice": False}
WHOLE_UP_TO = 600
_BLOCK_TOKENS = 800
_FAR_ENTITIES = 80


def start_settings(text: str, model: str) -> Settings:
    """The settings under which a layer began, from its settings file if it has one."""
    stored = Settings.from_bytes(text.encode(), "settings") if text else Settings(model=model)
    return stored.updated(mentions="given", options=ANNOTATING_DEFAULTS | dict(stored.options))


def can_be_scored(document: Document, model: str) -> bool:
    return document.scores is not None or can_be_read(document, model)


def can_be_read(document: Document, model: str) -> bool:
    return not why_unread(document, model)


def why_unread(document: Document, model: str) -> str:
    """Why the model makes no suggestions for a document, or nothing."""
    try:
        return "" if language_of(document).has_parser else obstacle_to(model, document)
    except CorefError as error:  # The sidebar lets the user choose another model.
        return str(error)


class Assistant:
    """The model's view of a layer that is being edited: scores and rules for its mentions.

    Without a model for the language, only the rules are applied. A long document is seen through a
    window of three blocks of text, plus one mention to stand for each entity that lies outside it.
    So an edit costs the same in a novel as in a page.
    """

    def __init__(self, source: Document, settings: Settings, cache: StageCache) -> None:
        self.settings, self._source, self._cache = settings, source, cache
        self.scored = can_be_scored(source, settings.model)
        self._run: Run | None = None
        self._text = Text(source, cache)  # While this is held, the cache keeps the parse.
        self.window = 0, len(source.tokens)
        self.warnings: tuple[str, ...] = ()

    def with_settings(self, settings: Settings) -> "Assistant":
        return self if settings == self.settings else Assistant(self._source, settings, self._cache)

    def prepare(self, job: Job) -> None:
        """Do the slow part, the parse, while there is a progress bar. It sets the `warnings`."""
        self._text = Text(self._source, self._cache, job)
        layer = Layer()
        layer.put_mention("0-0", MentionState(((0, 1),), new_entity(layer)))
        of_scoring = self.look(layer, 0, job).prepared.text.warnings
        self.warnings = tuple(dict.fromkeys([*self._text.warnings, *of_scoring]))
        self._run = None

    def look(self, layer: Layer, position: int, job: Job | None = None) -> Run:
        """A run, unsolved, over the mentions around a token. Kept while they stay the same."""
        mentions = tuple(_as_seen(layer, id) for id in self._in_view(layer, position))
        ids, listed = {mention.id for mention in mentions}, layer.links()
        links = tuple(link for link in listed if {link.source, *link.targets} <= ids)
        if self._run is None or (self._run.mentions, self._run.source.links) != (mentions, links):
            # The layer's own corrections take the place of the file's constraints.
            own: dict[str, Any] = {"must_link": (), "cannot_link": (), "links": links}
            document = self._source.with_mentions(mentions, None, is_edited=True, **own)
            settings = replace(self.settings, mentions="given", solver="closure")
            if self.scored:
                scorer = scorer_for(self._text, settings, self._run.scored if self._run else None)
            else:
                scorer = annotation_scorer(settings, joins=True)
            self._run = run_pipeline(document, settings, self._cache, job, scorer=scorer)
        return self._run

    def prepared(self, layer: Layer, position: int) -> Prepared:
        """The mentions around a token, ready for the chosen solver."""
        return self.look(layer, position).prepared.with_solver(self.settings.solver).obeying

    def is_in_window(self, mention: Mention) -> bool:
        return self.window[0] <= mention.start < self.window[1]

    def in_window(self, mentions: Sequence[Mention]) -> Flags:
        return np.array([self.is_in_window(mention) for mention in mentions], dtype=bool)

    def _in_view(self, layer: Layer, position: int) -> list[str]:
        """The mentions to score around a token, in reading order. Also sets `window`."""
        order = layer.order
        if len(order) <= WHOLE_UP_TO:
            self.window = 0, len(self._source.tokens)
            return order
        block = position // _BLOCK_TOKENS
        self.window = (block - 1) * _BLOCK_TOKENS, (block + 2) * _BLOCK_TOKENS
        first, last = (
            bisect_left(order, edge, key=lambda id: layer.position(id)[0]) for edge in self.window
        )
        inside = order[first:last]
        present = {layer.mentions[id].entity for id in inside}
        largest = sorted(layer.members, key=lambda entity: (-len(layer.members[entity]), entity))
        wanted = present | set(largest[:_FAR_ENTITIES])
        standing: dict[int, str] = {}
        named = set()
        for id in (*reversed(order[:first]), *order[last:]):
            entity, (start, _) = layer.mentions[id].entity, layer.mentions[id].spans[0]
            if entity in wanted and entity not in named:
                if self._source.tokens[start].text.lower() not in self._text.language.pronouns:
                    named.add(entity)
                    standing[entity] = id
                standing.setdefault(entity, id)
        return layer.in_order([*inside, *standing.values()])


def _as_seen(layer: Layer, id: str) -> Mention:
    """A mention for the resolver, with only the attribute that bears on its entity."""
    state = layer.mentions[id]
    if not state.attributes:
        return Mention(id, state.spans)
    return Mention(
        id, state.spans, attributes=tuple(a for a in state.attributes if a[0] == NONREFERRING)
    )
