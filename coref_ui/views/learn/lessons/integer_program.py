"""The ILP, typeset, and how adding constraints on demand escapes the cube."""

import streamlit as st

from coref_core.data.display import counted
from coref_ui.views.learn import program, widgets
from coref_ui.views.learn.lesson import Lesson
from coref_ui.views.learn.lessons.transitivity import TOY
from coref_ui.views.learn.picture import picture
from coref_ui.views.learn.toy_document import ToyDocument

_VIEWS = ("Written out", "On demand")


def _answer() -> tuple[str, str]:
    return f"{program.textbook_rows(10 * TOY.size):,}", (
        "The triples grow with the cube: a story of 300 mentions needs "
        f"{program.textbook_rows(300):,}. Few of them ever matter. So the working solver starts "
        "with none. Whenever its solution joins a forbidden pair, it adds one inequality for the "
        "path between them, and solves again. See “On demand”."
    )


def _typeset(toy: ToyDocument, rounds: list[program.Round]) -> str:
    lines = [r"\textbf{Round} & \textbf{Best solution} & \textbf{It breaks, so add}"]
    for number, (cut, _, added) in enumerate(rounds, 1):
        solution = "=".join([*map(program.variable, cut), "0"]) if cut else r"\text{all links stay}"
        rows = r"\\ & & ".join(map(program.latex, added)) or r"\text{nothing: done}"
        lines.append(f"{number} & {solution} & {rows}")
    table = r"\begin{array}{cll}" + r"\\".join(lines) + r"\end{array}"
    return rf"{program.objective(toy)}\\[4pt]{table}"


def _explore() -> None:
    """Two scores to change, and the program written out or built on demand."""
    top = st.container()
    first, second, third = st.columns(3, vertical_alignment="center")
    with first:
        scores = {(0, 2): widgets.score_slider(TOY, (0, 2), "program_tom")}
    with second:
        scores[2, 3] = widgets.score_slider(TOY, (2, 3), "program_his")
    view = third.radio("The program", _VIEWS, label_visibility="collapsed")
    toy = TOY.rescored(scores)
    labels = toy.solve("ilp")
    with top:
        widgets.show(toy, picture(toy, labels), low=True)
    total, optimum = program.textbook_rows(toy.size), toy.kept(labels)
    if view == _VIEWS[0]:
        st.latex(program.typeset(toy, labels))
        ones = ", ".join(map(toy.pair_name, sorted(program.joined_in(labels)))) or "no pair"
        text = f"The optimum is {optimum:.2f}, with 1 for {ones}. The boxed constraints are tight."
    else:
        rounds = program.on_demand(toy)
        st.latex(_typeset(toy, rounds))
        added = sum(len(turn.added) for turn in rounds)
        text = (
            f"{counted(added, 'inequality', 'inequalities')} instead of {total}, for the same "
            f"optimum of {toy.kept(rounds[-1].labels):.2f}. Each names a path that joined Tom "
            "and Karl, and says that not all of its links can stay."
        )
    widgets.say("result", text)


LESSON = Lesson(
    title="The integer program",
    prose=f"""What you did by hand is an ILP, after Klenner (2007). Its objective adds up the scores
    of the links that stay. Its constraints set each forbidden pair to 0 and demand transitivity of
    every three mentions. A general solver then finds the optimum, and proves it.

    These {TOY.size} mentions need {program.textbook_rows(TOY.size)} inequalities.""",
    toy=TOY,
    question=f"How many inequalities do {10 * TOY.size} mentions need?",
    choices=("120", "1,200", f"{program.textbook_rows(10 * TOY.size):,}"),
    answer=_answer,
    explore=_explore,
)
