"""Mentions as opening and closing brackets on tokens, as both CoNLL formats write them."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from coref_core.document import Span
from coref_core.errors import FormatError

Payload = TypeVar("Payload")


class BracketReader(Generic[Payload]):
    """Pairs each closing bracket with the latest open one of its entity."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._spans: list[tuple[str, list[int], Payload]] = []
        self._open: dict[str, list[tuple[list[int], int]]] = {}

    def is_open(self, label: str) -> bool:
        return bool(self._open.get(label))

    def open(self, label: str, position: int, line: int, payload: Payload) -> None:
        span = [position, -1]
        self._spans.append((label, span, payload))
        self._open.setdefault(label, []).append((span, line))

    def close(self, label: str, position: int, line: int) -> None:
        if not self.is_open(label):
            cause = f"unbalanced brackets: “{label})” closes a mention that was never opened."
            raise FormatError(self._file, line, cause)
        span, _ = self._open[label].pop()
        span[1] = position + 1

    def finish(self) -> list[tuple[str, Span, Payload]]:
        """Every span, in the order in which they opened."""
        unclosed = [(line, label) for label, stack in self._open.items() for _, line in stack]
        if unclosed:
            line, label = min(unclosed)
            cause = f"unbalanced brackets: “({label}” opens a mention that is never closed."
            raise FormatError(self._file, line, cause)
        return [(label, (start, end), payload) for label, (start, end), payload in self._spans]


class Bracket(NamedTuple):
    span: Span
    opening: str
    closing: str


def write_brackets(brackets: Iterable[Bracket]) -> tuple[dict[int, list[str]], list[Span]]:
    """The brackets on each token, and the spans left out.

    Brackets cannot tell two crossing spans of one entity from two nested ones, so the later goes.
    """
    closings: dict[int, list[str]] = {}
    openings: dict[int, list[str]] = {}
    open_ends: dict[str, list[int]] = {}
    crossing = []
    for span, opening, closing in sorted(brackets, key=lambda b: (b.span[0], -b.span[1])):
        start, end = span
        ends = open_ends.setdefault(closing, [])
        while ends and ends[-1] <= start:
            ends.pop()
        if ends and ends[-1] < end:
            crossing.append(span)
            continue
        ends.append(end)
        if end - start == 1:
            openings.setdefault(start, []).append(f"({opening})")
        else:
            openings.setdefault(start, []).append(f"({opening}")
            closings.setdefault(end - 1, []).insert(0, f"{closing})")
    cells = {p: closings.get(p, []) + openings.get(p, []) for p in {*closings, *openings}}
    return cells, crossing
