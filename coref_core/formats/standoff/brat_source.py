"""What reading a brat file keeps for writing it again, and the labels that both know."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from coref_core.formats.standoff.brat_lines import Line
from coref_core.formats.standoff.chains import Arc
from coref_core.formats.standoff.offsets import Ruler
from coref_core.formats.standoff.relations import Tie
from coref_core.formats.standoff.spans import (
    StandoffSource,
)

UNTYPED, UNNAMED = "Mention", "Entity"
ENTITY_LABEL = re.compile(r"(.+)-\d+")


@dataclass(frozen=True, kw_only=True)
class BratSource(StandoffSource):
    """An .ann file's lines, its text's bytes, and how its offsets and entities were read."""

    text_bytes: bytes = b""
    lines: Sequence[Line] = ()
    ruler: Ruler = field(default_factory=lambda: Ruler("", None))
    identity: Sequence[str] = ()
    labelled: Collection[str] = ()  # The spans whose labels name their entities.
    ties: Mapping[Line, Tie] = field(default_factory=dict)  # The relations that are links.
    told: Sequence[Line] = ()  # Those of corrected speakers and addressees, which `lines` lacks.


def name_in(label: str) -> str:
    """The name in a label such as `Aunt_May-4`."""
    return " ".join(ENTITY_LABEL.sub(r"\1", label).replace("_", " ").split())


def arcs_of(lines: Iterable[Line]) -> list[Arc]:
    return [
        Arc(line.label, line.targets[0], target)
        for line in lines
        if line.is_link
        for target in line.targets[1:]
    ]
