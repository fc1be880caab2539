"""Mentions that are marked inside a text, in the notations that language models use.

    [her](#cluster_1)   [her](1)   [her]_1   [her]₁   [her][1]   [her | 1]   [1: her]
    <e1>her</e1>   <coref id="1">her</coref>   her|[e1]

An answer is read in the notation that it uses most, so other brackets stay part of its text.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

_NUMBER = r"(?:[A-Za-z]{1,10}[_ -]?)?\d{1,6}"
_NAME = r"\w[\w -]{0,39}"
_CLOSERS = (
    rf"\] ?\(#?({_NUMBER})\)|\]\(#?({_NAME})\)",
    rf"\]\\?[_^](?:\{{({_NAME})\}}|({_NUMBER}|[^\W_]+))",
    rf"\]<su[bp]>({_NAME})</su[bp]>",
    rf"\]\{{({_NAME})\}}",
    rf"\]\[({_NUMBER})\]",
    r"\]([\d₀-₉⁰¹²³⁴-⁹]{1,6})",
    rf" ?\\?\| ?#?({_NAME})\]",
)
_OPENER = r"\[((?:[ec]|entity ?|cluster ?)?\d{1,6})(?::|\|| (?!\|)) ?(?=[^\s\]])"
_BOLD = re.compile(r"\*\*([^*\n\[\]]{1,200})\*\* ?[\[(_](\w{0,8}\d+)[\])]?")
_ELEMENT = re.compile(r"<(/?)([\w-]{0,20})((?:\s[^<>]{0,200})?)>")
_ATTRIBUTE = re.compile(r"""([\w-]+) ?= ?(?:["'“]([^"”']*)["'”]|([^\s"']+))""")
_ENTITY_KEYS = ("cluster", "cluster_id", "chain", "entity", "entity_id", "coref", "ref", "id")
SUFFIX = re.compile(r"\S ?\| ?\[\w{0,40}[ec]\d+(?:[\],\s]|$)")
_SPACED_BAR = re.compile(r"(?<=\S) ?\| ?(?=\[e\d|e\d++\])")
_SUFFIX_START = re.compile(r"\[\w|[\w.]++\]|e\d")
_SUFFIX_PART = re.compile(r"(\[?)([\w.]++)(\]?)")
_WORD = re.compile(r"\w+|\S")


class Marked(NamedTuple):
    """A mention as characters of the text. A `mended` one lacked a bracket, and has one word."""

    entity: str
    start: int
    end: int
    mended: bool = False


class Unmarked(NamedTuple):
    """An answer's text without its notation, its mentions, and the tags that made no sense."""

    text: str
    mentions: list[Marked]
    unreadable: list[str]


class _Tag(NamedTuple):
    """One edge of a mention, which lies `at` an offset. Tags pair up by their `name`.

    `markup` is what to take out of the text. `opens` is None for a tag that cannot be read.
    """

    opens: bool | None
    name: str
    entity: str
    at: int
    markup: tuple[int, int]


def _brackets(opener: str, closer: str, answer: str) -> Iterator[_Tag]:
    for found in re.finditer(rf"(?P<opens>{opener}|\[)|{closer}|\]", answer):
        entity = next(filter(None, found.groups()[1:]), "").strip().casefold()
        yield _Tag(bool(found["opens"]), "[", entity, found.start(), found.span())


def _elements(answer: str) -> Iterator[_Tag]:
    """The entity is in the name, as in `<e1>`, or in an attribute. MUC's `ref` names an `id`."""
    names: set[str] = set()
    entity_of: dict[str, str] = {}
    for found in _ELEMENT.finditer(answer):
        name = found[2].casefold()
        values = {key.lower(): a or b for key, a, b in _ATTRIBUTE.findall(found[3])}
        entity = next(filter(None, map(values.get, _ENTITY_KEYS)), "")
        if "ref" in values and "id" in values:
            entity = entity_of[values["id"]] = entity_of.get(entity, entity)
        if not entity and re.fullmatch(_NUMBER, name) and not re.fullmatch(r"h\d", name):
            entity = name
        if entity or name in names:
            names.add(name)
            yield _Tag(not found[1], name, entity, found.start(), found.span())


def _suffixes(answer: str) -> Iterator[_Tag]:
    """The tags after a word's last bar, as in `her|[e2,[e1] aunt|e2]`."""
    for item in re.finditer(r"\S+", answer):
        word, _, tags = item[0].rpartition("|")
        if not word or not _SUFFIX_START.match(tags):
            continue
        markup = item.start() + len(word), item.end()
        for tag in filter(None, re.split("[,-]", tags)):
            found = _SUFFIX_PART.fullmatch(tag)
            if not found or not (found[1] or found[3]):
                yield _Tag(None, item[0], "", item.start(), markup)
            if found and found[1]:
                yield _Tag(True, found[2], found[2], item.start(), markup)
            if found and found[3]:
                yield _Tag(False, found[2], found[2], markup[0], markup)


def _notation(answer: str) -> tuple[int, Callable[[str], Iterator[_Tag]]]:
    """The notation that an answer uses most, and how often it does."""
    counts: list[tuple[int, Callable[[str], Iterator[_Tag]]]] = [
        (len(SUFFIX.findall(answer)), _suffixes),
        (sum(bool(tag.opens and tag.entity) for tag in _elements(answer)), _elements),
        *((len(re.findall(c, answer)), partial(_brackets, r"\[", c)) for c in _CLOSERS),
        (len(re.findall(_OPENER, answer)), partial(_brackets, _OPENER, r"\]")),
    ]
    return max(counts, key=lambda entry: entry[0])


def count_marks(answer: str) -> int:
    return _notation(answer)[0] or len(_BOLD.findall(answer))


def unmarked(answer: str, gap: str = "") -> Unmarked:
    """Take the notation out of an answer, and put `gap` in the place of each tag.

    As in the CRAC shared task's cleaner, a tag without a partner marks its one word.
    """
    if len(_BOLD.findall(answer)) > _notation(answer)[0]:
        answer = _BOLD.sub(r"[\1](\2)", answer)
    _, tags_in = _notation(answer)
    if tags_in is _suffixes:
        answer = _SPACED_BAR.sub("|", answer)
    pairs, single = _paired(tags_in(answer))
    used = [*(tag for pair in pairs for tag in pair), *single]
    text, moved = _without(answer, sorted({tag.markup for tag in used}), gap)
    mentions, unreadable = [], []
    for first, last in pairs:
        start, end = moved(first.at), moved(last.at)
        if text[start:end].strip() and (entity := first.entity or last.entity):
            mentions.append(Marked(entity, start, end))
        else:
            unreadable.append(answer[first.markup[0] : last.markup[1]])
    for tag in single:
        at = moved(tag.at)
        if tag.opens:
            word = _WORD.search(text, at)
        else:
            word = next(reversed(list(_WORD.finditer(text, max(0, at - 100), at))), None)
        if tag.entity and word:
            mentions.append(Marked(tag.entity, *word.span(), mended=True))
        else:
            unreadable.append(tag.name if tag.opens is None else answer[slice(*tag.markup)])
    return Unmarked(text, mentions, unreadable)


def _paired(tags: Iterator[_Tag]) -> tuple[list[tuple[_Tag, _Tag]], list[_Tag]]:
    """The tags that have a partner, and the others. Brackets that name no entity are text."""
    waiting: dict[str, list[_Tag]] = {}
    pairs, single = [], []
    for tag in tags:
        if tag.opens:
            waiting.setdefault(tag.name, []).append(tag)
        elif tag.opens is not None and waiting.get(tag.name):
            pairs.append((waiting[tag.name].pop(), tag))
        else:
            single.append(tag)
    single += (tag for opened in waiting.values() for tag in opened)
    return (
        [(first, last) for first, last in pairs if first.entity or last.entity or last.name != "["],
        [tag for tag in single if tag.entity or tag.name != "["],
    )


def _without(
    answer: str, markup: list[tuple[int, int]], gap: str
) -> tuple[str, Callable[[int], int]]:
    """The answer with `gap` for each range of markup, and a map from its offsets to the new."""
    pieces, ends, shifts = [], [0], [0]
    for start, end in markup:
        pieces.append(answer[ends[-1] : start])
        ends.append(end)
        shifts.append(shifts[-1] + end - start - len(gap))
    text = gap.join([*pieces, answer[ends[-1] :]])
    return text, lambda offset: offset - shifts[bisect_right(ends, offset) - 1]
