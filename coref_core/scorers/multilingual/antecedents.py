"""The network that rates a mention's antecedents. Having none rates 0."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from coref_core.data.graph import Flags, Ints
from coref_core.language.encoder.adapters import WIDTH
from coref_core.scorers.multilingual.spans import CORPORA
from coref_core.scorers.multilingual.surface import COLUMNS, Surface
from coref_core.scorers.neural.tape import Array, Shapes, Tape, Value

_REACH = 300  # In mentions. Those that are worded alike can lie further back.
_NEAREST, _LIKELIEST = 6, 18
_LENGTHS = np.array([2, 3, 4, 6, 10, 16])
_MENTION, _GLANCE, _MATCH, _HIDDEN, _TOP = 448, 96, 192, 224, 96
_DROPPED = 0.25
SHAPES: Shapes = {
    **dict.fromkeys(("mention_first", "mention_last"), (WIDTH, _MENTION)),
    "mention_traits": (len(_LENGTHS) + 1 + CORPORA, _MENTION),
    "mention_bias": (_MENTION,),
    **dict.fromkeys(("glance_key", "glance_query"), (_MENTION, _GLANCE)),
    **dict.fromkeys(("key", "query"), (_MENTION, _MATCH)),
    **dict.fromkeys(("earlier", "later"), (_MENTION, _HIDDEN)),
    "match": (_MATCH, _HIDDEN),
    "clues": (COLUMNS, _HIDDEN),
    "hidden_bias": (_HIDDEN,),
    "top": (_HIDDEN, _TOP),
    "top_bias": (_TOP,),
    "out": (_TOP, 1),
    "anaphoric": (_MENTION, 1),
    "out_bias": (1,),
}


class Reach(NamedTuple):
    """The places of some `anaphors` in a row, and of the mentions that can be their antecedents.

    Those are the `earlier` ones close by, and the first of each pair of `repeats`. All are `used`.
    """

    anaphors: Ints
    earlier: Ints
    repeats: Ints
    used: Ints

    @classmethod
    def of(cls, surface: Surface, anaphors: range) -> Self:
        later = surface.repeats[:, 1]
        repeats = surface.repeats[(later >= anaphors.start) & (later < anaphors.stop)]
        earlier = np.arange(max(anaphors.start - _REACH, 0), anaphors.stop)
        return cls(np.array(anaphors), earlier, repeats, np.union1d(earlier, repeats[:, 0]))

    def rows(self, places: Ints) -> Ints:
        """Where some mentions stand among those `used`."""
        return np.searchsorted(self.used, places)

    @property
    def nearness(self) -> Array:
        """What is added to the glance: less for a distant mention, and -inf out of reach."""
        distance = self.anaphors[:, None] - self.earlier
        within = (distance > 0) & (distance <= _REACH)
        return np.where(within, -np.log(distance.clip(1)), -np.inf).astype(np.float32)


class Ends(NamedTuple):
    """The encoder's vectors for some mentions' first and last tokens, each (mentions, WIDTH)."""

    first: Value
    last: Value


def mention_vectors(
    tape: Tape, ends: Ends, spans: Ints, is_given: Flags, corpora: Sequence[float]
) -> Value:
    """`is_given` flags the mentions that came with the document, and were not detected."""
    long_enough = spans[:, 1:] - spans[:, :1] >= _LENGTHS
    traits = np.column_stack([long_enough, is_given, np.tile(corpora, (len(spans), 1))])
    return tape.layer(
        "mention_bias",
        tape.linear("mention_first", ends.first),
        tape.linear("mention_last", ends.last),
        tape.linear("mention_traits", traits.astype(np.float32)),
        dropout=_DROPPED,
    )


def glance(tape: Tape, vectors: Value, reach: Reach) -> Value:
    """A cheap rating of every pair within reach. Shape (anaphors, earlier)."""
    return tape.inner(
        tape.linear("glance_query", tape.take(vectors, reach.rows(reach.anaphors))),
        tape.linear("glance_key", tape.take(vectors, reach.rows(reach.earlier))),
    )


def shortlist(reach: Reach, glanced: Array) -> Ints:
    """The pairs to rate, sorted by anaphor: the nearest, the likeliest, and those worded alike.

    `glanced` is the glance with the nearness added.
    """
    anaphors, earlier = reach.anaphors, reach.earlier
    favoured = glanced + 1000 * (anaphors[:, None] - earlier <= _NEAREST)
    best = np.argsort(-favoured, axis=1, kind="stable")[:, : _NEAREST + _LIKELIEST]
    rows, ranks = np.nonzero(np.isfinite(np.take_along_axis(favoured, best, axis=1)))
    pairs = np.vstack(
        [np.column_stack([earlier[best[rows, ranks]], anaphors[rows]]), reach.repeats]
    )
    size = anaphors[-1] + 1
    codes = np.unique(pairs[:, 1] * size + pairs[:, 0])
    return np.column_stack([codes % size, codes // size])


def ratings(tape: Tape, vectors: Value, rows: Ints, clues: Array) -> Value:
    """The log-odds of pairs, of shape (pairs, 1). `rows` (pairs, 2) are rows of `vectors`."""

    def seen(name: str, side: int) -> Value:
        used, places = np.unique(rows[:, side], return_inverse=True)
        return tape.take(tape.linear(name, tape.take(vectors, used)), places)

    hidden = tape.layer(
        "hidden_bias",
        seen("earlier", 0),
        seen("later", 1),
        tape.linear("match", tape.product(seen("key", 0), seen("query", 1))),
        tape.linear("clues", clues),
    )
    top = tape.layer("top_bias", tape.linear("top", hidden))
    return tape.sum("out_bias", tape.linear("out", top), seen("anaphoric", 1))
