"""The only way in which users' text reaches a page: as text nodes, never as Markdown or HTML."""

from collections.abc import Iterable
from html import escape
from typing import Any

import streamlit as st

from coref_ui import components, selection

Node = str | dict[str, Any]


def node(
    tag: str,
    *children: Node | None,
    style: str = "",
    selects: Iterable[str] = (),
    colour: str | None = None,
    hint: str = "",
    share: float | None = None,
) -> Node:
    """`style` names classes of cards.css. A click on it `selects` mentions. `share` sizes a bar."""
    fields = {
        "class": style,
        "selects": list(selects),
        "colour": colour,
        "hint": hint,
        "share": share,
    }
    kept = {name: value for name, value in fields.items() if value}
    return {"tag": tag, "children": [child for child in children if child is not None], **kept}


def cards(key: str, *nodes: Node | None) -> None:
    components.mount(
        "cards", key, {"nodes": [n for n in nodes if n is not None]}, selection.on_event
    )


def message(text: str, kind: str = "note") -> None:
    """`kind` is note, warning, error or quiet."""
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="cs-message cs-{kind}" role="{role}" dir="auto">{escape(text)}</div>')
