"""The layers, rows and text of a WebAnno TSV 3 file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from coref_core.data.display import shortened
from coref_core.errors import FormatError
from coref_core.formats.base import TextFile
from coref_core.formats.conll.rows import check_length
from coref_core.formats.standoff.offsets import Ruler, utf16_length

GAP = "#Sentence.after="
"""Our own line for the white space after a sentence, which INCEpTION refuses in `#Text=`."""

_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ROW = re.compile(r"(\d{1,9}-\d{1,9})(\.\d{1,9})?[ \t]+(\d{1,10})-(\d{1,10})(?:[ \t](.*)|$)")
_LETTERS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_ESCAPES = {character: f"\\{letter}" for letter, character in _LETTERS.items()}
_LONGEST_GAP = 1000


class Layer(NamedTuple):
    """A layer as the file's header declares it.

    `kind` is SP, CH or RL. `columns` gives each feature's place among a row's cells.
    """

    kind: str
    type: str
    columns: dict[str, int]

    @property
    def name(self) -> str:
        return self.type.rpartition(".")[2]

    @property
    def base(self) -> str:
        """The type of the spans that a relation layer links."""
        return next((name[3:] for name in self.columns if name.startswith("BT_")), "")


@dataclass
class TokenRow:
    """A token, or a piece of one. `begin` is the file's offset; `start` and `end` are indexes."""

    line: int
    id: str
    begin: int
    start: int
    end: int
    cells: list[str]

    @property
    def is_piece(self) -> bool:
        return "." in self.id


@dataclass
class Table:
    """A file's layers, rows and text, with the offsets at which its sentences start."""

    layers: list[Layer] = field(default_factory=list)
    rows: list[TokenRow] = field(default_factory=list)
    text: str = ""
    sentences: list[int] = field(default_factory=list)

    @property
    def width(self) -> int:
        return sum(len(layer.columns) for layer in self.layers)

    def layer(self, type: str) -> Layer | None:
        return next((layer for layer in self.layers if layer.type == type), None)

    def over(self, layer: Layer) -> list[Layer]:
        """The relation layers that link a layer's spans."""
        return [other for other in self.layers if other.base == layer.type]


def unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda found: _LETTERS.get(found[1], found[1]), value)


def escaped(value: str, reserved: str = r"[\\\[\]|_;*\t\n\r\f]|->") -> str:
    return re.sub(reserved, lambda found: _ESCAPES.get(found[0], f"\\{found[0]}"), value)


def stacked(cell: str) -> list[str]:
    return [] if cell in ("_", "") else re.findall(r"(?:\\.|[^|\\])++", cell)


def numbered(value: str) -> tuple[str, str]:
    """`person[3]` is ("person", "3"). The number is "" where there is none."""
    found = re.search(r"\[(\d+(?:_\d+)?)\]$", value[-40:])
    return (value[: -len(found[0])], found[1]) if found else (value, "")


def filler(length: int) -> str:
    """White space for a gap between sentences, of which the file gives only the length."""
    return " " if length == 1 else "\n" * min(length, _LONGEST_GAP)


def parsed(file: TextFile) -> Table:
    check_length(file, "#FORMAT=")
    pieces: list[str] = []
    table, length, reached = Table(), 0, 0
    for sentence, after, rows in _sentences(file, table):
        first = rows[0][1]
        if sentence is None:
            sentence = _sentence_from_words(rows)
        gap = filler(first.begin - reached if first.begin >= reached else 1)
        length += len(gap)
        _place(file, sentence, rows, length)
        sentence += after
        table.sentences.append(length)
        table.rows += (row for _, row in rows)
        pieces += gap, sentence
        length, reached = length + len(sentence), first.begin + utf16_length(sentence)
    table.text = "".join(pieces)
    return table


def _sentences(
    file: TextFile, table: Table
) -> Iterator[tuple[str | None, str, list[tuple[str, TokenRow]]]]:
    """Each sentence's text, any white space stated to follow it, and its rows with their words."""
    texts: list[str] = []
    rows: list[tuple[str, TokenRow]] = []
    width, ids, after = 0, set(), ""
    for number, line in enumerate(file.lines, 1):
        if not line.strip():
            continue
        if not line.startswith("#"):
            word, row = _row(file, number, line, width)
            if row.id in ids:
                raise FormatError(file.name, number, f"the id {row.id} is used twice.")
            ids.add(row.id)
            if rows and not row.is_piece and row.id.split("-")[0] != rows[0][1].id.split("-")[0]:
                yield "\n".join(texts) or None, after, rows
                texts, rows, after = [], [], ""
            rows.append((word, row))
        elif line.startswith(("#Text=", GAP)):
            if rows:
                yield "\n".join(texts) or None, after, rows
                texts, rows, after = [], [], ""
            if line.startswith(GAP):
                after = unescaped(line.removeprefix(GAP).strip()[1:-1])
            else:
                texts.append(unescaped(line.removeprefix("#Text=")))
        elif line.startswith("#FORMAT=") and not line.startswith("#FORMAT=WebAnno TSV 3"):
            raise FormatError(file.name, number, "only version 3 of WebAnno TSV is read.")
        elif found := _LAYER.match(line):
            if rows or table.rows:
                raise FormatError(file.name, number, "a layer is declared after the first token.")
            name, *features = found[2].strip().split("|")
            features = list(dict.fromkeys(filter(None, features))) or [""]
            table.layers.append(
                Layer(found[1], name, {f: at for at, f in enumerate(features, width)})
            )
            width = table.width
    if rows:
        yield "\n".join(texts) or None, after, rows


def _row(file: TextFile, number: int, line: str, width: int) -> tuple[str, TokenRow]:
    found = _ROW.match(line)
    if not found or int(found[3]) > int(found[4]):
        cause = f"expected a row that starts as in “1-1 0-3 Ann”, not “{shortened(line, 60)}”."
        raise FormatError(file.name, number, cause)
    begin, size, rest = int(found[3]), int(found[4]) - int(found[3]), found[5] or ""
    word, *cells = (
        rest.rstrip("\t ").split("\t")
        if "\t" in line
        else ([""] if not size else []) + rest.split() or [""]
    )
    if len(cells) < width or any(cells[width:]):
        cause = (
            f"the header declares {width} columns after the word, and this row has {len(cells)}."
        )
        raise FormatError(
            file.name, number, cause + (" Columns are parted by tabs." if "\t" not in line else "")
        )
    row = TokenRow(
        number, found[1] + (found[2] or ""), begin, 0, size, [c.strip(" ") for c in cells[:width]]
    )
    return word, row


def _sentence_from_words(rows: list[tuple[str, TokenRow]]) -> str:
    pieces: list[str] = []
    reached = rows[0][1].begin
    for word, row in rows:
        if not row.is_piece:
            pieces += " " * min(row.begin - reached, _LONGEST_GAP), unescaped(word)
            reached = row.begin + row.end
    return "".join(pieces)


def _place(file: TextFile, sentence: str, rows: list[tuple[str, TokenRow]], shift: int) -> None:
    """Turn each row's offset and size into indexes. Scripts often get offsets wrong; words help."""
    ruler, first, reached = Ruler(sentence), rows[0][1].begin, 0
    for word, row in rows:
        start, end = (ruler.index(row.begin - first + size) for size in (0, row.end))
        floor = 0 if row.is_piece else reached
        if not floor <= start <= end <= len(sentence) or (
            word and sentence[start:end].strip() not in (word.strip(), unescaped(word).strip())
        ):
            spelling = word if word in sentence else unescaped(word)
            start = sentence.find(spelling, reached - len(spelling) * row.is_piece)
            end = start + len(spelling)
            if start < 0:
                cause = f"“{shortened(word)}” is not in its sentence's #Text at offset {row.begin}."
                raise FormatError(file.name, row.line, cause)
        row.start, row.end, reached = shift + start, shift + end, reached if row.is_piece else end
