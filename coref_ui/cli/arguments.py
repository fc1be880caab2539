"""The arguments that several commands share, and reading and writing by them."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from typer import Argument, Option

from coref_core import formats
from coref_core.document import Document
from coref_core.errors import CorefError
from coref_core.files import check_writable, write_atomically
from coref_core.formats.base import Format
from coref_core.rules import RULES
from coref_core.scoring.model import SHIPPED
from coref_core.settings import Settings
from coref_ui.cli.terminal import warn

Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Files or folders.")]
Out = Annotated[
    Path | None,
    Option("-o", "--output", metavar="OUT", help="The file to write. Without it, standard output."),
]
From = Annotated[
    str | None,
    Option("--from", metavar="FORMAT", help=f"{', '.join(formats.FORMATS)}. Detected by default."),
]
To = Annotated[
    str | None,
    Option(
        "--to", metavar="FORMAT", help=f"{', '.join(formats.WRITABLE)}. By default OUT's ending."
    ),
]
ModelName = Annotated[
    str | None,
    Option(
        "--model", metavar="NAME|PATH", help=f"{', '.join(SHIPPED)} or a file. Default: general."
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
WorkspaceFolder = Annotated[
    Path | None,
    Option(
        "--workspace", metavar="DIR", help="Where documents are kept. Default: your data folder."
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def settings_from(
    config: Path | None,
    assignments: Sequence[str] | None,
    time_limit: float | None,
    **choices: str | None,
) -> Settings:
    options: dict[str, object] = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise CorefError(f"--set takes OPTION=VALUE, not {assignment!r}.")
        options[name.strip().replace("-", "_")] = value.strip()
    if time_limit is not None:
        options["time_limit"] = time_limit
    return (Settings.read(config) if config else Settings()).updated(options=options, **choices)


def input_files(inputs: Iterable[Path], *outputs: Path | None) -> list[Path]:
    """An earlier result that lies in an input folder is not read as input."""
    written = {output.resolve() for output in outputs if output}
    return [
        f
        for path in inputs
        for f in formats.files_in(path)
        if f == path or f.resolve() not in written
    ]


def read_all(
    files: Iterable[Path], format: str | None, *, predicted: bool = False
) -> list[Document]:
    documents = [d for file in files for d in formats.read_file(file, format, predicted=predicted)]
    warn(warning for document in documents for warning in document.warnings)
    return documents


@dataclass(frozen=True)
class Output:
    """Checked before the work starts."""

    path: Path | None
    format: Format

    @classmethod
    def of(cls, path: Path | None, format: str | None) -> Self:
        if path is None or str(path) == "-":
            return cls(None, formats.output_format(Path(), format or "jsonl"))
        check_writable(path)
        return cls(path, formats.output_format(path, format))

    def write(self, documents: Iterable[Document]) -> None:
        data, warnings = formats.to_bytes(documents, self.format)
        warn(warnings)
        if self.path:
            write_atomically(self.path, data)
        else:
            sys.stdout.buffer.write(data)
            sys.stdout.flush()
