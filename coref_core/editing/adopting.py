"""The edit that brings corrections which were made on the graph into a layer."""

from coref_core.data.corrections import Correction, Corrections
from coref_core.data.document import Mention, Partition
from coref_core.editing import operations
from coref_core.explain.changes import successors
from coref_core.explain.moves import moved_places
from coref_core.layers.layer import Layer, MentionState
from coref_core.pipeline.run import Run


def adopt(layer: Layer, made: Corrections, uncorrected: Run, run: Run) -> str:
    """Record the corrections that were `made`, and move what they moved. All else stays.

    `run` is `uncorrected` with those corrections. A layer holds no scores, so a new score is
    recorded as what it led to: a must-link or a cannot-link.
    """
    places, labels = run.places, run.after
    stated = [pair[:2] for pair in (*made.pairs, *made.scores)]
    stated += [(known.mentions[0], id) for known in made.entities for id in known.mentions[1:]]
    pairs = [
        Correction(first, second, bool(labels[places[first]] == labels[places[second]]))
        for first, second in stated
        if first in places and second in places
    ]
    # The ends of the layer's own corrections are placed too, so that none of those breaks.
    ends = {
        places[id] for pair in (*pairs, *run.corrections.pairs) for id in pair[:2] if id in places
    }
    placed = {*moved_places(run, uncorrected.after, labels), *ends}
    ids = _ids_in(layer, run)
    # A mention that was alone may have been left out of the layer.
    touched = {labels[place] for place in placed}
    for place, mention in enumerate(run.mentions):
        if place not in ids and labels[place] in touched:
            ids[place] = _added(layer, mention)
            placed.add(place)

    numbers = list(layer.members)
    present = Partition(tuple(tuple(layer.in_order(layer.members[n])) for n in numbers))
    wanted: dict[int, list[str]] = {}
    for place, id in ids.items():
        wanted.setdefault(int(labels[place]), []).append(id)
    continued = successors(present, Partition(tuple(map(tuple, wanted.values()))))
    homes = {label: numbers[continued[at]] for at, label in enumerate(wanted) if at in continued}
    for label in sorted(touched):
        if label not in homes:
            homes[label] = operations.new_entity(layer)
    operations.place_all(layer, {ids[place]: homes[labels[place]] for place in sorted(placed)})
    for first, second, together in pairs:
        layer.put_correction(ids[places[first]], ids[places[second]], together)
    return "took over the corrections from Inspect"


def _ids_in(layer: Layer, run: Run) -> dict[int, str]:
    """By place, the layer's id for each of the run's mentions that it has."""
    by_spans = {state.spans: id for id, state in layer.mentions.items()}
    return {at: by_spans[m.spans] for at, m in enumerate(run.mentions) if m.spans in by_spans}


def _added(layer: Layer, mention: Mention) -> str:
    """Add a mention as an entity of its own, and give its id."""
    id = mention.id
    while id in layer.mentions:  # A resized mention has kept it.
        id += "+"
    layer.put_mention(id, MentionState(mention.spans, operations.new_entity(layer)))
    return id
