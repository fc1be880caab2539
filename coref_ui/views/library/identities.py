"""The Library's list of corpus-wide ids, with the documents in which each occurs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from coref_core.data.display import counted, shortened
from coref_core.data.document import IDENTITY
from coref_core.formats.records.spreadsheet import inert
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.main_layer import by_document, main_layer, main_layers
from coref_ui.shell import inputs, markup, selection, session
from coref_ui.widgets import documents

_MOST_ROWS = 1000


@dataclass
class _State:
    """What narrows the list, and the layer that is chosen for opening."""

    search: str = ""
    layer: int | None = None


def show(workspace: Workspace) -> None:
    """Show the entities with an id across documents, if any layer has one."""
    with st.spinner("Looking for ids across documents"):
        found = workspace.identities.layers()
    if not found:
        return
    entries, state = {entry.id: entry for entry in workspace.entries()}, session.part(_State)
    st.subheader("Entities across documents", anchor=False)
    state.search = inputs.text(
        "identity_search",
        "Find an id",
        state.search,
        placeholder=f"Find among {counted(len(found), 'id')}",
        label_visibility="collapsed",
    )
    words = state.search.casefold().split()
    places = {
        identity: by_document(entries[id] for id in layers if id in entries)
        for identity, layers in found.items()
        if all(word in identity.casefold() for word in words)
    }
    ids = sorted(filter(places.get, places), key=lambda id: (-len(places[id]), id.casefold()))
    if not ids:
        markup.message("No id matches.")
        return
    if len(ids) > _MOST_ROWS:
        st.caption(f"These are the {_MOST_ROWS:,} in most documents. The search finds the others.")
    if (chosen := _table({id: places[id] for id in ids[:_MOST_ROWS]})) is None:
        st.caption("Tick an id to open a document at its first mention.")
        return
    main = set(main_layers(entries.values()))
    layers = [
        next(iter(main & set(users)), None) or main_layer(users)
        for users in places[chosen].values()
    ]
    _opener(workspace, chosen, layers)


def _table(places: dict[str, dict[int, list[Entry]]]) -> str | None:
    """Draws the table, and gives the id that is ticked."""
    names = [[layers[0].document_name for layers in found.values()] for found in places.values()]
    table = {
        "Id": list(map(inert, places)),
        "Documents": list(map(len, names)),
        "Occurs in": [inert(shortened(", ".join(row), 300)) for row in names],
    }
    picked = st.dataframe(
        pd.DataFrame(table),
        hide_index=True,
        height=250 if len(places) > 6 else "content",
        key=f"identities_{hash(tuple(places))}",
        on_select="rerun",
        selection_mode="single-row",
        column_config={
            "Id": st.column_config.TextColumn(width="medium"),
            "Documents": st.column_config.NumberColumn(width=90),
            "Occurs in": st.column_config.TextColumn(width="large"),
        },
    )
    return next((list(places)[row] for row in picked["selection"]["rows"]), None)


def _opener(workspace: Workspace, identity: str, layers: Sequence[Entry]) -> None:
    state, entries = session.part(_State), {entry.id: entry for entry in layers}
    labels = {entry.id: f"{entry.document_name} · {entry.name}" for entry in layers}
    # A select box tells its options by their labels, and two documents may have one name.
    counts = Counter(labels.values())
    labels = {id: f"{text} ({id})" if counts[text] > 1 else text for id, text in labels.items()}
    with st.container(horizontal=True, vertical_alignment="bottom", key="identity_places"):
        state.layer = id = inputs.select(
            "identity_layer",
            "Where it occurs",
            entries,
            state.layer,
            format_func=labels.__getitem__,
        )
        if st.button("Go to it", type="primary"):
            mentions = workspace.document(id).mentions
            ids = [mention.id for mention in mentions if (IDENTITY, identity) in mention.attributes]
            documents.switch_to(id)
            selection.carry(str(id), ids[:1])
            page = "2_Annotate" if workspace.can_edit(entries[id]) else "1_Inspect"
            st.switch_page(f"pages/{page}.py")
