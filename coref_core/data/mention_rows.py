"""The cells that say where a mention is. Every table of mentions starts from these."""

from bisect import bisect_right
from typing import NamedTuple

from coref_core.data.document import Document, Mention


class MentionRow(NamedTuple):
    """A mention's words on one line, and its place. The fields are the tables' column names.

    `start` and `end` count characters. Ends are excluded, and sentences count from 1.
    """

    text: str
    start: int
    end: int
    token_start: int
    token_end: int
    sentence: int


TIME_COLUMNS = "start_time", "end_time"


def times_of(document: Document, start: int, end: int) -> tuple[str, str]:
    """When the subtitles with these characters begin and end. Other texts have no times."""
    if not (cues := document.cues):
        return "", ""
    first, last = (bisect_right(cues, at, 1, key=lambda cue: cue.offset) for at in (start, end - 1))
    return cues[first - 1].start_time, cues[last - 1].end_time


def mention_row(document: Document, mention: Mention) -> MentionRow:
    return MentionRow(
        document.text_of(mention),
        document.tokens[mention.start].start,
        document.tokens[mention.end - 1].end,
        mention.start,
        mention.end,
        document.sentence_of(mention.start) + 1,
    )
