"""Documents as the files of a format, and those files on the disk."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from coref_core.data.display import shortened
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats import losses
from coref_core.formats.base import Format, of_one_file
from coref_core.formats.io.archive import is_stray, is_zip, zipped
from coref_core.formats.io.decoding import decoded
from coref_core.formats.standoff.brat_conf import FILE_NAME, Configuration
from coref_core.formats.standoff.proofreading import proofread
from coref_core.support.files import read_bytes, write_atomically, write_folder, write_together

Check = Callable[[Iterable[Path]], None]
"""Is given the files that are about to be written, and may refuse them."""


def check_fits(format: Format, documents: int) -> None:
    if documents != 1 and not format.holds_many:
        raise CorefError(
            f"A {format.label} file holds one document, and there are {documents:,}. "
            f"Write to a folder or a .zip, with --to {format.name}."
        )


def to_bytes(documents: Iterable[Document], format: Format) -> tuple[bytes, list[str]]:
    """One file, and what it could not hold. Its own file comes back in its own encoding."""
    assert format.write is not None
    documents = list(map(_with_source, documents))
    check_fits(format, len(documents))
    warnings: list[str] = []
    text = format.write(documents, warnings)
    if not format.holds_many:
        text = proofread(documents[0], format, text, warnings)
    origin = documents[0].origin if of_one_file(documents, format.name) else None
    if origin and format.keeps_encoding:
        with suppress(UnicodeError):
            return origin.byte_order_mark + text.encode(origin.encoding), losses.merged(warnings)
        warnings.append(f"{origin.file}: written as UTF-8, as {origin.encoding} cannot hold it.")
    return text.encode(errors="replace"), losses.merged(warnings)


def _with_source(document: Document) -> Document:
    return replace(document, source=document.source.loaded()) if document.source else document


def file_stem(name: str) -> str:
    """Safe on every system, and not one that would be passed over when it is read again."""
    stem = re.sub(r"[^\w.-]+", "_", name).strip("_.-").encode()[:150].decode(errors="ignore")
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem, re.I)
    return "document" if not stem else f"_{stem}" if reserved or is_stray([f"{stem}.x"]) else stem


def separate_files(
    documents: Iterable[tuple[Document, Format]], warnings: list[str], ending: str = ""
) -> dict[str, bytes]:
    """A file for each document, named after it, and its text where the format needs that."""
    files: dict[str, bytes] = {}
    taken, lost = set(), []
    untried: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for document, format in documents:
        wanted = file_stem(document.id) + ending
        stems = (f"{wanted}-{n}" if n > 1 else wanted for n in untried[wanted.lower()])
        stem = next(stem for stem in stems if stem.lower() not in taken)
        taken.add(stem.lower())
        files[stem + format.extensions[0]], more = to_bytes([document], format)
        if format.companion:
            files[f"{stem}.txt"] = format.companion(_with_source(document))
        lost += more
    warnings += losses.merged(lost)
    if annotations := [data for name, data in files.items() if name.endswith(".ann")]:
        configuration = Configuration.of_annotations(annotations)
        files[FILE_NAME] = configuration.text().encode()
        warnings += configuration.warnings()
    return files


def as_one_file(files: Mapping[str, bytes], stem: str) -> tuple[str, bytes]:
    """The name and content of one file to download that holds these files."""
    return next(iter(files.items())) if len(files) == 1 else (f"{stem}.zip", zipped(files))


def is_many_files(path: Path, format: Format) -> bool:
    return is_zip(path.name) or path.is_dir() or not (path.suffix or format.holds_many)


def save(
    documents: Sequence[Document], path: Path, format: Format, check: Check = lambda _: None
) -> list[str]:
    """To one file or, if `path` is a folder or a zip, to a file each."""
    if is_many_files(path, format):
        warnings: list[str] = []
        named = separate_files(((d, format) for d in documents), warnings)
        return warnings + save_files(named, path, check)
    data, warnings = to_bytes(documents, format)
    files = {path: data}
    if format.companion:
        if path.suffix.lower() == ".txt":
            raise CorefError(f"{path}: that name is needed for the text. End it in .ann.")
        files |= _text_beside(path, format.companion(_with_source(documents[0])))
    if format.name == "brat":
        configuration = Configuration.of_annotations([data])
        warnings += configuration.warnings()
        files |= _configuration_in(path.parent, configuration, warnings)
    check(files)
    write_together(files)
    return warnings


def save_files(files: Mapping[str, bytes], path: Path, check: Check) -> list[str]:
    """Into a folder or a zip. Gives warnings about what was there already."""
    if is_zip(path.name):
        check([path])
        write_atomically(path, zipped(files))
        return []
    kept = {name: data for name, data in files.items() if not name.endswith(".txt")}
    for name in files.keys() - kept.keys():
        beside = _text_beside((path / name).with_suffix(".ann"), files[name])
        kept |= {text.name: data for text, data in beside.items()}
    warnings: list[str] = []
    if FILE_NAME in kept:
        needed = Configuration.parse(kept.pop(FILE_NAME).decode())
        kept |= {p.name: data for p, data in _configuration_in(path, needed, warnings).items()}
    check([path, *(path / name for name in kept)])
    write_folder(path, kept)
    return warnings


def _configuration_in(
    folder: Path, needed: Configuration, warnings: list[str]
) -> dict[Path, bytes]:
    """brat's file for the whole folder. One that we wrote is extended, and any other left alone."""
    path = folder / FILE_NAME
    if not path.is_file():
        return {path: needed.text().encode()}
    text = read_bytes(path).decode(errors="replace")
    if (found := Configuration.parse(text)).text() == text:
        found.update(needed)
        return {path: found.text().encode()} if found.text() != text else {}
    if missing := sorted(needed.names() - found.names()):
        listed = shortened(", ".join(missing), 200)
        warnings.append(f"{path} was left as it is. brat needs it to declare {listed}.")
    return {}


def _text_beside(offsets: Path, data: bytes) -> dict[Path, bytes]:
    """Nobody named the text's file, so it may be the input, or somebody's only copy."""
    path = offsets.with_suffix(".txt")
    if path.is_file():
        with suppress(CorefError):
            if decoded(read_bytes(path), "").text == decoded(data, "").text:
                return {}
        if not offsets.exists():
            raise CorefError(f"{path} is another text, and would be replaced. Choose another name.")
    return {path: data}
