"""The last step of a repair, which joins pieces that were parted without need."""

from itertools import combinations

import numpy as np

from coref_core.data.graph import Ints, as_pairs
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import greedy
from coref_core.solvers.problem import Problem


def rejoined(problem: Problem, labels: Ints) -> Ints:
    """Put the pieces of an entity together again wherever no constraint keeps them apart."""
    pieces: dict[int, list[int]] = {}
    _, firsts, labels = np.unique(labels, return_index=True, return_inverse=True)
    for first, entity in zip(firsts.tolist(), problem.closure()[firsts].tolist(), strict=True):
        pieces.setdefault(entity, []).append(first)
    pairs = as_pairs([pair for firsts in pieces.values() for pair in combinations(firsts, 2)])
    sizes = np.bincount(labels)[labels][pairs].prod(axis=1).astype(float)
    return greedy(Instance.of(problem, pairs, sizes).mapped(labels))[0][labels]
