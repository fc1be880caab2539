"""A text's paragraphs, as far as its line breaks show them."""

from collections.abc import Container

from coref_core.data.document import Document

# A text that is wrapped at a fixed width has lines between these lengths, save a paragraph's last.
_SHORTEST_WRAPPED, _LONGEST_WRAPPED = 45, 100


def paragraph_starts(
    document: Document, sentence_starts: Container[int] | None = None
) -> list[int]:
    """The first token of each paragraph.

    An empty line ends a paragraph. So does a line break between two sentences, unless the text is
    wrapped at a fixed width and the line is full. `sentence_starts` replace the document's own.
    """
    if sentence_starts is None:
        sentence_starts = set(document.sentence_starts)
    lines = document.text.splitlines()
    is_wrapped = "" in lines and max(map(len, lines)) <= _LONGEST_WRAPPED

    def starts_one(token: int) -> bool:
        breaks = _line_breaks_after(document, token - 1)
        if breaks != 1 or token not in sentence_starts:
            return breaks > 1
        return not is_wrapped or ends_a_line_early(document, token - 1)

    return [token for token in range(len(document.tokens)) if token == 0 or starts_one(token)]


def ends_a_line_early(document: Document, token: int) -> bool:
    """Whether a token is followed by an empty line, or ends a line too short to be wrapped."""
    text, end = document.text, document.tokens[token].end
    breaks = _line_breaks_after(document, token)
    is_short = end < _SHORTEST_WRAPPED or "\n" in text[end - _SHORTEST_WRAPPED : end]
    return breaks > 1 or (breaks == 1 and is_short)


def _line_breaks_after(document: Document, token: int) -> int:
    return document.text.count("\n", document.tokens[token].end, document.tokens[token + 1].start)
