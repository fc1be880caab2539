"""Scores, kinds of error, blame, systems side by side, and every error as data."""

import streamlit as st

from coref_core.workspace import Workspace
from coref_ui.shell import frame, markup
from coref_ui.views.errors import comparison, examples, saved, sidebar, summary, tabs
from coref_ui.views.errors.data_tab import DataTab


def page(workspace: Workspace) -> None:
    tabs.note_click()
    with st.sidebar:
        analysis, menu = saved.choose(workspace)
        try:
            choice, naming = sidebar.choose(analysis)
        finally:  # The menu tells of this run's choices, and is the way out if they fail.
            with menu:
                saved.manage(analysis)
    saved.show_in_address(analysis)
    if not choice.response:
        st.subheader("Add a response to score", anchor=False)
        markup.message("Upload or choose a system's output for the same texts in the sidebar.")
        st.button("Or score our resolver", on_click=sidebar.resolve_instead, args=[analysis])
        return
    if sidebar.awaits_key(choice):
        st.subheader("Add the key to score against", anchor=False)
        markup.message("Upload or choose the gold annotation of the same texts in the sidebar.")
        st.button("Or use the samples as the key", on_click=sidebar.use_samples)
        return
    found = comparison.current(choice, naming)
    summary.show(found)
    left, right = st.columns(2, gap="medium")
    data = DataTab(analysis, found)
    if not tabs.is_on_data():
        with right:
            examples.show(workspace, found, tabs.picked(found))
    with left, st.container(key="panel"):
        tabs.show(found, data.show)
    with right:
        data.show_examples()


frame.run("Errors", page)
