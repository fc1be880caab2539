"""The `corefscope` command."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from importlib import import_module

# Each command's module and function. Only the one that runs is imported, for a quick start.
_COMMANDS = {
    "app": "app.app",
    "resolve": "resolve.resolve",
    "entities": "entities.entities",
    "check": "check.check",
    "score": "score.score",
    "errors": "errors.errors",
    "combine": "combine.combine",
    "agree": "agree.agree",
    "convert": "convert.convert",
    "train": "train.train",
    "import": "library.import_",
    "export": "library.export",
    "team": "team.team",
    "backup": "team.backup",
    "options": "reference.options",
}


def main(arguments: list[str] | None = None) -> None:
    """Run the command that the arguments name, or else the app."""
    if arguments is None:
        arguments = sys.argv[1:]
        # `kill` then ends a command as Ctrl+C does, which removes the drafts of its files.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    if arguments == ["--version"]:
        _run(_print_version)
        return
    if not arguments or _means_the_app(arguments[0]):
        arguments = ["app", *arguments]
    if arguments[0] != "app":
        # A corpus's tokens all live until the command ends, so collecting often only costs time.
        gc.set_threshold(100_000)
    program = _program_for(arguments[0])
    # A server should outlive the reader of its log.
    _run(partial(program, arguments, prog_name="corefscope"), checked=arguments[0] != "app")


def _run(command: Callable[[], object], *, checked: bool = True) -> None:
    from coref_core.errors import CorefError
    from coref_ui.cli.terminal import checked_output, note

    try:
        with checked_output() if checked else nullcontext():
            command()
    except CorefError as error:
        note(f"error: {error}")
        sys.exit(2)


def _print_version() -> None:
    from coref_core import __version__

    print(f"corefscope {__version__}")


def _program_for(first: str) -> Callable[..., object]:
    import typer

    program = typer.Typer(
        help="See why a coreference resolver grouped the mentions as it did, and change that.",
        epilog="corefscope --version prints the version.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    program.callback()(lambda: None)  # Keeps a lone command a subcommand.
    for name in [first] if first in _COMMANDS else _COMMANDS:
        module, function = _COMMANDS[name].split(".")
        program.command(name)(getattr(import_module(f"{__name__}.{module}"), function))
    return program


def _means_the_app(first: str) -> bool:
    """A bare word that is no file is taken for a mistyped command."""
    if first in (*_COMMANDS, "-h", "--help"):
        return False
    return not first.isalpha() or os.path.lexists(first)
