"""Reading and writing whole files, with errors that name them."""

import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

from coref_core.errors import CorefError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CorefError(f"{path}: cannot be read ({error.strerror}).") from None


def check_writable(path: Path) -> None:
    """Fail before long work, not after it."""
    if path.is_dir():
        raise CorefError(f"{path} is a folder. Name the file to write.")
    if not path.parent.is_dir():
        raise CorefError(f"{path}: cannot be written, as there is no folder {path.parent}.")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path`, or leave it as it was."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """No file is replaced until all of them are on the disk."""
    for path in files:
        check_writable(path)
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            if path.exists() and not path.is_file():  # A pipe or device must not be renamed over.
                path.write_bytes(data)
                continue
            drafts[path] = path.resolve().with_name(f".{uuid.uuid4().hex}.tmp")
            with drafts[path].open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, drafts[path])
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise CorefError(f"{path}: cannot be written ({error.strerror}).") from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CorefError(f"{folder}: cannot be made ({error.strerror}).") from None
    write_together({folder / name: data for name, data in files.items()})
