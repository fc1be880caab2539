"""UIMA XMI as INCEpTION writes it: a chain names its `first` link, and each link the `next`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from coref_core.data.document import Attributes, Document
from coref_core.errors import FormatError
from coref_core.formats import losses
from coref_core.formats.base import TYPE, Format, TextFile
from coref_core.formats.reading import remedy
from coref_core.formats.standoff import details
from coref_core.formats.standoff.chains import Arc, entities_by_links, identity_kinds, links_by_ids
from coref_core.formats.standoff.layer_choice import chosen_layer, unread_layers
from coref_core.formats.standoff.linked_spans import LinkedSpans
from coref_core.formats.standoff.relations import links_of, tie_of
from coref_core.formats.standoff.spans import StandoffSource, Stretch, assemble
from coref_core.formats.standoff.succession import Succession, on_characters
from coref_core.formats.standoff.xmi_tree import (
    COREF_ANNOTATOR,
    CUSTOM,
    ID,
    PLACING,
    SPACES,
    Element,
    Tree,
    extents,
    parsed,
    relation_of,
    relations_among,
    title_of,
    type_of,
)
from coref_core.formats.standoff.xmi_writing import CHAIN_FEATURES, Revision, new_tree

_DETAILS = f"{{{CUSTOM}}}{details.DETAILS}"
_STRUCTURE = ("Token", "Sentence", "DocumentMetaData", "DocumentAnnotation")


@dataclass(frozen=True, kw_only=True)
class _XmiSource(StandoffSource):
    """An XMI file as it was read, with the types that hold its coreference.

    `span_tag` is set if its mentions are spans. `features` has the attribute that each feature of
    those spans, or of the details beside chains, is read into; `owners` each one's mention.
    """

    chain_tag: str = f"{{{SPACES['coref']}}}CoreferenceChain"
    link_tag: str = f"{{{SPACES['coref']}}}CoreferenceLink"
    span_tag: str = ""
    features: Mapping[str, str] = field(default_factory=dict)
    owners: Mapping[str, str] = field(default_factory=dict)
    identity: Sequence[str] = ()


def _recognises(lines: Sequence[str]) -> bool:
    return bool(lines) and bool(re.match(r"\s*<(\?xml\b|xmi:XMI\b|!DOCTYPE xmi)", lines[0]))


def _read(file: TextFile) -> list[Document]:
    """The document of an XMI file, with entities from one layer's chains or linked spans."""
    tree = parsed(file)
    text = tree.sofa.get("sofaString")
    extent = extents(file, tree)
    warnings = [f"{file.name}: control characters were read as spaces."] if tree.controls else []
    by_id = {element.get(ID): element for element in tree.annotations}
    by_type: dict[str, list[Element]] = {}
    for element in by_id.values():
        by_type.setdefault(type_of(element), []).append(element)
    layer = _layer(file, by_type, warnings)
    members = by_type.get(layer or "", [])
    chained = any(element.get("first") for element in members)
    tag = _DETAILS if chained or not members else members[0].tag
    described = {id: element for id, element in by_id.items() if element.tag == tag}
    features = _features(described, is_typed=not chained)
    relations = relations_among(tree.annotations, tag)
    found, identity = list(map(relation_of, relations)), []
    if chained:
        entities = _chains(file, members, by_id)
        tags = (
            {"chain_tag": members[0].tag, "link_tag": by_id[next(iter(entities))].tag}
            if entities
            else {}
        )
        loose = [
            e for e in by_id.values() if e.tag == tags.get("link_tag") and e.get(ID) not in entities
        ]
        if loose:
            where = f"{file.name}, line {loose[0].sourceline}"
            warnings.append(f"{where}: a link in no chain is not read. Such links: {len(loose)}.")
    else:
        if layer and not file.reading.layer:
            warnings.append(
                f"{file.name}: has no chains, so the spans of {layer} are its mentions."
            )
        identity = identity_kinds(file, found, warnings, predication=True)
        places = {span.get(ID): (span.get("begin"), span.get("end")) for span in members}
        joins = [link for link in found if link.kind in identity]
        if not found:
            joins = links_by_ids(file, {span.get(ID): span.attrib for span in members}, warnings)
        entities = entities_by_links(places, joins)
        tags = {"span_tag": tag if members else ""}
    span_features = CHAIN_FEATURES if chained else features
    stretches = [
        Stretch(id, entity, (extent(by_id[id]),), _attributes(by_id[id], span_features))
        for id, entity in entities.items()
    ]
    owners = {id: id for id in entities}
    if chained:
        more = {id: (extent(e), _attributes(e, features)) for id, e in described.items()}
        stretches, owners = details.matched(file, stretches, more, warnings)
    document, spans = assemble(
        file,
        title_of(file, tree),
        text,
        stretches,
        tokens=list(map(extent, by_type.get("Token") or by_type.get("POS", []))),
        sentences=[extent(sentence)[0] for sentence in by_type.get("Sentence", ())],
    )
    ties = (tie_of(Arc(k, owners.get(a, ""), owners.get(b, "")), identity) for k, a, b in found)
    document = replace(document, links=links_of(filter(None, ties), spans))
    elements = (*map(by_id.__getitem__, entities), *described.values(), *relations)
    read = {layer, *_STRUCTURE, *map(type_of, elements)}
    known = {*PLACING, "next", *span_features}
    source = _XmiSource(
        "xmi",
        content=file.text,
        text=text,
        spans=spans,
        read=document,
        others=(
            *losses.named("layers", (name for name in by_type if name not in read)),
            *losses.named(
                "features", (f for id in entities for f in by_id[id].attrib if f not in known)
            ),
            *losses.named("types of link", (k.kind for k in found if not tie_of(k, identity))),
        ),
        features=features,
        owners=owners,
        identity=identity,
        **tags,
    )
    file.unread.extend(_unread(tree, [name for name in by_type if name not in read]))
    return [replace(document, source=source, warnings=(*warnings, *document.warnings))]


def _unread(tree: Tree, layers: Sequence[str]) -> list[str]:
    if any(COREF_ANNOTATOR in e.tag and type_of(e) == "Mention" for e in tree.root.iter("{*}*")):
        return [f"its mentions are CorefAnnotator's. {remedy('corefannotator')}"]
    return unread_layers(layers)


def _features(spans: Mapping[str, Element], *, is_typed: bool) -> dict[str, str]:
    """Each feature that any of the spans has, and the attribute that it is read into."""
    names = {name: name for span in spans.values() for name in span.attrib if name not in PLACING}
    kind = next((name for name in ("value", "entity") if name in names), None)
    return names | ({kind: TYPE} if kind and is_typed else {})


def _attributes(element: Element, features: Mapping[str, str]) -> Attributes:
    return tuple((name, element.get(f)) for f, name in features.items() if element.get(f))


def _layer(file: TextFile, by_type: dict[str, list[Element]], warnings: list[str]) -> str | None:
    chains = [name for name, found in by_type.items() if any(e.get("first") for e in found)]
    spans = [
        name
        for name, (element, *_) in by_type.items()
        if element.get("end") and not element.get("Governor") and name not in _STRUCTURE
        if not name.endswith("Link") and name != details.DETAILS
    ]
    plausible = [n for n in spans if "/custom" in by_type[n][0].tag or n == "NamedEntity"]
    return chosen_layer(file, sorted(chains or plausible), chains + spans, warnings)


def _chains(file: TextFile, chains: list[Element], by_id: dict[str, Element]) -> dict[str, str]:
    """Each link's id, and the number of its chain."""
    entities: dict[str, str] = {}
    for number, element in enumerate(chains, 1):
        id = element.get("first")
        while id and id != "0":
            if id in entities or id not in by_id or by_id[id].tag == chains[0].tag:
                fault = "is reached twice" if id in entities else "does not exist"
                raise FormatError(file.name, element.sourceline, f"the link {id} {fault}.")
            entities[id], element = str(number), by_id[id]
            id = element.get("next")
    return entities


def _write(documents: Sequence[Document], warnings: list[str]) -> str:
    """The document's own file with its edits, or a new file with a chain layer."""
    (document,) = documents
    source = document.source
    original = source if isinstance(source, _XmiSource) and source.text == document.text else None
    if original:
        original = _without_absent_features(original, document, warnings)
        if original.is_unedited(document):
            return original.content
    fitted = on_characters(document, original, warnings)
    tree = parsed(TextFile("", original.content, stored={})) if original else new_tree(fitted)
    if tree.controls:
        warnings.append(f"{document.id}: XML holds no control characters. They became spaces.")
    source = original or _XmiSource("xmi", content="", text="", spans={}, read=None)
    revision, holds = Revision(tree, fitted), {losses.SPACING}
    if revision.put_segments(source.read):
        holds.add(losses.TOKENS)
    held = _put_coreference(revision, tree, fitted, source, warnings)
    losses.note_rest(warnings, document, own=bool(original), holds=holds, attributes=held)
    return revision.text()


def _without_absent_features(
    source: _XmiSource, document: Document, warnings: list[str]
) -> _XmiSource:
    """The source without the features that no mention has, so that writing does not clear them."""
    if not source.span_tag or not source.read:
        return source
    present = {name for mention in document.mentions for name, _ in mention.attributes}
    features = {f: name for f, name in source.features.items() if f == "value" or name in present}
    what = "features that no mention has stay as the file has them"
    losses.note_loss(warnings, document, what, (f for f in source.features if f not in features))
    mentions = tuple(
        replace(m, attributes=tuple(pair for pair in m.attributes if pair[0] in features.values()))
        for m in source.read.mentions
    )
    return replace(source, features=features, read=replace(source.read, mentions=mentions))


def _put_coreference(
    revision: Revision, tree: Tree, document: Document, source: _XmiSource, warnings: list[str]
) -> set[str]:
    """Into the file's linked spans, or else chains and their details. Gives the attributes held."""
    succession = Succession(document, source)
    is_linked = bool(relations_among(tree.annotations, source.span_tag))
    tag = source.span_tag if is_linked else _DETAILS
    is_read = is_linked or not source.span_tag
    features = dict(source.features) if is_read else {}
    held = {*features.values(), *(() if is_linked else CHAIN_FEATURES.values())}
    taken = {*held, *features, *(("value", "entity") if is_linked else ())}
    anyway = not is_linked and bool(features or document.links)
    fresh = details.new_features(document, taken, anyway=anyway)
    features |= {name: name for name in fresh}
    if not is_linked:
        if source.others and not document.mentions:
            warnings.append(
                f"{document.id}: no chain is left, so another layer may be read instead."
            )
        if source.span_tag:
            layer = source.span_tag.rpartition("}")[2]
            what = f"the entities are in a new chain layer; {layer} stays as it was"
            warnings.append(f"{document.id}: {what}.")
        links = source.spans if is_read else ()
        revision.put_chains(source.chain_tag, source.link_tag, links, succession.heirs)
    relations = relations_among(tree.annotations, tag)
    plan = LinkedSpans(
        succession,
        document.mentions if is_linked else details.with_details(document, features),
        source.owners if is_read else {},
        list(map(relation_of, relations)),
        source.identity if is_linked else None,
    )
    added = []
    if fresh or (plan.mentions and not any(e.tag == tag for e in tree.annotations)):
        named = f" with the features {', '.join(fresh)}" if fresh else ""
        added.append(f"the span layer {tag.rpartition('}')[2]}{named}")
    if revision.put_spans(plan, tag, features, relations):
        added.append(f"the relation layer {details.RELATIONS} with the feature {details.LABEL}")
    details.note_declared(warnings, document, added)
    losses.note_loss(warnings, document, "links left out, as their mentions are gone", plan.dropped)
    return {*held, *fresh}


FORMAT = Format(
    name="xmi",
    label="UIMA XMI",
    extensions=(".xmi",),
    recognises=_recognises,
    read=_read,
    write=_write,
    holds_many=False,
)
