"""Finding the pretrained encoder: in a folder that the user names, our cache, or the hub."""

import hashlib
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from coref_core.errors import CorefError
from coref_core.language.spacy_model import CACHE_VARIABLE, cache_folder
from coref_core.support.downloads import diagnosis, first_line
from coref_core.support.files import write_atomically
from coref_core.support.job import Job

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
    """The tokenizer, and the ONNX Runtime session that runs the graph."""

    tokenizer: Any
    session: Any


def load_encoder(job: Job) -> Encoder:
    """The encoder from the cache, where it is first built if it is missing or damaged."""
    named, folder = os.environ.get(ENCODER_VARIABLE, ""), cache_folder() / NAME
    if named == SWITCHED_OFF:
        raise MissingEncoderError(f"{ENCODER_VARIABLE} switches the encoder off")
    if (folder / _GRAPH).is_file():
        with _lock, suppress(MissingEncoderError):  # A damaged one is made again.
            return _load(folder)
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
    """The attempt to install the encoder, which all callers share.

    It outlives a stopped job, and a failure is not repeated at once.
    """

    def install() -> None:
        try:
            _install(folder, named)
            with _lock:
                _load(folder)
            attempt.set_result(None)
        except Exception as error:
            attempt.set_exception(error)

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
    """Get the weights from the folder `named` or the hub, and build the graph in `folder`."""
    from safetensors import safe_open

    from coref_core.language.encoder.onnx_graph import encoder_graph

    if named:
        with _failing_as(f"{ENCODER_VARIABLE} does not name a copy of {_REPOSITORY}"):
            files = {name: _checked(Path(named).expanduser() / name) for name in _SHA256}
    else:
        try:
            files = {name: _download(name) for name in _SHA256}
        except Exception as error:
            raise MissingEncoderError(
                f"the encoder {_REPOSITORY} could not be downloaded to {folder.parent} "
                f"{diagnosis(error, CACHE_VARIABLE)}, or name a copy's folder in {ENCODER_VARIABLE}"
            ) from error
    with _failing_as(
        "the encoder could not be prepared", f". Name a folder with room in {CACHE_VARIABLE}"
    ):
        with safe_open(files[_WEIGHTS], "np") as weights:
            graph = encoder_graph(weights.get_tensor, LAYERS, HEADS)
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / _TOKENIZER, files[_TOKENIZER].read_bytes())
        write_atomically(folder / _GRAPH, graph)


@contextmanager
def _failing_as(what: str, remedy: str = "") -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The libraries raise bare exceptions.
        raise MissingEncoderError(f"{what} ({first_line(error)}){remedy}") from error


def _checked(path: Path) -> Path:
    if not path.is_file():
        raise CorefError(f"there is no {path.name}")
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != _SHA256[path.name]:
            raise CorefError(f"the checksum of {path.name} is wrong")
    return path


def _download(name: str) -> Path:
    """The hub's client trusts a file that it has, so a damaged one must be asked for anew."""
    with suppress(CorefError):
        return _checked(_fetch(name))
    return _checked(_fetch(name, anew=True))


def _fetch(name: str, *, anew: bool = False) -> Path:
    downloads = cache_folder() / "downloads"
    # The client and its transfer library read these when they are imported.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_XET_CACHE", str(downloads / "xet"))
    from filelock import FileLock
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    downloads.mkdir(parents=True, exist_ok=True)
    with FileLock(downloads / "lock"):
        # The client never resumes what a killed download has left.
        for partial in downloads.rglob("*.incomplete"):
            partial.unlink()
        # The model is public, so the user's token has no business in the request.
        path = hf_hub_download(
            _REPOSITORY,
            name,
            revision=_REVISION,
            cache_dir=downloads,
            force_download=anew,
            token=False,
        )
    return Path(path)


@cache
def _load(folder: Path) -> Encoder:
    """The encoder that is installed in `folder`, loaded once for the process."""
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
    with _failing_as(f"the encoder in {folder} does not load"):
        return Encoder(
            Tokenizer.from_file(folder / _TOKENIZER).compile(),
            onnxruntime.InferenceSession(
                folder / _GRAPH, options, providers=["CPUExecutionProvider"]
            ),
        )
