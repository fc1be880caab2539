"""The rules of each declared language: python -m benchmarks.language_rules [f1] [train]

By default, the pairs that each rule forbids or ties among the gold mentions, and the share that
gold contradicts. With `f1`, each rule's effect on the model's result. Rules are chosen on train.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np

from benchmarks.common import print_table
from benchmarks.multilingual import PIECE, SINGLETONS, documents_of, pieces
from coref_core import Document, score
from coref_core.data.graph import Ints, together
from coref_core.lang import LANGUAGES
from coref_core.lang.declaration import WORD_RULES
from coref_core.language.text import Text
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.rules import RULES
from coref_core.rules.base import Finding
from coref_core.scorers.model import MULTILINGUAL
from coref_core.support.cache import StageCache

PIECES = 6


def gold_labels(document: Document) -> Ints:
    assert document.partition
    return np.array([document.partition.entity_of[mention.id] for mention in document.mentions])


def _pairs_among(labels: Ints) -> int:
    counts = np.unique(labels, return_counts=True)[1]
    return int((counts * (counts - 1) // 2).sum())


def _counts(finding: Finding, gold: Ints) -> Iterator[tuple[str, int, int]]:
    """How many pairs are forbidden or tied, and in how many of them gold says otherwise."""
    yield "forbids", len(finding.pairs), int(together(gold, finding.pairs).sum())
    for exclusion in finding.exclusions:
        entities, classes = gold[exclusion.members], exclusion.classes
        differing = _pairs_among(np.zeros_like(classes)) - _pairs_among(classes)
        alike = _pairs_among(entities * (classes.max() + 1) + classes)
        yield "forbids", differing, _pairs_among(entities) - alike
    yield "ties", len(finding.ties), int((~together(gold, finding.ties)).sum())


def measure(code: str, split: str) -> dict[str, str]:
    options, tried, wrong = Settings().values({}), Counter[str](), Counter[str]()
    for document in documents_of(code, split):
        text, gold = Text(document), gold_labels(document)
        analysis = text.analysis(text.plain_parse, document.mentions)
        for name in (name for name in RULES if name in WORD_RULES):
            for verb, count, contradicted in _counts(RULES[name].find(analysis, options), gold):
                tried[f"`{name}` {verb}"] += count
                wrong[f"`{name}` {verb}"] += contradicted
    return {row: f"{wrong[row] / count:.1%} of {count:,}" for row, count in tried.items() if count}


def effects(code: str, split: str) -> dict[str, str]:
    """CoNLL F1 without rules, and what each adds, on some pieces of 2,000 tokens."""
    every, cache = pieces(documents_of(code, split)), StageCache(2**31)
    keys, size = [], 0
    for piece in random.Random(0).sample(every, len(every)):
        if (size := size + len(piece.tokens)) <= PIECES * PIECE:
            keys.append(piece)

    def conll(rules: str) -> float:
        settings = Settings(model=MULTILINGUAL).updated(rules=rules)
        found = [run_pipeline(key, settings, cache).document() for key in keys]
        return 100 * score(keys, found, singletons=SINGLETONS[code]).conll

    without, rules = conll("none"), [name for name in RULES if name in LANGUAGES[code].rules]
    gains = {f"`{name}`": f"{conll(name) - without:+.1f}" for name in rules}
    return {"No rule": f"{without:.1f}", **gains, "All": f"{conll('default') - without:+.1f}"}


if __name__ == "__main__":
    split = "train" if "train" in sys.argv else "dev"
    title, column_of = ("CoNLL F1", effects) if "f1" in sys.argv else ("Gold contradicts", measure)
    columns = {LANGUAGES[code].name: column_of(code, split) for code in SINGLETONS}
    names = dict.fromkeys(row for column in columns.values() for row in column)
    rows = ([name, *(column.get(name, "off") for column in columns.values())] for name in names)
    print_table([title, *columns], rows)
