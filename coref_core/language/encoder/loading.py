"""Loading an encoder from our cache, where it is first built from the pretrained files."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from coref_core.language.encoder.adapters import Array, graph_name, merged, shapes
from coref_core.language.encoder.pretrained import (
    ROBERTA,
    TOKENIZER,
    WEIGHTS,
    MissingEncoderError,
    Pretrained,
    failing_as,
)
from coref_core.language.spacy_model import CACHE_VARIABLE, cache_folder
from coref_core.support.files import write_atomically
from coref_core.support.job import Job

ENCODER_VARIABLE = ROBERTA.variable
SWITCHED_OFF = "none"

# Model files name the encoder, and depend on all of this. Another choice needs another name.
NAME = "roberta-base-8"
LAYERS = (4, 7)
# The heads that best told antecedents from other mentions in training documents.
HEADS = (
    *((0, 2), (0, 3), (0, 10), (1, 6), (2, 8), (3, 1)),
    *((4, 11), (5, 6), (6, 9), (6, 11), (7, 2), (7, 4)),
)
ADAPTERS = shapes(range(3, LAYERS[-1] + 1))

_RETRY_AFTER_SECONDS = 600
_lock = threading.Lock()
_attempts: dict[tuple[Path, str], tuple[float, Future[None]]] = {}


@dataclass(frozen=True, eq=False)
class EncoderRecipe:
    """How an encoder is made, and its `folder` in the cache.

    `build` turns the pretrained arrays, which it gets by name, into files: the one called `graph`
    last. A graph that takes vectors in place of ids has a `vocabulary` file.
    """

    pretrained: Pretrained
    folder: str
    graph: str
    build: Callable[[Callable[[str], Any]], Iterator[tuple[str, bytes]]]
    vocabulary: str | None = None

    @property
    def graph_path(self) -> Path:
        return cache_folder() / self.folder / self.graph


def english_recipe(adapters: Mapping[str, Array]) -> EncoderRecipe:
    """The English encoder with a model's adapters, of which it may have none."""
    graph = graph_name(adapters) if adapters else "encoder.onnx"

    def build(weight: Callable[[str], Any]) -> Iterator[tuple[str, bytes]]:
        from coref_core.language.encoder.onnx_graph import encoder_graph

        yield graph, encoder_graph(merged(weight, adapters), LAYERS, HEADS, is_tuned=bool(adapters))

    return EncoderRecipe(ROBERTA, NAME, graph, build)


UNTUNED = english_recipe({})


@dataclass(frozen=True, eq=False)
class Encoder:
    """The tokenizer, the ONNX Runtime session that runs the graph, and any `vocabulary` array."""

    tokenizer: Any
    session: Any
    vocabulary: Any = None


def load_encoder(job: Job, recipe: EncoderRecipe) -> Encoder:
    """The encoder from the cache, where it is first built if it is missing or damaged."""
    if variable := _switched_off_by(recipe):
        raise MissingEncoderError(f"{variable} switches the encoder off")
    if recipe.graph_path.is_file():
        with _lock, suppress(MissingEncoderError):  # A damaged one is made again.
            return _load(recipe.graph_path, recipe.vocabulary)
    attempt, pretrained = _attempt(recipe), recipe.pretrained
    step = f"Downloading the encoder ({pretrained.size}, once)"
    while not wait([attempt], timeout=0.1).done:
        job.checkpoint("Preparing the encoder" if pretrained.is_here() else step, 0)
    attempt.result()
    with _lock:
        return _load(recipe.graph_path, recipe.vocabulary)


def encoder_obstacle(job: Job | None, recipe: EncoderRecipe) -> str:
    """Why the encoder cannot be had, or nothing. Without a `job`, only what is known already."""
    if job is None and not _switched_off_by(recipe):
        _, attempt = _attempts.get((recipe.graph_path, recipe.pretrained.named_folder), (0, None))
        error = attempt.exception() if attempt and attempt.done() else None
        return error.reason if isinstance(error, MissingEncoderError) else ""
    try:
        load_encoder(job or Job(), recipe)
    except MissingEncoderError as error:
        return error.reason
    return ""


def _switched_off_by(recipe: EncoderRecipe) -> str | None:
    """The English encoder's variable switches off both."""
    variables = ENCODER_VARIABLE, recipe.pretrained.variable
    return next((name for name in variables if os.environ.get(name) == SWITCHED_OFF), None)


def _attempt(recipe: EncoderRecipe) -> Future[None]:
    """The attempt to install the encoder, which all callers share.

    It outlives a stopped job, and a failure is not repeated at once.
    """
    key = path, _ = recipe.graph_path, recipe.pretrained.named_folder

    def install() -> None:
        try:
            _install(recipe, path.parent)
            with _lock:
                _load(path, recipe.vocabulary)
            attempt.set_result(None)
        except Exception as error:
            attempt.set_exception(error)

    with _lock:
        if earlier := _attempts.get(key):
            started, attempt = earlier
            recent = time.monotonic() - started < _RETRY_AFTER_SECONDS
            if not attempt.done() or (recent and attempt.exception()):
                return attempt
        attempt = Future()
        _attempts[key] = time.monotonic(), attempt
        threading.Thread(target=install, daemon=True).start()
        return attempt


def _install(recipe: EncoderRecipe, folder: Path) -> None:
    from safetensors import safe_open

    files = recipe.pretrained.files()
    remedy = f". Name a folder with room in {CACHE_VARIABLE}"
    with (
        failing_as("the encoder could not be prepared", remedy),
        safe_open(files[WEIGHTS], "np") as weights,
    ):
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / TOKENIZER, files[TOKENIZER].read_bytes())
        for name, data in recipe.build(weights.get_tensor):
            write_atomically(folder / name, data)


@lru_cache(maxsize=4)
def _load(graph: Path, vocabulary: str | None) -> Encoder:
    """An installed encoder. Its vocabulary is mapped, so only the rows in use take memory."""
    # The import itself would make a device id and queue a report for Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()  # If the caller imported it first.
    options = onnxruntime.SessionOptions()
    # Windows run side by side, which uses the cores better than sharing out each one.
    options.intra_op_num_threads = 1
    # Planning memory for each length of window only brings fresh pages, which are slow to touch.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    folder = graph.parent
    with failing_as(f"the encoder in {folder} does not load"):
        return Encoder(
            Tokenizer.from_file(folder / TOKENIZER).compile(),
            onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"]),
            np.load(folder / vocabulary, mmap_mode="r") if vocabulary else None,
        )
