"""The Library's list of one document's layers: open, make main, rename or delete each."""

from collections.abc import Callable, Sequence

import streamlit as st

from coref_core.data.display import counted
from coref_core.errors import CorefError
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.layers import LONGEST_NAME, check_removable
from coref_core.workspace.main_layer import default_layer, main_layer
from coref_ui.shell import markup
from coref_ui.widgets import documents


def show(workspace: Workspace, layers: Sequence[Entry]) -> None:
    main, leads = main_layer(layers), workspace.leads()
    with st.container(border=True, key="layers", gap="xsmall"):
        markup.message(
            f"Layers of “{main.document_name}”. Exports and training take the main one.", "quiet"
        )
        for entry in layers:
            with st.container(
                horizontal=True, wrap=False, vertical_alignment="center", key=f"layer_{entry.id}"
            ):
                is_main = entry is main
                markup.message(_described(entry, is_main), "note" if is_main else "quiet")
                if st.button("Open", key=f"open_layer_{entry.id}"):
                    documents.switch_to(entry.id)
                    page = "2_Annotate" if workspace.can_edit(entry) else "1_Inspect"
                    st.switch_page(f"pages/{page}.py")
                if leads:
                    _actions(workspace, entry, layers)


def _described(entry: Entry, is_main: bool) -> str:
    if entry.source is None:
        facts = [f"imported from {entry.file_name}"]
    else:
        facts = [entry.status, counted(entry.edits, "edit")]
    if entry.member or entry.adjudicates:
        facts.insert(0, "assignment" if entry.member else "adjudication")
    role = " (main, by your choice)" if entry.chosen else " (main)" if is_main else ""
    return f"“{entry.name}”{role}: {', '.join(facts)}, {counted(entry.mentions, 'mention')}"


def _actions(workspace: Workspace, entry: Entry, layers: Sequence[Entry]) -> None:
    if entry.chosen:
        label, help = "Use the default", "The main layer then follows the work again."
    else:
        is_default = entry is main_layer(layers) is default_layer(layers)
        label, help = "Keep as main" if is_default else "Make main", "Whatever is edited later."
    if st.button(label, key=f"main_layer_{entry.id}", help=help, width=130):
        workspace.layers.choose_main(entry.document, None if entry.chosen else entry.id)
        st.rerun()
    if st.button("Rename", key=f"rename_layer_{entry.id}", disabled=bool(entry.member)):
        _rename(workspace, entry)
    if st.button("Delete layer", key=f"delete_layer_{entry.id}"):
        _confirm_deletion(workspace, entry, layers)


@st.dialog("Rename the layer")
def _rename(workspace: Workspace, entry: Entry) -> None:
    with st.form("rename_layer", border=False):
        name = st.text_input("New name", entry.name, max_chars=max(LONGEST_NAME, len(entry.name)))
        if st.form_submit_button("Rename it", type="primary"):
            _close_after(lambda: workspace.layers.rename(entry.id, name))


@st.dialog("Delete for good?")
def _confirm_deletion(workspace: Workspace, entry: Entry, layers: Sequence[Entry]) -> None:
    try:
        check_removable(entry, layers)
    except CorefError as error:
        markup.message(str(error), "error")
        return
    rest = "The other layers stay." if len(layers) > 1 else "So will the document."
    markup.message(
        f"The layer “{entry.name}” of “{entry.document_name}” will go, with "
        f"{counted(entry.mentions, 'mention')} and {counted(entry.edits, 'edit')}. {rest} "
        "This cannot be undone.",
        "quiet",
    )
    if st.button("Delete this layer", type="primary"):
        _close_after(lambda: workspace.layers.remove(entry.id))


def _close_after(action: Callable[[], None]) -> None:
    """Run a dialog's action, and close the dialog unless that fails."""
    try:
        action()
    except CorefError as error:
        markup.message(str(error), "error")
    else:
        st.rerun()
