"""Telling fiction from other prose, by how often a text uses the commonest words and marks."""

import json
import math
from collections import Counter
from functools import cache
from pathlib import Path

from coref_core.data.document import Document

PATH = Path(__file__).parents[1] / "models" / "genre.json"
BIAS = ""
"""The feature that every text has."""

_LEAST_TOKENS = 100  # Fewer say too little, and a short example often needs "it" resolved.
_MOST_TOKENS = 5000
# The model for fiction would miss a report's things and events, which is the worse mistake. So a
# text must be clearly a story, and the shorter it is, the more clearly.
_MARGIN, _NOISE = 1.5, 20
_PLAIN = str.maketrans("“”‘’—", "\"\"''-")


def is_fiction(document: Document) -> bool:
    """Whether a text reads as a story."""
    if len(document.tokens) < _LEAST_TOKENS:
        return False
    weights, features = _shipped_weights(), features_of(document)
    log_odds = sum(weights.get(name, 0) * value for name, value in features.items())
    return log_odds > _MARGIN + _NOISE / math.sqrt(len(document.tokens))


def features_of(document: Document) -> dict[str, float]:
    """For each word, the square root of its share. A long text is sampled evenly."""
    tokens = document.tokens[:: len(document.tokens) // _MOST_TOKENS + 1]
    counts = Counter(_feature(token.text) for token in tokens if token.text)
    return {name: math.sqrt(count / len(tokens)) for name, count in counts.items()} | {BIAS: 1}


def _feature(word: str) -> str:
    return "0" if word[0].isdecimal() else word.lower().translate(_PLAIN)


@cache
def _shipped_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(PATH.read_text(encoding="utf-8"))
    return weights
