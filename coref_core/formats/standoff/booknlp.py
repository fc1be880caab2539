"""BookNLP's output: an .entities table over a .tokens table, and the speakers in .quotes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath

from coref_core.data.document import Document, Span
from coref_core.data.prose import with_line_feeds
from coref_core.errors import FormatError
from coref_core.formats import limits
from coref_core.formats.base import TYPE, Format, Mark, Segmentation, TextFile
from coref_core.formats.standoff.token_tables import (
    ReadOnlySource,
    TokenLine,
    annotated,
    part,
    rows,
)
from coref_core.formats.text import segmented

_ENTITIES = ("COREF", "start_token", "end_token")
_TOKENS = ("paragraph_ID", "sentence_ID", "token_ID_within_document", "word", "byte_onset")
_QUOTES = ("quote_start", "quote_end", "char_id")


def _has(columns: Sequence[str], line: str) -> bool:
    return all(column in line for column in columns)


def _recognises(lines: Sequence[str]) -> bool:
    # Another program's table may have such columns too, but not in BookNLP's order.
    headers = ("COREF\tstart_token\tend_token\tprop", "paragraph_ID\tsentence_ID", "quote_start\t")
    return bool(lines) and lines[0].startswith(headers)


def _beside(file: TextFile, role: str) -> TextFile:
    return part(file, role, f"{file.name.removesuffix(PurePath(file.name).suffix)}.{role}")


def _read(file: TextFile) -> list[Document]:
    if "tokens" not in file.parts:
        cause = f"BookNLP's mentions count its tokens. Supply {file.stem}.tokens"
        if _has(_TOKENS, file.lines[0]) or _has(_QUOTES, file.lines[0]):
            cause = f"this is a part of BookNLP's output. Supply {file.stem}.entities"
        raise FormatError(file.name, 1, f"{cause} together with this file.")
    warnings: list[str] = []
    text, segmentation = _tokens(file, warnings)
    words = [text[start:end] for start, end in segmentation.tokens]
    marks = {}
    for row in rows(file, _ENTITIES):
        start, end = _span(row, "start_token", "end_token", len(words))
        row.check_words("text", words[start:end])
        values = (TYPE, row.cells.get("cat", "")), ("form", row.cells.get("prop", ""))
        # BookNLP gives -1 to a mention that it has not resolved.
        entity = f"alone{row.line}" if row.cells["COREF"] == "-1" else str(row.number("COREF"))
        marks[str(row.line)] = Mark(entity, ((start, end),), None, (*(v for v in values if v[1]),))
    document = segmented(file.stem, text, segmentation)
    if "quotes" in file.parts:
        names = _names(list(marks.values()), words)
        document = _with_speakers(document, _beside(file, "quotes"), names)
    source = ReadOnlySource("booknlp", has_text=True)
    return annotated(file, document, source, marks, warnings=warnings)


def _span(row: TokenLine, first: str, last: str, tokens: int) -> Span:
    start, end = row.number(first), row.number(last)
    if not start <= end < tokens:
        raise row.error(f"{start} to {end} is not a span of the {tokens:,} tokens.")
    return start, end + 1


def _tokens(file: TextFile, warnings: list[str]) -> tuple[str, Segmentation]:
    """The book's own text if it is there, or else one that is spaced as the offsets say."""
    table = _beside(file, "tokens")
    file.check(limits.TOKENS, table.line_feeds - 1)
    pieces: list[str] = []
    given: list[Span] = []
    ranges: list[Span] = []
    sentences, length, before = [], 0, None
    for row in rows(table, _TOKENS):
        # Despite its name, the onset counts characters.
        word, onset = row.cells["word"], row.number("byte_onset")
        if row.number("token_ID_within_document") != len(ranges) or not word:
            raise row.error(f"expected the word of token {len(ranges)}.")
        place = row.cells["paragraph_ID"], row.cells["sentence_ID"]
        gap = (
            ""
            if not before
            else "\n\n"
            if place[0] != before[0]
            else (" " if onset != given[-1][1] else "")
        )
        if place != before:
            sentences.append(len(ranges))
        pieces += gap, word
        given.append((onset, onset + len(word)))
        ranges.append((length + len(gap), length := length + len(gap) + len(word)))
        before = place
    if "txt" in file.parts:
        with suppress(FormatError):
            text = with_line_feeds(_beside(file, "txt").text)
            in_order = all(a[1] <= b[0] for a, b in pairwise(given))
            if in_order and [text[start:end] for start, end in given] == pieces[1::2]:
                return text, Segmentation(given, sentences)
        warnings.append(f"{file.name}: {file.stem}.txt does not fit the tokens, and was not read.")
    return "".join(pieces), Segmentation(ranges, sentences)


def _names(marks: Sequence[Mark], words: Sequence[str]) -> dict[str, str]:
    """Each entity's most frequent name, or else phrase, with its number if another has the same."""
    counts: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    for mark in marks:
        rank = {"PROP": 2, "NOM": 1}.get(dict(mark.attributes).get("form", ""), 0)
        counts[mark.entity][rank, " ".join(words[slice(*mark.spans[0])])] += 1
    names = {
        id: max(tally, key=lambda key: (key[0], tally[key]))[1] for id, tally in counts.items()
    }
    bearers = Counter(name.casefold() for name in names.values())
    return {id: n if bearers[n.casefold()] == 1 else f"{n} ({id})" for id, n in names.items()}


def _with_speakers(document: Document, quotes: TextFile, names: dict[str, str]) -> Document:
    tokens, reached = list(document.tokens), 0
    found = [(_span(row, *_QUOTES[:2], len(tokens)), row) for row in rows(quotes, _QUOTES)]
    for (start, end), row in sorted(found, key=lambda quote: quote[0]):
        if row.cells["char_id"] not in ("None", "", "-1"):
            id = str(row.number("char_id"))
            for at in range(max(start, reached), end):
                tokens[at] = replace(tokens[at], speaker=names.get(id, id))
            reached = max(reached, end)
    return replace(document, tokens=tuple(tokens))


FORMAT = Format(
    name="booknlp",
    label="BookNLP",
    extensions=(".entities",),
    recognises=_recognises,
    claims=lambda file: "tokens" in file.parts,
    read=_read,
    detection_order=-1,
)
