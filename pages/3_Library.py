"""Every document in the workspace: import, find, open, export and delete; and the scheme."""

import streamlit as st

from coref_core.workspace import Workspace
from coref_ui.server.modes import is_demo
from coref_ui.shell import frame
from coref_ui.views.library import (
    document_table,
    identities,
    importing,
    resolving,
    scheme,
    training,
)


def page(workspace: Workspace) -> None:
    with st.sidebar:
        importing.controls(workspace)
    importing.report()
    job = st.container(key="resolving")
    document_table.show(workspace)
    with st.container(key="identities"):
        identities.show(workspace)
    scheme.show(workspace)
    if not is_demo() and workspace.leads():
        training.show(workspace)
    with job:
        resolving.progress(workspace)


frame.run("Library", page)
