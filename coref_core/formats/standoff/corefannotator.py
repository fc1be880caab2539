"""CorefAnnotator's XMI, versions 1 and 2: a mention names its entity, and a group its members."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from coref_core.data.document import SPLIT_ANTECEDENT, Attributes, Document, Spans
from coref_core.errors import FormatError
from coref_core.formats import losses
from coref_core.formats.base import NAME, Format, TextFile
from coref_core.formats.reading import remedy
from coref_core.formats.standoff.relations import Tie, links_of
from coref_core.formats.standoff.spans import Stretch, assemble, trimmed
from coref_core.formats.standoff.token_tables import ReadOnlySource
from coref_core.formats.standoff.xmi_tree import (
    COREF_ANNOTATOR,
    ID,
    Element,
    Tree,
    extents,
    parsed,
    title_of,
    type_of,
)

_READ = ("Mention", "MentionSurface", "DetachedMentionPart", "Token", "Sentence")


def _claims(file: TextFile) -> bool:
    """A file that also has chains was exported for other tools, and is theirs to read."""
    text = file.text
    opens = re.match(r"\s*<(\?xml|xmi:XMI)", text) and COREF_ANNOTATOR in text
    return bool(opens) and ":Mention " in text and not re.search(r"Chain\s[^<>]*\bfirst=", text)


class _Elements:
    """A file's elements by id, and the features that point at others."""

    def __init__(self, file: TextFile, tree: Tree) -> None:
        self._file = file
        self.by_id = {element.get(ID): element for element in tree.root.iterchildren("*")}

    def of_type(self, *names: str) -> list[Element]:
        return [e for e in self.by_id.values() if COREF_ANNOTATOR in e.tag and type_of(e) in names]

    def targets(self, element: Element, feature: str) -> Iterator[Element]:
        """The elements that a feature points at. An array is inline, or an element of its own."""
        for target in self._named(element, feature):
            yield from self._named(target, "elements") if type_of(target) == "FSArray" else [target]

    def _named(self, element: Element, feature: str) -> Iterator[Element]:
        for id in element.get(feature, "").split():
            if id != "0" and id not in self.by_id:
                cause = f"the {feature} {id} does not exist."
                raise FormatError(self._file.name, element.sourceline, cause)
            yield from [self.by_id[id]] if id != "0" else []

    def flags(self, element: Element) -> list[str]:
        held = [self.by_id[id] for id in element.get("Flags", "").split() if id in self.by_id]
        texts = [child.text for holder in (element, *held) for child in holder.iterchildren("*")]
        return list(
            filter(None, [*texts, *(holder.get("Key") or holder.get("Label") for holder in held)])
        )

    def attributes(self, mention: Element, entity: str) -> Attributes:
        owners = [self.by_id[entity]] if entity in self.by_id else []
        name = " ".join(owners[0].get("Label", "").split()) if owners else ""
        flags = "+".join(dict.fromkeys(flag for e in (mention, *owners) for flag in self.flags(e)))
        return tuple(pair for pair in ((NAME, name), ("flags", flags)) if pair[1])


def _places(file: TextFile, tree: Tree, elements: _Elements) -> dict[Spans, dict[str, Element]]:
    """For the characters of each mention, the entities that it is in and its element in each."""
    extent, text = extents(file, tree), tree.sofa.get("sofaString")
    pieces = defaultdict(list)
    for piece in elements.of_type("MentionSurface", "DetachedMentionPart"):
        pieces[piece.get("Mention")].append(piece)
    places: dict[Spans, dict[str, Element]] = defaultdict(dict)
    for mention in elements.of_type("Mention"):
        surfaces = [mention] if mention.get("end") is not None else []
        surfaces += pieces[mention.get(ID)]
        surfaces += (
            *elements.targets(mention, "Surface"),
            *elements.targets(mention, "Discontinuous"),
        )
        if not surfaces:
            raise FormatError(
                file.name, mention.sourceline, "the mention has no place in the text."
            )
        ranges = {trimmed(text, *edges) or edges for edges in map(extent, surfaces)}
        entity = next(elements.targets(mention, "Entity"), mention).get(ID)
        places[tuple(sorted(ranges))][entity] = mention
    return dict(sorted(places.items(), key=lambda place: place[0]))


def _read(file: TextFile) -> list[Document]:
    tree = parsed(file)
    elements = _Elements(file, tree)
    places = _places(file, tree, elements)
    members = {
        group.get(ID): frozenset(member.get(ID) for member in elements.targets(group, "Members"))
        for group in elements.of_type("Entity", "EntityGroup")
    }
    groups = {parts: group for group, parts in members.items()}
    # An entity whose spans are all shared has no mention at which a plural could point.
    alone = {entity for entities in places.values() if len(entities) == 1 for entity in entities}
    stretches, unplaced = [], 0
    for ranges, entities in places.items():
        parts = frozenset(alone.intersection(entities))
        entity = min(parts or entities)
        unplaced += len(entities) > max(1, len(parts))
        if len(parts) > 1:
            entity = groups.setdefault(parts, "_".join(sorted(parts)))
            members[entity] = parts
        mention = next(iter(entities.values()))
        key = mention.get(ID)
        stretches.append(Stretch(key, entity, ranges, elements.attributes(mention, entity)))
    extent = extents(file, tree)
    tokens, sentences = (
        [extent(element) for element in tree.annotations if type_of(element) == name]
        for name in ("Token", "Sentence")
    )
    document, spans = assemble(
        file,
        title_of(file, tree),
        tree.sofa.get("sofaString"),
        stretches,
        tokens=tokens,
        sentences=[start for start, _ in sentences],
    )
    ties, unlinked = _plurals([s for s in stretches if s.key in spans], members)
    others = [type_of(e) for e in tree.annotations if type_of(e) not in _READ]
    others = losses.named("layers", (name for name in others if not name.startswith("Document")))
    said = {
        "control characters were read as spaces.": tree.controls,
        "an entity is left out where it has only spans that it shares. "
        f"Such spans: {unplaced}.": unplaced,
        f"a group has no link to a member without mentions. Such groups: {unlinked}.": unlinked,
        f"has no mentions of CorefAnnotator's. {remedy('xmi')}": not places,
    }
    warnings = [f"{file.name}: {warning}" for warning, holds in said.items() if holds]
    return [
        replace(
            document,
            links=links_of(ties, spans),
            source=ReadOnlySource("corefannotator", has_text=True, others=tuple(others)),
            warnings=(*warnings, *document.warnings),
        )
    ]


def _plurals(
    stretches: Sequence[Stretch], members: Mapping[str, frozenset[str]]
) -> tuple[list[Tie], int]:
    """Links from each group's first mention to its members, and how many groups lack one."""
    mentions: dict[str, list[int]] = {}
    for place, stretch in enumerate(stretches):
        mentions.setdefault(stretch.entity, []).append(place)
    ties, unlinked = [], 0
    for group, (first, *_) in mentions.items():
        wanted = members.get(group, frozenset()) - {group}
        parts = [mentions[member] for member in wanted if member in mentions]
        unlinked += len(parts) < len(wanted)
        for places in parts if len(parts) > 1 else ():
            nearest = places[max(0, bisect_left(places, first) - 1)]
            ties.append(Tie(SPLIT_ANTECEDENT, stretches[first].key, stretches[nearest].key))
    return ties, unlinked


FORMAT = Format(
    name="corefannotator",
    label="CorefAnnotator's XMI",
    extensions=(".ca2",),
    recognises=lambda _: False,
    claims=_claims,
    read=_read,
)
