"""Features as a network takes them: small numbers, and labels as indicators."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.graph import Ints
from coref_core.data.kinds import Kind
from coref_core.language.encoder.encoding import ATTENTIONS, REACH
from coref_core.scorers.features import Feature
from coref_core.scorers.mention_table import MentionTable
from coref_core.scorers.neural.tape import Array
from coref_core.scorers.pairs import Pairs

WORD_BUCKETS = 2**13
ENCODER_COLUMNS = ATTENTIONS + 2


def width(feature: Feature) -> int:
    return max(1, len(feature.labels) - 1)


def columns(pairs: Pairs, features: Sequence[Feature]) -> Array:
    matrix = np.empty((sum(map(width, features)), len(pairs.i)), dtype=np.float32)
    at = 0
    for feature in features if len(pairs.i) else ():
        values = np.asarray(feature.compute(pairs), dtype=np.float32)
        if feature.labels:
            matrix[at : at + width(feature)] = values == np.arange(1, len(feature.labels))[:, None]
        else:
            matrix[at] = squashed(values)
        at += width(feature)
    return matrix.T


def squashed(values: Any) -> Array:
    return np.copysign(np.log1p(np.abs(values)), values)


def indicators(buckets: Ints, size: int) -> csr_array:
    """A row for each row of `buckets`, with a 1 in the columns that it names."""
    rows, each = buckets.shape
    offsets = np.arange(rows + 1, dtype=np.int32) * each
    ones = np.ones(buckets.size, dtype=np.float32)
    return csr_array((ones, buckets.ravel().astype(np.int32), offsets), (rows, size))


def mention_words(table: MentionTable, places: Ints) -> Ints:
    """Hashed words and labels in and around each mention."""
    parse = table.analysis.parse

    def label(token: int) -> str:
        word = parse.word[token] if 0 <= token < len(parse) else ""
        return parse.tag[token] if word[-1:].isalnum() else word

    def describe(start: int, end: int, head: int, kind: int) -> tuple[str, ...]:
        parent = parse.parent[head]
        return (
            parse.lower[head] if kind == Kind.PRONOUN else parse.tag[head],
            parse.lemma[head] if kind != Kind.NAME else parse.name_type[head],
            parse.lower[start] if start < head and parse.pos[start] in ("DET", "PRON") else "",
            parse.dep[head],
            f"{parse.dep[parent]} {parse.pos[parent]}",
            label(start - 1),
            label(end),
            str(sorted(parse.features[head].items())) if parse.features else "",
        )

    mentions = np.column_stack([table.start, table.end, table.head, table.kind])[places]
    hashes = [
        [zlib.crc32(text.encode(errors="replace"), n) for n, text in enumerate(describe(*mention))]
        for mention in mentions.tolist()
    ]
    return np.array(hashes, dtype=np.int64) % WORD_BUCKETS


def attended_tokens(table: MentionTable, places: Ints) -> tuple[Ints, Ints]:
    """Mentions' heads, and the determiners or first names that attention often goes to instead."""
    return table.head[places], np.maximum(table.start[places], table.head[places] - 2)


def encoder_columns(pairs: Pairs, heads: Array, earlier: Ints, later: Ints) -> Array:
    """Attention between the two, whether they were read together, and their heads' likeness.

    `earlier` and `later` are each pair's rows in `heads`.
    """
    table, encoding = pairs.table, pairs.table.encoding
    assert encoding is not None
    matrix = np.zeros((len(pairs.i), ENCODER_COLUMNS), dtype=np.float32)
    near = np.flatnonzero(np.abs(table.head[pairs.j] - table.head[pairs.i]) < REACH)
    i, anaphor = pairs.i[near], table.head[pairs.j[near]]
    levels = np.zeros((len(near), ATTENTIONS), dtype=np.uint8)
    for token in attended_tokens(table, i):
        distance = np.abs(anaphor - token).clip(max=REACH - 1)
        np.maximum(levels, encoding.attention[np.maximum(anaphor, token), distance], out=levels)
    matrix[near, :ATTENTIONS] = levels / np.float32(64)
    matrix[near, ATTENTIONS] = levels[:, 0] > 0
    unit = heads / (np.linalg.norm(heads, axis=1, keepdims=True) + 1e-6)
    first = later.min(initial=len(unit))
    matrix[:, -1] = 4 * (unit @ unit[first:].T)[earlier, later - first]
    return matrix
