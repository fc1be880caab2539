"""Random problems for the solvers, and a plain check of their answers."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from coref_core.data.graph import as_pairs
from coref_core.rules.base import Finding
from coref_core.rules.constraints import AppliedRule, constrain
from coref_core.solvers.problem import Exclusion
from harness.helpers import problem

CAR = problem(3, {(0, 2): 0.81, (1, 2): 0.64}, cannot=[(0, 1)])


@st.composite
def problems(draw, largest=7):
    """Dense, with many conflicts, so that relaxations are often fractional."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    size = draw(st.integers(2, largest))
    pairs = list(combinations(range(size), 2))
    scores = {pair: round(random.uniform(0.25, 1), 2) for pair in pairs if random.random() < 0.8}
    must = [pair for pair in pairs if random.random() < 0.3 / size]
    start = problem(size, scores, must=must, kinds=random.integers(3, size=size).tolist())
    exclusions = []
    for limit in draw(st.lists(st.integers(1, 2), max_size=2)):
        members = np.flatnonzero(random.random(size) < 0.6)
        exclusions.append(Exclusion(members, random.integers(4, size=len(members)), limit))
    finding = Finding(
        as_pairs([pair for pair in pairs if random.random() < 0.2]), tuple(exclusions)
    )
    return constrain(start, [AppliedRule("test", finding, str)], 0)[0]


def is_consistent(problem, labels):
    return (
        all(labels[i] == labels[j] for i, j in problem.must_link)
        and all(labels[i] != labels[j] for i, j in problem.cannot_link)
        and all(
            len(set(exclusion.classes[labels[exclusion.members] == label])) <= exclusion.limit
            for exclusion in problem.exclusions
            for label in set(labels)
        )
    )
