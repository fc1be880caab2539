"""The Weights tab: a table and a heat map of the scored pairs."""

from collections.abc import Sequence
from functools import partial

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from coref_core.display import shortened
from coref_core.explain import why
from coref_core.graph import Ints, as_pairs
from coref_ui import markup, selection
from coref_ui.inspect.view import View

_MOST_ROWS = 20_000
_MAP_MENTIONS = 26
_HEIGHT = 470


def show(view: View) -> None:
    if not len(view.run.graph.pairs):
        markup.message("No pair has a score. That takes at least two mentions.")
        return
    with st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    ):
        kind = st.segmented_control(
            "Shown as",
            ["Table", "Heat map"],
            default="Table",
            required=True,
            key="weights_as",
            persist_state="session",
            label_visibility="collapsed",
        )
        narrow = kind == "Table" and st.toggle(
            "Only the selection's pairs", True, key="only_selection", persist_state="session"
        )
    anchor, selected = selection.anchor(view.run.places), selection.places(view.run.places)
    if kind == "Table":
        _table(
            view,
            sorted({*anchor} if set(anchor) & set(selected) and len(selected) == 2 else selected)
            if narrow
            else [],
            selected,
        )
    else:
        _heat_map(view, anchor, selected)


def frame(view: View, edges: Ints) -> pd.DataFrame:
    run = view.run
    pairs = run.graph.pairs[edges]
    # Each starts with its number, so that it is unique and no spreadsheet takes it for a formula.
    names = {
        place: f"{place + 1} · {shortened(run.text(place), 24)}"
        for place in np.unique(pairs).tolist()
    }
    return pd.DataFrame(
        {
            "Antecedent": [names[place] for place in pairs[:, 0].tolist()],
            "Mention": [names[place] for place in pairs[:, 1].tolist()],
            "Score": run.graph.scores[edges],
            "Weight": run.problem.weights[edges],
            "State": why.edge_states(run, edges),
        }
    )


def _table(view: View, places: Sequence[int], selected: Sequence[int]) -> None:
    graph = view.run.graph
    edges = (
        np.unique(np.concatenate([graph.edges_at(p) for p in places]))
        if places
        else np.arange(len(graph.pairs))
    )
    total = len(edges)
    anchor = selection.anchor(view.run.places)
    # The pair that was picked elsewhere comes first, or it might be out of sight.
    first = graph.find(as_pairs(anchor))[0] if len(anchor) == 2 else -1
    edges = edges[np.lexsort((-graph.scores[edges], edges != first))[:_MOST_ROWS]]
    key = f"weights_{id(view)}_{'_'.join(map(str, (*places, first)))}"
    own = graph.find(as_pairs(selected))[0] if len(selected) == 2 else -1
    st.session_state[key] = {
        "selection": {"rows": np.flatnonzero(edges == own).tolist(), "cells": []}
    }

    def on_select() -> None:
        picked = st.session_state[key]["selection"]
        for row in [row for row, _ in picked["cells"]] or picked["rows"]:
            selection.select(view.ids(graph.pairs[edges[row]].tolist()), in_place=True)

    st.dataframe(
        frame(view, edges),
        hide_index=True,
        height=min(_HEIGHT, 33 * len(edges) + 36),
        row_height=33,
        key=key,
        on_select=on_select,
        selection_mode=["single-row", "single-cell"],
        column_config={
            "Score": st.column_config.ProgressColumn(
                min_value=0,
                max_value=1,
                format="%.2f",
                width=100,
                color="blue",
                help="The probability that the pair corefers.",
            ),
            "Weight": st.column_config.NumberColumn(
                format="%+.2f", help="For linking if positive, against if negative."
            ),
            "State": st.column_config.TextColumn(help=why.STATES),
        },
    )
    st.caption(f"The best {len(edges):,} of {total:,} pairs. " * (total > len(edges)) + why.STATES)


def _heat_map(view: View, anchor: Sequence[int], selected: Sequence[int]) -> None:
    graph = view.run.graph
    start = max(0, min((anchor or [0])[-1] - _MAP_MENTIONS * 2 // 3, graph.size - _MAP_MENTIONS))
    places = sorted({*range(start, min(graph.size, start + _MAP_MENTIONS)), *selected})
    edges = np.flatnonzero(np.isin(graph.pairs, places).all(axis=1))
    if not len(edges):
        markup.message("No pair near the selection has a score. Select another mention.")
        return
    cells = frame(view, edges).assign(i=graph.pairs[edges, 0], j=graph.pairs[edges, 1])
    cells["picked"] = cells.i.isin(selected).astype(int) + cells.j.isin(selected) == max(
        1, len(selected)
    )
    cells["sign"] = cells.State.map({"forbidden": "×", "cut": "/"}).fillna("")
    reach = float(cells.Weight.abs().max()) or 1.0
    base = alt.Chart(cells).encode(
        x=alt.X(
            "Antecedent:N",
            sort=alt.SortField("i"),
            title=None,
            axis=alt.Axis(labelAngle=-60, labelLimit=100, labelOverlap=False, labelFontSize=11),
        ),
        y=alt.Y(
            "Mention:N",
            sort=alt.SortField("j"),
            title=None,
            axis=alt.Axis(labelLimit=130, labelFlush=False, labelOverlap=False, labelFontSize=11),
        ),
        tooltip=[
            "Antecedent",
            "Mention",
            alt.Tooltip("Score", format=".2f"),
            alt.Tooltip("Weight", format="+.2f"),
            "State",
        ],
    )
    squares = base.mark_rect(cursor="pointer").encode(
        color=alt.Color(
            "Weight:Q",
            scale=alt.Scale(
                domain=[-reach, 0, reach],
                range=["#e8b877", "#f4f4f4", "#0072b2"],
                interpolate="rgb",
            ),
            legend=alt.Legend(gradientThickness=8),
        ),
        stroke=alt.condition("datum.picked", alt.value("#1d2733"), alt.value(None)),
    )
    clicked = alt.selection_point("cell", fields=["i", "j"])
    chart = squares.add_params(clicked) + base.mark_text(color="#1d2733").encode(text="sign:N")
    st.altair_chart(chart, height=_HEIGHT, key="heat_map", on_select=partial(_on_cell, view))
    st.caption(
        "The mentions around the selection. × is forbidden, / is cut, and blank has no score."
    )


def _on_cell(view: View) -> None:
    for cell in st.session_state.heat_map["selection"].get("cell") or ():
        selection.select(view.ids((cell["i"], cell["j"])), in_place=True)
