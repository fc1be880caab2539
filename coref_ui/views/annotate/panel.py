"""Opening a layer for editing, and showing the editor."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from coref_core.data.document import Document
from coref_core.editing.assistant import ASSISTED, MANUAL, Assistant, can_be_scored, why_unread
from coref_core.editing.editor import Editor
from coref_core.editing.rereading import Helpers
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.errors import CorefError
from coref_core.explain.sentences import capitalised
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.schemes.scheme import Scheme
from coref_core.support.job import Job, StoppedError
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.main_layer import by_document, main_layer
from coref_ui.server.cache import CACHE
from coref_ui.shell import admission, components, inputs, jobs, markup, selection, session
from coref_ui.views.annotate.editor_session import EditorSession
from coref_ui.widgets import documents, model_choice
from coref_ui.widgets.editing import preparing

_READING, _DOUBTFUL, _EMPTY = "reading order", "most doubtful", "still empty"


@dataclass
class _State:
    """The editor that is open, and the order of its review queue."""

    editor: EditorSession | None = None
    order: str = _READING


def session_for(workspace: Workspace, entry: Entry) -> EditorSession:
    """The layer's editor session, with the sidebar's controls for its mode and queue."""
    editing = session.part(_State).editor
    if editing is None or not editing.editor.is_open_on(entry):
        editing = session.part(_State).editor = EditorSession(Editor(workspace, entry.id))
    layers = {str(e.id) for e in workspace.layers_of(entry.document)}
    editing.cursor = selection.remembered(layers) or editing.cursor
    is_scored, scheme = can_be_scored(editing.editor.source, entry.model), workspace.scheme.read()
    if is_scored:
        editing.assisted = preparing.mode_control(workspace, entry) == ASSISTED
    else:
        markup.message(f"Manual mode: {why_unread(editing.editor.source, entry.model)}", "quiet")
    state = session.part(_State)
    orders = (
        [_READING] + ([_DOUBTFUL] if is_scored else []) + ([_EMPTY] if scheme.attributes else [])
    )
    if len(orders) > 1:
        state.order = inputs.segments(
            "queue_order",
            "Review queue",
            orders,
            state.order,
            width="stretch",
            help="Most doubtful puts violations, close calls and disagreements between solvers "
            "first. Still empty goes to the mentions that lack a value of the scheme's.",
        )
    editing.doubtful_first = is_scored and state.order == _DOUBTFUL
    editing.empty_first = _EMPTY in orders and state.order == _EMPTY
    if scheme == Scheme() and editing.editor.layer.arcs:
        st.caption("This document has links. To see them, set a scheme in the Library.")
    return editing


def show(editing: EditorSession, workspace: Workspace, entry: Entry, settings: Settings) -> None:
    mode = ASSISTED if editing.assisted else MANUAL
    model = entry.model if model_choice.is_absent_plugin(entry.model) else settings.model
    if (mode, model) != (entry.mode, entry.model):
        workspace.layers.remember(entry.id, mode=mode, model=model)
    source = editing.editor.source
    scored = preparing.as_it_began(workspace, entry, settings) if editing.assisted else None

    def analyse(text: Document, layer: Layer, job: Job) -> Helpers:
        return Helpers(
            _prepared(text, settings, job), preparing.whole_document(text, layer, scored, job)
        )

    with st.container(key="warnings"):
        assistant, problem = _assistant(entry, source, settings)
        whole = _whole_document(editing, source, scored) if assistant else None
        editing.take(source, Helpers(assistant, whole), analyse)
        if not assistant and (editing.assisted or editing.doubtful_first):
            editing.assisted = editing.doubtful_first = False
            problem += " So this is manual mode, in reading order."
        if problem:
            markup.message(problem, "warning")
    _editor(editing, _surroundings(workspace, entry))


def _prepared(source: Document, settings: Settings, job: Job) -> Assistant:
    assistant = Assistant(source, settings, CACHE)
    assistant.prepare(job)
    return assistant


def _assistant(entry: Entry, source: Document, settings: Settings) -> tuple[Assistant | None, str]:
    key = entry.id, source.text_digest, settings
    try:
        assistant = jobs.result_of("assistant", key, partial(_prepared, source, settings))
    except StoppedError:
        return None, "The model was stopped, so there are no scores or rule warnings."
    except CorefError as error:
        return None, f"There are no scores or rule warnings. {error}"
    if not assistant.scored or source.scores is not None:
        return assistant, ""
    return assistant, " ".join(map(capitalised, assistant.warnings))


def _whole_document(
    editing: EditorSession, source: Document, scored: Settings | None
) -> LayerAnalysis | None:
    """The whole document's analysis, for speakers and for moving all matches of a search."""
    try:
        return jobs.result_of(
            "whole",
            (editing.editor.id, source.text_digest, scored),
            lambda job: preparing.whole_document(source, editing.snapshot(), scored, job),
        )
    except CorefError:  # The job offers to start again, and editing goes on without it.
        return None


def _surroundings(workspace: Workspace, entry: Entry) -> dict[str, Any]:
    """The layer's title, the progress on the other documents, and the next one that needs work."""
    others = by_document(workspace.entries())
    others.pop(entry.document, None)
    waiting = [id for id, layers in others.items() if not any(e.finished for e in layers)]
    upcoming = None
    if waiting:
        layers = others[next((id for id in waiting if id > entry.document), waiting[0])]
        target = main_layer([e for e in layers if workspace.can_edit(e)] or layers)
        upcoming = {"layer": target.id, "name": target.document_name}
    return {
        "title": f"{entry.document_name} · {entry.name}",
        "others": {"finished": len(others) - len(waiting), "all": len(others)},
        "next": upcoming,
    }


@st.fragment
def _editor(editing: EditorSession, surroundings: dict[str, Any]) -> None:
    if not admission.is_still_admitted(editing.editor.workspace):
        st.rerun()
    message = session.widget_value("editor", {}).get("outbox")
    if editing.is_addressed(message) and message.get("goesOn") and surroundings["next"]:
        documents.switch_to(surroundings["next"]["layer"])
        st.rerun()
    reply = editing.exchange(message)
    queue = {"doubtful": editing.doubtful_first, "emptyFirst": editing.empty_first}
    components.mount_editor(reply | surroundings | queue)
    if editing.cursor:
        selection.publish(str(editing.editor.id), [editing.cursor])
