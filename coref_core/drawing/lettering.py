"""How much room words take in a figure, which is laid out with no font at hand."""

import unicodedata
from functools import lru_cache

FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"

# In hundredths of an em. The three fonts have the same widths.
_BY_WIDTH = {
    22: "'ijl‘’",
    28: " !,./:;I[\\]ft|·",
    36: '()-`r{}“”"',
    50: "*^Jcksvxyz",
    56: "#$0123456789?L_abdeghnopqu–",
    61: "+<=>~≠FTZ",
    67: "&ABEKPSVXY",
    72: "CDHNRUw",
    78: "GOQ",
    84: "Mm",
    102: "%W@…—→",
}
_WIDTHS = {character: width for width, group in _BY_WIDTH.items() for character in group}


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    """A character's width in ems. It is generous for one that another font will draw."""
    base = unicodedata.normalize("NFD", character)[0]
    if base in _WIDTHS:
        return _WIDTHS[base] / 100
    category = unicodedata.category(character)
    if category in ("Mn", "Cf"):
        return 0
    if category == "So":
        return 1.3
    is_wide = unicodedata.east_asian_width(character) in "WF"
    return 1.05 if is_wide or category != "Ll" else 0.75


def width_of(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


def fitted(text: str, size: float, width: float) -> str:
    """The text on one line, cut short with an ellipsis if it is wider than `width`."""
    text = " ".join(text.split())
    if width_of(text, size) <= width:
        return text
    kept = text[: _characters_within(text, size, width - size)]
    whole_words = text[: len(kept) + 1].rpartition(" ")[0]
    return f"{(whole_words if len(whole_words) > 0.6 * len(kept) else kept).rstrip(' ,;:')}…"


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Lines no wider than `width`, broken at spaces where there are any."""
    lines, rest = [], " ".join(text.split())
    while rest:
        end = max(1, _characters_within(rest, size, width))
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def two_lines(text: str, size: float, width: float) -> tuple[str, ...]:
    """The text on one line or two. The second is cut short if there is more."""
    first, *rest = wrapped(text, size, width) or [""]
    return (first, fitted(" ".join(rest), size, width)) if rest else (first,)


def _characters_within(text: str, size: float, width: float) -> int:
    for count, character in enumerate(text):
        width -= size * _ems(character)
        if width < 0:
            return count
    return len(text)
