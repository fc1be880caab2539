"""Resolving many of the Library's documents in one job. Each gets a layer of its own."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from coref_core.data.display import counted
from coref_core.editing.assistant import MANUAL
from coref_core.errors import CorefError
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.job import Job, StoppedError
from coref_core.workspace import Entry, Workspace
from coref_ui.server.cache import CACHE
from coref_ui.shell import jobs, markup, session
from coref_ui.shell.preferences import Preferences
from coref_ui.widgets import model_choice
from coref_ui.widgets.run_settings import DETECT, GIVEN, Subject, settings_of

_LAYER = "resolved"


@dataclass
class _Batch:
    """The documents of a job, and what has become of them so far."""

    entries: Sequence[Entry]
    preferences: Preferences
    model: str
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    resolved: int = 0
    repeats: int = 0
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class _State:
    """The batch that is under way, and the one whose outcome waits to be shown."""

    running: _Batch | None = None
    ended: _Batch | None = None


def button(workspace: Workspace, entries: Sequence[Entry], label: str) -> None:
    state = session.part(_State)
    about = f"Gives each a layer “{_LAYER}”, with the model, solver and rules set in Inspect."
    if st.button(label, key="resolve_many", help=about, disabled=state.running is not None):
        preferences = session.current().preferences.follow(workspace).current
        state.running = _Batch(entries, preferences, model_choice.first_usable(preferences.model))
        st.rerun()


def progress(workspace: Workspace) -> None:
    """The job's progress, or its outcome. This waits for the job, so a page calls it last."""
    state = session.part(_State)
    if batch := state.running:
        jobs.result_of("resolving", batch.id, partial(_resolve_all, workspace, batch))
        state.running, state.ended = None, batch
        st.rerun()
    if batch := state.ended:
        state.ended = None
        _report(batch)


def _resolve_all(workspace: Workspace, batch: _Batch, job: Job) -> None:
    total, done, step = sum(entry.tokens for entry in batch.entries) or 1, 0, ""
    # A document's own steps would send the bar back and forth.
    steady = replace(job, on_progress=lambda *_: job.report(step, done / total))
    for number, entry in enumerate(batch.entries, 1):
        step = f"Resolving document {number:,} of {len(batch.entries):,}"
        try:
            job.checkpoint(step, done / total)
            _resolve(workspace, entry, batch, steady)
        except StoppedError:
            return
        except CorefError as error:
            batch.faults.append(f"“{entry.document_name}” was not resolved. {error}")
        done += entry.tokens


def _resolve(workspace: Workspace, entry: Entry, batch: _Batch, job: Job) -> None:
    """Resolve a document as it was imported, unless an untouched layer has that result."""
    source = entry.source or entry.id
    document = workspace.document(source)
    start = GIVEN if document.mentions or document.candidates else DETECT
    settings = settings_of(batch.preferences, Subject(document, start, batch.model))
    stored = settings.as_toml()
    if any(
        other.source == source
        and not (other.edits or other.member)
        and workspace.layers.start_settings(other.id) == stored
        for other in workspace.layers_of(entry.document)
    ):
        batch.repeats += 1
        return
    run = run_pipeline(document, settings, CACHE, job)
    job.checkpoint("Storing", 1)  # A stopped solver gives its best so far, which is not kept.
    workspace.start_layer(
        source, run.document(), mode=MANUAL, model=batch.model, name=_LAYER, settings=stored
    )
    batch.resolved += 1
    batch.warnings += run.warnings


def _report(batch: _Batch) -> None:
    said = [f"Resolved {counted(batch.resolved, 'document')}."]
    if batch.repeats:
        said.append(f"Resolved with these settings already: {batch.repeats:,}.")
    if left := len(batch.entries) - batch.resolved - batch.repeats - len(batch.faults):
        said.append(f"Stopped with {left:,} to go. Resolve again to go on.")
    markup.message(" ".join(said))
    markup.messages(batch.faults, "error", "more document", " that could not be resolved")
    markup.messages(list(dict.fromkeys(batch.warnings)), "warning", "more warning")
