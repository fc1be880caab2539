"""A language's quotation marks, as the English ones that they stand for in one text."""

from collections.abc import Sequence

from coref_core.lang.declaration import Language

_SINGLE, _DOUBLE = ("‘", "’", "'"), ("“", "”", '"')
_SINGLE_OPENERS = "‚‘‹›'『"


def as_english_marks(words: Sequence[str], language: Language) -> dict[str, str]:
    """The English mark for each of a text's own.

    A mark may open in one style and close in another, as « does. The text's first use decides.
    """
    declared = set("".join(language.quotation_marks))
    meanings: dict[str, str] = {}
    present = dict.fromkeys(word for word in words if word in declared)
    for mark in present:
        closers = [pair[1] for pair in language.quotation_marks if pair[0] == mark]
        if mark in meanings or not closers:
            continue
        opening, closing, straight = _SINGLE if mark in _SINGLE_OPENERS else _DOUBLE
        partners = [c for c in closers if c != mark and c in present and c not in meanings]
        meanings[mark] = straight if mark in closers and not partners else opening
        meanings |= dict.fromkeys(partners[:1], closing)
    return meanings
