"""Finding and loading the files that a path names."""

from collections.abc import Iterable
from pathlib import Path

from coref_core.errors import CorefError
from coref_core.formats import companions, limits
from coref_core.formats.archive import is_stray, is_unrelated


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not is_stray(file.relative_to(path).parts)
        and not is_unrelated(str(file), _opening)
    )
    if not files:
        raise CorefError(f"{path}: the folder has no files to read.")
    return without_companions(files)


def without_companions(files: Iterable[Path]) -> list[Path]:
    """A text that goes with a file of offsets is not a document of its own."""
    files = list(files)
    texts = set(companions.pairs(map(str, files), _opening).values())
    return [file for file in files if str(file) not in texts]


def load(path: Path) -> bytes:
    """A file of offsets comes bundled with its text."""
    data = _read(path)
    if companions.needs_text(path.name, lambda _: data):
        for text in map(path.with_suffix, (".txt", ".TXT")):
            if text.is_file():
                return companions.bundled(data, _read(text))
    return data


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
