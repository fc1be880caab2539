"""Metrics disagree: the partitions of Klenner's figure 2, worked out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from coref_core.evaluation import METRIC_LABELS, Scores, scores_from
from coref_core.evaluation.metrics import Counts, count
from coref_ui.render import glossary
from coref_ui.render.nodes import Node, node
from coref_ui.shell import inputs, markup, session
from coref_ui.views.learn import metric_steps, widgets
from coref_ui.views.learn.lesson import Lesson
from coref_ui.views.learn.picture import picture
from coref_ui.views.learn.toy_document import ToyDocument

TOY = ToyDocument.of("[She] ran, as [Eva] had lost [her] pen. [Ann] lent [hers].", {})
KEY = "AAABB"
RESPONSES = {"All in one": "AAAAA", "Repaired": "BAABB", "The key": KEY, "All apart": "ABCDE"}
_CHOICES = ("Both rise", "Both fall", "MUC falls and CEAF rises", "MUC rises and CEAF falls")


def _entities(letters: Sequence[str]) -> list[list[int]]:
    return [
        [at for at, other in enumerate(letters) if other == letter]
        for letter in dict.fromkeys(letters)
    ]


def _labels(letters: Sequence[str]) -> np.ndarray:
    return np.array([ord(letter) - ord("A") for letter in letters])


def scored(letters: Sequence[str]) -> tuple[Counts, Scores]:
    counts = count(_entities(KEY), _entities(letters))
    return counts, scores_from([counts])


def _answer() -> tuple[str, str]:
    (muc, ceaf) = (
        [scored(RESPONSES[name])[1].metrics[metric].f1 for name in ("All in one", "Repaired")]
        for metric in ("muc", "ceaf_m")
    )
    choice = {(True, True): 0, (False, False): 1, (False, True): 2, (True, False): 3}
    return _CHOICES[choice[muc[1] > muc[0], ceaf[1] > ceaf[0]]], (
        f"MUC goes from {muc[0]:.2f} to {muc[1]:.2f}, and CEAF-m from {ceaf[0]:.2f} to "
        f"{ceaf[1]:.2f}. For MUC, merging two people is one wrong link, however large they are. "
        "CEAF lets one entity stand for only one of them. Press “Repaired”, and then "
        "regroup the mentions yourself."
    )


def _rows(partitions: dict[str, Sequence[str]], title: str = "Entities") -> Node:
    rows = (
        [name, node("span", *widgets.chips(TOY, _labels(letters)), style="entities")]
        for name, letters in partitions.items()
    )
    return widgets.table(("Partition", title), rows)


def _opening() -> None:
    widgets.show(TOY, picture(TOY, _labels(KEY)))
    shown = {name: RESPONSES[name] for name in ("The key", "All in one", "Repaired")}
    markup.cards("partitions", _rows(dict(shown)))


def _sum(metric: str, ours: Sequence[str], theirs: Sequence[str]) -> str:
    """Precision is recall with the sides swapped."""
    part, whole = count(_entities(ours), _entities(theirs))[metric][:2]
    terms = [part]
    if not metric.startswith("ceaf"):
        terms = [count([entity], _entities(theirs))[metric][0] for entity in _entities(ours)]
    added = "+".join(f"{term:.3g}" for term in terms)
    return f"{f'({added})' if len(terms) > 1 else added} ÷ {whole:g} = {part / (whole or 1):.2f}"


def _rates(metric: str, letters: Sequence[str]) -> list[str]:
    if metric != "blanc":
        return [_sum(metric, KEY, letters), _sum(metric, letters, KEY)]
    counts = scored(letters)[0]
    return [
        "mean of "
        + ", ".join(
            "{:g}/{:g}".format(*counts[kind][at : at + 2]) for kind in ("links", "non_links")
        )
        for at in (0, 2)
    ]


def _working(letters: Sequence[str], chosen: str) -> list[Node]:
    """Every metric's value, and the steps behind the chosen one."""
    now, before = (scored(response)[1].metrics for response in (letters, RESPONSES["All in one"]))
    rows = [
        [
            node(
                "button",
                node("span", METRIC_LABELS[metric]),
                picks=metric,
                style="cell picked" if metric == chosen else "cell",
            ),
            *_rates(metric, letters),
            node("b", f"{now[metric].f1:.2f}"),
            f"{before[metric].f1:.2f}",
        ]
        for metric in metric_steps.IDEAS
    ]
    header = [
        node("span", *glossary.explained(word))
        for word in ("Click a metric", "Recall", "Precision", "F1", "At first")
    ]
    steps = metric_steps.steps(
        chosen,
        _entities(KEY),
        _entities(letters),
        lambda entity: f"{{{', '.join(map(TOY.name, entity))}}}",
    )
    idea = node("p", f"{metric_steps.IDEAS[chosen]} That is recall; precision swaps the sides.")
    return [
        widgets.table(header, rows, "findings working explained"),
        node("div", idea, *(node("div", step) for step in steps), style="outcome steps-of"),
    ]


@dataclass
class _State:
    """The letter of each mention's entity in the user's response, and the metric worked out."""

    letters: list[str] = field(default_factory=lambda: list(RESPONSES["All in one"]))
    metric: str = "muc"


def _regroup(letters: str) -> None:
    session.part(_State).letters = list(letters)


def _explore() -> None:
    state, top = session.part(_State), st.container()
    letters = state.letters
    for at, column in enumerate(st.container(key="regrouping").columns(TOY.size)):
        with column:
            letters[at] = inputs.select(f"lesson_group_{at}", TOY.name(at), "ABCDE", letters[at])
    with st.container(horizontal=True):
        for name, preset in RESPONSES.items():
            st.button(name, on_click=_regroup, args=(preset,))
    with top:
        markup.cards("partitions", _rows({"The key": KEY, "Yours": letters}, TOY.text))

    def choose(metric: str) -> None:
        if metric in metric_steps.IDEAS:
            state.metric = metric

    markup.cards("working", *_working(letters, state.metric), on_pick=choose)


LESSON = Lesson(
    title="Metrics disagree",
    prose="""Did the repair help? A metric compares a response with the key, and gives recall,
    precision and their F1. MUC counts links. CEAF pairs entities off one to one.

    The partitions are those of figure 2 in Klenner (2007). A classifier has put two women into one
    entity. The repair parts them, but leaves “She” on the wrong side.""",
    toy=TOY,
    question="From “All in one” to “Repaired”, what do the two F1s do?",
    choices=_CHOICES,
    answer=_answer,
    explore=_explore,
    opening=_opening,
)
