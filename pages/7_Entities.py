"""A document's cast, quotations and network, and corrections that reach all through it."""

import streamlit as st

from coref_core.workspace import Workspace
from coref_ui.shell import frame
from coref_ui.views.entities import downloads, opening, panel, place
from coref_ui.widgets import controls, documents


def page(workspace: Workspace) -> None:
    place.follow_link()
    with st.sidebar:
        key = documents.chosen_key(workspace, place.show_in_address)
        opened, editing = opening.open_layer(workspace, key)
        taking_away = st.container()
        with st.expander("Model, solver and rules"):
            entry = editing.entry if editing else None
            settings = controls.for_annotating(workspace, opened, entry, {})
    shown = editing or opening.read_only(workspace, opened, settings)
    if editing:
        opening.prepare(editing, settings)
    with taking_away:
        downloads.show(shown)
    panel.show(workspace, opened, shown)


frame.run("Entities", page)
