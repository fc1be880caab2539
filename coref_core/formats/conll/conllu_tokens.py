"""The text, tokens and trees in a CoNLL-U document's lines, which have been checked already."""

import re
from collections.abc import Iterator, Sequence
from sys import intern

from coref_core.data.document import Syntax, Token
from coref_core.formats.conll.rows import conllu_cells
from coref_core.tokenisation.spacing import speaker_or_none

_SPEAKER = re.compile(r"#\s*speaker\s*=\s*(.*\S)")
_NEWPAR = re.compile(r"#\s*newpar(\s|$)")


def lay_out(lines: Sequence[str]) -> tuple[str, tuple[Token, ...]]:
    """The text and its tokens, spaced as `SpaceAfter`, `newpar` and multiword tokens say.

    The words of a multiword token close up if they spell it, as in "don't". Else each is shown
    whole, as a mention may be any of them: "del" is "de el".
    """
    tokens: list[Token] = []
    pieces: list[str] = []
    rows: list[tuple[list[str], int, int, str | None]] = []
    length, gap, speaker = 0, "", None
    range_end, inner_gap, range_gap = 0, "", " "
    for place, line in enumerate([*lines, ""]):
        first = line.lstrip()[:1]
        if not first:
            tokens += _sentence(rows, len(tokens))
            rows, speaker, range_end = [], None, 0
            continue
        if first == "#":
            if found := _SPEAKER.match(line):
                speaker = speaker_or_none(found[1])
            elif (tokens or rows) and _NEWPAR.match(line):
                gap = "\n\n"
            continue
        cells = conllu_cells(line)
        id, word, misc = cells[0], cells[1], cells[9]
        gap_after = "" if "SpaceAfter=No" in misc and "SpaceAfter=No" in misc.split("|") else " "
        if "-" in id:
            range_end, range_gap = int(id.partition("-")[2]), gap_after
            inner_gap = "" if "".join(_words(lines, place + 1, range_end)) == word else " "
            continue
        if "." in id:
            rows.append((cells, length, length, speaker))
            continue
        start = length + len(gap)
        length = start + len(word)
        pieces += gap, word
        rows.append((cells, start, length, speaker))
        gap = gap_after
        if range_end and int(id) == range_end:
            gap = range_gap
        elif range_end and int(id) < range_end:
            gap = inner_gap
    return "".join(pieces), tuple(tokens)


def _words(lines: Sequence[str], start: int, last: int) -> Iterator[str]:
    """The forms from the line `start` up to the word numbered `last`."""
    for place in range(start, len(lines)):
        cells = conllu_cells(lines[place])
        if cells[0].isdecimal() and int(cells[0]) <= last:
            yield cells[1]
        elif "." not in cells[0] and not cells[0].startswith("#"):
            return


def _sentence(rows: list[tuple[list[str], int, int, str | None]], first: int) -> list[Token]:
    offsets = {row[0][0]: offset for offset, row in enumerate(rows, first)}
    tokens = []
    for (id, word, lemma, pos, tag, features, parent, relation, more, _), start, end, by in rows:
        if "." in id:
            links = tuple(link.partition(":")[::2] for link in more.split("|") if ":" in link)
            tokens.append(Token(word, start, end, speaker=by, empty=True, attachments=links))
        elif relation == "_":
            tokens.append(Token(word, start, end, speaker=by))
        else:
            # These few values would otherwise take a large share of a document's memory.
            pos, tag, features, relation = map(intern, (pos, tag, features, relation))
            syntax = Syntax(lemma, pos, tag, features, offsets.get(parent), relation)
            tokens.append(Token(word, start, end, speaker=by, syntax=syntax))
    return tokens
