"""The lead's view of the team: who has which document, and how far they are."""

from collections.abc import Sequence

import streamlit as st

from coref_core.display import counted
from coref_core.document import Document
from coref_core.job import Job
from coref_core.resolver import Pipeline
from coref_core.scoring.model import SHIPPED
from coref_core.settings import Settings
from coref_core.workspace import Entry, Workspace, bare
from coref_core.workspace.team import Member
from coref_ui import markup, runner, table_downloads
from coref_ui.annotate.panel import ASSISTED, MANUAL
from coref_ui.library.shelf import status_of
from coref_ui.report.drawing import drawn
from coref_ui.report.table import Table

_NOTHING, _MENTIONS, _MODEL = "The bare text", "The file's mentions", "The model's suggestions"
_MOST_ROWS = 200


def show(workspace: Workspace) -> None:
    members = [member for member in workspace.team() if not member.lead]
    if not members:
        markup.message(
            "There are no annotators yet. Add each on the command line with “corefscope team add "
            "NAME”, and share the server with --host."
        )
        return
    entries = workspace.entries()
    assigned = [entry for entry in entries if entry.member]
    left, right = st.columns([3, 2], gap="large")
    with right:
        _assign(workspace, entries, [member for member in members if member.active])
        _withdraw(workspace, [entry for entry in assigned if not entry.revision])
    with left:
        for table in (_by_member(members, assigned), _by_assignment(assigned)):
            markup.cards(f"table_{table.name}", *drawn(table, most_rows=_MOST_ROWS))
            table_downloads.offer(table, {})


def _status(entry: Entry) -> str:
    return status_of(entry) if entry.revision else "not started"


def _by_member(members: Sequence[Member], assigned: Sequence[Entry]) -> Table:
    rows: list[list[str | int]] = []
    for member in members:
        own = [entry for entry in assigned if entry.member == member.id]
        finished = sum(_status(entry) == "reviewed" for entry in own)
        name = member.name + " (revoked)" * (not member.active)
        rows.append(
            [name, len(own), finished, sum(e.reviewed for e in own), sum(e.mentions for e in own)]
        )
    return Table(
        "team", "Progress", ("Annotator", "Documents", "Finished", "Reviewed", "Mentions"), rows
    )


def _by_assignment(assigned: Sequence[Entry]) -> Table:
    return Table(
        "assignments",
        "Assignments",
        ("Document", "Annotator", "Status", "Reviewed", "Mentions", "Edits"),
        [
            [e.document_name, e.name, _status(e), e.reviewed, e.mentions, e.revision]
            for e in assigned
        ],
    )


def _assign(workspace: Workspace, entries: Sequence[Entry], members: Sequence[Member]) -> None:
    state = st.session_state
    texts: dict[int, Entry] = {}
    for entry in entries:
        texts.setdefault(entry.document, entry)
    if not texts:
        markup.message("Import documents in the Library, then assign them here.")
        return
    with st.form("assign"):
        chosen = st.multiselect(
            "Documents",
            list(texts.values()),
            format_func=lambda entry: f"{entry.document_name} ({entry.document})",
        )
        annotators = st.multiselect("Annotators", members, format_func=lambda member: member.name)
        start = st.radio(
            "They start from",
            (_NOTHING, _MENTIONS, _MODEL),
            help="Annotators never see the file's entities, or each other's work.",
        )
        model = st.selectbox("Model", list(SHIPPED))
        if st.form_submit_button("Assign", type="primary"):
            taken = {(entry.document, entry.member) for entry in entries}
            todo = {e: [m for m in annotators if (e.document, m.id) not in taken] for e in chosen}
            state.assigning = object(), todo, start, model
    if "assigning" in state:
        key, todo, start, model = state.assigning
        count = runner.result_of(
            "assign", key, lambda job: _make(workspace, todo, start, model, job)
        )
        del state.assigning
        state.assigned = count
        st.rerun()
    if (count := state.pop("assigned", None)) is not None:
        hint = "" if count else " Choose documents, and annotators who do not have them yet."
        markup.message(f"Made {counted(count, 'assignment')}.{hint}")


def _make(
    workspace: Workspace, todo: dict[Entry, list[Member]], start: str, model: str, job: Job
) -> int:
    made = 0
    for done, (entry, members) in enumerate(todo.items()):
        job.checkpoint("Assigning", done / len(todo))
        # After a stop and a new start, some are there already.
        taken = {e.member for e in workspace.entries() if e.document == entry.document}
        if members := [member for member in members if member.id not in taken]:
            first = _first_state(workspace.imported(entry.id), start, model, job)
            mode = ASSISTED if start == _MODEL else MANUAL
            for member in members:
                workspace.start_layer(
                    entry.id, first, mode=mode, model=model, name=member.name, member=member.id
                )
                made += 1
    return made


def _first_state(document: Document, start: str, model: str, job: Job) -> Document:
    if start == _MODEL:
        settings = Settings().updated(model=model)
        return Pipeline(bare(document), settings, job=Job(stop=job.stop)).run().document()
    return bare(document, mentions=start == _MENTIONS)


def _withdraw(workspace: Workspace, untouched: Sequence[Entry]) -> None:
    if untouched:
        with st.expander("Withdraw assignments that have no edits"):
            chosen = st.multiselect(
                "Assignments",
                untouched,
                format_func=lambda e: f"{e.document_name} · {e.name} ({e.id})",
            )
            if st.button("Withdraw", disabled=not chosen):
                for entry in chosen:
                    workspace.withdraw(entry.id)
                st.rerun()
