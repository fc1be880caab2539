"""The Before/after tab: the solver's partition beside another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from coref_core.data.display import counted
from coref_core.data.document import Partition
from coref_core.data.graph import Ints
from coref_core.evaluation import METRIC_LABELS, Scores
from coref_core.explain.changes import Change, changes
from coref_core.pipeline.run import Run, canonical
from coref_core.scorers.annotation import ScoredAnnotation
from coref_core.solvers import SOLVERS
from coref_core.support.job import Job
from coref_ui.render.nodes import Node, node
from coref_ui.shell import inputs, markup, session
from coref_ui.views.inspect.running import differences
from coref_ui.views.inspect.view import RunView, chip

_CHIPS, _ROWS = 14, 60
_KINDS = {
    "resized": "gained or lost mentions",
    "moved": "mentions moved",
    "added": "only after",
    "removed": "only before",
}


@dataclass(frozen=True)
class _Side:
    """One of the two partitions, with its mentions' words and its scores."""

    title: str
    partition: Partition
    text: Callable[[str], str]
    scores: Scores | None


@dataclass
class _State:
    """What to compare with, and the pinned run of each document."""

    other: str = "closure"
    pinned: dict[str, RunView] = field(default_factory=dict)


def show(view: RunView) -> None:
    """The choice of the other partition, the scores of both, and their differences."""
    run, state = view.run, session.part(_State)
    pinned = state.pinned.get(view.opened.key)
    titles = {"closure": f"Before: {run.scored.BEFORE}"}
    if not isinstance(run.scored, ScoredAnnotation):
        titles |= {name: f"Before: {name}" for name in ("closest-first", "best-first")}
    if pinned:
        titles["pinned"] = "The pinned run"
    if view.gold:
        titles["gold"] = f"The {view.gold_label}"
    with st.container(horizontal=True, wrap=False):
        choice = state.other = inputs.select(
            "compare_with",
            "Compare with",
            titles,
            state.other,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
        )
        if st.button(
            "Pin this run",
            icon=":material/push_pin:",
            help="Keep it, change the settings, and compare the next run with it.",
        ):
            _pin(view)
            st.rerun()

    note = None
    if choice == "pinned" and pinned:
        old = _side(titles[choice], pinned, pinned.run.after)
        note = node("p", since_the_pin(pinned.run, run), style="quiet")
    elif choice == "gold" and view.gold:
        old = _Side(titles[choice], view.gold, run.source.text_of, None)
    else:
        old = _side(
            titles[choice],
            view,
            canonical(SOLVERS[choice].solve(run.problem, run.options, Job()).labels),
        )
    new = _side(f"After: {run.settings.solver}", view, run.after)
    markup.cards("comparison", note, _score_table(old, new), *_rows(view, old, new))


def since_the_pin(pinned: Run, run: Run) -> str:
    said = f"Since the pin: {differences(pinned, run) or 'no setting has changed yet'}."
    if pinned is not run and "time_limit" in (pinned.solution.status, run.solution.status):
        said += " A run was stopped or ran out of time, which can move mentions too."
    return said


def _pin(view: RunView) -> None:
    state = session.part(_State)
    state.pinned[view.opened.key], state.other = view, "pinned"


def _side(title: str, view: RunView, labels: Ints) -> _Side:
    run = view.run
    return _Side(
        title,
        run.partition(labels),
        lambda id: run.text(run.places[id]),
        view.scores(labels) if view.gold else None,
    )


def _score_table(*sides: _Side) -> Node | None:
    names = ("muc", "b3", "ceaf_m", "ceaf_e")
    rows = [
        node(
            "tr",
            node("th", side.title),
            *(
                node("td", f"{100 * f1:.1f}")
                for f1 in (*(side.scores.metrics[n].f1 for n in names), side.scores.conll)
            ),
        )
        for side in sides
        if side.scores
    ]
    header = node(
        "tr", *(node("th", label) for label in ("F1", *(METRIC_LABELS[n] for n in names), "CoNLL"))
    )
    return node("table", header, *rows, style="scores") if rows else None


def _rows(view: RunView, old: _Side, new: _Side) -> list[Node]:
    """A row for each group of entities that differs between the two sides."""
    found = changes(old.partition, new.partition)
    numbers = view.numbers.of(old.partition), view.number_of

    def row(change: Change) -> Node:
        columns = (
            node(
                "div",
                *(
                    _entity(side, side.partition.entities[e], own, set(change.moved))
                    for e in entities
                ),
            )
            for side, entities, own in zip(
                (old, new), (change.before, change.after), numbers, strict=True
            )
        )
        label = (
            None
            if change.kind == "unchanged"
            else node("div", _KINDS.get(change.kind, change.kind), style="kind")
        )
        return node("div", label, *columns, style=f"sides {change.kind}")

    def size(change: Change) -> int:
        return sum(len(new.partition.entities[entity]) for entity in change.after)

    changed = sorted((c for c in found if c.kind != "unchanged"), key=lambda c: -len(c.moved))
    same = sorted(
        (c for c in found if c.kind == "unchanged" and size(c) > 1), key=size, reverse=True
    )
    rows = [node("div", node("b", old.title), node("b", new.title), style="sides titles")]
    rows += (
        map(row, changed[:_ROWS])
        if changed
        else [node("p", "The two partitions are the same.", style="quiet")]
    )
    if len(changed) > _ROWS:
        rows.append(
            node("p", f"And {counted(len(changed) - _ROWS, 'smaller change')}.", style="quiet")
        )
    if same:
        rows.append(
            node(
                "div",
                f"unchanged: {counted(len(same), 'entity', 'entities')}, singletons aside",
                style="kind",
            )
        )
        rows += map(row, same[:_ROWS])
    return rows


def _entity(side: _Side, ids: Sequence[str], numbers: dict[str, int], moved: set[str]) -> Node:
    """A long entity shows its first mentions and those that moved, and counts the rest."""
    shown = (
        {*ids[: _CHIPS // 2], *[id for id in ids if id in moved][: _CHIPS // 2]}
        if len(ids) > _CHIPS
        else set(ids)
    )
    chips = [
        chip(id, side.text(id), numbers[id], style="moved" * (id in moved))
        for id in ids
        if id in shown
    ]
    rest = node("small", f"+{len(ids) - len(shown)} more") if len(shown) < len(ids) else None
    return node("div", *chips, rest, style="entity")
