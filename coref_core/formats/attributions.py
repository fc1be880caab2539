"""Corrected speakers and addressees, as the readers and writers that hold them need them."""

from collections.abc import Iterable
from dataclasses import replace

from coref_core.data.document import ADDRESSEE, SPEAKER, Attribution, Document

LABELS = {SPEAKER: "CorrectedSpeaker", ADDRESSEE: "CorrectedAddressee"}
"""What CoNLL-U and brat call each role."""


def with_attributions(document: Document, found: Iterable[Attribution]) -> Document:
    """Add a file's attributions, each on its entity's first mention, as a layer gives them.

    Of two for one role in one quotation, the later counts.
    """
    partition, mentions = document.partition, {}
    for attribution in found:
        id = attribution.mention
        if partition and id in partition.entity_of:
            id = partition.entities[partition.entity_of[id]][0]
        mentions[attribution.start, attribution.role] = id
    attributions = sorted(Attribution(*key, id) for key, id in mentions.items())
    return replace(document, attributions=tuple(attributions)) if attributions else document
