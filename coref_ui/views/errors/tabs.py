"""The tables, a tab for each question."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

from coref_core.diagnosis.kinds import DIFFERENCES
from coref_core.diagnosis.study import FACETS
from coref_core.diagnosis.trial import Trial
from coref_core.support.job import Job
from coref_ui.render import charts, findings
from coref_ui.render.table import Cell, Table
from coref_ui.render.table_markup import as_nodes, picks_of
from coref_ui.shell import inputs, jobs, markup, session
from coref_ui.views.errors.comparison import Comparison, Findings
from coref_ui.widgets import table_downloads

DATA = "Data"
_MOST_ROWS = 300
_THRESHOLDS = np.linspace(0.1, 0.9, 9).round(2).tolist()


@dataclass
class _State:
    """The open tab and facet, the cell that was clicked, and the experiment that was asked for.

    A cell is kept with its owner: the comparison if it needs both responses, else the findings.
    """

    tab: str = "Errors"
    facet: str = FACETS[0]
    picked: tuple[Comparison | Findings, Cell] | None = None
    experiment: tuple[Findings, str] | None = None


def note_click() -> None:
    """Record a click before the page's long work, which may fail or be left."""
    state = session.part(_State)
    state.tab = inputs.entered("findings", state.tab)


def picked(comparison: Comparison) -> Cell:
    """The cell whose examples are shown. At first, that of the costliest kind."""
    found = session.part(_State).picked
    is_current = found and found[0] in (comparison, comparison.first)
    return found[1] if found and is_current else comparison.analysis.kinds.cells[0][0]


def _pick(comparison: Comparison, cell: Cell) -> None:
    needs_both = session.part(_State).tab == "Compare"
    session.part(_State).picked = comparison if needs_both else comparison.first, cell


def is_on_data() -> bool:
    return session.part(_State).tab == DATA


def show(comparison: Comparison, data: Callable[[], None]) -> None:
    """Show the tabs. `data` fills the tab of that name."""
    contents: dict[str, Callable[[Comparison], None]] = {
        "Errors": _errors,
        "Links": _links,
        "Scores": _scores,
        "Blame": _blame,
        "Rules": _rules,
        "Threshold": _threshold,
        "Compare": _compare,
        DATA: lambda _: data(),
    }
    state = session.part(_State)

    def fill(label: str) -> None:
        # After a restart the browser has another tab open than the page was laid out for.
        if label != state.tab:
            state.tab = label
            st.rerun()
        contents[label](comparison)

    inputs.tabs("findings", {label: partial(fill, label) for label in contents}, state.tab)


def _table(comparison: Comparison, table: Table, *, lead: bool = True) -> None:
    def pick(name: str) -> None:
        if cell := picks_of(table).get(name):
            _pick(comparison, cell)

    shown = _without_zeros(table if lead else replace(table, lead=""))
    markup.cards(
        f"table_{table.name}", *as_nodes(shown, picked(comparison), _MOST_ROWS), on_pick=pick
    )
    table_downloads.offer(table, comparison.analysis.sides)


def _without_zeros(table: Table) -> Table:
    """The table as the page shows it. Downloads keep every row, and so do tables of systems."""
    rows = [row for row in table.cells if any(cell.value or cell.examples for cell in row[1:])]
    if len(rows) == len(table.rows) or table.header[0] == "System":
        return table
    hidden = "Rows of zeros are hidden." if rows else "Every figure is zero."
    return replace(table, rows=rows, remark=f"{hidden} {table.remark}")


def _plot(comparison: Comparison, table: Table) -> None:
    """A point opens what the first cell of its row opens."""
    # A new key clears the selection, so that a point can be picked again after something else.
    key = f"plot_{table.name}_{hash(picked(comparison).about)}"

    def pick() -> None:
        names = [point["name"] for point in session.widget_value(key).selection[charts.PICKED]]
        for cell, *_ in table.cells:
            if cell.value in names and cell.examples:
                _pick(comparison, cell)

    st.altair_chart(charts.with_pickable_points(table), width="stretch", key=key, on_select=pick)


def _errors(comparison: Comparison) -> None:
    _table(comparison, comparison.analysis.kinds)
    for table in comparison.analysis.faults:
        _table(comparison, table)
    with st.expander("How these counts differ from Kummerfeld and Klein's"):
        st.caption(DIFFERENCES)


def _links(comparison: Comparison) -> None:
    state = session.part(_State)
    state.facet = inputs.segments("facet", "By", FACETS, state.facet, label_visibility="collapsed")
    _table(comparison, comparison.analysis.links[state.facet])


def _scores(comparison: Comparison) -> None:
    for table in comparison.analysis.scores:
        _table(comparison, table)


def _compare(comparison: Comparison) -> None:
    if not comparison.analysis.second:
        markup.message(
            "Choose or upload a second response in the sidebar. To compare two settings of our "
            "resolver, press “Keep as second response” and then change one. More systems "
            "can be added there too."
        )
    for place, table in enumerate(comparison.analysis.comparison):
        _table(comparison, table, lead=not place)


def _is_ours(comparison: Comparison) -> bool:
    if not comparison.first.experiment:
        markup.message(
            "This tab needs the response's pair scores. Choose “Our resolver”, or a file that "
            "has scores for every document and the same tokens as the key."
        )
    elif comparison.first.experiment.inputs:
        st.caption(
            "Blame is for the response's own entities. The experiments solve its scores again, "
            "with the settings under “Model, solver and rules”."
        )
    return comparison.first.experiment is not None


def _experiment(
    comparison: Comparison, name: str, button: str, work: Callable[[Job], Table]
) -> bool:
    """Offer an experiment, which is slow and waits for its button. True once it is done."""
    state = session.part(_State)
    if name not in comparison.first.done:
        place = st.empty()
        if state.experiment != (comparison.first, name) and not place.button(
            button, type="primary"
        ):
            return False
        place.empty()
        state.experiment = comparison.first, name
        comparison.first.done[name] = jobs.result_of("experiment", (comparison.first, name), work)
    return True


def _blame(comparison: Comparison) -> None:
    if not _is_ours(comparison) or not (experiment := comparison.first.experiment):
        return

    def work(job: Job) -> Table:
        return findings.gold_stages(
            comparison.analysis.study,
            experiment.with_gold_stages(job),
            comparison.first.blame_table,
        )

    _table(comparison, comparison.first.blame_table)
    if _experiment(comparison, "stages", "Replace each stage by gold", work):
        _table(comparison, comparison.first.done["stages"])


def _rules(comparison: Comparison) -> None:
    if not _is_ours(comparison) or not (experiment := comparison.first.experiment):
        return

    def work(job: Job) -> Table:
        return findings.ledger(experiment.ledger(comparison.first.describers, job, all_rules=True))

    if _experiment(comparison, "rules", "Run the corpus with and without each rule", work):
        _table(comparison, comparison.first.done["rules"])


def _threshold(comparison: Comparison) -> None:
    if not _is_ours(comparison) or not (experiment := comparison.first.experiment):
        return

    def work(job: Job) -> Table:
        study = comparison.analysis.study
        current = Trial(experiment.settings, study.cases, study.examples)
        return findings.sweep(
            experiment.sweep(_THRESHOLDS, comparison.first.describers, job), current
        )

    if _experiment(comparison, "sweep", "Sweep the threshold from 0.1 to 0.9", work):
        _plot(comparison, comparison.first.done["sweep"])
        _table(comparison, comparison.first.done["sweep"])
