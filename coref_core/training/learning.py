"""One course of training as a user asks for it: fit or adapt, then compare with an old model."""

from collections.abc import Sequence
from dataclasses import dataclass

from coref_core import training
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.language.encoder.loading import encoder_obstacle
from coref_core.scorers.model import LIGHTER, Model, load_model
from coref_core.support.job import Job
from coref_core.training import texts
from coref_core.training.held_back import held_back_scores


@dataclass(frozen=True)
class Learnt:
    """A new model, with its scores and the old one's on the held-back documents.

    `before` is None without held-back documents, or if no old model could read them.
    """

    model: Model
    compared_with: str
    before: dict[str, float] | None
    after: dict[str, float] | None
    notes: tuple[str, ...]


def learn(
    documents: Sequence[Document],
    held_back: Sequence[Document],
    job: Job,
    *,
    base: str | None = None,
    kind: str | None = None,
) -> Learnt:
    """Adapt `base`, or else fit a model of some `kind`: by default the best that can be had."""
    if base and kind not in (None, "neural"):
        raise CorefError(f"An adapted model is of the kind neural, so it cannot be {kind}.")
    old_name, notes = base or "general", []
    old = load_model(old_name)
    documents = texts.annotated(documents)
    english = texts.is_english(documents)
    if bare := [document.id for document in held_back if not document.partition]:
        raise CorefError(f"{bare[0]} has no entities, so it cannot be tested on.")
    if not english:
        texts.foreign_texts(held_back, job)  # Fail before long work, not after it.
    elif not base and (held_back or kind is None) and (obstacle := encoder_obstacle(job)):
        old_name = LIGHTER[old_name]
        old = load_model(old_name)
        if kind is None:
            kind = "boosted"
            notes.append(f"The model is of the kind boosted, because {obstacle}.")

    if base:
        model = training.adapt(old, documents, job)
    else:
        model = training.train(documents, kind or "neural", job)
    if not held_back:
        return Learnt(model, old_name, None, None, tuple(notes))
    compared = [model, old] if old.own_syntax == model.own_syntax else [model]
    after, *before = held_back_scores(compared, held_back, model.singletons, job)
    return Learnt(model, old_name, before[0] if before else None, after, tuple(notes))
