"""What the lessons and the sandbox show alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import streamlit as st

from coref_core.data.display import PALETTE
from coref_core.data.graph import Ints
from coref_core.drawing.arcs import drawn
from coref_core.drawing.diagram import Diagram
from coref_ui.render import glossary
from coref_ui.render.nodes import Node, node
from coref_ui.shell import markup, session
from coref_ui.views.learn.toy_document import Pair, ToyDocument
from coref_ui.widgets import figures

_WIDTH = 560


@dataclass
class Place:
    """Where the user is in Learn: a lesson's number or "sandbox", and whether in large type."""

    page: str = "1"
    presenting: bool = False


def presenting() -> bool:
    return session.part(Place).presenting


def show(
    toy: ToyDocument,
    diagram: Diagram,
    on_click: Callable[[Pair], None] | None = None,
    *,
    chosen: Sequence[int] = (),
    low: bool = False,
) -> None:
    """The text, and its picture with the `chosen` pair marked. A `low` one leaves more room."""

    def on_event(event: figures.Event) -> None:
        pairs = {(str(i), str(j)): (i, j) for i, j in combinations(range(toy.size), 2)}
        if on_click and (pair := pairs.get(tuple(event.get("ids", ())))):
            on_click(pair)

    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        with st.container():
            markup.cards("picture_text", node("blockquote", toy.text, style="passage"))
        with st.container(width=112):
            figures.file_buttons("picture_files", drawn([diagram], width=_WIDTH)[0], "graph")
    (svg,) = drawn([diagram], legend=False, width=_WIDTH)
    sizes = {"tallest": "23vh" if low else "31vh", "least": 0.6, "most": 2}
    figure = {"svg": svg, "picked": list(map(str, chosen)), "sizes": sizes}
    figures.show("picture", figure, on_event if on_click else None)


def say(key: str, text: str, good: bool | None = None) -> None:
    """A result, in our own words."""
    style = {None: "outcome", True: "outcome good", False: "outcome bad"}[good]
    markup.cards(
        key, node("div", *glossary.paragraphs(text), style=style, attributes={"role": "status"})
    )


def score_slider(toy: ToyDocument, pair: Pair, key: str) -> float:
    """For the lessons alone: a slider's label is Markdown."""
    score: float = st.slider(toy.pair_name(pair), 0.0, 1.0, toy.scores[pair], 0.01, key=key)
    return score


def chips(toy: ToyDocument, labels: Ints) -> list[Node]:
    """The mentions, entity by entity."""
    return [
        node(
            "span",
            *(
                node("span", toy.name(place), style="chip", colour=PALETTE[label % len(PALETTE)])
                for place in range(toy.size)
                if labels[place] == label
            ),
            style="entity",
        )
        for label in dict.fromkeys(labels.tolist())
    ]


def table(header: Sequence[Node], rows: Iterable[Sequence[Node]], style: str = "") -> Node:
    lines = (node("tr", *(node("td", cell) for cell in row)) for row in rows)
    return node("table", node("tr", *(node("th", cell) for cell in header)), *lines, style=style)
