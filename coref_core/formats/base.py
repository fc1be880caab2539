"""What a format declares, and the assembly of a document that all readers share."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, zip_longest
from pathlib import PurePath
from typing import NamedTuple

from coref_core.data.display import shortened
from coref_core.data.document import Attributes, Document, Mention, Partition, Span, span_id
from coref_core.data.prose import with_line_feeds
from coref_core.formats.limits import Limit
from coref_core.formats.reading import Reading
from coref_core.support.lazy import cached_property

# Attributes that mean the same in every format.
TYPE, NAME, NOTE, UNSURE = "etype", "entity_name", "note", "unsure"


class Segmentation(NamedTuple):
    """Tokens as character ranges, the tokens that start sentences, and where speakers change."""

    tokens: Sequence[Span]
    sentences: Sequence[int]
    speakers: Sequence[tuple[int, str | None]] = ()


class Stored(NamedTuple):
    """How a workspace's file was first read: its encodings, and the tokens of each document."""

    encoding: str
    text_encoding: str
    segmentations: Mapping[int, Segmentation]


class Companion(NamedTuple):
    """The text that lies beside a file of offsets."""

    text: str
    data: bytes


@dataclass(frozen=True)
class TextFile:
    """A decoded file. `predicted` asks for a system's layer where a file holds two.

    `stored` is set for a file from a workspace: no limit applies, and documents keep the tokens
    that it gives for their positions. `parts` are other files that came with it, by their roles.

    A reader adds to `settled` the options that it chose, which are stored with the file, and to
    `unread` what it saw and did not understand, which is said if no mention is found.
    """

    name: str
    text: str
    predicted: bool = False
    reading: Reading = field(default_factory=Reading)
    companion: Companion | None = None
    stored: Mapping[int, Segmentation] | None = None
    parts: Mapping[str, bytes] = field(default_factory=dict)
    settled: dict[str, str] = field(default_factory=dict, compare=False)
    unread: list[str] = field(default_factory=list, compare=False)

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.text)

    @cached_property
    def line_ends(self) -> list[str]:
        """What follows each of `lines`. One file may mix them."""
        if "\r" in self.text:
            return [*re.findall(r"\r\n?|\n", self.text), ""]
        return ["\n"] * self.line_feeds + [""]

    @cached_property
    def line_feeds(self) -> int:
        return self.text.count("\n")

    def line_at(self, offset: int) -> int:
        return len(lines_of(self.text[:offset]))

    def check(self, limit: Limit, amount: int, line: int | None = None) -> None:
        if self.stored is None:
            limit.check(amount, self.name, line)


def lines_of(text: str) -> list[str]:
    # str.splitlines would also break at U+2028 and the like, which a token may hold.
    return with_line_feeds(text).split("\n")


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


class Extractor(NamedTuple):
    """How to tell a binary file by its bytes, and get its text, given its name and the warnings."""

    recognises: Callable[[bytes], bool]
    text: Callable[[bytes, str, list[str]], str]


@dataclass(frozen=True, kw_only=True)
class Format:
    """A file format: how to recognise, read and write it.

    `recognises` gets a file's first lines that are not blank. A format with a looser test has a
    higher `detection_order`, and is asked later. `claims` is asked before any of those, for a
    format that only the whole file tells from another. `confirms` gets the whole file after
    `recognises`, for a format whose sign may come late.

    `write` gives a file's text, and adds what it could not hold to the list.
    Where `holds_many` is false it gets one document. `companion` gives the text that goes beside
    the file. Unless `keeps_encoding` is false, a file is given back in the encoding it came in.

    `unread` says what else a file holds in which no mention was found. `dialect` names the format
    without a writer that a file's documents turned out to be in. `cut_off` gives a sign that the
    file has lost its end. Each may give "".

    A format that `is_prose` never marks mentions. A binary one has an `extractor`.
    """

    name: str
    label: str
    extensions: tuple[str, ...]
    recognises: Callable[[Sequence[str]], bool]
    read: Callable[[TextFile], list[Document]]
    write: Callable[[Sequence[Document], list[str]], str] | None = None
    holds_many: bool = True
    companion: Callable[[Document], bytes] | None = None
    keeps_encoding: bool = True
    unread: Callable[[TextFile], str] = lambda _: ""
    dialect: Callable[[Sequence[Document]], str] = lambda _: ""
    cut_off: Callable[[TextFile, Sequence[Document]], str] = lambda *_: ""
    detection_order: int = 0
    claims: Callable[[TextFile], bool] | None = None
    confirms: Callable[[TextFile], bool] = lambda _: True
    is_prose: bool = False
    extractor: Extractor | None = None


class Mark(NamedTuple):
    """A mention as a file gives it."""

    entity: str
    spans: tuple[Span, ...]
    head: int | None = None
    attributes: Attributes = ()


def with_marks(document: Document, marks: Iterable[Mark]) -> Document:
    """Add a file's entities. A span listed twice stays in the entity that the file names first."""
    marks = list(marks)
    if not marks:
        return document
    warnings = list(document.warnings)
    if len({mark.spans for mark in marks}) < len(marks):
        marks = _without_repeats(document, marks, warnings)
    marks.sort(key=_mark_order)
    mentions, entities = [], defaultdict(list)
    for entity, spans, head, attributes in marks:
        mentions.append(Mention(id := span_id(spans), spans, head=head, attributes=attributes))
        entities[entity].append(id)
    return replace(
        document,
        mentions=tuple(mentions),
        partition=Partition(tuple(map(tuple, entities.values())), names=tuple(entities)),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def with_warnings(documents: list[Document], warnings: Iterable[str]) -> list[Document]:
    """The documents, of which the first carries the warnings about their file, folder or zip."""
    if not documents:
        return []
    first, *rest = documents
    return [replace(first, warnings=(*warnings, *first.warnings)), *rest]


def _mark_order(mark: Mark) -> tuple[int, int, tuple[Span, ...]]:
    spans = mark.spans
    return spans[0][0], -spans[-1][1], spans


def _without_repeats(document: Document, marks: list[Mark], warnings: list[str]) -> list[Mark]:
    as_listed: dict[str, list[Mark]] = {}
    for mark in marks:
        as_listed.setdefault(mark.entity, []).append(mark)
    kept: dict[tuple[Span, ...], Mark] = {}
    repeats = set()
    for mark in chain.from_iterable(as_listed.values()):
        if mark.spans not in kept:
            kept[mark.spans] = mark
        elif mark[:2] not in repeats:
            repeats.add(mark[:2])
            mention, owner = Mention("", mark.spans), kept[mark.spans].entity
            warnings.append(_repeat_warning(document, mention, owner, mark.entity))
    return list(kept.values())


def _repeat_warning(document: Document, mention: Mention, first: str, second: str) -> str:
    place = f"{document.id}: “{shortened(document.text_of(mention), 80)}” at token {mention.start}"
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
    """The document without its entity ids, as one format's are seldom valid in another."""
    if document.partition is None:
        return document
    return replace(document, partition=Partition(document.partition.entities))


def by_entity(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    """Each entity's marks, in reading order."""
    entities: dict[str, list[Mark]] = {}
    for mark in sorted(marks, key=_mark_order):
        entities.setdefault(mark.entity, []).append(mark)
    return entities


def of_one_file(documents: Sequence[Document], format: str) -> bool:
    """Whether writing them in this format gives a file back."""
    origins = {document.origin for document in documents}
    return len(origins) == 1 and getattr(origins.pop(), "format", "") == format
