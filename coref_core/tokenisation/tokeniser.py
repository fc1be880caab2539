"""The tokeniser. Tokens and sentences come from rules, so it needs no model."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

from coref_core.data.document import Span
from coref_core.tokenisation.spacing import UNSPACED

_STOP = re.compile(r"[.!?…。！？؟۔।॥։።။។]+")
_UNSPACED_STOPS = "。！？။។"
_CLOSERS = frozenset("\"'”’)]_»」』）")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\r\r")
_SIGNS = "".join(
    c for c in map(chr, range(0xE00, 0x3100)) if unicodedata.category(c) in ("Mn", "Mc")
)
# spaCy leaves `said,--"No` and `there?"--He` in one piece.
# Scripts without spaces get a token for each character, so that any span can be marked.
# Not compiled here, as that is slow and files that come with tokens do without it.
_CHUNK = (
    rf"-{{2,}}|—|{UNSPACED}(?:[\u1039\u17d2]\w|[{_SIGNS}])*"
    rf"|(?:(?!--|—|{UNSPACED})[^\s\ufeff\u200b]){{1,500}}"
)
_LETTER = re.compile(".(?:[\u0300-\u036f\ufe0f]|\u200d.)*")
_WRAP_WIDTH = 100
# spaCy takes these for contractions that lack an apostrophe. Each is a word in some language.
_WHOLE_WORDS = {"id", "im", "ima", "wed", "hed", "hes", "itd", "cant", "dont", "wont"}


@cache
def _tokenizer() -> Any:
    from spacy.lang.en import English

    tokenizer: Any = English().tokenizer
    rules = tokenizer.rules.items()
    tokenizer.rules = {word: rule for word, rule in rules if word.lower() not in _WHOLE_WORDS}
    return tokenizer


@cache
def _split_chunk(chunk: str) -> tuple[str, ...]:
    """spaCy sees only base characters, as an accent stored apart would hide a word's end."""
    letters = _LETTER.findall(chunk)
    if len(letters) == 1 or re.match(UNSPACED, chunk):
        return (chunk,)
    tokens = _tokenizer()("".join(letter[0] for letter in letters))
    return tuple("".join(letters[token.idx : token.idx + len(token)]) for token in tokens)


def token_ranges(text: str) -> list[Span]:
    ranges = []
    for chunk in re.finditer(_CHUNK, text):
        start = chunk.start()
        for word in _split_chunk(chunk[0]):
            ranges.append((start, start + len(word)))
            start += len(word)
    _split_chunk.cache_clear()
    return ranges


def sentence_starts(text: str, ranges: Sequence[Span]) -> list[int]:
    """The tokens that start sentences, judged by stops, capitals and line breaks."""
    hard_wrapped = max(map(len, text.splitlines()), default=0) <= _WRAP_WIDTH
    starts = [0] if ranges else []
    after_stop = unspaced = False
    for position in range(1, len(ranges)):
        (before, gap_start), (start, _) = ranges[position - 1], ranges[position]
        previous, gap, first = (
            text[before:gap_start],
            text[gap_start:start],
            text[start : start + 1],
        )
        if _STOP.fullmatch(previous):
            after_stop, unspaced = True, previous in _UNSPACED_STOPS
        elif previous not in _CLOSERS:
            after_stop = unspaced = False
        opens = not first.islower() and first not in ",;:.!?-—”’)]」』）"
        if _PARAGRAPH_BREAK.search(gap) or (
            (gap or unspaced) and opens and (after_stop or ("\n" in gap and not hard_wrapped))
        ):
            starts.append(position)
    return starts
