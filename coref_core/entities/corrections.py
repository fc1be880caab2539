"""A layer's corrections, in the form that the solver takes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from coref_core.data.corrections import Correction, Corrections, KnownEntity
from coref_core.data.document import NONREFERRING, Attribution, Mention
from coref_core.data.graph import Ints
from coref_core.language.analysis import Analysis
from coref_core.language.labels import forms_of
from coref_core.language.wording import Wording, Wordings
from coref_core.layers.layer import Layer
from coref_core.pipeline.findings import analysis_of
from coref_core.pipeline.prepared import Prepared


def corrections_of(layer: Layer, prepared: Prepared) -> Corrections:
    """All that the user has said in a layer about the prepared mentions.

    A mention is known if the user has reviewed it, typed a name on it, or confirmed its wording.
    """
    ids = [mention.id for mention in prepared.mentions if mention.id in layer.mentions]
    analysis = prepared.analysis
    if analysis is None and layer.roles():
        analysis = analysis_of(prepared.text, prepared.scored, prepared.options)
    table = prepared.scored.table
    parsed = prepared.analysis if table is None else table.analysis
    wordings = Wordings(prepared.source, parsed.parse if parsed else None)

    def key_of(id: str) -> str:
        place = prepared.places[id]
        return wordings.of(prepared.mentions[place], parsed.traits[place] if parsed else None).key

    known = defaultdict(list)
    for id in ids:
        state = layer.mentions[id]
        entity = layer.entities[state.entity]
        is_confirmed = entity.forms and key_of(id) in entity.forms
        if state.reviewed or entity.named_on == id or is_confirmed:
            known[state.entity].append(id)
    return Corrections(
        pairs=tuple(Correction(*pair, together) for pair, together in layer.corrections.items()),
        entities=tuple(KnownEntity((*ids,), layer.entities[n].name) for n, ids in known.items()),
        attributions=attributions_of(layer, analysis) if analysis else (),
        links=layer.links(),
        nonreferring=tuple(id for id in ids if NONREFERRING in dict(layer.mentions[id].attributes)),
    )


def entities_of(layer: Layer, mentions: Sequence[Mention]) -> Ints:
    """Each mention's entity. One that the layer lacks gets a negative number of its own."""
    states = (layer.mentions.get(mention.id) for mention in mentions)
    numbers = [state.entity if state else -1 - place for place, state in enumerate(states)]
    return np.array(numbers, dtype=np.int64)


def attributions_of(layer: Layer, analysis: Analysis) -> tuple[Attribution, ...]:
    """Each named speaker and addressee, by the last name of theirs before the quotation."""
    roles = layer.roles()
    standing = _standing_for({entity for _, _, entity in roles}, layer, analysis)
    found = []
    for role, start, entity in roles:
        if places := standing.get(entity):
            at = bisect_left(places, start, key=lambda place: analysis.mentions[place].start)
            found.append(Attribution(start, role, analysis.mentions[places[max(at - 1, 0)]].id))
    return tuple(found)


def _standing_for(entities: set[int], layer: Layer, analysis: Analysis) -> dict[int, list[int]]:
    """For each entity, the places of the mentions that are worded as its label is."""
    wordings, places = Wordings(analysis.parse.document, analysis.parse), {}
    by_entity: dict[int, dict[str, Wording]] = defaultdict(dict)
    for place, mention in enumerate(analysis.mentions if entities else ()):
        if (state := layer.mentions.get(mention.id)) and state.entity in entities:
            by_entity[state.entity][mention.id] = wordings.of(mention, analysis.traits[place])
            places[mention.id] = place
    return {n: [places[id] for id in forms_of(found)[0].ids] for n, found in by_entity.items()}
