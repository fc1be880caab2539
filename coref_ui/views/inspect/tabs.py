"""The tabs below the text, and the choice of the partition that they and the text show."""

from collections.abc import Callable, Sequence

import streamlit as st

from coref_core.data.graph import Ints
from coref_ui.shell import inputs, session
from coref_ui.views.inspect import (
    conflicts_tab,
    graph_tab,
    place,
    rules_tab,
    solvers_tab,
    weights_tab,
)
from coref_ui.views.inspect.view import RunView

_SHOWN = {"before": "Before", "after": "After", "both": "Both", place.FILE: "File"}


def note_click() -> None:
    """Before the page's long work, which may fail or be left."""
    here, handover = place.current(), session.current().handover
    if handover and handover.shown:
        here.shown, here.tab, handover.shown = handover.shown, "Graph", None
    here.tab = inputs.entered("tab", here.tab)
    here.shown = inputs.entered("shown", here.shown)


def show(view: RunView, previews: Sequence[Ints]) -> None:
    """The tabs that have something to show. `previews` are the labels of the listed repairs."""
    here = place.current()
    with st.container(key="shown_partition"):
        here.shown = inputs.segments(
            "shown",
            "Entities shown",
            [name for name in _SHOWN if name != place.FILE or view.gold],
            here.shown,
            format_func=_SHOWN.__getitem__,
            label_visibility="collapsed",
        )
    contents: dict[str, Callable[[], None]] = {
        "Graph": lambda: graph_tab.show(view, here.stage, previews)
    }
    if len(view.run.graph.pairs):
        contents["Conflicts"] = lambda: conflicts_tab.show(view)
        contents["Solvers side by side"] = lambda: solvers_tab.show(view)
        contents["Weights"] = lambda: weights_tab.show(view)
    contents["Rules"] = lambda: rules_tab.show(view)
    inputs.tabs("tab", contents, here.tab)
