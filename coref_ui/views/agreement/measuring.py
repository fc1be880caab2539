"""Choosing annotations, and how far they agree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from coref_core.agreement import adjudication
from coref_core.agreement.measures import Agreement, measure
from coref_core.data.display import counted, shortened
from coref_core.errors import CorefError
from coref_core.formats.io.archive import paired
from coref_core.support.job import Job
from coref_core.workspace import Entry, Workspace
from coref_ui.render import agreement as tables
from coref_ui.render.nodes import figure, node
from coref_ui.render.table import Table
from coref_ui.render.table_markup import as_nodes
from coref_ui.samples import stored_layer
from coref_ui.shell import inputs, jobs, markup, session
from coref_ui.views.agreement import views
from coref_ui.widgets import corpora, table_downloads, uploads
from coref_ui.widgets.corpora import Corpus

_UPLOAD = "annotations"
_WORST, _MOST_WARNINGS, _MOST_ROWS = 12, 3, 60


@dataclass(frozen=True)
class _Measured:
    """An agreement with its tables."""

    agreement: Agreement
    tables: list[Table]


@dataclass
class _State:
    """The authors of the chosen annotations, or None for the uploads or else the assigned."""

    chosen: list[str] | None = None
    tries_models: bool = False
    confusion: tuple[str, str, str] | None = None
    problems: list[str] = field(default_factory=list)


def show(workspace: Workspace) -> None:
    """The agreement's figures, warnings and tables."""
    with st.sidebar:
        chosen = _choose(workspace)
    if len(chosen) < 2:
        markup.message(
            "Choose or upload two or more annotations of the same texts in the sidebar: "
            "one for each annotator."
        )
        st.button("Try it: two models annotate the samples", on_click=_try_models)
        return

    def work(job: Job) -> _Measured:
        job.checkpoint("Measuring agreement", 0)
        found = measure({name: corpus.documents() for name, corpus in chosen.items()})
        job.checkpoint("Finding the disputed entities", 0.5)
        return _Measured(
            found, [tables.pairs(found), tables.documents(found), tables.entities(found, _WORST)]
        )

    measured = jobs.result_of("agreement", tuple(chosen.values()), work)
    agreement = measured.agreement
    left, right = st.columns(2, vertical_alignment="center")
    with left:
        _figures(agreement)
    with right:
        _offer_adjudication(workspace, agreement, chosen)
    unfinished = [
        f"{entry.name} on {entry.document_name}"
        for entry in workspace.entries()
        if entry.member and entry.name in chosen and not entry.finished
    ]
    if unfinished:
        markup.message(f"Not finished: {shortened(', '.join(unfinished), 200)}.", "warning")
    for warning in agreement.warnings[:_MOST_WARNINGS]:
        markup.message(warning, "warning")
    if (more := len(agreement.warnings) - _MOST_WARNINGS) > 0:
        st.caption(f"And {counted(more, 'more warning')}. `corefscope agree` lists all.")
    sides = {"annotators": ", ".join(chosen)}
    pairs, *worst = measured.tables
    _draw(pairs, sides, _WORST)
    if agreement.attributes:
        _draw(tables.attributes(agreement), sides)
        confusion = _chosen_confusion(agreement)
        with st.container(width=max(480, 100 * len(confusion.header))):
            _draw(confusion, sides)
    if agreement.links:
        _draw(tables.links(agreement), sides)
    for place, table in zip(st.columns(2, gap="medium"), worst, strict=True):
        with place:
            _draw(table, sides, _WORST)


def _draw(table: Table, sides: dict[str, str], most_rows: int = _MOST_ROWS) -> None:
    markup.cards(f"table_{table.name}", *as_nodes(table, most_rows=most_rows))
    table_downloads.offer(table, sides)


def _chosen_confusion(agreement: Agreement) -> Table:
    """The choice of an attribute and a pair of annotators. At first it is the worst."""
    state = session.part(_State)
    found = {(a.name, p.first, p.second): p for a in agreement.attributes for p in a.pairs}
    state.confusion = inputs.select(
        "agreement_confusion",
        "Confusion table",
        found,
        state.confusion
        if state.confusion in found
        else min(found, key=lambda k: found[k].observed),
        format_func=lambda key: f"{key[0]}: {key[1]} and {key[2]}",
        width=420,
    )
    return tables.confusion(state.confusion[0], found[state.confusion])


def _choose(workspace: Workspace) -> dict[str, Corpus]:
    """The sidebar's choice of annotations, by the name that each annotator goes by."""
    state = session.part(_State)
    if files := uploads.waiting(_UPLOAD):
        _take(workspace, files)
    uploaded = corpora.uploaded(workspace, workspace.analyses.of_agreement())
    known = corpora.available(workspace, uploaded)
    del known[corpora.SAMPLES.name]
    examples = corpora.RESOLVED_SAMPLES if state.tries_models else ()
    known = {corpus.author: corpus for corpus in (*examples, *reversed(known.values()))}
    assigned = list(dict.fromkeys(entry.name for entry in workspace.entries() if entry.member))
    usual = [corpus.author for corpus in uploaded] or assigned
    wanted = [name for name in (usual if state.chosen is None else state.chosen) if name in known]
    names = inputs.multiselect(
        "agreement_annotations",
        "Annotations",
        sorted(known),
        wanted,
        placeholder="Layers or uploads",
    )
    if names != wanted:
        state.chosen = names
    st.file_uploader(
        f"Or upload a file{uploads.or_a_zip()} for each annotator",
        accept_multiple_files=True,
        key=uploads.key(_UPLOAD),
    )
    ways = "Upload them as one zip, or import" if uploads.or_a_zip() else "Import"
    st.caption(
        f"Several files for one annotator? {ways} them in the Library as a layer with that "
        "person's name."
    )
    if unused := [corpus.name for corpus in uploaded if corpus.author not in names]:
        label = f"Remove {counted(len(unused), 'upload')} not in use"
        if st.button(label, help="Uploads stay in the workspace until you remove them."):
            for name in unused:
                workspace.analyses.remove_corpus(workspace.analyses.create_for_agreement(), name)
            st.rerun()
    for problem in state.problems:
        markup.message(problem, "error")
    state.problems = []
    return {name: known[name] for name in names}


def _take(workspace: Workspace, files: list[tuple[str, bytes]]) -> None:
    """Store each file, with any that belong to it, as one annotator's work."""
    state, analyses = session.part(_State), workspace.analyses
    earlier = [corpus.author for corpus in corpora.uploaded(workspace, analyses.of_agreement())]
    authors, problems = [], []
    for file in paired(files):
        try:
            corpora.read_upload(workspace, [file])
            names = [corpora.name_for([file])]
            authors.append(analyses.upload(analyses.create_for_agreement(), names, [file]))
        except CorefError as error:
            problems.append(str(error))
    # Assigned layers that were chosen by default are seldom of the same texts.
    kept = earlier if state.chosen is None else state.chosen
    state.chosen, state.problems = list(dict.fromkeys([*kept, *authors])), problems
    uploads.empty(_UPLOAD)


def _figures(agreement: Agreement) -> None:
    mentions = sum(len(votes.items) for votes in agreement.votes)
    differing = sum(len(votes.differing) for votes in agreement.votes)
    figures = (
        figure(
            tables.alpha_of(agreement),
            "alpha",
            "Krippendorff's alpha with the MASI distance: 1 is full agreement and 0 is chance. "
            "It is strict, as one extra mention makes a whole entity differ.",
        ),
        figure(f"{differing:,}", f"of {mentions:,} mentions differ", "In span or in antecedent."),
    )
    markup.cards("summary", node("div", *figures, style="figures"))


def _try_models() -> None:
    state = session.part(_State)
    state.chosen, state.tries_models = [corpus.author for corpus in corpora.RESOLVED_SAMPLES], True


def _offer_adjudication(
    workspace: Workspace, agreement: Agreement, chosen: dict[str, Corpus]
) -> None:
    """The choice of a document, and the button that begins or continues its adjudication."""
    panels = agreement.panels
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        place = st.selectbox(
            "Document to adjudicate",
            sorted(range(len(panels)), key=agreement.by_document.__getitem__),
            format_func=lambda place: f"{place + 1}. {panels[place].text.id}",
            label_visibility="collapsed",
        )
        pressed = st.button("Adjudicate", type="primary")
    if not pressed:
        return
    panel = panels[place]

    def start() -> None:
        text = stored_layer(workspace, chosen[panel.host].opened(panel.places[panel.host], False))
        views.adjudicate(adjudication.start(workspace, text, agreement.votes[place]))
        st.rerun()

    names = {document.id for document in panel.documents.values()}
    if begun := [e for e in workspace.entries() if e.adjudicates and e.document_name in names]:
        _offer_to_continue(begun, start)
    else:
        start()


@st.dialog("This text has an adjudication already")
def _offer_to_continue(begun: Sequence[Entry], start: Callable[[], None]) -> None:
    for entry in begun:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            if st.button("Continue", key=f"continue_{entry.id}", type="primary"):
                views.adjudicate(entry.id)
                st.rerun()
            facts = f"{entry.status}, {counted(entry.edits, 'edit')}"
            markup.message(f"“{entry.name}”: {facts}.", "quiet")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        if st.button("Start another"):
            try:
                start()
            except CorefError as error:
                markup.message(str(error), "error")
        st.caption("From the annotations as they are now, with no decision made.")
