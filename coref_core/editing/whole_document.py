"""Carrying a correction through a whole document.

The document is solved under the layer's constraints as they were before the edit, and as they are
after it. Only a mention that the two solutions place differently is moved. So a layer that is not
what the solver would make of it changes no further than the correction reaches.
"""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from coref_core.data.graph import Flags, Ints
from coref_core.editing import operations
from coref_core.editing.contradictions import alone_in
from coref_core.editing.following import first_mentions, holding, inherited, solved
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.entities.wordings import NAME
from coref_core.language.analysis import Analysis
from coref_core.layers.layer import Layer
from coref_core.pipeline.run import Run
from coref_core.rules import RULES, links
from coref_core.rules.base import Finding
from coref_core.rules.constraints import AppliedRule

_SPEAKERS = RULES["speakers"]


class _Placed(NamedTuple):
    """The entity in which the solver puts each mention, below 0 if it is new. Shapes (mentions,).

    A `held` mention had no choice, and an `anchored` one shares its entity with a held one.
    """

    entities: Ints
    held: Flags
    anchored: Flags


class WholeDocument:
    """The follower of one layer's corrections. It keeps its last few solutions."""

    def __init__(self, analysed: LayerAnalysis) -> None:
        self.analysed = analysed
        self._solutions = LRUCache[Hashable, Ints](4)

    def follow(self, layer: Layer) -> list[str]:
        """Complete the edit that is under way, and list the mentions that the solver moved."""
        if not (run := self.analysed.run) or not run.mentions:
            return []
        before = layer.before_changes()
        then, now = self._placed(before, run), self._placed(layer, run)
        moves = {}
        for place in np.flatnonzero((then.entities != now.entities) & ~now.held).tolist():
            id, entity = run.mentions[place].id, int(now.entities[place])
            state, earlier = layer.mentions.get(id), before.mentions.get(id)
            if not (state and earlier) or state.entity != earlier.entity:
                continue  # It is where the edit itself has put it.
            # One that the solver had elsewhere was placed by somebody, who may know better.
            is_overruled = earlier.entity != then.entities[place]
            if entity != state.entity and (now.anchored[place] or not is_overruled):
                moves[id] = entity
        fresh = {
            own: operations.new_entity(layer) for own in sorted(set(moves.values())) if own < 0
        }
        operations.place_all(layer, {id: fresh.get(own, own) for id, own in moves.items()})
        return list(moves)

    def solve_ahead(self, layer: Layer) -> None:
        """Halves the wait for the next correction."""
        if (run := self.analysed.run) and run.mentions:
            self._placed(layer, run)

    def _placed(self, layer: Layer, run: Run) -> _Placed:
        states = [layer.mentions.get(mention.id) for mention in run.mentions]
        entities = np.array([own.entity if own else -1 - at for at, own in enumerate(states)])
        knowing = self.analysed.knowing_speakers(layer) if layer.speakers else None
        held = self._held(layer, run, knowing)
        parted = tuple(links.parted_by(layer.links()))
        apart = parted, tuple(sorted(alone_in(layer)))
        key = run, knowing, np.where(held, entities, 0).tobytes(), apart
        if key not in self._solutions:
            self._solutions[key] = self._solved(self._with(run, knowing, *apart), entities, held)
        labels = self._solutions[key]
        numbers = inherited(labels.tolist(), entities.tolist(), held)
        placed = np.array([numbers.get(label, 0) for label in labels.tolist()])
        placed = np.where(placed > 0, placed, -1 - first_mentions(labels))
        return _Placed(placed, held, np.isin(labels, labels[held]))

    def _held(self, layer: Layer, run: Run, knowing: Analysis | None) -> Flags:
        """Whatever the user has had a say on, and every name, as those are the user's to move."""
        ids = {id for pair in layer.corrections for id in pair}
        ids.update(entity.named_on for entity in layer.entities.values())
        for own in knowing.utterances[1:] if knowing else ():
            if own.start in layer.speakers and own.speaker:
                places = [own.speaker.place, *own.selves, *filter(None, [own.tagged])]
                speaks = layer.members[layer.speakers[own.start]]
                ids.update(speaks.intersection(run.mentions[place].id for place in places))
        for id, state in layer.mentions.items():
            kind, _, key = self.analysed.wording(layer, id)
            if state.reviewed or kind == NAME or key in layer.entities[state.entity].forms:
                ids.add(id)
        return np.array([m.id in ids and m.id in layer.mentions for m in run.mentions], dtype=bool)

    def _with(
        self,
        run: Run,
        knowing: Analysis | None,
        parted: Iterable[links.Apart],
        alone: Iterable[str],
    ) -> Run:
        """With the layer's speakers and links in its rules."""
        rules = list(run.rules)
        if knowing:
            found = _SPEAKERS.find(knowing, run.options)
            rules = [replace(r, finding=found) if r.name == _SPEAKERS.name else r for r in rules]
        edges = np.vstack([run.graph.pairs, *(rule.finding.ties for rule in rules)])
        pairs = links.forbidden(parted, alone, run.places, edges)
        return replace(
            run, rules=(*rules, AppliedRule(links.NAME, Finding(pairs), lambda i, j: ""))
        )

    def _solved(self, run: Run, entities: Ints, held: Flags) -> Ints:
        assert self.analysed.settings
        problem = holding(run.unconstrained, entities, held)
        return solved(run, self.analysed.settings, problem, patient=True)
