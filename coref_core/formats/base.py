"""What a format declares, and the assembly of a document that all readers share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, zip_longest
from pathlib import PurePath
from typing import NamedTuple

from coref_core.document import Document, Mention, Partition, Span, reading_order, span_id


class TextFile(NamedTuple):
    """A decoded file. `predicted` asks for a system's layer where a file holds two."""

    name: str
    text: str
    predicted: bool = False

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def lines(self) -> list[str]:
        # str.splitlines would also break at U+2028 and the like, which a token may hold.
        text = self.text
        return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split(
            "\n"
        )


@dataclass(frozen=True, kw_only=True)
class Format:
    """`write` gives one document's text, and adds what it could not hold to the list."""

    name: str
    label: str
    extensions: tuple[str, ...]
    recognises: Callable[[Sequence[str]], bool]
    read: Callable[[TextFile], list[Document]]
    write: Callable[[Document, list[str]], str] | None = None


class Mark(NamedTuple):
    """A mention as a file gives it."""

    entity: str
    spans: tuple[Span, ...]
    head: int | None = None
    attributes: tuple[tuple[str, str], ...] = ()


def with_marks(document: Document, marks: Iterable[Mark]) -> Document:
    """Add a file's entities. A span listed twice stays in the entity that the file names first."""
    by_entity: dict[str, list[Mark]] = {}
    for mark in marks:
        by_entity.setdefault(mark.entity, []).append(mark)
    owners: dict[str, str] = {}
    entities: dict[str, list[Mention]] = {}
    warnings = list(document.warnings)
    for entity, listed in by_entity.items():
        for _, spans, head, attributes in listed:
            mention = Mention(span_id(spans), spans, head=head, attributes=attributes)
            if mention.id in owners:
                warnings.append(_repeat_warning(document, mention, owners[mention.id], entity))
            else:
                owners[mention.id] = entity
                entities.setdefault(entity, []).append(mention)
    if not entities:
        return document
    for mentions in entities.values():
        mentions.sort(key=reading_order)
    names = tuple(sorted(entities, key=lambda name: reading_order(entities[name][0])))
    ids = tuple(tuple(mention.id for mention in entities[name]) for name in names)
    return document._annotated(
        mentions=tuple(sorted((m for name in names for m in entities[name]), key=reading_order)),
        partition=Partition(ids, names=names),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _repeat_warning(document: Document, mention: Mention, first: str, second: str) -> str:
    place = f"{document.id}: “{document.text_of(mention)}” at token {mention.start}"
    if first == second:
        return f"{place} is listed more than once in entity {first}. It counts once."
    return f"{place} is in entities {first} and {second}. It stays in {first}."


def marks_of(
    document: Document, *, new_name: Callable[[int], str] = str, taken: Iterable[Mark] = ()
) -> list[Mark]:
    """The inverse of `with_marks`. An entity without a name gets the first free `new_name`."""
    partition = document.partition or Partition(())
    loose = [(m.id,) for m in document.mentions if m.id not in partition.entity_of]
    used = {*partition.names, *(mark.entity for mark in taken)}
    free = (name for name in map(new_name, count()) if name not in used)
    marks = []
    for entity, name in zip_longest([*partition.entities, *loose], partition.names):
        name = name or next(free)
        marks += [Mark(name, m.spans, m.head, m.attributes) for m in map(document.mention, entity)]
    return marks


def without_entity_names(document: Document) -> Document:
    """One format's entity ids are seldom valid in another."""
    if document.partition is None:
        return document
    return replace(document, partition=Partition(document.partition.entities))
