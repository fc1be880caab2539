"""Reading and writing whole files, with errors that name them."""

import os
import shutil
import uuid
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
    check_writable(path)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if path.exists() and not path.is_file():  # A pipe or device must not be renamed over.
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(draft.name)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise CorefError(f"{path}: cannot be written ({error.strerror}).") from None
    finally:
        if draft.exists():
            draft.unlink()
