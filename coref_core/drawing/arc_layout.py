"""Where the parts of an arc diagram lie, so that no label touches another.

Arcs stand on levels. Those on one level are side by side, labels included, and levels are further
apart than a label is high. Several states of the same mentions share a layout, so that one can
turn into another on a page.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, count
from typing import NamedTuple

from coref_core.data.display import PALETTE, colour
from coref_core.drawing.diagram import Box, Diagram
from coref_core.drawing.lettering import width_of
from coref_core.drawing.svg import MARGIN, PILL_HEIGHT, RULED, pill_width

Key = tuple[int, int, bool]

BOX_HEIGHT, WORDS_SIZE, MARK_SIZE = 32, 16, 11
CAPTION_SIZE, CAPTION_LINE, NAME_SIZE, TRACK_HEIGHT = 11.5, 14, 13, 20
_LEAST_BOX, _GAP = 50, 18
_FIRST_LEVEL, _LEVEL, _PORT_GAP = 27, 23, 11


class Curve(NamedTuple):
    """An arc from `left` to `right` at the height `base`, which is flat at the height `top`."""

    left: float
    right: float
    base: float
    top: float

    @property
    def shoulder(self) -> float:
        """The width of each of the quarter ellipses at its ends."""
        return min((self.right - self.left) / 2, 18 + 0.9 * abs(self.top - self.base))

    @property
    def path(self) -> str:
        left, right, base, top = self
        turn = f"A{self.shoulder:.1f} {abs(top - base):.0f} 0 0 {int(top < base)}"
        return (
            f"M{left:.1f} {base:.0f}{turn} {left + self.shoulder:.1f} {top:.0f}"
            f"H{right - self.shoulder:.1f}{turn} {right:.1f} {base:.0f}"
        )

    def crossings(self, y: float) -> list[tuple[float, float]]:
        """The stretches of x in which it passes through a label at the height `y`."""
        rise, height = abs(self.top - self.base), abs(y - self.base)
        if rise <= height:
            return []
        low, high = (
            self.shoulder * (1 - math.sqrt(1 - ((height + side * PILL_HEIGHT / 2) / rise) ** 2))
            for side in (-1, 1)
        )
        return [(self.left + low, self.left + high), (self.right - high, self.right - low)]


class ArcLayout:
    """The positions and colours for `states` that have the same boxes."""

    def __init__(self, states: Sequence[Diagram], least_width: int) -> None:
        self._label_widths: dict[Key, float] = {}
        for arc in (arc for state in states for arc in state.arcs):
            width = max(pill_width(arc.label), self._label_widths.get(arc.key, 0))
            self._label_widths[arc.key] = width
        self.colours = _colours(states)
        self._place_boxes(states, least_width)
        ends = self._ends()
        levels = self._levels(ends)

        def reach(is_below: bool) -> float:
            highest = max((levels[key] for key in levels if key[2] == is_below), default=None)
            return 0 if highest is None else _rise(highest) + PILL_HEIGHT / 2

        self.box_top = MARGIN - 4 + reach(False)
        lines = max((len(box.caption) for state in states for box in state.boxes), default=0)
        self.captions_end = self.box_top + BOX_HEIGHT + CAPTION_LINE * lines + (6 if lines else 0)
        self.tracks_top = self.captions_end + reach(True) + 6
        self.curves: dict[Key, Curve] = {}
        for key, (left, right) in sorted(ends.items()):
            base, down = (self.captions_end, 1) if key[2] else (self.box_top, -1)
            self.curves[key] = Curve(left, right, base, base + down * _rise(levels[key]))
        self.label_xs = {key: self._label_x(key) for key in self.curves}
        self.track_ys = {
            key: self.tracks_top + TRACK_HEIGHT * (row + 0.5) for key, row in _rows(states).items()
        }

    def _place_boxes(self, states: Sequence[Diagram], least_width: int) -> None:
        """Set `gutter`, which the tracks' names take, `width`, `xs` and `box_widths`."""
        names = [
            width_of(track.name, NAME_SIZE) + width_of(f" {track.number}", MARK_SIZE) + 12
            for state in states
            for track in state.tracks
        ]
        self.gutter = MARGIN + max(names, default=0)
        alike = list(zip(*(state.boxes for state in states), strict=True))
        self.box_widths = [max(map(_box_width, boxes)) for boxes in alike]
        columns = [
            _GAP + max([width, *(width_of(line, CAPTION_SIZE) for line in boxes[0].caption)])
            for width, boxes in zip(self.box_widths, alike, strict=True)
        ]
        # A label fits between the middles of the boxes that its arc joins.
        for (first, second, _), width in self._label_widths.items():
            span = sum(columns[first : second + 1]) - (columns[first] + columns[second]) / 2
            for place in range(first, second + 1):
                columns[place] += max(0, width + 24 - span) / (second - first)
        spare = max(0, least_width - self.gutter - MARGIN - sum(columns))
        columns = [column + spare / len(columns) for column in columns]
        starts = accumulate(columns, initial=self.gutter)
        self.xs = [start + column / 2 for start, column in zip(starts, columns, strict=False)]
        self.width = max(least_width, math.ceil(self.gutter + sum(columns) + MARGIN))

    def _ends(self) -> dict[Key, list[float]]:
        """The arcs at a box leave it side by side, in the order in which they do not cross."""
        ends = {key: [0.0, 0.0] for key in self._label_widths}
        for place, (x, width) in enumerate(zip(self.xs, self.box_widths, strict=True)):
            for is_below in (False, True):
                here = [key for key in ends if place in key[:2] and key[2] == is_below]
                here.sort(key=partial(_order_at, place))
                gap = min(_PORT_GAP, (width - 16) / max(1, len(here) - 1))
                for at, key in enumerate(here):
                    ends[key][key[1] == place] = x + gap * (at - (len(here) - 1) / 2)
        return ends

    def _levels(self, ends: dict[Key, list[float]]) -> dict[Key, int]:
        """Each arc is above those inside it, and on the lowest level that then has room."""
        levels: dict[Key, int] = {}
        extents = {}
        for key in sorted(ends, key=lambda key: (key[1] - key[0], key)):
            left, right = ends[key]
            overhang = max(0, self._label_widths[key] + 2 - (right - left)) / 2
            left, right = extents[key] = left - overhang, right + overhang
            met = [
                other
                for other in levels
                if other[2] == key[2] and extents[other][0] < right and left < extents[other][1]
            ]
            inside = (levels[other] for other in met if key[0] <= other[0] and other[1] <= key[1])
            level = max(inside, default=-1) + 1
            while any(levels[other] == level for other in met):
                level += 1
            levels[key] = level
        return levels

    def _label_x(self, key: Key) -> float:
        """Near the middle of its arc, and where it hides as few other arcs as it can."""
        curve, half = self.curves[key], self._label_widths[key] / 2 + 2
        middle = (curve.left + curve.right) / 2
        play = max(0, middle - curve.left - max(half, 0.75 * curve.shoulder))
        crossings = [
            stretch
            for other, passing in self.curves.items()
            if other[2] == key[2]
            for stretch in passing.crossings(curve.top)
        ]
        beside = (x for start, end in crossings for x in (start - half - 1, end + half + 1))
        return min(
            (x for x in (middle, *beside) if abs(x - middle) <= play),
            key=lambda x: (
                sum(start < x + half and x - half < end for start, end in crossings),
                abs(x - middle),
            ),
        )


def _order_at(place: int, key: Key) -> tuple[bool, int]:
    """Arcs from the left come first, and on each side the longest lies innermost."""
    return key[0] == place, -key[0] - key[1]


def _rows(states: Sequence[Diagram]) -> dict[int, int]:
    """Each track's row. Those that are never in one state may share a row."""
    keys = [[track.key for track in state.tracks] for state in states]
    rows: dict[int, int] = {}
    for key in dict.fromkeys(chain(*keys)):
        taken = {rows.get(other) for others in keys if key in others for other in others}
        rows[key] = next(row for row in count() if row not in taken)
    return rows


def _colours(states: Sequence[Diagram]) -> dict[int, str]:
    """By entity number. Where two entities would look alike, the higher number gives way."""
    boxes = [box for state in states for box in state.boxes]
    numbers = {track.number for state in states for track in state.tracks}
    numbers |= {box.number for box in boxes} | {box.former or 0 for box in boxes}
    usual = {number: colour(number) or RULED for number in sorted(numbers)}
    spare = [shade for shade in PALETTE if shade not in usual.values()]
    colours: dict[int, str] = {}
    for number, shade in usual.items():
        colours[number] = spare.pop(0) if spare and shade in colours.values() else shade
    return colours


def _rise(level: int) -> float:
    return _FIRST_LEVEL + _LEVEL * level


def _box_width(box: Box) -> float:
    return max(_LEAST_BOX, width_of(box.words, WORDS_SIZE) + width_of(box.mark, MARK_SIZE) + 22)
