"""Every document in the workspace: import, find, open, export and delete."""

import streamlit as st

from coref_core.workspace import Workspace
from coref_ui import frame
from coref_ui.access.modes import is_demo
from coref_ui.library import importing, shelf, training


def page(workspace: Workspace) -> None:
    with st.sidebar:
        importing.controls(workspace)
    importing.report()
    shelf.show(workspace)
    if not is_demo() and workspace.leads():
        training.show(workspace)


frame.run("Library", page)
