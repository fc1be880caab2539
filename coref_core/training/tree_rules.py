"""Decision trees read as rules, one for each leaf."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from coref_core.data.graph import Flags
from coref_core.scorers.classic import LearnedRule
from coref_core.scorers.conditions import Condition, Matcher
from coref_core.scorers.features import FEATURES
from coref_core.scorers.trees import Matrix

Conjunction = tuple[Condition, ...]


def leaf_conditions(
    rows: Matrix, targets: Flags, features: Sequence[str], *, leaves: int
) -> list[Conjunction]:
    """Fit a tree by information gain, and give the conditions on the way to each leaf."""
    from sklearn.tree import DecisionTreeClassifier

    tests, columns = [], []
    for name, column in zip(features, rows.T, strict=True):
        labels = FEATURES[name].labels
        # A feature with named values is tested for each, so that no order is read into them.
        for value in range(len(labels) == 2, len(labels)) if labels else (None,):
            tests.append((name, value))
            columns.append(column if value is None else column == value)
    tree = (
        DecisionTreeClassifier(
            criterion="entropy",
            max_leaf_nodes=leaves,
            min_weight_fraction_leaf=min(0.05, 30 / len(rows)),
            random_state=0,
        )
        .fit(np.array(columns, dtype=np.float32).T, targets)
        .tree_
    )

    def walk(node: int, path: Conjunction) -> Iterator[Conjunction]:
        if tree.children_left[node] < 0:
            yield _tidied(path)
            return
        name, value = tests[tree.feature[node]]
        if value is None:
            cut = round(float(tree.threshold[node]), 3)
            cut = float(np.floor(cut)) if cut % 1 == 0.5 and name.startswith("DIST") else cut
            low, high = Condition(name, "<=", cut), Condition(name, ">", cut)
        elif len(FEATURES[name].labels) == 2:
            low, high = Condition(name, "=", 0), Condition(name, "=", 1)
        else:
            low, high = Condition(name, "!=", value), Condition(name, "=", value)
        yield from walk(tree.children_left[node], (*path, low))
        yield from walk(tree.children_right[node], (*path, high))

    return list(walk(0, ()))


def _tidied(path: Conjunction) -> Conjunction:
    """Without the conditions that later ones imply."""
    tightest = {(c.feature, c.operator, c.value if c.operator == "!=" else None): c for c in path}
    fixed = {c.feature for c in path if c.operator == "="}
    return tuple(c for c in tightest.values() if c.operator == "=" or c.feature not in fixed)


class Evidence:
    """Counts how many training pairs a conjunction covers, and how many of those corefer."""

    def __init__(self, rows: Matrix, targets: Flags, features: Sequence[str]) -> None:
        self.matcher = Matcher(lambda name: rows[:, features.index(name)], len(rows))
        self.coreferent = np.packbits(targets)

    def count(self, bits: Any) -> tuple[int, int]:
        return int(np.bitwise_count(bits).sum()), int(
            np.bitwise_count(bits & self.coreferent).sum()
        )

    def rule(self, conditions: Conjunction) -> LearnedRule:
        covered, coreferent = self.count(self.matcher.bits(conditions))
        precision = round(coreferent / covered, 4) if covered else 0.5
        return LearnedRule(conditions, round(precision - 0.5, 4), precision, covered)
