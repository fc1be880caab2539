"""How firmly each mention is in its entity, by the scores and ties that the solver had."""

from typing import NamedTuple

import numpy as np

from coref_core.entities.cast import Cast


class Hold(NamedTuple):
    """A mention's best `score` with its own entity, and the `rival` entity with the best other.

    `rule` names a rule that ties it to its entity, whatever the scores.
    """

    score: float
    rival: int | None
    rival_score: float
    rule: str
    doubt: float


def holds_of(cast: Cast, entity: int) -> dict[str, Hold]:
    """The hold of each scored mention of an entity, by id. A reviewed one has no doubt."""
    if not (prepared := cast.analysed.prepared):
        return {}
    states = [cast.layer.mentions.get(mention.id) for mention in prepared.mentions]
    entities = np.array([state.entity if state else 0 for state in states], dtype=np.int64)
    tied = {
        place: rule.name
        for rule in prepared.rules
        if rule.weight is None
        for place in rule.finding.ties[
            (entities[rule.finding.ties] == entity).all(axis=1), 1
        ].tolist()
    }
    found = {}
    for place in np.flatnonzero(entities == entity).tolist():
        edges = prepared.graph.edges_at(place)
        others = entities[prepared.graph.other_ends(place, edges)]
        scores = prepared.graph.scores[edges]
        within = float(scores[others == entity].max(initial=0))
        outside = np.where((others != entity) & (others > 0), scores, 0)
        best = float(outside.max(initial=0))
        doubt = (1 - within + best) / 2 * (0.3 if place in tied else 1)
        id, rival = prepared.mentions[place].id, int(others[outside.argmax()]) if best else None
        is_open = not cast.layer.mentions[id].reviewed
        found[id] = Hold(within, rival, best, tied.get(place, ""), doubt if is_open else 0.0)
    return found
