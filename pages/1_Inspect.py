"""One document: its text, its graph, its conflicts, and the user's corrections."""

import streamlit as st

from coref_core.errors import CorefError
from coref_core.workspace import Workspace
from coref_ui.shell import frame, selection
from coref_ui.views.inspect import (
    corrections_panel,
    first_run,
    panel,
    place,
    repair_list,
    sharing,
    summary,
    tabs,
    text_panel,
)
from coref_ui.views.inspect.running import current_view
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets import controls, documents


def page(workspace: Workspace) -> None:
    """The sidebar, and then the solution or the exercise."""
    opened = sidebar = None
    try:
        tabs.note_click()
        sharing.arrive(workspace)
        with st.sidebar:
            opened = documents.opened(
                workspace, documents.chosen_key(workspace, place.show_in_address)
            )
            sharing.borrow_settings(workspace, opened)
            sidebar = controls.for_inspecting(workspace, opened, is_fixed=place.is_exercise())
        sharing.note_settings(sidebar.settings, sidebar.repairs)
        summary.show_problems()
        view = current_view(workspace, opened, sidebar.settings, sidebar.repairs)
    except CorefError as error:
        frame.report(workspace, error)
        if opened:
            text_panel.show_unresolved(opened.document)
        if opened and sidebar:
            with sidebar.below_rules:
                corrections_panel.show(workspace, opened, None)
        return

    selection.start(opened.key, view.run.places, lambda: summary.first_selection(view))
    place.show_in_address()
    sidebar.show_counts(view.violations.counts)
    with sidebar.below_rules:
        corrections_panel.show(workspace, opened, view)
    _solution(workspace, view)


def _solution(workspace: Workspace, view: RunView) -> None:
    """The text comes first, and last whatever solves again to say what else could have been."""
    # Before the views, which would show the last page's selection until they are told.
    selection.broadcast(view.path_ids(selection.places(view.run.places)))
    first_run.show()
    stepper = summary.show(workspace, view)
    with st.container(key="text_and_panel"):
        left, right = st.columns([6, 5], gap="small")
    with left:
        text_panel.show(view)
    summary.show_facts(view)
    beside = right.container(key="selection_panel")
    with beside:
        mending = repair_list.of_selection(view)
    with st.container(key="inspect_tabs"):
        tabs.show(view, [repair.labels for repair in mending.repairs] if mending else [])
    with beside:
        panel.show(workspace, view, mending)
    with stepper:
        summary.show_stepper(view)


frame.run("Inspect", page)
