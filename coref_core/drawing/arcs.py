"""An arc diagram as SVG.

A mention or an arc is a group whose `data-selects` has the ids of its mentions. States that share a
layout have their parts in the same order, so a page can animate from one to another.
"""

import math
from collections.abc import Sequence

from coref_core.drawing import svg
from coref_core.drawing.arc_layout import (
    BOX_HEIGHT,
    CAPTION_LINE,
    CAPTION_SIZE,
    MARK_SIZE,
    NAME_SIZE,
    TRACK_HEIGHT,
    WORDS_SIZE,
    ArcLayout,
)
from coref_core.drawing.diagram import Arc, Box, Diagram, Dot
from coref_core.drawing.svg import INK, MARGIN, PAPER, QUIET, RULED, Element, add, label

_DOT, _WHOLE_SHARE, _LEAST_SHARE_WRITTEN = 5.5, 8.5, 0.1
_WIDTH_A_BOX, _NARROWEST, _WIDEST = 160, 440, 960


def drawn(states: Sequence[Diagram], *, legend: bool = True, width: int = 0) -> list[str]:
    """An SVG document for each of several states of the same mentions, at least `width` wide.

    By default that follows the number of mentions, so that a few fit on a phone.
    """
    roomy = min(max(_WIDTH_A_BOX * len(states[0].boxes), _NARROWEST), _WIDEST)
    layout = ArcLayout(states, width or roomy)
    return [_drawn(state, layout, legend) for state in states]


def _drawn(diagram: Diagram, layout: ArcLayout, legend: bool) -> str:
    root = svg.picture(layout.width, 0, f"Arc diagram. {diagram.sentence} {diagram.note}".strip())
    _tracks(add(root, "g"), diagram, layout)
    lines, labels, boxes = (add(root, "g", class_=name) for name in ("lines", "labels", "boxes"))
    arcs = {arc.key: arc for arc in diagram.arcs}
    for key in layout.curves:
        line, pill = add(lines, "g"), add(labels, "g")
        if key in arcs:
            _arc(line, pill, arcs[key], diagram.boxes, layout)
    for place, box in enumerate(diagram.boxes):
        _box(boxes, box, place, layout)
    rows = (layout.track_ys[track.key] + TRACK_HEIGHT / 2 + 6 for track in diagram.tracks)
    height = max(rows, default=layout.tracks_top)
    if legend:
        kinds = (arc.kind for arc in diagram.arcs)
        height = svg.footer(root, height, layout.width, kinds, diagram.note)
    return svg.finished(root, layout.width, height, diagram.sentence)


def _arc(line: Element, pill: Element, arc: Arc, boxes: Sequence[Box], layout: ArcLayout) -> None:
    curve, x = layout.curves[arc.key], layout.label_xs[arc.key]
    first, second = boxes[arc.first], boxes[arc.second]
    grey = RULED if arc.kind == "rival" else QUIET
    shade = layout.colours[first.number] if 0 < first.number == second.number else grey
    for group in (line, pill):
        group.set("data-selects", f"{first.id} {second.id}")
        add(group, "title", arc.hint or f"{first.words} and {second.words}: {arc.label}")
    width = 1.2 + 2 * arc.score**2 if arc.kind == "link" and arc.score is not None else 0
    svg.stroke(line, curve.path, arc.kind, shade, width)
    add(line, "path", d=curve.path, fill="none", stroke="none", stroke_width=14, class_="reach")
    _halo(pill, x, curve.top, svg.pill_width(arc.label), svg.PILL_HEIGHT, 10, False)
    svg.pill(pill, arc.label, x, curve.top, arc.kind, shade)


def _halo(
    group: Element, x: float, y: float, width: float, height: float, radius: float, shown: bool
) -> None:
    """The outline of what is selected. A page shows and hides it."""
    outline = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
    add(
        group,
        "rect",
        "",
        **outline,
        rx=radius,
        fill="none",
        stroke=INK,
        stroke_width=5,
        stroke_opacity=int(shown),
        class_="halo",
    )


def _box(parent: Element, box: Box, place: int, layout: ArcLayout) -> None:
    x, width, top = layout.xs[place], layout.box_widths[place], layout.box_top
    middle, shade = top + BOX_HEIGHT / 2, layout.colours[box.number]
    group = add(parent, "g", data_selects=box.id)
    add(group, "title", box.hint or f"{box.words} {box.mark}")
    _halo(group, x, middle, width, BOX_HEIGHT, 7, box.chosen)
    outline = {"x": x - width / 2, "y": top, "width": width, "height": BOX_HEIGHT, "rx": 7}
    add(group, "rect", "", **outline, fill=PAPER, class_="plate")
    add(group, "rect", "", **outline, fill=shade, fill_opacity=0.2, stroke=shade, stroke_width=1.5)
    edge = f"M{x - width / 2 + 7:.1f} {top:.0f}a7 7 0 0 0 -7 7v{BOX_HEIGHT - 14}a7 7 0 0 0 7 7z"
    former = box.number if box.former is None else box.former
    add(group, "path", d=edge, fill=layout.colours[former], opacity=int(box.former is not None))
    _subscript(label(group, box.words, x, middle, WORDS_SIZE), box.mark)
    for row, line in enumerate(box.caption):
        y = top + BOX_HEIGHT + 4 + CAPTION_LINE * (row + 0.5)
        label(group, line, x, y, CAPTION_SIZE, fill=QUIET)


def _subscript(text: Element, mark: str) -> None:
    # The left-to-right mark keeps the number out of a word that is written from the right.
    add(text, "tspan", f"\u200e{mark}" if mark else "", dx=2, dy=3, font_size=MARK_SIZE)


def _tracks(parent: Element, diagram: Diagram, layout: ArcLayout) -> None:
    tracks = {track.key: track for track in diagram.tracks}
    for key, y in layout.track_ys.items():
        row = add(parent, "g")
        if (track := tracks.get(key)) is None:
            continue
        name = label(row, track.name, layout.gutter - 8, y, NAME_SIZE, "end")
        _subscript(name, str(track.number or ""))
        rule = f"M{layout.gutter:.0f} {y:.0f}H{layout.width - MARGIN}"
        shade = layout.colours[track.number]
        add(row, "path", d=rule, stroke=shade, stroke_width=TRACK_HEIGHT - 4, stroke_opacity=0.13)
    for dot in diagram.dots:
        former = None if dot.former is None else tracks[dot.former].number
        _dot(add(parent, "g"), dot, tracks[dot.track].number, former, layout)


def _dot(group: Element, dot: Dot, number: int, former: int | None, layout: ArcLayout) -> None:
    x, y = layout.xs[dot.box], layout.track_ys[dot.track]
    radius = _DOT if dot.share is None else _WHOLE_SHARE * math.sqrt(dot.share)
    add(group, "circle", cx=x, cy=y, r=radius, fill=layout.colours[number])
    if dot.share is not None and dot.share >= _LEAST_SHARE_WRITTEN:
        label(group, f"{dot.share:.0%}", x + _WHOLE_SHARE + 3, y, MARK_SIZE, "start", QUIET)
    if dot.former is not None and former is not None:
        start = layout.track_ys[dot.former]
        down = math.copysign(1, y - start)
        tip = y - down * (_DOT + 1.5)
        head = f"m-3.5 {-4 * down}l3.5 {4 * down}l3.5 {-4 * down}"
        arrow = f"M{x:.1f} {start:.0f}V{tip:.1f}{head}"
        add(group, "path", d=arrow, fill="none", stroke=INK, stroke_width=1.3)
        ring = {"fill": PAPER, "stroke": layout.colours[former], "stroke_width": 1.8}
        add(group, "circle", "", cx=x, cy=start, r=_DOT - 1, **ring)
