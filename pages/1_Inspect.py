"""One document: its text, its graph, its conflicts, and the user's corrections."""

import streamlit as st

from coref_core.errors import CorefError
from coref_core.workspace import Workspace
from coref_ui.shell import frame, selection
from coref_ui.views.inspect import (
    answers,
    corrections_panel,
    exercise,
    first_run,
    panel,
    place,
    repair_list,
    running,
    sharing,
    summary,
    tabs,
    text_panel,
)
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets import controls, documents

_LONG = 1000  # Mentions.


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
            answers.offer(workspace, opened)
            sharing.borrow_settings(workspace, opened)
            sidebar = controls.for_inspecting(workspace, opened, is_fixed=place.is_exercise())
        sharing.note_settings(sidebar.settings, sidebar.repairs)
        summary.show_problems()
        view = running.current_view(workspace, opened, sidebar.settings, sidebar.repairs)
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
    if place.is_exercise():
        exercise.show(view, sidebar.below_rules)
    else:
        _solution(workspace, view, sidebar)


def _solution(workspace: Workspace, view: RunView, sidebar: controls.Inspecting) -> None:
    """Lays the page out, and fills it in the order in which the user waits for its parts."""
    # Before the views, which would show the last page's selection until they are told.
    selection.broadcast(view.path_ids(selection.places(view.run.places)))
    first_run.show()
    top, news = st.container(key="top"), st.container(key="below_top")
    with st.container(key="text_and_panel"):
        left, right = st.columns([6, 5], gap="small")
    beside = right.container(key="selection_panel")
    facts, below = st.container(), st.container(key="inspect_tabs")

    with left:
        text_panel.show(view)
    with news:
        summary.show_news(workspace, view)
    # The graph makes room for the repairs, which take a moment to find. After a correction, or in
    # a long text, it does not wait for them, and is drawn again.
    search = repair_list.search_for(view)
    is_waiting = search is not None and not search.is_done()
    is_hurried = view.memo.pop(running.JUST_CORRECTED, False) or view.run.graph.size > _LONG
    if is_hurried or not is_waiting:
        with below:
            tabs.show(view, search.previews() if search and not is_waiting else [])
    with top:
        stepper = summary.show(view)
    with facts:
        summary.show_facts(view)
    sidebar.show_counts(view.violations.counts)
    with sidebar.below_rules:
        corrections_panel.show(workspace, view.opened, view)
    with stepper:
        summary.show_stepper(view)
    with beside:
        mending = panel.show_top(workspace, view, search)
    if is_waiting and is_hurried and mending:
        st.rerun()
    if is_waiting and not is_hurried:
        with below:
            tabs.show(view, [repair.labels for repair in mending])
    with beside:
        panel.show_details(view)


frame.run("Inspect", page)
