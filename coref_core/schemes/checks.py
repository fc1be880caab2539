"""Where a layer falls short of a scheme."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from coref_core.data.display import shortened
from coref_core.data.document import BRIDGING, NONREFERRING, SPLIT_ANTECEDENT, Document, Partition
from coref_core.layers.layer import Arc, Layer
from coref_core.schemes.scheme import ENTITY, TYPE, Attribute, Scheme


class Fault(NamedTuple):
    """A demand that a mention, given by id, does not meet. `text` does not quote the mention.

    `kind` is missing, unlisted, mixed, first, link or singleton.
    """

    mention: str
    kind: str
    text: str
    attribute: str = ""


def faults(layer: Layer, source: Document, scheme: Scheme) -> list[Fault]:
    """A layer's faults under a scheme, in reading order. `source` is its imported document."""
    arcs = {arc: label for arc, label in layer.arcs.items() if arc[1] in layer.mentions}
    found = [
        Fault(arc.source, "link", f"Its {_spoken(arc.kind)} link has lost its other end.")
        for arc in arcs
        if arc.target not in layer.mentions
    ]
    if scheme.attributes or scheme.links or scheme.features or not scheme.singletons:
        described = _Described(layer, source)
        for attribute in scheme.attributes:
            check = described.of_entities if attribute.of == ENTITY else described.of_mentions
            found += check(attribute)
        found += _of_links(layer, arcs, scheme)
        found += described.of_members(arcs, singletons=scheme.singletons)
    places = {id: place for place, id in enumerate(layer.order)} if found else {}
    return sorted(dict.fromkeys(found), key=lambda fault: places[fault.mention])


def _spoken(name: str) -> str:
    return "type" if name == TYPE else name.replace("_", " ")


def _unlisted(id: str, attribute: Attribute, value: str) -> Fault:
    text = f"“{shortened(value)}” is not among the scheme's values for {_spoken(attribute.name)}."
    return Fault(id, "unlisted", text, attribute.name)


class _Described:
    """A layer's entities in reading order, with the values that an export would give them."""

    def __init__(self, layer: Layer, source: Document) -> None:
        self.layer, self.source = layer, source
        self.own = {id: dict(state.attributes) for id, state in layer.mentions.items()}
        self.alone = {id for id, values in self.own.items() if NONREFERRING in values}
        self.members: dict[int, list[str]] = {}
        for id in layer.order:
            self.members.setdefault(layer.mentions[id].entity, []).append(id)
        self._read = source.partition or Partition(())
        self._places = {name: place for place, name in enumerate(self._read.names)}
        self._was_mixed = cache(self._is_mixed_in_file)

    def of_mentions(self, attribute: Attribute) -> Iterator[Fault]:
        name, listed = attribute.name, set(attribute.values)
        if not (listed or attribute.required or attribute.not_first):
            return
        missing = f"It has no {_spoken(name)}."
        for ids in self.members.values():
            for id in ids:
                if not (value := self.own[id].get(name)):
                    if attribute.required and id not in self.alone:
                        yield Fault(id, "missing", missing, name)
                elif listed and value not in listed:
                    yield _unlisted(id, attribute, value)
                elif value in attribute.not_first and id == ids[0]:
                    text = f"It is its entity's first mention, so it cannot be “{value}”."
                    yield Fault(id, "first", text, name)

    def of_entities(self, attribute: Attribute) -> Iterator[Fault]:
        name, listed = attribute.name, set(attribute.values)
        missing = f"Its entity has no {_spoken(name)}."
        for number, ids in self.members.items():
            holders = self._first_holders(number, name)
            if not any(holders):
                if attribute.required and not self.alone.issuperset(ids):
                    yield Fault(ids[0], "missing", missing, name)
                continue
            if not attribute.required:
                holders.pop("", None)
            if len(holders) > 1:
                values = ", ".join(f"“{shortened(v)}”" if v else "none" for v in holders)
                text = f"Its entity's mentions differ in {_spoken(name)}: {values}."
                yield Fault(list(holders.values())[1], "mixed", text, name)
            for value, id in holders.items() if listed else ():
                if value and value not in listed:
                    yield _unlisted(id, attribute, value)

    def of_members(self, arcs: Mapping[Arc, str], *, singletons: bool) -> Iterator[Fault]:
        for id in self.alone:
            if len(self.members[self.layer.mentions[id].entity]) > 1:
                yield Fault(id, "link", "It is non-referring, yet its entity has other mentions.")
        if not singletons:
            excused = self.alone.union(*(arc[1:] for arc in arcs))
            text = "It is its entity's only mention, and the scheme has no singletons."
            for ids in self.members.values():
                if len(ids) == 1 and ids[0] not in excused:
                    yield Fault(ids[0], "singleton", text)

    def _first_holders(self, number: int, name: str) -> dict[str, str]:
        """Each value among an entity's mentions, "" too, with the first mention that has it."""
        entity, ids = self.layer.entities[number], self.members[number]
        if shared := entity.type if name == TYPE else dict(entity.attributes).get(name):
            return {shared: ids[0]}
        holders: dict[str, str] = {}
        for id in ids:
            value = self.own[id].get(name, "")
            if value and name == TYPE and not self._has_own_type(id, entity.file_id):
                value = ""
            holders.setdefault(value, id)
        return holders

    def _has_own_type(self, id: str, file_id: str) -> bool:
        """Whether a mention has a type of its own.

        As in `Layer.document`: a type that a file gave a whole entity stays with the entity.
        """
        places = self._read.entity_of.get(id), self._places.get(file_id)
        is_mixed = any(place is not None and self._was_mixed(place) for place in places)
        return is_mixed or bool(self.layer.adjudication)

    def _is_mixed_in_file(self, place: int) -> bool:
        mentions = map(self.source.mention, self._read.entities[place])
        return len({dict(mention.attributes).get(TYPE, "") for mention in mentions}) > 1


def _of_links(layer: Layer, arcs: Mapping[Arc, str], scheme: Scheme) -> Iterator[Fault]:
    labels, mentions = {kind.name: kind.labels for kind in scheme.links}, layer.mentions
    parts: dict[str, set[int | str]] = {}
    for (kind, id, target), label in arcs.items():
        if kind not in labels:
            yield Fault(id, "link", f"The scheme has no {_spoken(kind)} links.")
        elif label and label not in labels[kind]:
            text = f"“{shortened(label)}” is not among the scheme's labels for {_spoken(kind)}."
            yield Fault(id, "link", text)
        # A lost end counts as a part, since it is a fault of its own.
        end = mentions[target].entity if target in mentions else target
        if kind == SPLIT_ANTECEDENT:
            parts.setdefault(id, set()).add(end)
        if kind in (BRIDGING, SPLIT_ANTECEDENT) and end == mentions[id].entity:
            yield Fault(id, "link", f"Its {_spoken(kind)} link points into its own entity.")
    for id, ends in parts.items():
        if len(ends) == 1:
            yield Fault(id, "link", "Its split antecedent has only one part.")
