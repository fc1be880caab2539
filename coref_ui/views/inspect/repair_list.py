"""The ways to mend the selected conflict. Hovering previews one, and a click takes it."""

from dataclasses import dataclass

import numpy as np

from coref_core.data.display import signed
from coref_core.data.graph import canonical
from coref_core.editing.correction_list import REPAIR, ListedCorrection, summed
from coref_core.explain.repairs import Repair, repairs
from coref_core.explain.sentences import plain
from coref_core.pipeline.stages import solve
from coref_core.support.job import Job
from coref_core.workspace import Workspace
from coref_ui.render.nodes import Node, node
from coref_ui.shell import jobs, markup, selection
from coref_ui.views.inspect import correcting
from coref_ui.views.inspect.view import RunView


@dataclass(frozen=True)
class Mending:
    """The repairs of the violation between a `pair` of ids, as they were before one was `taken`."""

    pair: tuple[str, ...]
    repairs: list[Repair]
    taken: ListedCorrection | None


def of_selection(view: RunView) -> Mending | None:
    """For a violation, or a link of a conflict. None if the solver does not mend it."""
    run, places = view.run, selection.places(view.run.places)
    if not view.violation(places):
        if (at := view.conflict_at(places)) is None:
            return None
        places = [view.conflicts[at].first, view.conflicts[at].second]
    if not (run.solver.obeys_rules and run.options["transitivity"]):
        return None
    first, second = places
    pair = tuple(view.ids(places))
    taken = view.corrections.on(pair, repair=True)
    others = view.given + summed(made for made in view.corrections.made if made != taken)

    def find(job: Job) -> list[Repair]:
        return repairs(solve(run.prepared, others, job) if taken else run, first, second, job=job)

    found = jobs.result_of("repairs", (run.prepared, others, pair), find)
    return Mending(pair, found, taken) if found else None


def show(workspace: Workspace, view: RunView, mending: Mending) -> None:
    def take(picked: str) -> None:
        repair = mending.repairs[int(picked)]
        if repair.corrections:
            words = plain(view.run, repair.words)
            made = ListedCorrection(REPAIR, mending.pair, words, repair.corrections)
            correcting.make(workspace, view, made)
        elif mending.taken:
            correcting.undo(workspace, view.opened.key, mending.taken.key)

    title = "Ways to mend it, and the score that each gives up"
    if len(mending.repairs) == 1:
        title = "The only way found to mend it"
    losses = _losses(mending.repairs)
    rows = [_row(view, at, repair, losses[at]) for at, repair in enumerate(mending.repairs)]
    markup.cards("repairs", node("p", title, style="quiet remark"), *rows, on_pick=take)


def _row(view: RunView, position: int, repair: Repair, loss: str) -> Node:
    """A button, whose mentions have the numbers that they would get."""
    numbers = view.numbers.of(view.run.partition(repair.labels))
    is_chosen = np.array_equal(canonical(repair.labels), view.run.after)
    words = [
        view.plain_chip(part, numbers) if isinstance(part, int) else part for part in repair.words
    ]
    return node(
        "button",
        node("span", *words),
        node("span", loss, style="number"),
        node("span", "chosen" if is_chosen else "Take", style="verb"),
        style="repair picked" if is_chosen else "repair",
        picks=str(position),
        previews={id: n for id, n in numbers.items() if n != view.number_of[id]},
    )


def _losses(found: list[Repair]) -> list[str]:
    """Against the solver's own repair, which is not the best if the solver missed the optimum."""
    others = [round(repair.loss, 6) for repair in found[1:]]
    said = [signed(-loss).replace("-", "−") if loss else "as good" for loss in others]
    return ["best" if min(others, default=0) >= 0 else "0", *said]
