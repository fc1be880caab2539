"""Solving again after a correction, for just the mentions on which it bears.

A layer is seldom exactly what the solver would make of its mentions: it may come from a file,
from detected mentions or from other settings. So the layer as it stands is taken as right. Only
the *free* mentions are solved again, and all others are held in their entities.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from coref_core.data.graph import Flags, Ints, as_pairs, rank_within, together
from coref_core.editing import operations
from coref_core.editing.assistant import Assistant, entities_of
from coref_core.errors import CorefError
from coref_core.layers.layer import Changes, Layer
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.rules.constraints import constrain
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import Exclusion, Problem
from coref_core.support.job import Job
from coref_core.workspace import Edit

SOLVED_AGAIN = "solved again"
"""The label of that edit in a layer's history."""

# An annotator is waiting. The integer programs return their best so far; relaxation must converge.
_SECONDS = {"ilp": 0.15, "ilp-all-pairs": 0.5}
_OTHERWISE_SECONDS = 3.0


def follow(layer: Layer, assistant: Assistant, position: int) -> list[str]:
    """Complete the correction that is under way, and list the mentions that the solver moved.

    It bears on a new mention, and on what hangs on a moved one. A mention hangs on the anchor
    to which a rule ties it, or else on its best antecedent, within its entity.
    """
    run = assistant.look(layer, position)
    entities, movable = entities_of(layer, run), _movable(layer, assistant, run)
    before = entities.copy()
    for id, entity in _former_entities(layer.changes).items():
        if id in run.places:
            before[run.places[id]] = -1 - run.places[id] if entity is None else entity
    created, moved = before < 0, (before != entities) & (before >= 0)
    if not created.any() and _is_first_split_off(before, entities):
        return []

    pairs = run.graph.pairs
    ties = np.vstack([as_pairs(), *(r.finding.ties for r in run.rules if r.weight is None)])
    ties = ties[together(before, ties)]
    hangs = _best_antecedents(run, together(before, pairs) & ~np.isin(pairs[:, 1], ties[:, 1]))
    anchors, hanging = np.vstack([pairs[hangs], ties]).T
    free = movable & created
    while len(reached := hanging[(free | moved)[anchors] & (movable & ~free)[hanging]]):
        free[reached] = True
    positive = hangs | (run.unconstrained.positive & created[pairs].any(axis=1))
    return _settle(layer, run, assistant.settings, free, positive)


def solve_again(
    layer: Layer, assistant: Assistant, position: int, start: Settings, history: Iterable[Edit]
) -> list[str]:
    """Apply the corrections and the settings, and list the mentions that this moved.

    The free mentions are those that the solver places differently than it would have under the
    `start` settings without corrections, and those that an earlier call has moved.
    """
    run = assistant.look(layer, position)
    free = np.zeros(len(run.mentions), dtype=bool)
    if layer.corrections or start != assistant.settings:
        nothing_held = _with_corrections(layer, run, free)
        now = solved(run, assistant.settings, nothing_held, patient=True)
        try:
            first_run = assistant.with_settings(start).look(layer, position)
            then = solved(first_run, start, first_run.unconstrained, patient=True)
            free = first_mentions(now) != first_mentions(then)
        except CorefError:  # The model of the start is gone, so everything may differ.
            free = ~free
    for edit in history:
        if edit.label == SOLVED_AGAIN:
            free[[run.places[id] for id in _former_entities(edit.changes) if id in run.places]] = 1
    free &= _movable(layer, assistant, run)
    return _settle(layer, run, assistant.settings, free, run.unconstrained.positive, patient=True)


def _former_entities(changes: Changes) -> dict[str, int | None]:
    """For each mention that an edit touched, its entity before, or None if it is new."""
    return {id: old.entity if old else None for id, (old, _) in changes.mentions.items()}


def _movable(layer: Layer, assistant: Assistant, run: Run) -> Flags:
    """Never a mention that the user has reviewed or typed a name on."""
    fixed = {entity.named_on for entity in layer.entities.values()}
    return np.array(
        [
            not layer.mentions[m.id].reviewed and m.id not in fixed and assistant.is_in_window(m)
            for m in run.mentions
        ],
        dtype=bool,
    )


def _best_antecedents(run: Run, among: Flags) -> Flags:
    """Of the edges flagged in `among`, each mention's best."""
    pairs, best = run.graph.pairs[among], np.zeros(len(among), dtype=bool)
    best[among] = rank_within(pairs[:, 1], run.graph.scores[among], pairs[:, 0]) == 0
    return best


def _is_first_split_off(before: Ints, after: Ints) -> bool:
    """One mention that opened its entity has been made a new one. That parts it from the rest."""
    moved = np.flatnonzero(before != after)
    return (
        len(moved) == 1
        and after[moved[0]] not in before
        and before[moved[0]] not in before[: moved[0]]
    )


def first_mentions(labels: Ints) -> Ints:
    """For each mention, the first of its group, which names the group in any partition."""
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return firsts[inverse]


def _settle(
    layer: Layer,
    run: Run,
    settings: Settings,
    free: Flags,
    positive: Flags,
    *,
    patient: bool = False,
) -> list[str]:
    """Move the free mentions to where the solver puts them, and list those that moved."""
    if not free.any():
        return []
    entities = entities_of(layer, run).tolist()
    problem = replace(_with_corrections(layer, run, ~free), positive=positive)
    labels = solved(run, settings, problem, patient=patient).tolist()
    numbers = inherited(labels, entities, ~free)
    for label in dict.fromkeys(labels):
        if label not in numbers:
            numbers[label] = operations.new_entity(layer)
    moves = {
        m.id: numbers[label]
        for m, label, old in zip(run.mentions, labels, entities, strict=True)
        if numbers[label] != old
    }
    operations.place_all(layer, moves)
    return list(moves)


def solved(run: Run, settings: Settings, problem: Problem, *, patient: bool) -> Ints:
    solver = SOLVERS[settings.solver] if SOLVERS[settings.solver].obeys_rules else SOLVERS["ilp"]
    seconds = _OTHERWISE_SECONDS if patient else _SECONDS.get(solver.name, _OTHERWISE_SECONDS)
    options = {**run.options, "transitivity": True, "textbook": False}
    job = Job().within(min(run.options["time_limit"], seconds))
    return solver.solve(constrain(problem, run.rules)[0], options, job).labels


def holding(problem: Problem, entities: Ints, held: Flags) -> Problem:
    """Held mentions of one entity are must-linked; those of different ones exclude each other."""
    places = np.flatnonzero(held)
    grouped = places[np.argsort(entities[places], kind="stable")]
    chain = np.column_stack([grouped[:-1], grouped[1:]])
    return replace(
        problem,
        must_link=chain[together(entities, chain)],
        exclusions=(Exclusion(places, entities[places]),) * bool(len(places)),
    )


def _with_corrections(layer: Layer, run: Run, held: Flags) -> Problem:
    entities = entities_of(layer, run)
    standing = {int(entities[place]): place for place in np.flatnonzero(held).tolist()[::-1]}
    must: list[tuple[int, int]] = []
    cannot: list[tuple[int, int]] = []
    for pair, is_together in layer.corrections.items():
        if any(id in run.places for id in pair):
            # An end outside the window cannot move, so any held mention of its entity will do.
            ends = [run.places.get(id, standing.get(layer.mentions[id].entity, -1)) for id in pair]
            if min(ends) >= 0 and ends[0] != ends[1]:
                (must if is_together else cannot).append((ends[0], ends[1]))
    problem = holding(run.unconstrained, entities, held)
    must_link = np.vstack([problem.must_link, as_pairs(must)])
    return replace(problem, must_link=must_link, cannot_link=as_pairs(cannot))


def inherited(labels: list[int], entities: list[int], held: Flags) -> dict[int, int]:
    """Each group's entity: that of its held mentions, else the free one that it overlaps most."""
    numbers = {labels[place]: entities[place] for place in np.flatnonzero(held).tolist()}
    taken = set(numbers.values())
    for (label, entity), _ in Counter(zip(labels, entities, strict=True)).most_common():
        if label not in numbers and entity not in taken:
            numbers[label] = entity
            taken.add(entity)
    return numbers
