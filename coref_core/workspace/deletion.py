"""Deleting for good: what is deleted from a workspace also leaves its files and the disk cache."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coref_core import formats
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats.io.archive import members
from coref_core.language import long_texts
from coref_core.workspace.database import compact

MAYBE_CACHED = long_texts.LONG // 2
"""A text with more tokens may be in the disk cache, as edits can add tokens to it."""


@contextmanager
def erasing(folder: Path, documents: Iterable[Document] = ()) -> Iterator[None]:
    """Put this around a transaction that deletes. It removes the traces once that has committed.

    `documents` are those whose text goes. They are read first, while they are still stored.
    """
    cached = [document for document in documents if len(document.tokens) > MAYBE_CACHED]
    yield
    for document in cached:
        long_texts.erase(document)
    compact(folder)


def documents_in(files: Iterable[tuple[str, bytes]]) -> Iterator[Document]:
    """The documents of uploaded files. A file that does not read must not prevent its deletion."""
    for name, content in members(files, []):
        with suppress(CorefError):
            yield from formats.from_bytes(content, name)
