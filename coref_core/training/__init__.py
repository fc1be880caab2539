"""Fitting a model to an annotated corpus, or adapting one to it."""

from collections.abc import Sequence

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.scorers.model import Model
from coref_core.support.job import Job
from coref_core.training import classic, texts
from coref_core.training.multilingual.fitting import Tuning, adapted
from coref_core.training.neural.fitting import fit_neural

KINDS = ("neural", *classic.KINDS)


def train(documents: Sequence[Document], kind: str, job: Job) -> Model:
    if kind not in KINDS:
        raise CorefError(f"There is no kind of model {kind!r}. Choose from {', '.join(KINDS)}.")
    if kind == "neural":
        return fit_neural(documents, None, job)
    return classic.fit(classic.prepare(documents, job), kind, job)


def adapt(
    base: Model, documents: Sequence[Document], job: Job, tuning: Tuning | None = None
) -> Model:
    """Go on training a neural model. The result follows the conventions of `documents`."""
    if base.network:
        return adapted(base, texts.annotated(documents), job, tuning)
    if tuning:
        raise CorefError("Only the encoder of the model multilingual, or of one from it, is tuned.")
    return fit_neural(documents, base, job)
