"""The value of the Entity attribute in CorefUD's MISC column."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from coref_core.document import Document, Span
from coref_core.errors import FormatError
from coref_core.formats.base import Mark
from coref_core.formats.brackets import Bracket, BracketReader

DEFAULT_FIELDS = ("eid", "etype", "head", "other")

_BRACKET = re.compile(r"(\()?([^()]+)(\))?")
_PIECE = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")


class EntityReader:
    def __init__(self, file: str, fields: Sequence[str]) -> None:
        self._file, self._fields = file, fields
        self._brackets: BracketReader[tuple[int, list[str]]] = BracketReader(file)

    def read(self, value: str, position: int, line: int) -> None:
        offset = 0
        while offset < len(value):
            found = _BRACKET.match(value, offset)
            if not found or not (found[1] or found[3]):
                cause = f"Entity should hold brackets such as (e1, e1) or (e1), not “{value}”."
                raise FormatError(self._file, line, cause)
            values = found[2].split("-", len(self._fields) - 1)
            if found[1]:
                self._brackets.open(values[0], position, line, (line, values))
            if found[3]:
                self._brackets.close(values[0], position, line)
            offset = found.end()

    def finish(self) -> list[Mark]:
        mentions: list[tuple[str, list[Span], list[str]]] = []
        waiting: dict[tuple[str, int, int], list[tuple[list[Span], int]]] = {}
        for label, span, (line, values) in self._brackets.finish():
            piece = _PIECE.fullmatch(label)
            entity, number, count = (
                (piece[1], int(piece[2]), int(piece[3])) if piece else (label, 1, 1)
            )
            if number == 1:
                spans: list[Span] = []
                mentions.append((entity, spans, values))
            elif waiting.get((entity, number, count)):
                spans, _ = waiting[entity, number, count].pop()
            else:
                raise FormatError(self._file, line, f"{label} comes without its earlier piece.")
            spans.append(span)
            if number < count:
                waiting.setdefault((entity, number + 1, count), []).append((spans, line))
        for (entity, number, count), unfinished in waiting.items():
            for _, line in unfinished:
                raise FormatError(self._file, line, f"{entity}[{number}/{count}] never follows.")
        return [self._mark(*mention) for mention in mentions]

    def _mark(self, entity: str, spans: list[Span], values: list[str]) -> Mark:
        attributes = dict(zip(self._fields[1:], map(unquote, values[1:]), strict=False))
        positions = sorted({position for span in spans for position in range(*span)})
        head = attributes.pop("head", "")
        valid = head.isdecimal() and 1 <= int(head) <= len(positions)
        return Mark(
            unquote(entity),
            _runs(positions),
            positions[int(head) - 1] if valid else None,
            tuple((name, value) for name, value in attributes.items() if value),
        )


def _runs(positions: list[int]) -> tuple[Span, ...]:
    present = set(positions)
    starts = [position for position in positions if position - 1 not in present]
    ends = [position + 1 for position in positions if position + 1 not in present]
    return tuple(zip(starts, ends, strict=True))


def bridging_pairs(
    document: Document, links: Iterable[tuple[int, str]]
) -> tuple[tuple[str, str], ...]:
    """Mention ids for each `Bridge=e1<e2`, which stands on the first token of a mention of e2."""
    partition = document.partition
    entities = dict(zip(partition.names, partition.entities, strict=True)) if partition else {}
    pairs = []
    for position, value in links:
        for link in value.split(","):
            anchor, _, anaphor = unquote(link.partition(":")[0]).partition("<")
            earlier = [
                id for id in entities.get(anchor, ()) if document.mention(id).start <= position
            ]
            here = [
                id for id in entities.get(anaphor, ()) if document.mention(id).start == position
            ]
            if earlier and here and anchor != anaphor:
                pairs.append((earlier[-1], here[0]))
    return tuple(pairs)


def link_holds(link: str, position: int, entities: set[str], starts: set[tuple[str, int]]) -> bool:
    """Whether `e1<e2` on this token still names an entity, and a mention of e2 that starts here."""
    anchor, _, anaphor = unquote(link.partition(":")[0]).partition("<")
    return anchor in entities and (anaphor, position) in starts


def entity_brackets(marks: Iterable[Mark], fields: Sequence[str]) -> Iterable[Bracket]:
    for entity, spans, head, attributes in marks:
        values = dict(attributes)
        if head is not None:
            positions = [position for span in spans for position in range(*span)]
            values["head"] = str(positions.index(head) + 1)
        rest = "".join(f"-{_escape(values.get(name, ''))}" for name in fields[1:]).rstrip("-")
        for number, span in enumerate(spans, 1):
            label = _escape(entity) + (f"[{number}/{len(spans)}]" if len(spans) > 1 else "")
            yield Bracket(span, label + rest, label)


def _escape(value: str) -> str:
    return re.sub(r"[-()|=%\[\] \t\r\n]", lambda found: f"%{ord(found[0]):02X}", value)
