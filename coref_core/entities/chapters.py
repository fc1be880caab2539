"""A text's chapters, as far as its headings show them, or else stretches of equal length."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from coref_core.data.display import shortened
from coref_core.data.document import Document

_WORDS = (
    "chapter|part|book|act|stave|kapitel|kapittel|chapitre|capítulo|capitolo"
    "|hoofdstuk|глава|rozdział"
)
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|[a-z]+ty"
_NUMERAL = r"[IVXLC]{1,9}|\d{1,3}"
_HEADING = re.compile(
    rf"(?:\A|\n[ \t\r]*\n)[ \t#]*((?=[^\W_])(?![a-z])(?i:{_WORDS}) (?:{_NUMERAL}|(?i:{_NUMBERS}))\b"
    r"[^\r\n]{0,70}|(?i:\w+ (?:kapitel|hoofdstuk)|chapitre premier)\.?"
    rf"|(?:{_NUMERAL})\.?(?=[ \t\r]*\n[ \t\r]*\n))[ \t\r]*$",
    re.MULTILINE,
)
_SHORTEST = 50  # Tokens. A heading with fewer under it is in a table of contents, or over another.
_MOST_STRETCHES = 20


class Chapter(NamedTuple):
    """A part of a text, from its first token to the next part's."""

    title: str
    start: int


def chapters_of(document: Document) -> list[Chapter]:
    """A text's chapters, or none if it has fewer than two.

    What stands before the first heading belongs to no chapter.
    """
    starts = [token.start for token in document.prose.tokens]
    headings = [
        Chapter(shortened(found[1].strip(), 60), bisect_left(starts, found.start(1)))
        for found in _HEADING.finditer(document.prose.text)
    ]
    ended = pairwise([*headings, Chapter("", len(starts))])
    chapters = [
        heading for heading, following in ended if following.start - heading.start >= _SHORTEST
    ]
    return chapters if len(chapters) > 1 else []


def stretches_of(document: Document) -> list[Chapter]:
    """The text in parts with equal numbers of sentences."""
    starts = document.sentence_starts
    size = max(1, -(-len(starts) // _MOST_STRETCHES))

    def title(first: int, last: int) -> str:
        return f"Sentence {first}" if first == last else f"Sentences {first} to {last}"

    return [
        Chapter(title(at + 1, min(at + size, len(starts))), starts[at])
        for at in range(0, len(starts), size)
    ]
