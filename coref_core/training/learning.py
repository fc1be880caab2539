"""One course of training as a user asks for it: fit or adapt, then compare with an old model."""

from collections.abc import Sequence
from dataclasses import dataclass

from coref_core import training
from coref_core.data.display import counted
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.lang.telling import language_of
from coref_core.language.encoder.loading import UNTUNED, encoder_obstacle
from coref_core.scorers.genre import is_fiction
from coref_core.scorers.model import AUTO, LIGHTER, MULTILINGUAL, Model, load_model
from coref_core.support.job import Job
from coref_core.training import texts
from coref_core.training.held_back import held_back_scores
from coref_core.training.multilingual.fitting import Tuning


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
    tuning: Tuning | None = None,
) -> Learnt:
    """Adapt `base`, or else fit a model of some `kind`: by default the best that can be had."""
    documents = texts.annotated(documents)
    english, notes = texts.is_english(documents), []
    has_trees = all(any(token.syntax for token in document.tokens) for document in documents)
    if base == AUTO or (base is None and (tuning or not (english or has_trees or kind))):
        base = _suited_to(documents) if english and not tuning else MULTILINGUAL
        notes.append(f"The model is adapted from {base}.")
    if base and kind not in (None, "neural"):
        raise CorefError(f"An adapted model is of the kind neural, so it cannot be {kind}.")
    old_name = base or "general"
    old = load_model(old_name)
    if bare := [document.id for document in held_back if not document.partition]:
        raise CorefError(f"{bare[0]} has no entities, so it cannot be tested on.")
    if english and not old.network:
        documents, held_back = (_in_english(part, notes) for part in (documents, held_back))
    elif old.own_syntax or not base:
        texts.foreign_texts(held_back, job)  # Fail before long work, not after it.
    if english and not base:
        # The old model's encoder has adapters and the new one's has none, so either may be missing.
        if held_back and encoder_obstacle(job, old.recipe):
            old_name = LIGHTER[old_name]
            old = load_model(old_name)
        if kind is None and (obstacle := encoder_obstacle(job, UNTUNED)):
            kind = "boosted"
            notes.append(f"The model is of the kind boosted, because {obstacle}.")

    if base:
        model = training.adapt(old, documents, job, tuning)
    else:
        model = training.train(documents, kind or "neural", job)
    if not held_back:
        return Learnt(model, old_name, None, None, tuple(notes))
    compared = [model, old] if old.own_syntax == model.own_syntax else [model]
    after, *before = held_back_scores(compared, held_back, model.singletons, job)
    return Learnt(model, old_name, before[0] if before else None, after, tuple(notes))


def _suited_to(documents: Sequence[Document]) -> str:
    """The shipped model that would serve most of these English documents."""
    return "fiction" if 2 * sum(map(is_fiction, documents)) > len(documents) else "general"


def _in_english(documents: Sequence[Document], notes: list[str]) -> list[Document]:
    """The documents that an English model can read. The others get a note."""
    others = [document for document in documents if not language_of(document).has_parser]
    if others:
        notes.append(
            f"Left out, as they are not English: {counted(len(others), 'document')}, such as "
            f"{others[0].id}. The model {MULTILINGUAL} can learn several languages at once."
        )
    return [document for document in documents if language_of(document).has_parser]
