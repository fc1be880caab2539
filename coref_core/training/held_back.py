"""Scores on documents that were held back from training."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.evaluation import score
from coref_core.formats.losses import flatten
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.scorers.model import Model
from coref_core.scorers.trained import ModelScorer
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_core.training.excerpts import parts
from coref_core.training.texts import annotated

HELD_BACK_EVERY = 5
MODES = {"detect": "detected", "given": "given"}


def hold_back(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Documents to learn from, and every fifth to test on. A single one is cut into five."""
    units = annotated(documents)
    if len(units) == 1:
        units = [p for p in parts(flatten(units[0], []), HELD_BACK_EVERY) if p.partition]
    if len(units) < 2:
        raise CorefError("There is too little annotated text to hold any of it back for a test.")
    held = set(
        range(len(units) - 1, -1, -HELD_BACK_EVERY)[: round(len(units) / HELD_BACK_EVERY) or 1]
    )
    return (
        [unit for place, unit in enumerate(units) if place not in held],
        [units[place] for place in sorted(held)],
    )


def held_back_scores(
    models: Iterable[Model], documents: Sequence[Document], singletons: bool, job: Job
) -> list[dict[str, float]]:
    """Each model's CoNLL F1 with `detected` and with `given` mentions, as a share."""
    models, quiet = list(models), replace(job, on_progress=None)
    found: list[dict[str, list[Document]]] = [{mode: [] for mode in MODES} for _ in models]
    for done, document in enumerate(documents):
        job.checkpoint("Scoring the held-back documents", done / len(documents))
        cache, plain = StageCache(), replace(document, scores=None, must_link=(), cannot_link=())
        for model, responses in zip(models, found, strict=True):
            for mode in MODES:
                scorer = ModelScorer(model, detects=mode == "detect")
                run = run_pipeline(plain, Settings(), cache, quiet, scorer=scorer)
                responses[mode].append(run.document())
    job.checkpoint("Scoring the held-back documents", 1)  # A stopped solver returns early.
    treatment = "keep" if singletons else "drop"
    return [
        {
            label: score(documents, by_mode[mode], singletons=treatment).conll
            for mode, label in MODES.items()
        }
        for by_mode in found
    ]
