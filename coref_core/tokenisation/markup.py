"""Finding the Markdown in a text, which people also type in e-mails, chats and plain files.

A Markdown parser would not do: it has no offsets within a line, and takes indented prose for code.
"""

import re

from coref_core.data.document import Span

_ADDRESS = r"\((?:[^\s()]|\([^\s()]{0,200}\)){1,2000}(?: \"[^\"\n]{0,200}\")?\)"
# In each pattern, the groups are the markup. Each sees the markup of those before it as blanked.
_PATTERNS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"\A(--- ?\n(?:[\w-]+:.*\n(?:[ \t].+\n|- .+\n){0,50}){1,50}---) ?$",  # Front matter.
        r"^([ \t]*>(?:[ \t]?>)*(?:[ \t]|$)|>+(?=[^\W\d]|[\"“‘'*]))",  # Quoted lines.
        r"^[ \t\0]*(```[\w+-]*|={3,}|-{3,}|_{3,}|\*{3,})[ \t]*$",  # Fences and rules.
        r"^[ \t\0]*(#{1,6}[ \t]+)(?=\S)",
        r"^[ \t\0]*([*+•][ \t]+)(?!\* |\*$|\s)",  # A dash may open speech, so it is no bullet.
        r"^(\|[ \t:]*-[ \t:|-]*)$",  # The rule under a table's head.
        r"^(\[[^\]\n^]{1,100}\]: +(?:https?://|[./#])\S+.*)",
        r"(<!--[^<>]{0,2000}-->|</?(?:b|i|u|em|strong|mark|sub|sup)>)",
        rf"(!\[[^\[\]\n]{{0,300}}\]{_ADDRESS})",
        # An address has a dot, a slash or a word after #. "[Ann](1)" and "[Ann](#1)" mark mentions.
        rf"(\[)[^\[\]]{{1,300}}(\](?=\((?:[^\s()]{{0,200}}[./]|#[a-z]{{2}})){_ADDRESS})",
        *(
            rf"({mark}(?<![^\W_].)(?<!{mark}.){mark}{{{count - 1}}})(?![\s{mark}])"
            rf"(?:[^\n{mark}]|(?={mark})(?<=[^\W_])_(?=[^\W_])|\n(?![ \t\0]*\n)){{1,1000}}?"
            rf"(?<![\s{mark}])({mark}{{{count}}})(?![^\W_]|{mark})"
            for mark, counts in ((r"\*", (3, 1, 2)), ("_", (3, 1, 2)), ("~", (2,)))
            for count in counts
        ),
        r"(`)(?<![\w`].)[^\s`'][^\n`']{0,200}(`)(?![\w`])",  # Old texts open quotations with `.
    )
]


def markup_ranges(text: str) -> list[Span]:
    """Where a text's markup lies, in reading order."""
    ranges: list[Span] = []

    def blanked(found: re.Match[str]) -> str:
        characters = list(found[0])
        for group in range(1, found.re.groups + 1):
            start, end = found.span(group)
            ranges.append((start, end))
            characters[start - found.start() : end - found.start()] = "\0" * (end - start)
        return "".join(characters)

    text = text.replace("\r\n", " \n").replace("\r", "\n")
    for pattern in _PATTERNS:
        text = pattern.sub(blanked, text)
    return sorted(ranges)
