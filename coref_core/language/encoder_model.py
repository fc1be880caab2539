"""Finding the pretrained encoder: in a folder that the user names, our cache, or the hub."""

import hashlib
import os
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from coref_core.errors import CorefError
from coref_core.files import write_atomically
from coref_core.job import Job
from coref_core.language.spacy_model import cache_folder

ENCODER_VARIABLE = "COREFSCOPE_ENCODER"
SWITCHED_OFF = "none"

# Model files name the encoder, and depend on all of this. Another choice needs another name.
NAME = "roberta-base-8"
LAYERS = (4, 7)
# The heads that best told antecedents from other mentions in training documents.
HEADS = (
    *((0, 2), (0, 3), (0, 10), (1, 6), (2, 8), (3, 1)),
    *((4, 11), (5, 6), (6, 9), (6, 11), (7, 2), (7, 4)),
)

_REPOSITORY, _REVISION = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
_TOKENIZER, _WEIGHTS, _GRAPH = "tokenizer.json", "model.safetensors", "encoder.onnx"
_SHA256 = {
    _TOKENIZER: "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    _WEIGHTS: "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
}
_RETRY_AFTER_SECONDS = 600
_lock = threading.Lock()
_attempts: dict[tuple[Path, str], tuple[float, Future[None]]] = {}


class MissingEncoderError(CorefError):
    """The encoder is neither here nor within reach."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"This model needs the encoder, but {self.reason}."


@dataclass(frozen=True, eq=False)
class Encoder:
    tokenizer: Any
    session: Any


def load_encoder(job: Job) -> Encoder:
    named, folder = os.environ.get(ENCODER_VARIABLE, ""), cache_folder() / NAME
    if named == SWITCHED_OFF:
        raise MissingEncoderError(f"{ENCODER_VARIABLE} switches the encoder off")
    if not (folder / _GRAPH).is_file():
        attempt = _attempt(folder, named)
        step = "Preparing the encoder" if named else "Downloading the encoder (500 MB, once)"
        while not wait([attempt], timeout=0.1).done:
            job.checkpoint(step, 0)
        attempt.result()
    with _lock:
        return _load(folder)


def encoder_obstacle(job: Job | None) -> str:
    """Why the encoder cannot be had, or nothing. Without a `job`, only what is known already."""
    named = os.environ.get(ENCODER_VARIABLE, "")
    if job is None and named != SWITCHED_OFF:
        _, attempt = _attempts.get((cache_folder() / NAME, named), (0, None))
        error = attempt.exception() if attempt and attempt.done() else None
        return error.reason if isinstance(error, MissingEncoderError) else ""
    try:
        load_encoder(job or Job())
    except MissingEncoderError as error:
        return error.reason
    return ""


def _attempt(folder: Path, named: str) -> Future[None]:
    """One for all callers. It outlives a stopped job, and a failure is not repeated at once."""

    def install() -> None:
        try:
            _install(folder, named)
            attempt.set_result(None)
        except Exception as error:
            reason = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
            attempt.set_exception(
                MissingEncoderError(
                    f"{ENCODER_VARIABLE} does not name a copy of {_REPOSITORY} ({reason})"
                    if named
                    else f"the encoder {_REPOSITORY} could not be downloaded ({reason}). Connect "
                    f"to the internet once, or name a copy's folder in {ENCODER_VARIABLE}"
                )
            )

    with _lock:
        if earlier := _attempts.get((folder, named)):
            started, attempt = earlier
            recent = time.monotonic() - started < _RETRY_AFTER_SECONDS
            if not attempt.done() or (recent and attempt.exception()):
                return attempt
        attempt = Future()
        _attempts[folder, named] = time.monotonic(), attempt
        threading.Thread(target=install, daemon=True).start()
        return attempt


def _install(folder: Path, named: str) -> None:
    from safetensors import safe_open

    from coref_core.language.encoder_graph import encoder_graph

    files = {name: Path(named).expanduser() / name if named else _fetch(name) for name in _SHA256}
    for name, path in files.items():
        if not path.is_file():
            raise CorefError(f"there is no {name}")
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != _SHA256[name]:
                raise CorefError(f"the checksum of {name} is wrong")
    with safe_open(files[_WEIGHTS], "np") as weights:
        graph = encoder_graph(weights.get_tensor, LAYERS, HEADS)
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / _TOKENIZER, files[_TOKENIZER].read_bytes())
    write_atomically(folder / _GRAPH, graph)


def _fetch(name: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    return Path(hf_hub_download(_REPOSITORY, name, revision=_REVISION))


@cache
def _load(folder: Path) -> Encoder:
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Windows run side by side, which uses the cores better than sharing out each one.
    options.intra_op_num_threads = 1
    # Planning memory for each length of window only brings fresh pages, which are slow to touch.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    try:
        return Encoder(
            Tokenizer.from_file(folder / _TOKENIZER).compile(),
            onnxruntime.InferenceSession(
                folder / _GRAPH, options, providers=["CPUExecutionProvider"]
            ),
        )
    except Exception as error:  # Both libraries raise bare exceptions.
        raise MissingEncoderError(
            f"the encoder in {folder} is damaged. Delete that folder, and it is made again"
        ) from error
