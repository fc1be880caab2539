"""A layer's corrections, in the form that the solver takes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from coref_core.data.corrections import Correction, Corrections, KnownEntity
from coref_core.data.document import NONREFERRING, Attribution, Mention
from coref_core.data.graph import Ints
from coref_core.entities.wordings import key_of, parsed_wording
from coref_core.language.analysis import Analysis
from coref_core.language.traits import Kind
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
    known = defaultdict(list)
    for id in ids:
        state = layer.mentions[id]
        entity = layer.entities[state.entity]
        is_confirmed = entity.forms and _form(prepared, id) in entity.forms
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


def _form(prepared: Prepared, id: str) -> str:
    table, place = prepared.scored.table, prepared.places[id]
    if analysis := prepared.analysis if table is None else table.analysis:
        return parsed_wording(analysis, place).key
    return key_of(prepared.source.text_of(prepared.mentions[place]))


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
    """For each entity, the places of its commonest name, else description, else pronoun."""
    groups: dict[tuple[bool, bool, str, int], list[int]] = defaultdict(list)
    for place, mention in enumerate(analysis.mentions if entities else ()):
        if (state := layer.mentions.get(mention.id)) and state.entity in entities:
            kind, words = analysis.traits[place].kind, analysis.text(place).casefold()
            groups[kind == Kind.NAME, kind != Kind.PRONOUN, words, state.entity].append(place)
    best_last = sorted(groups, key=lambda key: (*key[:2], len(groups[key]), key[2]))
    return {key[3]: groups[key] for key in best_last}
