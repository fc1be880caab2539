"""Other ways to mend a violation than the solver's.

Each is the best partition under a correction or two: the path between the two mentions is cut at
another link, or a mention at the cut goes to another of its candidates. These are tried on the
mentions around the conflict, and the best are then solved in full, unless the text is long.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coref_core.data.corrections import Correction, Corrections
from coref_core.data.graph import Ints, as_pairs, canonical
from coref_core.data.kinds import Kind
from coref_core.errors import CorefError
from coref_core.explain.moves import moved_places, moves_in_words, prominence, some_of
from coref_core.explain.naming import namesake
from coref_core.explain.paths import Step
from coref_core.explain.sentences import Sentence, listed
from coref_core.explain.subproblem import Forced, Subproblem
from coref_core.explain.violations import Violations
from coref_core.explain.what_if import check_obeys, loss_of
from coref_core.pipeline.run import Run
from coref_core.pipeline.stages import solve
from coref_core.support.job import Job

SOLVED_IN_FULL_UP_TO = 1000
"""Mentions. In a longer text, a repair that is taken may also move mentions far from it."""
LEAST_RIVAL_SCORE = 0.05
"""A pair below the threshold costs nothing to join, so without a floor any would look good."""
_OTHER_CUTS, _RIVALS, _LEAST_DIFFERENCE = 6, 2, 0.2
_REACH = 40  # Mentions. What lies further from a path is no part of what is said of it.
_SECONDS_A_TRY = 1.0


class Repair(NamedTuple):
    """A partition that mends a violation, and the `corrections` under which the solver finds it.

    `words` tell of the `moved` places: for the solver's own repair, the mentions near the path
    that it took out of the violation's entity, and for another, what differs from the solver's.
    `loss` is the solver's objective less this one's, and negative if the solver missed the optimum.
    `is_weighed` is false if it joins a pair that the solver was not offered, and so counts nothing.
    """

    labels: Ints
    moved: list[int]
    loss: float
    words: Sentence
    corrections: Corrections
    is_weighed: bool = True


class _Try(NamedTuple):
    """What was forced, and the best partition under that."""

    forced: tuple[Forced, ...]
    labels: Ints
    loss: float


def repairs(run: Run, i: int, j: int, limit: int = 3, job: Job | None = None) -> list[Repair]:
    """The solver's repair of a violation, and then the best others, up to `limit` in all."""
    job = job or Job()
    check_obeys(run, "mend a violation")
    if not run.options["transitivity"]:
        raise CorefError("With transitivity off, a violation may remain. Switch it on to mend one.")
    if run.before[i] != run.before[j] or not run.problem.forbids(as_pairs([i, j]))[0]:
        raise CorefError(f"{run.quoted(i)} and {run.quoted(j)} are no violation.")
    path = Violations(run, run.before).explain(min(i, j), max(i, j)).path
    others = _others(run, path, limit - 1, job) if limit > 1 else []
    return [_solvers_own(run, path), *sorted(others, key=lambda repair: round(repair.loss, 6))]


def _solvers_own(run: Run, path: list[Step]) -> Repair:
    """The result, as moves of the mentions near the path out of the entity that it would make."""
    places, after = [path[0].start, *(step.end for step in path)], run.after
    pieces = (run.before == run.before[places[0]]) & np.isin(after, after[places])
    is_name = run.prepared.kinds == Kind.NAME
    names = {after[place]: place for place in places if is_name[place]}
    # Where two names part, the news is who gets the mentions between them.
    between = [place for place in places if not is_name[place]] if len(names) > 1 else []
    main = np.bincount(after[pieces], prominence(run)[pieces]).argmax()
    if between:
        main = np.bincount(after[between]).argmax()
    near = np.unique(np.add.outer(places, np.arange(-_REACH, _REACH + 1)).clip(0, len(after) - 1))
    near = near[pieces[near]]

    def anchor(label: int, place: int) -> int:
        return namesake(run, np.flatnonzero(after == label).tolist(), place)

    words: Sentence = []
    if between:
        stretch = near[(min(places) <= near) & (near <= max(places))]
        staying = stretch[(after[stretch] == main) & ~is_name[stretch]].tolist()
        losers = [place for label, place in names.items() if label != main]
        words, host = some_of(run, staying, between[0]), anchor(int(main), between[0])
        if host in staying:
            words += [" go" if staying[1:] else " goes", " with neither ", *listed(losers, " nor ")]
        else:
            words += [" stay with " if staying[1:] else " stays with ", host]
            words += [", not with ", *listed(losers, " or ")]
    else:
        for label, place in {after[p]: p for p in places if after[p] != main}.items():
            movers, host = near[after[near] == label].tolist(), anchor(label, place)
            words += [*(["; "] if words else []), *some_of(run, movers, place)]
            if host in movers:
                words += [
                    " split" if movers[1:] else " splits",
                    " off from ",
                    anchor(int(main), place),
                ]
            else:
                words += [" go to " if movers[1:] else " goes to ", host]
    return Repair(after, near[after[near] != main].tolist(), 0.0, words, Corrections())


def _others(run: Run, path: list[Step], count: int, job: Job) -> list[Repair]:
    """The best `count` repairs that differ from the solver's, and from each other, on the path."""
    places = sorted({place for step in _decisive(run, path) for place in step[:2]})
    found, taken = list[Repair](), [run.after]
    for forced, labels, loss in _tries(run, path, places, job):
        if len(found) == count:
            break
        if not _is_new(run, labels, taken, places):
            continue
        ids = [(run.mentions[a].id, run.mentions[b].id, joined) for a, b, joined in forced]
        corrections = Corrections(pairs=tuple(Correction(*pair) for pair in ids))
        if run.graph.size <= SOLVED_IN_FULL_UP_TO:
            other = solve(run.prepared, run.corrections + corrections, job.within(_SECONDS_A_TRY))
            labels, loss = other.after, loss_of(run, other)
        if not _is_new(run, labels, taken, places) or len(run.problem.broken_in(labels)):
            continue
        words = moves_in_words(run, run.after, labels, near=places[0])
        if all(words != other.words for other in found):
            taken.append(labels)
            moved = moved_places(run, run.after, labels)
            joins = as_pairs([pair[:2] for pair in forced if pair[2]])
            is_weighed = bool(run.gains_of(joins).all())
            found.append(Repair(labels, moved, loss, words, corrections, is_weighed))
    return found


def _tries(run: Run, path: list[Step], places: list[int], job: Job) -> list[_Try]:
    """What each correction that suggests itself would do around `places`, best first."""
    options = list(dict.fromkeys([*_other_homes(run, path), *_other_cuts(run, path)]))
    part = Subproblem.around(run, places, [p for pairs in options for f in pairs for p in f[:2]])
    best, tries = run.objective.value(run.after), dict[bytes, _Try]()
    for number, forced in enumerate(options):
        job.checkpoint("Looking for other repairs", number / len(options))
        if (labels := part.solved(forced, job.within(_SECONDS_A_TRY))) is None:
            continue
        labels = canonical(labels)
        alike = tries.get(labels.tobytes())
        if alike is None or _wordiness(forced) < _wordiness(alike.forced):
            tries[labels.tobytes()] = _Try(forced, labels, best - run.objective.value(labels))
    # Of two that cost the same, the one that leaves fewer mentions without an antecedent.
    return sorted(tries.values(), key=lambda tried: (round(tried.loss, 6), tried.labels.max()))


def _wordiness(forced: tuple[Forced, ...]) -> tuple[int, int]:
    """Of two ways to one partition, take the fewest corrections, and then those that join."""
    return len(forced), sum(not joined for *_, joined in forced)


def _is_new(run: Run, labels: Ints, taken: list[Ints], places: list[int]) -> bool:
    """Whether a partition differs enough from each of the `taken` to be worth a line of its own.

    It must move other `places` than they do, and differ in more than a small share of its moves.
    """
    moved = set(moved_places(run, run.after, labels))
    for other in taken:
        alike = moved & {*places} == {*moved_places(run, run.after, other)} & {*places}
        if alike and np.array_equal(canonical(labels[places]), canonical(other[places])):
            return False
        if len(moved_places(run, other, labels)) < _LEAST_DIFFERENCE * len(moved):
            return False
    return not moved.isdisjoint(places)


def _is_cut(run: Run, step: Step) -> bool:
    return bool(run.after[step.start] != run.after[step.end])


def _decisive(run: Run, path: list[Step]) -> list[Step]:
    """The links of a path that were cut, and the weakest of the others."""
    kept = sorted((step for step in path if not _is_cut(run, step)), key=lambda s: s.score or 0)
    return [*(step for step in path if _is_cut(run, step)), *kept[:_OTHER_CUTS]]


def _forced(i: int, j: int, *, joined: bool) -> Forced:
    return min(i, j), max(i, j), joined


def _other_cuts(run: Run, path: list[Step]) -> Iterator[tuple[Forced, ...]]:
    """Keep a link that was cut, and perhaps say which one to cut in its place."""
    steps = _decisive(run, path)
    keeps = [_forced(*step[:2], joined=True) for step in steps if _is_cut(run, step)]
    yield from ((keep,) for keep in keeps)
    for step in (step for step in steps if not _is_cut(run, step)):
        yield from ((keep, _forced(*step[:2], joined=False)) for keep in keeps[:2])


def _other_homes(run: Run, path: list[Step]) -> Iterator[tuple[Forced, ...]]:
    """Take a mention at a cut out of its entity, and perhaps give it to a rival."""
    at_cuts = [place for step in path if _is_cut(run, step) for place in step[:2]][:4]
    for place in dict.fromkeys([*at_cuts, path[0].start, path[-1].end]):
        entity = np.flatnonzero(run.after == run.after[place]).tolist()
        anchor = namesake(run, entity, entity[0])
        leave = () if anchor == place else (_forced(anchor, place, joined=False),)
        for rival in _rivals(run, place):
            yield (_forced(rival, place, joined=True), *leave)
        if leave:
            yield leave


def _rivals(run: Run, place: int) -> Sequence[int]:
    """A mention's best candidate in each of the best few entities but its own.

    A name has no rival in an entity with a name: if the two were one, a link would say so.
    """
    graph, is_name = run.graph, run.prepared.kinds == Kind.NAME
    closed = {run.after[place], *(run.after[is_name] if is_name[place] else ())}
    edges = graph.candidates_of(place)
    edges = edges[graph.scores[edges] >= LEAST_RIVAL_SCORE]
    edges = edges[~run.problem.forbids(graph.pairs[edges])]
    best: dict[int, int] = {}
    for rival in graph.other_ends(place, edges):
        if run.after[rival] not in closed:
            best.setdefault(run.after[rival], rival)
    return list(best.values())[:_RIVALS]
