"""Bytes to text, in the encoding that the user names or charset-normalizer finds."""

import codecs
import math
import re
from typing import NamedTuple

import charset_normalizer

from coref_core.errors import FormatError
from coref_core.formats.reading import remedy

# Among all that Python knows, a short text is often given a code page that nobody uses.
_CANDIDATES = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8_r"),
    *("cp932", "euc_jp", "gb18030", "big5", "euc_kr"),
]
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BINARY = "this is a binary file, not text. Save it as plain text, .docx or PDF."


class Decoded(NamedTuple):
    """A file's text, how it was encoded, and a warning if that is a guess."""

    text: str
    encoding: str
    byte_order_mark: bytes = b""
    warnings: tuple[str, ...] = ()


def decode(data: bytes, file: str) -> tuple[str, tuple[str, ...]]:
    """The text of a file that may not be empty, and a warning if its encoding was a guess."""
    found = decoded(data, file)
    return filled(found.text, file), found.warnings


def filled(text: str, file: str) -> str:
    if not text or text.isspace():
        raise FormatError(file, None, "the file is empty.")
    return text


def decoded(data: bytes, file: str, named: str = "") -> Decoded:
    """A file as text. One that is no text is refused.

    `named` may be meant for a whole folder, so it leaves alone a file that is evidently Unicode.
    """
    if data.startswith((b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"{\\rtf")):
        raise FormatError(file, None, _BINARY)
    if data.startswith(b"SQLite format 3"):
        cause = "this is a database. To restore a backup, put it in an empty folder as "
        raise FormatError(file, None, cause + "workspace.sqlite and start with --workspace.")
    encoding, evident = _detected(data)
    found = decoded_as(data, file, encoding if evident else named or encoding)
    opening = found.text[:4000]
    if "\0" in found.text or 100 * len(_CONTROL.findall(opening)) > len(opening):
        raise FormatError(file, None, _BINARY)
    if evident or named:
        return found
    name = re.sub(r"^cp(?=125)", "Windows-", encoding)
    warning = f"{file}: not UTF-8, so it was read as {name}. {remedy('encoding=NAME')}"
    return found._replace(warnings=(warning,))


def decoded_as(data: bytes, file: str, encoding: str) -> Decoded:
    """A file as text, in exactly this encoding."""
    try:
        # Windows itself reads the five bytes that its code page leaves undefined.
        text = data.decode(encoding, "replace" if encoding == "cp1252" else "strict")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        cause = f"this is not valid {encoding}. {remedy('encoding=NAME')}"
        raise FormatError(file, line, cause) from None
    mark = "\ufeff" if encoding.startswith("utf") and text.startswith("\ufeff") else ""
    text = text.removeprefix(mark).removesuffix("\x1a")
    return Decoded(text, encoding, mark.encode(encoding) if mark else b"")


def _detected(data: bytes) -> tuple[str, bool]:
    """The likeliest encoding, and whether it is evident: UTF-8, or told by a byte-order mark."""
    # Columns and markup look like noise to the detector, so no amount of it rules a match out.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_CANDIDATES, threshold=math.inf, preemptive_behaviour=False
    )
    # It may rank a short UTF-8 file lower, such as one that we wrote. Zeros speak for UTF-16.
    utf8 = [match for match in matches if match.encoding == "utf_8" and b"\0" not in data]
    match = (utf8 or matches)[0]
    encoding = codecs.lookup(match.encoding).name
    if encoding in ("utf-16", "utf-32"):  # A file is written back in its own byte order.
        encoding += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    return encoding, match.bom or bool(utf8)
