"""The Library's sidebar: files in, and a backup out."""

from datetime import date
from pathlib import PurePosixPath

import streamlit as st

from coref_core.display import counted
from coref_core.errors import CorefError
from coref_core.formats.archive import is_stray
from coref_core.workspace import Workspace
from coref_ui import markup

_FAULTS_SHOWN = 10


def controls(workspace: Workspace) -> None:
    turn = st.session_state.setdefault("imports", 0)
    st.file_uploader(
        "Import files or a zip",
        accept_multiple_files=True,
        key=f"files_{turn}",
        on_change=_import,
        args=(workspace, f"files_{turn}"),
    )
    st.file_uploader(
        "Import a folder",
        accept_multiple_files="directory",
        key=f"folder_{turn}",
        on_change=_import,
        args=(workspace, f"folder_{turn}"),
    )
    st.download_button(
        "Back up the workspace",
        workspace.backup,
        f"corefscope-{date.today()}.sqlite",
        on_click="ignore",
        width="stretch",
        help="One file with every document and edit. To restore it, put it in an empty folder "
        "as workspace.sqlite and start with --workspace.",
    )


def _import(workspace: Workspace, key: str) -> None:
    state = st.session_state
    files = [
        (file.name, file.getvalue())
        for file in state[key]
        if key.startswith("files") or not is_stray(PurePosixPath(file.name).parts)
    ]
    known = set()
    try:
        known = {entry.id for entry in workspace.entries()}
        added, faults = workspace.add_all(files)
    except CorefError as error:
        added, faults = [], [str(error)]
    state.imported = len(set(added) - known), len(set(added) & known), faults
    state.imports += 1


def report() -> None:
    added, repeats, faults = st.session_state.pop("imported", (0, 0, []))
    with st.container(key="imported"):
        if added or repeats:
            already = f" Here already: {repeats:,}." if repeats else ""
            markup.message(f"Imported {counted(added, 'document')}.{already}")
        for fault in faults[:_FAULTS_SHOWN]:
            markup.message(fault, "error")
        if len(faults) > _FAULTS_SHOWN:
            markup.message(
                f"And {counted(len(faults) - _FAULTS_SHOWN, 'more file')} that could not be read.",
                "error",
            )
