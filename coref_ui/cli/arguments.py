"""The arguments that several commands share, and reading and writing by them."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from typer import Argument, Option

from coref_core import formats
from coref_core.document import Document
from coref_core.errors import CorefError
from coref_core.files import check_writable
from coref_core.formats import output as writing
from coref_core.formats.base import Format
from coref_core.formats.disk import without_companions
from coref_core.formats.reading import OPTIONS
from coref_ui.cli.terminal import warn

Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Files, folders or zips.")]
Out = Annotated[
    Path | None,
    Option(
        "-o",
        "--output",
        metavar="OUT",
        help="The file to write; with --to, also a folder or zip. Without it, standard output.",
    ),
]
From = Annotated[
    str | None,
    Option(
        "--from",
        metavar="FORMAT",
        help=f"{', '.join(formats.FORMATS)}. Detected by default. For an ambiguous file, add "
        f"options as in brat,links=Alias or encoding=cp1251: {', '.join(OPTIONS)}.",
    ),
]
To = Annotated[
    str | None,
    Option(
        "--to", metavar="FORMAT", help=f"{', '.join(formats.WRITABLE)}. By default OUT's ending."
    ),
]
WorkspaceFolder = Annotated[
    Path | None,
    Option(
        "--workspace", metavar="DIR", help="Where documents are kept. Default: your data folder."
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def input_files(inputs: Iterable[Path], *outputs: Path | None) -> list[Path]:
    """An earlier result that lies in an input folder is not read as input."""
    written = {output.resolve() for output in outputs if output}
    return without_companions(
        f
        for path in inputs
        for f in formats.files_in(path)
        if f == path or f.resolve() not in written
    )


def read_all(
    files: Iterable[Path], format: str | None, *, predicted: bool = False
) -> list[Document]:
    documents = [d for file in files for d in formats.read_file(file, format, predicted=predicted)]
    warn(dict.fromkeys(warning for document in documents for warning in document.warnings))
    return documents


@dataclass(frozen=True)
class Output:
    """Checked before the work starts."""

    path: Path | None
    format: Format

    @classmethod
    def of(cls, path: Path | None, format: str | None) -> Self:
        if path is None or str(path) == "-":
            chosen = formats.output_format(Path(), format or "jsonl")
            if chosen.companion:
                raise CorefError(f"{chosen.label} is two files. Name the .ann file with -o.")
            return cls(None, chosen)
        if not path.is_dir():
            check_writable(path)
        return cls(path, formats.output_format(path, format))

    def check_fits(self, documents: int) -> None:
        if not (self.path and writing.is_many_files(self.path, self.format)):
            writing.check_fits(self.format, documents)

    def write(self, documents: Iterable[Document]) -> None:
        if self.path:
            warn(writing.save(list(documents), self.path, self.format))
            return
        data, warnings = formats.to_bytes(documents, self.format)
        warn(warnings)
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
