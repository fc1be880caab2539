"""brat standoff: an .ann file of character offsets into the .txt file beside it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count

from coref_core.data.document import CONFIRMED_NAME, NONREFERRING, Document, Span
from coref_core.errors import FormatError
from coref_core.formats import losses
from coref_core.formats.attributions import LABELS, with_attributions
from coref_core.formats.base import (
    NAME,
    NOTE,
    TYPE,
    UNSURE,
    Format,
    Mark,
    TextFile,
    by_entity,
    lines_of,
    marks_of,
    newline_of,
)
from coref_core.formats.reading import remedy
from coref_core.formats.standoff import chains
from coref_core.formats.standoff.brat_attributions import (
    QUOTATION,
    attribution_lines,
    attributions_in,
)
from coref_core.formats.standoff.brat_lines import CONFIRMED, TEXT_BOUND, Line, best_ruler, parsed
from coref_core.formats.standoff.chains import Arc
from coref_core.formats.standoff.offsets import Ruler
from coref_core.formats.standoff.relations import Tie, links_of, spelling, tie_of
from coref_core.formats.standoff.spans import (
    StandoffSource,
    Stretch,
    assemble,
    given_tokens,
    ranges_of,
)
from coref_core.formats.standoff.succession import Succession, on_characters

_UNTYPED, _UNNAMED = "Mention", "Entity"
_PIECE = re.compile(r"\S(?:[^\r\n\t\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_ENTITY_LABEL = re.compile(r"(.+)-\d+")


@dataclass(frozen=True, kw_only=True)
class _BratSource(StandoffSource):
    """An .ann file's lines, its text's bytes, and how its offsets and entities were read."""

    text_bytes: bytes = b""
    lines: Sequence[Line] = ()
    ruler: Ruler = field(default_factory=lambda: Ruler("", None))
    identity: Sequence[str] = ()
    labelled: Collection[str] = ()  # The spans whose labels name their entities.
    ties: Mapping[Line, Tie] = field(default_factory=dict)  # The relations that are links.
    told: Sequence[Line] = ()  # Those of corrected speakers and addressees, which `lines` lacks.


def _recognises(lines: Sequence[str]) -> bool:
    return any(re.match(r"T\d", line) and TEXT_BOUND.fullmatch(line) for line in lines) and bool(
        re.match(r"([TREAMN#]\d+|\*)\s", lines[0])
    )


def _links(lines: Iterable[Line]) -> list[Arc]:
    return [
        Arc(line.label, line.targets[0], target)
        for line in lines
        if line.is_link
        for target in line.targets[1:]
    ]


def _ties(
    lines: Sequence[Line], spans: Collection[str], identity: Sequence[str]
) -> dict[Line, Tie]:
    """The relations between two spans that are links. A note on one is its label."""
    notes = {line.targets[0]: line.value for line in lines if line.id[0] == "#"}
    return {
        line: tie._replace(label=notes.get(line.id) or tie.label)
        for line in lines
        if line.id[0] == "R" and len(line.targets) == 2 and all(id in spans for id in line.targets)
        if (tie := tie_of(Arc(line.label, *line.targets), identity))
    }


def name_in(label: str) -> str:
    """The name in a label such as `Aunt_May-4`."""
    return " ".join(_ENTITY_LABEL.sub(r"\1", label).replace("_", " ").split())


def _read(file: TextFile) -> list[Document]:
    """The document of an .ann file, with entities from its identity links or else its labels."""
    if file.companion is None:
        cause = f"brat's offsets need their text. Supply {file.stem}.txt together with this file."
        raise FormatError(file.name, None, cause)
    text, lines = file.companion.text, parsed(file)
    warnings: list[str] = []
    ruler = best_ruler(file, text, lines, warnings)
    told = attribution_lines(lines)
    lines = sorted({*lines} - {*told}) if told else lines
    spans = {line.id: line for line in lines if line.offsets}
    all_links = [link for link in _links(lines) if {link.source, link.target} <= spans.keys()]
    identity = chains.identity_kinds(file, all_links, warnings)
    labelled = {id: line for id, line in spans.items() if _ENTITY_LABEL.fullmatch(line.label)}
    chosen = file.reading.entities
    by_labels = chosen == "labels" or (not chosen and not identity and bool(labelled))
    twins: dict[str, str] = {}
    if by_labels:
        labelled = labelled or spans
        entities = {id: line.label for id, line in labelled.items()}
        # LitBank lists a span again to give its type. One that has only a type stands alone.
        firsts = {line.offsets: id for id, line in reversed(labelled.items())}
        entities |= {
            id: id
            for id, line in spans.items()
            if firsts.setdefault(line.offsets, id) == id and id not in labelled
        }
        twins = {id: firsts[line.offsets] for id, line in spans.items() if id not in entities}
    else:
        places = {id: line.offsets for id, line in spans.items()}
        entities = chains.entities_by_links(places, (k for k in all_links if k.kind in identity))
        labels = {line.label for line in spans.values()} - {_UNTYPED}
        if not chosen and (labelled or (labels and not all_links and len(labels) < len(spans))):
            warnings.append(
                f"{file.name}: the spans' labels may name entities, but were read as types. "
                + remedy("entities=labels", "entities=links")
            )
        labelled = {}

    described: dict[str, dict[str, str]] = {id: {} for id in entities}
    for line in lines:
        if line.id in labelled:
            described[line.id].setdefault(NAME, name_in(line.label))
        elif line.offsets and line.label != _UNTYPED:
            described[twins.get(line.id, line.id)][TYPE] = line.label
        elif line.attribute and line.targets[0] in entities:
            described[line.targets[0]].update([line.attribute])
    stretches = [
        Stretch(
            id,
            entity,
            tuple(sorted((ruler.index(a), ruler.index(b)) for a, b in spans[id].offsets)),
            tuple(pair for pair in described[id].items() if pair[1] and pair != (NAME, _UNNAMED)),
        )
        for id, entity in entities.items()
    ]
    tokens, sentences = given_tokens(text)
    document, found = assemble(file, file.stem, text, stretches, tokens=tokens, sentences=sentences)
    found |= {id: found[first] for id, first in twins.items() if first in found}
    ties = _ties(lines, found, identity)
    document = replace(document, links=links_of(ties.values(), found))
    document = with_attributions(document, attributions_in(told, document, ruler, found))
    related = {line.id for line in ties}
    unread = [
        line
        for line in lines
        if not line.offsets
        and line not in ties
        and not (line.id[0] == "#" and line.targets[0] in related)
        and not (line.is_link and line.label in identity and not by_labels)
        and not (line.attribute and line.targets[0] in entities)
    ]
    source = _BratSource(
        "brat",
        content=file.text,
        text=text,
        spans=found,
        read=document,
        others=tuple(losses.named("other annotations", (line.label for line in unread))),
        text_bytes=file.companion.data,
        lines=lines,
        ruler=ruler,
        identity=identity,
        labelled=set(labelled),
        ties=ties,
        told=told,
    )
    for seen in losses.named("annotations", (line.label for line in unread)):
        file.unread.append(f"has {seen}, but no T line with the span of a mention.")
    return [replace(document, source=source, warnings=(*warnings, *document.warnings))]


def _own_source(document: Document) -> _BratSource | None:
    source = document.source
    return source if isinstance(source, _BratSource) and source.text == document.text else None


def _companion(document: Document) -> bytes:
    source = _own_source(document)
    if source:
        return source.text_bytes
    # A reader takes the first such character for a byte-order mark.
    return document.text.encode(
        "utf-8-sig" if document.text[:1] == "\ufeff" else "utf-8", "replace"
    )


def _write(documents: Sequence[Document], warnings: list[str]) -> str:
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
    source = source or _BratSource("brat", content="", text=document.text, spans={}, read=None)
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
        if name_in(label) == _UNNAMED
        or any(NAME in dict(document.mention(id).attributes) for id in ids)
        else ""
        for label, ids in zip(partition.names, partition.entities, strict=False)
    ]
    return replace(document, partition=replace(partition, names=tuple(labels)))


class _Rewrite:
    """One writing of a document over the lines of its .ann file.

    It changes only the lines that the edits touched. A new file starts from no lines.
    """

    def __init__(self, document: Document, source: _BratSource) -> None:
        """Work out which mention each of the file's spans has become."""
        self._document, self._source = document, source
        self._content: list[str | None] = [*lines_of(source.content)]
        self._added: list[str] = []
        self._typed: set[tuple[Span, ...]] = set()  # Those whose label is their type.
        self._taken = {line.id for line in source.lines}
        self._numbers = {prefix: count(1) for prefix in "TRAN#"}
        marks = marks_of(
            _without_stale_labels(document) if source.labelled else document,
            new_name=lambda place: f"{_UNNAMED}-{place + 1}",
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
        if mark.entity in self._labels or _ENTITY_LABEL.fullmatch(mark.entity):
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
            kind = dict(mark.attributes).get(TYPE, _UNTYPED)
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
                labels.append(kind or _UNTYPED)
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
        for earlier, later in chains.missing_links(entities, _links(kept)):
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


FORMAT = Format(
    name="brat",
    label="brat",
    extensions=(".ann",),
    recognises=_recognises,
    read=_read,
    write=_write,
    holds_many=False,
    companion=_companion,
    detection_order=2,
)
