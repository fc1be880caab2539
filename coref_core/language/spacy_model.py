"""Finding spaCy's English model, which is not on PyPI."""

import asyncio
import hashlib
import importlib.util
import os
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from platformdirs import user_cache_path

from coref_core.errors import CorefError
from coref_core.support.downloads import diagnosis, first_line
from coref_core.support.files import scratch_in
from coref_core.support.job import Job

if TYPE_CHECKING:
    from spacy.language import Language

MODEL_VARIABLE = "COREFSCOPE_SPACY_MODEL"
CACHE_VARIABLE = "COREFSCOPE_CACHE"

_NAME, _VERSION = "en_core_web_sm", "3.8.0"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_UNPACKED_SHA256 = "5f7701300a1a25bbbec7861933e9aadfa7e5de254b290201fd1f8975b07862f3"
_TIMEOUT_SECONDS = 300
_lock = threading.Lock()
_checked: set[Path] = set()


class MissingParserError(CorefError):
    """spaCy's model is neither here nor within reach."""


def load_parser(job: Job) -> "Language":
    """spaCy's pipeline, from a named folder, an installed package, the cache or a download."""
    with _lock:
        return _load(_locate(job))


def is_installed() -> bool:
    """Whether `load_parser` would do without a download."""
    if named := os.environ.get(MODEL_VARIABLE):
        return Path(named).expanduser().is_dir()
    return bool(importlib.util.find_spec(_NAME)) or _is_intact(_cached())


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("corefscope")).expanduser()


def _cached() -> Path:
    return cache_folder() / f"{_NAME}-{_VERSION}"


def _is_intact(folder: Path) -> bool:
    """Whether the checksums hold. spaCy loads some damaged models and then parses wrongly."""
    if folder not in _checked:
        digest = hashlib.sha256()
        with suppress(OSError):
            files = filter(Path.is_file, folder.rglob("[!.]*"))
            for name in sorted(file.relative_to(folder).as_posix() for file in files):
                digest.update(os.fsencode(name) + (folder / name).read_bytes())
        if digest.hexdigest() == _UNPACKED_SHA256:
            _checked.add(folder)
    return folder in _checked


def _locate(job: Job) -> str:
    """The model's folder or package, after a download if there is no sound copy."""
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
    if not _is_intact(target):
        try:
            _download(target, job)
        except Exception as error:
            state = "is damaged" if os.path.lexists(target) else "is missing"
            raise MissingParserError(
                f"Resolving needs spaCy's English model. {target} {state}, and could not be "
                f"downloaded {diagnosis(error, CACHE_VARIABLE)}, or copy the model to this "
                f"machine and name its folder in {MODEL_VARIABLE}."
            ) from error
    return str(target)


@cache
def _load(location: str) -> "Language":
    import spacy

    try:
        return spacy.load(location)
    except Exception as error:  # Each part has its own reader, with its own kinds of error.
        if os.environ.get(MODEL_VARIABLE):
            remedy = f"Copy it again, or unset {MODEL_VARIABLE} to have it downloaded."
        else:
            remedy = f"Install {_NAME if location == _NAME else 'spaCy'} again."
        raise MissingParserError(
            f"The spaCy model at {location} does not load ({first_line(error)}). {remedy}"
        ) from error


class _CountingWriter:
    """A file that counts the bytes written to it, for the progress bar."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.written, self.expected = 0, 1

    def write(self, chunk: bytes) -> None:
        self.written += self._file.write(chunk)


def _download(target: Path, job: Job) -> None:
    """Fetch conda-forge's package of the model, check it, and unpack it to `target`."""
    from rattler.package_streaming import extract

    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_in(target.parent) as scratch:
        archive, unpacked = Path(scratch, "model.conda"), Path(scratch, "unpacked")
        # A thread of its own, as a notebook already runs an event loop in this one.
        with archive.open("wb") as file, ThreadPoolExecutor(1) as pool:
            writer = _CountingWriter(file)
            fetching = _fetch(writer, Path(scratch, "index"))
            fetch = pool.submit(asyncio.run, asyncio.wait_for(fetching, _TIMEOUT_SECONDS))
            while not wait([fetch], timeout=0.1).done:
                job.report("Downloading spaCy's English model", writer.written / writer.expected)
            fetch.result()
        if hashlib.sha256(archive.read_bytes()).hexdigest() != _SHA256:
            raise CorefError("its checksum is wrong")
        extract(archive, unpacked)
        try:
            if os.path.lexists(target) and not _is_intact(target):
                target.rename(Path(scratch, "damaged"))
            (unpacked / "site-packages" / _NAME / target.name).rename(target)
        except OSError:
            if not _is_intact(target):  # Otherwise another process got there first.
                raise


async def _fetch(writer: _CountingWriter, index: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer

    spec = f"spacy-model-{_NAME} =={_VERSION}"
    found = await Gateway(index).query(["conda-forge"], ["noarch"], [spec], recursive=False)
    for record in (record for records in found for record in records):
        if record.sha256 and record.sha256.hex() == _SHA256:
            writer.expected = record.size or 1
            await download_to_writer(Client(), record.url, writer)
            return
    raise CorefError("conda-forge no longer lists it")
