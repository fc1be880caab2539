"""The only way in which users' text reaches a page: as text nodes, never as Markdown or HTML."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import streamlit as st

from coref_core.data.display import counted
from coref_ui.render.nodes import Node
from coref_ui.shell import components, selection


def cards(
    key: str,
    *nodes: Node | None,
    on_pick: Callable[[str], None] | None = None,
    is_live: bool = False,
) -> None:
    """A screen reader announces each change of cards that are live."""

    def on_event(event: dict[str, Any]) -> None:
        if "pick" not in event:
            selection.on_event(event)
        elif on_pick:
            on_pick(str(event["pick"]))

    data = {"nodes": [n for n in nodes if n is not None], "live": is_live}
    components.mount("cards", key, data, on_event)


def chips(
    key: str,
    label: str,
    options: Mapping[str, str],
    chosen: str | Sequence[str],
    on_pick: Callable[[str], None],
) -> None:
    """A row of buttons, of which the `chosen` are pressed. `options` has their names by value."""
    data = {"label": label, "options": list(options.items()), "chosen": chosen}
    components.mount("chips", key, data, lambda event: on_pick(str(event["value"])))


def message(text: str, kind: str = "note") -> None:
    """`kind` is note, warning, error or quiet."""
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="cs-message cs-{kind}" role="{role}" dir="auto">{escape(text)}</div>')


def messages(texts: list[str], kind: str, noun: str, ending: str = "", most: int = 10) -> None:
    """The first few, and the number of the rest."""
    for text in texts[:most]:
        message(text, kind)
    if len(texts) > most:
        message(f"And {counted(len(texts) - most, noun)}{ending}.", kind)
