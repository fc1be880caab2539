"""Reading the workspace's layers, to propose a scheme or to list what the scheme leaves out."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats.records.spreadsheet import inert
from coref_core.schemes.usage import Usage
from coref_core.support.job import Job, StoppedError
from coref_core.workspace import Workspace
from coref_core.workspace.entries import MissingLayerError
from coref_ui.shell import jobs, markup, session

_PROPOSAL, _UNLISTED = "proposal", "unlisted"


@dataclass
class _State:
    """An id for each reading that has been asked for, and what the last one of all layers found."""

    requests: dict[str, str] = field(default_factory=dict)
    usage: Usage | None = None


def ask_for_proposal() -> None:
    session.part(_State).requests[_PROPOSAL] = uuid.uuid4().hex


def ask_for_unlisted() -> None:
    state = session.part(_State)
    state.requests[_UNLISTED], state.usage = uuid.uuid4().hex, None


def for_proposal(workspace: Workspace) -> Usage | None:
    """What the imported layers hold, once after each `ask_for_proposal`."""
    return _awaited(workspace, _PROPOSAL)


def show_unlisted(workspace: Workspace) -> None:
    state = session.part(_State)
    with st.container(key="scheme_unlisted"):
        state.usage = _awaited(workspace, _UNLISTED) or state.usage
        if state.usage is None:
            return
        found = state.usage.unlisted(workspace.scheme.read())
        if not found:
            markup.message("The saved scheme lists every value and link in use.")
            return
        markup.message(
            "The saved scheme does not list these. They stay in their layers and in exports.",
            "warning",
        )
        table = {
            "In use": [f"{item.what} {item.name}" for item in found],
            "Value or label": [inert(item.value) or "(any)" for item in found],
            "Uses in all layers": [item.uses for item in found],
        }
        st.dataframe(
            pd.DataFrame(table), hide_index=True, height=250 if len(found) > 6 else "content"
        )


def _awaited(workspace: Workspace, purpose: str) -> Usage | None:
    requests, usage = session.part(_State).requests, None
    if purpose not in requests:
        return None
    try:
        usage = jobs.result_of(
            f"scheme_{purpose}",
            requests[purpose],
            lambda job: Usage(_documents(workspace, job, only_imported=purpose == _PROPOSAL)),
            retry=False,
        )
    except StoppedError:
        markup.message("Reading the documents was stopped.")
    except CorefError as error:
        markup.message(str(error), "error")
    del requests[purpose]
    return usage


def _documents(workspace: Workspace, job: Job, *, only_imported: bool) -> Iterator[Document]:
    entries = [e for e in workspace.entries() if e.mentions and not (only_imported and e.source)]
    for done, entry in enumerate(entries):
        job.checkpoint("Reading the documents", done / len(entries))
        try:
            yield workspace.document(entry.id)
        except MissingLayerError:  # Deleted meanwhile, in another tab.
            continue
