"""Mentions as opening and closing brackets on tokens, as both CoNLL formats write them."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from coref_core.document import Span
from coref_core.errors import FormatError
from coref_core.formats import limits
from coref_core.formats.base import Mark, TextFile

Payload = TypeVar("Payload")


class BracketReader(Generic[Payload]):
    """Pairs each closing bracket with the latest open one of its entity."""

    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._depth = 0
        self._spans: list[tuple[str, list[int], Payload]] = []
        self._open: dict[str, list[tuple[list[int], int]]] = {}

    def open(self, label: str, position: int, line: int, payload: Payload) -> None:
        self._depth += 1
        if self._depth > limits.NESTING.most:
            self._file.check(limits.NESTING, self._depth, line)
        span = [position, -1]
        self._spans.append((label, span, payload))
        self._open.setdefault(label, []).append((span, line))

    def close(self, label: str, position: int, line: int) -> None:
        if not self._open.get(label):
            cause = f"unbalanced brackets: “{label})” closes a mention that was never opened."
            raise FormatError(self._file.name, line, cause)
        span, _ = self._open[label].pop()
        span[1] = position + 1
        self._depth -= 1

    def finish(self) -> list[tuple[str, Span, Payload]]:
        """Every span, in the order in which they opened."""
        unclosed = [(line, label) for label, stack in self._open.items() for _, line in stack]
        if unclosed:
            line, label = min(unclosed)
            cause = f"unbalanced brackets: “({label}” opens a mention that is never closed."
            raise FormatError(self._file.name, line, cause)
        return [(label, (start, end), payload) for label, (start, end), payload in self._spans]


class Bracket(NamedTuple):
    span: Span
    opening: str
    closing: str


def write_brackets(brackets: Iterable[Bracket]) -> dict[int, list[str]]:
    """The brackets on each token, in the order that CorefUD's validator asks for."""
    closings: dict[int, list[str]] = {}
    openings: dict[int, list[str]] = {}
    singles: dict[int, list[str]] = {}
    for (start, end), opening, closing in sorted(brackets, key=lambda b: (b[0][0], -b[0][1], b[1])):
        if end - start == 1:
            singles.setdefault(start, []).append(f"({opening})")
        else:
            openings.setdefault(start, []).append(f"({opening}")
            closings.setdefault(end - 1, []).insert(0, f"{closing})")
    return {
        at: closings.get(at, []) + openings[at] + singles.get(at, [])
        if at in openings
        else singles.get(at, []) + closings.get(at, [])
        for at in {*closings, *openings, *singles}
    }


def without_crossing(
    marks: Iterable[Mark], *, of_any_entity: bool = False
) -> tuple[list[Mark], list[Mark]]:
    """The marks that brackets can hold, and the rest.

    Brackets cannot tell two crossing spans of one entity from two nested ones, so the later goes.
    Nor can they tell whose piece is whose, where two discontinuous mentions interleave.
    """
    marks = list(marks)
    pieces = [(a, -b, at) for at, mark in enumerate(marks) for a, b in mark.spans]
    open_ends: dict[str, list[int]] = {}
    gapped: dict[str, list[Mark]] = {}
    lost = set()
    for start, negated_end, at in sorted(pieces):
        mark, end = marks[at], -negated_end
        ends = open_ends.setdefault("" if of_any_entity else mark.entity, [])
        while ends and ends[-1] <= start:
            ends.pop()
        if len(mark.spans) > 1 and start == mark.spans[0][0]:
            around = [other for other in gapped.get(mark.entity, ()) if other.spans[-1][1] > start]
            if not all(_lies_in_a_gap(mark, other) for other in around):
                lost.add(at)
            gapped[mark.entity] = around if at in lost else [*around, mark]
        if ends and ends[-1] < end:
            lost.add(at)
        if at not in lost:
            ends.append(end)
    return [m for at, m in enumerate(marks) if at not in lost], [marks[at] for at in sorted(lost)]


def _lies_in_a_gap(inner: Mark, outer: Mark) -> bool:
    return all(
        end <= inner.spans[0][0] or inner.spans[-1][1] <= start for start, end in outer.spans
    )
