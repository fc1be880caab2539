"""The headline that says what happened, the way through the conflicts, and the run's facts."""

from pathlib import PurePath

import streamlit as st

from coref_core.data.display import counted
from coref_core.explain.closest import closest_calls
from coref_core.explain.headline import Stressed, headline
from coref_core.explain.sentences import capitalised
from coref_core.workspace import Workspace
from coref_ui.render.nodes import Node, node
from coref_ui.server.streamlit_internals import Container
from coref_ui.shell import markup, selection, session
from coref_ui.views.inspect import correcting, downloads, sharing
from coref_ui.views.inspect.view import RunView

_STATUS = {
    "optimal": ("proved optimal", "Nothing that the constraints allow counts for more."),
    "time_limit": ("out of time", "The best partition found before the time limit or the stop."),
    "converged": ("converged", "The label weights came to rest."),
    "iteration_limit": ("not converged", "The label weights were still moving at the limit."),
    "done": ("not proved optimal", "This solver proves nothing about its result."),
}
_WARNINGS_SHOWN = 8  # Enough for every kind of fault in a language model's answer.
_INVITATION = "Disagree? Click an arc, or a mention and then Shift-click another, to correct it."


def show_problems() -> None:
    """What went wrong with the last link or correction. It is said once."""
    state = session.part(correcting.State)
    with st.container(key="maybe_empty_problems"):
        for problem in state.problems:
            markup.message(problem, "error")
    state.problems = []


def show(view: RunView) -> Container:
    """The headline and the menus. Gives the place for `show_stepper`."""
    if "headline" not in view.memo:
        view.memo["headline"] = headline(view.run, view.conflicts)
    said = view.memo["headline"]
    if view.corrections.made:
        said = [f"With your corrections, {said[0][0].lower()}{said[0][1:]}", *said[1:]]
    parts = [node("b", part) if isinstance(part, Stressed) else part for part in said]
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key="summary_row"
    ):
        with st.container(key="headline"):
            markup.cards("summary", node("p", *parts, style="headline"))
        stepper = st.container(width="content", key="stepper")
        sharing.menu(view)
        downloads.menu(view)
    return stepper


def show_news(workspace: Workspace, view: RunView) -> None:
    """What the last change did, with a way to undo a correction, and the run's warnings."""
    invitation = _INVITATION if len(view.run.mentions) > 1 else ""
    undo = node("button", "Undo", style="plain", picks=view.latest.key) if view.latest else None
    markup.cards(
        "news",
        node("p", view.what_changed or invitation, " ", undo, style="news"),
        on_pick=lambda key: correcting.undo(workspace, view.opened.key, key),
        is_live=True,
    )
    _show_warnings(view)


def _show_warnings(view: RunView) -> None:
    run = view.run
    warnings = [w.removeprefix(f"{run.source.id}: ") for w in (*run.source.warnings, *run.warnings)]
    if view.corrections.made or (view.opened.entry and view.opened.entry.source):
        # The list of corrections says which rules they override.
        warnings = [w for w in warnings if not w.endswith("gave way to a must-link.")]
    shown = list(map(capitalised, warnings[:_WARNINGS_SHOWN]))
    if len(warnings) > len(shown):
        shown.append(f"And {len(warnings) - len(shown)} more.")
    with st.container(key="maybe_empty_warnings"):
        if shown:
            markup.message(" ".join(shown), "warning")


def _stops(view: RunView) -> tuple[str, list[list[int]]]:
    """The conflicts, else the missing links, else the close calls: their name and pairs."""
    if "stops" not in view.memo:
        noun, pairs = "conflict", [(found.first, found.second) for found in view.conflicts]
        if not pairs:
            unmet = view.violations.unmet
            noun, pairs = (
                "missing link",
                [(u.mention, u.partner) for u in unmet if u.partner is not None],
            )
        if not pairs:
            noun, pairs = "close call", [(c.first, c.second) for c in closest_calls(view.run)]
        view.memo["stops"] = noun, list(map(sorted, pairs))
    stops: tuple[str, list[list[int]]] = view.memo["stops"]
    return stops


def first_selection(view: RunView) -> list[str]:
    """What to select in a document that has just been opened."""
    if stops := _stops(view)[1]:
        return view.ids(stops[0])
    return list(max(view.after.entities, key=len, default=())[:1])


def show_stepper(view: RunView) -> None:
    """Says which conflict is selected, between buttons for the one before and the next."""
    (noun, stops), places = _stops(view), selection.places(view.run.places)
    if not stops:
        return
    at = stops.index(places) if places in stops else view.conflict_at(places)
    if at is None:
        label = counted(len(stops), noun)
        following = next((n for n, stop in enumerate(stops) if stop[-1:] >= places[-1:]), 0)
        targets = following - 1, following
    else:
        label, targets = f"{noun.capitalize()} {at + 1:,} of {len(stops):,}", (at - 1, at + 1)
    back, onwards = (
        node(
            "button",
            sign,
            selects=view.ids(stops[target % len(stops)]),
            attributes={"aria-label": f"{word} {noun}", "id": word},
        )
        for sign, word, target in zip("‹›", ("Previous", "Next"), targets, strict=True)
    )
    markup.cards("steps", node("div", back, node("span", label), onwards, style="stepper"))


def show_facts(view: RunView) -> None:
    """The model that ran, how the solver ended, and the scores if there is gold."""
    run, solution = view.run, view.run.solution
    model = run.scored.model
    source = (
        f"Model {PurePath(model).stem}" if model else f"Scores from {run.scored.source.lower()}"
    )
    status, about = _STATUS[solution.status]
    if solution.failure and solution.status == "done":
        status, about = "HiGHS failed", "The best partition found before the failure."
    if solution.gap:
        status += f", gap {solution.gap:.1%}"
    size = f"{counted(len(run.source.tokens), 'token')}, {counted(len(run.mentions), 'mention')}"
    facts = [
        node("span", source),
        node("span", f"Solver {run.solver.name}: {status}", hint=about),
        node("span", size),
    ]
    markup.cards("facts", node("div", *facts, _against_gold(view), style="facts"))


def _against_gold(view: RunView) -> Node | None:
    if not view.gold:
        return None
    before, after = (
        100 * view.scores(labels).conll for labels in (view.run.before, view.run.after)
    )
    singletons = "count" if view.singletons == "keep" else "are left out"
    return node(
        "span",
        f"CoNLL F1 {before:.1f} → {after:.1f} on the {view.gold_label}",
        hint=f"Before and after the solver. Singletons {singletons}.",
    )
