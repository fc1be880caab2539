"""Relaxation labelling, one step at a time."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import streamlit as st

from coref_core.data.display import PALETTE, signed
from coref_core.data.graph import Floats
from coref_core.solvers.label_weights import FLOOR, LOWEST_SUPPORT, _factors
from coref_core.solvers.relax import directed_edges, relax
from coref_core.support.job import Job
from coref_ui.render.nodes import Node, node
from coref_ui.shell import inputs, markup, session
from coref_ui.views.learn import widgets
from coref_ui.views.learn.lesson import Lesson
from coref_ui.views.learn.picture import picture
from coref_ui.views.learn.toy_document import ToyDocument, options

TOY = ToyDocument.of(
    "[Mia] wrote to [Rosa]. [She] had missed [her] train.",
    {(0, 1): 0.05, (0, 2): 0.8, (1, 2): 0.35, (0, 3): 0.45, (1, 3): 0.7, (2, 3): 0.95},
)
_HER = 3
_CHOICES = ("With Mia", "With Rosa", "In an entity of its own")


class Update(NamedTuple):
    """One step's arithmetic for one mention, with a value for every label.

    `terms` has a row for each neighbour.
    """

    old: Floats
    terms: Floats
    factors: Floats
    new: Floats


@cache
def weight_history() -> Floats:
    """Shape (steps + 1, mentions, labels)."""
    trace = relax(TOY.problem, options(), Job(), watch=range(TOY.size)).trace
    assert trace
    return np.stack([trace.weights[place] for place in range(TOY.size)], axis=1)


def update(step: int, place: int) -> Update:
    weights = weight_history()
    terms = directed_edges(TOY.problem, options()).toarray()[place][:, None] * weights[step]
    support = terms.sum(axis=0, keepdims=True)
    (factors,) = _factors(support, np.empty_like(support), np.empty_like(support))
    return Update(weights[step, place], terms, factors, weights[step + 1, place])


def _answer() -> tuple[str, str]:
    weights = weight_history()[:, _HER]
    return _CHOICES[min(int(weights[-1].argmax()), 2)], (
        f"After one step “her” leans to {TOY.name(int(weights[1].argmax()))}. But as “She” "
        "settles, its strong edge pulls “her” along. Step through it, or press Play."
    )


def _shares(step: int) -> Node:
    def bar(weights: Floats) -> Node:
        parts = (
            node(
                "span",
                f"{TOY.name(label)} {weight:.2f}" if weight > 0.16 else "",
                colour=PALETTE[label],
                share=weight,
            )
            for label, weight in enumerate(weights.round(3).tolist())
            if weight
        )
        return node("div", *parts, style="shares")

    rows = ([TOY.name(place), bar(weights)] for place, weights in enumerate(weight_history()[step]))
    return widgets.table(("Mention", "Its belief in each label"), rows, "beliefs")


def _arithmetic(step: int, place: int) -> list[Node]:
    old, terms, factors, new = update(step, place)
    edges = directed_edges(TOY.problem, options()).toarray()[place]
    rows = []
    for label in range(place + 1):
        parts = [
            f"{edges[j]:+.2f}×{weight_history()[step, j, label]:.2f}" for j in range(label, place)
        ]
        rows.append(
            [
                TOY.name(label),
                f"{' '.join(parts)} = {terms[:, label].sum():+z.2f}" if parts else "0",
                f"{factors[label]:.2f}",
                f"{old[label] * factors[label]:.2f}",
                f"{new[label]:.2f}",
            ]
        )
    header = ("Label", "Support: each edge × its belief", "Factor", "× belief", "Next")
    return [
        widgets.table(header, rows, "working"),
        node("p", remark(step, place), style="quiet remark"),
    ]


def remark(step: int, place: int) -> str:
    """How the supports become factors, and the products the next beliefs."""
    old, terms, factors, new = update(step, place)
    support, total = terms.sum(axis=0), float(old @ factors)
    ways = []
    if (best := support.max()) > 0:
        ways.append(f"1 + support ÷ {best:.2f} (the greatest) if positive")
    if (worst := support.min()) < 0:
        ways.append(f"1 − {-LOWEST_SUPPORT:g} × support ÷ {signed(worst)} (the worst) if negative")
    floored = (new - old * factors / total > 1e-9).any()
    floor = f", but at least {FLOOR / (place + 1):.2g}" if floored else ""
    return f"Factor: {'; '.join(ways)}. Next: the products ÷ their sum, {total:.2f}{floor}."


@dataclass
class _State:
    """The step that is shown, whether the steps are playing, and a press of the button."""

    step: int = 0
    playing: bool = False
    pressed: bool = False

    def press(self) -> None:
        self.pressed = True


def _stepper() -> None:
    """The slider and the Play button, with the picture and the arithmetic of the step."""
    state, last = session.part(_State), len(weight_history()) - 2
    state.step = inputs.entered("lesson_step", state.step)
    if state.pressed or (state.playing and state.step == last):
        state.pressed, state.playing = False, not state.playing
        state.step = 0 if state.playing and state.step == last else state.step
        st.rerun()  # Only a whole page run starts or stops the timer.
    step = state.step = state.step + state.playing
    top = st.container()
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="stepping"):
        inputs.slider("lesson_step", "Step", 0, last, step)
        label = "Pause" if state.playing else "Play"
        st.button(label, key="lesson_play", width=70, on_click=state.press)
        place = st.segmented_control(
            "Arithmetic for",
            range(1, TOY.size),
            default=_HER,
            required=True,
            format_func=TOY.name,
        )
    first, second = (
        top.columns(2, vertical_alignment="bottom") if widgets.presenting() else (top, top)
    )
    with first:
        labels = weight_history()[step].argmax(axis=1) if step else None
        widgets.show(TOY, picture(TOY, labels), low=True)
    with second:
        markup.cards("shares", _shares(step))
    markup.cards("arithmetic", *_arithmetic(step, place or _HER))


def _explore() -> None:
    st.fragment(_stepper, run_every=0.8 if session.part(_State).playing else None)()


LESSON = Lesson(
    title="Relaxation labelling",
    prose="""Sapena, Padró and Turmo (2010) give up the proof of an optimum, and get a solver that
    copes with long texts. In relaxation, each mention shares its belief among labels: it may begin
    an entity, or take the label of any earlier mention.

    Every edge has a weight, its score less 0.5. At each step, earlier neighbours give support to
    the labels that they believe in, or take it away if the weight is negative. Beliefs shift until
    they come to rest. They start out even, except that a mention which no earlier one attracts,
    such as Rosa, is sure of its own label.""",
    toy=TOY,
    question="Of the two names, “her” scores higher with Rosa. Where does it end?",
    choices=_CHOICES,
    answer=_answer,
    explore=_explore,
)
