"""What an arc diagram shows.

Mentions stand in a row of boxes. Scored pairs arch above them and forbidden pairs below. Under
those, each entity may have a track, on which its mentions are dots.

    ann, her = Box("0", "Ann", number=1), Box("1", "her", number=2)
    (svg,) = drawn([Diagram((ann, her), (Arc(0, 1, "cut", "cut 0.71"),))])
"""

from dataclasses import dataclass
from typing import NamedTuple


class Box(NamedTuple):
    """A mention. `number` is its entity's, or 0, and `former` that of an entity that it has left.

    `mark` is the subscript that names the entity. `caption` has up to two lines.
    """

    id: str
    words: str
    number: int = 0
    mark: str = ""
    caption: tuple[str, ...] = ()
    hint: str = ""
    former: int | None = None
    chosen: bool = False


class Arc(NamedTuple):
    """A pair of boxes, by place, the earlier first. `kind` is one of `svg.LINES`."""

    first: int
    second: int
    kind: str
    label: str
    hint: str = ""
    score: float | None = None

    @property
    def key(self) -> tuple[int, int, bool]:
        """Its ends, and whether it hangs below the boxes."""
        return self.first, self.second, self.kind in ("forbidden", "violated")


class Track(NamedTuple):
    """An entity's row. `key` tells it from others, and a `number` of 0 has no colour."""

    key: int
    name: str
    number: int


class Dot(NamedTuple):
    """A box's place on a track. It has come from the track `former`, or has only a `share` here."""

    box: int
    track: int
    former: int | None = None
    share: float | None = None


@dataclass(frozen=True)
class Diagram:
    """One state of some mentions. `sentence` heads the figure, and `note` follows its legend."""

    boxes: tuple[Box, ...]
    arcs: tuple[Arc, ...]
    tracks: tuple[Track, ...] = ()
    dots: tuple[Dot, ...] = ()
    sentence: str = ""
    note: str = ""
