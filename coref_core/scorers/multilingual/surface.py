"""What can be seen of two mentions in any language: their distance, letters and speakers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.graph import Flags, Floats, Ints
from coref_core.scorers.candidates import latest
from coref_core.scorers.mention_table import occurrences
from coref_core.scorers.multilingual.words import Words
from coref_core.scorers.neural.tape import Array
from coref_core.support.lazy import cached_property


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
        code, salience = self.words.code.tolist(), self.words.salience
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
        """Pairs of each mention with the latest that are worded like it, or label a speaker."""
        everyone = np.ones(len(self.spans), dtype=bool)
        found = zip(self.wording, (3, 2, 2), strict=True)
        alike = [latest(codes, everyone, everyone, count) for codes, count in found]
        labels = self.words.opens_label[self.spans[:, 0]]
        return np.vstack([*alike, latest(np.zeros_like(self.wording[0]), labels, everyone, 3)])

    def at_start(self, column: str, places: Ints) -> Ints:
        """A column of the words, at the first token of some mentions."""
        values: Ints = getattr(self.words, column)
        return values[self.spans[places, 0]]

    def shared_letters(self, i: Ints, j: Ints, of: Callable[[Ints, Ints], Ints]) -> Floats:
        """The trigrams that both have, as a share `of` the greater or the lesser count."""
        counts = np.diff(self.letters.indptr)
        common: Floats = self.letters[i].multiply(self.letters[j]).sum(axis=1)
        return common / of(counts[i], counts[j]).clip(1)


Compute = Callable[[Surface, Ints, Ints], Flags | Floats | Ints]


class Clue(NamedTuple):
    """A number for each pair. The network sees which of the `steps` it reaches."""

    name: str
    wording: str
    steps: tuple[float, ...]
    compute: Compute

    def described(self, value: float) -> str:
        if self.steps == _FLAG:
            return f"{self.wording}: {'yes' if value else 'no'}"
        return (
            f"{self.wording}: {value:.0%}" if self.steps == _SHARE else f"{self.wording}: {value:g}"
        )


def _equal(first: Ints, second: Ints) -> Flags:
    return (first == second) & (first >= 0)


def _same_wording(which: int) -> Compute:
    return lambda s, i, j: _equal(s.wording[which, i], s.wording[which, j])


def _apart(column: str) -> Compute:
    return lambda s, i, j: s.at_start(column, j) - s.at_start(column, i)


_FLAG, _SHARE = (1.0,), (0.15, 0.3, 0.5, 0.7, 0.9)
# A model file has a weight for each step of each, in this order.
CLUES = (
    Clue(
        "mentions_apart",
        "distance in mentions",
        (2, 3, 4, 5, 7, 10, 15, 24, 40, 70, 130, 250),
        lambda s, i, j: j - i,
    ),
    Clue(
        "words_apart",
        "words between them",
        (1, 2, 3, 5, 9, 17, 33, 65, 130, 260, 520, 1100, 2200),
        lambda s, i, j: (s.spans[j, 0] - s.spans[i, 1]).clip(0),
    ),
    Clue("sentences_apart", "distance in sentences", (1, 2, 3, 4, 6, 10, 20), _apart("sentence")),
    Clue("nested", "one is inside the other", _FLAG, lambda s, i, j: s.spans[j, 0] < s.spans[i, 1]),
    Clue("same_words", "they have the same words", _FLAG, _same_wording(0)),
    Clue("same_last_word", "they end in the same word", _FLAG, _same_wording(1)),
    Clue("same_chief_word", "their chief words begin alike", _FLAG, _same_wording(2)),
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
        "they are labelled with the same speaker",
        _FLAG,
        lambda s, i, j: _equal(s.at_start("speaker", i), s.at_start("speaker", j)),
    ),
    Clue(
        "other_speaker",
        "they are labelled with different speakers",
        _FLAG,
        lambda s, i, j: s.at_start("speaker", i) != s.at_start("speaker", j),
    ),
    Clue("turns_apart", "distance in turns of speech", (1, 2, 3, 4, 5, 7), _apart("turn")),
    Clue(
        "answers",
        "the later one answers the speaker of the earlier",
        _FLAG,
        lambda s, i, j: _equal(s.at_start("speaker", i), s.at_start("last_speaker", j)),
    ),
    Clue(
        "names_speaker",
        "the earlier one names the speaker of the later",
        _FLAG,
        lambda s, i, j: _equal(s.wording[2, i], s.at_start("speaker_stem", j)),
    ),
    Clue(
        "names_last_speaker",
        "the earlier one names whoever spoke before the later",
        _FLAG,
        lambda s, i, j: _equal(s.wording[2, i], s.at_start("last_speaker_stem", j)),
    ),
    Clue(
        "names_earlier_speaker",
        "the later one names the speaker of the earlier",
        _FLAG,
        lambda s, i, j: _equal(s.wording[2, j], s.at_start("speaker_stem", i)),
    ),
    Clue(
        "repeated",
        "earlier uses of the earlier one's chief word",
        (1, 3, 8),
        lambda s, i, j: occurrences(s.wording[2])[i],
    ),
)
COLUMNS = sum(len(clue.steps) for clue in CLUES)


def clue_matrix(surface: Surface, pairs: Ints) -> Array:
    """The network's input for `pairs` (n, 2). Shape (n, COLUMNS)."""
    i, j = pairs.T
    reached = [clue.compute(surface, i, j)[:, None] >= np.array(clue.steps) for clue in CLUES]
    return np.hstack(reached).astype(np.float32)
