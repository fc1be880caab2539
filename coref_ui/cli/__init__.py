"""The `corefscope` command."""

import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from coref_core.errors import CorefError
from coref_ui.cli import arguments as shared
from coref_ui.cli.check import check
from coref_ui.cli.library import export, import_
from coref_ui.cli.reference import options
from coref_ui.cli.resolve import resolve
from coref_ui.cli.score import score
from coref_ui.cli.terminal import note, say
from coref_ui.cli.train import train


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


def convert(
    inputs: shared.Inputs, out: shared.Out = None, from_: shared.From = None, to: shared.To = None
) -> None:
    """Write documents in another format."""
    shared.Output.of(out, to).write(shared.read_all(shared.input_files(inputs, out), from_))


_COMMANDS = {
    command.__name__.rstrip("_"): command
    for command in (app, resolve, check, score, convert, train, import_, export, options)
}


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        say(f"corefscope {version('corefscope')}")
        return
    if not arguments or _means_the_app(arguments[0]):
        arguments = ["app", *arguments]
    program = typer.Typer(
        help="See why a coreference resolver grouped the mentions as it did, and change that.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, command in _COMMANDS.items():
        program.command(name)(command)
    try:
        program(arguments, prog_name="corefscope")
    except CorefError as error:
        note(f"error: {error}")
        sys.exit(2)


def _means_the_app(first: str) -> bool:
    """A bare word that is no file is taken for a mistyped command."""
    if first in (*_COMMANDS, "-h", "--help"):
        return False
    return not first.isalpha() or os.path.lexists(first)
