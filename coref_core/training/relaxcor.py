"""Weighted rules from three decision trees, after Sapena, Padró and Turmo 2010, section 3.1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import betaincinv

from coref_core.data.kinds import Kind
from coref_core.scorers.classic import LearnedRule, RuleClassifier
from coref_core.scorers.conditions import Condition, Matcher
from coref_core.scorers.features import FEATURES
from coref_core.support.job import Job
from coref_core.training.examples import Example, stacked
from coref_core.training.tree_rules import Conjunction, Evidence, leaf_conditions

_LEAVES = 200
_CONFIDENCE = 0.25  # C4.5's default.
_TREE_ROWS = 250_000
_NEW_SHARE = 0.25


def fit_relaxcor(examples: Sequence[Example], job: Job) -> RuleClassifier:
    """Rules from the trees' leaves, and a logistic fit from their sum to a probability."""
    from sklearn.linear_model import LogisticRegression

    features = list(FEATURES)
    rows, targets = stacked(examples, features)
    rules: list[LearnedRule] = []
    for kind in Kind:
        job.checkpoint("Learning rules", kind / len(Kind))
        of_kind = np.flatnonzero(rows[:, features.index("J_TYPE")] == kind)
        if not len(of_kind):
            continue
        sample = np.random.default_rng(0).permutation(of_kind)[:_TREE_ROWS]
        paths = leaf_conditions(rows[sample], targets[sample], features, leaves=_LEAVES)
        evidence = Evidence(np.asfortranarray(rows[of_kind]), targets[of_kind], features)
        general = dict.fromkeys(tuple(sorted(generalised(path, evidence))) for path in paths)
        anaphor = Condition("J_TYPE", "=", kind)
        rules += [
            replace(rule, conditions=(anaphor, *rule.conditions))
            for rule in _selected(list(general), evidence)
        ]
    classifier = RuleClassifier(tuple(rules))
    sums = classifier.sums(
        Matcher(lambda name: rows[:, features.index(name)], len(rows)), len(rows)
    )
    fit = LogisticRegression().fit(sums[:, None], targets)
    return RuleClassifier(
        classifier.rules, max(float(fit.coef_[0, 0]), 1e-3), float(fit.intercept_[0])
    )


def generalised(path: Conjunction, evidence: Evidence) -> Conjunction:
    """Drop conditions, one at a time, while the pessimistic error rate does not rise."""
    covered, coreferent = evidence.count(evidence.matcher.bits(path))
    for_linking = 2 * coreferent > covered

    def error(conditions: Conjunction) -> float:
        covered, coreferent = evidence.count(evidence.matcher.bits(conditions))
        wrong = covered - coreferent if for_linking else coreferent
        return (
            float(betaincinv(wrong + 1, covered - wrong, 1 - _CONFIDENCE))
            if wrong < covered
            else 1.0
        )

    current = error(path)
    while len(path) > 1:
        best, shorter = min(
            (error(c), c) for c in (path[:i] + path[i + 1 :] for i in range(len(path)))
        )
        if best > current:
            break
        current, path = best, shorter
    return path


def _selected(candidates: list[Conjunction], evidence: Evidence) -> list[LearnedRule]:
    """Surest first, keep a rule only if enough of its pairs are new to the rules of its sign.

    Weights add up, so near copies of one rule would count its evidence many times.
    """
    rules = sorted(map(evidence.rule, candidates), key=lambda rule: (-abs(rule.weight), rule.text))
    covered = {sign: np.zeros_like(evidence.coreferent) for sign in (False, True)}
    kept = []
    for rule in rules:
        bits = evidence.matcher.bits(rule.conditions)
        new, _ = evidence.count(bits & ~covered[rule.weight > 0])
        if rule.weight and new >= _NEW_SHARE * rule.coverage:
            covered[rule.weight > 0] |= bits
            kept.append(rule)
    return kept
