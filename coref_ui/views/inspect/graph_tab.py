"""The Graph tab."""

from dataclasses import dataclass, field

import streamlit as st

from coref_ui.render.nodes import Node, node
from coref_ui.shell import components, inputs, markup, selection, session
from coref_ui.views.inspect import graph_data
from coref_ui.views.inspect.view import RunView


@dataclass
class _State:
    """What the graph shows. The least score is kept for each threshold, which is its default."""

    focus: str = "Selection"
    least: dict[float, float] = field(default_factory=dict)


def show(view: RunView) -> None:
    """The controls for the focus, the graph, and its caption."""
    run = view.run
    if not run.mentions:
        markup.message("No mentions here, so there is no graph. Try a longer English text.")
        return
    left, right = st.columns([3, 2], vertical_alignment="center")
    state = session.part(_State)
    with left:
        focus = state.focus = inputs.segments(
            "focus", "Focus", graph_data.FOCUSES, state.focus, label_visibility="collapsed"
        )
    threshold = round(min([run.options["threshold"], *run.graph.scores[run.problem.positive]]), 2)
    with right:
        least = state.least[threshold] = inputs.slider(
            "least_score",
            "Edges scoring at least",
            0.0,
            1.0,
            state.least.get(threshold, threshold),
            step=0.01,
        )

    anchor, selected = selection.anchor(run.places), selection.places(run.places)
    places = graph_data.in_focus(view, focus, anchor)
    if not set(selected) <= set(places) and focus != "Passage":
        anchor = selected
        places = graph_data.in_focus(view, focus, anchor)
    markup.cards("caption", _caption(view, selected))
    key = (
        "graph",
        tuple(places),
        least,
        tuple(anchor if len(places) <= graph_data.LADDER_NODES else ()),
    )
    if view.memo.get("graph", [None])[0] != key:
        view.memo["graph"] = key, graph_data.network(view, places, least, anchor)
    note = (
        f"The {len(places):,} mentions nearest the selection."
        if len(places) == graph_data.MOST_NODES
        else ""
    )
    components.mount("graph", "graph", view.memo["graph"][1] | {"note": note}, selection.on_event)


def _caption(view: RunView, selected: list[int]) -> Node:
    """A sentence or two on the selected mention or pair."""
    if violation := view.violation(selected):
        through = [view.run.quoted(step.end) for step in violation.path[:-1]]
        if violation.direct:
            joined = "They were linked directly."
        elif len(through) > 2:
            joined = f"They were joined through {len(through)} other mentions."
        else:
            joined = f"They were joined through {' and '.join(through)}." if through else ""
        outcome = "The solver parted them." if violation.repaired else "They are still together."
        content = node("p", f"{violation.reason} {joined} {outcome}")
    elif len(selected) == 2:
        explanation = view.explanation(*selected)
        content = view.prose([explanation.outcome[0], explanation.score[0]])
    elif selected:
        others = int((view.run.after == view.run.after[selected[0]]).sum()) - 1
        company = (
            f" shares its entity with {others} other mention{'s' * (others > 1)}."
            if others
            else " is alone in its entity."
        )
        content = view.prose(
            [[selected[0], company], ["Shift-click another mention to select the pair."]]
        )
    else:
        content = node("p", "Click a mention or an edge.")
    return node("div", content, style="caption")
