"""The findings of the rules and the corrections, turned into the solvers' constraints."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from coref_core.data.graph import Floats, Ints, as_pairs, log_odds, together
from coref_core.rules import cited
from coref_core.rules.base import Finding
from coref_core.scorers.protocol import DECIMALS
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import Clusters
from coref_core.solvers.problem import Exclusion, Problem

# A class that has this share of a group still binds it, although must-links have mixed the group.
_PREVAILING = 0.75


@dataclass(frozen=True, eq=False)
class AppliedRule:
    """A rule's finding in one document, with the reasons for it.

    A hard rule has no `weight`; a soft one puts its weight on its pairs. `reason` explains a
    forbidden pair of places, and `tie_reason` a tie, given its anchor first.
    """

    name: str
    finding: Finding
    reason: Callable[[int, int], str]
    weight: float | None = None
    tie_reason: Callable[[int, int], str] = lambda i, j: ""

    @property
    def is_hard(self) -> bool:
        return self.weight is None

    @property
    def title(self) -> str:
        """Its name as a sentence uses it, such as "the rule “Gender agrees”"."""
        return f"the rule {cited(self.name)}"

    def against(self, i: int, j: int) -> str:
        """A sentence that says why it forbids a pair."""
        return f"Rule {cited(self.name)}: {self.reason(i, j)}"

    def tie_between(self, i: int, j: int) -> tuple[int, int] | None:
        """Its tie between two places, anchor first, if it has one."""
        ties = self.finding.ties
        found = ties[(np.sort(ties) == sorted((i, j))).all(axis=1)]
        return tuple(found[0].tolist()) if len(found) else None

    def why_tied(self, i: int, j: int) -> str:
        """The reason for a tie between the two, whichever is its anchor. Empty if there is none."""
        return self.tie_reason(*tie) if (tie := self.tie_between(i, j)) else ""

    def forbids(self, i: int, j: int) -> bool:
        if (self.finding.pairs == (i, j)).all(axis=1).any():
            return True
        for exclusion in self.finding.exclusions:
            if exclusion.limit == 1 and exclusion.members[0] <= i and j <= exclusion.members[-1]:
                classes = exclusion.classes[np.isin(exclusion.members, (i, j))]
                if len(set(classes.tolist())) == 2:
                    return True
        return False

    @property
    def reach(self) -> int:
        """How many pairs and members of exclusions it binds."""
        return len(self.finding.pairs) + sum(len(e.members) for e in self.finding.exclusions)

    def yielding(self, groups: Ints) -> Self:
        """The rule without the constraints that would split one of the must-linked `groups`."""
        finding = self.finding
        exclusions = (_yielding(exclusion, groups) for exclusion in finding.exclusions)
        finding = replace(
            finding,
            pairs=finding.pairs[~together(groups, finding.pairs)],
            exclusions=tuple(exclusion for exclusion in exclusions if len(exclusion.members)),
        )
        return replace(self, finding=finding)


@dataclass(frozen=True, eq=False)
class AppliedCorrection(AppliedRule):
    """Corrections in the form of a hard rule. Their ties outrank every rule."""

    called: str = "your correction"

    @property
    def title(self) -> str:
        return self.called

    def against(self, i: int, j: int) -> str:
        return self.reason(i, j)


class Constrained(NamedTuple):
    """A problem with its constraints, and where they came from.

    `binding` are the hard rules and corrections, less what had to give way, and `gave_way` names
    the rules that lost something. The problem's must-links are the `required` ones of the
    corrections, and then the rules' `ties` that were kept.
    """

    problem: Problem
    binding: tuple[AppliedRule, ...]
    gave_way: list[str]
    required: Ints
    ties: Ints


def constrain(problem: Problem, rules: Iterable[AppliedRule], tie_certainty: float) -> Constrained:
    """Add the corrections and then the hard rules to a problem. Soft rules are left out.

    A rule's tie binds only if its probability reaches `tie_certainty`.
    """
    hard = [rule for rule in rules if rule.is_hard]
    corrections = [rule for rule in hard if isinstance(rule, AppliedCorrection)]
    others = [rule for rule in hard if not isinstance(rule, AppliedCorrection)]
    corrected, obeyed = _with_rules(problem, corrections, 0)
    constrained, binding = _with_rules(corrected, others, tie_certainty)
    gave_way = [new.name for old, new in zip(others, binding, strict=True) if new.reach < old.reach]
    required = corrected.must_link
    ties = constrained.must_link[len(required) :]
    return Constrained(constrained, (*obeyed, *binding), gave_way, required, ties)


def _with_rules(
    problem: Problem, rules: Sequence[AppliedRule], tie_certainty: float
) -> tuple[Problem, Sequence[AppliedRule]]:
    """Add rules to a problem. Returns it, and the rules as they bind.

    The rules give way to the problem's must-links. Their own ties then become must-links too.
    """
    if not rules:
        return problem, rules
    if len(problem.must_link):
        groups = problem.required()
        rules = [rule.yielding(groups) for rule in rules]
    findings = [rule.finding for rule in rules]
    cannot_link = np.vstack([problem.cannot_link, *(finding.pairs for finding in findings)])
    constrained = replace(
        problem,
        cannot_link=np.unique(cannot_link, axis=0),
        exclusions=(*problem.exclusions, *(e for finding in findings for e in finding.exclusions)),
        needs=(*problem.needs, *(need for finding in findings for need in finding.needs)),
    )
    return _with_ties(constrained, findings, tie_certainty), rules


def tie_probabilities(problem: Problem, finding: Finding) -> Floats:
    """How likely each tie is, by its rule's certainty and its pair's score together.

    The two count as independent evidence, so their log-odds add up. A pair without a score has
    only its certainty, and a low score does not count where other links join the pair anyway.
    """
    ties = finding.ties
    edges = problem.graph.find(np.sort(ties))
    by_score = np.zeros(len(ties))
    by_score[edges >= 0] = log_odds(problem.graph.scores[edges[edges >= 0]])
    by_score[(by_score < 0) & together(problem.closure(), ties)] = 0
    combined: Floats = expit(log_odds(finding.certainties) + by_score).round(DECIMALS)
    combined[finding.stated] = 1
    return combined


def _with_ties(problem: Problem, findings: Sequence[Finding], least: float) -> Problem:
    """Add ties as must-links, the surest first, leaving out any that breaks a constraint."""
    ties = np.vstack([as_pairs(), *(finding.ties for finding in findings)])
    if not len(ties):
        return problem
    certainties = np.concatenate([finding.certainties for finding in findings])
    if least:
        tying = (finding for finding in findings if len(finding.ties))
        holds = np.concatenate([tie_probabilities(problem, finding) for finding in tying]) >= least
        ties, certainties = ties[holds], certainties[holds]
    ties = np.sort(ties[np.argsort(-certainties, kind="stable")])
    tied = replace(problem, must_link=np.vstack([problem.must_link, ties]))
    if not len(tied.broken_in(tied.required())):
        return tied
    groups = problem.required()
    entities = Clusters(Instance.of(problem, as_pairs(), np.zeros(0)).mapped(groups))
    kept = np.zeros(len(ties), dtype=bool)
    for number, ends in enumerate(groups[ties].tolist()):
        first, second = map(entities.find, ends)
        if joins := entities.may_join(first, second):
            entities.join(first, second)
        kept[number] = joins or first == second
    return replace(problem, must_link=np.vstack([problem.must_link, ties[kept]]))


def _yielding(exclusion: Exclusion, groups: Ints) -> Exclusion:
    """The exclusion without the members that break it within their must-linked group."""
    members, classes = exclusion.members, exclusion.classes
    kept = np.ones(len(members), dtype=bool)
    for group in exclusion.broken_in(groups):
        inside = groups[members] == group
        counts = np.bincount(classes[inside])
        prevails = counts.max() >= _PREVAILING * counts.sum()
        kept[inside] = prevails & (classes[inside] == counts.argmax())
    return exclusion if kept.all() else Exclusion(members[kept], classes[kept], exclusion.limit)
