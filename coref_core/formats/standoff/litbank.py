"""LitBank's own tables: mentions by line and word of a text that is spaced out, and their links."""

import re
from collections.abc import Sequence

from coref_core.data.display import shortened
from coref_core.data.document import APPOSITION, COPULA, Document, Span
from coref_core.errors import FormatError
from coref_core.formats.base import NAME, TYPE, Format, Mark, Segmentation, TextFile
from coref_core.formats.standoff.brat_source import name_in
from coref_core.formats.standoff.relations import Tie
from coref_core.formats.standoff.token_tables import ReadOnlySource, TokenLine, annotated
from coref_core.formats.text import check_length, segmented

_PLACE = ("first line", "first word", "last line", "last word")
_COLUMNS = {
    "MENTION": ("id", *_PLACE, "text", TYPE, "form"),
    "COREF": ("id", "entity"),
    "COP": ("id", "target"),
    "APPOS": ("id", "target"),
}
_LINKS = {"COP": COPULA, "APPOS": APPOSITION}


def _recognises(lines: Sequence[str]) -> bool:
    return any(re.match(r"(MENTION|COREF|COP|APPOS)\tT\d|QUOTE\tQ\d", line) for line in lines[:5])


def _rows(file: TextFile) -> dict[str, list[TokenLine]]:
    found: dict[str, list[TokenLine]] = {kind: [] for kind in _COLUMNS}
    for number, line in enumerate(file.lines, 1):
        if not line.strip():
            continue
        kind, *cells = map(str.strip, line.strip().split("\t"))
        if kind in ("QUOTE", "ATTRIB"):
            cause = "this is LitBank's table of quotations. The mentions are in its folder coref."
            raise FormatError(file.name, number, cause)
        if kind not in _COLUMNS:
            cause = f"expected {', '.join(_COLUMNS)} and a tab, not “{shortened(kind)}”."
            raise FormatError(file.name, number, cause)
        if len(cells) != len(_COLUMNS[kind]):
            cause = f"after {kind} come {', '.join(_COLUMNS[kind])}, parted by tabs."
            raise FormatError(file.name, number, cause)
        found[kind].append(
            TokenLine(file.name, number, dict(zip(_COLUMNS[kind], cells, strict=True)))
        )
    return found


def _words(text: str) -> tuple[list[Span], list[int]]:
    """The characters of each word, and the number of words before each line and the end."""
    words: list[Span] = []
    lines = [0]
    for found in re.finditer(r"(\r\n?|\n)|\S+", text):
        if found[1]:
            lines.append(len(words))
        else:
            words.append(found.span())
    return words, [*lines, len(words)]


def _position(row: TokenLine, columns: Sequence[str], lines: Sequence[int]) -> int:
    line, word = map(row.number, columns)
    if line + 1 >= len(lines) or lines[line] + word >= lines[line + 1]:
        raise row.error(f"the text has no word {word} in line {line}, counting from 0.")
    return lines[line] + word


def _read(file: TextFile) -> list[Document]:
    table = _rows(file)
    if file.companion is None:
        cause = f"LitBank's tables need their text. Supply {file.stem}.txt together with this file."
        raise FormatError(file.name, None, cause)
    check_length(file, text := file.companion.text)
    words, lines = _words(text)
    document = segmented(file.stem, text, Segmentation(words, sorted({*lines} - {len(words)})))
    entities: dict[str, str] = {}
    for row in table["COREF"]:
        if entities.setdefault(row.cells["id"], row.cells["entity"]) != row.cells["entity"]:
            raise row.error(f"{row.cells['id']} is in {entities[row.cells['id']]} already.")
    marks = {}
    for row in table["MENTION"]:
        start, last = _position(row, _PLACE[:2], lines), _position(row, _PLACE[2:], lines)
        if (id := row.cells["id"]) in marks or last < start:
            raise row.error(
                f"{id} is used twice." if id in marks else f"{id} ends before it starts."
            )
        row.check_words("text", document.words[start : last + 1])
        values = {key: row.cells[key] for key in (TYPE, "form")}
        values[NAME] = name_in(entities.get(id, ""))
        attributes = tuple(pair for pair in values.items() if pair[1])
        marks[id] = Mark(entities.get(id, id), ((start, last + 1),), None, attributes)
    for row in (row for kind in ("COREF", *_LINKS) for row in table[kind]):
        for id in (row.cells["id"], row.cells.get("target", row.cells["id"])):
            if id not in marks:
                raise row.error(f"no mention has the id {shortened(id)}.")
    ties = [
        Tie(link, row.cells["id"], row.cells["target"])
        for kind, link in _LINKS.items()
        for row in table[kind]
    ]
    return annotated(file, document, ReadOnlySource("litbank", has_text=True), marks, ties)


FORMAT = Format(
    name="litbank",
    label="LitBank's tables",
    extensions=(".ann",),
    recognises=_recognises,
    read=_read,
    detection_order=-1,
)
