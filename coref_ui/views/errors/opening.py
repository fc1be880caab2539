"""The way from an example to its document, in Inspect or Annotate."""

from collections.abc import Iterable
from pathlib import PurePath

import streamlit as st

from coref_core.data.answers import AnswerSource
from coref_core.data.document import Document, Mention
from coref_core.diagnosis.own_scores import has_scores
from coref_core.diagnosis.responses import decoded, decoding_settings
from coref_core.diagnosis.study import Example
from coref_core.editing.assistant import MANUAL
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.workspace import Workspace
from coref_core.workspace.main_layer import main_layer
from coref_ui.render.table import Cell
from coref_ui.samples import stored_layer
from coref_ui.shell import selection
from coref_ui.views.errors.comparison import Comparison
from coref_ui.views.errors.sidebar import Response
from coref_ui.widgets import controls, documents
from coref_ui.widgets.corpora import Corpus

PAGES = {"Inspect": "pages/1_Inspect.py", "Annotate": "pages/2_Annotate.py"}


def opens_response(comparison: Comparison, cell: Cell, example: Example, page: str) -> bool:
    """The side that has the mention; but for annotating, a side that the user can edit."""
    source, case = response_of(comparison, cell, example).source, example.case
    if isinstance(source, Settings):
        return False
    if page == "Annotate":
        own_key = comparison.choice.key.is_editable(case.key)
        if own_key != source.is_editable(case.pairing.response.document):
            return not own_key
    return _focus(example) in case.in_response or (page == "Inspect" and _was_scored(example))


def _was_scored(example: Example) -> bool:
    """Whether the response has pair scores for the mention, though it may have dropped it."""
    case = example.case
    response, spans = case.pairing.response.document, case.mentions[_focus(example)].spans
    vertices = response.candidates or response.mentions
    return has_scores(case) and any(mention.spans == spans for mention in vertices)


def response_of(comparison: Comparison, cell: Cell, example: Example) -> Response:
    first, experiment = next(iter(comparison.responses.values())), comparison.first.experiment
    for label, trial in cell.trials:
        if example.case in trial.cases and not (experiment and experiment.inputs):
            return Response(label, trial.settings)
    return comparison.responses.get(comparison.analysis.system_of(example) or "", first)


def _focus(example: Example) -> int:
    return example.case.misspanned.get(example.error.focus, example.error.focus)


def open_in(
    workspace: Workspace, comparison: Comparison, cell: Cell, example: Example, page: str
) -> None:
    """Go to the example's document. Inspect repeats our run, or decodes the file's scores."""
    case, choice = example.case, comparison.choice
    focus = _focus(example)
    response = response_of(comparison, cell, example)
    source, pairing = response.source, case.pairing
    settings = source if isinstance(source, Settings) else None
    if not isinstance(source, Settings) and opens_response(comparison, cell, example, page):
        document = pairing.response.document
        key = _layer_of(workspace, source, document)
        mention: Mention | None = (
            pairing.response.mentions[pairing.numbers.index(focus)]
            if focus in case.in_response
            else _nearest(
                document.candidates
                if page == "Inspect" and document.candidates
                else document.mentions,
                case.mentions[focus],
            )
        )
        if document.scores is not None:
            trials = (trial for _, trial in cell.trials if case in trial.cases)
            own = Settings(mentions="given") if document.votes else decoding_settings()
            settings = next((trial.settings for trial in trials), own)
    else:
        document = case.key
        key = choice.key.opened(choice.key.documents().index(document), False)
        if isinstance(source, Settings) and page == "Inspect":
            document = pairing.response.document
        mention = _nearest(document.mentions, case.mentions[focus])
    if page == "Annotate":
        key = str(_correction_of(workspace, key))
    else:
        controls.hand_over(workspace, documents.opened(workspace, key), settings)
    documents.switch_to(key)
    selection.carry(key, [mention.id] if mention else [])
    st.switch_page(PAGES[page])


def _layer_of(workspace: Workspace, source: Corpus, document: Document) -> str:
    """The sidebar's key for a response's document. An answer is stored as it lies on the key."""
    if isinstance(document.source, AnswerSource):
        return str(workspace.add_document(document, PurePath(source.name).stem))
    # A document whose scores were decoded is no longer the one that was read.
    listed = source.documents(predicted=True)
    place = next((at for at, read in enumerate(listed) if read is document), None)
    return source.opened(
        [read.id for read in listed].index(document.id) if place is None else place, True
    )


def _nearest(mentions: Iterable[Mention], wanted: Mention) -> Mention | None:
    return min(
        mentions,
        key=lambda m: (
            m.spans != wanted.spans,
            abs(m.start - wanted.start) + abs(m.end - wanted.end),
        ),
        default=None,
    )


def _correction_of(workspace: Workspace, key: str) -> int:
    """Where to correct a layer that cannot be edited: the user's copy of it, made if need be.

    An annotator's layer is not copied unasked, so it is given as it is.
    """
    entry = workspace.entry(stored_layer(workspace, key))
    if entry.source:
        return entry.id
    first_state = Layer.of(decoded([workspace.imported(entry.id)], [])[0])
    copies = [
        other
        for other in workspace.layers_of(entry.document)
        if other.source == entry.id and not (other.member or other.adjudicates) and other.continues
    ]
    if copies:
        return main_layer(copies).id
    return workspace.start_layer(entry.id, first_state, mode=MANUAL)
