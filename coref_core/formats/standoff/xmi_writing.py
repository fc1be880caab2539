"""Putting tokens, chains, spans and relations into an XMI tree. What stays keeps its id."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, pairwise

from coref_core.data.display import NOT_XML
from coref_core.data.document import Document, Mention, Span
from coref_core.formats.base import TYPE, Mark, by_entity, marks_of
from coref_core.formats.standoff import details
from coref_core.formats.standoff.linked_spans import LinkedSpans
from coref_core.formats.standoff.offsets import Ruler
from coref_core.formats.standoff.spans import ranges_of, sentences_of
from coref_core.formats.standoff.webanno_layers import RELATION
from coref_core.formats.standoff.xmi_tree import (
    CAS,
    CUSTOM,
    ID,
    PLACING,
    SPACES,
    XMI,
    Element,
    Tree,
    relation_of,
    type_of,
)

CHAIN_FEATURES = {"referenceType": TYPE, "referenceRelation": RELATION}


def new_tree(document: Document) -> Tree:
    """A tree with the document's text, and no annotations yet."""
    from lxml import etree

    text, controls = NOT_XML.subn(" ", document.text)
    root = etree.Element(
        f"{{{XMI}}}XMI", {f"{{{XMI}}}version": "2.0"}, {"xmi": XMI, "cas": CAS, **SPACES}
    )
    etree.SubElement(root, f"{{{CAS}}}NULL", {ID: "0"})
    values = {ID: "1", "sofaNum": "1", "sofaID": "_InitialView", "mimeType": "text"}
    sofa = etree.SubElement(root, f"{{{CAS}}}Sofa", values, sofaString=text)
    etree.SubElement(root, f"{{{CAS}}}View", sofa="1", members="")
    return Tree(root, sofa, [], '<?xml version="1.0" encoding="UTF-8"?>', controls)


class Revision:
    """One writing of a document into a tree."""

    def __init__(self, tree: Tree, document: Document) -> None:
        self._tree, self._document = tree, document
        self._offset = Ruler(document.text).offset
        self._by_id = {element.get(ID): element for element in tree.annotations}
        taken = {element.get(ID) for element in tree.root.iterchildren("*")}
        self._ids = (str(number) for number in count(1) if str(number) not in taken)
        self._used: dict[str, None] = {}
        self._removed: set[str] = set()

    def text(self) -> str:
        from lxml import etree

        root, sofa = self._tree.root, self._tree.sofa.get(ID)
        ends = ("Governor", "Dependent")
        self._remove(e for e in self._tree.annotations if {*map(e.get, ends)} & self._removed)
        for view in root.findall(f"{{{CAS}}}View"):
            if view.get("sofa") == sofa:
                kept = [id for id in view.get("members", "").split() if id not in self._removed]
                view.set("members", " ".join(dict.fromkeys([*kept, *self._used])))
        spaces = SPACES | ({} if CUSTOM in root.nsmap.values() else {"custom": CUSTOM})
        etree.cleanup_namespaces(root, spaces, [*filter(None, root.nsmap)])
        etree.indent(root, "    ")
        return f"{self._tree.declaration}\n{etree.tostring(root, encoding='unicode')}\n".lstrip()

    def put_segments(self, read: Document | None) -> bool:
        """The sentences and tokens, if they differ from those that were `read`.

        False if the tokens stay as they are, because other annotations point at one that would go.
        """
        now, before = sentences_of(self._document), sentences_of(read) if read else []
        sentences, old_sentences = ([(s[0][0], s[-1][1]) for s in side] for side in (now, before))
        words, old_words = ([word for s in side for word in s] for side in (now, before))
        # What the file lacks was found by rules, which may find otherwise after a change.
        lacks = {"Token", "Sentence"} - {*map(type_of, self._tree.annotations)}
        return now == before or all(
            (new == old and name not in lacks) or self._put_ranges(name, new)
            for name, new, old in (
                ("Token", words, old_words),
                ("Sentence", sentences, old_sentences),
            )
        )

    def _put_ranges(self, name: str, ranges: Sequence[Span]) -> bool:
        annotations = self._tree.annotations
        old = {(e.get("begin", "0"), e.get("end")): e for e in annotations if type_of(e) == name}
        new = {(str(self._offset(a)), str(self._offset(b))): (a, b) for a, b in ranges}
        stale = {element.get(ID): element for edges, element in old.items() if edges not in new}
        values = (v for e in annotations for f, v in e.items() if f not in (*PLACING, "order"))
        if any(value in stale for value in values):
            return False
        tag = next(iter(old.values())).tag if old else f"{{{SPACES['segmentation']}}}{name}"
        self._remove(stale.values())
        for edges in (edges for edges in new if edges not in old):
            self._use(None, tag).attrib.update({"begin": edges[0], "end": edges[1]})
        return True

    def put_chains(
        self, chain_tag: str, link_tag: str, links: Iterable[str], heirs: Mapping[str, Mention]
    ) -> None:
        """Replace the chains with the document's entities. `links` are the ids of those read."""
        old = [e for e in self._tree.annotations if e.tag == chain_tag]
        chains = {chain.get("first"): chain for chain in old}
        links = list(links)
        kept = {heirs[id].spans: self._by_id[id] for id in reversed(links) if id in heirs}
        for marks in by_entity(marks_of(self._document)).values():
            members = [self._use(kept.get(mark.spans), link_tag) for mark in marks]
            for mark, link in zip(marks, members, strict=True):
                self._describe(link, mark, CHAIN_FEATURES)
            for link, following in pairwise(members):
                link.set("next", following.get(ID))
            members[-1].attrib.pop("next", None)
            self._use(chains.get(members[0].get(ID)), chain_tag).set("first", members[0].get(ID))
        self._remove([*old, *map(self._by_id.__getitem__, links)])

    def put_spans(
        self,
        plan: LinkedSpans,
        tag: str,
        features: Mapping[str, str],
        relations: Sequence[Element],
    ) -> bool:
        """Put a plan into the spans of one type and their relations. True if it adds a type."""
        spans = {}
        for mention in plan.mentions:
            spans[mention.id] = self._use(self._by_id.get(plan.keys.get(mention.id, "")), tag)
            self._describe(spans[mention.id], mention, features)
        linked = [(self._use(relations[at], ""), *ends) for at, ends in plan.kept.items()]
        models = {relation_of(e).kind: (e.tag, _values(e)) for e in relations}
        typed = ((layer_tag, next(iter(values))) for layer_tag, values in models.values() if values)
        default = f"{{{CUSTOM}}}{details.RELATIONS}", details.LABEL
        other, feature = next(typed, default)
        for type, source, target in plan.added:
            layer_tag, values = models.get(type) or (other, {feature: NOT_XML.sub(" ", type)})
            (element := self._use(None, layer_tag)).attrib.update(values)
            linked.append((element, source, target))
        for element, source, target in linked:
            ends = {"Governor": spans[source].get(ID), "Dependent": spans[target].get(ID)}
            # INCEpTION gives a relation the offsets of its target.
            element.attrib.update(
                {edge: spans[target].get(edge) for edge in ("begin", "end")} | ends
            )
        self._remove([*relations, *(e for e in self._tree.annotations if e.tag == tag)])
        had = {element.tag for element in relations}
        return any(element.tag not in had for element, _, _ in linked)

    def _describe(
        self, element: Element, mention: Mention | Mark, features: Mapping[str, str]
    ) -> None:
        ((start, end),) = ranges_of(self._document, mention)
        element.attrib.update({"begin": str(self._offset(start)), "end": str(self._offset(end))})
        for feature, name in features.items():
            if value := dict(mention.attributes).get(name):
                element.set(feature, NOT_XML.sub(" ", value))
            elif element.get(feature):
                del element.attrib[feature]

    def _use(self, element: Element | None, tag: str) -> Element:
        if element is None:
            values = {ID: next(self._ids), "sofa": self._tree.sofa.get(ID) or ""}
            self._tree.sofa.addprevious(element := self._tree.root.makeelement(tag, values))
        self._used[element.get(ID)] = None
        return element

    def _remove(self, elements: Iterable[Element]) -> None:
        """Remove those of the elements that are not in use."""
        for element in list(elements):
            if (id := element.get(ID)) not in self._used and id not in self._removed:
                self._tree.root.remove(element)
                self._removed.add(id)


def _values(relation: Element) -> dict[str, str]:
    """The feature that gives a relation its type, if one does."""
    fixed = (*PLACING, "Governor", "Dependent")
    return dict([pair for pair in relation.items() if pair[0] not in fixed and pair[1]][:1])
