"""The ways to mend the selected conflict. Hovering previews one, and a click takes it."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from coref_core.data.corrections import Corrections
from coref_core.data.display import signed
from coref_core.data.graph import Ints, canonical
from coref_core.editing.correction_list import REPAIR, ListedCorrection, summed
from coref_core.errors import CorefError
from coref_core.explain.repairs import Repair, repairs
from coref_core.explain.sentences import plain
from coref_core.pipeline.run import Run
from coref_core.pipeline.stages import solve
from coref_core.support.job import Job
from coref_core.workspace import Workspace
from coref_ui.render.nodes import Node, node
from coref_ui.shell import jobs, markup, selection
from coref_ui.views.inspect import correcting
from coref_ui.views.inspect.view import RunView


@dataclass(frozen=True)
class Search:
    """The search for the repairs of a violation, under the user's `others` corrections.

    Those leave out the repair that was `taken` for it, so that the list stays as it was.
    """

    run: Run
    first: int
    second: int
    taken: ListedCorrection | None
    others: Corrections

    @property
    def _key(self) -> Hashable:
        return self.run.prepared, self.others, self.first, self.second

    def is_done(self) -> bool:
        return jobs.is_done("repairs", self._key)

    def result(self) -> list[Repair]:
        def find(job: Job) -> list[Repair]:
            run = solve(self.run.prepared, self.others, job) if self.taken else self.run
            return repairs(run, self.first, self.second, job=job)

        return jobs.result_of("repairs", self._key, find)

    def previews(self) -> list[Ints]:
        return [repair.labels for repair in self.result()]


def search_for(view: RunView) -> Search | None:
    """For a selected violation, or a link of a conflict. None if the solver mends nothing."""
    run, places = view.run, selection.places(view.run.places)
    if not (run.solver.obeys_rules and run.options["transitivity"]):
        return None
    if not view.violation(places):
        if (at := view.conflict_at(places)) is None:
            return None
        places = [view.conflicts[at].first, view.conflicts[at].second]
    taken = view.corrections.on(view.ids(places), repair=True)
    others = view.given + summed(made for made in view.corrections.made if made != taken)
    return Search(run, places[0], places[1], taken, others)


def show(workspace: Workspace, view: RunView, search: Search) -> list[Repair]:
    """Gives the repairs that it lists."""
    try:
        found = search.result()
    except CorefError as error:
        markup.message(str(error), "quiet")
        return []

    def take(picked: str) -> None:
        repair, pair = found[int(picked)], tuple(view.ids((search.first, search.second)))
        if repair.corrections:
            words = plain(view.run, repair.words)
            made = ListedCorrection(REPAIR, pair, words, repair.corrections)
            correcting.make(workspace, view, made)
        elif search.taken:
            correcting.undo(workspace, view.opened.key, search.taken.key)

    title = "Ways to mend it, and what each loses of the objective"
    if len(found) == 1:
        title = "The only way found to mend it"
    losses = _losses(found)
    rows = [_row(view, at, repair, losses[at]) for at, repair in enumerate(found)]
    markup.cards("repairs", node("p", title, style="quiet remark"), *rows, on_pick=take)
    return found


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
    is_best = all(round(repair.loss, 6) >= 0 for repair in found)
    return ["best" if is_best else "0", *map(_loss, found[1:])]


def _loss(repair: Repair) -> str:
    if loss := round(repair.loss, 6):
        return signed(-loss).replace("-", "−")
    return "as good" if repair.is_weighed else "too weak to count"
