"""The page's address: following a link or the Back button, and showing where the user is."""

from collections.abc import Sequence

import streamlit as st

from coref_ui.server import streamlit_internals
from coref_ui.shell import components, session
from coref_ui.shell.session import Parameters

_DETAILS = {
    "Inspect": ["shared", "settings", "tab", "shown", "graph", "answer"],
    "Annotate": ["mention"],
    "Learn": ["present"],
}
"""By page, the parameters whose change is no step for the Back button."""


def parameters() -> Parameters:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def arrive_at(page: str) -> None:
    """Note the page, and its address if the user opened that or went back to it.

    At other times the address is not read, for a click can set out before the browser has the
    latest one.
    """
    state = session.current()
    if state.page is None or streamlit_internals.is_history_navigation():
        state.link = parameters()
    elif state.page != page:
        state.link = None
    if state.page != page:
        state.page, state.arrivals = page, state.arrivals + 1


def take_link() -> Parameters | None:
    """The parameters that the page has yet to follow. Store what they say at once."""
    state = session.current()
    link, state.link = state.link, None
    return link


def last(link: Parameters, name: str) -> str:
    return (link.get(name) or [""])[-1]


def show(**values: str | Sequence[str] | None) -> None:
    """Make these the address's only parameters, in one step. Empty ones are left out."""
    wanted = {
        name: [value] if isinstance(value, str) else list(value)
        for name, value in values.items()
        if value
    }
    if wanted != parameters():
        st.query_params.from_dict(wanted)


def keep_history_short() -> None:
    """For all pages at once, as a new page can change its address before it is drawn."""
    components.mount("history", "history", {"details": _DETAILS})
