"""The registry of formats, and reading and writing documents in any of them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath
from typing import IO

from coref_core.data.display import shortened
from coref_core.data.document import Document, Origin
from coref_core.errors import CorefError, FormatError
from coref_core.formats import answers, cut_off, limits, text
from coref_core.formats.base import Companion, Format, Stored, TextFile, lines_of, with_warnings
from coref_core.formats.conll import conll2012, conllu
from coref_core.formats.io import inception
from coref_core.formats.io.archive import is_archive, is_zip, opened, paired, unzipped
from coref_core.formats.io.decoding import Decoded, decoded, decoded_as, filled
from coref_core.formats.io.disk import files_in, load, load_open, offsets_for
from coref_core.formats.io.gzipped import plain_name
from coref_core.formats.io.output import save
from coref_core.formats.io.output import to_bytes as to_bytes
from coref_core.formats.not_prose import columns_in, markup_in, table_advice
from coref_core.formats.reading import Reading
from coref_core.formats.records import gap, json_tools, jsonl, label_studio, table
from coref_core.formats.saved import pdf, subtitles, web
from coref_core.formats.standoff import (
    booknlp,
    brat,
    corefannotator,
    litbank,
    mmax,
    sacr,
    uima_json,
    webanno,
    xmi,
)
from coref_core.formats.standoff.spans import check_nesting
from coref_core.support.registry import Registry

_BUILT_IN = (conllu, conll2012, jsonl, brat, webanno, xmi, sacr, table, text)
# These come last, as an ending stands for the first format that has it.
_OTHER_TOOLS = (
    *(module.FORMAT for module in (booknlp, corefannotator, litbank, mmax, uima_json)),
    *json_tools.FORMATS,
    label_studio.FORMAT,
    *answers.FORMATS,
    gap.FORMAT,
    conll2012.VARIANT,
    *web.FORMATS,
    pdf.FORMAT,
    *subtitles.FORMATS,
)
FORMATS = Registry("format", (*(module.FORMAT for module in _BUILT_IN), *_OTHER_TOOLS))


class _Writable(Mapping[str, Format]):
    """A view of the registered formats that have a writer."""

    def __getitem__(self, name: str) -> Format:
        if not FORMATS[name].write:
            raise KeyError(name)
        return FORMATS[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name, format in FORMATS.items() if format.write)

    def __len__(self) -> int:
        return sum(1 for _ in self)


WRITABLE = _Writable()


def read(
    path: str | os.PathLike[str] | IO[str] | IO[bytes], *, format: str | None = None
) -> list[Document]:
    """Read the documents of a file, an open file, or every file in a folder or zip.

    The format is detected from the content unless named: `conll`, `conllu`, `jsonl`, `brat`,
    `webanno`, `xmi`, `sacr`, `csv`, `text`, `docx`, `pdf`, or another in docs/formats.md.
    Options may follow, as in `brat,links=Alias`.
    """
    if not isinstance(path, str | os.PathLike):
        return _read_content(*load_open(path), format)
    skipped: list[str] = []
    documents = [d for file in files_in(Path(path), skipped) for d in read_file(file, format)]
    return with_warnings(documents, skipped)


def write(
    documents: Document | Iterable[Document],
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
) -> list[str]:
    """Write documents, atomically, and return warnings about what the format cannot hold.

    The format follows the extension unless named. A folder or a zip gets a file for each document.
    """
    documents = [documents] if isinstance(documents, Document) else documents
    return save(list(documents), Path(path), output_format(Path(path), format))


def read_file(path: Path, format: str | None = None, *, predicted: bool = False) -> list[Document]:
    path = offsets_for(path, format)
    return _read_content(str(path), load(path), format, predicted)


def read_answer(answer: str) -> list[Document]:
    """The documents in a language model's answer, which must mark or list some mention."""
    content = answer.encode("utf-8-sig", errors="replace")
    documents = from_bytes(content, "answer.txt", predicted=True) if answer.strip() else []
    if not any(document.mentions for document in documents):
        raise CorefError(f"The text “{shortened(answer.strip())}” {answers.NO_ANSWER}")
    return documents


def _read_content(
    file_name: str, content: bytes, format: str | None, predicted: bool = False
) -> list[Document]:
    file = file_name, content
    skipped: list[str] = []
    documents = [
        document
        for name, data in (paired(unzipped(*file, skipped)) if is_archive(*file) else [file])
        for document in from_bytes(data, name, format, predicted=predicted)
    ]
    return with_warnings(documents, skipped)


def from_bytes(
    data: bytes,
    name: str,
    format: str | None = None,
    *,
    predicted: bool = False,
    stored: Stored | None = None,
) -> list[Document]:
    """The documents in the content of a file.

    With `stored`, the file is read again with known encodings and tokens, and no limit applies.
    """
    reading = Reading.parse(format)
    if choice := inception.chosen(name, data, reading.annotator):
        first, *rest = from_bytes(
            choice.data, choice.file, format, predicted=predicted, stored=stored
        )
        return [
            replace(first, name=choice.document, warnings=choice.warnings + first.warnings),
            *rest,
        ]
    data, beside, parts = opened(data, name, limited=stored is None)
    name = plain_name(name)
    chosen = _named(reading.format, FORMATS) if reading.format else None
    if binary := _binary_format(data, name, chosen):
        chosen, found, text_file = binary, _extracted(binary, data, name), None
    else:
        found, text_file = _texts(data, beside, name, reading.encoding, stored)
    if not text_file:
        filled(found.text, name)
    warnings = found.warnings + (text_file.warnings if text_file else ())
    companion = Companion(text_file.text, beside or b"") if text_file else None
    segmentations = stored.segmentations if stored else None
    file = TextFile(name, found.text, predicted, reading, companion, segmentations, parts)
    chosen = chosen or _claimed(file)
    documents = _read_as(chosen, file)
    if not any(document.tokens for document in documents):
        raise FormatError(name, None, f"read as {chosen.label}, the file has no words.")
    if not reading.is_verbatim and (sign := chosen.cut_off(file, documents)):
        warnings += cut_off.report(file, sign)
    if not chosen.is_prose or file.unread:
        warnings += _if_unmarked(documents, file, chosen)
    chosen = FORMATS.get(chosen.dialect(documents), chosen)
    reading = replace(reading, **file.settled)
    for document in documents:
        file.check(limits.TOKENS, len(document.tokens))
        check_nesting(file, [mention.spans for mention in document.mentions])
    unmarked = (f.encoding for f in (text_file, found) if f and not f.byte_order_mark)
    reading = replace(reading, encoding=next((name for name in unmarked if name != "utf-8"), ""))
    text_encoding = text_file.encoding if text_file else ""
    origin = Origin(
        name, chosen.name, reading.options, found.encoding, found.byte_order_mark, text_encoding
    )
    documents = [replace(d, origin=origin, language=reading.language) for d in documents]
    return with_warnings(documents, warnings)


def _if_unmarked(documents: Sequence[Document], file: TextFile, format: Format) -> tuple[str, ...]:
    """The warning for a file without mentions, which says what it holds instead."""
    if any(document.mentions or document.candidates for document in documents):
        return ()
    cause = file.unread[0] if file.unread else format.unread(file)
    return (f"{file.name}: {cause or 'the file marks no mentions.'}",)


def _binary_format(data: bytes, name: str, named: Format | None) -> Format | None:
    """That of a file such as a PDF. Named as plain text, it is read for its text all the same."""
    if named and not named.is_prose:
        return None
    binary = [format for format in FORMATS.values() if format.extractor]
    found = (format for format in binary if format.extractor and format.extractor.recognises(data))
    by_ending = (f for f in binary if data and name.lower().endswith(f.extensions) and not named)
    return next(found, None) or next(by_ending, named if named in binary else None)


def _extracted(format: Format, data: bytes, name: str) -> Decoded:
    assert format.extractor
    warnings: list[str] = []
    if not (found := format.extractor.text(data, name, warnings)):
        raise FormatError(name, None, f"read as {format.label}, the file has no text.")
    return Decoded(found, "utf-8", warnings=tuple(warnings))


def _texts(
    data: bytes, beside: bytes | None, name: str, encoding: str, stored: Stored | None
) -> tuple[Decoded, Decoded | None]:
    """A file decoded, and the text beside it if it is a file of offsets."""
    text_name = f"{name.removesuffix(PurePath(name).suffix)}.txt"
    if stored:
        text_file = None if beside is None else decoded_as(beside, text_name, stored.text_encoding)
        return decoded_as(data, name, stored.encoding), text_file
    text_file = None if beside is None else decoded(beside, text_name, encoding)
    # The offsets' file quotes the text, which has more words to tell their encoding by.
    guessed = text_file.encoding if text_file and text_file.warnings else ""
    return decoded(data, name, encoding or guessed), text_file


def _read_as(format: Format, file: TextFile) -> list[Document]:
    try:
        return format.read(file)
    except FormatError as error:
        _, line, _ = error.args
        # The mark is invisible, so the reader's own cause would be a riddle.
        if line and "\ufeff" in file.text and "".join(file.lines[line - 1 : line])[:1] == "\ufeff":
            cause = "this line starts with a byte-order mark, as when files are joined end to end."
            raise FormatError(file.name, line, f"{cause} Give them as a folder instead.") from None
        raise


def output_format(path: Path, name: str | None) -> Format:
    if name:
        return _named(name.lower(), WRITABLE)
    for format in WRITABLE.values():
        if path.suffix.lower() in format.extensions:
            return format
    if is_zip(path.name) or path.is_dir():
        kind = "a folder" if path.is_dir() else "a zip"
        raise CorefError(f"{path} is {kind}. Name the file to write, or give --to FORMAT.")
    known = ", ".join(format.extensions[0] for format in WRITABLE.values())
    raise CorefError(f"{path}: cannot write this kind of file. Use one of the endings {known}.")


def _named(name: str, formats: Mapping[str, Format]) -> Format:
    for format in formats.values():
        if name == format.name or f".{name}" in format.extensions:
            return format
    raise CorefError(f"“{name}” is not among the formats {', '.join(formats)}.")


def _claimed(file: TextFile) -> Format:
    return next((f for f in FORMATS.values() if f.claims and f.claims(file)), None) or _detect(file)


def _detect(file: TextFile) -> Format:
    lines = list(islice(filter(str.strip, lines_of(file.text[:20_000])), 60))
    in_order = sorted(FORMATS.values(), key=lambda format: format.detection_order)
    format = next(
        format for format in in_order if format.recognises(lines) and format.confirms(file)
    )
    if format is not text.FORMAT:
        return format
    # A damaged file should meet its own reader's error, not be taken for prose.
    suffix = PurePath(file.name).suffix.lower()
    format = next((f for f in FORMATS.values() if suffix in f.extensions), format)
    columns = columns_in(lines)
    if suffix == ".tsv" or (columns and format is text.FORMAT and suffix not in format.extensions):
        cause = "this is neither WebAnno TSV, CoNLL nor a table of mentions."
        raise FormatError(file.name, 1, f"{cause} {table_advice(columns)}")
    if format is text.FORMAT and suffix not in format.extensions[1:] and (seen := markup_in(lines)):
        file.unread.append(f"read as plain text, with no mentions. {seen}")
    return format
