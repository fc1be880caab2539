"""The sidebar's buttons for the tables, the network and the cast file."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from coref_core.entities import network, tables
from coref_core.entities.cast import Cast
from coref_core.entities.cast_file import cast_file_of
from coref_core.formats.io.output import file_stem, to_bytes
from coref_core.lang.en import ENGLISH
from coref_ui.render.resolved import RESOLVED
from coref_ui.views.entities.sessions import Editing, Reading


def show(shown: Editing | Reading) -> None:
    """Each file is written at the click, so that it holds the latest edit."""
    with shown.lock:
        cast = shown.current_cast()

    def offer(label: str, ending: str, write: Callable[[Cast], bytes], help: str = "") -> None:
        def content() -> bytes:
            with shown.lock:
                return write(shown.current_cast())

        name = f"{file_stem(cast.source.id)}-{ending}"
        st.download_button(
            label, content, name, help=help or None, on_click="ignore", type="tertiary"
        )

    with st.expander("Download", expanded=True), st.container(gap=None, key="take_away"):
        for name in tables.TABLES:
            if name != "quotations" or cast.analysed.informed:
                offer(f"Table of {name} (CSV)", f"{name}.csv", partial(_table, name))
        offer("Who appears with whom (GEXF)", "appears.gexf", partial(_network, network.APPEARS))
        if cast.analysed.informed:
            offer("Who speaks to whom (GEXF)", "speaks.gexf", partial(_network, network.SPEAKS))
        if cast.analysed.informed and cast.analysed.language is ENGLISH:
            offer("Resolved text", "resolved.txt", _resolved, "With names for its pronouns.")
        if isinstance(shown, Editing):
            about = "The names that you have split off, merged, renamed or confirmed."
            offer("Cast file of your corrections", "cast.csv", cast_file_of, about)
        about = "Every name that only one entity has, whether or not you have checked it."
        offer("Cast file of all names", "names.csv", partial(cast_file_of, everyone=True), about)


def _table(name: str, cast: Cast) -> bytes:
    return tables.table_of([cast], name)


def _resolved(cast: Cast) -> bytes:
    return to_bytes([cast.layer.document(cast.source, is_revised=True)], RESOLVED)[0]


def _network(link: str, cast: Cast) -> bytes:
    return network.as_gexf([cast], link)
