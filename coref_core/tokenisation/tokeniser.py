"""The tokeniser. Tokens and sentences come from rules, so it needs no model."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import pairwise, product
from typing import Any

from coref_core.data.document import Span
from coref_core.data.prose import is_wrapped, prose_of
from coref_core.lang.declaration import Language
from coref_core.lang.marks import as_english_marks
from coref_core.tokenisation.markup import markup_ranges
from coref_core.tokenisation.spacing import UNSPACED
from coref_core.tokenisation.stops import with_settled_stops

_STOP = re.compile(r"[.!?…。！？؟۔।॥։።။។]+")
_UNSPACED_STOPS = "。！？။។"
_CLOSERS = frozenset("\"'”’)]_»」』）")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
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
_LOWER_TITLE = re.compile(r"(?:mrs?|ms|dr|prof|st)\.")
_LOWER_OPENING = re.compile(r"\W*(?:[^\n:]{1,40}: )?[a-z]")
_LIST_ITEM = re.compile(r"- [A-Z]")
# spaCy's tokenisers for these need other packages. Their scripts are cut without spaCy anyway.
_NEED_MORE = ("ja", "ko", "th", "vi", "zh")


@cache
def _tokenizer(language: Language) -> Any:
    from spacy.util import get_lang_class

    code = language.tokeniser or language.code
    is_at_hand = code not in _NEED_MORE and find_spec(f"spacy.lang.{code}") is not None
    tokenizer: Any = get_lang_class(code if is_at_hand else "xx")().tokenizer
    rules = tokenizer.rules.items()
    tokenizer.rules = {w: rule for w, rule in rules if w.lower() not in language.whole_words}
    if language.has_parser:  # The one English title that spaCy lacks.
        tokenizer.add_special_case("Mx.", [{"ORTH": "Mx."}])
    for word in () if language.has_parser else (*language.whole_words, *language.pronouns):
        if not word.rstrip("'").isalpha():  # As "celui-là" and "'k".
            for cased, apostrophe in product((word, word.capitalize()), "'’"):
                spelling = cased.replace("'", apostrophe)
                tokenizer.add_special_case(spelling, [{"ORTH": spelling}])
                tokenizer.add_special_case(f"{spelling}.", [{"ORTH": spelling}, {"ORTH": "."}])
    return tokenizer


@cache
def _cuts(language: Language) -> re.Pattern[str]:
    """What always stands alone: quotation marks, dashes, and the hyphen of "dit-il"."""
    marks = re.escape("".join(set("".join(language.quotation_marks)) - {"’"}))
    alone = [rf"[{marks}\"…]", r"(?<!\d)–|–(?!\d)", r"^-(?=[^\W\d_])"]
    if language.hyphenates_pronouns:
        forms = (re.escape(form).replace("'", "['’]") for form in sorted(language.pronouns))
        pronoun, hyphen = rf"(?i:{'|'.join(forms)})", "[-\u2010\u2011]"
        ends = rf"(?:(?<=['’])|(?!\w|{hyphen}))"
        alone.append(rf"(?<=\w){hyphen}(?:t{hyphen})?(?={pronoun}(?:{hyphen}{pronoun})*{ends})")
    return re.compile(f"({'|'.join(alone)})")


@cache
def _split_chunk(chunk: str, language: Language) -> tuple[str, ...]:
    is_whole = language.has_parser or chunk.strip('.,;:!?()«»“”"').lower() in language.whole_words
    pieces = [chunk] if is_whole or "://" in chunk else _cuts(language).split(chunk)
    return tuple(
        word
        for place, piece in enumerate(pieces)
        if piece
        for word in ((piece,) if place % 2 else _split_by_spacy(piece, language))
    )


def _split_by_spacy(chunk: str, language: Language) -> tuple[str, ...]:
    """spaCy sees only base characters, as an accent stored apart would hide a word's end."""
    letters = _LETTER.findall(chunk)
    if len(letters) == 1 or re.match(UNSPACED, chunk):
        return (chunk,)
    tokens = _tokenizer(language)("".join(letter[0] for letter in letters))
    return tuple("".join(letters[token.idx : token.idx + len(token)]) for token in tokens)


def token_ranges(text: str, language: Language, kept: Sequence[int] = ()) -> list[Span]:
    """The tokens. Markup has none, unless it holds one of the ascending offsets `kept`."""
    pieces, joins, shifts, done = [], [0], [0], 0
    for start, end in markup_ranges(text):
        if start >= done and bisect_left(kept, start) == bisect_left(kept, end):
            pieces.append(text[done:start])
            joins.append(start - shifts[-1])
            shifts.append(shifts[-1] + end - start)
            done = end
    if not pieces:
        return _word_ranges(text, language)
    ranges = []
    for first, last in _word_ranges("".join([*pieces, text[done:]]), language):
        inside = dict.fromkeys(joins[bisect_right(joins, first) : bisect_left(joins, last)])
        for start, end in pairwise([first, *inside, last]):
            shift = shifts[bisect_right(joins, start) - 1]
            ranges.append((start + shift, end + shift))
    return ranges or _word_ranges(text, language)


def _is_in_lower_case(text: str) -> bool:
    """Whether its sentences begin without capitals, as in many chats."""
    if not _LOWER_OPENING.match(text):
        return False
    openings = re.findall(r"[.!?]\s+([^\W\d])(?![^\n:]{0,40}: )", text)
    return 2 * sum(map(str.islower, openings)) > len(openings)


def _word_ranges(text: str, language: Language) -> list[Span]:
    ranges, is_lower = [], _is_in_lower_case(text)
    for chunk in re.finditer(_CHUNK, text):
        start = chunk.start()
        is_title = is_lower and language.has_parser and _LOWER_TITLE.fullmatch(chunk[0])
        for word in (chunk[0],) if is_title else _split_chunk(chunk[0], language):
            ranges.append((start, start + len(word)))
            start += len(word)
    _split_chunk.cache_clear()
    return ranges if language.has_parser else list(with_settled_stops(text, ranges, language))


def sentence_starts(text: str, ranges: Sequence[Span], language: Language) -> list[int]:
    """The tokens that start sentences, judged by stops, capitals and line breaks."""
    text, ranges = prose_of(text, ranges)
    hard_wrapped, is_lower = is_wrapped(text), _is_in_lower_case(text)
    marks = as_english_marks([text[start:end] for start, end in ranges], language)
    starts = [0] if ranges else []
    after_stop = unspaced = False
    for position in range(1, len(ranges)):
        (before, gap_start), (start, _) = ranges[position - 1], ranges[position]
        previous, gap, first = (
            text[before:gap_start],
            text[gap_start:start],
            text[start : start + 1],
        )
        previous, first = marks.get(previous, previous), marks.get(first, first)
        if _STOP.fullmatch(previous):
            after_stop, unspaced = True, previous in _UNSPACED_STOPS
        elif previous not in _CLOSERS:
            after_stop = unspaced = False
        opens = not first.islower() and first not in ",;:.!?-—”’)]」』）"
        opens |= is_lower and first.islower() and previous in (".", "!", "?")
        is_speech = (
            language.dashes_open_speech and first in "—–-" and (after_stop or previous == ":")
        )
        is_item = "\n" in gap and (is_speech or _LIST_ITEM.match(text, start))
        if (
            is_item
            or _PARAGRAPH_BREAK.search(gap)
            or ((gap or unspaced) and opens and (after_stop or ("\n" in gap and not hard_wrapped)))
        ):
            starts.append(position)
    return starts
