"""A WebAnno table that is being edited: its lines, rows and columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import count
from typing import Self

from coref_core.data.document import Document, Span
from coref_core.formats.base import TextFile, newline_of
from coref_core.formats.standoff.offsets import Ruler, utf16_length
from coref_core.formats.standoff.spans import sentences_of
from coref_core.formats.standoff.webanno_table import (
    GAP,
    Layer,
    Table,
    TokenRow,
    escaped,
    filler,
    parsed,
)

_KINDS = "SP", "CH", "RL"  # In the order of their columns.
_HEADERS, _SENTENCE = tuple(f"#T_{kind}=" for kind in _KINDS), ("#Text=", "#Sentence.")
_IN_TEXT, _IN_GAP = r"[\\\t\r\f]", r"[\\\t\r\f\n]"

Cells = dict[tuple[str, int], list[str]]
"""The stacked values for each row id and column."""


class Sheet:
    """A table that is being edited, and its lines. Only rows that change are written anew."""

    def __init__(self, lines: list[str], table: Table, newline: str = "\n") -> None:
        self.table, self._lines, self._newline = table, lines, newline
        self._tokens = [row for row in table.rows if not row.is_piece] or table.rows
        self._pieces = {(row.start, row.end): row for row in table.rows if row.is_piece}
        self._ids = {row.id for row in table.rows}
        self._last_rows = {row.id.partition(".")[0]: row for row in table.rows}  # Of each token.
        self._changed: set[str] = set()

    @classmethod
    def of_file(cls, content: str) -> Self:
        file = TextFile("", content, stored={})
        return cls(list(file.lines), parsed(file), newline_of(content))

    @classmethod
    def of_document(
        cls,
        document: Document,
        warnings: list[str],
        header: Sequence[str] = ("#FORMAT=WebAnno TSV 3.3",),
    ) -> Self:
        text, ruler, sentences = document.text, Ruler(document.text), sentences_of(document)
        lines, table = [*header, ""], Table(text=text)
        starts = [*(words[0][0] for words in sentences), len(text)]
        if sentences and (lead := text[: starts[0]]) != filler(len(lead)):
            kind = "markup" if lead.strip() else "space"
            warnings.append(f"{document.id}: only the length of the text's opening {kind} is kept.")
        for sentence, words in enumerate(sentences, 1):
            start, end, following = words[0][0], words[-1][1], starts[sentence]
            lines.append("")
            # A gap that a reader could not guess from its length is spelled out.
            gap = text[end:following]
            if gap != ("" if sentence == len(sentences) else filler(len(gap))):
                lines.append(f'{GAP}"{escaped(gap, _IN_GAP)}"')
            lines += (f"#Text={line}" for line in escaped(text[start:end], _IN_TEXT).split("\n"))
            for number, word in enumerate(words, 1):
                lines.append("")
                id, begin = f"{sentence}-{number}", ruler.offset(word[0])
                table.rows.append(TokenRow(len(lines), id, begin, *word, []))
        sheet = cls([*lines, ""], table)
        sheet._changed |= sheet._ids
        return sheet

    def text(self) -> str:
        written: dict[int, list[str]] = {}
        for row in self.table.rows:
            word = self.table.text[row.start : row.end]
            cells = [row.id, f"{row.begin}-{row.begin + utf16_length(word)}", escaped(word)]
            old = self._lines[row.line - 1]
            new = "\t".join(cells + row.cells) + ("\t" if not old or old.endswith("\t") else "")
            written.setdefault(row.line, []).append(new if row.id in self._changed else old)
        lines = (written.get(number, [line]) for number, line in enumerate(self._lines, 1))
        return self._newline.join(line for group in lines for line in group)

    def put(self, row: TokenRow, column: int, cells: Cells) -> None:
        cell = "|".join(cells.get((row.id, column), "_"))
        if cell != row.cells[column]:
            row.cells[column] = cell
            self._changed.add(row.id)

    def rows_at(self, extent: Span) -> list[TokenRow]:
        """The tokens under a mention. Where it covers part of one, that part gets a row."""
        start, end = extent
        first = bisect_right(self._tokens, start, key=lambda row: row.end)
        last = bisect_left(self._tokens, end, key=lambda row: row.start)
        if first >= last:  # A mention of no length goes with the token that it touches.
            before, after = self._tokens[max(last - 1, 0)], self._tokens[last : last + 1]
            opens = bool(after) and before.end < start == after[0].start
            return [self._piece(after[0] if opens else before, start, end)]
        return [
            row
            if start <= row.start and row.end <= end
            else self._piece(row, max(start, row.start), min(end, row.end))
            for row in self._tokens[first:last]
        ]

    def _piece(self, token: TokenRow, start: int, end: int) -> TokenRow:
        if (start, end) not in self._pieces:
            id = next(id for n in count(1) if (id := f"{token.id}.{n}") not in self._ids)
            line = self._last_rows[token.id.partition(".")[0]].line
            begin = token.begin + utf16_length(self.table.text[token.start : start])
            self._pieces[start, end] = TokenRow(
                line, id, begin, start, end, ["_"] * len(token.cells)
            )
            self.table.rows.append(self._pieces[start, end])
            self._ids.add(id)
            self._changed.add(id)
        return self._pieces[start, end]

    def declare(self, kind: str, type: str, features: Sequence[str]) -> Layer:
        """Add a layer, or features to the layer of that type. Their cells are empty."""
        layers, opening = self.table.layers, self._opening()
        headers = [at for at, line in enumerate(opening) if line.startswith(_HEADERS)]
        if old := self.table.layer(type):
            place = layers.index(old)
            names = [*filter(None, old.columns), *features]
            column = max(old.columns.values()) + 1
        else:
            earlier = (
                at for at, k in enumerate(layers) if _KINDS.index(k.kind) <= _KINDS.index(kind)
            )
            place, names = max(earlier, default=-1) + 1, list(features)
            column = sum(len(layer.columns) for layer in layers[:place])
        header = f"#T_{kind}={'|'.join([type, *names])}"
        if old:
            self._lines[headers[place]] = header
        else:
            first = next((at for at, line in enumerate(opening) if line.startswith("#FORMAT=")), -1)
            line = (headers[place - 1] if place else first) + 1
            self._lines.insert(line, header)
            for row in self.table.rows:
                row.line += row.line > line
        added = len(names) - len(old.columns if old else ())
        for row in self.table.rows:
            row.cells[column:column] = "_" * added
        self._changed |= self._ids if added else set()
        layers[place : place + bool(old)] = [Layer(kind, type, dict.fromkeys(names, 0))]
        numbers = count()
        layers[:] = (k._replace(columns={f: next(numbers) for f in k.columns}) for k in layers)
        return layers[place]

    def resegmented(self, document: Document, warnings: list[str]) -> "Sheet":
        """A sheet with this header and the document's tokens, whose cells are empty."""
        opening = self._opening()
        end = next(
            (at for at, line in enumerate(opening) if line.startswith(_SENTENCE)), len(opening)
        )
        header = [*filter(str.strip, opening[:end])]
        if any(k.startswith("#") and not k.startswith(("#Text=", GAP)) for k in self._lines[end:]):
            warnings.append(f"{document.id}: the sentences' ids and comments are left out.")
        sheet = self.of_document(document, warnings, header)
        sheet.table.layers, sheet._newline = self.table.layers, self._newline
        for row in sheet.table.rows:
            row.cells = ["_"] * self.table.width
        return sheet

    def _opening(self) -> list[str]:
        return self._lines[: self.table.rows[0].line - 1] if self.table.rows else self._lines
