"""WebAnno TSV 3: coreference as a chain layer, or as spans with relations between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from coref_core.data.document import NONREFERRING, Document
from coref_core.formats import cut_off, losses
from coref_core.formats.base import TYPE, Format, TextFile
from coref_core.formats.standoff import details, webanno_layers
from coref_core.formats.standoff.chains import Arc, entities_by_links, identity_kinds, links_by_ids
from coref_core.formats.standoff.layer_choice import chosen_layer, unread_layers
from coref_core.formats.standoff.linked_spans import LinkedSpans
from coref_core.formats.standoff.relations import links_of, tie_of
from coref_core.formats.standoff.spans import StandoffSource, Stretch, assemble
from coref_core.formats.standoff.succession import Succession, on_characters
from coref_core.formats.standoff.webanno_layers import (
    RELATION,
    TYPE_FEATURES,
    attribute_names,
    attributes_of,
    is_slot,
)
from coref_core.formats.standoff.webanno_sheet import Sheet
from coref_core.formats.standoff.webanno_table import GAP, Layer, Table, parsed
from coref_core.formats.standoff.webanno_writing import (
    labelled,
    relations_in,
    write_chains,
    write_spans,
)

_CHAINS = "de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
_DETAILS, _RELATIONS = (f"webanno.custom.{name}" for name in (details.DETAILS, details.RELATIONS))


@dataclass(frozen=True, kw_only=True)
class _WebAnnoSource(StandoffSource):
    """A TSV file as it was read, with the layer and the types of link that gave its entities.

    `owners` has the key of the mention that each linked span stands for.
    """

    layer: Layer | None
    identity: Sequence[str]
    owners: Mapping[str, str]


def _recognises(lines: Sequence[str]) -> bool:
    return any(line.startswith("#FORMAT=WebAnno") for line in lines[:5])


def _is_used(table: Table, layer: Layer) -> bool:
    return any(row.cells[at] != "_" for row in table.rows for at in layer.columns.values())


def _layer(file: TextFile, table: Table, warnings: list[str]) -> Layer | None:
    is_used = partial(_is_used, table)
    chains = [layer for layer in table.layers if layer.kind == "CH" and len(layer.columns) > 1]
    spans = [layer for layer in table.layers if layer.kind == "SP" and layer.type != _DETAILS]
    # The built-in layers are for tags, lemmas and syntax; only named entities may be mentions.
    plausible = [s for s in spans if "dkpro" not in s.type or s.name == "NamedEntity"]
    linked = [s for s in plausible if any(layer.base == s.type for layer in table.layers)]
    likely = [*filter(is_used, chains + linked)] or chains[:1] or [*filter(is_used, plausible)]
    possible = {layer.name: layer for layer in reversed(chains + spans)}
    name = chosen_layer(file, [layer.name for layer in likely], list(possible), warnings)
    return possible[name] if name is not None else None


def _read(file: TextFile) -> list[Document]:
    """The document of a TSV file, with entities from one layer's chains or linked spans."""
    table = parsed(file)
    warnings: list[str] = []
    layer = _layer(file, table, warnings)
    annotations, entities, identity, found = {}, {}, [], []
    if layer and layer.kind == "CH":
        annotations = webanno_layers.chain_links(file.name, table, layer)
        entities = {key: link.number for key, link in annotations.items()}
        entities = dict(sorted(entities.items(), key=lambda item: int(item[1])))
    elif layer:
        annotations = webanno_layers.spans(table, layer)
        found = [arc for _, _, arc in relations_in(table, layer, file.name)]
        identity = identity_kinds(file, found, warnings, predication=True)
        places = {key: (a.rows[0].start, a.rows[-1].end) for key, a in annotations.items()}
        joins = [link for link in found if link.kind in identity]
        if not table.over(layer):
            joins = links_by_ids(file, {key: a.values for key, a in annotations.items()}, warnings)
        entities = entities_by_links(places, joins)
        numbers = {entity: str(at) for at, entity in enumerate(dict.fromkeys(entities.values()), 1)}
        entities = {key: numbers[entity] for key, entity in entities.items()}
    names = attribute_names(layer) if layer else {}
    stretches = [
        Stretch(key, entity, (annotations[key].extent,), attributes_of(annotations[key], names))
        for key, entity in entities.items()
    ]
    owners = {key: key for key in annotations if layer and layer.kind != "CH"}
    read = [layer.type] if layer else []
    if layer and layer.kind == "CH" and (beside := table.layer(_DETAILS)):
        described = {
            key: (span.extent, attributes_of(span, attribute_names(beside)))
            for key, span in webanno_layers.spans(table, beside).items()
        }
        stretches, owners = details.matched(file, stretches, described, warnings)
        found = [arc for _, _, arc in relations_in(table, beside, file.name)]
        read.append(_DETAILS)
    tokens = [(row.start, row.end) for row in table.rows if not row.is_piece]
    document, spans = assemble(
        file, file.stem, table.text, stretches, tokens=tokens, sentences=table.sentences
    )
    ties = (tie_of(Arc(k, owners.get(a, ""), owners.get(b, "")), identity) for k, a, b in found)
    document = replace(document, links=links_of(filter(None, ties), spans))
    unread = [arc.kind for arc in found if not tie_of(arc, identity)]
    others = [o.name for o in table.layers if o.type not in read and o.base not in read]
    headers = ("#FORMAT=", "#T_", "#Text=", GAP)
    has_comments = any(line[:1] == "#" and not line.startswith(headers) for line in file.lines)
    source = _WebAnnoSource(
        "webanno",
        content=file.text,
        text=table.text,
        spans=spans,
        read=document,
        others=(
            *losses.named("layers", others),
            *losses.named("types of link", unread),
            *(["comments"] if has_comments else []),
        ),
        layer=layer,
        identity=identity,
        owners=owners,
    )
    used = [other.name for other in table.layers if _is_used(table, other) and other != layer]
    file.unread.extend(unread_layers(used))
    return [replace(document, source=source, warnings=(*warnings, *document.warnings))]


def _write(documents: Sequence[Document], warnings: list[str]) -> str:
    """The document's own file with its edits, or a new file with a chain layer."""
    (document,) = documents
    source = document.source
    source = source if isinstance(source, _WebAnnoSource) and source.text == document.text else None
    if source and source.is_unedited(document):
        return source.content
    fitted = on_characters(document, source, warnings)
    sheet = Sheet.of_file(source.content) if source else Sheet.of_document(fitted, warnings)
    layer = source.layer if source else None
    chains = layer.type if layer and layer.kind == "CH" else _CHAINS
    is_linked = bool(layer and sheet.table.over(layer))
    if layer and layer.kind != "CH" and not is_linked:
        warnings.append(f"{document.id}: {layer.name} has no links, so a chain layer was added.")
    if not is_linked and not sheet.table.layer(chains):
        sheet.declare("CH", chains, ("referenceRelation", "referenceType"))
    type = layer.type if layer and is_linked else _DETAILS
    plan, held, fresh = _prepared(sheet, fitted, source, type, warnings)
    read, holds = sheet.table, {losses.SPACING, losses.TOKENS}
    if source and source.is_resegmented(document):
        # Other layers lie on the file's tokens. Those stay then, and mentions lie on their parts.
        if all(_is_rewritten(other, type, "" if is_linked else chains) for other in read.layers):
            sheet = sheet.resegmented(fitted, warnings)
        else:
            holds.remove(losses.TOKENS)
    if not is_linked and (chain_layer := read.layer(chains)):
        write_chains(sheet, fitted, chain_layer)
    if span_layer := read.layer(type):
        write_spans(sheet, read, span_layer, plan, fresh)
    losses.note_loss(warnings, document, "links left out, as their mentions are gone", plan.dropped)
    losses.note_rest(warnings, document, own=bool(source), holds=holds, attributes=held)
    return sheet.text()


def _is_rewritten(layer: Layer, spans: str, chains: str) -> bool:
    if layer.type == spans:
        return not any(map(is_slot, layer.columns))
    return layer.type == chains or layer.base == spans


def _prepared(
    sheet: Sheet, document: Document, source: _WebAnnoSource | None, type: str, warnings: list[str]
) -> tuple[LinkedSpans, set[str], list[str]]:
    """Declare what the span layer of that type needs to hold the document's attributes and links.

    Gives the plan for it, the attributes that the file then holds, and the new features.
    """
    table, is_beside = sheet.table, type == _DETAILS
    layer = table.layer(type)
    in_chains = {TYPE, RELATION} if is_beside else set()
    held = {*attribute_names(layer).values()} if layer else set()
    # These would be read as the type or the chain's relation.
    taken = () if is_beside or not layer else (*layer.columns, *TYPE_FEATURES, "referenceRelation")
    anyway = is_beside and bool(layer or document.links)
    fresh = details.new_features(document, {*held, *in_chains, *taken}, anyway=anyway)
    if not layer and document.links:
        fresh = fresh or [NONREFERRING]
    added = []
    if fresh:
        layer = sheet.declare("SP", type, fresh)
        added.append(f"the span layer {layer.name} with the features {', '.join(fresh)}")
    held.update(fresh)
    relations = [arc for _, _, arc in relations_in(table, layer)] if layer else []
    is_read = source and source.layer and (source.layer.kind == "CH" or not is_beside)
    plan = LinkedSpans(
        Succession(document, source),
        details.with_details(document, held) if is_beside else document.mentions,
        source.owners if source and is_read else {},
        relations,
        source.identity if source and not is_beside else None,
    )
    is_new = {arc.kind for arc in plan.added} - {arc.kind for arc in relations}
    if layer and is_new and labelled(table.over(layer)) is None:
        sheet.declare("RL", _RELATIONS, (details.LABEL, f"BT_{type}"))
        added.append(f"the relation layer {details.RELATIONS} with the feature {details.LABEL}")
    details.note_declared(warnings, document, added)
    return plan, held | in_chains, fresh


FORMAT = Format(
    name="webanno",
    label="WebAnno TSV 3",
    extensions=(".tsv",),
    recognises=_recognises,
    read=_read,
    write=_write,
    holds_many=False,
    cut_off=cut_off.in_webanno,
)
