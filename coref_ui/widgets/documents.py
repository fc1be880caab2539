"""Choosing and adding documents."""

import os
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import streamlit as st

from coref_core.data.display import shortened
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.main_layer import by_document, main_layer
from coref_ui.paths import FIRST_DOCUMENT_VARIABLE
from coref_ui.samples import Sample, samples
from coref_ui.shell import address, inputs, markup, selection, session
from coref_ui.widgets import language_choice, uploads

_UPLOAD = "upload"


@dataclass(frozen=True)
class OpenLayer:
    """One layer of a document: a sample's, or one with an `entry` in the workspace."""

    key: str
    document: Document
    sample: Sample | None
    entry: Entry | None = None

    @property
    def model(self) -> str | None:
        """The one with which the layer was edited."""
        return self.entry.model if self.entry and self.entry.source else None


@dataclass
class _State:
    """The layer that was last read, with its state, and what the menu for adding holds."""

    read: tuple[Hashable, Document] | None = None
    pasted: str = ""
    problems: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def switch_to(layer: int | str) -> None:
    session.current().document = str(layer)


def choose(workspace: Workspace) -> OpenLayer:
    """The sidebar's part for documents. Gives the one that is open."""
    return opened(workspace, chosen_key(workspace, selection.show_in_address))


def chosen_key(workspace: Workspace, show_address: Callable[[], None]) -> str:
    """As `choose`, for a page that may not need the layer as a document."""
    leads = workspace.session is None or workspace.leads()
    if leads and (files := uploads.waiting(_UPLOAD)):
        _add(workspace, files)
    entries = {str(entry.id): entry for entry in workspace.entries()}
    layers = by_document(entries.values())
    key = _select_box(_wanted(entries, leads), entries, layers)
    if key in entries and len(siblings := layers[entries[key].document]) > 1:
        markup.chips("layer_chips", "Layer", {str(e.id): e.name for e in siblings}, key, switch_to)
    language_choice.select_box(workspace, key, entries.get(key), may_change=leads)
    show_address()
    if leads:
        _add_menu(workspace)
    state = session.part(_State)
    for problem in state.problems:
        markup.message(problem, "error")
    markup.messages(state.skipped, "warning", "more warning", most=3)
    state.problems, state.skipped = [], []
    return key


def opened(workspace: Workspace, key: str) -> OpenLayer:
    if sample := samples().get(key):
        return OpenLayer(key, sample.document, sample)
    entry, read = workspace.entry(int(key)), session.part(_State).read
    # Replaying a long history on every click would be slow.
    if read is None or read[0] != entry.state:
        read = session.part(_State).read = entry.state, workspace.document(entry.id)
    return OpenLayer(key, read[1], None, entry)


def edited_layers(workspace: Workspace, opened: OpenLayer) -> list[Entry]:
    """The user's own layers of the open document."""

    def is_same(entry: Entry) -> bool:
        if opened.entry:
            return entry.document == opened.entry.document
        # A user's file, or another release's sample, may have the name and other words.
        has_its_name = opened.sample is not None and entry.file_name == opened.sample.file
        return has_its_name and workspace.imported(entry.id).words == opened.document.words

    return [
        entry
        for entry in workspace.entries()
        if entry.source and not entry.member and is_same(entry)
    ]


def _wanted(entries: dict[str, Entry], leads: bool) -> str:
    """The key that a link names, else that of the open layer, else the first."""
    state, own, linked = session.current(), session.part(_State), ""
    link = address.take_link()
    if link is not None:
        linked = address.last(link, "document")
    if link is not None or state.document is None:
        state.document = linked or os.environ.get(FIRST_DOCUMENT_VARIABLE, "")
    if state.document not in entries and state.document not in samples():
        if linked:
            own.problems = ["The link names a document that is not in this workspace."]
        assigned = [] if leads else sorted(entries, key=lambda key: entries[key].finished)
        state.document = next(iter(assigned or samples()))
    if link is not None:
        state.selection = selection.of(state.document, link.get("mention", ()))
    return state.document


def _select_box(key: str, entries: dict[str, Entry], layers: dict[int, list[Entry]]) -> str:
    """Offers documents, the latest first. Gives the open layer, or another document's main one."""
    state = session.current()
    titles = _titles(layers) | {name: f"Sample: {s.title}" for name, s in samples().items()}
    current = str(entries[key].document) if key in entries else key
    picked = inputs.select("document", "Document", titles, current, format_func=titles.__getitem__)
    if picked != current:
        key = picked if picked in samples() else str(main_layer(layers[int(picked)]).id)
    state.document = key
    return key


def _titles(layers: dict[int, list[Entry]]) -> dict[str, str]:
    """The select box tells its entries apart by title, so each is unique."""
    titles: dict[str, str] = {}
    taken = set()
    for document, (first, *_) in layers.items():
        title = first.document_name
        titles[str(document)] = (
            f"{title} ({first.file_name}, {document})" if title in taken else title
        )
        taken.add(title)
    return dict(reversed(titles.items()))


def _add_menu(workspace: Workspace) -> None:
    # A new key for the upload field also closes the menu.
    state, key = session.part(_State), uploads.key(_UPLOAD)
    with st.popover("Add text or files", icon=":material/add:", width="stretch", key=f"add_{key}"):
        st.file_uploader(
            f"Text or annotated files{uploads.or_a_zip()}", accept_multiple_files=True, key=key
        )
        with st.form(f"paste_form_{key}", border=False):
            area = f"pasted_{key}"
            st.text_area("Or paste a text", state.pasted, key=area, height=140)
            st.form_submit_button(
                "Open it", type="primary", on_click=_add_pasted, args=(workspace, area)
            )


def _add_pasted(workspace: Workspace, area: str) -> None:
    text, state = session.widget_value(area, ""), session.part(_State)
    if not text.strip():
        state.problems = ["There is no text to inspect. Paste some first."]
        uploads.empty(_UPLOAD)
        return
    name = shortened(re.sub(r"[\s/\\]+", " ", text[:200]).strip(), 32)
    state.pasted = "" if _add(workspace, [(f"{name}.txt", text.encode(errors="replace"))]) else text


def _add(workspace: Workspace, files: list[tuple[str, bytes]]) -> bool:
    warnings: list[str] = []
    try:
        added, problems = workspace.add_all(files, warnings=warnings)
    except CorefError as error:
        added, problems = [], [str(error)]
    session.part(_State).problems = problems
    if added:
        own = workspace.imported(added[0]).warnings  # The page shows these.
        session.part(_State).skipped = [w for w in dict.fromkeys(warnings) if w not in own]
        switch_to(added[0])
    uploads.empty(_UPLOAD)
    return bool(added)
