"""`corefscope app`: starting the server."""

from pathlib import Path
from typing import Annotated

import typer

from coref_ui.cli import arguments as shared
from coref_ui.cli.plugin_files import Plugins, load_plugins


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
    host: Annotated[
        str, typer.Option(metavar="H", help="Any address but loopback needs members or --demo.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name under which others reach it. Repeatable."),
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Give each visitor a private, temporary workspace.")
    ] = False,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    plugins: Plugins = None,
) -> None:
    """Open the app. This is the default command."""
    from coref_ui.server.launcher import Address, launch

    load_plugins(plugins)
    launch(
        shared.input_files(files or []),
        workspace,
        Address(host, port, allow_host or []),
        demo=demo,
        open_browser=not no_browser,
    )
