"""Language models' answers as layers of the open document, and their vote."""

from functools import partial

import streamlit as st

from coref_core.agreement.combining import voted
from coref_core.data.document import Document
from coref_core.evaluation.alignment import pair_documents
from coref_core.formats import read_answer
from coref_core.workspace import Entry, Workspace
from coref_ui.samples import stored_layer
from coref_ui.shell import session
from coref_ui.widgets import answers, documents
from coref_ui.widgets.documents import OpenLayer
from coref_ui.widgets.run_settings import REPAIR

_ANSWER = "answer"


def offer(workspace: Workspace, opened: OpenLayer) -> None:
    """The box for an answer and, once a document has several, the button that combines them."""
    if workspace.session and not workspace.leads():
        return
    answers.paste_box("inspected_answer", "Check it", partial(_take, workspace, opened))
    pasted = _answers_beside(workspace, opened.entry) if opened.entry else []
    if len(pasted) > 1 and st.button(f"Combine the {len(pasted)} answers", width="stretch"):
        responses = {entry.name: [workspace.document(entry.id)] for entry in pasted}
        (document,) = voted(responses, [opened.document], [])
        _open(workspace, document, "votes")
        st.rerun()


def _answers_beside(workspace: Workspace, entry: Entry) -> list[Entry]:
    layers = workspace.layers_of(entry.document)
    return [layer for layer in layers if layer.name.rstrip("0123456789 ") == _ANSWER]


def _take(workspace: Workspace, opened: OpenLayer, answer: str) -> None:
    """Store the answer, and start from its entities, so that the page lists their violations."""
    ((_, laid),) = pair_documents([opened.document], read_answer(answer), [])
    earlier = _answers_beside(workspace, workspace.entry(stored_layer(workspace, opened.key)))
    # Under a name of its own, a sample that equals another is stored too, and has its vote.
    key = _open(workspace, laid, f"{_ANSWER} {len(earlier) + 1}")
    preferences = session.current().preferences.follow(workspace)
    preferences.change(starts={**preferences.current.starts, key: REPAIR})


def _open(workspace: Workspace, document: Document, layer: str) -> str:
    key = str(workspace.add_document(document, layer))
    documents.switch_to(key)
    return key
