"""Every rule's findings for one document, turned into the solvers' problem."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from coref_core.graph import Flags, Floats, Graph, Ints, as_pairs, components, together
from coref_core.rules.base import Finding
from coref_core.solvers.problem import Exclusion, Need, Problem, unlike


@dataclass(frozen=True, eq=False)
class Applied:
    """A rule at work. A hard one has no weight; a soft one puts its weight on its pairs."""

    name: str
    finding: Finding
    reason: Callable[[int, int], str]
    weight: float | None = None

    def forbids(self, i: int, j: int) -> bool:
        if (self.finding.pairs == (i, j)).all(axis=1).any():
            return True
        for exclusion in self.finding.exclusions:
            if exclusion.limit == 1 and exclusion.members[0] <= i and j <= exclusion.members[-1]:
                classes = exclusion.classes[np.isin(exclusion.members, (i, j))]
                if len(set(classes.tolist())) == 2:
                    return True
        return False

    def nudges(self, graph: Graph) -> tuple[Ints, Floats]:
        """A soft rule weighs against the pairs that it would forbid, and for those it needs."""
        finding = self.finding
        against = np.vstack(
            [finding.pairs, graph.pairs[unlike(finding.exclusions, graph.pairs, graph.size)]]
        )
        favoured = np.vstack([as_pairs(), *self._best_partners(graph)])
        signs = np.concatenate([np.ones(len(against)), -np.ones(len(favoured))])
        return np.vstack([against, favoured]), signs * (self.weight or 0)

    def _best_partners(self, graph: Graph) -> Iterator[Ints]:
        for need in self.finding.needs:
            own = graph.edges_at(need.mention)
            own = own[np.isin(graph.pairs[own].sum(axis=1) - need.mention, need.partners)]
            if len(own):
                yield graph.pairs[own[[graph.scores[own].argmax()]]]


def constrain(problem: Problem, rules: Iterable[Applied]) -> tuple[Problem, list[str]]:
    """Add the rules to a problem. A must-link outranks them; the list names those that gave way."""
    groups = components(problem.size, problem.must_link)
    cannot, nudged, nudges = [problem.cannot_link], [as_pairs()], [np.zeros(0)]
    exclusions = list(problem.exclusions)
    needs: list[Need] = []
    gave_way = []
    for rule in rules:
        if rule.weight is not None:
            pairs, amounts = rule.nudges(problem.graph)
            nudged.append(pairs)
            nudges.append(amounts)
            continue
        overruled = together(groups, rule.finding.pairs)
        cannot.append(rule.finding.pairs[~overruled])
        needs += rule.finding.needs
        kept = [
            _yielding(e, groups) if len(problem.must_link) else e for e in rule.finding.exclusions
        ]
        exclusions += kept
        if overruled.any() or any(
            a is not b for a, b in zip(kept, rule.finding.exclusions, strict=True)
        ):
            gave_way.append(rule.name)
    constrained = replace(
        problem,
        cannot_link=np.unique(np.vstack(cannot), axis=0),
        exclusions=tuple(exclusions),
        needs=tuple(needs),
        nudged=np.vstack(nudged),
        nudges=np.concatenate(nudges),
    )
    return constrained, gave_way


def _yielding(exclusion: Exclusion, groups: Ints) -> Exclusion:
    exempt: Flags = np.isin(groups[exclusion.members], exclusion.broken_in(groups))
    if not exempt.any():
        return exclusion
    return Exclusion(exclusion.members[~exempt], exclusion.classes[~exempt], exclusion.limit)
