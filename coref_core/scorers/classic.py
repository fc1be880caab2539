"""The two classifiers without a network: boosted trees, and weighted rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit

from coref_core.data.graph import Floats
from coref_core.scorers.classifier import OnePassClassifier
from coref_core.scorers.conditions import Condition, Matcher, describe
from coref_core.scorers.features import FEATURES, feature_matrix
from coref_core.scorers.pairs import Pairs
from coref_core.scorers.protocol import DECIMALS, Evidence
from coref_core.scorers.trees import Trees


@dataclass(frozen=True, eq=False)
class BoostedClassifier(OnePassClassifier):
    """Gradient-boosted trees over the named `features`."""

    features: tuple[str, ...]
    trees: Trees
    unit = "log-odds"

    def scores(self, pairs: Pairs) -> Floats:
        return self.trees.probabilities(feature_matrix(pairs, self.features))

    def evidence(self, pairs: Pairs, row: int) -> list[Evidence]:
        """Terms that add up to the pair's log-odds."""
        values = feature_matrix(pairs, self.features)[row]
        start, shares = self.trees.contributions(values)
        terms = [Evidence("prior", "any pair, before its features are seen", start)]
        for name, value, share in zip(self.features, values.tolist(), shares.tolist(), strict=True):
            terms.append(Evidence(name, FEATURES[name].describe(value), share))
        return terms


@dataclass(frozen=True)
class LearnedRule:
    """A learned rule. It fires on `coverage` training pairs, of which `precision` corefer."""

    conditions: tuple[Condition, ...]
    weight: float
    precision: float
    coverage: int

    @property
    def text(self) -> str:
        return describe(self.conditions)


@dataclass(frozen=True, eq=False)
class RuleClassifier(OnePassClassifier):
    """Learned rules. Those that fire add up to a pair's weight; a logistic fit gives its score.

    Without a `slope` the rules are the leaves of one tree, and the score is weight + 0.5.
    """

    rules: tuple[LearnedRule, ...]
    slope: float | None = None
    intercept: float = 0.0
    unit = "weight"

    @property
    def rule_texts(self) -> frozenset[str]:
        return frozenset(rule.text for rule in self.rules)

    def reweighted(self, weights: Mapping[str, float]) -> Self:
        if not weights:
            return self
        return replace(
            self, rules=tuple(replace(r, weight=weights.get(r.text, r.weight)) for r in self.rules)
        )

    def sums(self, matcher: Matcher, size: int) -> Floats:
        total = np.zeros(size)
        for rule in self.rules:
            total[matcher.matches(rule.conditions)] += rule.weight
        return total

    def probabilities(self, sums: Floats) -> Floats:
        if self.slope is None:
            return (sums + 0.5).clip(0, 1)
        return expit(self.slope * sums + self.intercept)

    def scores(self, pairs: Pairs) -> Floats:
        return self.probabilities(self.sums(matcher_for(pairs), len(pairs.i)))

    def weights(self, scores: Floats, threshold: float) -> Floats:
        """The sums, less the sum at which the probability reaches the threshold."""
        if self.slope is None:
            return scores - threshold
        log_odds = logit(scores.clip(1e-15, 1 - 1e-15)) - logit(
            np.clip(threshold, 1e-15, 1 - 1e-15)
        )
        return np.round(log_odds / self.slope, DECIMALS)

    def shifted(self, scores: Floats, amounts: Floats) -> Floats:
        if self.slope is None:
            return super().shifted(scores, amounts)
        return expit(logit(scores.clip(1e-15, 1 - 1e-15)) + self.slope * amounts)

    def evidence(self, pairs: Pairs, row: int) -> list[Evidence]:
        matcher = matcher_for(pairs)
        return [
            Evidence(
                rule.text,
                f"{rule.precision:.0%} of {rule.coverage:,} training pairs corefer",
                rule.weight,
            )
            for rule in self.rules
            if matcher.matches(rule.conditions)[row]
        ]


def matcher_for(pairs: Pairs) -> Matcher:
    return Matcher(lambda name: FEATURES[name].compute(pairs), len(pairs.i))
