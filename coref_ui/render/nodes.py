"""Markup as plain data, in which users' text can only ever be text."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

Node = str | dict[str, Any]


def node(
    tag: str,
    *children: Node | None,
    style: str = "",
    selects: Iterable[str] = (),
    picks: str = "",
    previews: Mapping[str, int] | None = None,
    keys: Iterable[str] = (),
    colour: str | None = None,
    hint: str = "",
    share: float | None = None,
    attributes: Mapping[str, object] | None = None,
) -> Node:
    """An element with its children.

    `style` names classes of cards.css, and `share` sizes a bar.

    A click on it `selects` mentions. A button reports what it `picks` when it is clicked, or when
    one of its `keys` is pressed anywhere on the page. Under the pointer or the focus it `previews`
    other entity numbers for some mentions.
    """
    fields = {
        "class": style,
        "selects": list(selects),
        "picks": picks,
        "previews": previews,
        "keys": list(keys),
        "colour": colour,
        "hint": hint,
        "share": share,
        "attributes": attributes,
    }
    kept = {name: value for name, value in fields.items() if value}
    return {"tag": tag, "children": [child for child in children if child is not None], **kept}


def as_html(item: Node) -> str:
    """HTML for a page without scripts, where a button links to the element that it picks."""
    if isinstance(item, str):
        return escape(item)
    tag = "a" if item["tag"] == "button" else item["tag"]
    attributes = {
        "class": item.get("class"),
        "title": item.get("hint"),
        "href": tag == "a" and f"#{item['picks']}",
        "dir": tag == "blockquote" and "auto",
        "style": ";".join(f"--{name}:{item[name]}" for name in ("colour", "share") if name in item),
    }
    listed = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value)
    listed += "".join(f' {n}="{escape(str(v))}"' for n, v in item.get("attributes", {}).items())
    closing = "" if tag == "br" else f"</{tag}>"
    return f"<{tag}{listed}>{''.join(map(as_html, item['children']))}{closing}"


def figure(value: str, label: str, hint: str = "") -> Node:
    return node("div", node("b", value), " ", node("span", label), style="figure", hint=hint)
