"""Solving again after a correction, with what has been reviewed held still."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from coref_core.editing import operations
from coref_core.editing.assistant import Assistant, entities_of
from coref_core.graph import Flags, Ints, as_pairs
from coref_core.job import Job
from coref_core.layer import Layer
from coref_core.rules.constraints import constrain
from coref_core.run import Run
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import Exclusion, Problem

# An annotator is waiting. The integer programs return their best so far; relaxation must converge.
_SECONDS = {"ilp": 0.15, "ilp-all-pairs": 0.5}
_OTHERWISE_SECONDS = 3.0


def follow(layer: Layer, assistant: Assistant, position: int) -> list[str]:
    """Move the unreviewed mentions to where the solver now puts them, and list those."""
    run = assistant.look(layer, position)
    entities = entities_of(layer, run)
    held = np.array(
        [layer.mentions[m.id].reviewed or not assistant.is_in_window(m) for m in run.mentions],
        dtype=bool,
    )
    problem, _ = constrain(_with_corrections(layer, run, entities, held), run.rules)
    solver = SOLVERS[assistant.settings.solver]
    if not solver.obeys_rules:
        solver = SOLVERS["ilp"]
    seconds = min(run.options["time_limit"], _SECONDS.get(solver.name, _OTHERWISE_SECONDS))
    options = {**run.options, "transitivity": True, "textbook": False}
    labels = solver.solve(problem, options, Job().within(seconds)).labels.tolist()

    numbers = _inherited(labels, entities.tolist(), held)
    for label in dict.fromkeys(labels):
        if label not in numbers:
            numbers[label] = operations.new_entity(layer)
    moves = {
        m.id: numbers[label]
        for m, label, old in zip(run.mentions, labels, entities.tolist(), strict=True)
        if numbers[label] != old
    }
    for id, entity in moves.items():
        operations.place(layer, id, entity)
    return list(moves)


def _with_corrections(layer: Layer, run: Run, entities: Ints, held: Flags) -> Problem:
    """Held mentions of one entity are must-linked; those of different ones exclude each other."""
    places = np.flatnonzero(held)
    by_entity: dict[int, list[int]] = {}
    for place in places.tolist():
        by_entity.setdefault(int(entities[place]), []).append(place)
    must = [pair for group in by_entity.values() for pair in pairwise(group)]
    cannot: list[tuple[int, int]] = []
    for pair, together in layer.corrections.items():
        if any(id in run.places for id in pair):
            # An end outside the window cannot move, so any held mention of its entity will do.
            ends = [
                run.places[id]
                if id in run.places
                else by_entity.get(layer.mentions[id].entity, [-1])[0]
                for id in pair
            ]
            if min(ends) >= 0 and ends[0] != ends[1]:
                (must if together else cannot).append((ends[0], ends[1]))
    return replace(
        run.unconstrained,
        must_link=as_pairs(must),
        cannot_link=as_pairs(cannot),
        exclusions=(Exclusion(places, entities[places]),),
    )


def _inherited(labels: list[int], entities: list[int], held: Flags) -> dict[int, int]:
    """Each group's entity: that of its held mentions, else the free one that it overlaps most."""
    numbers = {labels[place]: entities[place] for place in np.flatnonzero(held).tolist()}
    taken = set(numbers.values())
    for (label, entity), _ in Counter(zip(labels, entities, strict=True)).most_common():
        if label not in numbers and entity not in taken:
            numbers[label] = entity
            taken.add(entity)
    return numbers
