"""Signs that a file of no known format is a table or markup, and so is not plain text."""

import re
from collections import Counter
from collections.abc import Sequence

from coref_core.data.display import shortened
from coref_core.formats.reading import remedy

_SEPARATORS = (r"\t", r",(?! )", r";(?! )", r"\|", r" {2,}")
_MOST_WORDS_A_CELL = 3
_MARKUP = {
    "XML or HTML tags": r"<\?xml|</(?!(?:[biu]|em|strong|mark|su[bp])>)[A-Za-z][\w:.-]{0,40}>",
    "JSON": r'\A\s*\[\s*[\["]|\{\s*["\']\w{1,40}["\']\s*:',
    "tags of entities": r"\[e\d+\]",
    "bracketed mentions": r"\[[^\[\]\n]{1,80}\](?:_\{?\w|\(#\w|\d)|\{[^{}\s]{1,40} [^{}\n]{1,80}\}"
    r"|\[[^\[\]\n]{1,80}\| ?\w{1,10}\]",
}


def columns_in(lines: Sequence[str]) -> list[str]:
    """The first row's cells, if nearly all lines have the same number of short cells."""
    lines = [line.strip() for line in lines if not line.startswith("#")]
    is_numbered = all(re.match(r"\d+ ", line) for line in lines[1:])
    separators = (*_SEPARATORS, " ") if is_numbered else _SEPARATORS
    for separator in separators if len(lines) > 2 else ():
        rows = [re.split(separator, line) for line in lines]
        ((width, count),) = Counter(map(len, rows)).most_common(1)
        words = sum(len(cell.split()) for row in rows for cell in row)
        is_even = count >= 0.8 * len(rows) and width > (1 if separator == r"\t" else 2)
        if is_even and words <= _MOST_WORDS_A_CELL * width * len(rows):
            return next(row for row in rows if len(row) == width)
    return []


def table_advice(columns: Sequence[str]) -> str:
    advice = (
        "CoNLL needs a column of brackets, and a table of mentions the columns entity, start "
        f"and end. {remedy('conll', 'csv', 'text')}"
    )
    if not columns:
        return advice
    return f"It is a table whose first row is “{shortened(', '.join(columns), 120)}”. {advice}"


def markup_in(lines: Sequence[str]) -> str:
    """What the lines hold beside prose, and what to do about it. Empty if they hold nothing."""
    if columns := columns_in(lines):
        return table_advice(columns)
    text = "\n".join(lines)
    for what, pattern in _MARKUP.items():
        if found := re.search(pattern, text):
            sample = shortened(" ".join(text[found.start() :][:200].split()), 40)
            cause = f"It seems to hold {what}, as in “{sample}”, which are now among its words."
            return f"{cause} {remedy('FORMAT', 'text')}"
    return ""
