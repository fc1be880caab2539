"""Conflicts: the places where the links go wrong.

One wrong link between two large entities makes hundreds of violations, and a reader counts them
as one. To find such links, the mentions are joined along their links, strongest first, wherever
no constraint forbids it. The links that are left over are the weak points, and those between the
same two groups in one passage are one conflict. No solver has a part in this, so every solver
faces the same conflicts.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import Ints, as_pairs, together
from coref_core.explain.paths import Paths, links_away
from coref_core.explain.violations import nearest_forbidden
from coref_core.pipeline.run import Run
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import greedy
from coref_core.solvers.problem import Problem

_PASSAGE = 5  # Sentences. Weak points that lie further apart are separate mistakes.
_NEAR = 24

Pair = tuple[int, int]


class Conflict(NamedTuple):
    """The weak `links` of one place, and the violation that is the fewest links away from them.

    `rules` names those that forbid the pair `first` and `second`.
    """

    first: int
    second: int
    rules: tuple[str, ...]
    links: tuple[Pair, ...]


def conflicts(run: Run) -> list[Conflict]:
    """The conflicts among a run's links, in reading order. There is none without a violation."""
    exclusions = tuple(e for e in run.problem.exclusions if e.limit == 1)
    problem = replace(run.problem, exclusions=exclusions)
    in_trouble = np.isin(run.before, problem.broken_in(run.before))
    edges = np.flatnonzero(problem.positive & in_trouble[run.graph.pairs[:, 0]])
    if not len(edges):
        return []
    edges = edges[np.argsort(-run.graph.strengths[edges], kind="stable")]
    links = run.graph.pairs[edges]
    groups, _ = greedy(Instance.of(problem, links, run.graph.scores[edges].clip(1e-6)))
    passages = list(_passages(run, groups, links[~together(groups, links)]))
    leads = _leads(problem, groups, links[together(groups, links)], [p[0] for p in passages])
    found: dict[Pair, list[Pair]] = {}
    for pair, weak in zip(leads, passages, strict=True):
        found.setdefault(pair, []).extend(weak)
    pairs, rules = as_pairs(list(found)), [list[str]() for _ in found]
    for rule in run.binding:
        alone = replace(problem, cannot_link=rule.finding.pairs, exclusions=rule.finding.exclusions)
        for number in np.flatnonzero(alone.forbids(pairs)):
            rules[number].append(rule.name)
    listed = [
        Conflict(*pair, tuple(dict.fromkeys(names)), tuple(weak))
        for (pair, weak), names in zip(found.items(), rules, strict=True)
    ]
    return sorted(listed, key=lambda conflict: (conflict.links[0][::-1], conflict.first))


def _leads(problem: Problem, groups: Ints, kept: Ints, weak: list[Pair]) -> Iterator[Pair]:
    """For each `weak` link, the forbidden pair between its groups that is the fewest links away.

    Nearly all are among the nearest few mentions, which are tested in one go.
    """
    size, neighbours = problem.size, defaultdict[int, list[int]](list)
    for i, j in kept.tolist():
        neighbours[i].append(j)
        neighbours[j].append(i)
    near = np.array([[_nearest(neighbours, end) for end in link] for link in weak])
    places, hops = near[..., 0], near[..., 1]
    pairs = np.stack(np.broadcast_arrays(places[:, 0, :, None], places[:, 1, None, :]), axis=-1)
    pairs = np.sort(pairs).reshape(len(weak), -1, 2)
    # Of pairs that are equally many links away, the closer in the text.
    costs = (hops[:, 0, :, None] + hops[:, 1, None, :]).reshape(len(weak), -1).astype(float)
    costs += (pairs[..., 1] - pairs[..., 0]) / size
    costs[~problem.forbids(pairs.reshape(-1, 2)).reshape(costs.shape)] = np.inf
    for link, candidates, cost in zip(weak, pairs, costs, strict=True):
        if np.isfinite(cost.min()):
            first, second = candidates[cost.argmin()].tolist()
            yield first, second
        else:
            yield nearest_forbidden(problem, groups, *link, links_away(size, kept, link)[0]) or link


def _nearest(neighbours: Mapping[int, list[int]], start: int) -> list[Pair]:
    """The `_NEAR` nearest mentions, each with its number of links. `start` fills up the list."""
    found, seen = [(start, 0)], {start}
    for place, hops in found:
        if len(found) >= _NEAR:
            break
        found += [(other, hops + 1) for other in neighbours[place] if other not in seen]
        seen.update(neighbours[place])
    return (found + found[:1] * _NEAR)[:_NEAR]


def _passages(run: Run, groups: Ints, links: Ints) -> Iterator[list[Pair]]:
    """The `links` between each two groups, passage by passage. They keep their order."""
    sentences = [run.source.sentence_of(run.mentions[place].start) for place in links[:, 1]]
    by_sides: dict[Pair, list[int]] = {}
    for link in np.argsort(sentences, kind="stable").tolist():
        by_sides.setdefault(tuple(sorted(groups[links[link]].tolist())), []).append(link)
    for between in by_sides.values():
        gaps = np.diff([sentences[link] for link in between])
        for passage in np.split(np.array(between), np.flatnonzero(gaps > _PASSAGE) + 1):
            yield [(i, j) for i, j in links[np.sort(passage)].tolist()]


def conflict_at(found: Sequence[Conflict], run: Run, i: int, j: int) -> int | None:
    """Which of the conflicts a pair belongs to, as one of its weak links or as a violation."""
    pair = min(i, j), max(i, j)
    by_pair = {link: number for number, conflict in enumerate(found) for link in conflict.links}
    by_pair |= {conflict[:2]: number for number, conflict in enumerate(found)}
    if pair in by_pair:
        return by_pair[pair]
    if run.before[i] != run.before[j] or not run.problem.forbids(as_pairs(pair))[0]:
        return None
    path = Paths(run.problem, run.problem.positive).strongest(*pair)
    links = ((min(step[:2]), max(step[:2])) for step in path)
    return next((by_pair[link] for link in links if link in by_pair), None)
