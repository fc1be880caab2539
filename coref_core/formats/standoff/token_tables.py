"""What the readers share whose mentions count the tokens of another file."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from coref_core.data.display import shortened
from coref_core.data.document import Document, Source, Spans
from coref_core.errors import FormatError
from coref_core.formats.base import Mark, TextFile, with_marks
from coref_core.formats.standoff.relations import Tie, links_of

_DECLARED = re.compile(rb"\s*<\?xml[^>]*?encoding=[\"']([\w-]{1,30})")


@dataclass(frozen=True, kw_only=True)
class ReadOnlySource(Source):
    """A file of a format that has no writer. `others` is what it holds that was not read."""

    others: tuple[str, ...] = ()

    def extras(self) -> list[str]:
        return list(self.others)


class TokenLine(NamedTuple):
    """A line of a table: its file, its number and its cells by column."""

    file: str
    line: int
    cells: Mapping[str, str]

    def error(self, cause: str) -> FormatError:
        return FormatError(self.file, self.line, cause)

    def number(self, column: str) -> int:
        cell = self.cells[column].removesuffix(".0")
        if not (cell.isascii() and cell.isdecimal() and len(cell) < 12):
            raise self.error(f"{column} should be a whole number, not “{shortened(cell)}”.")
        return int(cell)

    def check_words(self, column: str, words: Sequence[str]) -> None:
        """Tables quote their mentions, which shows whether they count these very tokens."""
        quoted, there = self.cells.get(column, ""), " ".join(words)
        # A spreadsheet may have added quotation marks.
        if quoted and re.sub(r'[\s"]', "", quoted) != re.sub(r'[\s"]', "", there):
            cause = f"the row quotes “{shortened(quoted)}”, but its tokens are “{shortened(there)}”"
            raise self.error(f"{cause}. Do the files belong together?")


def rows(file: TextFile, needed: Sequence[str]) -> Iterator[TokenLine]:
    """The rows of a table with tabs and a header, which must name the `needed` columns."""
    header: list[str] = []
    for number, line in enumerate(file.lines, 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if not any(cells):
            continue
        row = TokenLine(file.name, number, dict(zip(header, cells, strict=False)))
        if not header:
            header = cells
            if missing := [column for column in needed if column not in header]:
                raise row.error(f"the header lacks {', '.join(missing)}. Tabs part the columns.")
        elif missing := [column for column in needed if column not in row.cells]:
            raise row.error(f"the row lacks {', '.join(missing)}. Tabs part the columns.")
        else:
            yield row


def part(file: TextFile, role: str, name: str) -> TextFile:
    """A file that came with this one. Programs write these, so their encoding is never guessed."""
    data = file.parts[role]
    declared = _DECLARED.match(data)
    encoding = declared[1].decode() if declared else "utf-8-sig"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    try:
        return TextFile(name, data.decode(encoding), stored=file.stored)
    except (LookupError, ValueError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        cause = f"this is not valid {encoding.removesuffix('-sig')}. Save it as UTF-8."
        raise FormatError(name, line, cause) from None


def annotated(
    file: TextFile,
    document: Document,
    source: Source,
    marks: Mapping[str, Mark],
    ties: Iterable[Tie] = (),
    warnings: Iterable[str] = (),
) -> list[Document]:
    """The document with the file's mentions, and the links between their keys."""
    spans: dict[str, Spans] = {key: mark.spans for key, mark in marks.items()}
    if not marks:
        warnings = [*warnings, f"{file.name}: the file lists no mentions."]
    document = replace(document, source=source, warnings=tuple(warnings))
    return [replace(with_marks(document, marks.values()), links=links_of(ties, spans))]
