"""The Graph tab, and Inspect's other figures."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from coref_core.data.graph import Ints
from coref_core.drawing.arcs import drawn
from coref_core.drawing.diagram import Diagram
from coref_core.drawing.network import as_svg
from coref_core.explain.excerpt import Excerpt
from coref_core.explain.figures import STAGES, Figures, Numbering, Stage
from coref_core.explain.overview import overview
from coref_core.explain.playback import steps_of
from coref_core.formats.io.output import file_stem
from coref_core.pipeline.run import Run
from coref_core.support.job import Job
from coref_ui.shell import jobs, markup, selection, session
from coref_ui.views.inspect import place
from coref_ui.views.inspect.network_data import network_data
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets import figures

Made = TypeVar("Made")

SELECTION, WHOLE_TEXT, ITERATIONS = "Selection", "Whole text", "Iterations"
_RESULT = "Result"


@dataclass
class _State:
    """Whether relaxation's figure plays its iterations, where solvers are side by side."""

    compared_view: str = _RESULT


def show(view: RunView, stage: Stage, previews: Sequence[Ints] = ()) -> None:
    """The figure that the user has chosen. `previews` are the labels of partitions on offer."""
    run, here = view.run, place.current()
    if not run.mentions:
        markup.message("No mentions here, so there is no graph. Try a longer text.")
        return
    views = [SELECTION, WHOLE_TEXT, *([ITERATIONS] if run.solution.trace else [])]
    chosen = here.graph if here.graph in views else SELECTION
    if chosen == WHOLE_TEXT:
        figure = _whole_text(view, stage)
    elif chosen == ITERATIONS:
        figure = _iterations(_around_selection(view, [run.after]))
    else:
        others = [labels for labels in previews if not np.array_equal(labels, run.after)]
        figure = _arcs(view, _around_selection(view, [run.after, *others]), stage)

    def on_event(event: figures.Event) -> None:
        if "view" in event:
            here.graph = str(event["view"])
            return
        selection.on_event(event)
        if event.get("opens"):
            here.graph = SELECTION

    tools = {"views": views, "view": chosen, "name": _file_name(view)}
    figures.show("graph", figure | tools, on_event)


def figure_buttons(view: RunView, stage: Stage) -> None:
    """Buttons that save the whole text's figure if that is chosen, and else the selection's."""
    if not view.run.mentions:
        return
    if place.current().graph == WHOLE_TEXT:
        svg = _whole_text(view, stage)["svg"]
    else:
        (svg,) = drawn([_around_selection(view, [view.run.after]).at(stage)])
    figures.file_buttons("figure_files", svg, _file_name(view), "The figure, as")


def show_answer(view: RunView, labels: Ints) -> None:
    """A student's partition around the selection. Nothing in it depends on the solver's."""
    run = view.run
    if run.mentions:
        around = _around_selection(view, [run.before])
        answer = replace(around.of(labels), sentence="The links, and the entities of an answer.")
        svg, _ = drawn([answer, around.of(run.before)])
        figures.show("graph", {"svg": svg, "name": _file_name(view)}, selection.on_event)


def show_compared(view: RunView, runs: Mapping[str, Run], focus: Sequence[int]) -> None:
    """A figure for each of several runs that have the same mentions, all over the same few."""
    state, first = session.part(_State), next(iter(runs.values()))
    places = Excerpt(first, focus, [run.after for run in runs.values()]).places
    excerpts = [Excerpt(run, focus, [run.after], places) for run in runs.values()]
    arounds = [Figures(excerpt, _numbering(view, excerpt.run)) for excerpt in excerpts]
    diagrams = {title: around.at("after") for title, around in zip(runs, arounds, strict=True)}
    svgs = drawn([replace(d, sentence=f"{title}: {d.sentence}") for title, d in diagrams.items()])

    def on_event(event: figures.Event) -> None:
        if "view" in event:
            state.compared_view = str(event["view"])
        else:
            selection.on_event(event | {"inPlace": True})

    for number, (title, around, svg) in enumerate(zip(runs, arounds, svgs, strict=True)):
        figure: dict[str, Any] = {"svg": svg}
        if around.run.solution.trace:
            if state.compared_view == ITERATIONS:
                figure = _iterations(around, f"iterations_{number}")
            figure |= {"views": [_RESULT, ITERATIONS], "view": state.compared_view}
        name = f"{_file_name(view)}.{around.run.solver.name}"
        figures.show(f"compared_{number}", figure | {"title": title, "name": name}, on_event)


def _file_name(view: RunView) -> str:
    return f"{file_stem(view.run.source.id)}.graph"


def _latest(view: RunView, slot: str, key: Hashable, make: Callable[[], Made]) -> Made:
    """What `make` gave, for as long as the `key` stays the same."""
    if view.memo.get(slot, [None])[0] != key:
        view.memo[slot] = key, make()
    made: Made = view.memo[slot][1]
    return made


def _numbering(view: RunView, run: Run) -> Numbering:
    """The page's numbers. Those of the run's own partitions are kept, as a novel's take long."""

    def numbers(labels: Ints) -> Ints:
        find = partial(view.numbers.by_place, run, labels)
        if run is view.run and (labels is run.before or labels is run.after):
            return _latest(
                view, "numbers after" if labels is run.after else "numbers before", True, find
            )
        return find()

    return numbers


def _around_selection(view: RunView, partitions: Sequence[Ints]) -> Figures:
    """It stays as it is while the user selects inside it."""
    run = view.run

    def around(slot: str, focus: Sequence[int]) -> Figures:
        key = tuple(focus), tuple(labels.tobytes() for labels in partitions)
        return _latest(
            view,
            slot,
            key,
            lambda: Figures(Excerpt(run, focus, partitions), _numbering(view, run)),
        )

    anchored = around("anchored excerpt", selection.anchor(run.places) or [0])
    selected = selection.places(run.places)
    return anchored if set(selected) <= set(anchored.places) else around("excerpt", selected)


def _arcs(view: RunView, around: Figures, stage: Stage) -> dict[str, Any]:
    """The diagram at a stage, and one for each preview with its mentions' numbers."""

    def numbers(diagram: Diagram) -> dict[str, int]:
        return {box.id: box.number for box in diagram.boxes}

    def made() -> tuple[dict[str, str], list[dict[str, Any]]]:
        states = [*map(around.at, STAGES), *map(around.of, around.excerpt.partitions[1:])]
        svgs = drawn(states)
        frames = [
            {"svg": svg, "numbers": numbers(state)} for state, svg in zip(states, svgs, strict=True)
        ]
        after, _, _, *others = frames
        return dict(zip(STAGES, svgs, strict=False)), [after, *others]

    svgs, previews = _latest(view, "arcs", around, made)
    return {"svg": svgs[stage], "previews": previews, "numbers": previews[0]["numbers"]}


def _whole_text(view: RunView, stage: Stage) -> dict[str, Any]:
    def made() -> dict[str, Any]:
        run = view.run
        stages = _latest(
            view, "overview", True, lambda: overview(run, _numbering(view, run), view.violations)
        )
        return {"svg": as_svg(stages[stage]), "network": network_data(stages[stage])}

    return _latest(view, "network", stage, made)


def _iterations(around: Figures, slot: str = "iterations") -> dict[str, Any]:
    def made(job: Job) -> dict[str, Any]:
        steps = steps_of(around, job)
        svgs = drawn([step.diagram for step in steps])
        titled = zip(steps, svgs, strict=True)
        return {"steps": [{"title": step.title, "svg": svg} for step, svg in titled]}

    return jobs.result_of(
        slot, (around.run, tuple(around.excerpt.focus), tuple(around.places)), made
    )
