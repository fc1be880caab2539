"""The Weights tab: a table and a heat map of the scored pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from coref_core.data.display import shortened
from coref_core.data.graph import Flags, Floats, Ints
from coref_core.explain.counting import counting_of
from coref_core.explain.weights import STATES, weighed
from coref_core.pipeline.run import Run
from coref_ui.shell import inputs, markup, selection, session
from coref_ui.views.inspect.view import RunView

_MOST_ROWS = 20_000
_MAP_MENTIONS = 26
_HEIGHT = 470


@dataclass
class _State:
    """The form in which the pairs are shown, and whether the table is narrowed or has weights."""

    kind: str = "Table"
    narrow: bool = True
    weights: bool = False


def show(view: RunView) -> None:
    """The choice between table and heat map, and the one that is chosen."""
    state = session.part(_State)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        state.kind = inputs.segments(
            "weights_as",
            "Shown as",
            ["Table", "Heat map"],
            state.kind,
            label_visibility="collapsed",
        )
        if state.kind == "Table":
            state.narrow = inputs.toggle(
                "only_selection", "Only the selection's pairs", state.narrow
            )
            state.weights = inputs.toggle(
                "with_weights", "With the solver's weights", state.weights
            )
    anchor, selected = selection.anchor(view.run.places), selection.places(view.run.places)
    if state.kind == "Table":
        _table(
            view,
            sorted({*anchor} if set(anchor) & set(selected) and len(selected) == 2 else selected)
            if state.narrow
            else [],
            selected,
        )
    else:
        _heat_map(view, anchor, selected)


def frame(run: Run, pairs: Ints) -> pd.DataFrame:
    # Each starts with its number, so that it is unique and no spreadsheet takes it for a formula.
    names = {
        place: f"{place + 1} · {shortened(run.text(place), 24)}"
        for place in np.unique(pairs).tolist()
    }
    found = weighed(run, pairs)
    return pd.DataFrame(
        {
            "Antecedent": [names[place] for place in pairs[:, 0].tolist()],
            "Mention": [names[place] for place in pairs[:, 1].tolist()],
            "Score": found.scores,
            "Weight": found.weights,
            **({"Soft": found.soft_weights} if len(run.problem.soft_pairs) else {}),
            **({"Counts": found.gains} if run.solver.obeys_rules else {}),
            "State": found.states,
        }
    )


def weighted_pairs(run: Run, places: Sequence[int]) -> tuple[Ints, Floats]:
    """Those that touch `places`, or all, with their strengths; least if only a soft rule weighs."""
    graph, unscored = run.graph, run.problem.unscored()[0]
    edges = np.arange(len(graph.pairs))
    if places:
        edges = np.unique(np.concatenate([graph.edges_at(place) for place in places]))
        unscored = unscored[np.isin(unscored, places).any(axis=1)]
    scores = np.append(graph.strengths[edges], np.full(len(unscored), -np.inf))
    return np.vstack([graph.pairs[edges], unscored]), scores


def _table(view: RunView, places: Sequence[int], selected: Sequence[int]) -> None:
    """The pairs of `places`, or all pairs, as a table in which a row selects its pair."""
    run, anchor = view.run, selection.anchor(view.run.places)
    pairs, scores = weighted_pairs(run, places)
    total = len(pairs)

    def are(pair: Sequence[int]) -> Flags:
        return (pairs == (sorted(pair) if len(pair) == 2 else -1)).all(axis=1)

    # The pair that was picked elsewhere comes first, or it might be out of sight.
    first = are(anchor)
    key = f"weights_{id(view)}_{'_'.join(map(str, places))}_{np.flatnonzero(first).tolist()}"
    pairs = pairs[np.lexsort((-scores, ~first))[:_MOST_ROWS]]
    rows = np.flatnonzero(are(selected)).tolist()
    session.set_widget_value(key, {"selection": {"rows": rows, "cells": []}})

    def on_select() -> None:
        picked = session.widget_value(key)["selection"]
        for row in [row for row, _ in picked["cells"]] or picked["rows"]:
            selection.select(view.ids(pairs[row].tolist()), in_place=True)

    table, weighing = frame(run, pairs), run.scored.weighing
    notes = {
        "Weight": weighing.WEIGHT,
        "Soft": "Soft is what soft rules added; the score and the weight include it.",
        "Counts": f"Counts is what {run.solver.name} adds up {counting_of(run).CONDITION}.",
    }
    if not session.part(_State).weights:
        table = table.drop(columns=list(notes), errors="ignore")
    st.dataframe(
        table,
        hide_index=True,
        height=min(_HEIGHT, 33 * len(pairs) + 36),
        row_height=33,
        key=key,
        on_select=on_select,
        selection_mode=["single-row", "single-cell"],
        placeholder="",
        column_config={
            **dict.fromkeys(
                ("Antecedent", "Mention"),
                st.column_config.TextColumn(width=200),
            ),
            "Score": st.column_config.ProgressColumn(
                min_value=0,
                max_value=1,
                format="%.2f",
                width=160,
                color="blue",
                help=weighing.SCORE,
            ),
            **{
                name: st.column_config.NumberColumn(format="%+.2f", help=note, width=80)
                for name, note in notes.items()
            },
            "State": st.column_config.TextColumn(help=STATES, width=90),
        },
    )
    remarks = [notes[name] for name in notes if name in table]
    if total > len(pairs):
        remarks.insert(0, f"The best {len(pairs):,} of {total:,} pairs.")
    st.caption(" ".join([*remarks, STATES]))


def _heat_map(view: RunView, anchor: Sequence[int], selected: Sequence[int]) -> None:
    """The weights around the selection, as a chart in which a cell selects its pair."""
    graph = view.run.graph
    start = max(0, min((anchor or [0])[-1] - _MAP_MENTIONS * 2 // 3, graph.size - _MAP_MENTIONS))
    places = sorted({*range(start, min(graph.size, start + _MAP_MENTIONS)), *selected})
    pairs = weighted_pairs(view.run, places)[0]
    pairs = pairs[np.isin(pairs, places).all(axis=1)]
    if not len(pairs):
        markup.message("No pair near the selection has a score. Select another mention.")
        return
    cells = frame(view.run, pairs).assign(i=pairs[:, 0], j=pairs[:, 1])
    cells["picked"] = cells.i.isin(selected).astype(int) + cells.j.isin(selected) == max(
        1, len(selected)
    )
    cells["sign"] = cells.State.map({"forbidden": "×", "cut": "/", "tied": "="}).fillna("")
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
        "The mentions around the selection. × is forbidden, = tied and / cut. Blank has no weight."
    )


def _on_cell(view: RunView) -> None:
    for cell in session.widget_value("heat_map")["selection"].get("cell") or ():
        selection.select(view.ids((cell["i"], cell["j"])), in_place=True)
