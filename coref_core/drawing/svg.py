"""The parts that all figures share: elements, kinds of line, the heading and the legend.

Colours are attributes, which every program that opens SVG understands. They also have classes, by
which a page suits them to its theme.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from lxml import etree

from coref_core.data.display import PALETTE, for_xml
from coref_core.drawing.lettering import FONT, width_of, wrapped

Element: TypeAlias = etree._Element

INK, PAPER, QUIET, RULED, RED = "#1d2733", "#ffffff", "#626c78", "#9aa3ad", "#c4263f"
MARGIN, PILL_HEIGHT, PILL_SIZE = 14, 20, 13
_NAMESPACE = "http://www.w3.org/2000/svg"
THEMED = {INK: "ink", PAPER: "paper", QUIET: "quiet", RED: "red"}
_HEADING_SIZE, _SMALL, _SAMPLE = 16, 12, 24


class Line(NamedTuple):
    """How a kind of pair is drawn, and what the legend calls it. No `colour` means its entity's."""

    legend: str
    colour: str | None
    width: float
    dashes: str = "none"


LINES = {
    "link": Line("link, with its score", None, 2.5),
    "tie": Line("tied by a rule or a correction", None, 4.5),
    "cut": Line("cut link", INK, 1.8, "7 5"),
    "rival": Line("scored, but no link", None, 1.3, "2 4"),
    "violated": Line("forbidden, but in one entity", RED, 2.2),
    "forbidden": Line("forbidden pair", RED, 1.8, "1 5"),
    "moved": Line("moved by the solver", RULED, 2),
}


def picture(width: float, height: float, description: str) -> Element:
    """An empty figure."""
    root = etree.Element(f"{{{_NAMESPACE}}}svg", nsmap={None: _NAMESPACE})
    root.attrib.update({"viewBox": f"0 0 {width:.0f} {height:.0f}", "width": f"{width:.0f}"})
    root.attrib.update({"role": "img", "aria-label": for_xml(description), "font-family": FONT})
    return root


def add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    """A new last child. Underscores in the attributes' names stand for hyphens."""
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}")
    classes = [str(attributes.pop("class_"))] if "class_" in attributes else []
    for name, value in attributes.items():
        written = f"{round(value, 2):g}" if isinstance(value, float) else for_xml(str(value))
        element.set(name.replace("_", "-"), written)
        if name in ("fill", "stroke") and written in THEMED:
            classes.append(f"{THEMED[written]}-{name}")
        elif name in ("fill", "stroke") and written in PALETTE:
            classes.append(f"entity-{name}")
            element.set("color", written)
    if classes:
        element.set("class", " ".join(classes))
    element.text = for_xml(text) or None
    return element


def label(
    parent: Element,
    text: str,
    x: float,
    y: float,
    size: float,
    anchor: str = "middle",
    fill: str = INK,
) -> Element:
    """A line of text whose middle is at the height `y`."""
    baseline = y + 0.35 * size
    return add(parent, "text", text, x=x, y=baseline, font_size=size, text_anchor=anchor, fill=fill)


def stroke(parent: Element, path: str, kind: str, colour: str = RULED, width: float = 0) -> None:
    """A line of one of the `LINES`. `colour` is that of its entity."""
    line = LINES[kind]
    add(
        parent,
        "path",
        d=path,
        fill="none",
        stroke=line.colour or colour,
        stroke_width=width or line.width,
        stroke_dasharray=line.dashes,
        stroke_linecap="round",
    )


def pill_width(text: str) -> float:
    return width_of(text, PILL_SIZE) + 14


def pill(parent: Element, text: str, x: float, y: float, kind: str, colour: str = RULED) -> None:
    """The label of a line, centred on it."""
    width, is_filled = pill_width(text), kind == "violated"
    add(
        parent,
        "rect",
        x=x - width / 2,
        y=y - PILL_HEIGHT / 2,
        width=width,
        height=PILL_HEIGHT,
        rx=PILL_HEIGHT / 2,
        fill=RED if is_filled else PAPER,
        stroke=LINES[kind].colour or colour,
        stroke_width=1.8 if kind == "cut" else 1.1,
        class_="plate",
    )
    fill = {"violated": PAPER, "forbidden": RED, "rival": QUIET}.get(kind, INK)
    label(parent, text, x, y, PILL_SIZE, fill=fill)


def footer(root: Element, top: float, width: float, kinds: Iterable[str], note: str) -> float:
    """Add the legend of these kinds of line, and the note. Gives the height at which they end."""
    group, present = add(root, "g", class_="footer"), set(kinds)
    x, y = float(MARGIN), top + 10
    for kind in (kind for kind in LINES if kind in present):
        length = _SAMPLE + 6 + width_of(LINES[kind].legend, _SMALL)
        if x + length > width - MARGIN:
            x, y = MARGIN, y + 18
        stroke(group, f"M{x:.0f} {y:.0f}h{_SAMPLE}", kind, QUIET)
        label(group, LINES[kind].legend, x + _SAMPLE + 6, y, _SMALL, "start", QUIET)
        x += length + 18
    if x + width_of(note, _SMALL) <= width - MARGIN:
        label(group, note, width - MARGIN, y, _SMALL, "end", QUIET)
        return y + 14
    for line in wrapped(note, _SMALL, width - 2 * MARGIN):
        y += 18
        label(group, line, MARGIN, y, _SMALL, "start", QUIET)
    return y + 14


def finished(root: Element, width: float, height: float, sentence: str) -> str:
    """The figure on white, with its sentence above y = 0, where a page can crop it off."""
    lines = wrapped(sentence, _HEADING_SIZE, width - 2 * MARGIN)
    top = -22 * len(lines) - MARGIN if lines else 0
    heading = add(root, "g", class_="heading")
    root.insert(0, heading)
    add(heading, "rect", y=top, width=width, height=height - top, fill=PAPER)
    for row, line in enumerate(lines):
        label(heading, line, MARGIN, top + MARGIN + 22 * row + 8, _HEADING_SIZE, "start")
    root.set("viewBox", f"0 {top} {width:.0f} {height - top:.0f}")
    root.set("height", f"{height - top:.0f}")
    return str(etree.tostring(root, encoding="unicode"))
