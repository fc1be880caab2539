"""Writing a document's links over those of its CoNLL-U file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from coref_core.data.document import BRIDGING, SPLIT_ANTECEDENT, Document, Spans, span_id
from coref_core.formats import losses
from coref_core.formats.base import Mark
from coref_core.formats.conll.bridging import BRIDGE, OLD_SPLIT, OURS, SPLIT, Ends, Item, found_in
from coref_core.formats.conll.conllu_revising import Revised
from coref_core.formats.conll.conllu_source import ConlluSource, with_attribute

_Arc = tuple[str, Spans | None, Spans | None, str]
"""A link's kind, source, target and label."""


class LinkWriter:
    """Writes `Document.links`, and the file's links to other documents, which are not among them.

    `read` are the file's mentions, without repeats.
    """

    def __init__(
        self, document: Document, read: Sequence[Mark], source: ConlluSource, revised: Revised
    ) -> None:
        self._document, self._revised = document, revised
        self._found = found_in((source.lines[row] for row in source.rows), read)
        self._known = {entry.mark.entity for entry in source.listed}
        self._labels = {f.item.label for f in self._found if f.item.attribute == BRIDGE}
        self._read = read
        self._spans = {mention.id: mention.spans for mention in document.mentions}
        self._arcs: list[_Arc] = [
            (link.kind, self._spans.get(link.source), self._spans.get(target), link.label)
            for link in document.links
            for target in link.targets
        ]
        is_old = any(found.item.attribute == OLD_SPLIT for found in self._found)
        self._attributes = {BRIDGING: BRIDGE, SPLIT_ANTECEDENT: OLD_SPLIT if is_old else SPLIT}

    def are_as_read(self) -> bool:
        whole = (found for found in self._found if found.target and not found.is_replaced)
        return {*self._arcs} == {(f.item.kind, f.source, f.target, f.item.label) for f in whole}

    def write(self, lines: list[str], marks: Sequence[Mark], warnings: list[str]) -> None:
        """Change the revised `lines`, which hold `marks`."""
        if not self._arcs and not self._found:
            return
        ends, now, dropped = Ends(marks), self._successors(), list[str]()
        listed = [*self._spelled_out([*self._in_the_files_order(ends, now, dropped)])]
        old: dict[tuple[int, str], dict[Item, str]] = defaultdict(dict)
        for found in self._found:
            if (position := self._revised.places.get(found.position)) is not None:
                old[position, found.item.attribute][found.item] = found.spelled
        new: dict[tuple[int, str], dict[Item, str]] = defaultdict(dict)
        for position, item in self._without_lone_parts(listed, dropped):
            spelled = old.get((position, item.attribute), {}).get(item)
            new[position, item.attribute][item] = spelled or item.spelled()
        for position, name in sorted(old.keys() | new.keys()):
            before, after = (side.get((position, name), {}) for side in (old, new))
            if before.keys() != after.keys() or position in self._revised.rewritten:
                row = self._revised.rows[position]
                value = ",".join((before if before.keys() == after.keys() else after).values())
                lines[row] = with_attribute(lines[row], name, value)
        what = "links left out, as their mentions or entities are gone"
        losses.note_loss(warnings, self._document, what, dict.fromkeys(dropped))

    def _successors(self) -> dict[Spans | None, Spans]:
        """The spans that each of the file's mentions has now: its words, or else its id, tell."""
        moved = {mark.spans: self._revised.spans(mark.spans) for mark in self._read}
        present, taken = set(self._spans.values()), set(moved.values())
        now: dict[Spans | None, Spans] = {}
        for old, spans in moved.items():
            resized = self._spans.get(span_id(old))
            if spans in present:
                now[old] = spans
            elif resized and resized not in taken:
                now[old] = resized
        return now

    def _in_the_files_order(
        self, ends: Ends, now: dict[Spans | None, Spans], dropped: list[str]
    ) -> Iterator[tuple[int, Item]]:
        """Each link as one of our items, with its token. New ones come last."""
        waiting = dict.fromkeys(self._arcs)
        read = {
            (f.item.kind, now.get(f.source), now.get(f.target), f.item.label) for f in self._found
        }
        fresh = [arc for arc in waiting if arc not in read]
        for found in self._found:
            item, source, target = found.item, now.get(found.source), now.get(found.target)
            arc = item.kind, source, target, item.label
            if found.is_replaced:
                continue
            if (
                source in ends.entity_of
                and source
                and item.target
                and item.target not in self._known
            ):
                item = item._replace(source=ends.entity_of[source], outwards=ends.outwards(source))
                yield source[0][0], item._replace(attribute=OURS)
                continue
            if arc not in waiting:  # A link that was given another target keeps its place.
                heirs = [
                    candidate
                    for candidate in fresh
                    if candidate in waiting and (*candidate[:2], candidate[3]) == (*arc[:2], arc[3])
                ]
                same = (heir for heir in heirs if ends.entity_of.get(heir[2] or ()) == item.target)
                arc = next(same, heirs[0] if heirs else arc)
            if arc in waiting:
                del waiting[arc]
                yield from self._items_of(arc, ends, dropped)
            elif not (source and target):
                dropped.append(found.spelled)
        for arc in waiting:
            yield from self._items_of(arc, ends, dropped)

    def _items_of(self, arc: _Arc, ends: Ends, dropped: list[str]) -> Iterator[tuple[int, Item]]:
        kind, source, target, label = arc
        if not source or not target or source == target:
            return
        if source not in ends.entity_of or target not in ends.entity_of:
            words = (" … ".join(map(self._document.span_text, end)) for end in (target, source))
            dropped.append("<".join(words))
            return
        item = ends.item(kind, source, target, label)
        if kind in self._attributes and item.target == item.source:
            dropped.append(self._usual(item).spelled())
        else:
            yield source[0][0], item

    def _spelled_out(self, listed: list[tuple[int, Item]]) -> Iterator[tuple[int, Item]]:
        """Each item in CorefUD's way, and in ours where there is none or it says too little."""
        inexact = {
            (position, item[1:4])
            for position, item in listed
            if item.kind not in self._attributes or self._usual(item)[1:] != item[1:]
        }
        for position, item in listed:
            if item.kind in self._attributes:
                yield position, self._usual(item)
            if (position, item[1:4]) in inexact:
                yield position, item

    def _usual(self, item: Item) -> Item:
        # The validator allows only small letters in a label.
        fits = item.label in self._labels or re.fullmatch("[a-z]+", item.label)
        label = item.label if item.kind == BRIDGING and fits else ""
        return Item(self._attributes[item.kind], *item[1:4], label)

    def _without_lone_parts(
        self, listed: list[tuple[int, Item]], dropped: list[str]
    ) -> Iterator[tuple[int, Item]]:
        """CorefUD refuses a split antecedent of one part, so only a file's own is written."""

        def parts(items: set[tuple[int, Item]]) -> Counter[tuple[int, str]]:
            split = (SPLIT, OLD_SPLIT)
            return Counter((at, item.source) for at, item in items if item.attribute in split)

        places = self._revised.places
        before = parts({(places.get(f.position, -1), f.item) for f in self._found})
        after = parts(set(listed))
        for position, item in listed:
            key = position, item.source
            if item.kind != SPLIT_ANTECEDENT or after[key] > 1 or before[key] == 1:
                yield position, item
            elif item.attribute != OURS:
                dropped.append(item.spelled())
