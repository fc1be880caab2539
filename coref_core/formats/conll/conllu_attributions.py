"""Corrected speakers and addressees in MISC: `CorrectedSpeaker=e5` on a quotation's first token."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from coref_core.data.document import Attribution, Document, span_id
from coref_core.formats.attributions import LABELS, with_attributions
from coref_core.formats.base import Mark, marks_of
from coref_core.formats.conll.conllu_source import with_attribute
from coref_core.formats.conll.corefud import escape


def _entities_in(rows: Sequence[str]) -> dict[tuple[int, str], str]:
    """The entity id for each token and role, given the tokens' lines."""
    return {
        (start, role): unquote(found[1])
        for role, label in LABELS.items()
        for start, row in enumerate(rows)
        if label in row and (found := re.search(rf"[\s|]{label}=([^\s|]+)", row))
    }


def read_attributions(document: Document, rows: Sequence[str]) -> Document:
    """Add those on the tokens' lines. One that names no entity of the document gets a warning."""
    if not (entities := _entities_in(rows)):
        return document
    mentions = {mark.entity: span_id(mark.spans) for mark in marks_of(document)}
    found = (Attribution(*key, mentions[id]) for key, id in entities.items() if id in mentions)
    warnings = (
        f"{document.id}: {LABELS[role]}={id} at token {start} names no entity, and is left out."
        for (start, role), id in entities.items()
        if id not in mentions
    )
    return replace(with_attributions(document, found), warnings=(*document.warnings, *warnings))


def write_attributions(
    lines: list[str], rows: Sequence[int], document: Document, marks: Sequence[Mark]
) -> None:
    """Change the `lines` that differ from the document. `rows` has each token's line."""
    entity_of = {mark.spans: mark.entity for mark in marks}
    old = _entities_in([lines[row] for row in rows])
    new = {
        (told.start, told.role): entity_of[document.mention(told.mention).spans]
        for told in document.attributions
    }
    for (start, role), _ in sorted(old.items() ^ new.items()):
        entity = escape(new.get((start, role), ""))
        lines[rows[start]] = with_attribute(lines[rows[start]], LABELS[role], entity)
