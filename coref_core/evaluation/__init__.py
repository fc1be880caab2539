"""Scoring a response against a key."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from coref_core.document import Document, Mention
from coref_core.errors import CorefError
from coref_core.evaluation.alignment import align_tokens, pair_documents
from coref_core.evaluation.matching import MATCHES, Extent, match_mentions
from coref_core.evaluation.metrics import Counts, count
from coref_core.graph import Floats

METRIC_LABELS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "b3": "B-cubed",
    "ceaf_m": "CEAF-m",
    "ceaf_e": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}


@dataclass(frozen=True, kw_only=True)
class Metric:
    """Fractions from 0 to 1."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True, kw_only=True)
class Scores:
    """`metrics` holds mentions, muc, b3, ceaf_m, ceaf_e, blanc and lea."""

    metrics: Mapping[str, Metric]
    warnings: tuple[str, ...] = ()

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B-cubed and CEAF-e."""
        return sum(self.metrics[name].f1 for name in ("muc", "b3", "ceaf_e")) / 3


def score(
    key: Document | Iterable[Document],
    response: Document | Iterable[Document],
    *,
    match: str = "exact",
    singletons: str = "keep",
) -> Scores:
    """Score the entities of `response` against those of `key`, over all their documents.

    `match` is `exact`, `head` or `partial`; `singletons` is `keep` or `drop`.
    """
    if match not in MATCHES:
        raise CorefError(f"match must be one of {', '.join(MATCHES)}, not {match!r}.")
    if singletons not in ("keep", "drop"):
        raise CorefError(f"singletons must be keep or drop, not {singletons!r}.")
    keys, responses = ([s] if isinstance(s, Document) else list(s) for s in (key, response))
    warnings: list[str] = []
    pairs = pair_documents(keys, responses, warnings)
    counts = [_count(*pair, match, singletons == "drop", warnings) for pair in pairs]
    if match != "exact":
        needed = keys + responses if match == "head" else keys
        if any(m.head is None and m.end - m.start > 1 for d in needed for m in d.mentions):
            warnings.append("Some mentions come without a head. Their first word stands in for it.")
    return scores_from(counts, warnings)


def scores_from(documents: Iterable[Counts], warnings: Iterable[str] = ()) -> Scores:
    totals = count([], [])
    for counts in documents:
        for name, values in counts.items():
            totals[name] += values
    if not totals["muc"][1] and not totals["muc"][3]:
        warnings = [*warnings, "MUC is 0 because it counts links, and neither side has any."]
    metrics = {
        name: _blanc(totals) if name == "blanc" else _metric(totals[name]) for name in METRIC_LABELS
    }
    return Scores(metrics=metrics, warnings=tuple(warnings))


def _count(
    key: Document, response: Document, match: str, drop_singletons: bool, warnings: list[str]
) -> Counts:
    if key.partition is None:
        warnings.append(f"{key.id}: the key has no entities.")
    covers = align_tokens(key, response, warnings)
    key_entities = _entities(key, drop_singletons)
    response_entities = _entities(response, drop_singletons)
    same = [[position] for position in range(len(key.tokens))]
    matched = match_mentions(
        [_extent(mention, key, key, same) for entity in key_entities for mention in entity],
        [
            _extent(mention, response, key, covers)
            for entity in response_entities
            for mention in entity
        ],
        match,
    )
    numbered: list[list[Hashable]] = [
        [matched.get(place, -1 - place) for place in places]
        for places in _places(response_entities)
    ]
    return count(_places(key_entities), numbered)


def _entities(document: Document, drop_singletons: bool) -> list[list[Mention]]:
    entities = document.partition.entities if document.partition else ()
    return [list(map(document.mention, ids)) for ids in entities if len(ids) > drop_singletons]


def _places(entities: Sequence[Sequence[Mention]]) -> list[range]:
    ends = np.cumsum([len(entity) for entity in entities], dtype=int).tolist()
    return [range(end - len(entity), end) for entity, end in zip(entities, ends, strict=True)]


def _extent(
    mention: Mention, owner: Document, key: Document, covers: Sequence[Sequence[int]]
) -> Extent:
    tokens = frozenset(token for position in mention.positions for token in covers[position])
    own_head = mention.start if mention.head is None else mention.head
    head = covers[own_head][0] if covers[own_head] else min(tokens, default=-1)
    sentence = key._sentence_of(head) if head >= 0 else owner._sentence_of(own_head)
    return Extent(tokens, head, sentence, frozenset(owner.tokens[own_head]._attachments))


def _metric(counts: Floats) -> Metric:
    recall = float(counts[0] / counts[1]) if counts[1] else 0.0
    precision = float(counts[2] / counts[3]) if counts[3] else 0.0
    f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
    return Metric(recall=recall, precision=precision, f1=f1)


def _blanc(totals: Counts) -> Metric:
    """The mean over links and non-links, leaving out a kind that the key has none of."""
    parts = [_metric(totals[kind]) for kind in ("links", "non_links") if totals[kind][1]]
    recall, precision, f1 = (
        sum(getattr(part, name) for part in parts) / max(1, len(parts))
        for name in ("recall", "precision", "f1")
    )
    return Metric(recall=recall, precision=precision, f1=f1)
