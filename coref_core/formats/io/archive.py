"""Folders and zips of files. A zip is read in memory and never unpacked to the disk."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from pathlib import PurePath, PurePosixPath

from coref_core.errors import CorefError, FormatError
from coref_core.formats import limits
from coref_core.formats.base import lines_of
from coref_core.formats.io import companions, inception
from coref_core.formats.io.gzipped import gunzipped, is_gzip, plain_name
from coref_core.formats.records import gap
from coref_core.formats.records.table_rows import header_in

File = tuple[str, bytes]

# What systems and programs leave behind, which the user neither made nor sees as a document.
_LITTER = re.compile(
    r"\.[^.].*|__MACOSX|__pycache__|thumbs\.db|desktop\.ini|~\$.*|typesystem\.xml|annotation\.conf",
    re.I,
)
_STRAY = re.compile(
    rf"{_LITTER.pattern}|(readme|licen[cs]e|notice|copying|changelog)(\..*)?|.*~"
    r"|.*\.(bak|tmp|log|conf|ini|cfg|properties|toml|ya?ml|ser|dtd|xs[dl]|css|py|pyc|sh|bat|jar"
    r"|ipynb|model|sqlite(-wal|-shm)?|png|jpe?g|gif|svg|doc|rtf|xlsx?|pptx?|od[ts]"
    r"|js|webp|mp[34]|m4a|wav|mov)",
    re.I,
)
# These endings are used for much else: type systems, project settings, tables of metadata.
_TELLTALES = {
    ".xml": re.compile(f"xmi:XMI|{companions.MMAX_PART.pattern}"),
    ".json": re.compile(
        '"(sentences|tokens|cased_words|clusters|doc_key|text|top_spans|from_name|includes)"'
        r'|"(document|entities)":\s*\[\s*["\[]|"%(TYPES|FEATURE_STRUCTURES)"'
        r'|\A\s*\[\s*\[\s*"|"mentions":\s*\[|"(output|choices|response|answer)":'
    ),
    ".tsv": re.compile(r"#FORMAT=|# ?(begin document|newdoc|sent_id)|\t\(\S*\d|^\d+\t", re.M),
    ".csv": re.compile("context_start"),
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OverflowError)


def is_stray(parts: Iterable[str]) -> bool:
    return any(_STRAY.fullmatch(plain_name(part)) for part in parts)


def is_unrelated(name: str, opening: companions.Opening) -> bool:
    telltale = _TELLTALES.get(PurePath(plain_name(name)).suffix.lower())
    if not telltale or inception.is_settings(name):
        return False
    text = companions.as_ascii(opening(name))
    lines = lines_of(text)
    return not (telltale.search(text) or header_in(lines) or gap.FORMAT.recognises(lines))


def passed_over(names: Iterable[str]) -> list[str]:
    """A warning that names the files of a folder or zip that are not read, if there are any."""
    names = (name for name in names if not any(map(_LITTER.fullmatch, PurePath(name).parts)))
    if not (listed := ", ".join(sorted(names))):
        return []
    advice = "Give one alone to try it."
    return [f"Passed over, as they are no documents or in no known format: {listed}. {advice}"]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_archive(name: str, content: bytes) -> bool:
    """Whether a file is a zip. A project's folder is loaded as one, named after its settings."""
    return is_zip(name) or (inception.is_settings(name) and content.startswith(b"PK"))


def members(
    files: Iterable[File], faults: list[str], warnings: list[str] | None = None
) -> Iterator[File]:
    """Each file, with those of a zip in place of the zip, and bundled with those that it needs."""

    def unpacked(name: str, content: bytes) -> list[File]:
        try:
            return unzipped(name, content, warnings)
        except CorefError as error:
            faults.append(str(error))
            return []

    files = list(files)
    # In a project, each annotator's XMI comes in a zip of its own.
    projects = inception.roots(name for name, _ in files)
    folders = tuple(root + folder for root in projects for folder in ("annotation/", "curation/"))
    flat = [
        inner
        for file in files
        for inner in (
            unpacked(*file) if is_zip(file[0]) and file[0].startswith(folders) else [file]
        )
    ]
    for file in paired(flat):
        yield from paired(unpacked(*file)) if is_archive(*file) else [file]


def paired(files: list[File]) -> Iterator[File]:
    """The files that are documents, each bundled with those that it needs."""
    files = inception.gathered(files)
    contents = {name: data for name, data in files if not companions.is_bundle(data)}
    groups, used = companions.groups(contents, contents.__getitem__)
    for name, data in files:
        if name not in used:
            yield name, companions.joined(name, data, groups.get(name, {}), contents.__getitem__)


def opened(
    data: bytes, name: str, *, limited: bool
) -> tuple[bytes, bytes | None, dict[str, bytes]]:
    """A bundle's main file, the text beside it and its other parts, none of them gzipped."""
    if limited:
        limits.FILE_BYTES.check(len(data), name)
    size = 0

    def plain(content: bytes) -> bytes:
        nonlocal size
        size += len(content := gunzipped(content, name, limited=limited))
        if limited:
            limits.FILE_BYTES.check(size, name)
        return content

    data, parts = companions.parts_of(data)
    data, text = companions.unbundled(data)
    return plain(data), text and plain(text), {role: plain(part) for role, part in parts.items()}


def unzipped(name: str, content: bytes, warnings: list[str] | None = None) -> list[File]:
    """The files in a zip and in zips within it, as INCEpTION exports. All share the limits."""
    limits.FILE_BYTES.check(len(content), name)
    files: list[File] = []
    strays: list[str] = []
    waiting, count, size = [(name, content, 1)], 0, 0
    while waiting:
        inner, data, depth = waiting.pop()
        limits.ZIP_NESTING.check(depth, inner)
        # Each entry of the listing starts so, and parsing a million of them takes seconds.
        limits.ZIP_MEMBERS.check(count + data.count(b"PK\x01\x02"), name)
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
            listed = archive.infolist()
            count, size = count + len(listed), size + sum(member.file_size for member in listed)
            limits.ZIP_BYTES.check(size, name)
            for member in (member for member in listed if member.filename[-1:] not in "/"):
                if is_stray(PurePosixPath(member.filename).parts):
                    strays.append(f"{inner}/{member.filename}")
                    continue
                file = f"{inner}/{member.filename}", _content(inner, archive, member)
                if is_gzip(file[1]):
                    file = plain_name(file[0]), gunzipped(file[1], file[0])
                    limits.ZIP_BYTES.check(size := size + len(file[1]), name)
                if is_zip(file[0]):
                    waiting.append((*file, depth + 1))
                else:
                    files.append(file)
        except _DAMAGE as error:
            raise FormatError(inner, None, f"the zip cannot be read ({error}).") from None
    opening = dict(files).__getitem__
    unrelated = {inner for inner, _ in files if is_unrelated(inner, opening)}
    skipped = passed_over(inner.removeprefix(f"{name}/") for inner in [*unrelated, *strays])
    if not (files := [file for file in files if file[0] not in unrelated]):
        raise FormatError(name, None, " ".join(["the zip has no files to read.", *skipped]))
    if warnings is not None and not inception.roots(inner for inner, _ in files):
        warnings += (f"{name}: {warning}" for warning in skipped)
    return sorted(files, key=lambda file: file[0])


def package_parts(name: str, content: bytes, wanted: re.Pattern[str]) -> dict[str, bytes]:
    """The parts that hold the markup of a document that is a zip, as Word's and EPUB's are."""
    limits.ZIP_MEMBERS.check(content.count(b"PK\x01\x02"), name)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        parts = [member for member in archive.infolist() if wanted.fullmatch(member.filename)]
        limits.MARKUP_BYTES.check(sum(member.file_size for member in parts), name)
        return {member.filename: _content(name, archive, member) for member in parts}
    except _DAMAGE as error:
        raise FormatError(name, None, f"the file is damaged ({error}).") from None


def _content(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    limits.FILE_BYTES.check(member.file_size, f"{name}/{member.filename}")
    # With the other methods, Python cannot stop a member that unpacks to more than it declared.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FormatError(name, None, "only the usual compression, deflate, is read. Unpack it.")
    if member.flag_bits & 1:
        raise FormatError(name, None, "it is encrypted with a password. Save it without one.")
    with archive.open(member) as stream:  # No more than it declared, whatever it holds.
        return stream.read(member.file_size)


def zipped(files: Mapping[str, bytes]) -> bytes:
    today = date.today()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            # Only the day, so that a page redrawn before the click still offers the same file.
            member = zipfile.ZipInfo(name, (today.year, today.month, today.day, 0, 0, 0))
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
