"""Five kinds of hard pronoun in short texts: python -m benchmarks.pronouns

A text is right if its pronouns, and the mentions that they stand for, are grouped as in the key.
"""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from benchmarks.common import print_table
from coref_core import Document, resolve, score
from coref_core.lang.en.words import PRONOUNS
from coref_core.training.english.corpora import read_short_texts

TEXTS = Path(__file__).with_name("pronoun_texts")
SHOWING = 16
"""How many of a file's texts show its kind. The rest look alike, but call for another answer."""


def is_right(key: Document, response: Document) -> bool:
    assert key.partition
    assert response.partition
    wanted = {m.spans[0]: key.partition.entity_of[m.id] for m in key.mentions}
    found = {m.spans[0]: response.partition.entity_of[m.id] for m in response.mentions}
    pronouns = {(a, b) for a, b in wanted if b - a == 1 and key.tokens[a].text.lower() in PRONOUNS}
    return all(
        (wanted[a] == wanted[b]) == (found.get(a, a) == found.get(b, b))
        for a, b in combinations(wanted, 2)
        if a in pronouns or b in pronouns
    )


def rows(model: str = "auto") -> Iterator[list[object]]:
    for path in sorted(TEXTS.glob("*.txt")):
        keys = read_short_texts(path)
        responses = [resolve(key, model=model, mentions="detect").document for key in keys]
        right = list(map(is_right, keys, responses))
        counts = (f"{sum(part)} of {len(part)}" for part in (right[:SHOWING], right[SHOWING:]))
        yield [path.stem, *counts, 100 * score(keys, responses, singletons="drop").conll]


if __name__ == "__main__":
    print_table(["Kind", "Right", "Near misses right", "CoNLL F1"], rows())
