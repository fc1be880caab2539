"""Writing CoNLL-U, by changing only those of a file's lines that an edit concerns."""

import hashlib
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from coref_core.data.document import Document, Mention
from coref_core.formats import losses
from coref_core.formats.base import (
    TYPE,
    Mark,
    marks_of,
    of_one_file,
    with_marks,
    without_entity_names,
)
from coref_core.formats.conll.brackets import Bracket, without_crossing, write_brackets
from coref_core.formats.conll.conllu_attributions import write_attributions
from coref_core.formats.conll.conllu_links import LinkWriter
from coref_core.formats.conll.conllu_new import (
    new_source,
    not_held,
    starts_outside_mentions,
    without_dialect,
)
from coref_core.formats.conll.conllu_revising import Revised, revised_lines
from coref_core.formats.conll.conllu_source import (
    FIELDS,
    NEWDOC,
    ConlluSource,
    declared_fields,
    with_attribute,
)
from coref_core.formats.conll.corefud import (
    DEFAULT_FIELDS,
    Listed,
    entity_brackets,
    needs_head,
    type_field,
    with_room_for,
    with_unfit_types,
)
from coref_core.formats.conll.placeholders import with_basic_edge
from coref_core.formats.conll.rows import conllu_cells, joined


def write(documents: Sequence[Document], warnings: list[str]) -> str:
    """One file of all the documents, with the headers and entity ids that keep them apart."""
    as_read = of_one_file(documents, "conllu")
    if as_read and (untouched := _untouched_dialect(documents)):
        return untouched
    texts: list[str] = []
    declared = None
    files: dict[str, object] = {}
    # Documents that share their fields gain new ones together: other readers take one declaration.
    attributes: dict[tuple[str, ...], set[str]] = defaultdict(set)
    headed = set()
    for document in documents:
        if isinstance(document.source, ConlluSource) and not document.source.dialect:
            used = (name for m in document.mentions for name, value in m.attributes if value)
            attributes[document.source.fields].update(used)
            if document.is_edited and document.has_heads:
                headed.add(document.source.fields)
            if _is_strict(document.source) and _unfit_types(marks_of(document)):
                attributes[document.source.fields].add("other")
    enhanced = any(map(_gains_zeros, documents)) or not any(map(_has_only_basic_trees, documents))
    namesakes = Counter[str]()
    for place, document in enumerate(documents):
        label = "_".join(document.id.split()).replace("/", "_")
        namesakes[label] += 1
        again = f"~{namesakes[label]}" if namesakes[label] > 1 else ""
        own = _own_source(document)
        source = own or new_source(document, label + again, enhanced, warnings)
        if dialect := source.dialect:
            source = without_dialect(source, label + again, enhanced)
            starts = starts_outside_mentions(document, warnings)
            document = replace(document, sentence_starts=tuple(starts))
        if (origin := document.origin) and dialect:
            note = f"{origin.file}: it came in {dialect.label}, and is written as CorefUD CoNLL-U."
            if note not in warnings:
                warnings.append(note)
        keeps_ids = bool(own) and not dialect
        fields = source.fields
        source = _widened(source, with_room_for(attributes[fields], fields, heads=fields in headed))
        # An eid is global to its file, so two files' e1 would become one entity.
        names = filter(None, document.partition.names if keeps_ids and document.partition else ())
        owners = {files.setdefault(name, document.origin) for name in names}
        clash = source.fields[0] == "eid" and bool(owners - {document.origin})
        losses.note_rest(
            warnings,
            document,
            own=bool(own),
            holds={losses.SPEAKERS, losses.ATTRIBUTIONS, losses.SPACING, losses.TOKENS}
            | ({losses.HEADS} if "head" in source.fields or not document.has_heads else set()),
            attributes=None,
            more=[] if own else not_held(document),
        )
        if clash:
            warnings.append(f"{document.id}: its entities got new ids, as another file has theirs.")
        revised = revised_lines(document, source, warnings) if own else Revised.unchanged(source)
        named = document if keeps_ids and not clash else without_entity_names(document)
        lines = _lines(named, source, revised, document.id + again, warnings)
        if enhanced and _has_only_basic_trees(document):
            lines = list(map(with_basic_edge, lines))
            warnings.append(f"{document.id}: DEPS now repeats its trees, as UD asks beside a zero.")
        ends = list(revised.ends) if as_read and revised.ends else None

        undeclared = (
            bool(document.mentions) and not declared_fields(lines) and declared != source.fields
        )
        undeclared &= not (
            ends and source.listed and source.fields == DEFAULT_FIELDS and not declared
        )
        headers = [at for at, line in enumerate(lines) if NEWDOC.match(line)]
        added = []
        if not headers and (not ends or texts or undeclared):
            added.append(f"# newdoc id = {' '.join(document.id.split())}")
        if undeclared:
            added.append(f"# global.Entity = {'-'.join(source.fields)}")
        at = headers[0] + 1 if headers else 0
        lines[at:at] = added
        if ends:
            ends[at:at] = [ends[0] or "\n"] * len(added)
        declared = declared_fields(lines) or declared
        text = joined(lines, ends)
        if not ends or place < len(documents) - 1:
            if ends and not ends[-1]:
                text += "\n"
            if lines[-1].strip():  # An empty line closes the last sentence.
                text += "\n"
        texts.append(text)
    return "".join(texts)


def _untouched_dialect(documents: Sequence[Document]) -> str:
    """The file as it came, if it is in a dialect that is given back and nothing has changed."""

    def content(document: Document) -> object:
        marks = {m._replace(attributes=tuple(sorted(m.attributes))) for m in marks_of(document)}
        text = document.tokens, document.sentence_starts
        return marks, set(document.links), document.attributions, text

    texts = []
    for document in documents:
        source = document.source
        if not isinstance(source, ConlluSource) or not source.dialect or not source.as_read:
            return ""
        if not source.dialect.is_given_back or content(document) != content(source.as_read):
            return ""
        texts.append(joined(source.lines, source.ends))
        if document is not documents[-1] and source.lines[-1].strip():
            texts.append("\n" if texts[-1].endswith(("\r", "\n")) else "\n\n")
    return "".join(texts)


def _has_only_basic_trees(document: Document) -> bool:
    """The validator wants DEPS in every sentence of a file, or in none."""
    source = _own_source(document)
    return bool(
        source
        and all(conllu_cells(source.lines[row])[8] == "_" for row in source.rows)
        and any(conllu_cells(source.lines[row])[6].isdecimal() for row in source.rows)
    )


def _gains_zeros(document: Document) -> bool:
    source = _own_source(document)
    return len(document.empty_nodes) > sum(t.empty for t in (source.tokens if source else ()))


def _is_strict(source: ConlluSource) -> bool:
    """Whether the file's fields and types are as the validator wants them, and should stay so."""
    if source.fields[:4] not in (DEFAULT_FIELDS, DEFAULT_FIELDS[:3]):
        return False
    return not with_unfit_types((entry.mark.entity, type_field(entry)) for entry in source.listed)


def _unfit_types(marks: Iterable[Mark]) -> set[str]:
    return with_unfit_types((mark.entity, dict(mark.attributes).get(TYPE, "")) for mark in marks)


def _own_source(document: Document) -> ConlluSource | None:
    """The file that the document can be written over."""
    source = document.source
    if not isinstance(source, ConlluSource):
        return None
    return (
        source if document.text == source.text or len(document.tokens) == len(source.rows) else None
    )


def _widened(source: ConlluSource, fields: tuple[str, ...]) -> ConlluSource:
    """The same file, declaring more fields."""
    if fields == source.fields:
        return source
    lines = [
        line[: found.start(1)] + "-".join(fields) + line[found.end(1) :] if found else line
        for line, found in zip(source.lines, map(FIELDS.match, source.lines), strict=True)
    ]
    spills = any(
        bracket.opening.count("-") >= len(source.fields)
        for entry in source.listed
        for bracket in entry.brackets
    )
    shifts = fields[: len(source.fields)] != source.fields
    return replace(source, lines=lines, fields=fields, respell=spills or shifts)


def _lines(
    document: Document, source: ConlluSource, revised: Revised, label: str, warnings: list[str]
) -> list[str]:
    """The revised lines with the document's coreference. Only changed values are rewritten."""
    # New eids carry a trace of their document, as they must be unique in a file of many.
    stamp = hashlib.sha256(ascii(label).encode()).hexdigest()[:6]
    prefix = f"d{stamp}e" if source.fields[0] == "eid" else ""
    read = [entry.mark for entry in source.listed]

    def fitted(mark: Mark) -> Mark:
        attributes = tuple(sorted(pair for pair in mark.attributes if pair[1]))
        return Mark(*mark[:2], mark.head if "head" in source.fields else None, attributes)

    def brackets(mark: Mark) -> Iterable[Bracket]:
        type_aside = mark.entity in unfit and TYPE in dict(mark.attributes)
        if mark.head is None and "head" in source.fields:
            head = _head_by_tree(document, mark)
            if head != mark.spans[0][0] or type_aside or needs_head(mark.attributes, source.fields):
                mark = mark._replace(head=head)
        return entity_brackets(mark, source.fields, type_aside=type_aside)

    def is_typed_rightly(entry: Listed) -> bool:
        type = "" if entry.mark.entity in unfit else dict(entry.mark.attributes).get(TYPE, "")
        return not is_strict or type_field(entry) == type

    marks = marks_of(document, new_name=lambda place: f"{prefix}{place + 1}", taken=read)
    marks = list(map(fitted, marks))
    unmoved = [(entry, mark) for entry in source.listed if (mark := revised.intact(entry.mark))]
    lines = list(revised.lines)
    write_attributions(lines, revised.rows, document, marks)
    # The warnings that this gives of repeats quote tokens, which must be the file's.
    file = replace(document, tokens=tuple(source.tokens), links=()) if read else document
    as_read = marks_of(with_marks(file.with_mentions((), None), read))
    links = LinkWriter(document, as_read, source, revised)
    is_as_read = {*marks} == {*map(fitted, as_read)} and not revised.differs
    if is_as_read and not source.respell and links.are_as_read():
        return lines

    is_strict = _is_strict(source)
    unfit = _unfit_types(marks) if is_strict else set()
    spelled = {
        fitted(mark): [b._replace(span=revised.span(b.span)) for b in entry.brackets]
        for entry, mark in reversed(unmoved)
    }
    _, crossing = without_crossing(marks)
    # Entities that are as the file had them fit it, whatever their shape.
    edited = {mark.entity for mark in marks if mark not in spelled}
    crossing = [mark for mark in crossing if mark.entity in edited]
    losses.note_crossing(warnings, document, crossing)
    lost = set(crossing)
    # Not from a set, whose order would leave the sort no runs to merge.
    marks = sorted((m for m in dict.fromkeys(marks) if m not in lost), key=lambda m: m.spans)
    old = write_brackets(bracket for entry in source.listed for bracket in entry.brackets)
    retyped = {fitted(mark) for entry, mark in unmoved if not is_typed_rightly(entry)}
    kept = {} if source.respell else {m: b for m, b in spelled.items() if m not in retyped}
    new = write_brackets(bracket for m in marks for bracket in kept.get(m) or brackets(m))
    old = {revised.places[at]: value for at, value in old.items() if at in revised.places}
    for position in old.keys() | new.keys() | revised.rewritten:
        if old.get(position) != new.get(position) or position in revised.rewritten:
            row = revised.rows[position]
            lines[row] = with_attribute(lines[row], "Entity", "".join(new.get(position, ())))
    links.write(lines, marks, warnings)
    if source.ends:
        what = "mentions that run over a sentence's end, which other readers may refuse"
        added = (Mention("", mark.spans) for mark in marks if mark not in spelled)
        long = (
            m for m in added if bisect(revised.starts, m.start) < bisect(revised.starts, m.end - 1)
        )
        losses.note_loss(warnings, document, what, map(document.text_of, long))
    return lines


def _head_by_tree(document: Document, mark: Mark) -> int:
    """The highest word. Without a tree it is the first, as other readers assume."""
    positions = Mention("", mark.spans).positions
    inside, trees = set(positions), {at: document.tokens[at].syntax for at in positions}
    tops = {at: tree for at, tree in trees.items() if tree and tree.parent not in inside}
    if len(tops) < 2:
        return next(iter(tops), positions[0])

    def rank(at: int) -> tuple[bool, int]:
        above, tree = set[int](), document.tokens[at].syntax
        while tree and tree.parent is not None and tree.parent not in above:
            above.add(tree.parent)
            tree = document.tokens[tree.parent].syntax
        return tops[at].pos == "PUNCT", len(above)

    return min(tops, key=rank)
