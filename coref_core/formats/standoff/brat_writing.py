"""Writing brat standoff, over the lines of the file that a document came from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from coref_core.data.document import CONFIRMED_NAME, NONREFERRING, Document, Span
from coref_core.formats import losses
from coref_core.formats.attributions import LABELS
from coref_core.formats.base import (
    NAME,
    NOTE,
    TYPE,
    UNSURE,
    Mark,
    by_entity,
    lines_of,
    marks_of,
    newline_of,
)
from coref_core.formats.standoff import chains
from coref_core.formats.standoff.brat_attributions import (
    QUOTATION,
)
from coref_core.formats.standoff.brat_lines import CONFIRMED
from coref_core.formats.standoff.brat_source import (
    ENTITY_LABEL,
    UNNAMED,
    UNTYPED,
    BratSource,
    arcs_of,
    name_in,
)
from coref_core.formats.standoff.chains import Arc
from coref_core.formats.standoff.relations import Tie, spelling, tie_of
from coref_core.formats.standoff.spans import (
    ranges_of,
)
from coref_core.formats.standoff.succession import Succession, on_characters

_PIECE = re.compile(r"\S(?:[^\r\n\t\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def _own_source(document: Document) -> BratSource | None:
    source = document.source
    return source if isinstance(source, BratSource) and source.text == document.text else None


def companion(document: Document) -> bytes:
    source = _own_source(document)
    if source:
        return source.text_bytes
    # A reader takes the first such character for a byte-order mark.
    return document.text.encode(
        "utf-8-sig" if document.text[:1] == "\ufeff" else "utf-8", "replace"
    )


def write(documents: Sequence[Document], warnings: list[str]) -> str:
    (document,) = documents
    source = _own_source(document)
    if source and source.is_unedited(document):
        return source.content
    unfit = {
        name
        for mention in document.mentions
        for name, value in mention.attributes
        if _fitted(name, value) != value or not re.fullmatch(r"[\w-]+", name)
    }
    more = losses.named("spaces and punctuation in attributes", sorted(unfit))
    more += losses.named(
        "spaces and punctuation in links",
        (
            k.kind
            for k in document.links
            if _type(k.kind) != k.kind or _fitted(NOTE, k.label) != k.label
        ),
    )
    holds = {losses.SPACING, losses.ATTRIBUTIONS}
    losses.note_rest(warnings, document, own=bool(source), holds=holds, attributes=None, more=more)
    document = on_characters(document, source, warnings, gaps=True)
    source = source or BratSource("brat", content="", text=document.text, spans={}, read=None)
    return _Rewrite(document, source).text(warnings)


def _type(kind: str) -> str:
    return re.sub(r"[^\w-]+", "_", kind)


def _fitted(name: str, value: str) -> str:
    if name in (NAME, CONFIRMED_NAME, NOTE):
        return " ".join(value.split())
    return re.sub(r"[^\w-]+|-(?=\d+$)" if name == TYPE else r"\s+", "_", value)


def _without_stale_labels(document: Document) -> Document:
    """An entity that has lost its name must lose the label that spells it."""
    if not (partition := document.partition):
        return document
    labels = [
        label
        if name_in(label) == UNNAMED
        or any(NAME in dict(document.mention(id).attributes) for id in ids)
        else ""
        for label, ids in zip(partition.names, partition.entities, strict=False)
    ]
    return replace(document, partition=replace(partition, names=tuple(labels)))


class _Rewrite:
    """One writing of a document over the lines of its .ann file.

    It changes only the lines that the edits touched. A new file starts from no lines.
    """

    def __init__(self, document: Document, source: BratSource) -> None:
        """Work out which mention each of the file's spans has become."""
        self._document, self._source = document, source
        self._content: list[str | None] = [*lines_of(source.content)]
        self._added: list[str] = []
        self._typed: set[tuple[Span, ...]] = set()  # Those whose label is their type.
        self._taken = {line.id for line in source.lines}
        self._numbers = {prefix: count(1) for prefix in "TRAN#"}
        marks = marks_of(
            _without_stale_labels(document) if source.labelled else document,
            new_name=lambda place: f"{UNNAMED}-{place + 1}",
        )
        self._labels = {line.label for line in source.lines if line.id in source.labelled}
        self._succession = Succession(document, source)
        by_spans = {mark.spans: mark for mark in marks}
        self._marks = {id: by_spans[heir.spans] for id, heir in self._succession.heirs.items()}
        self._entities = by_entity(marks)
        self._ids = {mark.spans: id for id, mark in reversed(self._marks.items())}

    def text(self, warnings: list[str]) -> str:
        self._write_spans()
        dropped = self._drop_orphans()
        losses.note_loss(warnings, self._document, "left out, as their mentions are gone", dropped)
        self._drop_stale_relations()
        if not self._source.labelled:
            self._write_links()
        self._add_relations()
        self._write_attributes()
        self._write_attributions()
        lines = [line for line in self._content if line is not None]
        if lines and not lines[-1]:
            lines.pop()
        return newline_of(self._source.content).join([*lines, *self._added, ""])

    def _add(self, prefix: str, rest: str) -> str:
        ids = (f"{prefix}{number}" for number in self._numbers[prefix])
        id = next(id for id in ids if id not in self._taken)
        self._added.append(f"{id}\t{rest}")
        return id

    def _entity_label(self, mark: Mark) -> str:
        if mark.entity in self._labels or ENTITY_LABEL.fullmatch(mark.entity):
            return mark.entity
        return f"{mark.entity}-0"

    def _span(self, mark: Mark, label: str) -> str:
        """A span that runs over a line's end is written in pieces, as brat demands."""
        text, offset = self._document.text, self._source.ruler.offset
        pieces = [
            piece
            for start, end in ranges_of(self._document, mark)
            for piece in [m.span() for m in _PIECE.finditer(text, start, end)] or [(start, end)]
        ]
        offsets = ";".join(f"{offset(start)} {offset(end)}" for start, end in pieces)
        return f"{label} {offsets}\t{' '.join(text[a:b] for a, b in pieces)}"

    def _write_spans(self) -> None:
        """Rewrite the T lines whose offsets or labels changed, and add those of new mentions."""
        source = self._source
        lines = [line for line in source.lines if line.offsets and line.id in self._marks]
        labelled = {self._marks[line.id].spans for line in lines if line.id in source.labelled}
        types = (line for line in lines if line.id not in source.labelled)
        typed = {self._marks[line.id].spans: line for line in types}
        for line in lines:
            mark, label = self._marks[line.id], line.label
            kind = dict(mark.attributes).get(TYPE, UNTYPED)
            if line.id in source.labelled:
                label = self._entity_label(mark)
            elif kind != label and typed[mark.spans] is line:
                label = _fitted(TYPE, kind)
            if label != line.label or line.id in self._succession.moved:
                self._content[line.number - 1] = f"{line.id}\t{self._span(mark, label)}"
        marks = (mark for marks in self._entities.values() for mark in marks)
        for mark in sorted(marks, key=lambda mark: mark.spans):
            labels = []
            alone = mark.spans in typed and len(self._entities[mark.entity]) == 1
            if source.labelled and mark.spans not in labelled and not alone:
                labels.append(self._entity_label(mark))
            kind = _fitted(TYPE, dict(mark.attributes).get(TYPE, ""))
            if mark.spans not in typed and not source.labelled:
                labels.append(kind or UNTYPED)
            for label in labels:
                id = self._add("T", self._span(mark, label))
                self._marks[self._ids.setdefault(mark.spans, id)] = mark
        self._typed = {spans for spans in self._ids if spans in typed or not source.labelled}

    def _drop_orphans(self) -> list[str]:
        gone = self._source.spans.keys() - self._marks.keys()
        dropped = []
        # Spans first, then events and links, then what is said about any of them.
        for line in sorted(self._source.lines, key=lambda line: "TER".find(line.id[0]) % 4):
            if line.id in gone or gone.intersection(line.targets):
                if not (line.offsets or line.attribute or line.label in self._source.identity):
                    dropped.append(" ".join([line.id, line.label, *line.targets]))
                gone |= {line.id} - {"*"}
                self._content[line.number - 1] = None
        return dropped

    def _drop_stale_relations(self) -> None:
        """Drop relations for links that are gone, and for identity between two entities."""
        source, gone = self._source, set()
        for line in source.lines:
            if not line.is_link or not {*line.targets} <= self._marks.keys():
                continue
            joins = line.label in source.identity and not source.labelled
            is_torn = joins and len({self._marks[id].entity for id in line.targets}) > 1
            if is_torn or (line in source.ties and not self._succession.keeps(source.ties[line])):
                gone.add(line.id)
                self._content[line.number - 1] = None
        for line in source.lines:
            if gone.intersection(line.targets):
                self._content[line.number - 1] = None

    def _roles(self, type: str) -> list[str]:
        """What the file calls the two ends of such a relation."""
        model = next((k for k in self._source.lines if k.is_link and k.label == type), None)
        example = lines_of(self._source.content)[model.number - 1] if model else ""
        return [*re.findall(r"(\S+):T", example), "Arg1", "Arg2"]

    def _add_relations(self) -> None:
        """A relation for each link that the file lacks, with its label as a note."""
        identity, roles_of = self._source.identity, cache(self._roles)
        used = dict.fromkeys(line.label for line in self._source.ties)
        for kind, source, target, label in self._succession.missing():
            together = self._succession.together(source, target)
            plain = Tie(_type(kind), source, target)
            type = spelling(plain, used, identity, together=together, predication=False)
            first, second = (self._ids[self._document.mention(id).spans] for id in (source, target))
            roles = roles_of(type)
            id = self._add("R", f"{type} {roles[0]}:{first} {roles[1]}:{second}")
            if note := _fitted(NOTE, label):
                self._add("#", f"AnnotatorNotes {id}\t{note}")

    def _write_attributions(self) -> None:
        """Replace the file's corrected speakers and addressees with the document's."""
        for line in self._source.told:
            self._content[line.number - 1] = None
        quotations: dict[int, str] = {}
        for told in self._document.attributions:
            if told.start not in quotations:
                first_token = Mark("", ((told.start, told.start + 1),))
                quotations[told.start] = self._add("T", self._span(first_token, QUOTATION))
            mention = self._ids[self._document.mention(told.mention).spans]
            self._add("R", f"{LABELS[told.role]} Arg1:{quotations[told.start]} Arg2:{mention}")

    def _write_links(self) -> None:
        """Add the identity links that an entity needs to connect."""
        source = self._source
        kept = [
            line
            for line in source.lines
            if line.is_link and line.label in source.identity and self._content[line.number - 1]
            if {*line.targets} <= self._marks.keys()
        ]
        plain = (k for k in source.identity if not tie_of(Arc(k, "", ""), source.identity))
        kind = next(plain, "Coreference")
        model = next((line for line in source.lines if line.is_link and line.label == kind), None)
        roles = self._roles(kind)
        entities = ([self._ids[mark.spans] for mark in marks] for marks in self._entities.values())
        for earlier, later in chains.missing_links(entities, arcs_of(kept)):
            if model and model.id == "*":
                self._added.append(f"*\t{kind} {earlier} {later}")
            else:
                self._add("R", f"{kind} {roles[0]}:{later} {roles[1]}:{earlier}")

    def _write_attributes(self) -> None:
        """Keep the attributes, notes and names that still hold, and add the missing ones."""
        wanted = {id: dict(self._marks[id].attributes) for id in self._ids.values()}
        for line in self._source.lines:
            if line.attribute and line.targets[0] in wanted:
                name, value = line.attribute
                if wanted[line.targets[0]].get(name) == value:
                    del wanted[line.targets[0]][name]
                else:
                    self._content[line.number - 1] = None
        numbers = {entity: number for number, entity in enumerate(self._entities, 1)}
        for id, attributes in wanted.items():
            entity = self._marks[id].entity
            for name, raw in attributes.items():
                value = _fitted(name, raw)
                if not value or (name == TYPE and self._marks[id].spans in self._typed):
                    continue
                if name == CONFIRMED_NAME:
                    self._add("#", f"{CONFIRMED} {id}\t{value}")
                elif name == NOTE:
                    self._add("#", f"AnnotatorNotes {id}\t{value}")
                elif name == UNSURE:
                    self._add("A", f"Unsure {id}")
                elif (name, value) == (NONREFERRING, "yes"):
                    self._add("A", f"{name} {id}")
                elif name != NAME:
                    self._add("A", f"{_fitted(TYPE, name)} {id} {value}")
                elif not self._source.labelled or value != name_in(entity):
                    self._add("N", f"Reference {id} Entity:{numbers[entity]}\t{value}")
