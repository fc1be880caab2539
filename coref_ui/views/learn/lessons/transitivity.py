"""Transitivity as three inequalities, and cutting links by hand."""

from dataclasses import dataclass, field
from itertools import combinations

import streamlit as st

from coref_core.data.graph import as_pairs, components
from coref_ui.shell import inputs, session
from coref_ui.views.learn import program, widgets
from coref_ui.views.learn.lesson import Lesson
from coref_ui.views.learn.picture import picture
from coref_ui.views.learn.toy_document import Pair, ToyDocument

TOY = ToyDocument.of(
    "[Tom] met [Karl] while [he] was parking [his] van.",
    {(0, 2): 0.85, (1, 2): 0.6, (1, 3): 0.55, (2, 3): 0.95},
    forbidden=[(0, 1)],
)
_CUTS = {"The weakest link": [(1, 3)], "The two weakest": [(1, 2), (1, 3)], "Tom – he": [(0, 2)]}


def _answer() -> tuple[str, str]:
    labels = TOY.solve("ilp")
    cut = [(i, j) for i, j in TOY.links if labels[i] != labels[j]]
    costs = [sum(TOY.scores[pair] for pair in pairs) for pairs in (cut, _CUTS["The two weakest"])]
    return next(name for name, pairs in _CUTS.items() if pairs == cut), (
        f"It costs {costs[0]:.2f}. The weakest link alone leaves a path open, and the two weakest "
        f"cost {costs[1]:.2f}. So the best cut depends on the whole graph. Try the others by hand."
    )


@dataclass
class _State:
    """The links that the user has cut."""

    cuts: list[Pair] = field(default_factory=list)


def _toggle(pair: Pair) -> None:
    state = session.part(_State)
    if pair in TOY.links:
        state.cuts = sorted(set(state.cuts) ^ {pair})


def _explore() -> None:
    """Links to cut by hand, and one triple's inequalities under those cuts."""
    state, top = session.part(_State), st.container()
    cut = state.cuts = inputs.pills(
        "lesson_cuts",
        "Cut links here, or click them in the picture",
        TOY.links,
        state.cuts,
        format_func=TOY.pair_name,
    )
    left = [pair for pair in TOY.links if pair not in cut]
    labels = components(TOY.size, as_pairs(left))
    with top:
        widgets.show(TOY, picture(TOY, labels, cut=cut), _toggle)
    # A link's variable is the student's. A pair that has no link follows the others.
    ones = program.joined_in(labels) - TOY.forbidden - set(cut)
    triples = list(combinations(range(TOY.size), 3))
    broken = [t for t in triples if not all(row.holds(ones) for row in program.triangle(*t))]
    triple = (broken or triples)[0]
    st.caption(f"The three inequalities for {', '.join(map(TOY.name, triple))}:")
    lines = [
        rf"{program.latex(row)} & \quad {row.worked_out(ones)} & "
        + (r"\text{holds}" if row.holds(ones) else r"\textbf{broken}")
        for row in program.triangle(*triple)
    ]
    st.latex(r"\begin{array}{lll}" + r"\\".join(lines) + r"\end{array}")
    kept, best = sum(TOY.scores[pair] for pair in left), TOY.kept(TOY.solve("ilp"))
    in_vain = [(i, j) for i, j in cut if labels[i] == labels[j]]
    if TOY.broken(labels):
        widgets.say("result", f"You keep {kept:.2f}, but Tom and Karl are still joined.", False)
    elif in_vain:
        pair = TOY.pair_name(in_vain[0])
        widgets.say("result", f"{pair} is cut in vain, as other links join them. Undo it.", False)
    elif kept < best - 1e-9:
        widgets.say("result", f"No violation. You keep {kept:.2f}; the optimum keeps {best:.2f}.")
    else:
        widgets.say("result", f"No violation. You keep {kept:.2f}, which is the optimum.", True)


LESSON = Lesson(
    title="Transitivity",
    prose="""A rule keeps Tom and Karl apart. They have no link, yet other links join them: a
    violation. What passes the trouble along is transitivity.

    Give each pair a variable, 1 if it corefers and 0 if not; x₁₃ is for mentions 1 and 3. Among any
    three mentions, two pairs cannot be 1 while the third is 0. That is three inequalities, one for
    each choice of the third pair. To meet them, some links must go, and we want to lose as little
    score as we can.""",
    toy=TOY,
    question="What is the cheapest cut that parts Tom from Karl?",
    choices=list(_CUTS),
    answer=_answer,
    explore=_explore,
)
