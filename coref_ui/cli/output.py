"""Where a command's documents go."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from coref_core import formats
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats.base import Format
from coref_core.formats.io import output as writing
from coref_core.support.files import check_writable, write_folder
from coref_ui.cli.arguments import input_files
from coref_ui.cli.guard import Guard
from coref_ui.cli.terminal import warn
from coref_ui.render.resolved import RESOLVED


class Output:
    """The file, folder or stream that a command writes to, checked before the work starts.

    `-o` and `--to` name it. No `path` is standard output.
    """

    def __init__(self, path: Path | None, format: str | None, guard: Guard | None = None) -> None:
        self.path = None if str(path) == "-" else path
        self.guard = guard or Guard()
        self._earlier_result: Path | None = None
        if self.path is None:
            self.format = _format_of(Path(), format or "jsonl")
            if self.format.companion:
                raise CorefError(f"{self.format.label} is two files. Name the .ann file with -o.")
            self.guard.protect_standard_output()
            return
        check_writable(self.path, or_folder=True)
        self.guard.check([self.path])
        self.format = _format_of(self.path, format)

    def input_files(self, inputs: Iterable[Path], format: str | None) -> list[Path]:
        """The files to read. An earlier result that lies in an input folder is not among them."""
        inputs = list(inputs)
        files = input_files(inputs)
        if self.path and self.path.is_file():
            same = [file for file in files if file.exists() and file.samefile(self.path)]
            if same and set(same).isdisjoint(inputs):
                self._earlier_result = self.path
                files = [file for file in files if file not in same]
        self.guard.add_inputs(files, format)
        for file in files if self.format is RESOLVED else ():
            self.guard.protect(file, "an input, which its resolved text cannot give back")
        return files

    def check_fits(self, documents: Sequence[Document]) -> None:
        """Whether the results for these documents can be written without harm."""
        if not (self.path and writing.is_many_files(self.path, self.format)):
            writing.check_fits(self.format, len(documents))
        if self._earlier_result and not _holds_only(self._earlier_result, documents):
            self.guard.protect(self.path, "in an input folder, but no earlier result of it")
        if self.path:
            self.guard.check([self.path])

    def write(self, documents: Iterable[Document]) -> None:
        if self.path and self.format is RESOLVED and self.path.is_dir():
            # `save` would take each .txt file for a brat file's text, and never replace it.
            warnings: list[str] = []
            files = writing.separate_files(
                ((document, RESOLVED) for document in documents), warnings
            )
            self.guard.check(self.path / name for name in files)
            write_folder(self.path, files)
            warn(warnings)
            return
        if self.path:
            warn(writing.save(list(documents), self.path, self.format, self.guard.check))
            return
        data, warnings = formats.to_bytes(documents, self.format)
        warn(warnings)
        sys.stdout.buffer.write(data)
        sys.stdout.flush()


def _format_of(path: Path, name: str | None) -> Format:
    is_resolved = name.lower() == RESOLVED.name if name else path.name.endswith(RESOLVED.extensions)
    return RESOLVED if is_resolved else formats.output_format(path, name)


def _holds_only(file: Path, documents: Sequence[Document]) -> bool:
    """Whether a file has only these documents, known by name or else by their letters."""
    try:
        held = formats.read_file(file) if file.stat().st_size else []
    except CorefError:
        return False
    names, texts = {document.id for document in documents}, set(map(_letters, documents))
    return all(document.id in names or _letters(document) in texts for document in held)


def _letters(document: Document) -> str:
    return "".join(filter(str.isalpha, "".join(document.words)))
