"""A whole text as a network: each entity is a disc of dots, with lines to those it was cut from.

`arranged` finds the positions, which a page gives to pyvis and `as_svg` draws for a file.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import networkx as nx
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from coref_core.data.display import colour
from coref_core.drawing import svg
from coref_core.drawing.lettering import width_of
from coref_core.drawing.svg import MARGIN, PAPER, PILL_HEIGHT, QUIET, RED, RULED, add, label

Point = tuple[float, float]
Rectangle = tuple[float, float, float, float]

NAME_SIZE, NAME_WIDTH, CAPTION_SIZE = 14, 122, 11.5
_WIDTH, _LEAST_WIDTH, _CELL, _JOINED_CELL, _STEP = 1080, 560, 130, 195, 65
_LARGEST, _WIDEST_SPACING, _LINE, _ROOM_FOR_LABELS = 44, 6.5, 16, 52
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass(frozen=True)
class Disc:
    """An entity. `key` is the same in every stage. `dots` has each dot's colour number by its id.

    `name` has one line or two. A click on it `selects` mentions. It `is_violated` if it holds a
    forbidden pair.
    """

    key: int
    number: int
    name: tuple[str, ...]
    caption: str
    hint: str
    dots: Mapping[str, int]
    selects: tuple[str, ...]
    is_violated: bool = False
    centre: Point = (0, 0)
    radius: float = 0

    @property
    def words_size(self) -> Point:
        """The width and height of its name and caption."""
        widths = [
            *(width_of(line, NAME_SIZE) for line in self.name),
            width_of(self.caption, CAPTION_SIZE),
        ]
        return max(widths) + 6, _LINE * (len(self.name) + 1) + 4

    def rim_towards(self, point: Point) -> Point:
        """Where a line from its centre has left both the disc and its words."""
        along = np.subtract(point, self.centre) / math.dist(point, self.centre)
        (across, down), (width, height) = along.tolist(), self.words_size
        reach = self.radius
        if down > 0:
            to_side = width / 2 / abs(across) if across else math.inf
            if to_side > self.radius / down:
                reach = min(to_side, (self.radius + height) / down)
        return self.centre[0] + (reach + 2) * across, self.centre[1] + (reach + 2) * down

    def line_y(self, row: int) -> float:
        """The height of a line of its name. The caption is the line after the last."""
        return self.centre[1] + self.radius + 4 + _LINE * (row + 0.5)


@dataclass(frozen=True)
class Tag:
    """A label on a line. `kind` is one of `svg.LINES`. It has no `centre` if there is no room."""

    kind: str
    label: str
    hint: str
    selects: tuple[str, ...]
    centre: Point | None = None


@dataclass(frozen=True)
class Bond:
    """A line from the disc with the key `first` to `second`, drawn as its first tag's kind."""

    first: int
    second: int
    tags: tuple[Tag, ...]
    start: Point = (0, 0)
    end: Point = (0, 0)

    @property
    def kind(self) -> str:
        return self.tags[0].kind


@dataclass(frozen=True)
class Network:
    """One stage of a text. `spacing` is about half the distance between two dots."""

    discs: tuple[Disc, ...]
    bonds: tuple[Bond, ...]
    sentence: str
    note: str
    width: float = 0
    height: float = 0
    spacing: float = 0

    def dots(self, disc: Disc) -> Iterator[tuple[str, int, Point]]:
        """Each dot's id, colour number and position, as the seeds of a sunflower."""
        steps = np.arange(len(disc.dots))
        seeds = self.spacing * np.sqrt(steps + 0.5) * np.exp(1j * _GOLDEN_ANGLE * steps)
        seeds += complex(*disc.centre) - seeds.sum() / max(1, len(seeds))
        for (id, number), seed in zip(disc.dots.items(), seeds.tolist(), strict=True):
            yield id, number, (round(seed.real, 1), round(seed.imag, 1))

    @property
    def dot_radius(self) -> float:
        return 0.62 * self.spacing


def arranged(stages: Sequence[Network]) -> list[Network]:
    """The stages with positions. An entity has one place in all, so only its mentions move."""
    most = max((len(disc.dots) for stage in stages for disc in stage.discs), default=1)
    spacing = min(_WIDEST_SPACING, (_LARGEST - 4) / (math.sqrt(most) + 0.6))

    def radius(disc: Disc) -> float:
        return max(10, spacing * (math.sqrt(len(disc.dots)) + 0.6) + 2)

    graph = nx.Graph()
    for disc in (disc for stage in stages for disc in stage.discs):
        graph.add_node(disc.key)
        room = graph.nodes[disc.key]
        room["radius"] = max(room.get("radius", 0), radius(disc))
        room["words"] = max(room.get("words", 0), disc.words_size[1])
    graph.add_edges_from((bond.first, bond.second) for stage in stages for bond in stage.bonds)
    centres, width, height = _packed(graph)
    placed = []
    for stage in stages:
        discs = tuple(replace(d, centre=centres[d.key], radius=radius(d)) for d in stage.discs)
        bonds = _placed(stage.bonds, discs)
        placed.append(Network(discs, bonds, stage.sentence, stage.note, width, height, spacing))
    return placed


def _packed(graph: nx.Graph) -> tuple[dict[int, Point], float, float]:
    """Each centre, and the width and height. Groups of joined entities come before single ones."""
    radii = dict(graph.nodes(data="radius"))
    groups = sorted(
        (
            sorted(group, key=lambda key: (-radii[key], key))
            for group in nx.connected_components(graph)
        ),
        key=lambda keys: (-len(keys), -radii[keys[0]]),
    )
    centres: dict[int, Point] = {}
    skyline = np.zeros((_WIDTH - 2 * MARGIN) // _STEP)
    for keys in groups:
        cells, largest = _cells(graph, keys), radii[keys[0]]
        height = 2 * largest + max(graph.nodes[key]["words"] for key in keys)
        pitch = height + _ROOM_FOR_LABELS
        columns, rows = np.max(list(cells.values()), axis=0).tolist()
        span = math.ceil((columns * _JOINED_CELL + _CELL) / _STEP)
        # The highest place that has room, and of those that are nearly as high, the leftmost.
        tops = sliding_window_view(skyline, span).max(axis=1)
        left = int(np.argmax(tops < tops.min() + 3 * _LINE))
        top = float(tops[left])
        for key, (column, row) in cells.items():
            x = left * _STEP + _CELL / 2 + column * _JOINED_CELL
            centres[key] = MARGIN + x, MARGIN + top + largest + row * pitch
        skyline[left : left + span] = top + rows * pitch + height + 14
    width = np.count_nonzero(skyline) * _STEP + 2 * MARGIN
    return centres, max(_LEAST_WIDTH, int(width)), float(skyline.max()) + 6


def _cells(graph: nx.Graph, keys: Sequence[int]) -> dict[int, Point]:
    """A column and a row on a honeycomb for each, near its neighbours and in few rows."""
    rows = max(1, math.ceil(len(keys) / 2))
    free: list[Point] = [
        (column + (row % 2) / 2, row)
        for row, column in product(range(-rows, rows + 1), range(-2, 3))
        if column + (row % 2) / 2 <= 2
    ]
    cells: dict[int, Point] = {}

    def cost(key: int, cell: Point) -> float:
        others = [cells[other] for other in graph[key] if other in cells] or [(0, 0)]
        lengths = sum(math.hypot(x - cell[0], 0.87 * (y - cell[1])) for x, y in others)
        hidden = sum(_lies_between(c, cell, other) for other in others for c in cells.values())
        is_new_row = all(cell[1] != y for _, y in cells.values())
        return lengths + 1.5 * hidden + 0.4 * is_new_row + 0.01 * (abs(cell[1]) - cell[0] / 9)

    for key in [keys[0], *(end for _, end in nx.bfs_edges(graph, keys[0]))]:
        taken = [y for _, y in cells.values()] or [0]
        near = [cell for cell in free if min(taken) - 1 <= cell[1] <= max(taken) + 1]
        cells[key] = min(near, key=partial(cost, key))
        free.remove(cells[key])
    left, top = np.min(list(cells.values()), axis=0).tolist()
    return {key: (x - left, y - top) for key, (x, y) in cells.items()}


def _lies_between(point: Point, start: Point, end: Point) -> bool:
    a, b = math.dist(start, point), math.dist(point, end)
    return min(a, b) > 0 and a + b - math.dist(start, end) < 0.03


def _placed(bonds: Sequence[Bond], discs: Sequence[Disc]) -> tuple[Bond, ...]:
    """With each line's ends, and its tags in a stack as near its middle as there is room."""
    by_key, taken = {disc.key: disc for disc in discs}, []
    for disc in discs:
        (x, y), radius, (width, height) = disc.centre, disc.radius, disc.words_size
        taken.append((x - radius, y - radius, x + radius, y + radius))
        taken.append((x - width / 2, y + radius, x + width / 2, y + radius + height))
    placed, step = [], PILL_HEIGHT + 2
    for bond in bonds:
        first, second = by_key[bond.first], by_key[bond.second]
        start, end = first.rim_towards(second.centre), second.rim_towards(first.centre)
        tags = bond.tags
        half_width = max(svg.pill_width(tag.label) for tag in bond.tags) / 2 + 2
        for share in sorted(np.linspace(0.15, 0.85, 29), key=lambda share: abs(share - 0.5)):
            x, y = (start + share * np.subtract(end, start)).tolist()
            room = x - half_width, y - step / 2, x + half_width, y + step * (len(bond.tags) - 0.5)
            if min(room) >= 0 and not any(_overlap(room, other) for other in taken):
                taken.append(room)
                tags = tuple(replace(t, centre=(x, y + step * at)) for at, t in enumerate(tags))
                break
        placed.append(replace(bond, tags=tags, start=start, end=end))
    return tuple(placed)


def _overlap(a: Rectangle, b: Rectangle) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def as_svg(network: Network) -> str:
    root = svg.picture(network.width, 0, network.sentence)
    for bond in network.bonds:
        start, (x, y) = bond.start, bond.end
        along = np.subtract(bond.end, start) / math.dist(bond.end, start)
        path = f"M{start[0]:.1f} {start[1]:.1f}L{x:.1f} {y:.1f}"
        if bond.kind == "moved":
            for side in (-5, 5):
                dx, dy = -9 * along + side * np.array([-along[1], along[0]])
                path += f"M{x:.1f} {y:.1f}l{dx:.1f} {dy:.1f}"
        svg.stroke(root, path, bond.kind)
    for disc in network.discs:
        _disc(add(root, "g"), disc, network)
    for tag in (tag for bond in network.bonds for tag in bond.tags):
        if tag.centre:
            svg.pill(add(root, "g"), tag.label, *tag.centre, tag.kind)
    height = svg.footer(root, network.height, network.width, kinds_in(network), network.note)
    return svg.finished(root, network.width, height, network.sentence)


def kinds_in(network: Network) -> set[str]:
    """The kinds of line that its legend needs."""
    kinds = {bond.kind for bond in network.bonds}
    return kinds | {"violated" for disc in network.discs if disc.is_violated}


def _disc(group: svg.Element, disc: Disc, network: Network) -> None:
    (x, y), shade = disc.centre, colour(disc.number) or RULED
    add(group, "title", disc.hint)
    add(group, "circle", cx=x, cy=y, r=disc.radius, fill=PAPER, class_="plate")
    rim = {"stroke": RED, "stroke_width": 3} if disc.is_violated else {"stroke": shade}
    add(group, "circle", "", cx=x, cy=y, r=disc.radius, fill=shade, fill_opacity=0.15, **rim)
    for _, number, (dot_x, dot_y) in network.dots(disc):
        add(group, "circle", cx=dot_x, cy=dot_y, r=network.dot_radius, fill=colour(number) or RULED)
    width, height = disc.words_size
    add(
        group,
        "rect",
        x=x - width / 2,
        y=y + disc.radius + 3,
        width=width,
        height=height - 3,
        fill=PAPER,
    )
    for row, line in enumerate(disc.name):
        label(group, line, x, disc.line_y(row), NAME_SIZE)
    fill = RED if disc.is_violated else QUIET
    label(group, disc.caption, x, disc.line_y(len(disc.name)), CAPTION_SIZE, fill=fill)
