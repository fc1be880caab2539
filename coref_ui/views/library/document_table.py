"""The Library's table of documents, and what can be done with those chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from coref_core.data.display import counted, shortened
from coref_core.formats.records.spreadsheet import inert
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.main_layer import by_document, main_layer
from coref_ui.shell import inputs, markup, session
from coref_ui.views.library import layers as layer_list
from coref_ui.views.library import resolving
from coref_ui.widgets import documents, exports

_STATUSES = ("not started", "in progress", "finished")


@dataclass
class _State:
    """What narrows the table."""

    search: str = ""
    status: str | None = None


def show(workspace: Workspace) -> None:
    """The progress, the search, the buttons and the table."""
    layers = by_document(workspace.entries())
    entries = list(map(main_layer, layers.values()))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.subheader("Library", anchor=False, width="stretch")
        if workspace.leads():
            st.page_link(
                "pages/5_Agreement.py",
                label="Agreement",
                icon=":material/group:",
                help="Compare annotators, adjudicate their differences, and assign documents.",
            )
    if not entries:
        markup.message(
            "There are no documents yet. Import some in the sidebar, or try a sample in Inspect."
            if workspace.leads()
            else "No document has been assigned to you yet."
        )
        return
    reviewed, mentions = (sum(e.reviewed for e in entries), sum(e.mentions for e in entries))
    finished = sum(entry.finished for entry in entries)
    st.progress(
        reviewed / max(mentions, 1),
        f"{finished:,} of {counted(len(entries), 'document')} finished, "
        f"and {reviewed:,} of {counted(mentions, 'mention')} reviewed",
    )
    state = session.part(_State)
    with st.container(horizontal=True, vertical_alignment="center"):
        state.search = inputs.text(
            "library_search",
            "Search",
            state.search,
            placeholder="Search by document or file name",
            label_visibility="collapsed",
        )
        state.status = inputs.segments(
            "status",
            "Status",
            _STATUSES,
            state.status,
            required=False,
            label_visibility="collapsed",
        )
    words = state.search.casefold().split()
    shown = [
        entry
        for entry in entries
        if state.status in (None, _status(entry, layers))
        and all(word in f"{entry.document_name} {entry.file_name}".casefold() for word in words)
    ]
    if not shown:
        markup.message("No document matches.")
        return
    actions = st.container(horizontal=True, vertical_alignment="center")
    chosen = _table(shown, layers)
    if len(chosen) == 1:
        layer_list.show(workspace, layers[chosen[0].document])
    with actions:
        for page, file in (("Annotate", "pages/2_Annotate.py"), ("Inspect", "pages/1_Inspect.py")):
            if st.button(
                page,
                disabled=len(chosen) != 1,
                type="primary" if page == "Annotate" else "secondary",
            ):
                documents.switch_to(chosen[0].id)
                st.switch_page(file)
        which = f"{len(chosen):,} chosen" if chosen else f"all {len(shown):,}"
        if workspace.leads():
            resolving.button(workspace, chosen or shown, f"Resolve {which}")
        exports.menu(workspace, chosen or shown, f"Export {which}", "Each document's main layer")
        if workspace.leads() and st.button("Delete", icon=":material/delete:", disabled=not chosen):
            _confirm_deletion(workspace, chosen)
        if not chosen:
            st.caption("Tick a row (Shift + Space) to act on it, and to see its layers.")


def _status(main: Entry, layers: dict[int, list[Entry]]) -> str:
    """The status of a document's main layer, except that edits in any layer are a start."""
    is_begun = any(entry.edits for entry in layers[main.document])
    return "in progress" if is_begun and not main.finished else main.status


def _table(entries: Sequence[Entry], layers: dict[int, list[Entry]]) -> list[Entry]:
    """Draws the table, and gives the main layers of the documents that are ticked."""
    table = pd.DataFrame(
        {
            "Document": [inert(entry.document_name) for entry in entries],
            "Status": [_status(entry, layers) for entry in entries],
            "Reviewed": [entry.reviewed / max(entry.mentions, 1) for entry in entries],
            "Mentions": [entry.mentions for entry in entries],
            "Tokens": [entry.tokens for entry in entries],
            "Main layer": [inert(entry.name) for entry in entries],
            "Layers": [len(layers[entry.document]) for entry in entries],
            "File": [inert(entry.file_name) for entry in entries],
        }
    )
    picked = st.dataframe(
        table,
        hide_index=True,
        height=390 if len(entries) > 10 else "content",
        # Ticks are by row, so they must not outlive the rows.
        key=f"shelf_{hash(tuple(entry.document for entry in entries))}",
        on_select="rerun",
        selection_mode="multi-row",
        column_config={
            "Reviewed": st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent")
        },
    )
    return [entries[row] for row in picked["selection"]["rows"]]


@st.dialog("Delete for good?")
def _confirm_deletion(workspace: Workspace, entries: Sequence[Entry]) -> None:
    names = shortened(", ".join(f"“{entry.document_name}”" for entry in entries), 200)
    markup.message(
        f"{counted(len(entries), 'document')} will go, with every layer and edit: "
        f"{names}. This cannot be undone. Your own files are not touched.",
        "quiet",
    )
    if st.button(f"Delete {counted(len(entries), 'document')}", type="primary"):
        workspace.layers.remove_documents(entry.document for entry in entries)
        st.rerun()
