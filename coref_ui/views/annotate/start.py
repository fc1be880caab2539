"""The choice of what to start from, for a layer that cannot be edited itself."""

from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from coref_core.data.document import Document
from coref_core.editing.assistant import ASSISTED, MANUAL, can_be_read, can_be_scored
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.main_layer import main_layer
from coref_ui.samples import stored_layer
from coref_ui.server.cache import CACHE
from coref_ui.shell import inputs, jobs, markup, session
from coref_ui.widgets import documents
from coref_ui.widgets.documents import OpenLayer

_BUTTON_WIDTH = 160


class _Start(NamedTuple):
    """A way to begin a layer: its name, and a sentence on what follows."""

    label: str
    effect: str


@dataclass
class _State:
    """What is `chosen` to start from, by the document's key.

    `starting` holds a key and a choice while a new layer's first state is being worked out.
    """

    chosen: dict[str, str] = field(default_factory=dict)
    starting: tuple[str, str] | None = None


def show(workspace: Workspace, opened: OpenLayer, settings: Settings) -> None:
    """One button to begin or continue a layer, with the other ways folded below it."""
    if not workspace.leads():
        markup.message(
            "Choose one of your documents in the sidebar."
            if workspace.entries()
            else "No document has been assigned to you yet."
        )
        return
    state, starts = session.part(_State), _starts(opened, settings)
    st.subheader("Annotate this document", anchor=False)
    assigned = opened.entry if opened.entry and opened.entry.member else None
    kept = (
        f"Only {assigned.name} can change their layer." if assigned else "The file stays as it is."
    )
    markup.message(f"Your edits to “{opened.document.id}” go into a new layer. {kept}", "quiet")
    begun = documents.edited_layers(workspace, opened)
    for layer in begun:
        _offer_to_continue(layer, is_main=layer is main_layer(begun))
    row = st.container(horizontal=True, vertical_alignment="center")
    with st.container(key="other_starts"), st.expander("Start from something else", width=620):
        chosen = state.chosen.get(opened.key)
        choice = state.chosen[opened.key] = inputs.radio(
            f"start_from_{opened.key}",
            "Start from",
            list(starts),
            chosen if chosen in starts else next(iter(starts)),
            format_func=lambda name: starts[name].label,
            label_visibility="collapsed",
        )
    with row:
        if st.button(
            "Start a new layer" if begun else "Start annotating",
            key="start_annotating",
            type="secondary" if begun else "primary",
            width=_BUTTON_WIDTH,
        ):
            state.starting = opened.key, choice
        markup.message(starts[choice].effect, "quiet")
    if state.starting and state.starting[0] == opened.key:
        _start(workspace, opened, settings, state.starting[1])


def _offer_to_continue(layer: Entry, *, is_main: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Continue",
            key=f"continue_{layer.id}",
            type="primary" if is_main else "secondary",
            width=_BUTTON_WIDTH,
            on_click=documents.switch_to,
            args=(layer.id,),
        )
        markup.message(
            f"“{layer.name}”: {layer.status}, "
            f"{layer.reviewed:,} of {layer.mentions:,} mentions reviewed.",
            "quiet",
        )


def _starts(opened: OpenLayer, settings: Settings) -> dict[str, _Start]:
    """What a new layer of this document can start from, the best first."""
    document = opened.document
    whose = "annotator's" if opened.entry and opened.entry.member else "file's"
    starts = {}
    if document.mentions:
        starts["file"] = _Start(
            f"The {whose} entities",
            f"You correct the {whose} entities. An edit changes only what you touch.",
        )
    if document.mentions and can_be_scored(document, settings.model):
        grouped = _Start(
            f"The {whose} mentions, resolved",
            f"The model groups the {whose} mentions, and regroups them after each correction.",
        )
        starts = starts | {"given": grouped} if document.partition else {"given": grouped} | starts
    if can_be_read(document, settings.model):
        starts["detect"] = _Start(
            "The model's suggestions",
            "The model finds and groups the mentions, and regroups them after each correction.",
        )
    starts["nothing"] = _Start("Nothing", "You mark the mentions yourself, in any language.")
    return starts


def _start(workspace: Workspace, opened: OpenLayer, settings: Settings, choice: str) -> None:
    start: Document = opened.document
    suggested = choice in ("given", "detect")
    chosen = settings.updated(mentions=choice) if suggested else settings
    if suggested:
        start = jobs.result_of(
            "start",
            (opened.key, chosen),
            lambda job: run_pipeline(opened.document, chosen, CACHE, job).document(),
        )
    elif choice == "nothing":
        start = start.with_mentions((), None)
    session.part(_State).starting = None
    source = stored_layer(workspace, opened.key)
    documents.switch_to(
        workspace.start_layer(
            source,
            start,
            mode=ASSISTED if suggested else MANUAL,
            model=settings.model,
            settings=chosen.as_toml(),
        )
    )
    st.rerun()
