"""One annotation of a document, in the form in which it is edited and stored."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, Generic, NamedTuple, Self, TypeVar

from coref_core.data.document import (
    ADDRESSEE,
    CONFIRMED_NAME,
    IDENTITY,
    SPEAKER,
    SPLIT_ANTECEDENT,
    Attribution,
    Document,
    Link,
    Mention,
    Partition,
    Span,
    given_name,
)
from coref_core.data.segmentation import CUT, ZEROS, revised

Value = TypeVar("Value")


class MentionState(NamedTuple):
    """A mention as a layer has it. The fields' names are part of the workspace's format."""

    spans: tuple[Span, ...]
    entity: int
    reviewed: bool = False
    unsure: bool = False
    note: str = ""
    head: int | None = None
    attributes: tuple[tuple[str, str], ...] = ()


class Entity(NamedTuple):
    """An entity's own values. The fields' names are part of the format too.

    `file_id` is what the imported file called it. `named_on` is the mention on which the user
    typed its name. `forms` are the names and descriptions that the user holds to be its own, and
    `checked` the kinds of suggestion that they have turned down for it. Its `attributes` are
    exported on each of its mentions.
    """

    name: str = ""
    type: str = ""
    file_id: str = ""
    named_on: str = ""
    forms: tuple[str, ...] = ()
    checked: tuple[str, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()


class Arc(NamedTuple):
    """One end of a link. A split antecedent has an arc to each of its parts."""

    kind: str
    source: str
    target: str


class Correction(NamedTuple):
    """The user's word that two mentions are one entity or, if not `together`, two."""

    first: str
    second: str
    together: bool


class Change(NamedTuple, Generic[Value]):
    """A value before and after an edit. None means that there is none."""

    before: Value | None
    after: Value | None


@dataclass(frozen=True)
class Changes:
    """What an edit did to a layer: a `Change` for each key, in each of the layer's tables."""

    mentions: dict[str, Change[MentionState]] = field(default_factory=dict)
    entities: dict[int, Change[Entity]] = field(default_factory=dict)
    corrections: dict[tuple[str, str], Change[bool]] = field(default_factory=dict)
    speakers: dict[int, Change[int]] = field(default_factory=dict)
    addressees: dict[int, Change[int]] = field(default_factory=dict)
    revisions: dict[tuple[str, int], Change[Any]] = field(default_factory=dict)
    arcs: dict[Arc, Change[str]] = field(default_factory=dict)
    adjudication: dict[str, Change[Any]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def shifts_tokens(self) -> bool:
        """Whether offsets from before these changes name other tokens after them."""
        return any(kind in (CUT, ZEROS) for kind, _ in self.revisions)

    def inverse(self) -> "Changes":
        """The changes that undo these."""
        inverse = Changes()
        for table, changed in vars(self).items():
            for key, (before, after) in changed.items():
                inverse.record(table, key, after, before)
        return inverse

    def then(self, later: "Changes") -> "Changes":
        """These changes and the `later` ones, as those of a single edit."""
        both = Changes(**{table: dict(changed) for table, changed in vars(self).items()})
        for table, changed in vars(later).items():
            for key, (before, after) in changed.items():
                both.record(table, key, before, after)
        return both

    def record(self, table: str, key: Any, before: Any, after: Any) -> None:
        """Add a change. One that brings back the first value cancels the key's earlier change."""
        changed = getattr(self, table)
        if key in changed:
            before = changed[key].before
        if before == after:
            changed.pop(key, None)
        else:
            changed[key] = Change(before, after)


class Layer:
    """An annotation that can be edited. Its tables change only through the `put_` methods.

    `mentions` are by id and `entities` by number; `members` has each entity's mentions.
    `corrections` says of a pair of mentions whether the user has put them together or apart.
    `speakers` and `addressees` have the entities that the user named for a quotation, by its first
    token. `revisions` change the file's tokens, and all offsets count the tokens after that. `arcs`
    has each arc's label. An arc whose target was deleted stays, so that the user can mend it.
    """

    def __init__(self) -> None:
        self.mentions: dict[str, MentionState] = {}
        self.entities: dict[int, Entity] = {}
        self.corrections: dict[tuple[str, str], bool] = {}
        self.speakers: dict[int, int] = {}
        self.addressees: dict[int, int] = {}
        self.revisions: dict[tuple[str, int], Any] = {}
        self.arcs: dict[Arc, str] = {}
        self.adjudication: dict[str, Any] = {}
        self.members: dict[int, set[str]] = {}
        self.reviewed = 0
        self._changes = Changes()
        self._order: list[str] | None = None

    @classmethod
    def of(cls, document: Document) -> Self:
        """A layer with a document's coreference, which is recorded as its first changes."""
        layer, partition = cls(), document.partition or Partition(())
        loose = [(m.id,) for m in document.mentions if m.id not in partition.entity_of]
        for number, ids in enumerate([*partition.entities, *loose], 1):
            mentions = list(map(document.mention, ids))
            types = _types_of(mentions)
            file_id = partition.names[number - 1] if number <= len(partition.names) else ""
            kind = types.pop() if len(types) == 1 else ""
            identities = {dict(m.attributes).get(IDENTITY, "") for m in mentions}
            identity = identities.pop() if len(identities) == 1 else ""
            shared = {IDENTITY: identity} if identity else {}
            entity = Entity(given_name(mentions), kind, file_id, attributes=tuple(shared.items()))
            layer.put_entity(number, entity._replace(forms=_confirmed_names(mentions)))
            for m in mentions:
                rest = {name: value for name, value in m.attributes if name not in shared}
                rest.pop("entity_name", None)
                rest.pop(CONFIRMED_NAME, None)
                unsure, note = bool(rest.pop("unsure", "")), rest.pop("note", "")
                state = MentionState(
                    m.spans, number, False, unsure, note, m.head, tuple(rest.items())
                )
                layer.put_mention(m.id, state)
        for told in document.attributions:
            if told.mention in layer.mentions:
                layer.put_role(told.role, told.start, layer.mentions[told.mention].entity)
        for link in document.links:
            for target in link.targets:
                if link.source in layer.mentions and target in layer.mentions:
                    layer.put_arc(Arc(link.kind, link.source, target), link.label)
        return layer

    def links(self) -> tuple[Link, ...]:
        """The links whose ends are all there, in the reading order of their sources."""
        found: dict[tuple[str, str, str, str], list[str]] = {}
        whole = [arc for arc in self.arcs if {arc.source, arc.target} <= self.mentions.keys()]
        for arc in sorted(
            whole, key=lambda a: (self.position(a.source), a.kind, self.position(a.target))
        ):
            apart = "" if arc.kind == SPLIT_ANTECEDENT else arc.target
            found.setdefault((arc.kind, arc.source, self.arcs[arc], apart), []).append(arc.target)
        return tuple(
            Link(kind, id, (*ends,), label) for (kind, id, label, _), ends in found.items()
        )

    def put_mention(self, id: str, state: MentionState | None) -> None:
        old = self.mentions.pop(id, None)
        if old:
            self.members[old.entity].remove(id)
            self.reviewed -= old.reviewed
            if not self.members[old.entity]:
                del self.members[old.entity]
        if state:
            self.mentions[id] = state
            self.members.setdefault(state.entity, set()).add(id)
            self.reviewed += state.reviewed
        if not (old and state and old.spans == state.spans):
            self._order = None
        self._changes.record("mentions", id, old, state)

    def put_entity(self, number: int, entity: Entity | None) -> None:
        self._put("entities", number, entity)

    def put_correction(self, first: str, second: str, together: bool | None) -> None:
        self._put("corrections", tuple(sorted((first, second))), together)

    def put_role(self, role: str, start: int, entity: int | None) -> None:
        """Name the speaker or the addressee of the quotation that starts at a token."""
        self._put("speakers" if role == SPEAKER else "addressees", start, entity)

    def roles(self) -> list[tuple[str, int, int]]:
        """The corrected speakers and addressees, each as its role, first token and entity."""
        tables = {SPEAKER: self.speakers, ADDRESSEE: self.addressees}
        return [(role, *item) for role, table in tables.items() for item in table.items()]

    def put_arc(self, arc: Arc, label: str | None) -> None:
        self._put("arcs", arc, label)

    def put_revision(self, kind: str, offset: int, value: Any) -> None:
        """See `segmentation.Revisions`."""
        self._put("revisions", (kind, offset), value)

    def put_adjudication(self, name: str, value: Any) -> None:
        """Set the annotators' votes or a decision, as JSON."""
        self._put("adjudication", name, value)

    def _put(self, table: str, key: Any, value: Any) -> None:
        values = getattr(self, table)
        self._changes.record(table, key, values.pop(key, None), value)
        if value is not None:
            values[key] = value

    def apply(self, changes: Changes) -> None:
        for table, changed in vars(changes).items():
            for key, (_, after) in changed.items():
                if table == "mentions":
                    self.put_mention(key, after)
                else:
                    self._put(table, key, after)

    @property
    def changes(self) -> Changes:
        """A copy of what has changed since the last `take_changes`."""
        return self._changes.then(Changes())

    def take_changes(self) -> Changes:
        """Return what has changed, and start recording afresh."""
        changes, self._changes = self._changes, Changes()
        return changes

    def before_changes(self) -> "Layer":
        """A copy of the layer as it was at the last `take_changes`."""
        earlier = Layer()
        for table in vars(self._changes):
            getattr(earlier, table).update(getattr(self, table))
        earlier.members = {number: set(ids) for number, ids in self.members.items()}
        earlier.reviewed = self.reviewed
        earlier.revert(self._changes)
        return earlier

    def revert(self, changes: Changes) -> None:
        """Undo changes without recording that."""
        self.apply(changes.inverse())
        self._changes = Changes()

    @property
    def order(self) -> list[str]:
        """The mentions' ids in reading order."""
        if self._order is None:
            self._order = self.in_order(self.mentions)
        return self._order

    def groups(self) -> set[frozenset[str]]:
        """The mentions of each entity, in a form that compares whatever the entities' numbers."""
        return set(map(frozenset, self.members.values()))

    def within(self, start: int, end: int) -> list[str]:
        """The mentions that begin between two tokens, in reading order."""
        first, last = (
            bisect_left(self.order, edge, key=lambda id: self.mentions[id].spans[0][0])
            for edge in (start, end)
        )
        return self.order[first:last]

    def in_order(self, ids: Iterable[str]) -> list[str]:
        return sorted(ids, key=self.position)

    def position(self, id: str) -> tuple[int, int, tuple[Span, ...]]:
        spans = self.mentions[id].spans
        return spans[0][0], -spans[-1][1], spans

    def mention(self, id: str) -> Mention:
        """A mention with its spans and head, but without the attributes that `document` adds."""
        return Mention(id, self.mentions[id].spans, head=self.mentions[id].head)

    def document(self, source: Document, *, is_revised: bool = False) -> Document:
        """The imported source, with this layer's tokens and coreference in place of its own.

        A source that `is_revised` has this layer's tokens already.
        """
        groups: dict[int, list[str]] = {}
        for id in self.order:
            groups.setdefault(self.mentions[id].entity, []).append(id)
        imported = _Imported(source)
        text = source if is_revised else revised(source, self.revisions)
        mentions = {
            mention.id: mention
            for number, ids in groups.items()
            for mention in self._described(self.entities[number], ids, imported, text)
        }
        names = tuple(self.entities[number].file_id for number in groups)
        told = (
            Attribution(start, role, groups[entity][0])
            for role, start, entity in self.roles()
            if entity in groups
        )
        return text.with_mentions(
            map(mentions.__getitem__, self.order),
            Partition(tuple(map(tuple, groups.values())), names=names) if groups else None,
            links=self.links(),
            attributions=tuple(sorted(told)),
            is_edited=True,
        )

    def _described(
        self, entity: Entity, ids: list[str], imported: "_Imported", text: Document
    ) -> Iterator[Mention]:
        """An entity's mentions, with its name and type and their notes and flags as attributes."""
        # A file may give the name on only some mentions. That stays so until the entity changes.
        named_as_read = imported.names.get(frozenset(ids)) == entity.name
        # An adjudication's mentions may bring their types from the annotators' files.
        has_own_types = entity.file_id in imported.mixed_entities or bool(self.adjudication)
        confirmed: dict[str, list[str]] = {}
        for form in entity.forms:
            confirmed.setdefault(self._worded_as(form, ids, text), []).append(form)
        for id in ids:
            state, read = self.mentions[id], imported.attributes.get(id, {})
            attributes = dict(state.attributes) | dict(entity.attributes)
            if entity.type or not (has_own_types or id in imported.mixed_mentions):
                attributes["etype"] = entity.type
            attributes["entity_name"] = (
                read.get("entity_name", "") if named_as_read else entity.name
            )
            attributes[CONFIRMED_NAME] = "|".join(confirmed.get(id, ()))
            attributes["note"] = state.note
            attributes["unsure"] = read.get("unsure", "yes") if state.unsure else ""
            filled = tuple(pair for pair in attributes.items() if pair[1])
            yield replace(self.mention(id), attributes=filled)

    def _worded_as(self, form: str, ids: list[str], text: Document) -> str:
        """Of these mentions, the first that has all the words of a form, or else the first."""
        wanted = _words_in(form)
        found = (id for id in ids if wanted <= _words_in(text.text_of(self.mention(id))))
        return next(found, ids[0])


class _Imported:
    """What a file says of its mentions beyond one name and one type for each entity.

    An entity is mixed if its mentions differ in type, as where types tell names from pronouns.
    Those types are the mentions' own. Any other is the entity's, and does not leave with a mention.
    """

    def __init__(self, source: Document) -> None:
        self.attributes = {m.id: dict(m.attributes) for m in source.mentions if m.attributes}
        self.names: dict[frozenset[str], str] = {}
        self.mixed_entities: set[str] = set()
        self.mixed_mentions: set[str] = set()
        partition = source.partition if source.partition and self.attributes else Partition(())
        for ids, file_id in zip_longest(partition.entities, partition.names):
            mentions = list(map(source.mention, ids))
            self.names[frozenset(ids)] = given_name(mentions)
            if len(_types_of(mentions)) > 1:
                self.mixed_entities.add(file_id)
                self.mixed_mentions.update(ids)


def _confirmed_names(mentions: Iterable[Mention]) -> tuple[str, ...]:
    """As forms are compared, whoever has typed or saved the file."""
    listed = (dict(mention.attributes).get(CONFIRMED_NAME, "") for mention in mentions)
    names = unicodedata.normalize("NFKC", "|".join(listed)).casefold().split("|")
    return tuple(dict.fromkeys(" ".join(name.split()) for name in names if name.strip()))


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _types_of(mentions: Iterable[Mention]) -> set[str]:
    return {dict(mention.attributes).get("etype", "") for mention in mentions}
