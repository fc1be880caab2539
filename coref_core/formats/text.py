"""Plain text. Tokens and sentences come from rules, so reading needs no model."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from coref_core.document import Document, Token
from coref_core.formats.base import Format, TextFile
from coref_core.formats.spacing import UNSPACED

_STOP = re.compile(r"[.!?…。！？]+")
_CLOSERS = frozenset("\"'”’)]_»")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\r\r")
# spaCy leaves `said,--"No` and `there?"--He` in one piece.
# Scripts without spaces get a token for each character, so that any span can be marked.
_CHUNK = re.compile(
    rf"-{{2,}}|—|{UNSPACED}[\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]*"
    rf"|(?:(?!--|—|{UNSPACED})[^\s\ufeff\u200b]){{1,500}}"
)
_LETTER = re.compile(".(?:[\u0300-\u036f\ufe0f]|\u200d.)*")
_WRAP_WIDTH = 100


@cache
def _tokenizer() -> Any:
    from spacy.lang.en import English

    return English().tokenizer


@cache
def _split_chunk(chunk: str) -> tuple[str, ...]:
    """spaCy sees only base characters, as an accent stored apart would hide a word's end."""
    letters = _LETTER.findall(chunk)
    tokens = _tokenizer()("".join(letter[0] for letter in letters))
    return tuple("".join(letters[token.idx : token.idx + len(token)]) for token in tokens)


def document_from_text(text: str, name: str) -> Document:
    tokens = []
    for chunk in _CHUNK.finditer(text):
        start = chunk.start()
        for word in _split_chunk(chunk[0]):
            tokens.append(Token(word, start, start + len(word)))
            start += len(word)
    _split_chunk.cache_clear()
    starts = _sentence_starts(text, tokens)
    return Document(name=name, text=text, tokens=tuple(tokens), sentence_starts=starts)


def _sentence_starts(text: str, tokens: Sequence[Token]) -> tuple[int, ...]:
    hard_wrapped = max(map(len, text.splitlines()), default=0) <= _WRAP_WIDTH
    starts = [0] if tokens else []
    after_stop = False
    for position in range(1, len(tokens)):
        previous, token = tokens[position - 1], tokens[position]
        gap = text[previous.end : token.start]
        after_stop = bool(_STOP.fullmatch(previous.text)) or (
            after_stop and previous.text in _CLOSERS
        )
        opens = not token.text[0].islower() and token.text[0] not in ",;:.!?-—”’)]」』"
        if _PARAGRAPH_BREAK.search(gap) or (
            (gap or previous.text in "。！？")
            and opens
            and (after_stop or ("\n" in gap and not hard_wrapped))
        ):
            starts.append(position)
    return tuple(starts)


def _read(file: TextFile) -> list[Document]:
    return [document_from_text(file.text, file.stem)]


FORMAT = Format(
    name="text", label="plain text", extensions=(".txt",), recognises=lambda _: True, read=_read
)
