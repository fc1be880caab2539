"""The models that were trained in a workspace. They are known by name, never by a typed path."""

import re
from pathlib import Path

from coref_core.errors import CorefError
from coref_core.scorers.model import SHIPPED, Model, to_bytes
from coref_core.scorers.plugged import SCORERS
from coref_core.support.files import write_atomically
from coref_core.workspace import Workspace
from coref_core.workspace.database import MODELS

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")


def listed(workspace: Workspace) -> dict[str, str]:
    """Each model's path, as `Settings` takes it, and its name. The newest first."""
    files = sorted(_folder(workspace).glob("*.model"), key=lambda f: -f.stat().st_mtime)
    return {str(file): file.stem for file in files if _NAME.fullmatch(file.stem)}


def free_name(workspace: Workspace) -> str:
    taken = {name.lower() for name in listed(workspace).values()}
    return next(name for n in range(1, len(taken) + 2) if (name := f"mine-{n}") not in taken)


def new_path(workspace: Workspace, name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise CorefError(
            "A model's name has up to 40 letters from a to z, digits, hyphens and underscores, "
            "and starts with a letter or digit."
        )
    if name.lower() in {
        *SHIPPED,
        *SCORERS,
        *(other.lower() for other in listed(workspace).values()),
    }:
        raise CorefError(f"There is a model “{name}” already. Choose another name.")
    return _folder(workspace) / f"{name}.model"


def store(workspace: Workspace, name: str, model: Model) -> None:
    """Store a model under its name, or a free one if that was taken during training."""
    try:
        path = new_path(workspace, name)
    except CorefError:
        path = new_path(workspace, free_name(workspace))
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise CorefError(f"The model cannot be stored ({error.strerror}).") from None
    write_atomically(path, to_bytes(model))


def remove(workspace: Workspace, name: str) -> None:
    try:
        for path in (path for path, title in listed(workspace).items() if title == name):
            Path(path).unlink()
    except OSError as error:
        raise CorefError(f"The model cannot be deleted ({error.strerror}).") from None


def was_removed(workspace: Workspace, path: str) -> bool:
    return Path(path).parent == _folder(workspace) and not Path(path).exists()


def _folder(workspace: Workspace) -> Path:
    return workspace.folder / MODELS
