"""A text's paragraphs, as far as its line breaks show them."""

from collections.abc import Container

from coref_core.data.document import Document
from coref_core.data.prose import SHORTEST_WRAPPED, is_wrapped


def paragraph_starts(
    document: Document, sentence_starts: Container[int] | None = None
) -> list[int]:
    """The first token of each paragraph.

    An empty line ends a paragraph. So does a line break between two sentences, unless the text is
    wrapped at a fixed width and the line is full. `sentence_starts` replace the document's own.
    """
    if sentence_starts is None:
        sentence_starts = set(document.sentence_starts)
    text = document.prose.text
    has_full_lines = "" in text.splitlines() and is_wrapped(text)

    def starts_one(token: int) -> bool:
        breaks = _line_breaks_after(document, token - 1)
        if breaks != 1 or token not in sentence_starts:
            return breaks > 1
        return not has_full_lines or ends_a_line_early(document, token - 1)

    return [token for token in range(len(document.tokens)) if token == 0 or starts_one(token)]


def ends_a_line_early(document: Document, token: int) -> bool:
    """Whether a token is followed by an empty line, or ends a line too short to be wrapped."""
    text, end = document.prose.text, document.prose.tokens[token].end
    breaks = _line_breaks_after(document, token)
    is_short = end < SHORTEST_WRAPPED or "\n" in text[end - SHORTEST_WRAPPED : end]
    return breaks > 1 or (breaks == 1 and is_short)


def _line_breaks_after(document: Document, token: int) -> int:
    text, tokens = document.prose
    return text.count("\n", tokens[token].end, tokens[token + 1].start)
