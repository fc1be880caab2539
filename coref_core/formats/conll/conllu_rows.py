"""The word lines of a CoNLL-U sentence whose tokens have changed, made from the file's."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from coref_core.data.document import Syntax
from coref_core.data.segmentation import Piece, main_origin, mended, places_of
from coref_core.formats.conll.conllu_source import ConlluSource
from coref_core.formats.conll.rows import conllu_cells

_FORM, _HEAD, _RELATION, _DEPS, _MISC = 1, 6, 7, 8, 9
_GLUED = "SpaceAfter=No"
_SPACING = ("SpaceAfter=", "SpacesAfter=")


class Sentence(NamedTuple):
    """Lines, and each token's place among them. `text` is None if it is still the file's."""

    lines: list[str]
    rows: list[int]
    text: str | None


class _Range(NamedTuple):
    """A multiword token: its last word among the file's tokens, and its cells."""

    last: int
    cells: list[str]


class RowWriter:
    """Numbers a sentence's tokens, and makes HEAD, DEPS, ranges and spacing follow."""

    def __init__(
        self, source: ConlluSource, pieces: Sequence[Piece], starts: Sequence[int]
    ) -> None:
        self._source, self._pieces, self._places = source, pieces, places_of(pieces)
        self._cells = [conllu_cells(source.lines[row]) for row in source.rows]
        self._named: list[Mapping[str, int]] = []  # For each token, its sentence's ids.
        self._ranges: dict[int, _Range] = {}
        self._extents = set()
        for start, end in pairwise([*source.starts, len(source.rows)]):
            ids = {self._cells[at][0]: at for at in range(start, end)}
            self._named += [ids] * (end - start)
            words = [token for token in source.tokens[start:end] if not token.empty]
            self._extents.add((words[0].start, words[-1].end) if words else None)
            for line in source.lines[
                source.rows[start - 1] + 1 if start else 0 : source.rows[end - 1]
            ]:
                first, dash, last = (line.split(None, 1) or [""])[0].partition("-")
                if dash and first in ids and last in ids:
                    self._ranges[ids[first]] = _Range(ids[last], conllu_cells(line))
        self._closing = {row.last: row.cells for row in self._ranges.values()}
        # Not the tokens' syntax, which a word without a relation lacks though it may have a head.
        self._read = [
            Syntax(cells[2], cells[3], cells[4], cells[5], ids.get(cells[_HEAD]), cells[_RELATION])
            if cells[_HEAD].isdecimal() and "." not in cells[0]
            else None
            for cells, ids in zip(self._cells, self._named, strict=True)
        ]
        self._trees = mended(self._read, pieces, starts)

    def sentence(self, start: int, end: int, paragraphs: Collection[int]) -> Sentence:
        """A sentence's rows. `paragraphs` are the tokens within it at which one starts."""
        ids = dict(self._numbered(start, end))
        origins = {origin for at in ids for origin in self._pieces[at].origins}
        is_enhanced = any(self._cells[o][_DEPS] != "_" and self._read[o] for o in origins)
        ranges = self._kept_ranges(origins, ids)
        lines, rows, text, covered = [], [], "", -1
        for at, id in ids.items():
            cells = self._row(at, ids, is_enhanced, at in paragraphs)
            last, surface = ranges.get(at, (at, cells))
            if last == at and at in ranges:  # Its words were joined.
                cells[_FORM], surface = surface[_FORM], cells
            elif at in ranges:
                lines.append("\t".join([f"{id}-{ids[last]}", *surface[1:]]))
            if at <= covered or last > at:  # The range has the spacing.
                cells[_MISC] = "|".join(i for i in cells[_MISC].split("|") if i != _GLUED) or "_"
            if at > covered and "." not in id:
                text += surface[_FORM] + (" " if _GLUED not in surface[_MISC].split("|") else "")
                covered = last
            rows.append(len(lines))
            lines.append("\t".join(cells))
        words = [self._pieces[at].token for at in ids if not self._pieces[at].token.empty]
        is_same = ((words[0].start, words[-1].end) if words else None) in self._extents and len(
            ranges
        ) == len(origins & self._ranges.keys())
        return Sentence(lines, rows, None if is_same else text.rstrip())

    def _numbered(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        word = zero = 0
        for at in range(start, end):
            is_zero = self._pieces[at].token.empty
            word, zero = (word, zero + 1) if is_zero else (word + 1, 0)
            yield at, f"{word}.{zero}" if is_zero else str(word)

    def _kept_ranges(self, origins: set[int], ids: Mapping[int, str]) -> dict[int, _Range]:
        """The multiword tokens whose outer edges still are edges, by the sentence's own tokens."""
        tokens = self._source.tokens
        words = {at: self._pieces[at].token for at in ids if not self._pieces[at].token.empty}
        starts = {token.start: at for at, token in words.items()}
        ends = {token.end: at for at, token in words.items()}
        return {
            starts[tokens[first].start]: _Range(ends[tokens[multiword.last].end], multiword.cells)
            for first in origins
            if (multiword := self._ranges.get(first))
            and tokens[first].start in starts
            and tokens[multiword.last].end in ends
        }

    def _row(
        self, at: int, ids: Mapping[int, str], is_enhanced: bool, is_new_paragraph: bool
    ) -> list[str]:
        token, tree = self._pieces[at].token, self._trees[at]
        main = main_origin(self._read, self._pieces, self._places, at)
        cells = ["_"] * 10 if main is None else list(self._cells[main])
        cells[:2] = ids[at], token.text
        if tree:
            cells[2:6] = tree.lemma, tree.pos, tree.tag, tree.features
            cells[_HEAD] = "0" if tree.parent is None else ids[tree.parent]
            if main is None or cells[_RELATION] != "_":
                cells[_RELATION] = tree.relation
        cells[_DEPS] = self._deps(at, main, ids, is_enhanced)
        misc = self._misc(at, ids)
        if is_new_paragraph:
            misc.insert(sum(item < "NewPar" for item in misc), "NewPar=Yes")
        cells[_MISC] = "|".join(misc) or "_"
        return cells

    def _renamed(self, id: str, origin: int, ids: Mapping[int, str]) -> str | None:
        """What an id on the line of the file's token `origin` is now, if it is in the sentence."""
        place = self._places.get(self._named[origin].get(id, -1), -1)
        return ids.get(place)

    def _deps(self, at: int, main: int | None, ids: Mapping[int, str], is_enhanced: bool) -> str:
        """The edges that stay in the sentence. What has lost one gets that of the basic tree."""
        tree, is_zero = self._trees[at], self._pieces[at].token.empty
        was = None if main is None else self._read[main]
        edges, is_torn = (
            [],
            main is None or (is_enhanced and self._cells[main][_DEPS] == "_" and not is_zero),
        )
        for edge in () if main is None else self._cells[main][_DEPS].split("|"):
            head, _, relation = edge.partition(":")
            if not relation or main is None:
                continue
            is_demoted = bool(tree and was and was.parent is None and tree.parent is not None)
            now = (None if is_demoted else "0") if head == "0" else self._renamed(head, main, ids)
            if now in (None, ids[at]):
                is_torn = True
            elif now:
                edges.append((now, relation))
        is_promoted = bool(tree and was and was.parent is not None and tree.parent is None)
        if is_zero and is_torn:
            edges += [] if edges else self._edge_of_zero(at, main, ids)
        elif tree and is_enhanced and (is_torn or is_promoted):
            head = "0" if tree.parent is None else ids[tree.parent]
            if all(parent != head for parent, _ in edges):
                edges.append((head, tree.relation))
        edges = sorted(set(edges), key=lambda edge: ([*map(int, edge[0].split("."))], edge[1]))
        return "|".join(map(":".join, edges)) or "_"

    def _edge_of_zero(
        self, at: int, main: int | None, ids: Mapping[int, str]
    ) -> list[tuple[str, str]]:
        """A new one hangs on its neighbour. A file's may have that below it, and takes the root."""
        words = [piece for piece in ids if not self._pieces[piece].token.empty]
        roots = [word for word in words if (tree := self._trees[word]) and tree.parent is None]
        if main is not None and roots:
            return [(ids[roots[0]], "dep")]
        return [(str(max(int(ids[at].partition(".")[0]), 1)), "dep")] if words else []

    def _misc(self, at: int, ids: Mapping[int, str]) -> list[str]:
        """The items of the file's tokens that begin in a token, and the spacing at its end."""
        token, origins = self._pieces[at]
        items: dict[str, str] = {}
        for origin in origins:
            for item in self._cells[origin][_MISC].split("|"):
                name, _, value = item.partition("=")
                if item.startswith(_SPACING):
                    belongs = token.empty or self._source.tokens[origin].end == token.end
                else:
                    belongs = item != "_" and self._places[origin] == at
                if name == "CopyOf" and value in self._named[origin]:
                    item = f"CopyOf={self._renamed(value, origin, ids) or -1}"
                if belongs:
                    items.setdefault(name, item)
        misc = list(items.values())
        if not token.empty and _GLUED not in misc and self._is_glued(at):
            misc.insert(sum(item < _GLUED for item in misc), _GLUED)
        return misc

    def _is_glued(self, at: int) -> bool:
        token, origins = self._pieces[at]
        closing = self._closing.get(origins[-1]) if origins else None
        if closing and self._source.tokens[origins[-1]].end == token.end:
            return _GLUED in closing[_MISC].split("|")
        return bool(self._source.text[token.end : token.end + 1].strip())
