"""CSV files for spreadsheets, in which users' text is never run as a formula."""

import csv
import io
from collections.abc import Iterable
from itertools import chain

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_csv(
    header: Iterable[object], rows: Iterable[Iterable[object]], *, newline: str = "\r\n"
) -> bytes:
    """A table as UTF-8 with a byte-order mark, without which Excel assumes a legacy encoding.

    None is an empty cell. Strings are made `inert`, and numbers stay numbers.
    """
    writer = csv.writer(output := io.StringIO(), lineterminator=newline)
    for row in chain([header], rows):
        writer.writerow([inert(cell) if isinstance(cell, str) else cell for cell in row])
    return output.getvalue().encode("utf-8-sig", "replace")


def inert(text: str) -> str:
    """The text as a cell that a spreadsheet shows and does not evaluate."""
    return f"'{text}" if _needs_guard(text) else text


def unguarded(cell: str) -> str:
    """The inverse of `inert`."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell


def _needs_guard(text: str) -> bool:
    # A text that looks guarded already gets a second mark, so that the guard can be undone.
    return text.lstrip("'").lstrip().startswith(_FORMULA_STARTS)
