"""Finding spaCy's English model, which is not on PyPI."""

import asyncio
import hashlib
import importlib.util
import os
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from platformdirs import user_cache_path

from coref_core.errors import CorefError
from coref_core.job import Job

if TYPE_CHECKING:
    from spacy.language import Language

MODEL_VARIABLE = "COREFSCOPE_SPACY_MODEL"
CACHE_VARIABLE = "COREFSCOPE_CACHE"

_NAME, _VERSION = "en_core_web_sm", "3.8.0"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_TIMEOUT_SECONDS = 300
_lock = threading.Lock()


class MissingParserError(CorefError):
    """spaCy's model is neither here nor within reach."""


def load_parser(job: Job) -> "Language":
    """From the folder that the user names, an installed package, the cache, or a download."""
    with _lock:
        return _load(_locate(job))


def is_installed() -> bool:
    """Whether `load_parser` would do without a download."""
    if named := os.environ.get(MODEL_VARIABLE):
        return Path(named).expanduser().is_dir()
    return bool(importlib.util.find_spec(_NAME)) or _cached().is_dir()


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("corefscope"))


def _cached() -> Path:
    return cache_folder() / f"{_NAME}-{_VERSION}"


def _locate(job: Job) -> str:
    if named := os.environ.get(MODEL_VARIABLE):
        # An unpacked package keeps the model one or two folders down.
        folder = Path(named).expanduser()
        for pattern in ("config.cfg", "*/config.cfg", "*/*/config.cfg"):
            for config in sorted(folder.glob(pattern)):
                return str(config.parent)
        raise MissingParserError(f"{MODEL_VARIABLE} names {named}, which holds no spaCy model.")
    if importlib.util.find_spec(_NAME):
        return _NAME
    target = _cached()
    if not target.is_dir():
        try:
            _download(target, job)
        except Exception as error:
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise MissingParserError(
                f"Resolving needs spaCy's English model {_NAME}, and it could not be downloaded "
                f"({reason}). Connect to the internet once, or copy the model to this machine "
                f"and name its folder in the environment variable {MODEL_VARIABLE}."
            ) from error
    return str(target)


@cache
def _load(location: str) -> "Language":
    import spacy

    try:
        return spacy.load(location)
    except (OSError, ValueError, KeyError) as error:
        raise MissingParserError(f"The spaCy model at {location} does not load: {error}") from error


class _CountingWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.written, self.expected = 0, 1

    def write(self, chunk: bytes) -> None:
        self.written += self._file.write(chunk)


def _download(target: Path, job: Job) -> None:
    from rattler.package_streaming import extract

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        archive, unpacked = Path(scratch, "model.conda"), Path(scratch, "unpacked")
        # A thread of its own, as a notebook already runs an event loop in this one.
        with archive.open("wb") as file, ThreadPoolExecutor(1) as pool:
            writer = _CountingWriter(file)
            fetch = pool.submit(asyncio.run, asyncio.wait_for(_fetch(writer), _TIMEOUT_SECONDS))
            while not wait([fetch], timeout=0.1).done:
                job.report("Downloading spaCy's English model", writer.written / writer.expected)
            fetch.result()
        if hashlib.sha256(archive.read_bytes()).hexdigest() != _SHA256:
            raise CorefError("its checksum is wrong")
        extract(archive, unpacked)
        try:
            (unpacked / "site-packages" / _NAME / target.name).rename(target)
        except OSError:
            if not target.is_dir():  # Otherwise another process got there first.
                raise


async def _fetch(writer: _CountingWriter) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer

    spec = f"spacy-model-{_NAME} =={_VERSION}"
    found = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    for record in (record for records in found for record in records):
        if record.sha256 and record.sha256.hex() == _SHA256:
            writer.expected = record.size or 1
            await download_to_writer(Client(), record.url, writer)
            return
    raise CorefError("conda-forge no longer lists it")
