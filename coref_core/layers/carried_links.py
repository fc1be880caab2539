"""A file's links in a layer that was stored without any: they follow its mentions and entities."""

from collections.abc import Iterator, Mapping, Sequence

from coref_core.data.document import Document, Link, Partition, Spans


def carried(
    source: Document, spans: Mapping[str, Spans], entities: Mapping[str, Sequence[str]]
) -> Iterator[Link]:
    """`spans` are the layer's mentions, and `entities` its entities by their ids in the file."""
    by_spans, read = {own: id for id, own in spans.items()}, {m.spans for m in source.mentions}
    partition = source.partition or Partition(())
    # CoNLL-U links entities, and other formats mentions.
    names = partition.names if source.source and source.source.format == "conllu" else ()

    def successor(id: str) -> str | None:
        resized = id if id in spans and spans[id] not in read else None
        return by_spans.get(source.mention(id).spans, resized)

    def entity_now(id: str) -> Sequence[str]:
        return entities.get(names[partition.entity_of[id]], ()) if names else ()

    def source_now(id: str) -> str | None:
        here = [own for own in entity_now(id) if spans[own][0][0] == source.mention(id).start]
        return (
            successor(id) if successor(id) in here or not here else min(here, key=spans.__getitem__)
        )

    def target_now(id: str) -> str | None:
        if not names or successor(id) in entity_now(id):
            return successor(id)
        start = source.mention(id).start
        if own := entity_now(id):
            return min(own, key=lambda other: (abs(spans[other][0][0] - start), spans[other]))
        return next(filter(None, map(successor, partition.entities[partition.entity_of[id]])), None)

    for link in source.links:
        if id := source_now(link.source):
            targets = filter(None, map(target_now, link.targets))
            yield Link(link.kind, id, tuple(own for own in targets if own != id), link.label)
