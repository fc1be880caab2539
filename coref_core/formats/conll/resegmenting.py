"""A CoNLL-2012 document's lines, once its tokens or sentences have been joined or split."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from coref_core.data.document import Document
from coref_core.formats.conll.columns import NO_MENTION, SPEAKER_COLUMN, Table
from coref_core.tokenisation.spacing import lay_out_cells


class Resegmented(NamedTuple):
    """The new lines and their ends.

    `kept` has the old position of each token whose row is unchanged. `emptied` are the columns,
    counted from 1, that lost a value.
    """

    lines: list[str]
    ends: list[str]
    kept: dict[int, int]
    emptied: list[int]


def as_cell(text: str) -> str:
    return "_".join(text.split()) or "_"


def resegmented(
    lines: Sequence[str], ends: Sequence[str], table: Table, document: Document
) -> Resegmented | None:
    """A sentence that changed gets new rows, as its parse and roles no longer fit. Others stay.

    None if the document has another text.
    """
    text, tokens = lay_out_cells(table.words(), table.speakers())
    if text != document.text or not tokens:
        return None
    starts = [token.start for token in tokens]
    as_read = {
        tuple((token.start, token.end) for token in tokens[first:last]): first
        for first, last in pairwise([*table.sentence_starts, len(tokens)])
    }
    new: list[tuple[str, str]] = []
    kept, emptied, reached = {}, set(), 0
    newline, rows = ends[0] or "\n", set(table.places)

    def pass_on(until: int, *, blanks: bool) -> None:
        others = (at for at in range(reached, until) if at not in rows)
        new.extend((lines[at], ends[at]) for at in others if blanks or lines[at].strip())

    for first, last in document.sentences:
        words = document.tokens[first:last]
        old = as_read.get(tuple((word.start, word.end) for word in words))
        for number, word in enumerate(words):
            at = bisect_right(starts, word.start) - 1 if old is None else old + number
            place = table.places[at]
            opens = at in table.sentence_starts and place >= reached
            if first and not number and not opens:
                new.append(("", newline))
            pass_on(place, blanks=not number)
            reached = max(reached, place + 1)
            if old is None:
                cells = _new_row(table, at, number, word.text)
                new.append((("\t" if "\t" in lines[place] else " ").join(cells), newline))
            else:
                new.append((lines[place], ends[place]))
                kept[first + number] = at
    for at in {*range(len(tokens))} - {*kept.values()}:
        pairs = enumerate(zip(table.rows[at][:-1], _new_row(table, at, 0, ""), strict=False))
        lost = (c for c, (was, now) in pairs if was not in NO_MENTION and was != now)
        emptied |= {column + 1 for column in lost if column > table.word_column}
    pass_on(len(lines), blanks=True)
    return Resegmented([line for line, _ in new], [end for _, end in new], kept, sorted(emptied))


def _new_row(table: Table, at: int, number: int, word: str) -> list[str]:
    """The row of a token that is made of row `at`, with no coreference."""
    old, column = table.rows[at], table.word_column
    cells = [*old[:column], as_cell(word), *"-" * max(1, len(old) - column - 1)]
    if column and (first := table.rows[0][column - 1]).isdecimal():
        # Tokens count from 0 or 1, in each sentence or through the document.
        second = table.rows[table.sentence_starts[:2][-1]][column - 1]
        cells[column - 1] = str(int(first) + number) if second == first else old[column - 1]
    if table.has_speaker(old):
        cells[SPEAKER_COLUMN] = old[SPEAKER_COLUMN]
    return cells
