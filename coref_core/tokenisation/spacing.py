"""Readable text for formats that give tokens alone."""

import re
from collections.abc import Sequence
from functools import lru_cache

from coref_core.data.document import Token

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_CLINGS_LEFT = re.compile(
    r"[.,;:!?،؛؟۔।॥%)\]}”’…]+|''|n['’]t|['’](s|m|d|re|ve|ll)|-|-t-", re.IGNORECASE
)
_CLINGS_RIGHT = re.compile(r"[(\[{“‘$£¿¡-]|-t-|``|\w{1,2}['’]")
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese.
UNSPACED = (
    "[\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
    "\U00020000-\U000323af]"
)


def lay_out(words: Sequence[str], speakers: Sequence[str | None]) -> tuple[str, tuple[Token, ...]]:
    """The text and its tokens, spaced as a writer would. A change of speaker starts a paragraph."""
    pieces: list[str] = []
    tokens: list[Token] = []
    length, glued, in_quote = 0, True, False
    for position, (word, speaker) in enumerate(zip(words, speakers, strict=True)):
        shown, clings_left, clings_right = _spacing_of(word)
        if shown == '"':
            clings_left, clings_right, in_quote = in_quote, not in_quote, not in_quote
        elif shown == "'" and position and words[position - 1].endswith("s"):
            clings_left = True
        gap = "" if glued or clings_left or not word else " "
        if position and speaker != speakers[position - 1]:
            gap = "\n\n"
        start = length + len(gap)
        length, glued = start + len(shown), clings_right
        pieces += gap, shown
        tokens.append(Token(word, start, length, speaker=speaker))
    return "".join(pieces), tuple(tokens)


def lay_out_with_zeros(words: list[str], zeros: set[int]) -> tuple[str, tuple[Token, ...]]:
    spoken = [word for at, word in enumerate(words) if at not in zeros]
    text, laid = lay_out(spoken, [None] * len(spoken))
    tokens: list[Token] = []
    rest = iter(laid)
    for at, word in enumerate(words):
        end = tokens[-1].end if tokens else 0
        tokens.append(Token(word, end, end, empty=True) if at in zeros else next(rest))
    return text, tuple(tokens)


@lru_cache(maxsize=2**14)  # Documents share most of their words.
def _spacing_of(word: str) -> tuple[str, bool, bool]:
    """How a word is shown, and whether it clings to the word before it and to the one after."""
    shown = _BRACKETS.get(word, word)
    if not shown.isascii() and re.match(UNSPACED, shown):
        return shown, True, True
    return shown, bool(_CLINGS_LEFT.fullmatch(shown)), bool(_CLINGS_RIGHT.fullmatch(shown))


def lay_out_cells(words: Sequence[str], speakers: Sequence[str]) -> tuple[str, tuple[Token, ...]]:
    """A text and its tokens from a file's words, with the speakers as it writes them."""
    return lay_out(words, list(map(speaker_or_none, speakers)))


def speaker_or_none(cell: str) -> str | None:
    return None if cell in ("", "-", "_", "*") else cell
