"""How much input is too much. Each limit is far above real use, and is checked before the work."""

from typing import NamedTuple

from coref_core.errors import FormatError


class Limit(NamedTuple):
    """The most that is allowed of something, and what to call that in an error."""

    most: int
    what: str

    def check(self, amount: int, file: str, line: int | None = None) -> None:
        if amount > self.most:
            raise self.error(file, line)

    def error(self, file: str, line: int | None = None) -> FormatError:
        return FormatError(file, line, f"over the limit of {self.most:,} {self.what}.")


FILE_BYTES = Limit(250_000_000, "bytes in a file")
TOKENS = Limit(2_000_000, "tokens in a document")
NESTING = Limit(500, "levels of nesting")
PAIRS = Limit(5_000_000, "pairs in a solve")
SCORED_MENTIONS = Limit(500_000, "mentions for a model to score")
ZIP_MEMBERS = Limit(50_000, "files in a zip")
ZIP_BYTES = Limit(2_000_000_000, "bytes unpacked from a zip")
GZIP_BYTES = Limit(250_000_000, "bytes unpacked from a gzip")
MARKUP_BYTES = Limit(50_000_000, "bytes of markup in a web page, Word document, EPUB or PDF page")
PDF_PAGES = Limit(20_000, "pages in a PDF")
ZIP_NESTING = Limit(3, "levels of zips within zips")
