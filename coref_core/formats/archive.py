"""Folders and zips of files. A zip is read in memory and never unpacked to the disk."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from coref_core.errors import CorefError, FormatError

MOST_MEMBERS = 50_000
MOST_UNPACKED_BYTES = 2_000_000_000
_STRAY = re.compile(
    r"\.[^.].*|__MACOSX|(readme|licen[cs]e|notice)(\..*)?|thumbs\.db|desktop\.ini", re.I
)


def is_stray(parts: Iterable[str]) -> bool:
    return any(map(_STRAY.fullmatch, parts))


def members(files: Iterable[tuple[str, bytes]], faults: list[str]) -> Iterator[tuple[str, bytes]]:
    """Each file, with those of a zip in place of the zip."""
    for name, content in files:
        if not name.lower().endswith(".zip"):
            yield name, content
            continue
        try:
            yield from _unzipped(name, content)
        except CorefError as error:
            faults.append(str(error))
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            faults.append(f"{name}: the zip cannot be read ({error}).")


def _unzipped(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    listed = archive.infolist()
    if len(listed) > MOST_MEMBERS:
        raise FormatError(name, None, f"a zip may hold at most {MOST_MEMBERS:,} files.")
    if sum(member.file_size for member in listed) > MOST_UNPACKED_BYTES:
        raise FormatError(name, None, f"a zip may unpack to at most {MOST_UNPACKED_BYTES:,} bytes.")
    wanted = [m for m in listed if not m.is_dir() and not is_stray(PurePosixPath(m.filename).parts)]
    if not wanted:
        raise FormatError(name, None, "the zip has no files to read.")
    for member in sorted(wanted, key=lambda member: member.filename):
        yield f"{name}/{member.filename}", archive.read(member)
