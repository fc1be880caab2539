"""The lines of a brat .ann file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from coref_core.data.display import shortened
from coref_core.data.document import CONFIRMED_NAME, Span
from coref_core.errors import FormatError
from coref_core.formats.base import NAME, NOTE, UNSURE, TextFile
from coref_core.formats.standoff.offsets import Ruler

CONFIRMED = "ConfirmedName"
"""The type of the note that holds the confirmed names."""
TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+) +(\d{1,10} +\d{1,10}(?:;\d{1,10} +\d{1,10})*)(?:\s(.*))?")
_OTHER = re.compile(r"([REAMN#]\S*|\*)\s+(\S+)(?:\s+(.*))?")


class Line(NamedTuple):
    """One annotation of an .ann file.

    `targets` are the ids that it refers to. `value` is its quoted text, note or value.
    """

    number: int
    id: str
    label: str
    targets: tuple[str, ...] = ()
    offsets: tuple[Span, ...] = ()
    value: str = ""

    @property
    def is_link(self) -> bool:
        return self.id[0] in "R*"

    @property
    def attribute(self) -> tuple[str, str] | None:
        """What it says about its one target."""
        if self.id[0] in "AM":
            return UNSURE if self.label == "Unsure" else self.label, self.value or "yes"
        if self.id[0] == "#" and self.label == CONFIRMED and self.value:
            return CONFIRMED_NAME, self.value
        if self.id[0] in "#N" and self.value:
            return NOTE if self.id[0] == "#" else NAME, self.value
        return None


def parsed(file: TextFile) -> list[Line]:
    """A file's annotations. A span's id must be unique, and a link's targets must exist."""
    lines: dict[object, Line] = {}
    for number, content in enumerate(file.lines, 1):
        if not (content := content.strip()):
            continue
        if found := TEXT_BOUND.fullmatch(content):
            edges = list(map(int, re.findall(r"\d+", found[3])))
            offsets = tuple(zip(edges[::2], edges[1::2], strict=True))
            line = Line(number, found[1], found[2], (), offsets, found[4] or "")
        elif (found := _OTHER.fullmatch(content)) and (found[3] or content[0] == "E"):
            line = _other_line(number, found[1], found[2], found[3] or "")
        else:
            cause = "expected a line such as “T1 Person 0 3 Ann” or “R1 Coref Arg1:T2 Arg2:T1”"
            raise FormatError(file.name, number, f"{cause}, not “{shortened(content, 60)}”.")
        if lines.setdefault(line.id if line.offsets else number, line) is not line:
            raise FormatError(file.name, number, f"the id {line.id} is used twice.")
    known = {line.id for line in lines.values()}
    for line in lines.values():
        for target in line.targets if line.is_link else ():
            if target not in known:
                raise FormatError(file.name, line.number, f"no line has the id {target}.")
    return list(lines.values())


def _other_line(number: int, id: str, label: str, rest: str) -> Line:
    if id[0] in "RE*":
        words = [label, *rest.split()] if id[0] == "E" else rest.partition("\t")[0].split()
        return Line(number, id, label, tuple(word.rpartition(":")[2] for word in words))
    words = rest.split(None, 2 if id[0] == "N" else 1)
    return Line(
        number, id, label, (words[0],), (), words[-1] if words[1 + (id[0] == "N") :] else ""
    )


def best_ruler(file: TextFile, text: str, lines: Sequence[Line], warnings: list[str]) -> Ruler:
    """The way of counting offsets under which the most spans have the words that they quote.

    Programs count CRLF, emoji and a byte-order mark in different ways; the quotes tell which.
    """

    def fits(line: Line, ruler: Ruler) -> bool:
        ranges = [(ruler.index(start), ruler.index(end)) for start, end in line.offsets]
        if not all(0 <= start <= end <= len(text) for start, end in ranges):
            return False
        there = "".join(text[start:end] for start, end in ranges)
        return not line.value or "".join(there.split()) == "".join(line.value.split())

    spans = [line for line in lines if line.offsets]
    outcomes = []
    for lead in (0, 1):
        crlf = Ruler(text, "\r\n", -1, lead) if "\r\n" in text else Ruler(text, "\n", 1, lead)
        for ruler in (Ruler(text, None, lead=lead), crlf, Ruler(text, lead=lead)):
            outcomes.append(([line for line in spans if not fits(line, ruler)], ruler))
            if not outcomes[-1][0]:
                return ruler
    misfits, ruler = min(outcomes, key=lambda outcome: len(outcome[0]))
    outside = [line for line in misfits if not fits(line._replace(value=""), ruler)]
    line = (outside or misfits)[0]
    start, end = line.offsets[0][0], line.offsets[-1][1]
    there = shortened(text[max(0, ruler.index(start)) : ruler.index(end)])
    cause = f"{line.id} quotes “{shortened(line.value)}”, but from {start} to {end} the text has "
    cause += f"“{there}”." if there and not outside else "no such span."
    if outside or 10 * len(misfits) > len(spans):
        raise FormatError(file.name, line.number, f"{cause} Has the text changed?")
    warnings.append(f"{file.name}, line {line.number}: {cause} Such spans: {len(misfits)}.")
    return ruler
