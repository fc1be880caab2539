"""Earlier corrections and links that an edit goes against."""

from collections.abc import Hashable, Mapping

from coref_core.data.document import NONREFERRING, Document
from coref_core.errors import CorefError
from coref_core.layers.layer import Correction, Layer
from coref_core.rules import links

Pairs = Mapping[tuple[str, str], bool]
"""For pairs of mention ids, whether the user has joined or parted them."""


class ContradictionError(CorefError):
    """The edit was not made. `chain` holds the earlier corrections that cannot stand with it."""

    def __init__(self, label: str, chain: list[Correction]) -> None:
        super().__init__("That contradicts an earlier correction.")
        self.label, self.chain = label, chain


def broken(layer: Layer, corrections: Pairs) -> list[Correction]:
    mentions = layer.mentions
    return [
        Correction(first, second, together)
        for (first, second), together in corrections.items()
        if first in mentions
        and second in mentions
        and (mentions[first].entity == mentions[second].entity) != together
    ]


def chain_of(layer: Layer, earlier: Pairs, correction: Correction) -> list[Correction]:
    """A broken cannot-link, with the earlier must-links through which its ends are now joined."""
    if correction.together:
        return [correction]
    neighbours: dict[str, list[str]] = {}
    for (first, second), together in layer.corrections.items():
        if together:
            neighbours.setdefault(first, []).append(second)
            neighbours.setdefault(second, []).append(first)
    paths: dict[str, list[Correction]] = {correction.first: []}
    reached = [correction.first]
    for id in reached:
        for other in neighbours.get(id, ()):
            if other not in paths:
                was_there = earlier.get((min(id, other), max(id, other)))
                paths[other] = paths[id] + ([Correction(id, other, True)] if was_there else [])
                reached.append(other)
    return [correction, *paths.get(correction.second, [])]


def alone_in(layer: Layer) -> list[str]:
    """The non-referring mentions."""
    described = ((id, state.attributes) for id, state in layer.mentions.items() if state.attributes)
    return [id for id, attributes in described if NONREFERRING in dict(attributes)]


def against_links(layer: Layer, source: Document) -> dict[Hashable, str]:
    """The reason for each link or non-referring mention that the layer's entities go against."""
    mentions = layer.mentions

    def words(id: str) -> str:
        return source.text_of(layer.mention(id))

    found: dict[Hashable, str] = {
        apart: apart.reason(words)
        for apart in links.parted_by(layer.links())
        if mentions[apart.source].entity == mentions[apart.target].entity
    }
    joined = (id for id in alone_in(layer) if len(layer.members[mentions[id].entity]) > 1)
    return found | {id: links.nonreferring_reason(words(id)) for id in joined}
