"""The flag `--plugin`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from coref_core.support.plugin_code import load_installed
from coref_ui.cli.guard import Guard

Plugins = Annotated[
    list[Path] | None,
    Option(
        "--plugin",
        metavar="FILE.py",
        help="Run this Python file for its rules, scorers, solvers and languages. Repeatable.",
    ),
]


def load_plugins(files: Sequence[Path] | None, guard: Guard | None = None) -> None:
    """Load the installed plug-ins and those of `--plugin`. Call it before `settings_from`."""
    load_installed()
    for file in files or ():
        from coref_core import plugins  # Slow to import, so only for a file.

        plugins.load(file)
        if guard:
            guard.protect(file, "a plug-in")
