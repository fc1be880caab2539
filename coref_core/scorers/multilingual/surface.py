"""What can be seen of two mentions in any language: their distance and their letters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.document import Document
from coref_core.data.graph import Floats, Ints
from coref_core.scorers.candidates import latest
from coref_core.scorers.neural.tape import Array
from coref_core.support.lazy import cached_property

_STEM = 5


class Words:
    """A document's tokens as arrays of shape (tokens,). Codes are -1 for punctuation."""

    def __init__(self, document: Document) -> None:
        words = [token.text for token in document.tokens]
        lower = [word.casefold() if any(map(str.isalnum, word)) else "" for word in words]
        self.code, self.stem = _codes(lower), _codes([word[:_STEM] for word in lower])
        self.speaker = _codes([token.speaker or "" for token in document.tokens])
        self.sentence = np.searchsorted(document.sentence_starts, np.arange(len(words)), "right")
        # Of a mention's words, a long one with a capital says most about what it names.
        self.salience = np.array(
            [
                len(low) + 20 * (word[:1].isupper() and len(low) > 3)
                for word, low in zip(words, lower, strict=True)
            ]
        )
        self.trigrams = _trigrams(lower)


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


@dataclass(frozen=True, eq=False)
class Surface:
    """Mentions in reading order, as `spans` of shape (mentions, 2) over `words`."""

    words: Words
    spans: Ints

    @cached_property
    def _tokens(self) -> csr_array:
        """Which tokens each mention has. Shape (mentions, tokens)."""
        lengths = self.spans[:, 1] - self.spans[:, 0]
        bounds = np.concatenate([[0], lengths.cumsum()])
        columns = np.arange(bounds[-1]) + np.repeat(self.spans[:, 0] - bounds[:-1], lengths)
        shape = len(lengths), len(self.words.code)
        return csr_array((np.ones(len(columns), dtype=np.float32), columns, bounds), shape=shape)

    @cached_property
    def wording(self) -> Ints:
        """Codes for a mention's words, last word and chief word's stem. Shape (3, mentions)."""
        code, salience = self.words.code.tolist(), self.words.salience.tolist()
        phrases: dict[tuple[int, ...], int] = {(): -1}
        found = []
        for start, end in self.spans.tolist():
            phrase = tuple([word for word in code[start:end] if word >= 0])
            chief = max(range(start, end), key=salience.__getitem__)
            whole = phrases.setdefault(phrase, len(phrases) - 1)
            found.append((whole, phrase[-1] if phrase else -1, self.words.stem[chief]))
        return np.array(found, dtype=np.int64).reshape(-1, 3).T

    @cached_property
    def letters(self) -> csr_array:
        """Which trigrams each mention has."""
        return (self._tokens @ self.words.trigrams).sign()

    @cached_property
    def repeats(self) -> Ints:
        """Pairs of each mention with the latest ones that are worded like it, however far back."""
        everyone = np.ones(len(self.spans), dtype=bool)
        found = zip(self.wording, (3, 2, 2), strict=True)
        return np.vstack([latest(codes, everyone, everyone, count) for codes, count in found])

    def equal(self, codes: Ints, i: Ints, j: Ints) -> Floats:
        return ((codes[i] == codes[j]) & (codes[i] >= 0)).astype(float)

    def shared_letters(self, i: Ints, j: Ints, of: Callable[[Ints, Ints], Ints]) -> Floats:
        """The trigrams that both have, as a share `of` the greater or the lesser count."""
        counts = np.diff(self.letters.indptr)
        common: Floats = self.letters[i].multiply(self.letters[j]).sum(axis=1)
        return common / of(counts[i], counts[j]).clip(1)


class Clue(NamedTuple):
    """A number for each pair. The network sees which of the `steps` it reaches."""

    name: str
    wording: str
    steps: tuple[float, ...]
    compute: Callable[[Surface, Ints, Ints], Floats | Ints]

    def described(self, value: float) -> str:
        if self.steps == _FLAG:
            return f"{self.wording}: {'yes' if value else 'no'}"
        return (
            f"{self.wording}: {value:.0%}" if self.steps == _SHARE else f"{self.wording}: {value:g}"
        )


def _speakers(surface: Surface, i: Ints, j: Ints) -> tuple[Ints, Ints]:
    speaker = surface.words.speaker[surface.spans[:, 0]]
    return speaker[i], speaker[j]


def _sentences(surface: Surface, i: Ints, j: Ints) -> Ints:
    sentence = surface.words.sentence[surface.spans[:, 0]]
    return sentence[j] - sentence[i]


_FLAG, _SHARE = (1.0,), (0.15, 0.3, 0.5, 0.7, 0.9)
CLUES = (
    Clue(
        "mentions_apart",
        "mentions from one to the other",
        (2, 3, 4, 5, 7, 10, 15, 24, 40, 70, 130, 250),
        lambda s, i, j: j - i,
    ),
    Clue(
        "words_apart",
        "words between them",
        (1, 2, 3, 5, 9, 17, 33, 65, 130, 260, 520, 1100, 2200),
        lambda s, i, j: (s.spans[j, 0] - s.spans[i, 1]).clip(0),
    ),
    Clue("sentences_apart", "sentences from one to the other", (1, 2, 3, 4, 6, 10, 20), _sentences),
    Clue(
        "nested",
        "one is inside the other",
        _FLAG,
        lambda s, i, j: 1.0 * (s.spans[j, 0] < s.spans[i, 1]),
    ),
    Clue(
        "same_words", "they have the same words", _FLAG, lambda s, i, j: s.equal(s.wording[0], i, j)
    ),
    Clue(
        "same_last_word",
        "they end in the same word",
        _FLAG,
        lambda s, i, j: s.equal(s.wording[1], i, j),
    ),
    Clue(
        "same_chief_word",
        "their chief words begin alike",
        _FLAG,
        lambda s, i, j: s.equal(s.wording[2], i, j),
    ),
    Clue(
        "spelling",
        "how much of the longer one's spelling they share",
        _SHARE,
        lambda s, i, j: s.shared_letters(i, j, np.maximum),
    ),
    Clue(
        "part_spelling",
        "how much of the shorter one's spelling they share",
        _SHARE,
        lambda s, i, j: s.shared_letters(i, j, np.minimum),
    ),
    Clue(
        "same_speaker",
        "the file gives them the same speaker",
        _FLAG,
        lambda s, i, j: s.equal(s.words.speaker[s.spans[:, 0]], i, j),
    ),
    Clue(
        "other_speaker",
        "the file gives them different speakers",
        _FLAG,
        lambda s, i, j: 1.0 * np.not_equal(*_speakers(s, i, j)),
    ),
)
COLUMNS = sum(len(clue.steps) for clue in CLUES)


def clue_matrix(surface: Surface, pairs: Ints) -> Array:
    """The network's input for `pairs` (n, 2). Shape (n, COLUMNS)."""
    i, j = pairs.T
    reached = [clue.compute(surface, i, j)[:, None] >= np.array(clue.steps) for clue in CLUES]
    return np.hstack(reached).astype(np.float32)
