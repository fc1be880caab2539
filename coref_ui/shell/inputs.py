"""Streamlit's inputs as views of a value that is kept elsewhere.

    state.focus = inputs.segments("focus", "Focus", FOCUSES, state.focus)

Each shows the value that it is given and returns it, or what the user has just entered. Store the
result at once. Streamlit's own memory will not do: it is lost with a change of page, and a click
that is on its way brings an old value back. So when code has changed the value, the widget is
drawn under a new key, of which the browser knows nothing. Each key starts with the input's `name`.

A value that is typed and a button that is tapped can arrive together. A callback's arguments and
closure are those of the page run before, so a callback reads what it needs with `entered`. Or the
page acts on `if st.button(...)`, after the inputs.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from coref_ui.shell import session

Item = TypeVar("Item")


@dataclass
class _Widget:
    """A widget's key, the value that it started with, and the one that it was last seen to hold.

    `labels` are those of its options.
    """

    key: str
    first: Any
    value: Any
    labels: Mapping[Any, str] = field(default_factory=dict)


@dataclass
class _State:
    """This page's widgets by name, and how many keys each name has had."""

    widgets: dict[str, _Widget] = field(default_factory=dict)
    keys: Counter[str] = field(default_factory=Counter)
    token: str = field(default_factory=lambda: secrets.token_hex(4))


def stored(name: str) -> str:
    """The name for an input whose value lies in the workspace.

    A tab outlives its session when the server restarts or the computer sleeps. It then sends what
    its widgets hold, which must not overwrite what another tab has stored since.
    """
    return f"{name}_{session.part(_State).token}"


def forget(prefix: str = "") -> None:
    """Draw the inputs whose names start with `prefix` anew, and drop what was entered in them."""
    widgets = session.part(_State).widgets
    for name in [name for name in widgets if name.startswith(prefix)]:
        del widgets[name]


def entered(name: str, value: Item) -> Item:
    """What the user has just entered, else `value`. For code that runs before the input does."""
    widget = session.part(_State).widgets.get(name)
    if widget and (held := session.widget_value(widget.key, widget.value)) != widget.value:
        widget.value = value = held
    return value


def _widget(name: str, value: Any) -> _Widget:
    """The one on the page if it shows `value` or something newer from the user, else a new one."""
    state = session.part(_State)
    widget = state.widgets.get(name)
    if widget and (
        widget.value == value or session.widget_value(widget.key, widget.value) != widget.value
    ):
        return widget
    count = state.keys[name]
    state.keys[name] += 1
    widget = state.widgets[name] = _Widget(f"{name}--{count}" if count else name, value, value)
    return widget


def _draw(name: str, shown: Item, draw: Callable[..., Any], *args: Any, **more: Any) -> Item:
    widget = _widget(name, shown)
    chosen: Item = draw(*args, key=widget.key, **more)
    widget.value = chosen
    return chosen


def _relabel(name: str, options: Sequence[Any], value: Item, more: Mapping[str, Any]) -> Item:
    """Replace the widget if an option has a new label, and give the value to show.

    The browser knows what is chosen only by its label, and would go on showing the old one.
    """
    widgets, label_of = session.part(_State).widgets, more.get("format_func", str)
    labels = widgets[name].labels if name in widgets else {}
    if any(labels[option] != label_of(option) for option in options if option in labels):
        value = entered(name, value)
        del widgets[name]
    return value


def _draw_options(
    name: str,
    shown: Item,
    draw: Callable[..., Any],
    label: str,
    options: Sequence[Any],
    **more: Any,
) -> Item:
    label_of = more.get("format_func", str)
    _widget(name, shown).labels = {option: label_of(option) for option in options}
    return _draw(name, shown, draw, label, options, **more)


def select(name: str, label: str, options: Iterable[Item], value: Item | None, **more: Any) -> Item:
    """A value that is not among the options gives way to the first."""
    listed = list(options)
    value = _relabel(name, listed, value, more)
    index = listed.index(value) if value in listed else 0
    return _draw_options(name, listed[index], st.selectbox, label, listed, index=index, **more)


def menu(name: str, label: str, options: Iterable[str]) -> None:
    """A select box that is empty again after each choice. `entered` gives the choice."""
    _draw(name, None, st.selectbox, label, list(options), None)


def multiselect(
    name: str, label: str, options: Iterable[Item], value: Sequence[Item], **more: Any
) -> list[Item]:
    """Enter takes the best match for what was typed, and never every match."""
    listed = list(options)
    shown = [item for item in _relabel(name, listed, value, more) if item in listed]
    return _draw_options(
        name, shown, st.multiselect, label, listed, default=shown, select_all=False, **more
    )


def pills(
    name: str, label: str, options: Iterable[Item], value: Sequence[Item], **more: Any
) -> list[Item]:
    listed = list(options)
    shown = list(_relabel(name, listed, value, more))
    return _draw_options(
        name, shown, st.pills, label, listed, selection_mode="multi", default=shown, **more
    )


def segments(name: str, label: str, options: Iterable[Item], value: Item, **more: Any) -> Item:
    """A value that is not among the options gives way to the first, if one is `required`."""
    listed, more = list(options), {"required": True} | more
    value = _relabel(name, listed, value, more)
    shown = listed[0] if more["required"] and value not in listed else value
    return _draw_options(name, shown, st.segmented_control, label, listed, default=shown, **more)


def radio(name: str, label: str, options: Sequence[Any], value: Item, **more: Any) -> Item:
    value = _relabel(name, options, value, more)
    index = None if value is None else options.index(value)
    return _draw_options(name, value, st.radio, label, options, index=index, **more)


def checkbox(name: str, label: str, value: bool, **more: Any) -> bool:
    return _draw(name, value, st.checkbox, label, value, **more)


def toggle(name: str, label: str, value: bool, **more: Any) -> bool:
    return _draw(name, value, st.toggle, label, value, **more)


def slider(name: str, label: str, least: Item, most: Item, value: Item, **more: Any) -> Item:
    return _draw(name, value, st.slider, label, least, most, value, **more)


def number(name: str, label: str, least: Item, most: Item, value: Item, **more: Any) -> Item:
    return _draw(name, value, st.number_input, label, least, most, value, **more)


def text(name: str, label: str, value: str, **more: Any) -> str:
    return _draw(name, value, st.text_input, label, value, **more)


def text_area(name: str, label: str, value: str, **more: Any) -> str:
    return _draw(name, value, st.text_area, label, value, **more)


def tabs(name: str, contents: Mapping[str, Callable[[], None]], label: str) -> None:
    """Tabs, of which only the one with this `label` is filled. Take that from `entered` first."""
    state, labels = session.part(_State), list(contents)
    label = label if label in contents else labels[0]
    widget = state.widgets.get(name)
    # Streamlit starts anew from the default if the labels change or the tabs were away.
    if widget and (widget.first[0] != labels or session.widget_value(widget.key) is None):
        del state.widgets[name]
    if (current := _widget(name, label)) is not widget:
        current.first = labels, label
    drawn = st.tabs(labels, default=current.first[1], key=current.key, on_change="rerun")
    # In a new session the browser knows better which tab is open.
    if (shown := session.widget_value(current.key)) not in contents:
        shown = label
    with drawn[labels.index(shown)]:
        contents[shown]()
