"""Who appears with whom, and who speaks to whom."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

import networkx as nx

from coref_core.data.display import for_xml
from coref_core.data.document import Span
from coref_core.entities.cast import Cast

APPEARS, SPEAKS = LINKS = ("appears", "speaks")

_LEAST_CERTAINTY = 0.5


def passages(cast: Cast, entities: Collection[int], link: str) -> dict[tuple[int, int], list[Span]]:
    """For two entities, the sentences that mention both, or what the first says to the second."""
    found: dict[tuple[int, int], list[Span]] = defaultdict(list)
    if link == SPEAKS:
        for quotation in cast.quotations:
            voices = (v for v in (quotation.speaker, quotation.addressee) if v)
            likely = (
                v for v in voices if v.probability is None or v.probability >= _LEAST_CERTAINTY
            )
            ends = [voice.entity for voice in likely if voice.entity]
            if len(set(ends).intersection(entities)) == 2:
                found[ends[0], ends[1]].append((quotation.start, quotation.end))
        return found
    present: dict[int, set[int]] = defaultdict(set)
    for entity in entities:
        for start in cast.starts_of(entity).tolist():
            present[cast.source.sentence_of(start)].add(entity)
    for sentence in sorted(present):
        for pair in combinations(sorted(present[sentence]), 2):
            found[pair].append(cast.source.sentences[sentence])
    return found


def network_of(cast: Cast, entities: Sequence[int], link: str) -> nx.Graph:
    """The graph of these entities. An edge's weight is the number of its passages.

    It is directed for speech.
    """
    graph = nx.DiGraph() if link == SPEAKS else nx.Graph()
    for number in entities:
        graph.add_node(
            number,
            label=for_xml(cast.profiles[number].label),
            type=for_xml(cast.type_of(number)),
            mentions=len(cast.profiles[number].ids),
            document=for_xml(cast.source.id),
        )
    for pair, spans in passages(cast, set(entities), link).items():
        graph.add_edge(*pair, weight=len(spans))
    return graph


def as_gexf(casts: Iterable[Cast], link: str) -> bytes:
    """The network of every entity that has two mentions and a name or a description, as GEXF."""
    graphs = [network_of(cast, cast.leading(len(cast.profiles)), link) for cast in casts]
    prefixes = [f"{number}:" for number in range(1, len(graphs) + 1)]
    graph = graphs[0] if len(graphs) == 1 else nx.union_all(graphs, rename=prefixes)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', *nx.generate_gexf(graph), ""]
    # networkx always names the graph, which the schema of GEXF 1.2 does not allow.
    return re.sub(r'(<graph [^<>]*?) name=""', r"\1", "\n".join(lines), count=1).encode()
