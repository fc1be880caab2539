"""Why relaxation needs pruning, and why the order of the mentions matters."""

from dataclasses import replace

import streamlit as st

from coref_core.data.graph import Ints
from coref_core.solvers import SOLVERS
from coref_core.solvers.relax import solving_order
from coref_ui.views.learn import widgets
from coref_ui.views.learn.lesson import Lesson
from coref_ui.views.learn.picture import picture
from coref_ui.views.learn.toy_document import THRESHOLD, Pair, ToyDocument, options

_BEN, _CARL, _LAST = 0, 5, 6
_WEAK, _STRONG = 0.62, 0.85
TOY = ToyDocument.of(
    "[Ben] rose. [He] washed, [he] ate, [he] read and [he] left. [Carl] stayed, as [he] was ill.",
    {(i, i + 1): 0.9 for i in range(4)}
    | {(i, _LAST): _WEAK for i in range(1, 5)}
    | {(_CARL, _LAST): _STRONG},
)
ORDER = ToyDocument.of(
    "[R. Okafor] hired [a clerk]. When [he] arrived, [Rita Okafor] was out.",
    {(0, 1): 0.05, (0, 2): 0.7, (1, 2): 0.6, (0, 3): 0.85, (2, 3): 0.02},
)
_HE, _RITA = 2, 3
_CASES = ("Many weak edges", "An initial, a pronoun and a name")
_CHOICES = ("With Ben", "With Carl")


def _answer() -> tuple[str, str]:
    labels = TOY.solve("relax")
    return _CHOICES[int(labels[_LAST] == labels[_CARL])], (
        f"Four weights of {_WEAK - THRESHOLD:.2f} make {4 * (_WEAK - THRESHOLD):.2f}, against "
        f"{_STRONG - THRESHOLD:.2f} for Carl. In a long text every “he” has dozens of such edges. "
        "Prune them, and then try the second case."
    )


def pruned(most: int) -> tuple[Ints, set[Pair], str]:
    """With `most` links a mention: the entities, the edges that are left, and the vote."""
    # The solver's option counts as many negative edges again.
    labels, objective = TOY.solve("relax", pruning=2 * most), SOLVERS["relax"].objective
    assert objective
    kept = {(i, j) for i, j in objective(TOY.problem, options(pruning=2 * most)).pairs.tolist()}
    weak, weight = sum(j == _LAST and i != _CARL for i, j in kept), _WEAK - THRESHOLD
    vote = (
        f"Ben's side has {weak} × {weight:.2f} = {weak * weight:.2f}, against "
        f"{_STRONG - THRESHOLD:.2f} for Carl."
        if weak
        else "Only its link to Carl is left."
    )
    name = TOY.name(labels.tolist().index(labels[_LAST]))
    return labels, kept, f"The last “he” goes with {name}. {vote}"


def _prune() -> None:
    top = st.container()
    most = st.slider("Links that each mention keeps, its strongest first", 1, 5, 5)
    labels, kept, vote = pruned(most)
    with top:
        widgets.show(TOY, picture(TOY, labels, hidden=set(TOY.scores) - kept))
    widgets.say("result", vote, labels[_LAST] != labels[_BEN])


def _in_order(order: list[int]) -> ToyDocument:
    scores = {}
    for pair, score in ORDER.scores.items():
        first, second = sorted(map(order.index, pair))
        scores[first, second] = score
    return replace(ORDER, spans=tuple(ORDER.spans[place] for place in order), scores=scores)


def _reorder() -> None:
    top, outcome = st.container(), ORDER.solve("relax", reorder=True)
    guess = st.radio(
        "**Predict.** If the names are taken first, whom does “he” join?",
        ORDER.words[:2],
        index=None,
        horizontal=True,
    )
    reorder = st.toggle("Take names first, then nouns, then pronouns", disabled=guess is None)
    labels = ORDER.solve("relax", reorder=reorder)
    order = solving_order(ORDER.problem, options(reorder=reorder)).tolist()
    with top:
        widgets.show(ORDER, picture(_in_order(order), labels[order]))
    if labels[0] == labels[_RITA]:
        joined = ORDER.words[outcome.tolist().index(outcome[_HE])]
        verdict = "Right." if guess == joined else f"The answer is “{joined}”."
        reason = f"{verdict} The two names meet first, and Rita then warns “he” off."
    else:
        reason = (
            "In reading order “he” prefers the initial. Rita comes too late, and is driven off."
        )
    widgets.say("result", f"{ORDER.entities(labels)}. {reason}", labels[0] == labels[_RITA])


def _explore() -> None:
    case = st.segmented_control(
        "Case", _CASES, default=_CASES[0], required=True, label_visibility="collapsed"
    )
    (_prune if case == _CASES[0] else _reorder)()


LESSON = Lesson(
    title="Pruning and order",
    prose="""Relaxation adds up support, so numbers can beat quality. Two mentions “he” agree in
    gender and number, so even a distant pair scores a little above the threshold, as the last “he”
    does here. Sapena, Padró and Turmo (2010) answer that with pruning: a mention keeps only its
    strongest edges.

    A mention also hears only those before it. So they take the informative mentions first: names,
    then other nouns, then pronouns.""",
    toy=TOY,
    question="The last “he” has its best link to Carl. Without pruning, where does it end?",
    choices=_CHOICES,
    answer=_answer,
    explore=_explore,
)
