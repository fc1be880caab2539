"""Reading the sides that a command compares."""

from pathlib import Path

from coref_core.data.document import Document
from coref_core.diagnosis.responses import decoded
from coref_ui.cli import arguments as shared
from coref_ui.cli.terminal import warn


def read_side(path: Path, format: str | None, *, predicted: bool = False) -> list[Document]:
    """The documents of a key or, if `predicted`, of a response. Prints their warnings."""
    return shared.read_all(shared.input_files([path]), format, predicted=predicted)


def read_response(path: Path, format: str | None) -> list[Document]:
    """A response's documents, with entities for those that have only pair scores."""
    warnings: list[str] = []
    documents = decoded(read_side(path, format, predicted=True), warnings)
    warn(f"{path}: {warning}" for warning in warnings)
    return documents


def distinct_names(paths: list[Path]) -> list[str]:
    """The files' names or, unless those tell them all apart, their paths."""
    names = [path.name for path in paths]
    if all(names) and len(set(names)) == len(names):
        return names
    return numbered_paths(paths)


def numbered_paths(paths: list[Path]) -> list[str]:
    """The paths as text. One that is given again gets its number."""
    return [f"{path} ({n + 1})" if path in paths[:n] else str(path) for n, path in enumerate(paths)]
