"""`corefscope app`"""

from pathlib import Path
from typing import Annotated

import typer

from coref_ui.cli import arguments as shared


def app(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Added to the workspace and opened."),
    ] = None,
    workspace: shared.WorkspaceFolder = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=65535, help="Default: the first free one from 8501."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Open the app. This is the default command."""
    from coref_ui.launcher import launch

    launch(shared.input_files(files or []), workspace, port, open_browser=not no_browser)
