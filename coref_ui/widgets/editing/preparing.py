"""What a page needs before it edits a layer: its mode, and the analysis of the whole text."""

from dataclasses import replace

from coref_core.data.document import Document
from coref_core.editing.assistant import ASSISTED, MANUAL, can_be_scored
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.support.job import Job
from coref_core.workspace import Entry, Workspace
from coref_ui.server.cache import CACHE
from coref_ui.shell import inputs


def mode_control(workspace: Workspace, entry: Entry) -> str:
    mode = inputs.segments(
        inputs.stored(f"mode_{entry.id}"),
        "Mode",
        [MANUAL, ASSISTED],
        entry.mode,
        width="stretch",
        help="Manual: an edit changes only what you touch. Assisted: a correction takes along "
        "the unreviewed mentions that depend on it.",
    )
    if mode != entry.mode:
        workspace.layers.remember(entry.id, mode=mode, model=entry.model)
    return mode


def as_it_began(workspace: Workspace, entry: Entry, settings: Settings) -> Settings:
    """With detected mentions if the layer began from those, for their scores are known already."""
    stored = workspace.layers.start_settings(entry.id)
    detected = stored and Settings.from_bytes(stored.encode(), "settings").mentions == "detect"
    return replace(settings, mentions="detect" if detected else "given")


def whole_document(
    source: Document, layer: Layer, settings: Settings | None, job: Job
) -> LayerAnalysis:
    """Without settings, or a model for the text, nothing is scored."""
    scored = settings if settings and can_be_scored(source, settings.model) else None
    if scored and layer.revisions:  # Detection would count other tokens than the mentions' ids.
        scored = replace(scored, mentions="given")
    analysed = LayerAnalysis(source, CACHE, scored)
    analysed.update(layer, job)
    analysed.knowing_speakers(layer)
    return analysed
