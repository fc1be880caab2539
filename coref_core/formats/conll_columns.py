"""The rows of a CoNLL-2012 document, and the columns that are read from them."""

import re
from bisect import bisect
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from coref_core.errors import FormatError

# A blank line or a comment. The lookahead lets the search pass over a row at once.
_NO_ROW = re.compile(r"\n(?=[\s#])[^\S\n]*+(#.*)?(?=\n)")
_SAMPLE = 200
_TAB, _LINE_FEED = b"\t\n"


class Rows(NamedTuple):
    """`text` has a line break before each row. `others` are the lines that are no rows.

    Each of those is the number of rows above it and its comment, which a blank line lacks.
    """

    text: str
    size: int
    others: list[tuple[int, str | None]]

    @classmethod
    def of(cls, document: str) -> Self:
        """Makes no string for each row, which would cost more than reading them."""
        parts = _NO_ROW.split(f"\n{document}\n")
        parts[-1] = parts[-1].removesuffix("\n")
        runs = parts[::2]
        *above, size = accumulate(run.count("\n") for run in runs)
        return cls("".join(runs), size, list(zip(above, parts[1::2], strict=True)))

    def place(self, row: int) -> int:
        """The row's line, from 0."""
        return row + bisect(self.others, row, key=itemgetter(0))

    @property
    def sentence_starts(self) -> tuple[int, ...]:
        starts = {0, *(above for above, comment in self.others if not comment)}
        return tuple(sorted(starts - {self.size}))


class Columns(NamedTuple):
    word_column: int
    words: list[str]
    last_cells: list[str]
    speakers: list[str]


def columns_of(rows: Rows, file: str, first_line: int) -> Columns:
    return _regular_columns(rows) or _any_columns(rows, file, first_line)


def _any_columns(rows: Rows, file: str, first_line: int) -> Columns:
    table = cells_of(rows.text.split("\n")[1:])
    column = word_column(table)
    for at, cells in enumerate(table):
        if len(cells) <= column:
            cause = f"expected a word in column {column + 1} and coreference in the last."
            raise FormatError(file, first_line + rows.place(at), cause)
    return Columns(
        column,
        [cells[column] for cells in table],
        [cells[-1] if len(cells) > column + 1 else "" for cells in table],
        [cells[9] if len(cells) >= 12 else "" for cells in table],
    )


def _regular_columns(rows: Rows) -> Columns | None:
    """The same, several times faster, if all rows have equally many tabs and no spaces.

    Only the cells that are read become strings.
    """
    if not rows.size or " " in rows.text:
        return None
    codes = np.frombuffer(rows.text.encode(errors="surrogatepass") + b"\n", np.uint8)
    edges = np.flatnonzero(codes <= _LINE_FEED)
    width, rest = divmod(len(edges) - 1, rows.size)
    if rest or width < 5 or codes.min() < _TAB or (codes[edges[::width]] == _TAB).any():
        return None

    def cells(column: int) -> list[str]:
        # Each cell is taken with the tab or line break before it.
        starts = edges[column:-1:width]
        lengths = edges[column + 1 :: width] - starts
        ends = lengths.cumsum()
        taken = codes[np.repeat(starts + lengths - ends, lengths) + np.arange(ends[-1])]
        text = taken.tobytes().decode(errors="surrogatepass")
        return text[1:].split(text[0])

    openings, lasts = codes[edges[:-1:width] + 1], cells(width - 1)
    may_be_indented = openings.min() <= ord(" ") or openings.max() > 127
    if not any(lasts) or (may_be_indented and not all(cell[:1].strip() for cell in cells(0))):
        return None
    sample = (
        codes[1 : edges[min(_SAMPLE, rows.size) * width]].tobytes().decode(errors="surrogatepass")
    )
    column = word_column([row.split("\t", 4) for row in sample.split("\n")])
    return Columns(column, cells(column), lasts, cells(9) if width >= 12 else [""] * rows.size)


def cells_of(rows: list[str]) -> list[list[str]]:
    """Cells for each row. A final tab is an empty last cell, unless every row has one."""
    if all(row[-1] in " \t" for row in rows) and any(row.rstrip().endswith(")") for row in rows):
        rows = [row.rstrip() for row in rows]
    table = [row.lstrip().split("\t") for row in rows]
    if any("\t" not in rows[at].strip() for at, cells in enumerate(table) if len(cells) < 3):
        return [re.split(r"[ \t]+", row.strip(" \t")) for row in rows]
    if " " in "".join(rows):
        return [[cell.strip(" ") for cell in cells] for cells in table]
    return table


def word_column(table: list[list[str]]) -> int:
    """Three layouts occur: name, part, number, word; number, word; and the word first."""
    rows = table[:_SAMPLE]

    def mostly_numbers(column: int) -> bool:
        cells = [row[column] for row in rows if len(row) > column + 1]
        return 2 * sum(map(str.isdigit, cells)) > len(rows)

    if mostly_numbers(1):
        return 3 if mostly_numbers(2) else 2
    return 1 if mostly_numbers(0) else 0
