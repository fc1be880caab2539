"""Links as the MISC column spells them, on the first token of the mention that they come from.

CorefUD's own join entities: `Bridge=e1<e2:part` stands at a mention of e2, and
`SplitAnte=e1<e3,e2<e3` at a mention of e3. Our `MentionLink=copula:e1[-1]<e2[1]:label` joins two
mentions. It holds the other kinds, and says what CorefUD's two cannot.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from coref_core.data.document import BRIDGING, SPLIT_ANTECEDENT, Document, Link, Spans, span_id
from coref_core.formats.base import Mark, by_entity, marks_of
from coref_core.formats.conll.corefud import escape, percent_encoded

BRIDGE, SPLIT, OLD_SPLIT, OURS = LINK_ATTRIBUTES = "Bridge", "SplitAnte", "Split", "MentionLink"

_ATTRIBUTE = re.compile(rf"[\s|]({'|'.join(LINK_ATTRIBUTES)})=([^\s|]+)")
_END = r"([^<:]+?)(?:\[([-+]?\d{1,9})\])?"
_OURS = re.compile(rf"([^:]+):{_END}<{_END}(?::(.*))?")


class Item(NamedTuple):
    """One link in an attribute's list. `target` and `source` are entities.

    `steps` count from the target's usual mention, and `outwards` from the source's. See `Ends`.
    """

    attribute: str
    kind: str
    target: str
    source: str
    label: str = ""
    steps: int = 0
    outwards: int = 0

    def spelled(self) -> str:
        target, source = (escape(entity, ",:<") for entity in (self.target, self.source))
        label = f":{percent_encoded(self.label, ',<')}" if self.label else ""
        if self.attribute != OURS:
            return f"{target}<{source}{label}"
        target += f"[{self.steps:+}]" if self.steps else ""
        source += f"[{self.outwards}]" if self.outwards else ""
        return f"{percent_encoded(self.kind, ',:<')}:{target}<{source}{label}"


def items_in(line: str) -> Iterator[tuple[Item, str]]:
    """The links on a token's line, each with its spelling. A garbled one names no entities."""
    for attribute, value in _ATTRIBUTE.findall(line) if "<" in line else ():
        for spelled in value.split(","):
            if attribute != OURS:
                ends, _, label = spelled.partition(":")
                target, _, source = map(unquote, ends.partition("<"))
                kind, label = (BRIDGING, label) if attribute == BRIDGE else (SPLIT_ANTECEDENT, "")
                yield Item(attribute, kind, target, source, unquote(label)), spelled
            elif found := _OURS.fullmatch(spelled):
                kind, target, steps, source, outwards, label = map(unquote, found.groups(""))
                numbers = int(steps or 0), int(outwards or 0)
                yield Item(OURS, kind, target, source, label, *numbers), spelled
            else:
                yield Item(OURS, "", "", "", spelled), spelled


class Ends:
    """Finds the mentions that an item means, and the item that means two mentions.

    The usual source is its entity's shortest mention that starts at the token, as in udapi. The
    usual target is its entity's last other mention that starts no later, or else its first.
    """

    def __init__(self, marks: Iterable[Mark]) -> None:
        self.entities = {
            entity: [mark.spans for mark in group] for entity, group in by_entity(marks).items()
        }
        self.entity_of = {
            spans: name for name, members in self.entities.items() for spans in members
        }

    def source(self, item: Item, position: int) -> Spans | None:
        return _at(self._starting(item.source, position), item.outwards)

    def target(self, item: Item, source: Spans) -> Spans | None:
        if item.kind in (BRIDGING, SPLIT_ANTECEDENT) and item.target == item.source:
            return None
        others, usual = self._targets(item.target, source)
        return _at(others, usual + item.steps)

    def item(self, kind: str, source: Spans, target: Spans, label: str) -> Item:
        entity = self.entity_of[target]
        others, usual = self._targets(entity, source)
        steps, outwards = others.index(target) - usual, self.outwards(source)
        return Item(OURS, kind, entity, self.entity_of[source], label, steps, outwards)

    def outwards(self, source: Spans) -> int:
        return self._starting(self.entity_of[source], _start(source)).index(source)

    def _starting(self, entity: str, position: int) -> list[Spans]:
        mentions = self.entities.get(entity, [])
        first, last = (bisect_left(mentions, at, key=_start) for at in (position, position + 1))
        return sorted(mentions[first:last])

    def _targets(self, entity: str, source: Spans) -> tuple[list[Spans], int]:
        others = self.entities.get(entity, [])
        if self.entity_of[source] == entity:
            others = [spans for spans in others if spans != source]
        return others, max(0, bisect_right(others, _start(source), key=_start) - 1)


def _start(spans: Spans) -> int:
    return spans[0][0]


def _at(listed: Sequence[Spans], place: int) -> Spans | None:
    return listed[place] if 0 <= place < len(listed) else None


class Found(NamedTuple):
    """An item of a file, with those of its ends that the document has.

    It `is_replaced` if one of ours, on the same token, says the same more exactly.
    """

    position: int
    item: Item
    spelled: str
    source: Spans | None
    target: Spans | None
    is_replaced: bool


def found_in(lines: Iterable[str], marks: Iterable[Mark]) -> list[Found]:
    """The items on the tokens' `lines`."""
    listed = [(at, list(items_in(line))) for at, line in enumerate(lines) if "<" in line]
    ends = Ends(marks if listed else ())
    found = []
    for position, items in listed:
        exact = {
            item[1:4] for item, _ in items if item.attribute == OURS and ends.source(item, position)
        }
        for item, spelled in items:
            source = ends.source(item, position)
            target = ends.target(item, source) if source else None
            is_replaced = item.attribute != OURS and item[1:4] in exact
            found.append(Found(position, item, spelled, source, target, is_replaced))
    return found


def read_links(document: Document, lines: Iterable[str]) -> tuple[Link, ...]:
    """The links on the tokens' `lines`. One to an entity of another document is passed over."""
    links: dict[tuple[str, Spans, str, Spans | None], dict[str, None]] = {}
    for _, item, _, source, target, is_replaced in found_in(lines, _marks(document)):
        if source and target and not is_replaced:
            apart = None if item.kind == SPLIT_ANTECEDENT else target
            links.setdefault((item.kind, source, item.label, apart), {})[span_id(target)] = None
    return tuple(
        Link(kind, span_id(source), tuple(targets), label)
        for (kind, source, label, _), targets in links.items()
    )


def _marks(document: Document) -> Iterator[Mark]:
    """Made only when asked for, as most files have no links."""
    yield from marks_of(document)
