"""The rules of each declared language against gold: python -m benchmarks.language_rules [SPLIT]

Each is applied to the gold mentions, whether or not the language ships it. Which ones it ships is
decided on train; the default split is dev.
"""

import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np

from benchmarks.common import print_table
from coref_core import Document, read
from coref_core.data.graph import Ints, together
from coref_core.lang import LANGUAGES
from coref_core.lang.declaration import WORD_RULES
from coref_core.language.text import Text
from coref_core.pipeline.settings import Settings
from coref_core.rules import RULES
from coref_core.rules.base import Finding
from harness.corpora import DATA

CODES = ("fr", "de", "nl", "no")


def documents_in(code: str, split: str) -> list[Document]:
    return read(DATA / "languages" / code / split, format=f"language={code}")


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
    for document in (document for document in documents_in(code, split) if document.mentions):
        text, gold = Text(document), gold_labels(document)
        analysis = text.analysis(text.plain_parse, document.mentions)
        for name in (name for name in RULES if name in WORD_RULES):
            for verb, count, contradicted in _counts(RULES[name].find(analysis, options), gold):
                tried[f"`{name}` {verb}"] += count
                wrong[f"`{name}` {verb}"] += contradicted
    return {row: f"{wrong[row] / count:.1%} of {count:,}" for row, count in tried.items() if count}


if __name__ == "__main__":
    columns = {LANGUAGES[code].name: measure(code, [*sys.argv[1:], "dev"][0]) for code in CODES}
    names = dict.fromkeys(row for column in columns.values() for row in column)
    rows = ([name, *(column.get(name, "none") for column in columns.values())] for name in names)
    print_table(["Gold contradicts", *columns], rows)
