"""The value of the Entity attribute in CorefUD's MISC column."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from coref_core.data.document import CONFIRMED_NAME, Attributes, spans_of
from coref_core.errors import FormatError
from coref_core.formats.base import NAME, NOTE, TYPE, UNSURE, Mark, TextFile
from coref_core.formats.conll.brackets import Bracket, BracketReader, Edge

DEFAULT_FIELDS = ("eid", "etype", "head", "other")

ENTITY_TYPES = frozenset(
    [
        "person",
        "place",
        "organization",
        "animal",
        "plant",
        "object",
        "substance",
        "time",
        "number",
        "abstract",
        "event",
        "other",
    ]
)
"""All that UD's validator allows in `etype`."""

_OURS = (NAME, NOTE, UNSURE, CONFIRMED_NAME)
_OTHER = "other"  # A field that is a list of key:value.
_RESERVED = ("eid", "entity", "head", _OTHER)  # udapi gives fields of these names a meaning.
_BRACKET = re.compile(r"(\()?([^()]+)(\))?")
_PIECE = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")


class Listed(NamedTuple):
    """A mention, and its brackets as the file spells them."""

    mark: Mark
    brackets: list[Bracket]


class EntityReader:
    """Gathers one document's mentions from its Entity values, token by token."""

    def __init__(
        self, file: TextFile, fields: Sequence[str], line_of: Callable[[int], int]
    ) -> None:
        self._file, self._fields, self._line_of = file.name, fields, line_of
        self._escaped = "%" in "".join(fields)
        self._brackets = BracketReader(file, line_of)

    def read(self, value: str, position: int) -> None:
        self._brackets.read([(position, self._edges(value, position))])

    def _edges(self, value: str, position: int) -> Iterator[Edge]:
        offset = 0
        while offset < len(value):
            found = _BRACKET.match(value, offset)
            if not found or not (found[1] or found[3]):
                cause = f"Entity should hold brackets such as (e1, e1) or (e1), not “{value}”."
                raise self._error(position, cause)
            label = found[2].partition("-")[0] if len(self._fields) > 1 else found[2]
            yield label, found[1] and found[2], bool(found[3])
            offset = found.end()

    def finish(self) -> list[Listed]:
        """Every mention, with the pieces of a discontinuous one put together."""
        mentions: list[tuple[str, list[Bracket]]] = []
        waiting: dict[tuple[str, int, int], list[tuple[list[Bracket], int]]] = {}
        for label, span, opening in self._brackets.finish():
            piece = label.endswith("]") and _PIECE.fullmatch(label)
            entity, number, count = (
                (piece[1], int(piece[2]), int(piece[3])) if piece else (label, 1, 1)
            )
            if number == 1:
                pieces: list[Bracket] = []
                mentions.append((entity, pieces))
            elif waiting.get((entity, number, count)):
                pieces, _ = waiting[entity, number, count].pop()
            else:
                raise self._error(span[0], f"{label} comes without its earlier piece.")
            pieces.append(Bracket(span, opening, label))
            if number < count:
                waiting.setdefault((entity, number + 1, count), []).append((pieces, span[0]))
        for (entity, number, count), unfinished in waiting.items():
            for _, position in unfinished:
                raise self._error(position, f"{entity}[{number}/{count}] never follows.")
        return [Listed(self._mark(entity, pieces), pieces) for entity, pieces in mentions]

    def _error(self, position: int, cause: str) -> FormatError:
        return FormatError(self._file, self._line_of(position), cause)

    def _mark(self, entity: str, pieces: list[Bracket]) -> Mark:
        """The mention in `pieces`. Its head and attributes are in the first opening bracket."""
        span, opening, _ = pieces[0]
        values = dict(
            zip(self._fields[1:], opening.split("-", len(self._fields) - 1)[1:], strict=False)
        )
        head = values.pop("head", "")
        attributes = (
            attributes_in(values) if "%" in opening or _OTHER in values or self._escaped else values
        )
        positions: Sequence[int] = range(*span)
        if len(pieces) > 1:
            positions = sorted({position for piece in pieces for position in range(*piece.span)})
        valid = head.isdecimal() and len(head) < 10 and 1 <= int(head) <= len(positions)
        return Mark(
            unquote(entity),
            spans_of(positions) if len(pieces) > 1 else (span,),
            positions[int(head) - 1] if valid else None,
            tuple([pair for pair in attributes.items() if pair[1]]),
        )


def attributes_in(values: Mapping[str, str]) -> dict[str, str]:
    """A mention's attributes from its fields' values. Each item of `other` is one."""
    found = {unquote(field): unquote(value) for field, value in values.items()}
    if ":" in values.get(_OTHER, ""):
        rest = []
        for item in values[_OTHER].split(","):
            key, _, value = map(unquote, item.partition(":"))
            if key and value and not found.get(key):
                found[key] = value
            else:
                rest.append(item)
        found[_OTHER] = unquote(",".join(rest))
    return found


def _field_of(name: str, fields: Sequence[str]) -> str | None:
    """The field that holds an attribute. A type has its own, where others look for it."""
    matching = (field for field in fields[1:] if field != "head" and unquote(field) == name)
    return next(matching, _OTHER if _OTHER in fields and name != TYPE else None)


def with_room_for(
    attributes: Collection[str], fields: tuple[str, ...], *, heads: bool = False
) -> tuple[str, ...]:
    """The fields, and after them those that the attributes, and perhaps heads, still need."""
    names = [name for name in (TYPE, *_OURS) if name in attributes]
    names += sorted(set(attributes) - set(names))
    missing = [name for name in names if not _field_of(name, fields)]
    head = ["head"] if heads and "head" not in fields else []
    # udapi fails on an `other` that follows a corpus's own fields, such as GUM's.
    if set(fields[1:]) <= set(DEFAULT_FIELDS):
        return (
            *fields,
            *([TYPE] if TYPE in missing else []),
            *head,
            *([_OTHER] if {*missing} - {TYPE} else []),
        )
    # The validator allows only small letters in a field's name, and `other` only as the fourth.
    are_plain = all(re.fullmatch("[a-z]+", _new_field(name)) for name in missing)
    if fields[:3] == DEFAULT_FIELDS[:3] and _OTHER not in fields and not are_plain:
        return *DEFAULT_FIELDS, *fields[3:]
    return *fields, *map(_new_field, missing), *head


def _new_field(name: str) -> str:
    if name in _RESERVED:
        return f"%{ord(name[0]):02X}{name[1:]}"
    return escape(name).replace("GRP", "%47RP")  # udapi looks for it anywhere in the declaration.


def needs_head(attributes: Attributes, fields: Sequence[str]) -> bool:
    """Other readers refuse an empty head before a field that is filled."""
    later = fields[fields.index("head") :] if "head" in fields else ()
    return any(value and _field_of(name, fields) in later for name, value in attributes)


def type_field(entry: Listed) -> str:
    """What a mention has in its second field, which is CorefUD's for the type."""
    return "".join(entry.brackets[0].opening.split("-")[1:2])


def with_unfit_types(types: Iterable[tuple[str, str]]) -> set[str]:
    """The entities whose mentions do not share one type that UD allows."""
    first: dict[str, str] = {}
    return {
        entity
        for entity, type in types
        if first.setdefault(entity, type) != type or (type and type not in ENTITY_TYPES)
    }


def entity_brackets(
    mark: Mark, fields: Sequence[str], *, type_aside: bool = False
) -> Iterable[Bracket]:
    """A mention's brackets in `Entity`. With `type_aside`, its type goes in `other`."""
    entity, spans, head, attributes = mark
    values, items = {}, {}
    for name, value in attributes:
        field = _OTHER if type_aside and name == TYPE else _field_of(name, fields)
        if field == _OTHER != name:
            items[name] = escape(value, ",:" if name in _OURS else ",")
        elif field:
            values[field] = escape(value)
    if head is not None:
        positions = [position for span in spans for position in range(*span)]
        values["head"] = str(positions.index(head) + 1)
    if items:
        rest = [
            i for i in values.get(_OTHER, "").split(",") if i and i.partition(":")[0] not in items
        ]
        names = sorted(items, key=lambda name: (name in _OURS, name.lower()))
        values[_OTHER] = ",".join([*rest, *(f"{escape(n, ',:')}:{items[n]}" for n in names)])
    tail = "".join(f"-{values.get(name, '')}" for name in fields[1:]).rstrip("-")
    for number, span in enumerate(spans, 1):
        label = escape(entity) + (f"[{number}/{len(spans)}]" if len(spans) > 1 else "")
        yield Bracket(span, label + tail, label)


def escape(value: str, more: str = "") -> str:
    """Escape a value for a bracket, where `more` characters may have a meaning too."""
    return percent_encoded(value, "-()[]" + more)


def percent_encoded(value: str, characters: str) -> str:
    """Percent-encode these characters, and those that no value in MISC can hold."""
    return re.sub(
        rf"[{re.escape(characters)}|=%\s]",
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()),
        value,
    )
