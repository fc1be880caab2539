"""A document's tokens as the clues read them. Models depend on it, so it uses no word list."""

from collections import Counter
from itertools import takewhile

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.document import Document
from coref_core.data.graph import Ints

_STEM, _LONGEST_LABEL = 5, 4
_OPENS_A_TURN = frozenset("-–—―«»„“‘\"'")


class Words:
    """Arrays of shape (tokens,). A code is -1 for punctuation, or where nobody is known to speak.

    `speaker` is the file's, or else that of the last label. `speaker_stem` and `last_speaker_stem`,
    which is for whoever spoke before, can be compared with `stem`.
    """

    def __init__(self, document: Document) -> None:
        words = [token.text for token in document.tokens]
        lower = [word.casefold() if any(map(str.isalnum, word)) else "" for word in words]
        self.code, self.trigrams = _codes(lower), _trigrams(lower)
        self.sentence = np.searchsorted(document.sentence_starts, np.arange(len(words)), "right")
        # Of a mention's words, a long one with a capital says most about what it names.
        self.salience = [
            len(low) + 20 * (word[:1].isupper() and len(low) > 3)
            for word, low in zip(words, lower, strict=True)
        ]

        labels = _labels(document)
        self.opens_label = np.isin(np.arange(len(words)), list(labels))
        speakers, before, opens_turn = [], [], self.opens_label.copy()
        label = speaker = last = ""
        for at, token in enumerate(document.tokens):
            label = labels.get(at, label)
            if (now := (token.speaker or label).casefold()) != speaker:
                last, speaker, opens_turn[at] = speaker, now, True
            speakers.append(speaker)
            before.append(last)
        for start in document.sentence_starts:
            opens_turn[start] |= words[start][:1] in _OPENS_A_TURN
        self.turn = opens_turn.cumsum()
        self.speaker, self.last_speaker = _codes(speakers + before).reshape(2, -1)
        chief = {name: max(name.split(), key=len, default="") for name in {"", *speakers}}
        stems = [word[:_STEM] for word in (*lower, *map(chief.__getitem__, speakers + before))]
        self.stem, self.speaker_stem, self.last_speaker_stem = _codes(stems).reshape(3, -1)


def _labels(document: Document) -> dict[int, str]:
    """The speakers' labels of a play or a chat, by their first tokens: in capitals, or before ":".

    A text has none unless two of them recur.
    """
    found = {}
    for start, end in document.sentences:
        opening = [
            token.text for token in document.tokens[start : min(start + _LONGEST_LABEL + 1, end)]
        ]
        capitals = list(takewhile(str.isupper, opening))
        name = list(takewhile(lambda word: word[:1].isupper(), opening))
        label = name if opening[len(name) : len(name) + 1] == [":"] else capitals
        if sum(map(len, label)) > 2:
            found[start] = " ".join(label).rstrip(".")
    return found if sum(count > 1 for count in Counter(found.values()).values()) > 1 else {}


def _codes(words: list[str]) -> Ints:
    codes = {"": -1}
    return np.array([codes.setdefault(word, len(codes) - 1) for word in words], dtype=np.int64)


def _trigrams(words: list[str]) -> csr_array:
    """Which runs of three letters each word has. Shape (words, trigrams)."""
    runs = [[f" {word} "[at : at + 3] for at in range(len(word))] for word in words]
    columns = _codes([run for word in runs for run in word])
    bounds = np.cumsum([0, *map(len, runs)])
    shape = len(words), columns.max(initial=0) + 1
    return csr_array((np.ones(len(columns), dtype=np.float32), columns, bounds), shape=shape)
