"""The network that rates every short span of a sentence as a mention, from its two ends."""

from collections.abc import Sequence

import numpy as np

from coref_core.data.document import Document
from coref_core.data.graph import Ints
from coref_core.language.encoder.adapters import WIDTH
from coref_core.scorers.neural.inputs import indicators
from coref_core.scorers.neural.tape import Array, Shapes, Tape, Value

LONGEST = 30
CORPORA = 8
"""How many corpora a model can tell apart. Each has its own idea of what a mention is."""

_HIDDEN, _MATCH = 192, 64
SHAPES: Shapes = {
    **dict.fromkeys(("span_first", "span_last"), (WIDTH, _HIDDEN)),
    **dict.fromkeys(("span_opens", "span_closes"), (WIDTH, _MATCH)),
    "span_length": (LONGEST, _HIDDEN),
    "span_corpus": (CORPORA, _HIDDEN),
    "span_first_bias": (_HIDDEN,),
    "span_bias": (_HIDDEN,),
    "span_out": (_HIDDEN, 1 + CORPORA),
    "span_match": (_MATCH, 1 + CORPORA),
    "span_out_bias": (1 + CORPORA,),
}


def spans_in(document: Document, tokens: range) -> Ints:
    """The spans among some tokens that stay in one sentence, as (start, end) of shape (n, 2)."""
    starts = np.arange(tokens.start, tokens.stop)
    first, last = document.sentence_of(tokens.start), document.sentence_of(tokens.stop - 1)
    breaks = np.array([*document.sentence_starts[first + 1 : last + 1], tokens.stop])
    room = breaks[np.searchsorted(breaks, starts, side="right")] - starts
    rows, lengths = np.nonzero(np.arange(LONGEST) < room[:, None])
    return np.column_stack([starts[rows], starts[rows] + lengths + 1])


def mixing(corpora: Sequence[float]) -> Array:
    """What turns the network's outputs into log-odds: the shared one, plus those of `corpora`."""
    return np.array([1, *corpora], dtype=np.float32)


def outputs(tape: Tape, states: Value, spans: Ints, corpora: Sequence[float]) -> Value:
    """Of shape (spans, 1 + CORPORA). `spans` count the rows of `states`."""
    firsts, lasts = spans[:, 0], spans[:, 1] - 1
    corpus = np.tile(np.array(corpora, dtype=np.float32), (len(states.data), 1))
    opening = tape.sum(
        "span_first_bias", tape.linear("span_first", states), tape.linear("span_corpus", corpus)
    )
    hidden = tape.layer(
        "span_bias",
        tape.take(opening, firsts),
        tape.take(tape.linear("span_last", states), lasts),
        tape.linear("span_length", indicators((lasts - firsts)[:, None], LONGEST)),
    )
    match = tape.product(
        tape.take(tape.linear("span_opens", states), firsts),
        tape.take(tape.linear("span_closes", states), lasts),
    )
    return tape.sum(
        "span_out_bias", tape.linear("span_out", hidden), tape.linear("span_match", match)
    )
