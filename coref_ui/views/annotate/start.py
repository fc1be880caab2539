"""The choice of what to start from, for a layer that cannot be edited itself."""

from dataclasses import dataclass

import streamlit as st

from coref_core.data.document import Document
from coref_core.editing.assistant import ASSISTED, MANUAL, can_be_read, can_be_scored
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.workspace import Workspace
from coref_core.workspace.layers import main_layer
from coref_ui.samples import stored_layer
from coref_ui.server.cache import CACHE
from coref_ui.shell import jobs, markup, session
from coref_ui.widgets import documents
from coref_ui.widgets.documents import OpenLayer


@dataclass
class _State:
    """The document's key and the choice, while a new layer's first state is being worked out."""

    starting: tuple[str, str] | None = None


def show(workspace: Workspace, opened: OpenLayer, settings: Settings) -> None:
    """The layers that were begun on this document, and a button for each way to begin one."""
    document = opened.document
    if not workspace.leads():
        markup.message(
            "Choose one of your documents in the sidebar."
            if workspace.entries()
            else "No document has been assigned to you yet."
        )
        return
    st.subheader("What do you want to start from?", anchor=False)
    assigned = opened.entry if opened.entry and opened.entry.member else None
    kept = (
        f"Only {assigned.name} can change their layer." if assigned else "The file stays as it is."
    )
    markup.message(f"Your edits to “{document.id}” go into a new layer. {kept}", "quiet")
    begun = documents.edited_layers(workspace, opened)
    for layer in begun:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Continue",
                key=f"continue_{layer.id}",
                type="primary" if layer is main_layer(begun) else "secondary",
                width=260,
                on_click=documents.switch_to,
                args=(layer.id,),
            )
            markup.message(
                f"“{layer.name}”: {layer.status}, "
                f"{layer.reviewed:,} of {layer.mentions:,} mentions reviewed.",
                "quiet",
            )

    can_suggest = can_be_scored(document, settings.model)
    whose = "The annotator's" if assigned else "The file's"
    choices = {
        "file": (
            f"{whose} entities",
            bool(document.mentions),
            "Manual: an edit changes only what you touch.",
        ),
        "given": (
            f"{whose} mentions, resolved",
            bool(document.mentions) and can_suggest,
            "Assisted: the model groups them, and the rest follow each correction.",
        ),
        "detect": (
            "The model's suggestions",
            can_be_read(document, settings.model),
            "Assisted: the model also finds the mentions.",
        ),
        "nothing": ("Nothing", True, "Manual: mark the mentions yourself, in any language."),
    }
    for choice, (label, possible, text) in choices.items():
        if possible:
            with st.container(horizontal=True, vertical_alignment="center"):
                if st.button(label, key=f"start_from_{choice}", width=260):
                    session.part(_State).starting = opened.key, choice
                st.caption(text)
    key, choice = session.part(_State).starting or ("", "")
    if key == opened.key:
        _start(workspace, opened, settings, choice)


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
