"""One document: its text, graph, violations, and the partitions before and after."""

import streamlit as st

from coref_core.errors import CorefError
from coref_core.workspace import Workspace
from coref_ui.shell import frame, selection
from coref_ui.views.inspect import first_run, summary, tabs, text_panel
from coref_ui.views.inspect.running import current_view
from coref_ui.widgets import controls, documents


def page(workspace: Workspace) -> None:
    """The sidebar, the summary, and the text beside the tabs."""
    opened = None
    tabs.note_click()
    try:
        with st.sidebar:
            opened = documents.choose(workspace)
            settings, repairs = controls.for_inspecting(workspace, opened)
        view = current_view(workspace, opened, settings, repairs)
    except CorefError as error:
        frame.report(workspace, error)
        if opened:
            text_panel.show_unresolved(opened.document)
        return

    selection.start(opened.key, view.run.places, view.first_violation)
    # Before the views, which would show the last page's selection until they are told.
    selection.broadcast(view.path_ids(selection.places(view.run.places)))
    summary.show(view)
    first_run.show()

    left, right = st.columns([4, 5], gap="medium")
    with left:
        text_panel.show(view)
    with right, st.container(key="panel"):
        tabs.show(view)


frame.run("Inspect", page)
