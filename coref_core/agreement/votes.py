"""Who marked each mention, how, and in which entity."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np

from coref_core.agreement.panel import Panel, Spans, compared_names
from coref_core.data.document import (
    IDENTITY,
    NONREFERRING,
    Document,
    Mention,
    reading_order,
    span_id,
)
from coref_core.data.graph import Ints, components
from coref_core.editing.descriptions import TYPE
from coref_core.support.lazy import cached_property
from coref_core.support.records import as_record, frozen

ABSENT = -1


def tally(entities: Ints, pairs: Ints) -> tuple[Ints, Ints]:
    """How many voters join each of `pairs` (n, 2), and how many part it.

    `entities` is (items, voters). Only those who marked both items have a vote.
    """
    first, second = (entities[ends] for ends in pairs.T)
    voting = (first != ABSENT) & (second != ABSENT)
    return (voting & (first == second)).sum(axis=1), (voting & (first != second)).sum(axis=1)


def regions(entities: Ints, joined: Ints) -> Ints:
    """A label for each item, equal where a chain of votes and `joined` pairs could join two."""
    size, count = entities.shape
    items, voters = np.nonzero(entities != ABSENT)
    _, owners = np.unique(entities[items, voters] * count + voters, return_inverse=True)
    edges = np.vstack([np.column_stack([items, size + owners]), joined])
    return components(size + len(owners), edges)[:size]


class Vote(NamedTuple):
    """One annotator's version of a mention. The fields' names are part of the stored format."""

    spans: Spans
    entity: int
    head: int | None = None
    attributes: tuple[tuple[str, str], ...] = ()


class LinkVote(NamedTuple):
    """One annotator's link between two items. The fields' names are part of the format too."""

    annotator: int
    kind: str
    source: int
    target: int
    label: str = ""


@dataclass(frozen=True, eq=False)
class Votes:
    """The annotators' votes on each item, or mention, in reading order. None is no vote."""

    annotators: tuple[str, ...]
    items: tuple[tuple[Vote | None, ...], ...]
    links: tuple[LinkVote, ...] | None = ()
    of_entities: tuple[str, ...] = ()
    text: Document | None = None

    @classmethod
    def of(cls, panel: Panel) -> Self:
        by_spans: dict[Spans, dict[int, Vote]] = defaultdict(dict)
        for annotator, annotation in enumerate(panel.annotations.values()):
            for spans, (mention, entity) in annotation.items():
                by_spans[spans][annotator] = Vote(spans, entity, mention.head, mention.attributes)
        size = len(panel.annotations)
        for kept, joined in _variants(by_spans, size):
            by_spans[kept] |= by_spans.pop(joined)
        order = sorted(by_spans, key=lambda spans: reading_order(Mention("", spans)))
        items = tuple(tuple(map(by_spans[spans].get, range(size))) for spans in order)
        item_of = {
            (annotator, vote.spans): item
            for item, spans in enumerate(order)
            for annotator, vote in by_spans[spans].items()
        }
        links = (
            LinkVote(annotator, kind, item_of[annotator, source], item_of[annotator, target], label)
            for annotator, drawn in enumerate(panel.links.values())
            for kind, source, target, label in drawn
        )
        return cls(tuple(panel.annotations), items, tuple(links), text=panel.text)

    def as_data(self) -> dict[str, Any]:
        return {
            "annotators": self.annotators,
            "items": [[vote and as_record(vote) for vote in item] for item in self.items],
            "links": None if self.links is None else list(map(as_record, self.links)),
            "of_entities": self.of_entities,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        def vote(stored: Any) -> Vote | None:
            return Vote(**frozen(stored)) if stored else None

        items = (tuple(map(vote, item)) for item in data["items"])
        stored = data.get("links")
        links = None if stored is None else tuple(LinkVote(**fields) for fields in stored)
        return cls(tuple(data["annotators"]), tuple(items), links, (*data.get("of_entities", ()),))

    @cached_property
    def attributes(self) -> list[str]:
        """The names of those that are adjudicated."""
        if self.links is None:
            return []
        return compared_names(vote.attributes for item in self.items for vote in item if vote)

    def is_of_entity(self, name: str, items: Iterable[int]) -> bool:
        """Whether an attribute has one value for the entity that these items make.

        A file does not say which attributes are an entity's, so that is told from the values.
        """
        mixed = self._mixed.get(name)
        owners = (vote for item in items for vote in enumerate(self.entities[item].tolist()))
        return mixed is not None and (not mixed or mixed.isdisjoint(owners))

    @cached_property
    def _mixed(self) -> dict[str, set[tuple[int, int]]]:
        """For each attribute of entities, the annotators' entities in which it varies even so."""
        entities = defaultdict(list)
        for item in self.items:
            for annotator, vote in enumerate(item):
                if vote:
                    entities[annotator, vote.entity].append(dict(vote.attributes))
        found = {}
        for name in self.attributes:
            values = {
                key: [given.get(name, "") for given in marked] for key, marked in entities.items()
            }
            mixed = {key for key, said in values.items() if len(set(said)) > 1}
            is_repeated = not mixed and any(len(said) > 1 and said[0] for said in values.values())
            if name in (TYPE, IDENTITY, *self.of_entities) or (
                is_repeated and name != NONREFERRING
            ):
                found[name] = mixed
        return found

    @cached_property
    def entities(self) -> Ints:
        """The entity in which each annotator put each item, or ABSENT: (items, annotators)."""
        rows = [[vote.entity if vote else ABSENT for vote in item] for item in self.items]
        return np.array(rows, dtype=np.int64).reshape(-1, len(self.annotators))

    def span_choices(self, item: int) -> list[tuple[Vote | None, list[int]]]:
        """Each way to mark it or not, with its annotators, the favourite first.

        It is marked if at least half marked it somehow. Among equals the earlier annotator wins.
        """
        found: dict[Spans | None, tuple[Vote | None, list[int]]] = {}
        for annotator, vote in enumerate(self.items[item]):
            found.setdefault(vote.spans if vote else None, (vote, []))[1].append(annotator)
        against = [found.pop(None)] if None in found else []
        marked = sorted(found.values(), key=lambda choice: -len(choice[1]))
        outvoted = against and 2 * len(against[0][1]) > len(self.annotators)
        return against + marked if outvoted else marked + against

    def mention(self, item: int) -> Mention:
        """An item's mention as most of its annotators marked it. Its id never changes."""
        vote = next(vote for vote, _ in self.span_choices(item) if vote)
        return Mention(span_id(vote.spans), vote.spans)

    @cached_property
    def ids(self) -> list[str]:
        return [self.mention(item).id for item in range(len(self.items))]

    @cached_property
    def favourites(self) -> list[Vote | None]:
        return [self.span_choices(item)[0][0] for item in range(len(self.items))]

    @cached_property
    def differing(self) -> list[int]:
        """The items that were marked differently, or given different antecedents.

        Only mentions that everyone marked count as antecedents, so that one missed span does not
        make its successor differ too.
        """
        latest: dict[tuple[int, int], int] = {}
        found = []
        for item, row in enumerate(self.entities.tolist()):
            antecedents = {latest.get(key) for key in enumerate(row)}
            if len(antecedents) > 1 or len(self.span_choices(item)) > 1:
                found.append(item)
            if ABSENT not in row:
                latest.update(dict.fromkeys(enumerate(row), item))
        return found


def _variants(by_spans: dict[Spans, dict[int, Vote]], size: int) -> list[tuple[Spans, Spans]]:
    """Spans that overlap are one mention if nobody marked both. The most alike are joined first."""
    voters = {spans: set(votes) for spans, votes in by_spans.items() if len(votes) < size}
    lengths, at_token = {}, defaultdict(list)
    for spans in voters:
        lengths[spans] = len(positions := Mention("", spans).positions)
        for position in positions:
            at_token[position].append(spans)
    shared = Counter(
        both for covering in at_token.values() for both in combinations(sorted(covering), 2)
    )
    likeness = {(a, b): count / (lengths[a] + lengths[b]) for (a, b), count in shared.items()}
    owner, joined = {spans: spans for spans in voters}, []
    for a, b in sorted(likeness, key=lambda both: (-likeness[both], both)):
        # A pronoun inside a long phrase is another mention, not a shorter cut of the same.
        if likeness[a, b] < 0.25 and not (a[0][0] == b[0][0] and min(lengths[a], lengths[b]) > 1):
            continue
        kept, gone = owner[a], owner[b]
        if voters[kept].isdisjoint(voters[gone]):
            voters[kept] |= voters[gone]
            owner.update({spans: kept for spans, holder in owner.items() if holder == gone})
            joined.append((kept, gone))
    return joined
