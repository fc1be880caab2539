"""Which mentions move between two partitions of one run, and how to say that."""

from collections import Counter

import numpy as np

from coref_core.data.graph import Floats, Ints, first_members
from coref_core.data.kinds import Kind
from coref_core.explain.changes import one_to_one
from coref_core.explain.naming import namesake
from coref_core.explain.sentences import Sentence, listed
from coref_core.language.labels import TELLING_FIRST
from coref_core.pipeline.run import Run

_MENTIONS_NAMED = 4


def prominence(run: Run) -> Floats:
    """How far each mention says who its entity is: a name outweighs any number of pronouns."""
    kinds = run.prepared.kinds
    return np.select([kinds == kind for kind in TELLING_FIRST], [1e6, 1e3, 1.0], 1.0)


def moved_places(run: Run, old: Ints, new: Ints) -> list[int]:
    """The mentions that change their entity. An entity goes where its names go."""
    differ = first_members(old) != first_members(new)
    places = np.flatnonzero(np.isin(old, old[differ]) | np.isin(new, new[differ]))
    cells = list(zip(old[places].tolist(), new[places].tolist(), strict=True))
    overlaps = Counter[tuple[int, int]]()
    for cell, weight in zip(cells, prominence(run)[places].tolist(), strict=True):
        overlaps[cell] += weight
    becomes = one_to_one(overlaps)
    return [
        place
        for place, (source, target) in zip(places.tolist(), cells, strict=True)
        if becomes.get(source) != target
    ]


def moves_in_words(run: Run, old: Ints, new: Ints, most: int = 3, near: int = 0) -> Sentence:
    """Such as "her, she go to the deckhand", with no full stop. Empty if nothing moves.

    It tells the `most` largest moves, and counts the other mentions. Of many that move
    together, it names those nearest to the place `near`.
    """
    moved = moved_places(run, old, new)
    stays = np.ones(len(old), dtype=bool)
    stays[moved] = False
    by_target: dict[int, list[int]] = {}
    for place in moved:
        by_target.setdefault(int(new[place]), []).append(place)
    moves = sorted(by_target.items(), key=lambda move: -len(move[1]))
    words: Sentence = []
    for target, movers in moves[:most]:
        first, ending = min(movers, key=lambda p: abs(p - near)), "s" if len(movers) == 1 else ""
        words += ["; ", *some_of(run, movers, first)]
        if hosts := np.flatnonzero(stays & (new == target)).tolist():
            words += [" goes to " if ending else " go to ", namesake(run, hosts, first)]
        elif left := np.flatnonzero(stays & (old == old[first])).tolist():
            words += [f" split{ending} off from ", namesake(run, left, first)]
        else:
            words.append(f" form{ending} a new entity")
    if others := sum(len(movers) for _, movers in moves[most:]):
        words.append(f"; {others:,} more {'moves' if others == 1 else 'move'}")
    return words[1:]


def some_of(run: Run, places: list[int], near: int) -> Sentence:
    """A few mentions one by one. Of many, their name or those `near`, and the number of others."""
    if len(places) <= _MENTIONS_NAMED:
        return listed(places)
    named = sorted(sorted(places, key=lambda place: abs(place - near))[: _MENTIONS_NAMED - 1])
    if (run.prepared.kinds[places] == Kind.NAME).any():
        named = [namesake(run, places, near)]
    return [*listed(named), f" and {len(places) - len(named):,} more"]
