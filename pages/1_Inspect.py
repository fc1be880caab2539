"""One document: its text, graph, violations, and the partitions before and after."""

import streamlit as st

from coref_core.errors import CorefError
from coref_core.workspace import Workspace
from coref_ui.shell import frame, selection
from coref_ui.views.inspect import first_run, panel, summary, tabs, text_panel
from coref_ui.views.inspect.running import current_view
from coref_ui.widgets import controls, documents


def page(workspace: Workspace) -> None:
    """The sidebar, the summary, the text beside the panel, and the tabs."""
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
    first_run.show()
    summary.show(view)

    with st.container(key="text_and_panel"):
        left, right = st.columns([6, 5], gap="small")
    with left:
        text_panel.show(view)
    # The panel is drawn last, as it may solve again to say what else could have been.
    with st.container(key="inspect_tabs"):
        tabs.show(view)
    with right, st.container(key="selection_panel"):
        panel.show(view)


frame.run("Inspect", page)
