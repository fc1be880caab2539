"""The panel beside the text: what became of the selection, and what can be done about it."""

from functools import partial
from typing import Any

import streamlit as st

from coref_core.data.graph import as_pairs
from coref_core.editing.correction_list import DIFFERENT, SAME, SCORE
from coref_core.explain.repairs import Repair
from coref_core.workspace import Workspace
from coref_ui.render.nodes import node
from coref_ui.shell import components, markup, selection, session
from coref_ui.views.inspect import correcting, repair_list, why_panel
from coref_ui.views.inspect.view import RunView


def show_top(
    workspace: Workspace, view: RunView, search: repair_list.Search | None
) -> list[Repair]:
    """The verdict, the controls and the ways to mend a conflict, which it also gives."""
    places = selection.places(view.run.places)
    if not places:
        markup.message(
            "Click a mention." if view.run.mentions else "No mention was found.", "quiet"
        )
        return []
    why_panel.verdict(view, places)
    # In containers that are always there, so that what follows keeps its place and its focus.
    with st.container(key="maybe_empty_controls"):
        if len(places) == 2:
            _controls(workspace, view, places)
        elif len(view.run.mentions) > 1:
            _offer_pairing()
        _refusal(workspace, view)
    with st.container(key="maybe_empty_repairs"):
        return repair_list.show(workspace, view, search) if search else []


def show_details(view: RunView) -> None:
    if places := selection.places(view.run.places):
        why_panel.details(view, places)


def _controls(workspace: Workspace, view: RunView, places: list[int]) -> None:
    """Same, Different and the slider for the score."""
    graph, ids = view.run.graph, view.ids(places)
    made, edge = view.corrections.on(ids), graph.find(as_pairs(places))[0]
    score = float(graph.scores[edge]) if edge >= 0 else None
    if made and made.kind == SCORE:
        score = made.corrections.scores[0].score
    data = {"ids": ids, "kind": made and made.kind, "score": score}
    components.mount("pair", "pair", data, partial(_correct, workspace, view))


def _correct(workspace: Workspace, view: RunView, event: dict[str, Any]) -> None:
    (first, second), kind = event["ids"], event["kind"]
    score = min(1.0, max(0.0, float(event.get("score") or 0)))
    if {first, second} <= view.run.places.keys() and kind in (SAME, DIFFERENT, SCORE):
        correcting.make(workspace, view, correcting.of_pair(view.run, first, second, kind, score))


def _offer_pairing() -> None:
    if session.current().selection.pairing:
        markup.message("Now click the other mention.")
    else:
        st.button(
            "Pair it with another mention",
            on_click=selection.await_second,
            help="To ask about the two, or to correct them. Shift-click does the same.",
        )


def _refusal(workspace: Workspace, view: RunView) -> None:
    """Says which corrections the last one contradicted, and offers to undo each in its favour."""
    state = session.part(correcting.State)
    refusal, selected = state.refusal, set(session.current().selection.ids)
    if not (refusal and refusal.document == view.opened.key and refusal.selected == selected):
        state.refusal = None
        return
    said = f"Not done: that {refusal.wanted.words} contradicts "
    if refusal.against:
        said += "what you said before. Undo one of these, and it will be done:"
    elif view.opened.entry and view.opened.entry.source:
        said += "this layer's corrections or reviewed mentions. Change those in Annotate."
    else:
        said += "the file's own must-links or cannot-links."
    lines = [
        node(
            "div",
            node("span", made.words, selects=made.pair),
            node("button", "Undo", style="plain", picks=made.key),
            style="line",
        )
        for made in refusal.against
    ]
    markup.cards(
        "refusal",
        node("div", node("p", said), *lines, style="outcome bad", attributes={"role": "alert"}),
        on_pick=lambda key: correcting.make(workspace, view, refusal.wanted, key),
    )
