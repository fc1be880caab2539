"""Opening a layer for the page, and beginning one that can be corrected."""

from dataclasses import dataclass, replace

import streamlit as st

from coref_core.data.document import Document
from coref_core.editing.assistant import ASSISTED, MANUAL, can_be_read, can_be_scored, why_unread
from coref_core.editing.editor import Editor
from coref_core.editing.rereading import Helpers
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.errors import CorefError
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.job import Job
from coref_core.workspace import Workspace
from coref_core.workspace.main_layer import main_layer
from coref_ui.samples import samples, stored_layer
from coref_ui.server.cache import CACHE
from coref_ui.shell import jobs, markup, session
from coref_ui.views.entities import place
from coref_ui.views.entities.sessions import Editing, Reading
from coref_ui.widgets import documents
from coref_ui.widgets.documents import OpenLayer
from coref_ui.widgets.editing import preparing


@dataclass
class _State:
    """The layer that is open for editing."""

    editing: Editing | None = None


def open_layer(workspace: Workspace, key: str) -> tuple[OpenLayer, Editing | None]:
    """Open a layer, with its editor and the control for its mode if the user may edit it."""
    entry, state = None if key in samples() else workspace.entry(int(key)), session.part(_State)
    if entry is None or not workspace.can_edit(entry):
        return documents.opened(workspace, key), None
    if state.editing is None or not state.editing.editor.is_open_on(entry):
        state.editing = Editing(Editor(workspace, entry.id))
    editing = state.editing
    editing.entry, editing.assisted = entry, False
    if can_be_scored(editing.editor.source, entry.model):
        editing.assisted = preparing.mode_control(workspace, entry) == ASSISTED
    else:
        why = why_unread(editing.editor.source, entry.model)
        markup.message(f"Manual mode, so no pronoun follows a correction: {why}", "quiet")
    return OpenLayer(key, editing.editor.source, None, entry), editing


def prepare(editing: Editing, settings: Settings) -> None:
    """Analyse the layer. If that fails or is stopped, it can still be corrected by hand."""
    editor, source = editing.editor, editing.editor.source
    began = preparing.as_it_began(editor.workspace, editing.entry, settings)

    def analyse(text: Document, layer: Layer, job: Job) -> Helpers:
        return Helpers(None, preparing.whole_document(text, layer, began, job))

    with st.container(key="warnings"):
        try:
            key = editor.id, source.text_digest, began
            found = jobs.result_of(
                "entities", key, lambda job: analyse(source, editing.snapshot(), job)
            )
        except CorefError as error:
            found = Helpers(None, LayerAnalysis(source, CACHE, None, parses=False))
            editing.assisted = False
            lacking = "There are no scores, quotations or predicted types, and this is manual mode."
            markup.message(f"{error} {lacking}", "warning")
        _show_warnings(found.whole)
    editing.take(source, found, analyse)


def _show_warnings(analysed: LayerAnalysis | None) -> None:
    """What the scoring warned of, such as that a lighter model has run."""
    if analysed and analysed.prepared:
        for warning in dict.fromkeys(analysed.prepared.text.warnings):
            markup.message(warning[:1].upper() + warning[1:], "warning")


def read_only(workspace: Workspace, opened: OpenLayer, settings: Settings) -> Reading:
    """The layer's own entities or, if it has none, the model's."""
    document = opened.document
    resolves = document.partition is None and not (opened.entry and opened.entry.source)
    has_spans = bool(document.mentions or document.candidates)
    detects = not has_spans and can_be_read(document, settings.model)
    resolves = resolves and (detects or has_spans)
    resolves = resolves and can_be_scored(document, settings.model)
    settings = replace(settings, mentions="detect" if detects and resolves else "given")

    def work(job: Job) -> Reading:
        shown = run_pipeline(document, settings, CACHE, job).document() if resolves else document
        layer = Layer.of(shown)
        if opened.entry and opened.entry.source:  # Somebody else's, with its corrected speakers.
            layer = Editor(workspace, opened.entry.id).layer
        analysed = preparing.whole_document(document, layer, settings, job)
        return Reading(opened.key, layer, analysed, settings if resolves else None)

    key = opened.key, opened.entry and opened.entry.state, settings
    with st.container(key="warnings"):
        reading = jobs.result_of("entities", key, work)
        _show_warnings(reading.current_cast().analysed)
        if not (has_spans or detects):
            why = why_unread(document, settings.model)
            markup.message(f"The model cannot look for entities: {why}", "warning")
    if workspace.leads():
        _offer_to_correct(workspace, opened, reading, settings)
    return reading


def _offer_to_correct(
    workspace: Workspace, opened: OpenLayer, reading: Reading, settings: Settings
) -> None:
    if not reading.current_cast().profiles:
        return
    begun = documents.edited_layers(workspace, opened)
    found_by = "the model found" if reading.resolved_with else "the annotation has"
    whose = f"You see the entities that {found_by}."
    with st.container(horizontal=True, vertical_alignment="center", key="offer"):
        if begun:
            st.button(
                "Continue",
                type="primary",
                on_click=documents.switch_to,
                args=[main_layer(begun).id],
            )
            whose += f" Your corrections are in the layer “{main_layer(begun).name}”."
        else:
            whose += " Your corrections will go into a copy."
        label = "Start a new layer" if begun else "Start correcting"
        starts = st.button(label, type="secondary" if begun else "primary")
        markup.message(whose, "quiet")
    if starts:
        shown, first = reading.current_cast().layer, Layer()
        for number, entity in shown.entities.items():
            first.put_entity(number, entity)
        for id, state in shown.mentions.items():
            first.put_mention(id, state._replace(reviewed=False))
        for arc, label in shown.arcs.items():
            first.put_arc(arc, label)
        for role, start, number in shown.roles():
            first.put_role(role, start, number)
        begun_id = workspace.start_layer(
            stored_layer(workspace, opened.key),
            first,
            mode=ASSISTED if reading.resolved_with else MANUAL,
            model=settings.model,
            settings=settings.as_toml(),
        )
        place.carry_to(str(begun_id))
        documents.switch_to(begun_id)
        st.rerun()
