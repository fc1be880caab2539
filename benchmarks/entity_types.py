"""Predicted entity types against gold: python -m benchmarks.entity_types [--fit]

With --fit, the shipped weights are first fitted on the train sets of LitBank and GUM.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.common import corpus, print_table
from coref_core import Document
from coref_core.entities import types
from coref_core.language.analysis import Analysis
from coref_core.language.text import Text
from harness.corpora import DATA

_LITBANK = {"PER": "person", "ORG": "organization", "VEH": "object"}  # The others are places.
_LEAST_USES, _LEAST_WEIGHT = 3, 0.15

Typed = tuple[Analysis, list[int], str]


def litbank_types(document: Document, split: str) -> dict[str, str]:
    """By the words of each mention, from LitBank's own tables."""
    path = DATA / "litbank-layers" / split / "coref" / f"{document.name}.ann"
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return {row[6]: _LITBANK.get(row[7], "place") for row in rows if row[0] == "MENTION"}


def entities(name: str, split: str) -> Iterator[Typed]:
    for document in corpus(name, split):
        assert document.partition
        text = Text(document)
        analysis = text.analysis(text.parse, document.mentions)
        places = {mention.id: place for place, mention in enumerate(document.mentions)}
        by_words = litbank_types(document, split) if name == "litbank" else {}
        for ids in document.partition.entities:
            mentions = list(map(document.mention, ids))
            found = Counter(
                dict(m.attributes).get("etype")
                or by_words.get(" ".join(document.words[m.start : m.end]))
                for m in mentions
            )
            if (kind := found.most_common(1)[0][0]) in types.TYPES:
                yield analysis, [places[id] for id in ids], kind


def fit(examples: list[Typed]) -> None:
    rows = []
    for analysis, places, _ in examples:
        row: dict[str, float] = defaultdict(float)
        for place in places:
            for feature in types.features_of(analysis, place):
                row[feature] += 1 / len(places)
        rows.append(row)
    uses = Counter(feature for row in rows for feature in row)
    rows = [{f: value for f, value in row.items() if uses[f] >= _LEAST_USES} for row in rows]
    vectors = DictVectorizer()
    # A cast is read from the top, so a large entity counts for more.
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=1000).fit(
        vectors.fit_transform(rows),
        [types.TYPES.index(kind) for *_, kind in examples],
        np.sqrt([len(places) for _, places, _ in examples]),
    )
    lines = [
        f"{json.dumps(name)}:{json.dumps(own.round(1).tolist(), separators=(',', ':'))}"
        for name, own in zip(vectors.feature_names_, model.coef_.T + 0.0, strict=True)
        if np.abs(own).max() >= _LEAST_WEIGHT
    ]
    types.PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def predicted(analysis: Analysis, places: list[int]) -> str:
    return types.TYPES[sum(types.votes_of(analysis, place) for place in places).argmax()]


def main() -> None:
    if "--fit" in sys.argv:
        fit([own for name in ("litbank", "gum") for own in entities(name, "train")])
    rows = []
    for name in ("litbank", "gum"):
        dev = list(entities(name, "dev"))
        for least in (1, 3):
            chosen = [own for own in dev if len(own[1]) >= least]
            gold, found = [own[2] for own in chosen], [predicted(*own[:2]) for own in chosen]
            precision, recall, *_ = precision_recall_fscore_support(
                gold, found, labels=types.TYPES[:3], zero_division=0
            )
            right = np.mean(np.array(gold) == found)
            commonest = Counter(gold).most_common(1)[0][1] / len(gold)
            rates = (f"{p:.0%}, {r:.0%}" for p, r in zip(precision, recall, strict=True))
            rows.append([name, least, len(gold), f"{right:.0%}", f"{commonest:.0%}", *rates])
    heads = ["Dev set", "Least mentions", "Entities", "Right", "The commonest type"]
    print_table([*heads, *(f"{kind}: precision, recall" for kind in types.TYPES[:3])], rows)


if __name__ == "__main__":
    main()
