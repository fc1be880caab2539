"""The menu that exports layers."""

from collections.abc import Sequence

import streamlit as st

from coref_core import formats
from coref_core.display import counted
from coref_core.formats.output import as_one_file, file_stem
from coref_core.workspace import Entry, Workspace, export
from coref_ui import markup

_OWN = "own"
_WARNINGS_SHOWN = 5


def menu(workspace: Workspace, entries: Sequence[Entry], label: str) -> None:
    """The files are made when the menu opens, so they hold every edit so far."""
    popover = st.popover(
        label, icon=":material/download:", key="export", on_change="rerun", disabled=not entries
    )
    if not popover.open or not entries:
        return
    with popover:
        labels = {_OWN: "The format it came in"} | {
            name: f.label for name, f in formats.WRITABLE.items()
        }
        format = formats.WRITABLE.get(
            st.radio("Format", list(labels), format_func=labels.__getitem__, horizontal=True)
        )
        warnings: list[str] = []
        with st.spinner("Writing"):
            files = export.separate_files(workspace, entries, format, warnings)
        name, data = as_one_file(
            files, file_stem(entries[0].document_name) if len(entries) == 1 else "corefscope"
        )
        kind = f" as {format.label}" if format else ""
        markup.message(f"{counted(len(entries), 'document')}{kind}, in {name}", "quiet")
        st.download_button(
            "Download", data, name, type="primary", on_click="ignore", width="stretch"
        )
        for warning in warnings[:_WARNINGS_SHOWN]:
            markup.message(warning, "warning")
        if len(warnings) > _WARNINGS_SHOWN:
            st.caption(
                f"And {len(warnings) - _WARNINGS_SHOWN:,} more. `corefscope export` lists all."
            )
