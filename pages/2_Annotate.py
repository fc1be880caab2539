"""Correcting one document by keyboard and mouse."""

import streamlit as st

from coref_core.workspace import Workspace
from coref_ui.shell import frame
from coref_ui.views.annotate import panel, start
from coref_ui.widgets import controls, documents, exports


def page(workspace: Workspace) -> None:
    with st.sidebar:
        opened = documents.choose(workspace)
        entry = opened.entry if opened.entry and workspace.can_edit(opened.entry) else None
        if entry:
            exports.menu(workspace, [entry], "Export")
            session = panel.session_for(workspace, entry)
        with st.expander("Model, solver and rules"):
            settings = controls.for_annotating(workspace, opened, entry)
    if entry:
        panel.show(session, workspace, entry, settings)
    else:
        start.show(workspace, opened, settings)


frame.run("Annotate", page)
