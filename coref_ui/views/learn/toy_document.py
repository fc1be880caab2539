"""A sentence or two with scored pairs: small enough to draw whole and to fit in a link."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from coref_core.data.graph import Graph, Ints, as_pairs, components
from coref_core.errors import CorefError
from coref_core.language.unparsed import guess
from coref_core.pipeline.run import canonical
from coref_core.pipeline.settings import Settings
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import Problem
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property
from coref_core.support.options import Value
from coref_ui.shell import link_codes

Pair = tuple[int, int]

MOST_CHARACTERS, MOST_MENTIONS = 500, 14
THRESHOLD = 0.5
_LINK_VERSION = 1
_MOST_LINK_BYTES = 20_000
_AS_PUBLISHED = {"threshold": THRESHOLD, "pruning": 0, "reorder": False, "negative_weights": False}


def options(**changes: Value) -> dict[str, Any]:
    return Settings().values({}) | _AS_PUBLISHED | {"form": "exact"} | changes


def unbracketed(markup: str) -> tuple[str, tuple[Pair, ...]]:
    """The text of “[Ann] met [[her] aunt]”, and each mention's characters in reading order."""
    text, opened, spans = "", [], set()
    for character in " ".join(markup.split()):
        if character == "[":
            opened.append(len(text))
        elif character != "]":
            text += character if character.isprintable() else ""
        elif not opened:
            raise CorefError("A “]” has no “[” before it.")
        elif (words := text[(start := opened.pop()) :]).strip():
            spans.add((len(text) - len(words.lstrip()), start + len(words.rstrip())))
    if opened:
        raise CorefError("A “[” is never closed.")
    return text, tuple(sorted(spans, key=lambda span: (span[0], -span[1])))


def check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise CorefError(
            f"That is {len(text):,} characters, and the sandbox takes {MOST_CHARACTERS}. "
            "Inspect takes more."
        )


@dataclass(frozen=True)
class ToyDocument:
    """A short text with mentions, pair scores, and forbidden and forced pairs.

    `spans` are characters of `text`. Pairs name mentions by place, the earlier first.
    """

    text: str
    spans: tuple[Pair, ...]
    scores: Mapping[Pair, float] = field(default_factory=dict)
    forbidden: frozenset[Pair] = frozenset()
    forced: frozenset[Pair] = frozenset()

    def __post_init__(self) -> None:
        check_length(self.text)
        if not 2 <= self.size <= MOST_MENTIONS:
            raise CorefError(
                f"The sandbox needs 2 to {MOST_MENTIONS} mentions, and this has {self.size}. "
                "Put square brackets around those that you want."
            )
        for i, j in self.forbidden:
            labels = components(self.size, as_pairs(sorted(self.forced)))
            if labels[i] == labels[j]:
                raise CorefError(
                    f"{self.pair_name((i, j))} is forbidden, but the forced pairs would join it."
                )

    @classmethod
    def of(cls, markup: str, scores: Mapping[Pair, float], forbidden: Iterable[Pair] = ()) -> Self:
        return cls(*unbracketed(markup), scores, frozenset(forbidden))

    @property
    def size(self) -> int:
        return len(self.spans)

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def markup(self) -> str:
        starts, ends = zip(*self.spans, strict=True)
        return "".join(
            "]" * ends.count(at) + "[" * starts.count(at) + self.text[at : at + 1]
            for at in range(len(self.text) + 1)
        )

    def name(self, place: int) -> str:
        """With its number only if its words occur twice."""
        words = self.words
        return f"{words[place]} ({place + 1})" if words.count(words[place]) > 1 else words[place]

    def pair_name(self, pair: Pair) -> str:
        return " – ".join(map(self.name, pair))

    def rescored(self, scores: Mapping[Pair, float]) -> Self:
        return replace(self, scores={**self.scores, **scores})

    @property
    def links(self) -> list[Pair]:
        return sorted(pair for pair, score in self.scores.items() if score > THRESHOLD)

    @cached_property
    def problem(self) -> Problem:
        pairs = sorted(self.scores)
        graph = Graph(self.size, as_pairs(pairs), np.array([self.scores[p] for p in pairs], float))
        vocabulary = re.findall(r"\w+", self.text)
        kinds = [guess(w.split() or [w], vocabulary).kind for w in self.words]
        return Problem(
            graph=graph,
            weights=graph.scores - THRESHOLD,
            positive=graph.scores > THRESHOLD,
            kinds=np.array(kinds),
            must_link=as_pairs(sorted(self.forced)),
            cannot_link=as_pairs(sorted(self.forbidden)),
        )

    def solve(self, solver: str, **changes: Value) -> Ints:
        found = SOLVERS[solver].solve(self.problem, options(**changes), Job().within(1))
        return canonical(found.labels)

    def broken(self, labels: Ints) -> list[Pair]:
        """The forbidden pairs that are joined, and the forced ones that are not."""
        return sorted(
            (i, j)
            for i, j in self.forbidden | self.forced
            if (labels[i] == labels[j]) == ((i, j) in self.forbidden)
        )

    def kept(self, labels: Ints) -> float:
        """The summed score of the links inside entities, which is what `ilp` maximises."""
        return sum(self.scores[i, j] for i, j in self.links if labels[i] == labels[j])

    def entities(self, labels: Ints) -> str:
        groups = (np.flatnonzero(labels == label).tolist() for label in dict.fromkeys(labels))
        return " ".join(f"{{{', '.join(map(self.name, group))}}}" for group in groups)

    def as_code(self) -> str:
        scores = [[*pair, score] for pair, score in sorted(self.scores.items())]
        data = [
            _LINK_VERSION,
            self.text,
            self.spans,
            scores,
            *map(sorted, (self.forbidden, self.forced)),
        ]
        return link_codes.packed(data)

    @classmethod
    def from_code(cls, code: str) -> Self:
        with link_codes.unpacked(code, _LINK_VERSION, _MOST_LINK_BYTES) as data:
            text, spans, scores, forbidden, forced = data
            if not text.isprintable() or not all(0 <= row[2] <= 1 for row in scores):
                raise ValueError
            scored = zip(_pairs(scores, len(spans)), scores, strict=True)
            return cls(
                re.sub(r"[\[\]]", " ", text),
                tuple(_pairs(spans, len(text) + 1)),
                {pair: float(row[2]) for pair, row in scored},
                *(frozenset(_pairs(listed, len(spans))) for listed in (forbidden, forced)),
            )


def _pairs(rows: list[Any], limit: int) -> list[Pair]:
    if not all(type(i) is type(j) is int and 0 <= i < j < limit for i, j, *_ in rows):
        raise ValueError
    return [(i, j) for i, j, *_ in rows]
