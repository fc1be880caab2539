"""Forbidden pairs that share an entity, and ties and demands on entities that are not met."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import Floats, Graph, Ints, as_pairs, together
from coref_core.explain.paths import Paths, Step
from coref_core.pipeline.run import Run
from coref_core.rules.constraints import AppliedRule
from coref_core.solvers.problem import Exclusion, Problem, unlike
from coref_core.support.lazy import cached_property

_LISTED_IN_FULL, _CLOSE = 400, 3


class Violation(NamedTuple):
    """A forbidden pair that shares an entity.

    `direct` if the classifier linked this very pair; `repaired` if the solver parted it.
    """

    first: int
    second: int
    rules: tuple[str, ...]
    reason: str
    direct: bool
    path: list[Step]
    repaired: bool


class Unmet(NamedTuple):
    """A rule's demand on a mention's entity that does not hold, or its tie to a `partner`."""

    mention: int
    rule: str
    reason: str
    partner: int | None = None

    @property
    def places(self) -> tuple[int, ...]:
        return tuple(sorted(p for p in (self.mention, self.partner) if p is not None))


def nearest_forbidden(
    problem: Problem, labels: Ints, i: int, j: int, distances: Floats | None = None
) -> tuple[int, int] | None:
    """The forbidden pair between the groups of `i` and `j` that is nearest to the two, if any.

    `distances` (mentions,) are by default those in reading order, each from its group's `i` or `j`.
    """
    sides = labels == labels[i], labels == labels[j]
    if distances is None:
        distances = np.abs(np.arange(problem.size) - np.where(sides[0], i, j)).astype(float)
    listed = problem.cannot_link
    found = [listed[sides[0][listed].any(axis=1) & sides[1][listed].any(axis=1)]]
    for exclusion in (e for e in problem.exclusions if e.limit == 1):
        members, classes = exclusion.members, exclusion.classes
        for here, there in (sides, sides[::-1]):
            if not len(inside := np.flatnonzero(here[members])):
                break
            near = inside[distances[members[inside]].argmin()]
            if len(others := members[there[members] & (classes != classes[near])]):
                found.append(as_pairs([members[near], others[distances[others].argmin()]]))
    if not len(pairs := np.vstack(found)):
        return None
    first, second = pairs[distances[pairs].sum(axis=1).argmin()].tolist()
    return first, second


@dataclass(frozen=True, eq=False)
class Violations:
    """A partition's violations: direct ones first, then the closest. Explained only on demand.

    The length counts all. In a huge entity, `pairs` lists only direct and close ones.
    """

    run: Run
    labels: Ints

    def __len__(self) -> int:
        return self._count

    @cached_property
    def _count(self) -> int:
        return self._counted(self.pairs, self.run.problem.exclusions)

    @cached_property
    def counts(self) -> dict[str, int]:
        """The number of violations of each rule that has any. A pair may break several rules."""
        return {
            name: self._counted(
                pairs, [e for r in self.run.binding if r.name == name for e in r.finding.exclusions]
            )
            for name, pairs in self.by_rule.items()
        }

    def _counted(self, listed: Ints, exclusions: Iterable[Exclusion]) -> int:
        """Where pairs are too many to list, count them by the classes that their mentions have."""
        size = self.run.graph.size
        large = [e for e in exclusions if e.limit == 1 and len(e.members) > _LISTED_IN_FULL]
        if not large:
            return len(listed)
        profile = np.full((size, len(large)), -1)
        for column, exclusion in enumerate(large):
            profile[exclusion.members, column] = exclusion.classes
        by_class = 0
        for entity in np.unique(np.concatenate([e.broken_in(self.labels) for e in large])):
            profiles, sizes = np.unique(profile[self.labels == entity], axis=0, return_counts=True)
            a, b = profiles[:, None], profiles[None]
            by_class += sizes @ ((a != b) & (a >= 0) & (b >= 0)).any(axis=2) @ sizes // 2
        return int(by_class + (~unlike(large, listed, size)).sum())

    @cached_property
    def by_rule(self) -> dict[str, Ints]:
        found: dict[str, Ints] = {}
        for rule in self.run.binding:
            listed = rule.finding.pairs[together(self.labels, rule.finding.pairs)]
            by_class = (pairs for e in rule.finding.exclusions for pairs in self._unlike_pairs(e))
            pairs = np.vstack([listed, *by_class])
            if len(pairs):
                found[rule.name] = self._ordered(np.vstack([found.get(rule.name, pairs), pairs]))
        return found

    @cached_property
    def pairs(self) -> Ints:
        return self._ordered(np.vstack([as_pairs(), *self.by_rule.values()]))

    def explain(self, first: int, second: int) -> Violation:
        rules = self.run.forbidding(first, second)
        direct = bool(self.run.scored.are_linked(self.run.problem, as_pairs([first, second]))[0])
        if direct:
            score = self.run.graph.scores[self.run.graph.find(as_pairs([first, second]))[0]]
            path = [Step(first, second, float(score))]
        else:
            path = self._paths.strongest(first, second)
        return Violation(
            first,
            second,
            tuple(dict.fromkeys(rule.name for rule in rules)),
            rules[0].reason(first, second),
            direct,
            path,
            bool(self.run.after[first] != self.run.after[second]),
        )

    @cached_property
    def unmet(self) -> list[Unmet]:
        """One demand for each entity and rule, and one tie for each two entities and rule."""
        found: dict[tuple[str, int], Unmet] = {}
        for rule in self.run.binding:
            places = [need.mention for need in rule.finding.needs if not need.is_met(self.labels)]
            for exclusion in (e for e in rule.finding.exclusions if e.limit > 1):
                crowded = np.isin(self.labels[exclusion.members], exclusion.broken_in(self.labels))
                places += exclusion.members[crowded].tolist()
            for place in places:
                if (rule.name, self.labels[place]) not in found:
                    found[rule.name, self.labels[place]] = Unmet(
                        place, rule.name, rule.reason(place, place)
                    )
        ties = (unmet for rule in self.run.binding for unmet in self._broken_ties(rule))
        return sorted([*found.values(), *ties], key=lambda unmet: unmet[:2])

    def _broken_ties(self, rule: AppliedRule) -> Iterator[Unmet]:
        """A rule's binding ties that are broken. The mention is the end in the smaller entity."""
        ties, sizes = rule.finding.ties, np.bincount(self.labels)
        ties = ties[~together(self.labels, ties) & (self._kept_ties.find(np.sort(ties)) >= 0)]
        _, firsts = np.unique(np.sort(self.labels[ties]), axis=0, return_index=True)
        for anchor, other in ties[firsts].tolist():
            stray, partner = sorted((other, anchor), key=lambda place: sizes[self.labels[place]])
            yield Unmet(stray, rule.name, rule.tie_reason(anchor, other), partner)

    @cached_property
    def _kept_ties(self) -> Graph:
        return Graph.of_certain(self.run.graph.size, self.run.constrained.ties)

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.run.problem, self.run.problem.positive)

    def _ordered(self, pairs: Ints) -> Ints:
        size = max(1, self.run.graph.size)
        pairs = np.column_stack(np.divmod(np.unique(pairs @ np.array([size, 1])), size))
        return pairs[
            np.lexsort(
                (pairs[:, 1] - pairs[:, 0], ~self.run.scored.are_linked(self.run.problem, pairs))
            )
        ]

    def _unlike_pairs(self, exclusion: Exclusion) -> Iterator[Ints]:
        for entity in exclusion.broken_in(self.labels) if exclusion.limit == 1 else ():
            inside = self.labels[exclusion.members] == entity
            members, classes = exclusion.members[inside], exclusion.classes[inside]
            if len(members) <= _LISTED_IN_FULL:
                yield np.sort(members[np.argwhere(classes[:, None] < classes)])
                continue
            for step in range(1, _CLOSE + 1):
                close = np.column_stack([members[:-step], members[step:]])
                yield close[classes[:-step] != classes[step:]]
            links = self.run.graph.pairs[self.run.problem.positive]
            links = links[together(self.labels, links) & (self.labels[links[:, 0]] == entity)]
            yield links[unlike([exclusion], links, self.run.graph.size)]
