"""The rows of a CoNLL-2012 document, and the columns that are read from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

NO_MENTION = frozenset(("", "-", "_", "*"))
SPEAKER_COLUMN, WIDTH_WITH_SPEAKERS = 9, 12
_SAMPLE = 200  # The rows that decide which column has the words.


@dataclass(frozen=True)
class Table:
    """One document's lines, sorted into comments and rows of cells. A row is a token.

    `places` gives each row's line, from 0. `sentence_starts` counts rows.
    """

    rows: list[list[str]]
    places: list[int]
    comments: list[str]
    sentence_starts: tuple[int, ...]
    word_column: int

    @classmethod
    def of(cls, lines: Sequence[str]) -> Self:
        places: list[int] = []
        comments, starts = [], {0}
        for place, line in enumerate(lines):
            content = line.lstrip()
            if not content:
                starts.add(len(places))
            elif content[0] == "#":
                comments.append(content)
            else:
                places.append(place)
        rows = cells_of([lines[place] for place in places])
        return cls(rows, places, comments, tuple(sorted(starts - {len(rows)})), word_column(rows))

    def row_without_word(self) -> int | None:
        column = self.word_column
        return next((at for at, cells in enumerate(self.rows) if len(cells) <= column), None)

    def words(self) -> list[str]:
        return [cells[self.word_column] for cells in self.rows]

    def last_cells(self) -> list[str]:
        return [cells[-1] if len(cells) > self.word_column + 1 else "" for cells in self.rows]

    def column(self, at: int) -> list[str]:
        return [cells[at] if len(cells) > at else "" for cells in self.rows]

    def other_columns(self) -> dict[int, str]:
        """The first value in each column between the words and the last, but for the speakers'."""
        return {
            at: cells[at]
            for cells in reversed(self.rows)
            for at in range(self.word_column + 1, len(cells) - 1)
            if cells[at] not in NO_MENTION
            and not (at == SPEAKER_COLUMN and self.has_speaker(cells))
        }

    def has_speaker(self, cells: Sequence[str]) -> bool:
        """Rows that do not start with a name, such as SemEval's, have heads in that column."""
        return self.word_column > 1 and len(cells) >= WIDTH_WITH_SPEAKERS

    def speakers(self) -> list[str]:
        return [cells[SPEAKER_COLUMN] if self.has_speaker(cells) else "" for cells in self.rows]


def cells_of(rows: list[str]) -> list[list[str]]:
    """Cells for each row. A final tab is an empty last cell, unless every row has one."""
    if all(row[-1] in " \t" for row in rows) and any(row.rstrip().endswith(")") for row in rows):
        rows = [row.rstrip() for row in rows]
    table = [row.lstrip().split("\t") for row in rows]
    if any("\t" not in rows[at].strip() for at, cells in enumerate(table) if len(cells) < 3):
        return _with_whole_names([re.split(r"[ \t]+", row.strip(" \t")) for row in rows])
    if " " in "".join(rows):
        return [[cell.strip(" ") for cell in cells] for cells in table]
    return table


def _with_whole_names(table: list[list[str]]) -> list[list[str]]:
    """A name with spaces is put in one cell. It is what all rows have before the token's number."""
    rows = table[:_SAMPLE]
    columns = list(zip(*rows, strict=False))
    counter = next((at for at, cells in enumerate(columns) if len(set(cells)) > 1), 0)
    if not 1 < counter < len(columns) - 1 or not all(map(str.isdecimal, columns[counter])):
        return table
    width = counter - rows[0][counter - 1].isdecimal()  # The part's number is no part of the name.
    if width < 2 or rows[0][counter] not in ("0", "1"):
        return table
    return [[" ".join(cells[:width]), *cells[width:]] for cells in table]


def word_column(table: list[list[str]]) -> int:
    """Where the words are, in the three layouts: name, part, number, word; number, word; word."""
    rows = table[:_SAMPLE]

    def mostly_numbers(column: int) -> bool:
        return 2 * sum(row[column].isdigit() for row in rows if len(row) > column + 1) > len(rows)

    if mostly_numbers(1):
        return 3 if mostly_numbers(2) else 2
    return 1 if mostly_numbers(0) else 0
