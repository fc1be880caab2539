"""A text as the pretrained encoder reads it: a vector for each token, and who attends to whom."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray

from coref_core.data.document import Document
from coref_core.data.graph import Ints
from coref_core.language.encoder.loading import HEADS, Encoder, EncoderRecipe, load_encoder
from coref_core.support.job import Job

WIDTH = 768
REACH = 128
ATTENTIONS = 2 * len(HEADS)

_WINDOW, _CONTEXT, _LOOKAHEAD = 400, 80, 16  # In pieces of words.
_PIECES_A_TOKEN = 8
_OPEN, _CLOSE, _UNKNOWN = 0, 2, 3
FAINTEST = 1e-5
_MOST_THREADS = 4
_PLAIN = str.maketrans("“”‘’", "\"\"''")


@dataclass(frozen=True, eq=False)
class Encoding:
    """What the encoder made of one document.

    `states` has shape (tokens, WIDTH) and `attention` (tokens, REACH, ATTENTIONS).

    `attention[t, d]` holds each head's attention from token t to token t - d, then the reverse, on
    a logarithmic scale from 1 to 255. It is 0 where the two were not read together.
    """

    states: NDArray[np.float16]
    attention: NDArray[np.uint8]


class OverlappingWindow(NamedTuple):
    """Tokens that are `read` together, and those among them whose results are `kept`.

    `ids` has shape (pieces,). `firsts` and `lengths` give each read token's pieces in it.
    """

    read: range
    kept: range
    ids: Ints
    firsts: Ints
    lengths: Ints


def encode(
    recipe: EncoderRecipe,
    document: Document,
    job: Job,
    meanwhile: Callable[[], object] = lambda: None,
) -> Encoding:
    """Read a document with an English encoder.

    The encoder has threads of its own, so this one is free for other work `meanwhile`.
    """
    encoder, size = load_encoder(job, recipe), len(document.tokens)
    encoding = Encoding(
        np.zeros((size, WIDTH), dtype=np.float16),
        np.zeros((size, REACH, ATTENTIONS), dtype=np.uint8),
    )
    windows = overlapping_windows(document, encoder.tokenizer)
    read_side_by_side([partial(_read, encoder, w, encoding) for w in windows], job, meanwhile)
    return encoding


def overlapping_windows(document: Document, tokenizer: Any) -> Iterator[OverlappingWindow]:
    spell = cache(lambda word: _pieces(tokenizer, word))
    pieces = [spell(word) for word in _spaced(document)]
    bounds = np.cumsum([0, *map(len, pieces)])
    ids = np.array([piece for word in pieces for piece in word], dtype=np.int64)
    for read, kept in _ranges(bounds):
        own = bounds[read.start : read.stop + 1]
        framed = np.concatenate([[_OPEN], ids[own[0] : own[-1]], [_CLOSE]])
        yield OverlappingWindow(read, kept, framed, own[:-1] - own[0] + 1, np.diff(own))


def read_side_by_side(
    windows: Sequence[Callable[[], None]], job: Job, meanwhile: Callable[[], object] = lambda: None
) -> None:
    """Run the reading of each window on a few threads."""
    pool = ThreadPoolExecutor(_threads())
    try:
        readings = list(map(pool.submit, windows))
        meanwhile()
        for done, reading in enumerate(readings):
            job.checkpoint("Reading with the encoder", done / len(windows))
            reading.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _threads() -> int:
    """Worker processes are told their share of the cores in OMP_NUM_THREADS."""
    share = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(share) if share.isdecimal() and int(share) else cpu_count(), _MOST_THREADS)


def _spaced(document: Document) -> Iterator[str]:
    """Spaced by rule, so that a tokenised file reads like running text."""
    attached, quoting = False, False
    for token in document.prose.tokens:
        word = "" if token.empty else token.text.strip()
        word = {"``": "“", "''": "”"}.get(word, word)
        opens = word in ("(", "[", "“", "‘") or (word == '"' and not quoting)
        quoting = opens if word in ("“", "”", '"') else quoting
        closes = word[:1] in ".,;:!?)]%”’'\"" or word.lower() in ("n't", "n’t", "-")
        yield ("" if attached or (closes and not opens) else " ") + word.translate(_PLAIN)
        attached = opens or word == "-"


def _pieces(tokenizer: Any, word: str) -> list[int]:
    text = word[:200].encode(errors="replace").decode()
    found = tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True)
    return list(found.ids[:_PIECES_A_TOKEN]) or [_UNKNOWN]


def _ranges(bounds: Ints) -> Iterator[tuple[range, range]]:
    """Each window's read and kept tokens. `bounds` (tokens + 1,) has their first pieces."""
    total, margin = int(bounds[-1]), _CONTEXT + _LOOKAHEAD
    count = max(1, math.ceil((total - margin) / (_WINDOW - margin)))
    cuts = np.linspace(_CONTEXT, total - _LOOKAHEAD, count + 1)[1:-1]
    edges = [0, *np.searchsorted(bounds, cuts).tolist(), len(bounds) - 1]
    for first, last in zip(edges, edges[1:] if total else (), strict=False):
        reach = bounds[first] - _CONTEXT, min(bounds[last] + _LOOKAHEAD, total)
        yield range(*np.searchsorted(bounds, reach).tolist()), range(first, last)


def _read(encoder: Encoder, window: OverlappingWindow, into: Encoding) -> None:
    """Run the encoder on one window, and write its tokens' rows of `into`.

    `states` comes as (layers, n, WIDTH) and `attention` as (heads, n, n), for its n pieces.
    """
    read, kept, ids, firsts, lengths = window
    states, attention = encoder.session.run(None, {"ids": ids})
    own = np.arange(kept.start, kept.stop) - read.start

    means = _by_word(states.mean(axis=0), firsts, lengths) / lengths[:, None]
    into.states[kept.start : kept.stop] = means[own]

    # A word attends from its first piece, and is attended to in any of them.
    between = _by_word(attention.transpose(2, 1, 0).copy(), firsts, lengths)
    later, earlier = own[:, None], own[:, None] - np.arange(REACH)
    seen = earlier >= 0
    earlier = earlier.clip(0)
    cells, width = between.reshape(-1, len(HEADS)), between.shape[1]
    wanted = np.stack([earlier * width + firsts[later], later * width + firsts[earlier]], axis=2)
    both = cells.take(wanted, axis=0).reshape(len(own), REACH, ATTENTIONS)
    levels = 255 - 254 * np.log(both.clip(FAINTEST, 1, out=both), out=both) / math.log(FAINTEST)
    levels[~seen] = 0
    into.attention[kept.start : kept.stop] = levels


def _by_word(rows: NDArray[np.float32], firsts: Ints, lengths: Ints) -> NDArray[np.float32]:
    """The sum of each word's rows, from shape (pieces, ...) to (words, ...).

    Most words have one piece, which makes this faster than `reduceat`.
    """
    sums = rows[firsts]
    for piece in range(1, lengths.max(initial=0)):
        longer = lengths > piece
        sums[longer] += rows[firsts[longer] + piece]
    return sums
