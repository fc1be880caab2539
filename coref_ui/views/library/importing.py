"""The Library's sidebar: files in, and a backup out."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePosixPath

import streamlit as st

from coref_core import formats
from coref_core.data.display import counted
from coref_core.errors import CorefError
from coref_core.formats.io.archive import is_stray, is_unrelated, passed_over
from coref_core.formats.reading import OPTIONS
from coref_core.workspace import Workspace
from coref_core.workspace.layers import LONGEST_NAME
from coref_ui.shell import markup, session
from coref_ui.widgets import uploads


@dataclass
class _ImportReport:
    """How many documents an import added and found already there, and what it has to say."""

    added: int = 0
    repeats: int = 0
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class _State:
    """The outcome of an import, until it has been shown."""

    outcome: _ImportReport = field(default_factory=_ImportReport)


def controls(workspace: Workspace) -> None:
    """The fields for importing, and the backup. Files that wait in a field are imported first."""
    if not workspace.leads():
        return
    for kind in ("files", "folder"):
        if files := uploads.waiting(kind):
            session.part(_State).outcome = _import(workspace, files, is_folder=kind == "folder")
            uploads.empty(kind)
    st.file_uploader(
        f"Import files{uploads.or_a_zip()}",
        accept_multiple_files=True,
        help=f"{', '.join(format.label for format in formats.FORMATS.values())}. "
        "Choose a document's files together, such as brat's .ann and .txt.",
        key=uploads.key("files"),
    )
    st.file_uploader(
        "Import a folder", accept_multiple_files="directory", key=uploads.key("folder")
    )
    st.text_input(
        "Import as the layer",
        key="import_layer",
        placeholder="imported",
        max_chars=LONGEST_NAME,
        help="Name it before you import, for instance after the annotator who made the files.",
    )
    _options()
    if workspace.quota:
        return
    st.download_button(
        "Back up the workspace",
        workspace.backup,
        f"corefscope-{date.today()}.sqlite",
        on_click="ignore",
        width="stretch",
        help="One file with every document and edit. To restore it, put it in an empty folder "
        "as workspace.sqlite and start with --workspace.",
    )


def _options() -> None:
    chosen = sum(map(bool, _reading_values().values()))
    with st.expander("Import options"):
        st.caption("For a file that is ambiguous. Set them first, then import it.")
        st.selectbox(
            "Format",
            list(formats.FORMATS),
            None,
            lambda name: formats.FORMATS[name].label,
            key="reading_format",
            placeholder="Detect",
        )
        for name, (label, help, choices) in OPTIONS.items():
            key = f"reading_{name}"
            if choices:
                st.selectbox(label, choices, None, key=key, help=help, placeholder="Detect")
            else:
                st.text_input(label, key=key, help=help, placeholder="Detect")
    if chosen:
        st.caption(f"Imports use {counted(chosen, 'option')}.")


def _reading_values() -> dict[str, str]:
    """The import options. They last only as long as the page, or they would meet other files."""
    return {name: session.widget_value(f"reading_{name}") or "" for name in ("format", *OPTIONS)}


def _reading() -> str:
    values = _reading_values()
    options = (
        f"{name}={'+'.join(map(str.strip, values[name].split(',')))}"
        for name in OPTIONS
        if values[name].strip()
    )
    return ",".join([values["format"], *options])


def _import(
    workspace: Workspace, files: list[tuple[str, bytes]], *, is_folder: bool
) -> _ImportReport:
    warnings: list[str] = []
    if is_folder:
        opening = dict(files).__getitem__
        unrelated = {
            name
            for name, _ in files
            if is_stray(PurePosixPath(name).parts) or is_unrelated(name, opening)
        }
        files = sorted(file for file in files if file[0] not in unrelated)
        warnings += passed_over(unrelated)
    layer = " ".join(session.widget_value("import_layer", "").split())
    new = repeats = 0
    try:
        known = {entry.id for entry in workspace.entries()}
        added, faults = workspace.add_all(files, _reading(), layer, warnings)
        documents = {entry.id: entry.document for entry in workspace.entries()}
        new, repeats = (
            len({documents[id] for id in ids}) for ids in ({*added} - known, {*added} & known)
        )
    except CorefError as error:
        faults = [str(error)]
    return _ImportReport(new, repeats, list(dict.fromkeys(faults)), list(dict.fromkeys(warnings)))


def report() -> None:
    state = session.part(_State)
    outcome, state.outcome = state.outcome, _ImportReport()
    with st.container(key="imported"):
        if outcome.added or outcome.repeats:
            already = f" Here already: {outcome.repeats:,}." if outcome.repeats else ""
            markup.message(f"Imported {counted(outcome.added, 'document')}.{already}")
        markup.messages(outcome.faults, "error", "more file", " that could not be read")
        markup.messages(outcome.warnings, "warning", "more warning")
