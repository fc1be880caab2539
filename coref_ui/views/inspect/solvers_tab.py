"""The tab Solvers side by side: the page's partition beside another solver's, or a pinned one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from coref_core.data.display import counted
from coref_core.data.document import Partition
from coref_core.evaluation import METRIC_LABELS, Scores
from coref_core.explain.changes import Change, changes
from coref_core.explain.moves import moved_places, moves_in_words
from coref_core.explain.sentences import Sentence
from coref_core.explain.violations import Violations
from coref_core.pipeline.run import Run
from coref_core.pipeline.stages import solve
from coref_core.solvers import SOLVERS
from coref_ui.render.nodes import Node, node
from coref_ui.shell import inputs, jobs, markup, selection, session
from coref_ui.views.inspect import graph_tab
from coref_ui.views.inspect.running import differences
from coref_ui.views.inspect.view import RunView, chip

_MOVES, _CHIPS, _ROWS = 8, 14, 60
_PINNED, _GOLD = "the pinned run", "the file's entities"  # No solver's name has a space.
_TITLES = {"ilp": "ILP", "relax": "Relaxation", "closure": "closure (every link)"}
_METRICS = ("muc", "b3", "ceaf_m", "ceaf_e")
_ENDINGS = {"time_limit": "out of time", "iteration_limit": "iteration limit", "done": "–"}
_KINDS = {
    "resized": "gained or lost mentions",
    "moved": "mentions moved",
    "added": "only on the right",
    "removed": "only on the left",
}


@dataclass(frozen=True)
class _Side:
    """One of the partitions, with its mentions' words, and its run and scores if it has them."""

    title: str
    partition: Partition
    text: Callable[[str], str]
    run: Run | None = None
    scores: Scores | None = None


@dataclass
class _State:
    """What to compare with, and the pinned run of each document."""

    other: str = ""
    pinned: dict[str, RunView] = field(default_factory=dict)


def show(view: RunView) -> None:
    """The solvers' figures, the mentions on which two of them differ, and both graphs."""
    run, pinned = view.run, session.part(_State).pinned.get(view.opened.key)
    choice = _choice(view, pinned)
    names = dict.fromkeys(
        ["ilp", "relax", run.solver.name, *([choice] if choice in SOLVERS else [])]
    )
    sides = {name: _side(_TITLES.get(name, name), view, _solved(run, name)) for name in names}
    note = None
    if choice == _PINNED and pinned:
        sides[choice] = _side("The pinned run", pinned, pinned.run)
        note = node("p", since_the_pin(pinned.run, run), style="quiet remark")
    elif choice == _GOLD and view.gold:
        sides[choice] = _Side(f"The {view.gold_label}", view.gold, run.source.text_of)
    here, other = sides[run.solver.name], sides[choice]
    table = _table([side for side in sides.values() if side.run], _solved(run, "ilp"))
    rival = other.run if other.run and other.run.mentions == run.mentions else None
    found = [c for c in changes(here.partition, other.partition) if c.kind != "unchanged"]
    moved = moved_places(run, run.after, rival.after) if rival else []
    if not found:
        said: Sentence = ["The two partitions are the same."]
    elif rival:
        said = [f"The two differ on {counted(len(moved), 'mention')}. {other.title}: "]
        said += [*moves_in_words(run, run.after, rival.after, _MOVES), "."]
    else:
        said = [f"The two differ on {counted(sum(len(c.moved) for c in found), 'mention')}."]
    markup.cards("comparison", table, note, view.prose([said]))
    if rival:
        focus = selection.anchor(run.places)
        if moved and {*focus}.isdisjoint(moved):
            focus = moved[:1]
        graph_tab.show_compared(view, {here.title: run, other.title: rival}, focus or [0])
    if found:
        fold = st.expander("Entity by entity", not rival, key="fold_entities", on_change="rerun")
        if fold.open:
            with fold:
                markup.cards("differences", *_rows(view, here, other, found))


def _choice(view: RunView, pinned: RunView | None) -> str:
    """The select box of what to compare with, and the button that pins a run."""
    state, own = session.part(_State), view.run.solver.name
    titles = {name: _TITLES.get(name, name) for name in SOLVERS if name != own}
    if pinned:
        titles[_PINNED] = _PINNED
    if view.gold:
        titles[_GOLD] = f"the {view.gold_label}"
    with st.container(horizontal=True, wrap=False):
        state.other = inputs.select(
            "compare_with",
            "Compare with",
            titles,
            state.other,
            format_func=lambda name: f"{_TITLES.get(own, own)} beside {titles[name]}",
            label_visibility="collapsed",
            width=380,
        )
        st.button(
            "Pin this run",
            icon=":material/push_pin:",
            on_click=_pin,
            args=(view,),
            help="Keep it, change the settings, and compare the next run with it.",
        )
    return state.other


def _pin(view: RunView) -> None:
    state = session.part(_State)
    state.pinned[view.opened.key], state.other = view, _PINNED


def since_the_pin(pinned: Run, run: Run) -> str:
    said = f"Since the pin: {differences(pinned, run) or 'no setting has changed yet'}."
    if pinned.corrections != run.corrections:
        said += " The corrections differ."
    if pinned is not run and "time_limit" in (pinned.solution.status, run.solution.status):
        said += " A run was stopped or ran out of time, which can move mentions too."
    return said


def _solved(run: Run, name: str) -> Run:
    """The run's scores, rules and corrections under a solver."""
    if name == run.solver.name:
        return run
    slot = f"beside_{name if name in ('ilp', 'relax') else 'other'}"
    return jobs.result_of(
        slot, (run, name), lambda job: solve(run.prepared.with_solver(name), run.corrections, job)
    )


def _side(title: str, view: RunView, run: Run) -> _Side:
    scores = view.scores(run.after) if view.gold else None
    return _Side(title, run.partition(run.after), lambda id: run.text(run.places[id]), run, scores)


def _table(sides: Sequence[_Side], ilp: Run) -> Node:
    """Each solver has an objective of its own, so all are measured by the ILP's."""
    hint = "The ILP's objective, which only partitions without a violation compete for."
    header = [node("th", "Solver"), node("th", "Objective", hint=hint)]
    header += [node("th", title) for title in ("Violations left", "Seconds", "Ending")]
    if has_scores := all(side.scores for side in sides):
        header += [node("th", title) for title in (*map(METRIC_LABELS.get, _METRICS), "CoNLL F1")]
    rows = []
    for side in sides:
        assert side.run
        run, solution = side.run, side.run.solution
        is_comparable = run.scored.key == ilp.scored.key
        cells = [
            f"{ilp.objective.value(run.after):,.2f}" if is_comparable else "–",
            f"{len(Violations(run, run.after)):,}",
            f"{solution.seconds:.3f}",
            _ENDINGS.get(solution.status, solution.status),
        ]
        if has_scores and side.scores:
            f1s = (*(side.scores.metrics[name].f1 for name in _METRICS), side.scores.conll)
            cells += [f"{100 * f1:.1f}" for f1 in f1s]
        rows.append(node("tr", node("th", side.title), *(node("td", cell) for cell in cells)))
    return node("div", node("table", node("tr", *header), *rows, style="scores"), style="scrolls")


def _rows(view: RunView, left: _Side, right: _Side, found: list[Change]) -> list[Node]:
    """A row for each group of entities that differs between the two sides."""
    numbers = view.number_of, view.numbers.of(right.partition)

    def row(change: Change) -> Node:
        columns = []
        for side, entities, numbered in zip((left, right), change[1:3], numbers, strict=True):
            members = (side.partition.entities[entity] for entity in entities)
            columns.append(
                node("div", *(_entity(side, ids, numbered, {*change.moved}) for ids in members))
            )
        label = node("div", _KINDS.get(change.kind, change.kind), style="kind")
        return node("div", label, *columns, style=f"sides {change.kind}")

    changed = sorted(found, key=lambda change: -len(change.moved))
    rows = [node("div", node("b", left.title), node("b", right.title), style="sides titles")]
    rows += map(row, changed[:_ROWS])
    if len(changed) > _ROWS:
        more = counted(len(changed) - _ROWS, "smaller change")
        rows.append(node("p", f"And {more}.", style="quiet"))
    return rows


def _entity(side: _Side, ids: Sequence[str], numbers: dict[str, int], moved: set[str]) -> Node:
    """A long entity shows its first mentions and those that moved, and counts the rest."""
    shown = set(ids)
    if len(ids) > _CHIPS:
        shown = {*ids[: _CHIPS // 2], *[id for id in ids if id in moved][: _CHIPS // 2]}
    chips = [
        chip(id, side.text(id), numbers[id], style="moved" if id in moved else "")
        for id in ids
        if id in shown
    ]
    rest = node("small", f"+{len(ids) - len(shown)} more") if len(shown) < len(ids) else None
    return node("div", *chips, rest, style="entity")
