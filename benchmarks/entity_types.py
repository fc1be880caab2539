"""Predicted entity types against gold: python -m benchmarks.entity_types"""

from collections import Counter

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.common import print_table
from coref_core.entities import types
from coref_core.language.analysis import Analysis
from coref_core.training.corpora import typed_entities
from harness.corpora import DATA


def predicted(analysis: Analysis, places: list[int]) -> str:
    return types.TYPES[sum(types.votes_of(analysis, place) for place in places).argmax()]


def main() -> None:
    rows = []
    for name in ("litbank", "gum"):
        dev = list(typed_entities(DATA, name, "dev"))
        for least in (1, 3):
            chosen = [entity for entity in dev if len(entity.places) >= least]
            gold = [entity.type for entity in chosen]
            found = [predicted(entity.analysis, entity.places) for entity in chosen]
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
