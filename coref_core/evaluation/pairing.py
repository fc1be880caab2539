"""A key document and its response, with their mentions matched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from coref_core.data.document import Document, Mention, Partition, spans_of
from coref_core.errors import CorefError
from coref_core.evaluation.alignment import align_tokens, pair_documents
from coref_core.evaluation.heads import with_key_heads
from coref_core.evaluation.matching import MATCHES, Extent, match_mentions
from coref_core.evaluation.metrics import Counts, count
from coref_core.support.lazy import cached_property

SINGLETONS = ("keep", "drop")


@dataclass(frozen=True, eq=False)
class Side:
    """One document's mentions, listed entity by entity. `entities` are ranges of that list."""

    document: Document
    mentions: list[Mention]
    entities: list[range]

    @classmethod
    def of(cls, document: Document, drops_singletons: bool) -> "Side":
        listed = document.partition.entities if document.partition else ()
        kept = [entity for entity in listed if len(entity) > drops_singletons]
        mentions = [document.mention(id) for entity in kept for id in entity]
        bounds = [0, *accumulate(map(len, kept))]
        return cls(document, mentions, list(map(range, bounds, bounds[1:])))

    @cached_property
    def entity_of(self) -> list[int]:
        return [entity for entity, places in enumerate(self.entities) for _ in places]


@dataclass(frozen=True, eq=False)
class Pairing:
    """A key document and its response, with each response mention given a number.

    A mention's number is its place in the key. One that the key lacks has a negative number.

    `covers` gives each response token's key tokens, unless both sides have the same tokens.
    """

    key: Side
    response: Side
    numbers: list[int]
    covers: list[list[int]] | None
    drops_singletons: bool

    @cached_property
    def counts(self) -> Counts:
        entities = [self.numbers[places.start : places.stop] for places in self.response.entities]
        return count(self.key.entities, entities)

    def in_key_text(self, place: int) -> Mention | None:
        """A response mention on the key's tokens. None if the key has none of its words."""
        mention, covers = self.response.mentions[place], self.covers
        if covers is None:
            return mention
        tokens = sorted({token for at in mention.positions for token in covers[at] if token >= 0})
        if not tokens:
            return None
        heads = [] if mention.head is None else covers[mention.head]
        head = heads[0] if heads and heads[0] >= 0 else None
        return replace(mention, spans=spans_of(tokens), head=head)


def pair_corpora(
    keys: Sequence[Document],
    responses: Sequence[Document],
    match: str,
    singletons: str,
    warnings: list[str],
    *,
    only_key_mentions: bool = False,
) -> list[Pairing]:
    """A pairing for each document of the key, in its order."""
    if match not in MATCHES:
        raise CorefError(f"match must be one of {', '.join(MATCHES)}, not {match!r}.")
    if singletons not in SINGLETONS:
        raise CorefError(f"singletons must be keep or drop, not {singletons!r}.")
    pairings = []
    for key, response in pair_documents(keys, responses, warnings):
        scored = on_key_mentions(key, response, match) if only_key_mentions else response
        pairings.append(pair(key, scored, match, singletons == "drop", warnings))
    scored_responses = [pairing.response.document for pairing in pairings]
    if match != "exact" and _lacks_heads([*keys, *scored_responses] if match == "head" else keys):
        warnings.append("Some mentions come without a head. Their first word stands in for it.")
    return pairings


def on_key_mentions(key: Document, response: Document, match: str = "exact") -> Document:
    """The response without its mentions that match none of the key's, singletons included.

    A partial key says nothing about those, so they should not count as wrong.
    """
    if response.partition is None:
        return response
    pairing = pair(key, response, match, drops_singletons=False, warnings=[])
    numbered = zip(pairing.response.mentions, pairing.numbers, strict=True)
    matched = {mention.id for mention, number in numbered if number >= 0}
    entities = (tuple(id for id in ids if id in matched) for ids in response.partition.entities)
    return response.with_mentions(
        (mention for mention in response.mentions if mention.id in matched),
        Partition(tuple(filter(None, entities))),
    )


def _lacks_heads(documents: Iterable[Document]) -> bool:
    return any(m.head is None and m.end - m.start > 1 for d in documents for m in d.mentions)


def pair(
    key: Document, response: Document, match: str, drops_singletons: bool, warnings: list[str]
) -> Pairing:
    """One document's pairing: its tokens aligned and its mentions matched."""
    if key.partition is None:
        warnings.append(f"{key.id}: the key has no entities.")
    same_tokens = key.words == response.words and key.empty_nodes == response.empty_nodes
    covers = None if same_tokens else align_tokens(key, response, warnings)
    if match == "head":
        response = with_key_heads(key, response, covers)
    ours, theirs = Side.of(key, drops_singletons), Side.of(response, drops_singletons)
    if same_tokens and match == "exact" and not key.empty_nodes:
        free = {mention.spans: place for place, mention in enumerate(ours.mentions)}
        numbers = [free.pop(m.spans, -1 - place) for place, m in enumerate(theirs.mentions)]
    else:
        matched = match_mentions(_extents(ours, key, None), _extents(theirs, key, covers), match)
        numbers = [matched.get(place, -1 - place) for place in range(len(theirs.mentions))]
    return Pairing(ours, theirs, numbers, covers, drops_singletons)


def _extents(side: Side, key: Document, covers: Sequence[Sequence[int]] | None) -> list[Extent]:
    owner, empty = side.document, side.document.empty_nodes
    extents = []
    for mention in side.mentions:
        own_head = head = mention.start if mention.head is None else mention.head
        tokens = frozenset(mention.positions)
        if covers is not None:
            tokens = frozenset(token for position in tokens for token in covers[position])
            head = covers[own_head][0] if covers[own_head] else min(tokens, default=-1)
        sentence = key.sentence_of(head) if head >= 0 else owner.sentence_of(own_head)
        attachments = owner.tokens[own_head].attachments if own_head in empty else ()
        extents.append(Extent(tokens, head, sentence, frozenset(attachments)))
    return extents
