"""Figures on a page, all in the component assets/figure."""

from collections.abc import Callable, Mapping
from typing import Any

from coref_ui.shell import components

Event = dict[str, Any]


def show(
    key: str, figure: Mapping[str, Any], on_event: Callable[[Event], None] | None = None
) -> None:
    """Mentions and arcs can be clicked if there is an `on_event`, which gets their `ids`.

    `figure` has an `svg`, which a pyvis `network` may stand in for, or else `steps` to play. With a
    file's `name` it can be downloaded. `views` are buttons, which report their `view`.
    """
    components.mount("figure", key, {**figure, "clickable": on_event is not None}, on_event)


def file_buttons(key: str, svg: str, name: str, label: str = "") -> None:
    """Only the buttons that save a figure as SVG and PNG."""
    show(key, {"svg": svg, "name": name, "label": label, "filesOnly": True})
