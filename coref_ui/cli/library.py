"""`corefscope import` and `corefscope export`"""

from pathlib import Path
from typing import Annotated

import typer

from coref_core import formats
from coref_core.display import counted
from coref_core.errors import CorefError
from coref_core.files import read_bytes, write_atomically
from coref_core.workspace import export as exporting
from coref_ui.cli import arguments as shared
from coref_ui.cli.terminal import note, warn
from coref_ui.paths import local_workspace


def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or zips.")],
    layer: Annotated[
        str, typer.Option(metavar="NAME", help="The name of their annotation. Default: imported.")
    ] = "",
    workspace: shared.WorkspaceFolder = None,
    from_: shared.From = None,
) -> None:
    """Add documents to the workspace."""
    contents = ((str(file), read_bytes(file)) for file in shared.input_files(files))
    added, faults = local_workspace(workspace).add_all(contents, from_, layer.strip())
    for fault in faults:
        note(f"error: {fault}")
    note(f"Imported {counted(len(added), 'document')}.")
    if faults:
        raise typer.Exit(2)


def export(
    out: Annotated[
        Path,
        typer.Option(
            "-o",
            "--output",
            metavar="OUT",
            help="One file; or a folder or zip, for a file each in its own format.",
        ),
    ],
    layer: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Default: each document's latest edited layer."),
    ] = None,
    workspace: shared.WorkspaceFolder = None,
    to: shared.To = None,
) -> None:
    """Write the workspace's documents."""
    store = local_workspace(workspace)
    entries = exporting.chosen_layers(store.entries(), layer)
    if not entries:
        raise CorefError(f"The workspace {store.folder} has no documents.")
    warnings: list[str] = []
    is_zip = out.suffix.lower() == ".zip"
    if is_zip or out.is_dir() or (not out.suffix and not to and str(out) != "-"):
        files = exporting.separate_files(
            store, entries, formats.output_format(out, to) if to else None, warnings
        )
        if is_zip:
            write_atomically(out, exporting.zipped(files))
        else:
            _write_folder(out, files)
    else:
        shared.Output.of(out, to).write([exporting.exported(store, e, warnings) for e in entries])
    warn(warnings)
    note(f"Exported {counted(len(entries), 'document')}.")


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CorefError(f"{folder}: cannot be made ({error.strerror}).") from None
    for name, content in files.items():
        write_atomically(folder / name, content)
