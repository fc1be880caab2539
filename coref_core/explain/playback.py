"""Relaxation labelling as a sequence of arc diagrams.

Each label has a track, on which a mention's dot grows with its weight for that label.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import Floats, Graph, Ints, as_pairs
from coref_core.drawing.arc_layout import NAME_SIZE
from coref_core.drawing.diagram import Diagram, Dot, Track
from coref_core.drawing.lettering import fitted
from coref_core.explain.figures import NAME_WIDTH, Figures
from coref_core.solvers.relax import relax
from coref_core.support.job import Job

# Most happens early, so the steps lengthen.
_ITERATIONS = (*range(12), *(round(12 * 1.3**step) for step in range(30)))
_MOST_LABELS, _NOTABLE, _DECIDED = 8, 0.25, 0.5
_OTHERS = Track(0, "other labels", 0)
_NOTE = "Each row is a label. A dot's area is the mention's weight for it."


class Step(NamedTuple):
    """A diagram, and which moment it shows."""

    title: str
    diagram: Diagram


def steps_of(figures: Figures, job: Job) -> list[Step]:
    """The iterations, and then the result. Only a replay keeps the weights that they show."""
    run, places = figures.run, figures.places
    replay = relax(run.problem, run.options, job, places, _ITERATIONS)
    assert replay.trace is not None
    changes = replay.trace.changes
    iterations = [*(at for at in _ITERATIONS if at < len(changes)), len(changes)]
    histories = [replay.trace.weights[place] for place in places]
    labels = _notable(histories, replay.labels[places])
    # Shape (iterations, places, labels). A stretch that settled early stays as it ended.
    rows = np.arange(len(iterations))
    weights = np.stack([h[:, labels][rows.clip(max=len(h) - 1)] for h in histories], axis=1)
    tracks = _tracks(figures, labels, replay.labels)
    steps = []
    for iteration, shares in zip(iterations, weights, strict=True):
        title = f"Iteration {iteration} of {len(changes)}"
        if iteration:
            title += f", greatest change {changes[iteration - 1]:.2g}"
        diagram = _diagram(figures, tracks, shares)
        steps.append(Step(title, replace(diagram, sentence=f"Relaxation labelling. {title}.")))
    return [*steps, Step(_ending(figures, replay.labels), figures.at("after"))]


def _notable(histories: list[Floats], final: Ints) -> list[int]:
    """The labels on which the mentions end, and those that were in the running."""
    peaks = np.max([history[1:].max(axis=0) for history in histories], axis=0)
    rivals = np.argsort(-peaks, kind="stable")[:_MOST_LABELS]
    labels = dict.fromkeys([*final.tolist(), *rivals[peaks[rivals] >= _NOTABLE].tolist()])
    return list(labels)[:_MOST_LABELS]


def _tracks(figures: Figures, labels: list[int], final: Ints) -> list[Track]:
    """A label has the track of the entity that it ends as, and else is named after its owner."""
    run, numbers = figures.run, figures.numbers(figures.run.after)
    tracks: list[Track] = []
    for label in labels:
        holders = numbers[final == label]
        number = int(np.bincount(holders).argmax()) if len(holders) else 0
        if number and all(track.key != number for track in tracks):
            tracks.append(figures.track(numbers, number))
        else:
            name = fitted(f"“{run.text(label)}”", NAME_SIZE, NAME_WIDTH)
            tracks.append(Track(-1 - label, name, 0))
    return tracks


def _diagram(figures: Figures, tracks: list[Track], shares: Floats) -> Diagram:
    """`shares` is (places, tracks). A mention takes a label's colour at over half of its weight."""
    run, places = figures.run, figures.places
    is_decided, best = shares.max(axis=1) > _DECIDED, shares.argmax(axis=1)
    named = {track.number: track for track in tracks}
    boxes = [
        figures.box(place, tracks[best[at]].number if is_decided[at] else 0, named)
        for at, place in enumerate(places)
    ]
    boxes = [box._replace(hint=run.quoted(place)) for box, place in zip(boxes, places, strict=True)]
    heard = Graph(run.graph.size, run.objective.pairs, run.objective.gains)
    labels = np.zeros(run.graph.size, dtype=np.int64)
    labels[places] = best
    decided = {arc.key: arc for arc in figures.arcs(labels)}
    arcs = []
    for arc in figures.arcs(run.before):
        pair = as_pairs([places[arc.first], places[arc.second]])
        if arc.score is not None and heard.find(pair)[0] < 0:
            continue  # Pruning has dropped it, or it is forbidden.
        if is_decided[[arc.first, arc.second]].all():
            arcs.append(decided[arc.key])
        else:
            kind = "forbidden" if arc.kind == "violated" else arc.kind
            arcs.append(arc._replace(kind=kind, hint=""))
    rest = (1 - shares.sum(axis=1, keepdims=True)).clip(0, 1)
    dots = (
        Dot(at, track.key, share=min(1.0, share))
        for at, row in enumerate(np.hstack([shares, rest]).tolist())
        for track, share in zip([*tracks, _OTHERS], row, strict=True)
    )
    return Diagram(tuple(boxes), tuple(arcs), (*tracks, _OTHERS), tuple(dots), note=_NOTE)


def _ending(figures: Figures, replayed: Ints) -> str:
    """Says so where the result is not what the iterations end on."""
    run, places = figures.run, figures.places
    relaxed = run.solution.relaxed
    assert relaxed is not None
    if (replayed[places] != relaxed[places]).any():
        return "The result, which differs: the solver was stopped or ran out of time"
    if any(((relaxed == relaxed[p]) != (run.after == run.after[p])).any() for p in places):
        return "The result, after entities were changed to meet the constraints"
    return "The result"
