"""Reading and writing whole files, with errors that name them."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from coref_core.errors import CorefError

DRAFTS = ".corefscope-drafts-"
"""How the name of a folder of drafts begins."""

_LOCK = "lock"
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CorefError(f"{path}: cannot be read ({error.strerror}).") from None


def is_special(path: Path) -> bool:
    """Whether it is a pipe or a device, which is written into and never replaced."""
    return os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110


def check_writable(path: Path, *, or_folder: bool = False) -> None:
    """Fail before long work, not after it."""
    with _writing(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # Fails for a loop of links, or a name that is too long.
        if path.is_dir() and not or_folder:
            raise CorefError(f"{path} is a folder. Name the file to write.")
        if not path.parent.is_dir():
            raise CorefError(f"{path}: cannot be written, as there is no folder {path.parent}.")


def make_private(path: Path) -> None:
    """Take away every right of other accounts, where the owner and the disk allow it."""
    with suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & _OTHERS:
            path.chmod(mode & ~_OTHERS)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A hidden folder for drafts inside `folder`, which is removed afterwards.

    It is locked while in use, so those that a killed process left are recognised and removed.
    """
    from filelock import FileLock

    remove_abandoned_drafts(folder)
    scratch = folder / f"{DRAFTS}{uuid.uuid4().hex}"
    scratch.mkdir()
    try:
        with FileLock(scratch / _LOCK):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def remove_abandoned_drafts(folder: Path) -> None:
    from filelock import FileLock

    for scratch in folder.glob(f"{DRAFTS}*"):
        with suppress(OSError):  # This includes the timeout of a lock that is held.
            # One without drafts may be so new that its maker has yet to lock it.
            if any(path.name != _LOCK for path in scratch.iterdir()):
                with FileLock(scratch / _LOCK, timeout=0):
                    pass
                shutil.rmtree(scratch)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """An empty draft to write, which takes the place of `path` unless an error is raised.

    It gets the mode of the file that it replaces, unless it is `private` to this account.
    """
    with (
        _writing(path),
        scratch_in(path.resolve().parent) as scratch,
        _draft(path, scratch, private=private) as draft,
    ):
        yield draft


@contextmanager
def _draft(path: Path, scratch: Path, *, private: bool = False) -> Iterator[Path]:
    draft = scratch / uuid.uuid4().hex
    with _writing(path):
        draft.touch(0o600 if private or path.exists() else 0o666)
        yield draft
        if path.exists() and not private:
            shutil.copymode(path, draft)
        draft.replace(path.resolve())


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path`, or leave it as it was."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write several files, replacing none until all of them are on the disk."""
    for path in files:
        check_writable(path)
    with ExitStack() as stack:
        scratch = cache(lambda folder: stack.enter_context(scratch_in(folder)))
        for path, data in files.items():
            with _writing(path):
                if is_special(path):
                    path.write_bytes(data)
                    continue
                draft = stack.enter_context(_draft(path, scratch(path.resolve().parent)))
                with draft.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CorefError(f"{folder}: cannot be made ({error.strerror}).") from None
    write_together({folder / name: data for name, data in files.items()})


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CorefError(f"{path}: cannot be written ({error.strerror}).") from None
