"""Inspect as an exercise: the solution is hidden, and the student mends the model's links.

An answer is a list of steps, which the address holds. `cut.3.5` parts the mentions at those
places, `move.5.2` moves one to the other's entity, `move.5.5` leaves it alone, and
`scatter` leaves every mention alone.
"""

import re
from copy import copy
from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from coref_core.data.display import counted
from coref_core.data.graph import Flags, Ints, as_pairs, canonical, together
from coref_core.explain.paths import Paths
from coref_core.pipeline.run import Run
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import greedy
from coref_ui.render.entity_numbers import EntityNumbers
from coref_ui.render.nodes import Node, node
from coref_ui.server.streamlit_internals import Container
from coref_ui.shell import markup, selection, session
from coref_ui.views.inspect import exercise_panel, graph_tab, place, text_panel
from coref_ui.views.inspect.view import RunView

_STEP = re.compile(r"(cut|move)\.([0-9]{1,7})\.([0-9]{1,7})")
_SCATTER, _UNDO, _RESET, _CHECK = "scatter", "undo", "reset", "check"
_ENTITIES_OFFERED = 8


@dataclass
class _State:
    """The entities' numbers, which owe nothing to the solution, and the answer last checked."""

    run: Run | None = None
    numbers: EntityNumbers = field(default_factory=EntityNumbers)
    checked: list[str] | None = None


def answered(run: Run, steps: list[str]) -> Ints:
    """The student's entities. A senseless step is passed over."""
    labels = run.before.copy()
    for step in steps:
        if step == _SCATTER:
            labels = np.arange(len(labels))
        elif found := _STEP.fullmatch(step):
            first, second = int(found[2]), int(found[3])
            if max(first, second) >= len(labels):
                continue
            if found[1] == "move":
                labels[first] = labels.max() + 1 if first == second else labels[second]
            elif first != second and labels[first] == labels[second]:
                labels[_side_of(run, labels, second, first)] = labels.max() + 1
    return canonical(labels)


def _links_within(run: Run, labels: Ints) -> Flags:
    return run.problem.positive & together(labels, run.graph.pairs)


def _side_of(run: Run, labels: Ints, place: int, other: int) -> Flags:
    """The mentions that their links take along with `place`, if it is cut from `other`."""
    links = _links_within(run, labels) & (labels[run.graph.pairs[:, 0]] == labels[place])
    gains = run.graph.scores[links].clip(1e-6)
    cut = Instance(len(labels), run.graph.pairs[links], gains, as_pairs((place, other)), ())
    sides, _ = greedy(cut)
    return sides == sides[place]


def show(view: RunView, below_rules: Container) -> None:
    """The task, the text beside the student's tools, and the graph of their answer."""
    state, steps = session.part(_State), place.current().answer
    if state.run is not view.run:
        state.run, state.numbers = view.run, EntityNumbers()
    labels = answered(view.run, steps)
    # The same view, as if the student's entities were the solution.
    students_view = copy(view)
    students_view.numbers, students_view.memo = state.numbers, {}
    students_view.number_of = state.numbers.of(view.run.partition(labels), remember=True)
    with below_rules:
        for made in view.corrections.made:
            markup.message(f"Given: {made.words}.", "quiet")
    selection.broadcast([])
    with st.container(horizontal=True, vertical_alignment="center", key="summary_row"):
        with st.container(key="headline"):
            markup.cards("summary", *_task(view))
        st.button("Show the solution", on_click=_leave)
    with st.container(key="text_and_panel"):
        left, right = st.columns([6, 5], gap="small")
    with left:
        text_panel.show_numbered(students_view)
    with right, st.container(key="selection_panel"):
        markup.cards("answer", _steps_so_far(steps), on_pick=_take_step)
        if state.checked == steps:
            exercise_panel.verdict(students_view, labels)
        markup.cards("tools", *_tools(students_view, labels), on_pick=_take_step)
    graph_tab.show_answer(students_view, labels)


def _task(view: RunView) -> list[Node]:
    task = (
        "These links break a rule. Mend that, and give up as little score as you can."
        if view.conflicts
        else "Do these links break a rule? Group the mentions as you think the solver does."
    )
    how = "Select an arc to cut it, or a mention to move it. Then check your answer."
    return [
        node("p", node("b", "Exercise. "), task, style="headline"),
        node("p", how, style="news"),
    ]


def _leave() -> None:
    place.current().exercise = None


def _take_step(step: str) -> None:
    here = place.current()
    if step == _CHECK:
        session.part(_State).checked = here.answer
    elif step == _RESET:
        here.answer = []
    elif step.startswith(_UNDO):
        here.answer = here.answer[: int(step.removeprefix(_UNDO))]
    elif here.answer[-1:] != [step]:
        here.answer = [*here.answer, step]


def _button(picks: str, *label: Node, style: str = "") -> Node:
    return node("button", *label, picks=picks, style=f"framed {style}".strip())


def _steps_so_far(steps: list[str]) -> Node:
    check = _button(_CHECK, "Check my answer", style="primary")
    if not steps:
        return node("div", check, _button(_SCATTER, "Group them all myself"), style="buttons")
    undo = _button(f"{_UNDO}{len(steps) - 1}", "Undo")
    count = node("small", counted(len(steps), "step"))
    return node("div", check, undo, _button(_RESET, "Start again"), count, style="buttons")


def _tools(view: RunView, labels: Ints) -> list[Node]:
    """For a pair, the links that join it. For it or a single mention, the entities to move to."""
    selected = selection.places(view.run.places)
    if not selected:
        return [node("p", "Click a mention or an arc.", style="quiet")]
    tools = _cuts(view, labels, *selected) if len(selected) == 2 else []
    moved = selected[-1]
    nearest_first = np.argsort(abs(np.arange(len(labels)) - moved), kind="stable").tolist()
    entities = list(dict.fromkeys(labels[[*selected, *nearest_first]].tolist()))
    entities.remove(labels[moved])
    firsts = [int(np.argmax(labels == entity)) for entity in entities[:_ENTITIES_OFFERED]]
    homes = [_button(f"move.{moved}.{at}", view.plain_chip(at)) for at in firsts]
    if (labels == labels[moved]).sum() > 1:
        homes.append(_button(f"move.{moved}.{moved}", "an entity of its own"))
    return [*tools, view.prose([["Move ", moved, " to:"]]), node("div", *homes, style="buttons")]


def _cuts(view: RunView, labels: Ints, first: int, second: int) -> list[Node]:
    if labels[first] != labels[second]:
        return [view.prose([[first, " and ", second, " are apart."]])]
    links = _links_within(view.run, labels)
    path = Paths(view.run.problem, links).strongest(first, second)
    edge = view.run.graph.find(as_pairs((first, second)))[0]
    steps = [(step.start, step.end, step.score) for step in path]
    if edge >= 0 and links[edge]:
        steps = [(first, second, float(view.run.graph.scores[edge]))]
    cuts = [
        _button(f"cut.{i}.{j}", "Cut ", view.plain_chip(i), f" {score:.2f} ", view.plain_chip(j))
        for i, j, score in steps
    ]
    joined = " are joined by:" if cuts else " are together, as you put them."
    return [view.prose([[first, " and ", second, joined]]), node("div", *cuts, style="buttons")]
