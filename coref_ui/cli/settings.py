"""The arguments of the commands that resolve."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from coref_core.errors import CorefError
from coref_core.pipeline.settings import Settings
from coref_core.rules import RULES
from coref_core.scorers.model import _SHIPPED_FOLDER, SHIPPED
from coref_ui.cli.guard import Guard

ModelName = Annotated[
    str | None,
    Option(
        "--model",
        metavar="NAME|PATH",
        help=f"{', '.join(SHIPPED)}, a file or a plug-in's scorer. Default: auto.",
    ),
]
Rules = Annotated[
    str | None,
    Option(
        "--rules",
        metavar="NAME,NAME",
        help=f"default, none, or some of {', '.join(RULES)}. NAME=soft makes one soft.",
    ),
]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="OPTION=VALUE", help="See `corefscope options`. Repeatable."),
]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings as TOML. Flags override them.")
]
TimeLimit = Annotated[
    float | None,
    Option(
        "--time-limit", metavar="SECONDS", help="For the solver, on each document. Default: 10."
    ),
]


def settings_from(
    config: Path | None,
    assignments: Sequence[str] | None,
    time_limit: float | None,
    guard: Guard,
    **choices: str | None,
) -> Settings:
    """The settings that the flags give. `guard` is told of the files behind them."""
    options: dict[str, object] = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise CorefError(f"--set takes OPTION=VALUE, not {assignment!r}.")
        options[name.strip().replace("-", "_")] = value.strip()
    if time_limit is not None:
        options["time_limit"] = time_limit
    settings = Settings.read(config) if config else Settings()
    settings = settings.updated(options=options, **choices)
    guard.protect(config, "the settings file")
    if settings.model not in SHIPPED:
        guard.protect(Path(settings.model).expanduser(), "the model")
    for shipped in _SHIPPED_FOLDER.iterdir():  # A light model may take the chosen one's place.
        guard.protect(shipped, "a shipped model")
    return settings
