"""Fitting the networks that detect mentions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from coref_core.data.graph import Flags
from coref_core.scorers.detector import Detection, choose
from coref_core.scorers.neural import spans
from coref_core.scorers.neural.spans import NeuralDetector, Spans
from coref_core.scorers.neural.states import Scale
from coref_core.scorers.neural.tape import Array, Tape, Value
from coref_core.scorers.span_features import Candidates, find_candidates
from coref_core.support.job import Job
from coref_core.training.neural.descent import Schedule, descend, initial
from coref_core.training.texts import FOLDS, TrainingText, fold_progress

FRESH = Schedule(epochs=8, rate=3e-3, decay=0.7, least_steps=200)
ADAPTED = Schedule(epochs=5, rate=2e-3, decay=0.1, least_steps=120)
_SPANS_A_STEP = 500
# Where a corpus marks no singletons, the pair model has the last word, so recall matters more.
_THRESHOLDS = {True: 0.4, False: 0.08}


@dataclass(frozen=True, eq=False)
class _Marked:
    """A text's candidate spans, with whether each is a mention."""

    text: TrainingText
    found: Candidates
    spans: Spans
    targets: Flags

    @classmethod
    def of(cls, text: TrainingText) -> Self | None:
        found = find_candidates(text.parse, generous=True)
        gold = {mention.spans[0] for mention in text.parse.document.mentions}
        targets = [
            span in gold for span in zip(found.start.tolist(), found.end.tolist(), strict=True)
        ]
        return cls(text, found, Spans.of(found), np.array(targets)) if targets else None


def fit_detector(
    texts: Sequence[TrainingText],
    scale: Scale | None,
    singletons: bool,
    base: NeuralDetector | None,
    job: Job,
) -> tuple[NeuralDetector, list[Detection]]:
    """A network for each fold, and what each finds in the texts that it did not learn from."""
    marked = []
    for done, text in enumerate(texts):
        job.checkpoint("Describing spans", done / len(texts))
        marked.append(_Marked.of(text))

    def loss(tape: Tape, item: tuple[_Marked, slice], _: object) -> tuple[Value, Array]:
        example, rows = item
        output = spans.log_odds(tape, example.spans.part(rows, example.text.encoding, scale))
        return output, expit(output.data[:, 0]) - example.targets[rows]

    items = [
        (example, slice(start, start + _SPANS_A_STEP))
        for example in marked
        if example
        for start in range(0, len(example.targets), _SPANS_A_STEP)
    ]
    networks = tuple(
        descend(
            base.networks[fold % len(base.networks)]
            if base
            else initial(spans.shapes(scale is not None), fold),
            [item for item in items if item[0].text.fold != fold] or items,
            loss,
            ADAPTED if base else FRESH,
            fold,
            fold_progress(job, "Learning to find mentions", fold),
            lambda item: len(item[0].targets[item[1]]) / _SPANS_A_STEP,
        )
        for fold in range(FOLDS)
    )
    threshold = _THRESHOLDS[singletons]

    def detection(example: _Marked | None) -> Detection:
        if example is None:
            return Detection((), np.zeros(0))
        unseen = NeuralDetector((networks[example.text.fold],), scale, threshold)
        return choose(
            example.found, unseen.probabilities(example.spans, example.text.encoding), threshold
        )

    return NeuralDetector(networks, scale, threshold), list(map(detection, marked))
