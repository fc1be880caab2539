"""What the editor in the browser is told: the text, the layer's changes and the model's advice."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from coref_core.data.display import PALETTE
from coref_core.data.document import Document
from coref_core.editing import review
from coref_core.editing.assistant import Assistant
from coref_core.editing.editor import Editor
from coref_core.entities.cast import profile_of
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.entities.quotations import quotations_of
from coref_core.layers.layer import Entity, Layer, MentionState
from coref_core.schemes.checks import Fault
from coref_ui.render.paragraphs import block_starts, speaker_heading

_QUEUE_AHEAD, _CANDIDATES_AHEAD = 40, 4
_MENTION_FIELDS = "spans", "entity", "reviewed", "unsure", "note", "head", "attributes"
_ENTITY_FIELDS = "name", "type", "attributes"
_FAULTS_BEHIND, _FAULTS_AHEAD = 100, 300


def state_since(editor: Editor, revision: int | None) -> dict[str, Any]:
    """What has changed since a revision. Without one, everything, with the text."""
    layer, state = editor.layer, dict[str, Any]()
    edits = editor.history[revision + 1 :] if revision is not None else []
    is_whole = revision is None or any(edit.changes.shifts_tokens for edit in edits)
    if is_whole:
        state["text"] = _text(editor.source)
        ids, numbers = list(layer.mentions), list(layer.entities)
    else:
        ids = [id for edit in edits for id in edit.changes.mentions]
        numbers = [number for edit in edits for number in edit.changes.entities]
    if is_whole or any(edit.changes.revisions for edit in edits):
        state["sentences"] = editor.source.sentence_starts
    if is_whole or any(edit.changes.arcs for edit in edits):
        state["arcs"] = [arc._asdict() | {"label": label} for arc, label in layer.arcs.items()]
    return state | {
        "mentions": {id: _record(layer.mentions.get(id), _MENTION_FIELDS) for id in ids},
        "entities": {n: _record(layer.entities.get(n), _ENTITY_FIELDS) for n in numbers},
    }


def labels_since(editor: Editor, analysed: LayerAnalysis, revision: int | None) -> dict[int, str]:
    """The label that its mentions give each entity which has changed since a revision, or each."""
    layer = editor.layer
    edits = editor.history[revision + 1 :] if revision is not None else []
    if revision is None or any(edit.changes.shifts_tokens for edit in edits):
        numbers = set(layer.members)
    else:
        changes = (change for edit in edits for change in edit.changes.mentions.values())
        numbers = {state.entity for change in changes for state in change if state}
    return {n: profile_of(layer, analysed, n).forms[0].text for n in numbers & layer.members.keys()}


def _record(state: MentionState | Entity | None, fields: tuple[str, ...]) -> dict[str, Any] | None:
    """A state's fields, or None if deleted. Defaults would double a book's size, and go."""
    if state is None:
        return None
    defaults = state._field_defaults
    return {name: value for name in fields if (value := getattr(state, name)) != defaults.get(name)}


def _text(source: Document) -> dict[str, Any]:
    text, tokens, starts = source.text, source.tokens, block_starts(source)
    spaced = source.prose.tokens
    ends = [0, *(token.end for token in spaced)]
    return {
        "words": [text[token.start : token.end] or "∅" for token in tokens],
        "spaced": "".join(
            "01"[end < t.start or t.empty] for end, t in zip(ends, spaced, strict=False)
        ),
        "zeros": sorted(source.empty_nodes),
        "paragraphs": starts,
        "speakers": [speaker_heading(source, start) for start in starts],
        "palette": PALETTE,
    }


def quotations(layer: Layer, analysed: LayerAnalysis) -> list[dict[str, Any]]:
    """Each with its speaker: an entity, or else only words."""
    if not analysed.settings:  # Scoring a new mention for this would hold up every key.
        analysed.update(layer)
    return [
        {"start": quotation.start, "end": quotation.end, "hasLabel": quotation.has_label}
        | {"certainty": round(quotation.certainty, 2)}
        | (
            {"entity": quotation.speaker.entity, "words": quotation.speaker.words}
            if quotation.speaker
            else {}
        )
        for quotation in quotations_of(layer, analysed)
    ]


def faults(layer: Layer, found: Sequence[Fault], position: int) -> dict[str, Any]:
    """The number of faults, those around a token, and the first ones, for going round."""
    at = bisect_left(found, position, key=lambda quotation: layer.position(quotation.mention)[0])
    near = {*range(max(0, at - _FAULTS_BEHIND), at + _FAULTS_AHEAD), *range(10)}
    listed = [found[place]._asdict() for place in sorted(near) if place < len(found)]
    return {"faults": listed, "faultCount": len(found)}


def advice(
    editor: Editor,
    assistant: Assistant | None,
    cursor: str | None,
    position: int,
    doubtful_first: bool,
) -> dict[str, Any]:
    """Rule warnings, the review queue and candidate entities, around a token."""
    layer = editor.layer
    run = assistant.look(layer, position) if assistant else None
    warned = review.warnings(layer, run) if run else {}
    queue = None
    if doubtful_first and run and assistant:
        doubts = review.doubts(layer, run, warned)
        near = (m.id for m in run.mentions if m.id in doubts and assistant.is_in_window(m))
        queue = sorted(near, key=doubts.__getitem__, reverse=True)[:_QUEUE_AHEAD]
    upcoming = queue or [
        id
        for id in layer.order
        if layer.position(id)[0] >= position and not layer.mentions[id].reviewed
    ]
    # Those that come next are sent along, so that they show the moment the cursor arrives.
    wanted = [
        id
        for id in (cursor, *upcoming[:_CANDIDATES_AHEAD])
        if id and id in layer.mentions and (run is None or id in run.places)
    ]
    return {
        "warnings": warned,
        "queue": queue,
        "candidates": {
            id: [found._asdict() for found in review.candidates(layer, editor.source, run, id)]
            for id in wanted
        },
    }
