"""The page's component, and the ways from it to Annotate and Why."""

from typing import Any

import streamlit as st

from coref_core.workspace import Workspace
from coref_ui.shell import admission, components, selection, session
from coref_ui.views.entities import place
from coref_ui.views.entities.sessions import Editing, Reading
from coref_ui.widgets import controls, documents
from coref_ui.widgets.documents import OpenLayer


@st.fragment
def show(workspace: Workspace, opened: OpenLayer, shown: Editing | Reading) -> None:
    if not admission.is_still_admitted(workspace):
        st.rerun()
    message = session.widget_value("entities", {}).get("outbox")
    message = message if shown.is_addressed(message) else None
    view, turn = place.current(message)
    if message and message.get("opens") and message["turn"] == turn:
        _open(workspace, opened.key, shown, message["opens"])
    reply = shown.exchange(message and message | {"view": view})
    name = opened.document.id + (f" · {opened.entry.name}" if opened.entry else "")
    components.mount_entities(reply | {"view": view, "turn": turn, "title": name})
    place.show_in_address()


def _open(workspace: Workspace, key: str, shown: Editing | Reading, wanted: dict[str, Any]) -> None:
    """Why repeats the run whose scores the page has used."""
    place.carry_to(key)  # So that a message that comes again does not open it again.
    selection.carry(key, [wanted["id"]])
    if wanted["page"] == "Annotate":
        st.switch_page("pages/2_Annotate.py")
    with shown.lock:
        analysed = shown.current_cast().analysed
    settings = analysed.prepared.settings if analysed.prepared else None
    controls.hand_over(workspace, documents.opened(workspace, key), settings)
    st.switch_page("pages/1_Inspect.py")
