"""Adapting the multilingual model: its heads alone, or with torch its encoder too."""

import hashlib
import importlib.util
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.lang.telling import language_of
from coref_core.language.encoder.loading import Encoder, load_encoder
from coref_core.language.encoder.multilingual import states_of
from coref_core.language.encoder.pieces import Window, windows_of
from coref_core.language.encoder.pretrained import WEIGHTS, XLM_ROBERTA
from coref_core.scorers.model import Model, multilingual_model
from coref_core.scorers.multilingual.network import OTHER, Convention, Network
from coref_core.scorers.neural.states import stored
from coref_core.scorers.neural.tape import Array, Weights
from coref_core.support.job import Job
from coref_core.training import texts
from coref_core.training.multilingual.checkpoints import Checkpoint, Checkpoints
from coref_core.training.multilingual.course import WINDOWS_A_STEP, Corpus, Plan, descend
from coref_core.training.multilingual.losses import AnnotatedText

# Without singletons, a span that is no mention mostly stays unlinked, and is dropped then.
_LEAST_CONFIDENCE = {True: 0.3, False: 0.1}
_PASSES, _LEAST_STEPS = 8, 30
_HEADS_RATE, _ADAPTERS_RATE = 4e-4, 3e-4
# At the full rate, a few documents in a language that the model knows make it worse.
_PACE_WHEN_FAMILIAR = 0.3
_SECONDS_BETWEEN_CHECKPOINTS = 60


class Tuning(NamedTuple):
    """A request to tune the encoder, with checkpoints in `folder`. `steps` are optional."""

    folder: Path
    steps: int | None = None


def require_torch() -> None:
    if importlib.util.find_spec("torch") is None:
        raise CorefError(
            'Tuning the encoder needs torch. Install it with: pip install "corefscope[train]"'
        )


def adapted(base: Model, documents: Sequence[Document], job: Job, tuning: Tuning | None) -> Model:
    """The model after learning from `documents`, whose languages and conventions it then has."""
    assert base.network
    by_language: dict[str, list[Document]] = {}
    for document in documents:
        by_language.setdefault(language_of(document).code, []).append(document)
    conventions = {
        code: _convention_of(own, base.network.convention(code))
        for code, own in by_language.items()
    }

    encoder = load_encoder(job, base.network.recipe)
    ready = {
        c: annotated_texts(own, conventions[c].corpora, encoder, job)
        for c, own in by_language.items()
    }
    windows = {code: sum(len(text.windows) for text in own) for code, own in ready.items()}
    pace = _PACE_WHEN_FAMILIAR if conventions.items() <= base.network.conventions.items() else 1
    conventions[OTHER] = conventions[max(windows, key=windows.__getitem__)]
    steps = max(math.ceil(_PASSES * sum(windows.values()) / WINDOWS_A_STEP), _LEAST_STEPS)
    plan = Plan((tuning and tuning.steps) or steps, pace * _HEADS_RATE, pace * _ADAPTERS_RATE)
    course = [Corpus(ready[code], windows[code]) for code in ready]
    if tuning:
        network = tuned(base.network, course, plan, tuning.folder, job)
    else:
        network = _with_new_heads(base.network, course, plan, encoder, job)
    about = texts.summary(documents) | {"kind": "multilingual", "adapted": True}
    return multilingual_model(replace(network, conventions=conventions), base.defaults, about)


def _convention_of(documents: Sequence[Document], old: Convention) -> Convention:
    singletons = texts.marks_singletons(documents)
    if singletons == old.singletons:
        return old
    return old._replace(singletons=singletons, least_confidence=_LEAST_CONFIDENCE[singletons])


def annotated_texts(
    documents: Sequence[Document], corpora: Sequence[float], encoder: Encoder, job: Job
) -> list[AnnotatedText]:
    ready: list[AnnotatedText] = []
    for document in documents:
        job.checkpoint("Reading the corpus", len(ready) / len(documents))
        windows = windows_of(document, encoder.tokenizer)
        ready.append(AnnotatedText(document, windows, corpora))
    return ready


class _FixedEncoder:
    """An encoder that does not learn, so it reads each window once."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._read = encoder, dict[int, np.ndarray]()

    def read(self, window: Window) -> Array:
        if id(window) not in self._read:
            self._read[id(window)] = states_of(self._encoder, window).astype(np.float16)
        return self._read[id(window)].astype(np.float32)

    def receive(self, gradient: Array) -> None:
        pass

    def step(self, rate: float) -> None:
        pass


def _with_new_heads(
    start: Network, corpora: Sequence[Corpus], plan: Plan, encoder: Encoder, job: Job
) -> Network:
    heads = start.heads
    for progress in descend(heads, start.scale, _FixedEncoder(encoder), corpora, plan, 0):
        job.checkpoint("Learning mentions and antecedents", progress.steps / plan.steps)
        heads = progress.heads
    return replace(start, heads=_rounded(heads))


def tuned(start: Network, corpora: Sequence[Corpus], plan: Plan, folder: Path, job: Job) -> Network:
    """The network with new heads and adapters. The same course resumes from its last checkpoint."""
    require_torch()
    from safetensors import safe_open

    from coref_core.training.torch_encoder import TorchReader

    checkpoints = Checkpoints(folder, _fingerprint(start, corpora, plan))
    resumed = checkpoints.last() or Checkpoint(0, start.heads, start.adapters)
    vocabulary = load_encoder(job, start.recipe).vocabulary
    with safe_open(XLM_ROBERTA.files()[WEIGHTS], "np") as weights:
        encoder = TorchReader(weights.get_tensor, vocabulary, resumed.adapters, folder)
    step = f"Tuning the encoder on the {'GPU' if encoder.device.type == 'cuda' else 'CPU'}"
    tenth = math.ceil(plan.steps / 10)
    heads, saved = resumed.heads, -math.inf
    for done, heads in descend(resumed.heads, start.scale, encoder, corpora, plan, resumed.steps):
        if time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS or done == plan.steps:
            checkpoints.save(Checkpoint(done, heads, encoder.adapters))
            saved = time.monotonic()
        reached = max((done - 1) // tenth * tenth, resumed.steps)
        job.checkpoint(f"{step}, from step {reached:,} of {plan.steps:,}", done / plan.steps)
    return replace(start, heads=_rounded(heads), adapters=_rounded(encoder.adapters))


def _rounded(weights: Weights) -> Weights:
    return {name: stored(array) for name, array in weights.items()}


def _fingerprint(start: Network, corpora: Sequence[Corpus], plan: Plan) -> str:
    """Equal for two runs of one course."""
    digest = hashlib.sha256(repr((plan, [corpus.share for corpus in corpora])).encode())
    for array in start.parts()[1].values():
        digest.update(array.tobytes())
    for text in (text for corpus in corpora for text in corpus.texts):
        digest.update(text.document.text_digest.encode())
        digest.update(text.spans.tobytes() + text.entities.tobytes())
    return digest.hexdigest()
