"""Which words of one tokenisation stand for which words of another."""

import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import NamedTuple

from coref_core.data.document import Document

_WINDOW = 300  # Words. Matching a stretch in full takes time quadratic in its length.
_ANCHOR = 4  # Words in a row that show where two texts meet again.
_LONG = 12  # Words in a row that leave no doubt of it.
_DOUBT = 100  # Words by which a shorter run counts as further away.
_LEAST_LIKENESS = 0.6

_STOPS = frozenset(".!?。！？")
_SLIDE = 8  # Words by which a gap may move to start where a sentence does.
_SAME = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_PLAIN = str.maketrans("“”„‘’–—", '"""\'\'--', " \u200b\ufeff")
_EMPHASIS = "*_#`\\"

Words = Sequence[str]


class WordAlignment(NamedTuple):
    """An alignment of a response's words with the key's.

    `covers` has the key's words for each word of the response; an added word has none.

    `equal_words` counts the words that both have, and `shared_letters` the letters of those and of
    the words that are only divided differently.
    """

    covers: list[range]
    equal_words: int
    shared_letters: int


def spelling(word: str) -> str:
    """A word without what a copyist changes freely: capitals, and the shapes of quotation marks."""
    return unicodedata.normalize("NFKC", _SAME.get(word, word)).translate(_PLAIN).casefold()


def spellings(key: Document, response: Document) -> tuple[dict[int, str], dict[int, str]]:
    """Each side's spelling by token, without zeros and without Markdown that the key lacks."""
    added = str.maketrans("", "", "".join(sign for sign in _EMPHASIS if sign not in key.text))
    ours, theirs = (
        {
            at: word
            for at, token in enumerate(side.tokens)
            if not token.empty and (word := spelling(token.text).translate(added))
        }
        for side in (key, response)
    )
    return ours, theirs


def align_words(key: Words, response: Words) -> WordAlignment:
    """Align two lists of words, of which either may split, join, change, drop or add some."""
    if "".join(key) == "".join(response):
        covers = _by_letters(key, response)
        pairs = zip(covers, response, strict=True)
        equal = sum(len(cover) == 1 and key[cover[0]] == word for cover, word in pairs)
        return WordAlignment(covers, equal, sum(map(len, key)))
    covers, equal, letters, i, j = [], 0, 0, 0, 0
    for next_i, next_j in (*_by_sentences(key, response), (len(key), len(response))):
        ours, theirs = key[i:next_i], response[j:next_j]
        if "".join(ours) == "".join(theirs):
            between = _by_letters(ours, theirs)
            letters += sum(map(len, ours))
        else:
            between = _changed(ours, theirs, is_last=next_i == len(key))
        covers += (range(i + cover.start, i + cover.stop) for cover in between)
        if next_i < len(key):
            covers.append(range(next_i, next_i + 1))
            equal, letters = equal + 1, letters + len(key[next_i])
        i, j = next_i + 1, next_j + 1
    return WordAlignment(covers, equal, letters)


def _by_letters(key: Words, response: Words) -> list[range]:
    """The covers where both have the same letters."""
    if key == response:
        return [range(at, at + 1) for at in range(len(key))]
    owners = [at for at, word in enumerate(key) for _ in word]
    covers, start = [], 0
    for word in response:
        end = start + len(word)
        covers.append(range(owners[start], owners[end - 1] + 1) if word else range(0))
        start = end
    return covers


def _changed(key: Words, response: Words, *, is_last: bool) -> list[range]:
    """The covers between two equal words: by position if the counts agree, else by likeness."""
    if len(key) == len(response):
        return [range(at, at + 1) for at in range(len(key))]
    covers = [range(0)] * len(response)
    if is_last or len(key) * len(response) > _WINDOW:
        return covers
    start = 0
    for place, word in enumerate(response):
        for at in range(start, len(key)):
            if SequenceMatcher(None, key[at].lower(), word.lower()).ratio() > _LEAST_LIKENESS:
                covers[place], start = range(at, at + 1), at + 1
                break
    return covers


def _by_sentences(a: Words, b: Words) -> list[tuple[int, int]]:
    """The equal words, paired so that a gap starts with a sentence where it can.

    If "She left." is dropped before "She ran.", the remaining "She" is the second.
    """
    pairs = list(_equal_words(a, b))
    for at in range(1, len(pairs)):
        (i, j), (next_i, next_j) = pairs[at - 1], pairs[at]
        if (next_i - i > 1) == (next_j - j > 1) or a[i] in _STOPS:
            continue
        for moved in range(1, min(_SLIDE, at) + 1):
            is_run = pairs[at - moved] == (i - moved + 1, j - moved + 1)
            if not is_run or a[next_i - moved] != b[next_j - moved]:
                break
            if moved > i or a[i - moved] in _STOPS:
                pairs[at - moved : at] = [(next_i - n, next_j - n) for n in range(moved, 0, -1)]
                break
    return pairs


def _equal_words(a: Words, b: Words) -> Iterator[tuple[int, int]]:
    """The places of the words that both have, in order."""
    runs: dict[tuple[str, ...], list[int]] = {}
    for at in reversed(range(len(a) - _ANCHOR + 1)):
        runs.setdefault(tuple(a[at : at + _ANCHOR]), []).append(at)

    def next_place(run: Words, start: int) -> int | None:
        places = runs.get(tuple(run), [])
        while places and places[-1] < start:
            places.pop()
        return places[-1] if places else None

    def meeting(i: int, j: int) -> tuple[int, int]:
        """The nearest run that both have from here on, or else their ends."""
        best, cost = (len(a), len(b)), len(a) + len(b) + _DOUBT
        for step in count():
            if step >= cost or j + step > len(b):
                break
            found = next_place(b[j + step : j + step + _ANCHOR], i)
            if found is None:
                continue
            # A short run may be a phrase that also occurs in a passage which one side lacks.
            is_long = a[found : found + _LONG] == b[j + step : j + step + _LONG]
            if (distance := step + found - i + (0 if is_long else _DOUBT)) < cost:
                best, cost = (found, j + step), distance
        return best

    i = j = 0
    while i < len(a) and j < len(b):
        # One equal word at the very start may be a preamble's.
        if a[i] == b[j] and (i or j or a[:_ANCHOR] == b[:_ANCHOR]):
            yield i, j
            i, j = i + 1, j + 1
            continue
        end_i, end_j = meeting(i, j)
        near = a[i : min(end_i, i + _WINDOW)], b[j : min(end_j, j + _WINDOW)]
        for first, second, size in SequenceMatcher(None, *near, False).get_matching_blocks():
            yield from ((i + first + at, j + second + at) for at in range(size))
        i, j = end_i, end_j
