"""The mention detector: a linear model over words, then trees over its verdicts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from coref_core.data.document import Mention, Span, reading_order, span_id
from coref_core.data.graph import Floats
from coref_core.language.encoder.encoding import Encoding
from coref_core.language.names.forms import standalone_names
from coref_core.language.parse import Parse
from coref_core.language.phrases import head_of
from coref_core.language.speech.labels import CAPITALS, labelled_turns
from coref_core.language.speech.vocatives import unmarked_calls
from coref_core.scorers.span_features import (
    Candidates,
    context_features,
    find_candidates,
    word_features,
)
from coref_core.scorers.trees import Trees
from coref_core.support.disk_cache import Arrays
from coref_core.support.job import Job

_EVEN_ODDS = 0.5


@dataclass(frozen=True, eq=False)
class Detection:
    """The mentions that were found, in reading order, with the probability of each."""

    mentions: tuple[Mention, ...]
    confidence: Floats

    @classmethod
    def of(cls, confidences: Mapping[Mention, float]) -> Self:
        mentions = tuple(sorted(confidences, key=reading_order))
        return cls(mentions, np.array([confidences[mention] for mention in mentions]))

    @property
    def unsure(self) -> frozenset[int]:
        """The places of those that are more likely no mention."""
        return frozenset(np.flatnonzero(self.confidence < _EVEN_ODDS).tolist())

    def with_labels(self, parse: Parse) -> Self:
        """With the names that label a chat's turns or head an e-mail, which few corpora mark.

        Mere capitals in a file of tokens are left to the detector.
        """
        turns = (turn for turn in labelled_turns(parse) if turn.source != CAPITALS)
        labels = {span for turn in turns for span in (*turn.signed, *turn.addressed)}
        if not labels:
            return self
        in_a_label = {token for span in labels for token in range(*span)}
        found = {
            mention: confidence
            for mention, confidence in zip(self.mentions, self.confidence.tolist(), strict=True)
            if in_a_label.isdisjoint((mention.start, mention.end - 1))
        }
        found |= {detected_mention(start, end, end - 1): 1.0 for start, end in labels}
        return self.of(found)

    def with_names(self, parse: Parse) -> Self:
        """With each name at even odds or better. Corpora without singletons leave many out."""
        found = dict(zip(self.mentions, self.confidence.tolist(), strict=True))
        by_head = {mention.head: mention for mention in self.mentions}
        edges = {edge for mention in self.mentions for edge in (mention.start, mention.end)}
        for start, end in {*standalone_names(parse), *unmarked_calls(parse)}:
            head = head_of(parse, range(start, end))
            mention = next((by_head[at] for at in range(start, end) if at in by_head), None)
            if parse.dep[head] == "appos" and (whole := by_head.get(parse.parent[head])):
                mention = mention or (whole if whole.end >= end else None)
            if mention:
                found[mention] = max(found[mention], _EVEN_ODDS)
            elif edges.isdisjoint(range(start + 1, end)):
                found[detected_mention(start, end, head)] = _EVEN_ODDS
        return self.of(found)

    def as_arrays(self) -> Arrays:
        spans = np.array([(m.start, m.end, m.head) for m in self.mentions], dtype=np.int64)
        return {"spans": spans, "confidence": self.confidence}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        mentions = tuple(detected_mention(*row) for row in arrays["spans"].tolist())
        return cls(mentions, np.array(arrays["confidence"]))


def detected_mention(start: int, end: int, head: int) -> Mention:
    spans = ((start, end),)
    return Mention(span_id(spans), spans, head=head)


@dataclass(frozen=True, eq=False)
class Detector:
    """The mention detector of the models without a network."""

    weights: Floats
    trees: Trees
    threshold: float

    def detect(self, parse: Parse, job: Job, encoding: Encoding | None = None) -> Detection:
        job.checkpoint("Finding mentions", 0)
        candidates = find_candidates(parse)
        if not len(candidates.head):
            return Detection((), np.zeros(0))
        job.checkpoint("Finding mentions", 0.5)
        features = context_features(candidates, word_features(candidates) @ self.weights)
        return choose(candidates, self.trees.probabilities(features), self.threshold)


def choose(candidates: Candidates, probabilities: Floats, threshold: float) -> Detection:
    """The likeliest cut of each phrase, best first, so that no two mentions cross."""
    likely = np.flatnonzero(probabilities >= threshold)
    likely = likely[np.argsort(-probabilities[likely], kind="stable")]
    spans = list(
        zip(candidates.start[likely].tolist(), candidates.end[likely].tolist(), strict=True)
    )
    return Detection.of(
        {
            detected_mention(*spans[rank], int(candidates.head[likely[rank]])): probabilities[
                likely[rank]
            ]
            for rank in uncrossed(spans, candidates.slot[likely].tolist())
        }
    )


def uncrossed(spans: Sequence[Span], slots: Sequence[int] = ()) -> Iterator[int]:
    """The places of the spans to keep: none crosses an earlier kept one, or shares its slot."""
    taken: set[int] = set()
    covering: dict[int, list[Span]] = {}
    for place, (start, end) in enumerate(spans):
        slot = slots[place] if slots else place
        crosses = any(
            a < start < b < end or start < a < end < b
            for edge in (start, end - 1)
            for a, b in covering.get(edge, ())
        )
        if not crosses and slot not in taken:
            taken.add(slot)
            for token in range(start, end):
                covering.setdefault(token, []).append((start, end))
            yield place
