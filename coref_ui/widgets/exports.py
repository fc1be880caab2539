"""The menu that exports layers."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from coref_core import formats
from coref_core.data.display import counted
from coref_core.formats.base import Format
from coref_core.formats.io.output import as_one_file, file_stem
from coref_core.workspace import Entry, Workspace, export
from coref_ui.render.resolved import RESOLVED
from coref_ui.shell import markup, session

_OWN = "own"
_LINES_SHOWN = 5


@dataclass
class _State:
    """The name of the layers that were picked since the menu opened."""

    layer: str | None = None


def menu(workspace: Workspace, entries: Sequence[Entry], label: str, default: str = "") -> None:
    """Exports `entries`, or the layers of another name in their documents.

    `default` says what the entries are, if they have no one name.
    """
    popover = st.popover(
        label, icon=":material/download:", key="export", on_change="rerun", disabled=not entries
    )
    if not popover.open or not entries:
        session.part(_State).layer = None
        return
    with popover:
        documents = {entry.document for entry in entries}
        layers = [entry for entry in workspace.entries() if entry.document in documents]
        entries = _choose_layers(entries, layers, default)
        offered = {**formats.WRITABLE, RESOLVED.name: RESOLVED}
        labels = {_OWN: "The format it came in"} | {name: f.label for name, f in offered.items()}
        format = offered.get(
            st.radio("Format", list(labels), format_func=labels.__getitem__, horizontal=True)
        )
        warnings = export.left_out(entries, layers)
        with st.spinner("Writing"):
            name, _ = _file(workspace, entries, format, warnings)
        kind = f" as {format.label}" if format else ""
        markup.message(f"{counted(len(entries), 'document')}{kind}, in {name}", "quiet")
        _list(export.summary(entries), "quiet")
        st.download_button(
            "Download",
            # Written again at the click, so that it holds the edits made since the menu opened.
            lambda: _file(workspace, entries, format, [])[1],
            name,
            key="download_export",
            type="primary",
            on_click="ignore",
            width="stretch",
        )
        _list(warnings, "warning")


def _choose_layers(entries: Sequence[Entry], layers: list[Entry], default: str) -> list[Entry]:
    """The layers to export, as they are now: the page may predate the latest edits."""
    names = list(dict.fromkeys(entry.name for entry in layers))
    state = session.part(_State)
    name = ("" if default else entries[0].name) if state.layer is None else state.layer

    def pick(picked: str) -> None:
        state.layer = picked

    if len(names) > 1:
        options = ({"": default} if default else {}) | {name: name for name in names}
        markup.chips("export_layers", "Layer", options, name, pick)
    ids = {entry.id for entry in entries}
    return export.chosen_layers(layers, name) if name else [e for e in layers if e.id in ids]


def _file(
    workspace: Workspace, entries: Sequence[Entry], format: Format | None, warnings: list[str]
) -> tuple[str, bytes]:
    stem = file_stem(entries[0].document_name) if len(entries) == 1 else "corefscope"
    return as_one_file(export.separate_files(workspace, entries, format, warnings), stem)


def _list(lines: Sequence[str], kind: str) -> None:
    for line in lines[:_LINES_SHOWN]:
        markup.message(line, kind)
    if len(lines) > _LINES_SHOWN:
        st.caption(f"And {len(lines) - _LINES_SHOWN:,} more. `corefscope export` lists all.")
