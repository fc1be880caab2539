"""What the two formats with a token on each line share: their lines, kept as they were read."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

from coref_core.formats import limits
from coref_core.formats.base import TextFile


def stated_genre(lines: Sequence[str]) -> str:
    """The genre that a comment at the head of a document gives, if any."""
    found = (re.match(r"#\s*(?:meta::)?genre\s*=\s*(.*\S)", line) for line in lines[:60])
    return next((match[1] for match in found if match), "")


def check_length(file: TextFile, header: str) -> None:
    """Count the rows between headers without splitting the file, so that a refusal is quick."""
    text = file.text
    if file.stored is not None or file.line_feeds <= limits.TOKENS.most:
        return
    starts = [found.start() for found in re.finditer(header, text)]
    for start, end in pairwise([0, *starts, len(text)]):
        rows = text.count("\n", start, end)
        if rows > limits.TOKENS.most:
            rows -= sum(text.count(other, start, end) for other in ("\n\n", "\n\r\n", "\n#"))
            limits.TOKENS.check(rows, file.name, text.count("\n", 0, start) + 1)


def conllu_cells(line: str) -> list[str]:
    line = line.strip(" \t")
    return line.split("\t") if line.count("\t") >= 9 else re.split(r"[ \t]+", line, maxsplit=9)


def joined(lines: Sequence[str], ends: Sequence[str] | None) -> str:
    """Join lines with the line ends that the file had, or else with LF."""
    if ends is None:
        return "\n".join(lines) + "\n"
    return "".join(chain.from_iterable(zip(lines, ends, strict=True)))


def with_last_cell(row: str, old: str, new: str) -> str:
    """Whatever white space parts and follows the cells stays."""
    if not old:
        return row + new if row.rstrip(" ").endswith("\t") else f"{row}\t{new}"
    before, _, after = row.rpartition(old)
    return before + new + after
