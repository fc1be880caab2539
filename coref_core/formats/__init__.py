"""Bytes in, documents out, and back."""

import os
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path, PurePath

from coref_core.document import Document
from coref_core.errors import CorefError, FormatError
from coref_core.files import read_bytes, write_atomically
from coref_core.formats import conll, conllu, jsonl, text
from coref_core.formats.archive import is_stray
from coref_core.formats.base import Format, TextFile
from coref_core.formats.decoding import decode

# In the order of detection: plain text recognises anything.
FORMATS = {f.name: f for f in (jsonl.FORMAT, conllu.FORMAT, conll.FORMAT, text.FORMAT)}
WRITABLE = {name: format for name, format in FORMATS.items() if format.write}

# Read as plain text, these would give nonsense.
_NOT_READ = {
    "WebAnno TSV": re.compile(r"#FORMAT=WebAnno"),
    "XML": re.compile(r"<\?xml"),
    "brat": re.compile(r"T\d+\t\S+ \d+ \d+"),
    "SACR": re.compile(r'.*\{[^\s:{}]+:\w+="'),
}


def read(path: str | os.PathLike[str], *, format: str | None = None) -> list[Document]:
    """Read the documents of a file, or of every file in a folder.

    The format (`conll`, `conllu`, `jsonl` or `text`) is detected from the content unless named.
    """
    return [document for file in files_in(Path(path)) for document in read_file(file, format)]


def write(
    documents: Document | Iterable[Document],
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
) -> list[str]:
    """Write documents to one file, atomically, and return warnings about what it cannot hold.

    The format (`conll`, `conllu` or `jsonl`) follows the extension unless named.
    """
    documents = [documents] if isinstance(documents, Document) else documents
    data, warnings = to_bytes(documents, output_format(Path(path), format))
    write_atomically(Path(path), data)
    return warnings


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not is_stray(file.relative_to(path).parts)
    )
    if not files:
        raise CorefError(f"{path}: the folder has no files to read.")
    return files


def read_file(path: Path, format: str | None = None, *, predicted: bool = False) -> list[Document]:
    return from_bytes(read_bytes(path), str(path), format, predicted=predicted)


def from_bytes(
    data: bytes, name: str, format: str | None = None, *, predicted: bool = False
) -> list[Document]:
    content, warnings = decode(data, name)
    file = TextFile(name, content, predicted)
    chosen = _named(format, FORMATS) if format else _detect(file)
    documents = chosen.read(file)
    if not any(document._words for document in documents):
        raise FormatError(name, None, f"read as {chosen.label}, the file has no words.")
    if chosen.write and not any(document.mentions for document in documents):
        warnings += (f"{name}: the file marks no mentions.",)
    documents[0] = documents[0]._annotated(warnings=warnings + documents[0].warnings)
    return documents


def to_bytes(documents: Iterable[Document], format: Format) -> tuple[bytes, list[str]]:
    assert format.write is not None
    warnings: list[str] = []
    return "".join(format.write(document, warnings) for document in documents).encode(), warnings


def output_format(path: Path, name: str | None) -> Format:
    if name:
        return _named(name, WRITABLE)
    for format in WRITABLE.values():
        if path.suffix.lower() in format.extensions:
            return format
    known = ", ".join(format.extensions[0] for format in WRITABLE.values())
    raise CorefError(f"{path}: cannot write this kind of file. Use one of the endings {known}.")


def _named(name: str, formats: dict[str, Format]) -> Format:
    for format in formats.values():
        if name == format.name or f".{name}" in format.extensions:
            return format
    raise CorefError(f"“{name}” is not among the formats {', '.join(formats)}.")


def _detect(file: TextFile) -> Format:
    opening = TextFile(file.name, file.text[:20_000]).lines
    lines = list(islice(filter(str.strip, opening), 60))
    format = next(format for format in FORMATS.values() if format.recognises(lines))
    if format is not text.FORMAT:
        return format
    for label, signature in _NOT_READ.items():
        if any(signature.match(line[:500]) for line in lines[:5]):
            readable = ", ".join(format.label for format in FORMATS.values())
            raise FormatError(file.name, None, f"this looks like {label}. Readable: {readable}.")
    # A damaged file should meet its own reader's error, not be taken for prose.
    suffix = PurePath(file.name).suffix.lower()
    return next((f for f in FORMATS.values() if suffix in f.extensions), format)
