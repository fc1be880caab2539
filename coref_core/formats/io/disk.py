"""Finding and loading the files that a path names."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from coref_core.errors import CorefError
from coref_core.formats import limits
from coref_core.formats.io import companions, inception
from coref_core.formats.io.archive import is_stray, is_unrelated, passed_over, zipped
from coref_core.formats.reading import Reading


def files_in(path: Path, warnings: list[str] | None = None) -> list[Path]:
    """The file itself, or those of a folder. What is passed over is named in `warnings`."""
    if not path.is_dir():
        return [path]
    found = _outside_projects(sorted(file for file in path.rglob("*") if file.is_file()))
    unrelated = {
        file
        for file in found
        if is_stray(file.relative_to(path).parts) or is_unrelated(str(file), _opening)
    }
    skipped = passed_over(str(file.relative_to(path)) for file in unrelated)
    if not (files := [file for file in found if file not in unrelated]):
        raise CorefError(" ".join([f"{path}: the folder has no files to read.", *skipped]))
    if warnings is not None:
        warnings += (f"{path}: {warning}" for warning in skipped)
    return without_companions(files)


def without_companions(files: Iterable[Path]) -> list[Path]:
    """The files that are documents, or that stand for a project, and not a part of another."""
    files = _outside_projects(list(files))
    _, used = companions.groups(map(str, files), _opening)
    return [file for file in files if str(file) not in used]


def _outside_projects(files: list[Path]) -> list[Path]:
    """The files outside the folders of INCEpTION projects, for which their settings stand."""
    projects = {file.parent for file in files if inception.is_settings(file.name)}
    return [
        file
        for file in files
        if inception.is_settings(file.name) or projects.isdisjoint(file.parent.parents)
    ]


def load(path: Path) -> bytes:
    """A file's bytes, bundled with the files that it needs. A project's settings give its zip."""
    data = _read(path)
    if inception.is_settings(path.name):
        return _project(path)
    return companions.joined(str(path), data, _beside(path), lambda name: _read(Path(name)))


def load_open(file: IO[str] | IO[bytes]) -> tuple[str, bytes]:
    """The name and the remaining content of a file object."""
    if not callable(getattr(file, "read", None)):
        raise CorefError(f"`read` takes a path or an open file, not {type(file).__name__}.")
    given = getattr(file, "name", None)
    name = given if isinstance(given, str) else "text"
    try:
        content = file.read(limits.FILE_BYTES.most + 1)
    except (OSError, ValueError) as error:
        raise CorefError(f"{name}: cannot be read ({error}).") from None
    if isinstance(content, str):
        content = content.encode(errors="replace")
    limits.FILE_BYTES.check(len(content), name)
    return name, content


def _project(settings: Path) -> bytes:
    files, size = {settings.name: b""}, 0
    folders = (settings.parent / folder for folder in inception.FOLDERS)
    for file in (file for folder in folders for file in folder.rglob("*")):
        name = file.relative_to(settings.parent)
        if file.is_file() and not is_stray(name.parts):
            files[name.as_posix()] = data = _read(file)
            limits.ZIP_BYTES.check(size := size + len(data), str(settings))
    if len(files) == 1:
        raise CorefError(f"{settings}: {inception.NO_DOCUMENTS}")
    return zipped(files)


def files_beside(path: Path) -> dict[str, Path]:
    """The files that go with this one, by their roles."""
    return {role: Path(name) for role, name in _beside(path).items()}


def _beside(path: Path) -> dict[str, str]:
    def find(name: str) -> str | None:
        stem, _, suffix = name.rpartition(".")
        return next(filter(os.path.isfile, (name, f"{stem}.{suffix.upper()}", f"{name}.gz")), None)

    with suppress(CorefError):  # Whoever reads the file reports that.
        return companions.beside(str(path), _opening, find)
    return {}


def offsets_for(path: Path, format: str | None) -> Path:
    """The file to read for `path`. In brat, a text stands for the .ann file beside it."""
    is_text = Reading.parse(format).format == "brat" and path.suffix.lower() == ".txt"
    return path.with_suffix(".ann") if is_text else path


def _opening(name: str) -> bytes:
    return _read(Path(name), companions.OPENING_BYTES) if Path(name).is_file() else b""


def _read(path: Path, most: int | None = None) -> bytes:
    try:
        if not path.is_file():  # A pipe or a device has no size, and may have no end.
            most = limits.FILE_BYTES.most + 1
        elif most is None:
            limits.FILE_BYTES.check(path.stat().st_size, str(path))
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise CorefError(f"{path}: cannot be read ({error.strerror}).") from None
