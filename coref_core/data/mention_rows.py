"""The cells that say where a mention is. Every table of mentions starts from these."""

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


def mention_row(document: Document, mention: Mention) -> MentionRow:
    return MentionRow(
        document.text_of(mention),
        document.tokens[mention.start].start,
        document.tokens[mention.end - 1].end,
        mention.start,
        mention.end,
        document.sentence_of(mention.start) + 1,
    )
