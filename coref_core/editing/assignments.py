"""Giving documents to annotators, each as a layer of their own."""

from collections.abc import Sequence
from typing import Literal

from coref_core.data.segmentation import NEW_ZERO, ZEROS, Revisions, revised
from coref_core.editing.assistant import ANNOTATING_DEFAULTS, ASSISTED, MANUAL
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.job import Job
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.edits import replayed
from coref_core.workspace.readings import bare
from coref_core.workspace.team import Member

Start = Literal["text", "mentions", "model"]
"""The bare text, the file's mentions without their entities, or the model's suggestions."""


def assign(
    workspace: Workspace,
    texts: Sequence[Entry],
    members: Sequence[Member],
    start: Start,
    model: str,
    job: Job,
) -> int:
    """Gives the number of new assignments. One that is there already is left as it is.

    An edited layer among the `texts` passes on its tokens and sentences.
    """
    settings = Settings().updated(model=model, options=ANNOTATING_DEFAULTS)
    made = 0
    for done, text in enumerate(texts):
        job.checkpoint("Assigning", done / len(texts))
        taken = {entry.member for entry in workspace.layers_of(text.document)}
        if not (wanting := [member for member in members if member.id not in taken]):
            continue
        revisions: Revisions = replayed(workspace.edits.history(text.id)).revisions
        if start == "mentions":
            first = bare(workspace.document(text.id), mentions=True)
        else:
            revisions = _without_inserted_zeros(revisions)
            first = bare(revised(workspace.imported(text.id), revisions))
        if start == "model":
            first = run_pipeline(first, settings, job=Job(stop=job.stop)).document()
        for member in wanting:
            layer = Layer.of(first)
            for (kind, offset), value in revisions.items():
                layer.put_revision(kind, offset, value)
            workspace.start_layer(
                text.source or text.id,
                layer,
                mode=ASSISTED if start == "model" else MANUAL,
                model=model,
                name=member.name,
                member=member.id,
            )
        made += len(wanting)
    return made


def _without_inserted_zeros(revisions: Revisions) -> Revisions:
    """The revisions without inserted zeros, which would show where the layer has a mention."""
    return {
        key: [origin for origin in value if origin != NEW_ZERO] if key[0] == ZEROS else value
        for key, value in revisions.items()
    }
