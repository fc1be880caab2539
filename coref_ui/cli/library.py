"""`corefscope import` and `corefscope export`: documents into and out of a workspace."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from coref_core import formats
from coref_core.data.display import counted
from coref_core.errors import CorefError
from coref_core.formats.io.archive import is_zip
from coref_core.formats.io.disk import load
from coref_core.formats.io.output import save_files
from coref_core.workspace import Entry, Workspace
from coref_core.workspace import export as exporting
from coref_core.workspace.database import FILE_NAME, snapshot
from coref_ui.cli import arguments as shared
from coref_ui.cli.guard import Guard
from coref_ui.cli.output import Output
from coref_ui.cli.plugin_files import Plugins, load_plugins
from coref_ui.cli.terminal import note, warn
from coref_ui.paths import local_workspace


def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or zips.")],
    layer: Annotated[
        str, typer.Option(metavar="NAME", help="The name of their annotation. Default: imported.")
    ] = "",
    workspace: shared.WorkspaceFolder = None,
    plugins: Plugins = None,
    language: shared.Language = None,
    from_: shared.From = None,
) -> None:
    """Add documents to the workspace."""
    warnings: list[str] = []
    load_plugins(plugins)
    from_ = shared.in_language(from_, language)
    contents = ((str(file), load(file)) for file in shared.input_files(files))
    store = local_workspace(workspace)
    added, faults = store.add_all(contents, from_, layer.strip(), warnings)
    warn(dict.fromkeys(warnings))
    for fault in faults:
        note(f"error: {fault}")
    documents = {entry.id: entry.document for entry in store.entries()}
    note(f"Imported {counted(len({documents[id] for id in added}), 'document')}.")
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
        typer.Option(metavar="NAME", help="Default: each document's main layer."),
    ] = None,
    workspace: shared.WorkspaceFolder = None,
    to: shared.To = None,
) -> None:
    """Write the workspace's documents."""
    store = local_workspace(workspace)
    with snapshot(store.folder):
        layers = store.entries()
        entries = exporting.chosen_layers(layers, layer)
        if not entries:
            raise CorefError(f"The workspace {store.folder} has no documents.")
        _write(store, entries, out, to)
    warn(exporting.left_out(entries, layers))
    note(f"Exported {counted(len(entries), 'document')}.")
    for line in exporting.summary(entries):
        note(line)


def _write(store: Workspace, entries: Sequence[Entry], out: Path, to: str | None) -> None:
    guard = Guard()
    guard.protect(store.folder / FILE_NAME, "the workspace itself")
    guard.check([out])
    if is_zip(out.name) or out.is_dir() or (not out.suffix and not to and str(out) != "-"):
        warnings: list[str] = []
        format = formats.output_format(out, to) if to else None
        files = exporting.separate_files(store, entries, format, warnings)
        warnings += save_files(files, out, guard.check)
        warn(warnings)
    else:
        Output(out, to, guard).write([store.document(entry.id) for entry in entries])
