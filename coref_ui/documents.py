"""Choosing, adding and removing documents."""

import os
import re
from dataclasses import dataclass

import streamlit as st

from coref_core.display import shortened
from coref_core.document import Document
from coref_core.errors import CorefError
from coref_core.workspace import Entry, Workspace
from coref_ui import markup
from coref_ui.paths import FIRST_DOCUMENT_VARIABLE
from coref_ui.samples import Sample, samples


@dataclass(frozen=True)
class Opened:
    key: str
    document: Document
    sample: Sample | None


def choose(workspace: Workspace) -> Opened:
    state = st.session_state
    titles = _titles(workspace.entries()) | {
        name: f"Sample: {s.title}" for name, s in samples().items()
    }
    if "document" not in state:
        state.document = st.query_params.get("document") or os.environ.get(FIRST_DOCUMENT_VARIABLE)
        if "document" in st.query_params and state.document not in titles:
            state.problems = ["The link names a document that is not in this workspace."]
    if state.document not in titles:
        state.document = next(iter(samples()))
    key = st.selectbox("Document", list(titles), format_func=titles.__getitem__, key="document")
    if st.query_params.get("document") != key:
        st.query_params["document"] = key
    sample = samples().get(key)

    with st.container(horizontal=True, wrap=False):
        _add_menu(workspace)
        if not sample:
            with st.popover("Remove", key=f"remove_{key}"):
                markup.message(
                    f"Remove “{titles[key]}” from the workspace? Your own file is not touched.",
                    "quiet",
                )
                st.button("Remove it", on_click=workspace.remove, args=(int(key),))
    for problem in state.pop("problems", ()):
        markup.message(problem, "error")
    return Opened(key, sample.document if sample else workspace.document(int(key)), sample)


def _titles(entries: list[Entry]) -> dict[str, str]:
    """The select box tells its entries apart by their titles, so each is unique."""
    titles: dict[str, str] = {}
    taken = set()
    for entry in reversed(entries):
        title = (
            entry.name
            if entry.name not in taken
            else f"{entry.name} ({entry.file_name}, {entry.id})"
        )
        taken.add(title)
        titles[str(entry.id)] = title
    return dict(reversed(titles.items()))


def _add_menu(workspace: Workspace) -> None:
    # New keys empty the fields and close the menu.
    turn = st.session_state.setdefault("additions", 0)
    with st.popover("Add text or files", icon=":material/add:", width="stretch", key=f"add_{turn}"):
        st.file_uploader(
            "Plain text, CoNLL-2012, CorefUD CoNLL-U or JSON lines",
            accept_multiple_files=True,
            key=f"upload_{turn}",
            on_change=_add_uploads,
            args=(workspace, f"upload_{turn}"),
        )
        with st.form(f"paste_form_{turn}", border=False):
            st.text_area("Or paste English text", key="pasted", height=140)
            st.form_submit_button(
                "Inspect it", type="primary", on_click=_add_pasted, args=(workspace,)
            )


def _add_uploads(workspace: Workspace, key: str) -> None:
    _add(workspace, [(file.name, file.getvalue()) for file in st.session_state[key]])


def _add_pasted(workspace: Workspace) -> None:
    text = st.session_state.pasted
    if not text.strip():
        st.session_state.problems = ["There is no text to inspect. Paste some first."]
        st.session_state.additions += 1
        return
    name = shortened(re.sub(r"[\s/\\]+", " ", text[:200]).strip(), 32)
    if _add(workspace, [(f"{name}.txt", text.encode(errors="replace"))]):
        st.session_state.pasted = ""


def _add(workspace: Workspace, files: list[tuple[str, bytes]]) -> bool:
    added, problems = [], []
    for name, content in files:
        try:
            added += workspace.add(name, content)
        except CorefError as error:
            problems.append(str(error))
    st.session_state.problems = problems
    st.session_state.additions += 1
    if added:
        st.session_state.document = str(added[0])
    return bool(added)
