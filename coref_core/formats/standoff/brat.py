"""brat standoff: an .ann file of character offsets into the .txt file beside it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from coref_core.data.document import Document
from coref_core.errors import FormatError
from coref_core.formats import losses
from coref_core.formats.attributions import with_attributions
from coref_core.formats.base import (
    NAME,
    TYPE,
    Format,
    TextFile,
)
from coref_core.formats.reading import remedy
from coref_core.formats.standoff import chains
from coref_core.formats.standoff.brat_attributions import (
    attribution_lines,
    attributions_in,
)
from coref_core.formats.standoff.brat_lines import TEXT_BOUND, Line, best_ruler, parsed
from coref_core.formats.standoff.brat_source import (
    ENTITY_LABEL,
    UNNAMED,
    UNTYPED,
    BratSource,
    arcs_of,
    name_in,
)
from coref_core.formats.standoff.brat_writing import companion, write
from coref_core.formats.standoff.chains import Arc
from coref_core.formats.standoff.relations import Tie, links_of, tie_of
from coref_core.formats.standoff.spans import (
    Stretch,
    assemble,
    given_tokens,
)


def _recognises(lines: Sequence[str]) -> bool:
    return any(re.match(r"T\d", line) and TEXT_BOUND.fullmatch(line) for line in lines) and bool(
        re.match(r"([TREAMN#]\d+|\*)\s", lines[0])
    )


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
    all_links = [link for link in arcs_of(lines) if {link.source, link.target} <= spans.keys()]
    identity = chains.identity_kinds(file, all_links, warnings)
    labelled = {id: line for id, line in spans.items() if ENTITY_LABEL.fullmatch(line.label)}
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
        labels = {line.label for line in spans.values()} - {UNTYPED}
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
        elif line.offsets and line.label != UNTYPED:
            described[twins.get(line.id, line.id)][TYPE] = line.label
        elif line.attribute and line.targets[0] in entities:
            described[line.targets[0]].update([line.attribute])
    stretches = [
        Stretch(
            id,
            entity,
            tuple(sorted((ruler.index(a), ruler.index(b)) for a, b in spans[id].offsets)),
            tuple(pair for pair in described[id].items() if pair[1] and pair != (NAME, UNNAMED)),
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
    source = BratSource(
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


FORMAT = Format(
    name="brat",
    label="brat",
    extensions=(".ann",),
    recognises=_recognises,
    read=_read,
    write=write,
    holds_many=False,
    companion=companion,
    detection_order=2,
)
