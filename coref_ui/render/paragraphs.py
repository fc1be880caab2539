"""The blocks in which a document's text is set on the page."""

import re

from coref_core.data.document import Document
from coref_core.data.paragraphs import paragraph_starts

_LONGEST_BLOCK = 1500  # In tokens.
_LONGEST_WITHOUT_PARAGRAPHS = 90


def block_starts(document: Document) -> list[int]:
    """The first token of each paragraph, of each speaker's turn, and of each part of a long one."""
    tokens, paragraphs = document.tokens, set(paragraph_starts(document))
    longest = _LONGEST_BLOCK if "\n" in document.prose.text.strip() else _LONGEST_WITHOUT_PARAGRAPHS
    starts = [0] if tokens else []
    for start in document.sentence_starts[1:]:
        is_new_turn = tokens[start].speaker != tokens[start - 1].speaker
        if start in paragraphs or is_new_turn or start - starts[-1] > longest:
            starts.append(start)
    return starts


def speaker_heading(document: Document, start: int) -> str | None:
    """The heading of a turn, or None where the text names the speaker, as in "Ann: Hello"."""
    text, tokens = document.prose
    token = tokens[start]
    named = token.speaker and re.match(
        f"{re.escape(token.speaker)} ?[:：]", text[token.start : token.start + 200]
    )
    return None if named else token.speaker
