"""The Relaxation tab: the selected mention's label weights, iteration by iteration."""

from typing import Any

import numpy as np

from coref_core.data.display import shortened
from coref_core.explain.sentences import Sentence
from coref_core.pipeline.run import Run
from coref_core.solvers.problem import Solution, Trace
from coref_core.solvers.relax import relax
from coref_ui.render.entity_numbers import colour
from coref_ui.shell import components, jobs, markup, selection
from coref_ui.views.inspect.view import RunView

_LABELS = 7


def show(view: RunView) -> None:
    """The playback of how the selected mention chose its entity."""
    run = view.run
    selected = selection.places(run.places)
    if not selected or run.solution.trace is None:
        markup.message("Click a mention to watch it choose its entity.")
        return
    place = selected[-1]
    # The history is kept only now that it is wanted; the same steps give the same weights.
    replay = jobs.result_of(
        "trace", (run, place), lambda job: relax(run.problem, run.options, job, watch=[place])
    )
    assert replay.trace is not None
    markup.cards(
        "relax_caption",
        view.prose(
            [
                [
                    "How ",
                    place,
                    " spreads its weight over the labels. ",
                    "Each label stands for the entity that one mention would start.",
                ],
                *caveats(run, place, replay),
            ]
        ),
    )
    components.mount("playback", "playback", _payload(view, place, replay.trace))


def caveats(run: Run, place: int, replay: Solution) -> list[Sentence]:
    """Where the partition on the page is not what the replay ends on."""
    relaxed, found = run.solution.relaxed, []
    assert relaxed is not None
    if replay.labels[place] != relaxed[place]:
        found.append("The solver was stopped or ran out of time, so it ended on another label.")
    if ((relaxed == relaxed[place]) != (run.after == run.after[place])).any():
        found.append("Its entity was changed afterwards, " + "to meet the constraints.")
    return [[sentence] for sentence in found]


def _payload(view: RunView, place: int, trace: Trace) -> dict[str, Any]:
    """The playback's data: a mention's likeliest labels, with their weights at each iteration."""
    history = trace.weights[place]
    peaks = history.max(axis=0) + history[-1]
    labels = sorted(
        {
            place,
            *(
                int(label)
                for label in np.argsort(-peaks, kind="stable")[:_LABELS]
                if peaks[label] > 0
            ),
        }
    )
    return {
        "labels": [
            {
                "name": "its own (a new entity)"
                if label == place
                else f"{label + 1} · {shortened(view.run.text(label), 24)}",
                "colour": colour(view.number_of[view.run.mentions[label].id]),
                "weights": history[:, label].round(4).tolist(),
            }
            for label in labels
        ],
        "changes": trace.changes.tolist(),
        "tolerance": view.run.options["tolerance"],
    }
