"""Which pairs are scored: a bounded set for each mention, so that work grows with the text."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from coref_core.data.graph import Flags, Ints, as_pairs
from coref_core.language.clauses import Role
from coref_core.scorers.mention_table import MentionTable

ANAPHORS_AT_ONCE = 1000
_WINDOW, _PEOPLE = 30, 6


def candidate_pairs(table: MentionTable, *, by_identity: bool = False) -> Ints:
    """The mentions just before each one, and earlier ones that resemble it, however far back.

    `by_identity` adds those that names and speakers point to.
    """
    size = len(table)
    everyone, full = np.ones(size, dtype=bool), ~table.pronoun
    same = np.zeros(size, dtype=np.int64)
    personal = table.pronoun & table.is_person
    found = [
        latest(same, everyone, everyone, _WINDOW),
        latest(same, full, full, 25),
        latest(same, table.name, personal | table.is_person, 8),
        latest(same, full & table.is_person & (table.role == Role.SUBJECT), personal, 4),
        latest(table.lemma, full, full, 8),
        latest(table.bare, full, full, 3),
        latest(table.first_name, full, full, 3),
        latest(table.last_name, full, full, 3),
        latest(table.initials, full, full, 2),
        latest(2 * table.family + table.quoted, table.pronoun, table.pronoun, 4),
        latest(table.label * 16 + table.family, table.pronoun, table.pronoun, 2),
        *(_by_identity(table, personal) if by_identity else ()),
    ]
    codes = np.unique(np.concatenate([pairs[:, 1] * size + pairs[:, 0] for pairs in found]))
    return np.column_stack([codes % max(size, 1), codes // max(size, 1)])


def _by_identity(table: MentionTable, personal: Flags) -> Iterator[Ints]:
    known = table.identities
    everyone, anchored = np.ones(len(table), dtype=bool), np.flatnonzero(known.anchor >= 0)
    yield latest(known.own.person, everyone, everyone, 3)
    yield latest(known.own.person, known.bearer >= 0, everyone, 1)
    pairs = np.sort(np.column_stack([known.anchor[anchored], anchored]))
    yield pairs[pairs[:, 0] < pairs[:, 1]]
    # A conversation can go on for pages about somebody without naming them.
    named: dict[int, int] = {}
    found = []
    for place in np.flatnonzero(personal | ((known.bearer >= 0) & table.is_person)).tolist():
        if personal[place]:
            found += [(other, place) for other in islice(reversed(named.values()), _PEOPLE)]
        else:
            named.pop(bearer := int(known.bearer[place]), None)
            named[bearer] = place
    yield as_pairs(found)


def latest(keys: Ints, antecedents: Flags, anaphors: Flags, count: int) -> Ints:
    """For each anaphor, the `count` latest antecedents with its key. A negative key has none."""
    size = len(keys)
    places = keys * size + np.arange(size)
    pool = np.sort(places[antecedents & (keys >= 0)])
    asking = np.flatnonzero(anaphors & (keys >= 0))
    picks = np.searchsorted(pool, places[asking])[:, None] - np.arange(1, count + 1)
    valid = picks >= np.searchsorted(pool, keys[asking] * size)[:, None]
    return np.column_stack([pool[picks[valid]] % max(size, 1), asking[np.nonzero(valid)[0]]])


def batches(pairs: Ints, anaphors: int = ANAPHORS_AT_ONCE) -> Iterator[slice]:
    """Slices of `pairs`, shape (n, 2) and sorted by anaphor, for some anaphors at a time.

    Some features look at all of an anaphor's candidates, so those are never parted.
    """
    firsts = np.flatnonzero(np.diff(pairs[:, 1], prepend=-1))
    bounds = [*firsts[::anaphors].tolist(), len(pairs)]
    return map(slice, bounds, bounds[1:])
