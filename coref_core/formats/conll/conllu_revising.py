"""A CoNLL-U file's lines after its words, zeros or sentences were changed.

Sentences that are as the file has them keep their lines. The others are numbered anew.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import Self

from coref_core.data.document import Document, Span, Spans, Token, spans_of
from coref_core.data.segmentation import Piece, opening_words, places_of
from coref_core.formats import losses
from coref_core.formats.base import Mark
from coref_core.formats.conll.conllu_new import starts_outside_mentions
from coref_core.formats.conll.conllu_rows import RowWriter
from coref_core.formats.conll.conllu_source import ConlluSource


@dataclass(frozen=True)
class Revised:
    """Lines that have the document's tokens, but still the file's coreference.

    `rows` has each token's line. `places` has the first token that each of the file's became, and
    `lasts` the last, for those that were split. The tokens in `rewritten` have new lines, on which
    brackets and links may be out of place.
    """

    lines: Sequence[str]
    ends: Sequence[str] | None
    rows: Sequence[int]
    starts: Sequence[int]
    places: Mapping[int, int]
    lasts: Mapping[int, int] = field(default_factory=dict)
    rewritten: frozenset[int] = frozenset()

    @classmethod
    def unchanged(cls, source: ConlluSource) -> Self:
        places = {at: at for at in range(len(source.rows))}
        return cls(source.lines, source.ends, source.rows, source.starts, places)

    @property
    def differs(self) -> bool:
        return bool(self.rewritten)

    def span(self, span: Span) -> Span:
        """Where a span of an `intact` mention is now."""
        return self.places[span[0]], self.places[span[1] - 1] + 1

    def spans(self, spans: Spans) -> Spans:
        """The tokens that the file's have become."""
        if not self.differs:
            return spans
        kept = (at for span in spans for at in range(*span) if at in self.places)
        found = {
            position
            for at in kept
            for position in range(self.places[at], self.lasts.get(at, self.places[at]) + 1)
        }
        return spans_of(sorted(found))

    def intact(self, mark: Mark) -> Mark | None:
        """A mention of the file in its new place, if its pieces have only shifted."""
        if not self.differs:
            return mark
        for start, end in mark.spans:
            shifts = {
                self.places[at] - at if at in self.places and at not in self.lasts else None
                for at in range(start, end)
            }
            if len(shifts) > 1 or None in shifts:
                return None
        head = None if mark.head is None else self.places[mark.head]
        return mark._replace(spans=tuple(map(self.span, mark.spans)), head=head)


def revised_lines(document: Document, source: ConlluSource, warnings: list[str]) -> Revised:
    is_same = tuple(source.starts) == document.sentence_starts and (
        document.tokens is source.tokens
        or [*map(_extent, document.tokens)] == [*map(_extent, source.tokens)]
    )
    if document.text != source.text:
        return Revised.unchanged(source)
    fixed = _starts_that_the_file_crosses(document, source)
    starts = starts_outside_mentions(document, warnings, fixed)
    if is_same and len(starts) == len(source.starts):
        return Revised.unchanged(source)
    return _Reviser(document, source, starts, warnings).revised()


def _starts_that_the_file_crosses(document: Document, source: ConlluSource) -> set[int]:
    """The document's sentence starts over which the file's own mentions already run."""
    crossed: set[int] = set()
    for entry in source.listed:
        spans = entry.mark.spans
        first, last = (bisect_right(source.starts, at) for at in (spans[0][0], spans[-1][1] - 1))
        crossed.update(source.starts[first:last])
    if not crossed:
        return crossed
    breaks = opening_words(source.tokens, source.starts)
    now = opening_words(document.tokens, document.sentence_starts)
    return {start for offset, start in now.items() if breaks.get(offset) in crossed}


def _extent(token: Token) -> tuple[object, ...]:
    return token.start, token.end, token.empty and (token.text, token.attachments)


def _pieces(tokens: Sequence[Token], read: Sequence[Token]) -> list[Piece]:
    """Match tokens to those read: words by characters, zeros by form and DEPS, nearest first."""
    words = [at for at, token in enumerate(read) if not token.empty]
    starts, ends = [read[at].start for at in words], [read[at].end for at in words]
    alike: dict[object, list[int]] = defaultdict(list)
    for at, token in enumerate(read):
        if token.empty:
            alike[token.text, token.attachments].append(at)
    zeros: dict[int, tuple[int, ...]] = {}
    for may_move in (False, True):
        for at, token in enumerate(tokens):
            if token.empty and at not in zeros and (free := alike[token.text, token.attachments]):
                distance, origin = min(
                    (abs(read[candidate].start - token.start), candidate) for candidate in free
                )
                if may_move or not distance:
                    free.remove(origin)
                    zeros[at] = (origin,)

    def origins(word: Token) -> tuple[int, ...]:
        return tuple(words[bisect_right(ends, word.start) : bisect_left(starts, word.end)])

    return [Piece(t, zeros.get(at, ()) if t.empty else origins(t)) for at, t in enumerate(tokens)]


def _key(comment: str) -> str:
    return comment.strip().removeprefix("#").partition("=")[0].strip()


class _Reviser:
    """Puts a document's sentences together from the lines of the file's."""

    def __init__(
        self, document: Document, source: ConlluSource, starts: Sequence[int], warnings: list[str]
    ) -> None:
        self._document, self._source, self._warnings = document, source, warnings
        self._starts = starts
        self._pieces = _pieces(document.tokens, source.tokens)
        self._places = places_of(self._pieces)
        self._read = list(pairwise([*source.starts, len(source.tokens)]))
        self._writer = RowWriter(source, self._pieces, self._starts)
        self._newline = source.ends[0] or "\n" if source.ends else "\n"
        self._ids = {
            c.partition("=")[2].strip()
            for c in source.lines
            if c[:1] == "#" and _key(c) == "sent_id"
        }
        self._dropped: list[str] = []

    def revised(self) -> Revised:
        lines: list[tuple[str, str]] = []
        rows: list[int] = []
        rewritten: set[int] = set()
        for start, end in pairwise([*self._starts, len(self._pieces)]):
            numbers = self._sentences_in(start, end)
            first, last = self._block(numbers[0])
            is_opening = self._opens(numbers[0], start, end)
            previous = self._block(numbers[0] - 1)[1] if numbers[0] else 0
            lines += self._copied(previous, first) if is_opening else [("", self._newline)]
            if self._is_as_read(numbers[0], start, end):
                rows_read = self._source.rows[slice(*self._read[numbers[0]])]
                rows += [row - first + len(lines) for row in rows_read]
                lines += self._copied(first, last)
                continue
            sentence = self._writer.sentence(start, end, self._paragraphs(numbers[1:]))
            comments = self._comments(numbers, is_opening, sentence.text)
            rows += [len(lines) + len(comments) + row for row in sentence.rows]
            lines += [(line, self._newline) for line in (*comments, *sentence.lines)]
            rewritten.update(range(start, end))
        lines += self._copied(self._block(len(self._read) - 1)[1], len(self._source.lines))
        what = "comments left out, as their sentences were joined to the one before"
        losses.note_loss(self._warnings, self._document, what, self._dropped)
        ends = [end for _, end in lines[:-1]] + list(self._source.ends or ())[-1:]
        lasts = {
            o: at
            for at, piece in enumerate(self._pieces)
            for o in piece.origins
            if at > self._places[o]
        }
        return Revised(
            [line for line, _ in lines],
            ends if self._source.ends else None,
            *(rows, self._starts, self._places, lasts, frozenset(rewritten)),
        )

    def _sentences_in(self, start: int, end: int) -> list[int]:
        """The numbers of the file's sentences that have words among these tokens."""
        pieces = self._pieces[start:end]
        words = [piece for piece in pieces if not piece.token.empty] or pieces
        starts = self._source.starts
        return sorted({bisect_right(starts, o) - 1 for p in words for o in p.origins}) or [0]

    def _first_word(self, number: int) -> int:
        own = range(*self._read[number])
        return next((at for at in own if not self._source.tokens[at].empty), own[0])

    def _opens(self, number: int, start: int, end: int) -> bool:
        return start <= self._places.get(self._first_word(number), -1) < end

    def _is_as_read(self, number: int, start: int, end: int) -> bool:
        first, last = self._read[number]
        return [(p.origins, _extent(p.token)) for p in self._pieces[start:end]] == [
            ((at,), _extent(self._source.tokens[at])) for at in range(first, last)
        ]

    def _block(self, number: int) -> Span:
        """The lines of one of the file's sentences, with its comments."""
        lines, (start, end) = self._source.lines, self._read[number]
        first, last = self._source.rows[start], self._source.rows[end - 1]
        while first and lines[first - 1].strip():
            first -= 1
        while last < len(lines) and lines[last].strip():
            last += 1
        return first, last

    def _copied(self, first: int, last: int) -> Iterator[tuple[str, str]]:
        ends = self._source.ends
        for at in range(first, last):
            yield self._source.lines[at], (ends[at] if ends else "") or self._newline

    def _comments_of(self, number: int) -> list[str]:
        lines = self._source.lines[slice(*self._block(number))]
        return [line for line in lines if line.lstrip().startswith("#")]

    def _paragraphs(self, numbers: Sequence[int]) -> set[int]:
        """The first words of those of the file's sentences that start a paragraph."""
        return {
            self._places[first]
            for number in numbers
            if any(_key(c) in ("newpar", "newpar id") for c in self._comments_of(number))
            and (first := self._first_word(number)) in self._places
        }

    def _comments(self, numbers: Sequence[int], is_opening: bool, text: str | None) -> list[str]:
        """The first sentence's comments. A part split off it gets a new id, speaker and text."""
        comments = []
        for line in self._comments_of(numbers[0]):
            key = _key(line)
            if key == "text" and text is not None:
                comments.append(f"# text = {text}")
            elif is_opening or key in ("speaker", "text"):
                comments.append(line)
            elif key == "sent_id":
                comments.append(f"# sent_id = {self._new_id(line.partition('=')[2].strip())}")
        for line in (line for number in numbers[1:] for line in self._comments_of(number)):
            if line not in comments and _key(line) not in ("sent_id", "text", "newpar"):
                self._dropped.append(line)
        return comments

    def _new_id(self, old: str) -> str:
        # A slash starts the name of a language or a version, which stays last.
        name, slash, zone = old.partition("/")
        id = next(fresh for n in count(2) if (fresh := f"{name}.{n}{slash}{zone}") not in self._ids)
        self._ids.add(id)
        return id
