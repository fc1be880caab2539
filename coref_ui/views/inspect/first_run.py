"""The line that tells a first visitor what the tool does."""

import streamlit as st

from coref_ui.render.glossary import explained
from coref_ui.render.nodes import node
from coref_ui.shell import cookies, markup

_COOKIE, _A_YEAR = "hint", 365 * 24 * 3600
_PURPOSE = (
    "Corefscope finds the mentions in a text that refer to the same entity, and shows why. "
    "Click one to begin."
)


def show() -> None:
    # The container stays, so that dismissing the hint does not remount the panels after it.
    with st.container(key="first_run_place"):
        if cookies.get(_COOKIE):
            return
        with st.container(
            horizontal=True, wrap=False, vertical_alignment="center", key="first_run"
        ):
            with st.container():
                markup.cards("purpose", node("div", *explained(_PURPOSE), style="explained"))
            st.button("Got it", on_click=cookies.put, args=(_COOKIE, "seen", _A_YEAR))
