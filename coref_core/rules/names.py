"""The rule `names`: forms of one name are one entity, and different people's names are not."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from coref_core.language.analysis import Analysis
from coref_core.language.names.bearers import THING
from coref_core.language.names.namesakes import may_be_a_namesake
from coref_core.rules.base import HARD, Finding, Rule, needs_words, quoted
from coref_core.solvers.problem import Exclusion
from coref_core.support.options import Values

_MOST_COMPARED, _MOST_EXCLUSIONS = 400, 24
_CERTAINTY, _CERTAINTY_OF_A_NAMESAKE = 0.99, 0.5


def _find(analysis: Analysis, options: Values) -> Finding:
    named = (
        [place for place in bearer.places if _stands_alone(analysis, place)]
        for bearer in analysis.bearers
        if not bearer.doubtful
    )
    ties = [(places[0], place) for places in named for place in places[1:]]
    return Finding(
        exclusions=tuple(_exclusions(analysis)),
        ties=np.array(ties, dtype=np.int64).reshape(-1, 2),
        certainties=np.array([min(_certainty(analysis, end) for end in tie) for tie in ties]),
    )


def _certainty(analysis: Analysis, place: int) -> float:
    is_unsure = may_be_a_namesake(analysis.parse, analysis.bearer_at[place], analysis.traits[place])
    return _CERTAINTY_OF_A_NAMESAKE if is_unsure else _CERTAINTY


def _stands_alone(analysis: Analysis, place: int) -> bool:
    """Whether a name is surely a whole mention, unlike Irène in "[their daughter [Irène]]"."""
    bearer, around = analysis.bearer_at[place], set(analysis.containers[place]) - analysis.unsure
    if bearer.kind == THING and not analysis.parse.has_trees:  # "Old Amsterdam" may be a cheese.
        start = (analysis.traits[place].name_span or (0, 0))[0]
        if not set(analysis.parse.pos[analysis.mentions[place].start : start]) <= {"DET"}:
            return False
    return place not in analysis.unsure and bearer not in map(analysis.bearer_at.get, around)


def _exclusions(analysis: Analysis) -> Iterator[Exclusion]:
    """Exclusions over the bearers of names, each a set of bearers who all differ.

    Together they cover the differing pairs of bearers who are named most often.
    """
    bearers = sorted(analysis.bearers, key=lambda bearer: -len(bearer.places))[:_MOST_COMPARED]
    differ = np.zeros((len(bearers), len(bearers)), dtype=bool)
    for (i, a), (j, b) in combinations(enumerate(bearers), 2):
        differ[i, j] = differ[j, i] = bool(analysis.differences.sure(a, b))
    sizes = np.sqrt([len(bearer.places) for bearer in bearers])
    uncovered = differ * np.outer(sizes, sizes)
    for _ in range(_MOST_EXCLUSIONS):
        if not uncovered.any():
            return
        clique = _heaviest_clique(differ, uncovered)
        uncovered[np.ix_(clique, clique)] = 0
        members = sorted((place, number) for number in clique for place in bearers[number].places)
        yield Exclusion(*np.array(members, dtype=np.int64).T)


def _heaviest_clique(adjacent: NDArray[np.bool_], weights: NDArray[np.float64]) -> list[int]:
    """Grow a heavy clique greedily from the heaviest edge. Both arrays have shape (n, n)."""
    clique = [int(weights.max(axis=1).argmax())]
    eligible, gains = adjacent[clique[0]].copy(), weights[clique[0]].copy()
    while (gains * eligible).any():
        clique.append(best := int((gains * eligible).argmax()))
        eligible &= adjacent[best]
        gains += weights[best]
    return clique


def _reason(analysis: Analysis, i: int, j: int) -> str:
    difference = analysis.differences.sure(analysis.bearer_at[i], analysis.bearer_at[j])
    both = f"{quoted(analysis, i)} and {quoted(analysis, j)}"
    return f"{both} cannot be names of one entity: {difference}."


def _tie_reason(analysis: Analysis, anchor: int, other: int) -> str:
    first, second = quoted(analysis, anchor), quoted(analysis, other)
    if first == second:
        return f"{first} is the same name both times."
    return f"{first} and {second} are forms of one name, and no other in the text fits as well."


RULE = Rule(
    name="names",
    label="One name, one bearer",
    help="Forms of one name belong together, however far apart. Names that cannot be one "
    "bearer's stay apart, such as Mr and Mrs Jones.",
    default=HARD,
    find=_find,
    reason=_reason,
    tie_reason=_tie_reason,
    obstacle=partial(needs_words, "names"),
)
