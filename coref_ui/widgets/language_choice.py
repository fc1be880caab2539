"""The box that shows a document's language, and overrides the one that was told from its text."""

from dataclasses import replace

import streamlit as st

from coref_core.lang import language_names
from coref_core.lang.telling import language_of
from coref_core.workspace import Entry, Workspace
from coref_ui.samples import samples, stored_layer
from coref_ui.shell import inputs, session

_HELP = (
    "It decides the model, the rules and how quotations are read, for all layers of this document. "
    "Tokens stay as they were imported."
)


def select_box(workspace: Workspace, key: str, entry: Entry | None, *, may_change: bool) -> None:
    """For the layer or sample with this key. A sample is copied when its language is changed."""
    document = workspace.imported(entry.id) if entry else samples()[key].document
    told = language_of(replace(document, language="") if document.language else document)
    given = entry.language if entry else ""
    names = {"": f"{told.name} (detected)"} | language_names()
    names.setdefault(given, given)  # Its plug-in may be gone.
    chosen = inputs.select(
        inputs.stored(f"language_{entry.document if entry else key}"),
        "Language",
        names,
        given,
        format_func=names.__getitem__,
        help=_HELP,
        disabled=not may_change,
    )
    if chosen != given:
        layer = stored_layer(workspace, key)
        workspace.layers.set_language(layer, chosen)
        session.current().document = str(layer)
        st.rerun()
