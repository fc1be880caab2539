"""The lead's view of the team: who has which document, and how far they are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from coref_core.data.display import counted
from coref_core.editing.assignments import Start, assign
from coref_core.scorers.model import SHIPPED
from coref_core.support.job import Job
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.main_layer import main_layers
from coref_core.workspace.team import Member
from coref_ui.render.table import Table
from coref_ui.render.table_markup import as_nodes
from coref_ui.shell import jobs, markup, session
from coref_ui.widgets import table_downloads

_STARTS: dict[str, Start] = {
    "The bare text": "text",
    "The file's mentions": "mentions",
    "The model's suggestions": "model",
}
_MOST_ROWS = 200


@dataclass
class _State:
    """The assigning that is under way, and how many assignments it made, until that is shown."""

    work: Callable[[Job], int] | None = None
    made: int | None = None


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
            markup.cards(f"table_{table.name}", *as_nodes(table, most_rows=_MOST_ROWS))
            table_downloads.offer(table, {})


def _by_member(members: Sequence[Member], assigned: Sequence[Entry]) -> Table:
    rows: list[list[str | int]] = []
    for member in members:
        layers = [entry for entry in assigned if entry.member == member.id]
        finished = sum(entry.finished for entry in layers)
        name = member.name + (" (revoked)" if not member.active else "")
        reviewed, mentions = sum(e.reviewed for e in layers), sum(e.mentions for e in layers)
        rows.append([name, len(layers), finished, reviewed, mentions])
    return Table(
        "team", "Progress", ("Annotator", "Documents", "Finished", "Reviewed", "Mentions"), rows
    )


def _by_assignment(assigned: Sequence[Entry]) -> Table:
    return Table(
        "assignments",
        "Assignments",
        ("Document", "Annotator", "Status", "Reviewed", "Mentions", "Edits"),
        [[e.document_name, e.name, e.status, e.reviewed, e.mentions, e.edits] for e in assigned],
    )


def _assign(workspace: Workspace, entries: Sequence[Entry], members: Sequence[Member]) -> None:
    """The form for new assignments, and the wait for them."""
    state = session.part(_State)
    # The import with mentions, if there is one, as the annotators may start from those.
    texts = main_layers(entry._replace(chosen=False) for entry in entries if not entry.source)
    # A layer of the lead's own may have better tokens, sentences or mentions.
    texts += [entry for entry in entries if entry.edits and not entry.member]
    if not texts:
        markup.message("Import documents in the Library, then assign them here.")
        return
    with st.form("assign"):
        chosen = st.multiselect("Documents", texts, format_func=_label)
        annotators = st.multiselect("Annotators", members, format_func=lambda member: member.name)
        start = st.radio(
            "They start from",
            list(_STARTS),
            help="They never see the file's entities, attributes or links, or each other's work.",
        )
        model = st.selectbox("Model", list(SHIPPED))
        if st.form_submit_button("Assign", type="primary"):
            state.work = partial(assign, workspace, chosen, annotators, _STARTS[start], model)
    if state.work:
        state.made, state.work = jobs.result_of("assign", state.work, state.work), None
        st.rerun()
    count, state.made = state.made, None
    if count is not None:
        hint = "" if count else " Choose documents, and annotators who do not have them yet."
        markup.message(f"Made {counted(count, 'assignment')}.{hint}")


def _label(entry: Entry) -> str:
    return f"{entry.document_name} ({entry.document})" + (
        f" · {entry.name}" if entry.source else ""
    )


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
                    workspace.layers.withdraw(entry.id)
                st.rerun()
