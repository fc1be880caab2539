"""The examples behind the figure that was clicked, and the way from each to its document."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from coref_core.data.display import counted
from coref_core.diagnosis.blame import STAGES
from coref_core.diagnosis.study import Example
from coref_core.pipeline.settings import Settings
from coref_core.workspace import Workspace
from coref_ui.render import examples
from coref_ui.render.nodes import Node, node
from coref_ui.render.table import Cell
from coref_ui.shell import markup, session
from coref_ui.views.errors.comparison import Comparison
from coref_ui.views.errors.opening import PAGES, open_in, opens_response, response_of
from coref_ui.widgets import paging

_PAGE, _SHORT_PAGE = 12, 5


@dataclass
class _State:
    """The button that was pressed on an example: a page's name and the example's place."""

    opening: tuple[str, str] = ("", "")


def show(
    workspace: Workspace,
    comparison: Comparison,
    cell: Cell,
    below: Callable[[int, Example], None] | None = None,
) -> None:
    """Show a cell's examples. `below` draws under each, and then fewer fit on a page."""
    state, found, size = session.part(_State), cell.examples, _SHORT_PAGE if below else _PAGE
    if not found:
        markup.message(
            "There are no coreference errors. Mentions were lost only to faults in the answer."
            if any(case.spoilt for case in comparison.analysis.study.cases)
            else "There are no errors: the response has exactly the key's entities."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="about"):
        markup.message(f"{cell.about} {counted(len(found), 'example')}.", "quiet")
        first = paging.first_shown("examples", cell.about, len(found), size)

    def pick(name: str) -> None:
        state.opening = name.partition(" ")[::2]

    listed = dict(enumerate(found[first : first + size], first))
    cards = {place: _card(comparison, cell, place, example) for place, example in listed.items()}
    with st.container(key="examples"):
        if below is None:
            markup.cards(f"examples_{hash((cell.about, first))}", *cards.values(), on_pick=pick)
        else:
            for place, example in listed.items():
                markup.cards(f"example_{place - first}", cards[place], on_pick=pick)
                below(place, example)
    (page_name, pressed), state.opening = state.opening, ("", "")
    if page_name in PAGES and pressed.isdecimal() and int(pressed) in listed:
        open_in(workspace, comparison, cell, listed[int(pressed)], page_name)


def _card(comparison: Comparison, cell: Cell, place: int, example: Example) -> Node:
    is_ours = isinstance(response_of(comparison, cell, example).source, Settings)
    buttons = []
    for page in PAGES:
        opens_key = not opens_response(comparison, cell, example, page)
        says_so = opens_key and not (is_ours and page == "Inspect")
        buttons.append(node("button", page + (" gold" if says_so else ""), picks=f"{page} {place}"))
    stage = comparison.analysis.systems.blamed.get(example)
    system = comparison.analysis.system_of(example) if len(comparison.responses) == 2 else None
    remarks = [f"In {system}." if system else "", f"Blame: {STAGES[stage]}." if stage else ""]
    return examples.card(
        example,
        comparison.analysis.cases_of(example, cell),
        *buttons,
        remark=" ".join(filter(None, remarks)),
    )
