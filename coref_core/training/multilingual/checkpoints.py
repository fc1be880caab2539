"""The folder in which tuning keeps what it needs to resume."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load, save

from coref_core.data.graph import Ints
from coref_core.language.encoder.multilingual import ADAPTERS
from coref_core.scorers.multilingual.network import HEADS
from coref_core.scorers.neural.tape import Weights
from coref_core.support.files import make_private, read_bytes, write_atomically, write_folder

_CHECKPOINT, _WINDOW = ".checkpoint", ".window"


class Checkpoint(NamedTuple):
    """The weights after some `steps`."""

    steps: int
    heads: Weights
    adapters: Weights


class Checkpoints:
    """The last checkpoint of the course with this `fingerprint`."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        write_folder(folder, {})
        make_private(folder)
        self._path = folder / f"{fingerprint[:32]}{_CHECKPOINT}"

    def last(self) -> Checkpoint | None:
        if not self._path.exists():
            return None
        arrays = load(read_bytes(self._path))
        heads, tuned = ({name: arrays[name] for name in names} for names in (HEADS, ADAPTERS))
        return Checkpoint(int(arrays["steps"][0]), heads, tuned)

    def save(self, checkpoint: Checkpoint) -> None:
        arrays = {"steps": np.array([checkpoint.steps]), **checkpoint.heads, **checkpoint.adapters}
        write_atomically(self._path, save(arrays))


def window_path(folder: Path, ids: Ints) -> Path:
    """Where the untuned layers' output for some pieces is kept."""
    return folder / f"{hashlib.sha256(ids.tobytes()).hexdigest()}{_WINDOW}"


def remove_checkpoints(folder: Path) -> None:
    """Any file that is not ours stays, and then so does the folder."""
    for path in (*folder.glob(f"*{_CHECKPOINT}"), *folder.glob(f"*{_WINDOW}")):
        path.unlink()
    with suppress(OSError):
        folder.rmdir()
