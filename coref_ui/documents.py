"""Choosing and adding documents."""

import os
import re
from dataclasses import dataclass

import streamlit as st

from coref_core.display import shortened
from coref_core.document import Document
from coref_core.errors import CorefError
from coref_core.workspace import Entry, Workspace
from coref_ui import markup, uploads
from coref_ui.paths import FIRST_DOCUMENT_VARIABLE
from coref_ui.samples import Sample, samples


@dataclass(frozen=True)
class Opened:
    """One layer of a document: a sample's, or one with an `entry` in the workspace."""

    key: str
    document: Document
    sample: Sample | None
    entry: Entry | None = None


def switch_to(layer: int | str) -> None:
    """From anywhere: the select box takes it up when it is next drawn."""
    st.session_state.next_document = str(layer)


def choose(workspace: Workspace) -> Opened:
    state, leads = st.session_state, workspace.session is None or workspace.leads()
    if leads and (files := uploads.waiting(f"upload_{state.setdefault('additions', 0)}")):
        _add(workspace, files)
    entries = {str(entry.id): entry for entry in workspace.entries()}
    titles = _titles(entries) | {name: f"Sample: {s.title}" for name, s in samples().items()}
    if "next_document" in state:
        # A new select box, or a click that is on its way would bring the old choice back.
        state.document_boxes = state.get("document_boxes", 0) + 1
        state.document = state.next_document
        state.pop("next_document", None)
    elif "document" not in state:
        state.document = st.query_params.get("document") or os.environ.get(FIRST_DOCUMENT_VARIABLE)
        if "document" in st.query_params and state.document not in titles:
            state.problems = ["The link names a document that is not in this workspace."]
    if state.document not in titles:
        assigned = (
            key
            for key, entry in entries.items()
            if not leads and entry.reviewed < max(entry.mentions, 1)
        )
        state.document = next(assigned, next(iter(samples() if leads else titles)))
    box = f"document_box_{state.get('document_boxes', 0)}"
    if state.get(box) not in titles:
        state[box] = state.document
    key = state.document = st.selectbox(
        "Document", list(titles), format_func=titles.__getitem__, key=box, persist_state="session"
    )
    if st.query_params.get("document") != key:
        st.query_params["document"] = key
    if leads:
        _add_menu(workspace)
    for problem in state.pop("problems", ()):
        markup.message(problem, "error")

    if sample := samples().get(key):
        return Opened(key, sample.document, sample)
    entry = entries[key]
    # Replaying a long history on every click would be slow.
    if state.get("opened_as") != (key, entry.revision):
        state.opened_as, state.opened_document = (key, entry.revision), workspace.document(entry.id)
    return Opened(key, state.opened_document, None, entry)


def _titles(entries: dict[str, Entry]) -> dict[str, str]:
    """The latest first. The select box tells its entries apart by title, so each is unique."""
    titles: dict[str, str] = {}
    taken = set()
    for key, entry in entries.items():
        title = entry.document_name + f" · {entry.name}" * (entry.name != "imported")
        titles[key] = title if title not in taken else f"{title} ({entry.file_name}, {key})"
        taken.add(title)
    return dict(reversed(titles.items()))


def _add_menu(workspace: Workspace) -> None:
    # New keys empty the fields and close the menu.
    turn = st.session_state.additions
    with st.popover("Add text or files", icon=":material/add:", width="stretch", key=f"add_{turn}"):
        st.file_uploader(
            f"Text or annotated files{uploads.or_a_zip()}",
            accept_multiple_files=True,
            key=f"upload_{turn}",
        )
        with st.form(f"paste_form_{turn}", border=False):
            st.text_area("Or paste a text", key="pasted", height=140)
            st.form_submit_button(
                "Open it", type="primary", on_click=_add_pasted, args=(workspace,)
            )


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
    try:
        added, problems = workspace.add_all(files)
    except CorefError as error:
        added, problems = [], [str(error)]
    st.session_state.problems = problems
    if added:
        switch_to(added[0])
    st.session_state.additions += 1
    return bool(added)
