"""What annotated documents hold: the scheme that would fit them, and what a scheme leaves out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from coref_core.data import document as data
from coref_core.data.document import IDENTITY, Document, Mention
from coref_core.schemes.file import NAME, RESERVED, is_value
from coref_core.schemes.scheme import (
    ENTITY,
    FEATURES,
    HEADS,
    MENTION,
    NONREFERRING,
    PIECES,
    TYPE,
    ZEROS,
    Attribute,
    LinkKind,
    Scheme,
)

_MOST_VALUES, _MOST_TYPES = 12, 40
_EVIDENCE = 10
"""How many cases it takes before a regularity counts as a rule."""


class Unlisted(NamedTuple):
    """Something in use that a scheme lacks. Without a `value`, it lacks the whole of `name`."""

    what: str
    name: str
    value: str
    uses: int


@dataclass
class _Values:
    """An attribute's values, those on first mentions, and the entities that agree or differ."""

    counts: Counter[str] = field(default_factory=Counter)
    on_first: Counter[str] = field(default_factory=Counter)
    on_referring: int = 0
    agreeing: int = 0
    differing: int = 0


class Usage:
    """Counts of the attributes, links and features in some documents, taken in one pass."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.mentions = self._referring = self._singletons = 0
        self._attributes: dict[str, _Values] = defaultdict(_Values)
        self._links: dict[str, Counter[str]] = defaultdict(Counter)
        self._features: set[str] = set()
        for document in documents:
            self._add(document)

    def _add(self, document: Document) -> None:
        for link in document.links:
            self._links[link.kind][link.label] += 1
        ends = {id for link in document.links for id in (link.source, *link.targets)}
        for mention in document.mentions:
            self._features.update(_features_of(mention, document))
        for group in document.groups():
            mentions = [dict(mention.attributes) for mention in group]
            is_excused = group[0].id in ends or data.NONREFERRING in mentions[0]
            self._singletons += len(group) == 1 and not is_excused
            self._add_entity(mentions)

    def _add_entity(self, mentions: list[dict[str, str]]) -> None:
        referring = [mention for mention in mentions if data.NONREFERRING not in mention]
        self.mentions += len(mentions)
        self._referring += len(referring)
        for name in dict.fromkeys(n for mention in mentions for n in mention if n not in RESERVED):
            use, values = self._attributes[name], [mention.get(name, "") for mention in mentions]
            use.counts.update(filter(None, values))
            use.on_first.update(filter(None, values[:1]))
            use.on_referring += sum(bool(mention.get(name)) for mention in referring)
            use.differing += len(set(values)) > 1
            use.agreeing += len(values) > 1 and len(set(values)) == 1

    def proposal(self) -> Scheme:
        """A scheme that asks for what the documents have. Names that none can hold are left out."""
        attributes = [self._attribute(name) for name in self._attributes if NAME.fullmatch(name)]
        return Scheme(
            name="proposed",
            singletons=bool(self._singletons) or self.mentions < _EVIDENCE,
            features=tuple(feature for feature in FEATURES if feature in self._features),
            attributes=tuple(sorted(attributes, key=lambda attribute: attribute.of != ENTITY)),
            links=tuple(
                LinkKind(name=kind, labels=_commonest_first(labels))
                for kind, labels in self._links.items()
                if NAME.fullmatch(kind)
            ),
        )

    def _attribute(self, name: str) -> Attribute:
        use = self._attributes[name]
        counts, total = use.counts, use.counts.total()
        is_shared = name in (TYPE, IDENTITY) or (use.agreeing >= _EVIDENCE and not use.differing)
        if name == TYPE:
            is_closed = len(counts) <= _MOST_TYPES
        else:
            is_closed = name != IDENTITY and len(counts) <= min(_MOST_VALUES, total // 2)
        values = _commonest_first(counts) if is_closed and all(map(is_value, counts)) else ()
        # Only a value that chance alone would often have put on a first mention.
        never_first = tuple(
            value
            for value in values
            if not use.on_first[value] and counts[value] * use.on_first.total() >= _EVIDENCE * total
        )
        return Attribute(
            name=name,
            of=ENTITY if is_shared else MENTION,
            values=values,
            required=name != IDENTITY and use.on_referring == self._referring,
            not_first=() if is_shared else never_first,
        )

    def unlisted(self, scheme: Scheme) -> list[Unlisted]:
        """The attributes, values, links and labels in use that the scheme does not list."""
        found = []
        attributes = {attribute.name: attribute.values for attribute in scheme.attributes}
        for name, use in self._attributes.items():
            if name not in attributes:
                found.append(Unlisted("attribute", name, "", use.counts.total()))
            elif attributes[name]:
                found += _beyond("attribute", name, use.counts, attributes[name])
        links = {kind.name: kind.labels for kind in scheme.links}
        for kind, labels in self._links.items():
            if kind in links:
                found += _beyond("link", kind, labels, ("", *links[kind]))
            else:
                found.append(Unlisted("link", kind, "", labels.total()))
        return found


def _beyond(what: str, name: str, counts: Counter[str], listed: tuple[str, ...]) -> list[Unlisted]:
    return [Unlisted(what, name, *pair) for pair in counts.most_common() if pair[0] not in listed]


def _commonest_first(counts: Counter[str]) -> tuple[str, ...]:
    return tuple(value for value, _ in counts.most_common() if is_value(value))


def _features_of(mention: Mention, document: Document) -> Iterator[str]:
    if document.empty_nodes and document.empty_nodes.issuperset(mention.positions):
        yield ZEROS
    if len(mention.spans) > 1:
        yield PIECES
    if mention.head is not None:
        yield HEADS
    if data.NONREFERRING in dict(mention.attributes):
        yield NONREFERRING
