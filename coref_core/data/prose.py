"""A text as prose: without its markup, and with one kind of line end and of quotation mark.

Markup gets no tokens, so it is whatever lies between two tokens and is not white space. Code that
judges by spacing or lines reads the prose. Offsets that users see count their own text.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

Range = tuple[int, int]

# A text that is wrapped at a fixed width has lines between these lengths, save a paragraph's last.
SHORTEST_WRAPPED, _LONGEST_WRAPPED = 45, 100
_PLAIN_GAPS = frozenset(("", " ", "\n", "\n\n"))
_HEADING = re.compile(r"(?:^|\n)[ \t>]*#{1,6}[ \t]")
_SINGLE_MARK = re.compile(r"((?<![^\s(—])['‘](?=\w))|((?<=[,.!?;—…\"”-])['’](?!\w))|\n\n")
_DOUBLED, _SINGLED = str.maketrans("'‘’", '"“”'), str.maketrans('"“”', "'‘’")
_BULLET = re.compile(r"\n[ \t>]*[*+•][ \t]")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def plain_gap(gap: str) -> str:
    """The white space for which the characters between two tokens stand."""
    gap = with_line_feeds(gap)
    if not gap.strip():
        return gap
    if "\n" not in gap:
        return " " if re.search(r"\s", re.sub(r"\]\(.*\)", "", gap)) else ""
    return "\n\n" if gap.count("\n") > 1 or _HEADING.search(gap) or _BULLET.search(gap) else "\n"


def prose_of(text: str, ranges: Iterable[Range]) -> tuple[str, list[Range]]:
    """The prose of a text with these tokens, and where each token lies in it."""
    pieces, moved = list[str](), list[Range]()
    copied = reached = shift = 0
    in_heading = False
    for start, end in [*ranges, (len(text), len(text))]:
        gap = text[reached:start]
        if in_heading or gap not in _PLAIN_GAPS:
            plain = plain_gap(gap)
            if "\n" in plain or not reached:
                plain = "\n\n" if in_heading else plain
                in_heading = bool(_HEADING.search(with_line_feeds(gap)))
            if gap.strip() and (not reached or start == len(text)):
                plain = ""
            if plain != gap:
                pieces += text[copied:reached], plain
                copied, shift = start, shift + len(gap) - len(plain)
        moved.append((start - shift, end - shift))
        reached = max(reached, end)
    return "".join([*pieces, text[copied:]]) if pieces else text, moved[:-1]


def with_double_quotes(prose: str) -> str:
    """The same prose with double marks around speech, if its paragraphs open with single ones."""
    single, double = (prose.count(f"\n{a}") + prose.count(f"\n{b}") for a, b in ("'‘", '"“'))
    if single <= double:
        return prose
    pieces, done, start = list[str](), 0, None
    for mark in _SINGLE_MARK.finditer(prose):
        at, (opens, closes) = mark.start(), mark.groups()
        if opens:  # Within speech, one before a small letter is an apostrophe, as in 'em.
            start = at if start is None or prose[at + 1].isupper() else start
            continue
        if closes and start is not None:
            pieces += prose[done:start], prose[start].translate(_DOUBLED)
            pieces += prose[start + 1 : at].translate(_SINGLED), closes.translate(_DOUBLED)
            done = at + 1
        start = None
    return "".join([*pieces, prose[done:]])


def is_wrapped(prose: str) -> bool:
    """Whether lines end at a fixed width. A few long ones, such as addresses, change nothing."""
    running_on = long = 0
    for line, following in pairwise([*prose.splitlines(), ""]):
        is_unfinished = line.rstrip()[-1:].isalpha() and following.lstrip()[:1].islower()
        if is_unfinished and len(line) >= SHORTEST_WRAPPED:
            running_on += 1
        elif len(line) > _LONGEST_WRAPPED:
            long += 1
    return running_on >= long
