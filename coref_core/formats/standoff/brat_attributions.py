"""Corrected speakers and addressees in brat.

A span of the type `Quotation` lies on a quotation's first token. A relation `CorrectedSpeaker` or
`CorrectedAddressee` leads from it to a mention.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from coref_core.data.document import Attribution, Document, Spans, span_id
from coref_core.formats.attributions import LABELS
from coref_core.formats.standoff.brat_lines import Line
from coref_core.formats.standoff.offsets import Ruler

QUOTATION = "Quotation"

_ROLES = {label: role for role, label in LABELS.items()}


def attribution_lines(lines: Sequence[Line]) -> list[Line]:
    """The relations, the spans that they lead from, and whatever else is said about those."""
    spans = {line.id for line in lines if line.offsets and line.label == QUOTATION}
    ids = {
        id
        for line in lines
        if _is_relation(line) and line.targets[0] in spans
        for id in (line.id, line.targets[0])
    }
    return [line for line in lines if not ids.isdisjoint((line.id, *line.targets))]


def _is_relation(line: Line) -> bool:
    return line.id[0] == "R" and line.label in _ROLES and len(line.targets) == 2


def attributions_in(
    lines: Sequence[Line], document: Document, ruler: Ruler, mentions: Mapping[str, Spans]
) -> Iterator[Attribution]:
    """Read the `attribution_lines`. `mentions` has the tokens of each of the file's spans."""
    offsets = {line.id: ruler.index(line.offsets[0][0]) for line in lines if line.offsets}
    for line in filter(_is_relation, lines):
        quotation, mention = line.targets
        if quotation in offsets and mention in mentions:
            start = bisect_right(document.tokens, offsets[quotation], key=lambda token: token.end)
            start = min(start, len(document.tokens) - 1)
            yield Attribution(start, _ROLES[line.label], span_id(mentions[mention]))
