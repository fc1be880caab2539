"""The flag `--cast`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from coref_core.editing.cast_operations import no_mention_has
from coref_core.entities.cast_file import Names, read_cast
from coref_core.support.files import read_bytes
from coref_ui.cli.guard import Guard
from coref_ui.cli.terminal import warn

CastFile = Annotated[
    Path | None,
    Option(
        "--cast",
        metavar="CAST.csv",
        help="Which names are one entity: the columns entity and name, a row for each name.",
    ),
]


def names_from(path: Path | None, guard: Guard) -> Names:
    if path is None:
        return {}
    guard.protect(path, "the cast file")
    names = read_cast(read_bytes(path), str(path), warnings := list[str]())
    warn(warnings)
    return names


def without_cast(files: list[Path], cast: Path | None) -> list[Path]:
    """The input files without the cast file, which may lie in the folder of texts."""
    return [file for file in files if not (cast and file.exists() and file.samefile(cast))]


def warn_of_missing(path: Path | None, names: Names, missing: Sequence[set[str]]) -> None:
    """One list serves a series, so only a name that every document lacks is worth a word."""
    listed = (name for group in names.values() for name in group)
    if missing and (absent := [name for name in listed if all(name in group for group in missing)]):
        warn([f"{path}: {no_mention_has(absent)}"])
