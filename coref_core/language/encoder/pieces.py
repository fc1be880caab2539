"""A text as the multilingual encoder's input: pieces of words, in windows of whole sentences.

Models depend on all of this. Words are spaced by rule, as corpora space theirs in ways that give
the mentions away.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from coref_core.data.document import Document
from coref_core.data.graph import Ints
from coref_core.tokenisation.spacing import UNSPACED

MOST_PIECES = 510
_USUAL_PIECES = 470
_PIECES_A_TOKEN = 8
_OPEN, _CLOSE, _UNKNOWN = 0, 2, 3
_BAR = "|"  # It is a piece of its own, so it can stand before a word in place of a space.
_CLINGS_LEFT = re.compile(rf"[.,;:!?…)\]]+$|'s$|n't$|{UNSPACED}")
_CLINGS_RIGHT = re.compile(r"[(\[]|[^\W\d]+'")


class Window(NamedTuple):
    """Tokens that the encoder reads together.

    `ids` has shape (pieces,). `firsts` and `lasts` (tokens,) are each token's places in it.
    """

    tokens: range
    ids: Ints
    firsts: Ints
    lasts: Ints


def windows_of(document: Document, tokenizer: Any) -> list[Window]:
    @cache
    def spelled(word: str, clings: bool) -> list[int]:
        text = (_BAR if clings else "") + word[:200].encode(errors="replace").decode()
        ids = tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids
        pieces = ids[2:] if clings else ids
        return [max(piece, _UNKNOWN) for piece in pieces[:_PIECES_A_TOKEN]] or [_UNKNOWN]

    words = ["" if t.empty else t.text.strip().replace("’", "'") for t in document.prose.tokens]
    ids: list[int] = []
    firsts, lasts = [], []
    for start, end in document.sentences:
        sentence = words[start:end]
        for word, clings in zip(sentence, _clinging(sentence), strict=True):
            firsts.append(len(ids))
            ids += spelled(word, clings or word == _BAR)
            lasts.append(len(ids) - 1)
        if sentence and sentence[-1][-1:].isalnum():  # Or a heading would run into the next line.
            ids += spelled(_BAR, True)
    bounds = np.array([*firsts, len(ids)])
    return [
        Window(
            range(start, end),
            np.array([_OPEN, *ids[bounds[start] : bounds[end]], _CLOSE], dtype=np.int64),
            bounds[start:end] - bounds[start] + 1,
            np.array(lasts[start:end]) - bounds[start] + 1,
        )
        for start, end in _cuts(bounds, np.array([end for _, end in document.sentences]))
    ]


def _clinging(sentence: list[str]) -> Iterator[bool]:
    """Whether each word follows the one before it without a space."""
    padded = ["", *sentence, ""]
    after_hyphen = False
    for before, word, after in zip(padded, sentence, padded[2:], strict=False):
        is_hyphen = word == "-" and before[-1:].isalnum() and after[:1].isalnum()
        yield bool(is_hyphen or after_hyphen or _CLINGS_LEFT.match(word)) or bool(
            _CLINGS_RIGHT.fullmatch(before)
        )
        after_hyphen = is_hyphen


def _cuts(bounds: Ints, sentence_ends: Ints) -> Iterator[tuple[int, int]]:
    """Ranges of tokens of about equal length. `bounds` (tokens + 1,) has their first pieces."""
    start = 0
    while start < len(bounds) - 1:
        left = bounds[-1] - bounds[start]
        furthest = int(np.searchsorted(bounds, bounds[start] + MOST_PIECES, side="right")) - 1
        ends = sentence_ends[slice(*np.searchsorted(sentence_ends, [start, furthest], "right"))]
        end = furthest
        if left > MOST_PIECES and len(ends):
            wanted = bounds[start] + left / math.ceil(left / _USUAL_PIECES)
            end = int(ends[np.abs(bounds[ends] - wanted).argmin()])
        yield start, end
        start = end
