"""Conflicts: the places where the links go wrong.

One wrong link between two large entities makes hundreds of violations, and a reader counts them
as one. To find such links, the mentions are joined along their links, strongest first, wherever
no constraint forbids it. The links that are left over are the weak points, and those between the
same two groups in one passage are one conflict. No solver has a part in this, so every solver
faces the same conflicts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from coref_core.data.graph import Ints, adjacency, as_pairs, together
from coref_core.explain.decision import forbidding
from coref_core.explain.paths import Paths
from coref_core.explain.violations import nearest_forbidden
from coref_core.pipeline.run import Run
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import greedy

_PASSAGE = 5  # Sentences. Weak points that lie further apart are separate mistakes.


class Conflict(NamedTuple):
    """The weak `links` of one place, and the violation that is the fewest links away from them.

    `rules` names those that forbid the pair `first` and `second`.
    """

    first: int
    second: int
    rules: tuple[str, ...]
    links: tuple[tuple[int, int], ...]


def conflicts(run: Run) -> list[Conflict]:
    """The conflicts among a run's links, in reading order. There is none without a violation."""
    problem, size = run.problem, run.graph.size
    problem = replace(problem, exclusions=tuple(e for e in problem.exclusions if e.limit == 1))
    in_trouble = np.isin(run.before, problem.broken_in(run.before))
    edges = np.flatnonzero(problem.positive & in_trouble[run.graph.pairs[:, 0]])
    if not len(edges):
        return []
    edges = edges[np.argsort(-run.graph.strengths[edges], kind="stable")]
    links = run.graph.pairs[edges]
    groups, _ = greedy(Instance.of(problem, links, run.graph.scores[edges].clip(1e-6)))
    kept = links[together(groups, links)]
    hops = adjacency(size, kept, np.ones(len(kept)))
    hops = hops + hops.T
    found: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for weak in _passages(run, groups, links[~together(groups, links)]):
        # Of pairs that are equally many links away, the nearest in the text.
        distances = dijkstra(hops, indices=weak[0], min_only=True)
        distances += np.abs(np.arange(size) - weak[0][1]) / (2 * size)
        if pair := nearest_forbidden(problem, groups, *weak[0], distances):
            found.setdefault(pair, []).extend(weak)
    listed = [
        Conflict(*pair, tuple(dict.fromkeys(r.name for r in forbidding(run, *pair))), tuple(weak))
        for pair, weak in found.items()
    ]
    return sorted(listed, key=lambda conflict: (conflict.links[0][::-1], conflict.first))


def _passages(run: Run, groups: Ints, links: Ints) -> Iterator[list[tuple[int, int]]]:
    """The `links` between each two groups, passage by passage. They keep their order."""
    sentences = [run.source.sentence_of(run.mentions[place].start) for place in links[:, 1]]
    by_sides: dict[tuple[int, int], list[int]] = {}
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
