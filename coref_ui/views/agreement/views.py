"""Which of Agreement's three views is open, and on which adjudication."""

from dataclasses import dataclass

from coref_ui.server.modes import is_demo
from coref_ui.shell import address, inputs, session

MEASURE, ADJUDICATE, TEAM = "Measure", "Adjudicate", "Team"


@dataclass
class State:
    """The open view, and the id of the layer that Adjudicate shows."""

    view: str = MEASURE
    layer: int | None = None


def adjudicate(layer: int) -> None:
    state = session.part(State)
    state.view, state.layer = ADJUDICATE, layer


def choose() -> str:
    """A link, a reload and Back lead to the view or the adjudication that the address names."""
    state = session.part(State)
    if (link := address.take_link()) is not None:
        state.view = address.last(link, "view").capitalize()
        if (layer := address.last(link, "adjudication")).isdecimal():
            state.view, state.layer = ADJUDICATE, int(layer)
    views = [MEASURE, ADJUDICATE, *([TEAM] if not is_demo() else [])]
    state.view = inputs.segments(
        "agreement_view", "View", views, state.view, label_visibility="collapsed"
    )
    if state.view != ADJUDICATE:
        address.show(view=state.view.lower())
    return state.view
