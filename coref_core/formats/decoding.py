"""Bytes to text, in the encodings that people's files come in."""

import codecs
import re

from coref_core.errors import FormatError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BINARY = "this is a binary file, not text. Save it as plain text, CoNLL or JSON lines."


def decode(data: bytes, file: str) -> tuple[str, tuple[str, ...]]:
    """The text, and a warning if its encoding was a guess."""
    if data.startswith((b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"{\\rtf")):
        raise FormatError(file, None, _BINARY)
    if data.startswith(b"SQLite format 3"):
        cause = "this is a database. To restore a backup, put it in an empty folder as "
        raise FormatError(file, None, cause + "workspace.sqlite and start with --workspace.")
    encoding = _encoding(data)
    warnings: tuple[str, ...] = ()
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise FormatError(file, None, f"byte {error.start} is not valid {encoding}.") from None
        text = data.decode("cp1252", errors="replace")
        warnings = (f"{file}: not UTF-8, so it was read as Windows-1252.",)
    opening = text[:4000]
    if "\x00" in text or 100 * len(_CONTROL.findall(opening)) > len(opening):
        raise FormatError(file, None, _BINARY)
    text = text.removesuffix("\x1a")
    if not text or text.isspace():
        raise FormatError(file, None, "the file is empty.")
    return text, warnings


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 of a Latin script has a zero in every other byte.
    even, odd = data[0:2000:2], data[1:2000:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if 2 * zeros.count(0) > len(zeros) and 0 not in letters:
            return encoding
    return "utf-8"
