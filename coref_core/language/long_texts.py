"""The cache on disk for a long text's slow stages: where it is, and what its keys hold."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Generic, TypeVar

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.language.spacy_model import MODEL_VARIABLE, cache_folder
from coref_core.support.disk_cache import Arrays, DiskCache

Result = TypeVar("Result")

SIZE_VARIABLE = "COREFSCOPE_CACHE_MB"
LONG = 10_000
"""A text with more tokens than this has its slow stages kept."""

_DEFAULT_MEGABYTES = 4000
_erased: set[str] = set()


@dataclass(frozen=True)
class Stored(Generic[Result]):
    """How a stage's result is kept as arrays. `key` has all that it depends on, beside the text."""

    to_arrays: Callable[[Result], Arrays]
    from_arrays: Callable[[Arrays], Result]
    key: Callable[[], str] = str


def recalled(
    document: Document, stage: str, stored: Stored[Result], compute: Callable[[], Result]
) -> Result:
    """A stage's result from the disk cache, or else computed and, for a long text, stored."""
    if len(document.tokens) <= LONG or not (disk := _disk_cache(document)).most_bytes:
        return compute()
    key = "\n".join((_software(), document.text_digest, stage, stored.key()))
    if arrays := disk.get(key):
        try:
            return stored.from_arrays(arrays)
        except KeyError:  # Another process is removing the entry, or somebody removed a file.
            disk.drop(key)
    result = compute()
    if disk.subject not in _erased:
        disk.put(key, stored.to_arrays(result))
    return result


def erase(document: Document) -> None:
    """Remove from the disk what was worked out about a text, however it was tokenised.

    This process keeps nothing of the text from then on, as work on it may still be running.
    """
    disk = _disk_cache(document)
    _erased.add(disk.subject)
    disk.erase()


def _disk_cache(document: Document) -> DiskCache:
    megabytes = os.environ.get(SIZE_VARIABLE) or str(_DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise CorefError(f"{SIZE_VARIABLE} must be a whole number of megabytes, not {megabytes!r}.")
    characters = "".join(document.text.split()).encode(errors="replace")
    subject = hashlib.sha256(characters).hexdigest()
    return DiskCache(cache_folder() / "texts", int(megabytes) * 10**6, subject)


def _software() -> str:
    return f"{_code_digest()} {version('spacy')} {os.environ.get(MODEL_VARIABLE, '')}"


@cache
def _code_digest() -> str:
    """A digest of the code that parses and scores, so that no result outlives a change to it."""
    core, parts = Path(__file__).parents[1], ("lang", "language", "scorers")
    paths = sorted(path for part in parts for path in (core / part).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
