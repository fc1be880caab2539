"""Finding what stands between quotation marks, of any style and at any depth."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from coref_core.lang.en.speech import ELISIONS
from coref_core.lang.marks import as_english_marks
from coref_core.language.parse import Parse, per_parse
from coref_core.language.speech.dashes import (
    dashed_speech,
    replies_in,
    unmarked_speech,
    without_tags,
)

PAUSES = frozenset(",;:.!?—…()\"'") | {"--", "...", "-"}
_LONGEST_TERM = 7

_DOUBLE, _SINGLE = "double", "single"
_OPENING = {"“": _DOUBLE, "``": _DOUBLE, "«": _DOUBLE, "„": _DOUBLE, "‘": _SINGLE, "`": _SINGLE}
_CLOSING = {"”": _DOUBLE, "''": _DOUBLE, "»": _DOUBLE}
_BEFORE_A_CLOSING_MARK = frozenset(",.;:!?-—…)_")


class Quotation(NamedTuple):
    """Token offsets with the marks included. `depth` counts the quotations around it.

    One that is not `closed` ends with its paragraph, and may run on in the next quotation. One
    that `resumes` goes on with the speech that a tag interrupted, with no mark of its own.
    """

    start: int
    end: int
    depth: int
    closed: bool
    resumes: bool = False


@per_parse
def find_quotations(parse: Parse) -> list[Quotation]:
    """All quotations, titles and terms among them, in the order of their starts."""
    paragraphs, marks, words = parse.paragraph, _Marks(parse), _with_english_marks(parse)
    found: list[Quotation] = []
    still_open: list[tuple[str, int]] = []

    def close(depth: int, end: int, closed: bool) -> None:
        while len(still_open) > depth:
            style, start = still_open.pop()
            is_outermost = len(still_open) == depth
            # A single mark that nothing closes was an apostrophe, unless it opened a paragraph.
            opened_speech = style == _DOUBLE or (parse.opens_sentence(start) and not still_open)
            if (closed and is_outermost) or opened_speech:
                found.append(Quotation(start, end, len(still_open), closed and is_outermost))

    for at in range(len(parse)):
        if at and paragraphs[at] != paragraphs[at - 1]:
            close(0, at, False)
        if (style := _style_of(words[at])) is None:
            continue
        depths = [depth for depth, (other, _) in enumerate(still_open) if other == style]
        opens = marks.opens(at, style, bool(depths))
        if opens is None:
            continue
        if not opens:
            if depths:
                close(depths[-1], at + 1, True)
            continue
        if depths and parse.opens_sentence(at) and not (paragraphs[-1] and marks.spacing_is_real):
            close(depths[0], at, False)  # Without paragraphs, this is how a speech goes on.
        still_open.append((style, at))
    close(0, len(parse), False)
    return sorted(found)


@per_parse
def spoken_quotations(parse: Parse) -> list[Quotation]:
    """The quotations that are somebody's words, in the order of their starts."""
    found = [quotation for quotation in find_quotations(parse) if _is_speech(parse, quotation)]
    if parse.language.tags_inside_marks:
        found = [piece for quotation in found for piece in _pieces(parse, quotation)]
    for spans in (dashed_speech(parse), unmarked_speech(parse)):
        taken = {at for start, end, *_ in (found if spans else ()) for at in range(start, end)}
        whole = (Quotation(start, end, 0, True) for start, end in spans if start not in taken)
        found += [piece for quotation in whole for piece in _pieces(parse, quotation)]
    return sorted(found)


def _pieces(parse: Parse, quotation: Quotation) -> Iterator[Quotation]:
    """A quotation's replies, less the tags that stand within them."""
    for reply in replies_in(parse, quotation[:2]):
        for start, end in without_tags(parse, reply):
            closed = quotation.closed or end < quotation.end
            yield Quotation(start, end, quotation.depth, closed, start > reply[0])


@per_parse
def _with_english_marks(parse: Parse) -> list[str]:
    words = [token.text for token in parse.document.prose.tokens]
    marks = as_english_marks(words, parse.language)
    return [marks.get(word, word) for word in words]


@per_parse
def quotation_numbers(parse: Parse) -> list[int]:
    """For each token, the place of the innermost of `spoken_quotations` over it, or -1."""
    numbers = [-1] * len(parse)
    for number, (start, end, *_) in enumerate(spoken_quotations(parse)):
        numbers[start:end] = [number] * (end - start)
    return numbers


@per_parse
def marks_so_far(parse: Parse) -> list[int]:
    """For each token, the number of quotation marks up to it, stray ones too."""
    words = _with_english_marks(parse)
    return list(accumulate(int(_style_of(word) is not None) for word in words))


def _is_speech(parse: Parse, quotation: Quotation) -> bool:
    """Whether these are somebody's words, and not a title or a term held at a distance."""
    start, end = quotation.start, quotation.end
    inside = parse.lower[start + 1 : end - quotation.closed]
    if not any(map(str.isalnum, "".join(inside))):
        return False
    language = parse.language
    pronouns = (language.pronouns[word] for word in inside if word in language.pronouns)
    if len(inside) > _LONGEST_TERM or any(pronoun.person < 3 for pronoun in pronouns):
        return True
    is_set_off = (
        parse.opens_sentence(start)
        or parse.word[start - 1] in PAUSES
        or parse.listed[start - 1] in language.verbs_of_tags
    )
    return is_set_off and (not inside[-1][-1:].isalnum() or parse.word[end : end + 1] == [","])


def _style_of(word: str) -> str | None:
    """_DOUBLE or _SINGLE for a quotation mark, and None for any other word."""
    if word in ('"', "'", "’"):
        return _DOUBLE if word == '"' else _SINGLE
    return _OPENING.get(word) or _CLOSING.get(word)


class _Marks:
    """Tells opening marks from closing ones, and both from apostrophes."""

    def __init__(self, parse: Parse) -> None:
        self._parse, (self._text, self._tokens) = parse, parse.document.prose
        straight = [at for at, token in enumerate(self._tokens) if token.text == '"']
        # A file of tokens is spaced by us, with these marks simply taking turns.
        is_irregular = any(
            self._spaced(at) != ((True, False), (False, True))[number % 2]
            for number, at in enumerate(straight)
            if sum(self._spaced(at)) == 1
        )
        has_speakers = any(token.speaker for token in self._tokens[:200])
        self.spacing_is_real = is_irregular or ("\n" in self._text and not has_speakers)

    def _spaced(self, at: int) -> tuple[bool, bool]:
        """Whether there is no word or punctuation right before it, and right after it."""
        token = self._tokens[at]
        before = self._text[token.start - 1 : token.start]
        after = self._text[token.end : token.end + 1]
        return not before.strip() or before in "([", not after.strip() or after in ".,;:?!)"

    def opens(self, at: int, style: str, is_open: bool) -> bool | None:
        """Whether a mark opens a quotation or closes one. None for an apostrophe."""
        parse, word = self._parse, _with_english_marks(self._parse)[at]
        before = parse.word[at - 1] if at else "."
        after = parse.lower[at + 1] if at + 1 < len(parse) else ""
        is_last = not after or parse.sentence[at + 1] != parse.sentence[at]
        free_before, free_after = self._spaced(at)
        if style == _SINGLE:
            if parse.language.has_parser:
                is_elided = after in ELISIONS
            else:  # As in "'s ist", where a file of tokens has set the apostrophe apart.
                is_elided = not parse.has_trees and not is_open and 0 < len(after) <= 2
            if (is_elided and parse.word[at + 1].islower()) or after[:1].isdigit():
                return None
            if word in _OPENING:
                return True
            after_pause = before[-1:] in _BEFORE_A_CLOSING_MARK or before in ('"', "'")
            if self.spacing_is_real and free_before != free_after:
                if free_before:
                    return None if word == "’" else True
                is_possessive = before.lower().endswith(("s", "in")) or len(before) < 3
                return False if after_pause or not is_possessive else None
            starts = (parse.opens_sentence(at) and not is_last) or (after_pause and not is_open)
            if word == "'" and after and starts:
                return True
            ends_curly = word == "’" and is_open and not before.lower().endswith("s")
            return False if after_pause or ends_curly else None
        if word != '"':
            return word in _OPENING
        if self.spacing_is_real and free_before != free_after:
            return free_before
        if is_last != parse.opens_sentence(at):
            return not is_last and (not is_open or parse.word[at + 1][:1].isupper())
        return not is_open
