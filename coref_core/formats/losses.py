"""Fitting a document to a simpler format, and saying what did not fit."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from coref_core.document import Document, Span


def note_loss(warnings: list[str], document: Document, what: str, lost: Iterable[str]) -> None:
    quoted = [f"“{text}”" for text in lost]
    if quoted:
        more = f" and {len(quoted) - 10} more" if len(quoted) > 10 else ""
        warnings.append(f"{document.id}: {what}: {', '.join(quoted[:10])}{more}.")


def note_crossing(warnings: list[str], document: Document, spans: Iterable[Span]) -> None:
    what = "brackets cannot hold crossing mentions of one entity. Left out"
    note_loss(warnings, document, what, map(document._span_text, spans))


def note_scores(warnings: list[str], document: Document) -> None:
    if document.scores or document.must_link or document.cannot_link:
        warnings.append(f"{document.id}: only JSON lines holds pair scores and constraints.")


def flatten(document: Document, warnings: list[str]) -> Document:
    """Drop empty nodes and close the gaps in discontinuous mentions. Ids stay."""
    empty = sum(token.empty for token in document.tokens)
    gapped = [mention for mention in document.mentions if len(mention.spans) > 1]
    if not empty and not gapped:
        return document
    if empty:
        warnings.append(f"{document.id}: the format holds no empty nodes. {empty} left out.")
    what = "the format holds no discontinuous mentions. Written with their gaps filled"
    note_loss(warnings, document, what, map(document.text_of, gapped))

    shifted = [0, *accumulate(int(not token.empty) for token in document.tokens)]
    kept, lost = {}, []
    for mention in document.mentions:
        span = shifted[mention.start], shifted[mention.end]
        if span[0] == span[1] or span in kept:
            lost.append(mention)
        else:
            kept[span] = replace(mention, spans=(span,), head=None)
    what = "mentions left out, as they have no words of their own"
    note_loss(warnings, document, what, map(document.text_of, lost))

    ids = {mention.id for mention in kept.values()}
    partition = document.partition
    if partition:
        entities = (tuple(id for id in entity if id in ids) for entity in partition.entities)
        partition = replace(partition, entities=tuple(entities))
    return replace(
        document,
        tokens=tuple(token for token in document.tokens if not token.empty),
        sentence_starts=tuple(sorted({shifted[start] for start in document.sentence_starts})),
        mentions=tuple(kept.values()),
        partition=partition,
    )
