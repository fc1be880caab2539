"""Arrays that took long to work out, kept on disk between runs and bounded in bytes."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_core.support.files import make_private

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class DiskCache:
    """A folder of NumPy files for each key. The entries that were used longest ago go first.

    Entries belong to a `subject`, and `erase` removes a subject's together. Several processes
    may share the folder. A cache that cannot be read or written only costs time.
    """

    folder: Path
    most_bytes: int
    subject: str = ""

    def get(self, key: str) -> Arrays | None:
        """An entry's arrays, or None. They are mapped, so only the parts in use are read."""
        entry = self._entry(key)
        try:
            os.utime(entry)
            return {path.stem: np.load(path, mmap_mode="r") for path in entry.iterdir()}
        except (OSError, ValueError, EOFError):
            self.drop(key)
            return None

    def put(self, key: str, arrays: Arrays) -> None:
        size = sum(array.nbytes for array in arrays.values())
        if size > self.most_bytes:
            return
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            make_private(self.folder)
            self._shrink_to(self.most_bytes - size)
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                (draft := Path(scratch, "entry")).mkdir()
                for name, array in arrays.items():
                    with (draft / f"{name}.npy").open("wb") as file:
                        np.save(file, array, allow_pickle=False)
                        file.flush()
                        os.fsync(file.fileno())
                draft.rename(self._entry(key))

    def drop(self, key: str) -> None:
        shutil.rmtree(self._entry(key), ignore_errors=True)

    def erase(self) -> None:
        """Remove the subject's entries, and those that name no subject, such as drafts."""
        for entry in self.folder.glob("*"):
            subject, named, _ = entry.name.partition("-")
            if not named or subject == _digest(self.subject):
                shutil.rmtree(entry, ignore_errors=True)

    def _entry(self, key: str) -> Path:
        return self.folder / f"{_digest(self.subject)}-{_digest(key)}"

    def _shrink_to(self, most_bytes: int) -> None:
        for entry in sorted(self.folder.iterdir(), key=lambda path: -path.stat().st_mtime_ns):
            most_bytes -= sum(path.stat().st_size for path in entry.rglob("*.npy"))
            if most_bytes < 0:
                shutil.rmtree(entry, ignore_errors=True)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
