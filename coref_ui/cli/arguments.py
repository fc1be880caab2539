"""The arguments that several commands share, and reading and writing by them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coref_core import formats
from coref_core.data.document import Document
from coref_core.formats.io.disk import without_companions
from coref_core.formats.reading import OPTIONS
from coref_core.lang import language_for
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
Language = Annotated[
    str | None,
    Option(
        "--language",
        metavar="CODE",
        help="Such as en, fr or de. By default each document's is told from its text.",
    ),
]
To = Annotated[
    str | None,
    Option(
        "--to",
        metavar="FORMAT",
        help=f"{', '.join(formats.WRITABLE)}, or resolved for the text with its pronouns "
        "replaced. By default OUT's ending.",
    ),
]
WorkspaceFolder = Annotated[
    Path | None,
    Option(
        "--workspace", metavar="DIR", help="Where documents are kept. Default: your data folder."
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def in_language(format: str | None, language: str | None) -> str | None:
    """The value of --from, with --language among its options. Plug-ins must be loaded first."""
    return format if language is None else f"{format or ''},language={language_for(language).code}"


def input_files(inputs: Iterable[Path]) -> list[Path]:
    skipped: list[str] = []
    files = without_companions(file for path in inputs for file in formats.files_in(path, skipped))
    warn(skipped)
    return files


def read_all(
    files: Iterable[Path], format: str | None, *, predicted: bool = False
) -> list[Document]:
    documents = [d for file in files for d in formats.read_file(file, format, predicted=predicted)]
    warn(dict.fromkeys(warning for document in documents for warning in document.warnings))
    return documents
