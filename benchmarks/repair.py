"""Whether the repair helps on passages of about 300 tokens: python -m benchmarks.repair [SPLIT...]

Each passage's CoNLL F1, singletons dropped, is compared with that of the model's own links.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.common import MODELS, print_table
from benchmarks.passages import passages
from coref_core import Document, score
from coref_core.data.graph import together
from coref_core.explain.violations import Violations
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.scorers.trained import ModelScorer
from coref_core.support.cache import StageCache
from coref_core.training.examples import gold_labels

_LINKS = Settings(solver="closure").updated(rules="none")
_VARIANTS = {
    "Default": Settings(),
    "Klenner's objective": Settings().updated(options={"objective": "klenner"}),
    "Every tie hard": Settings().updated(options={"tie_certainty": 0}),
    "No second choice": Settings().updated(options={"second_choice": False}),
    "`relax`": Settings(solver="relax"),
}


def overrulings(run: Run, key: Document) -> Iterator[tuple[str, bool]]:
    """Where a rule contradicts the links, and whether gold agrees with the rule.

    A rule counts once for each two gold entities, and not at all for a span that gold lacks.
    """
    gold = gold_labels(key, run.mentions)
    found = {name: (pairs, False) for name, pairs in Violations(run, run.before).by_rule.items()}
    for rule in run.binding:
        ties = rule.finding.ties[run.ties.find(np.sort(rule.finding.ties)) >= 0]
        found[f"{rule.name}, its ties"] = ties[~together(run.before, ties)], True
    for name, (pairs, joins) in found.items():
        for first, second in np.unique(np.sort(gold[pairs]), axis=0):
            if first >= 0:
                yield name, (first == second) == joins


def conll(keys: list[Document], responses: list[Document]) -> float:
    return 100 * score(keys, responses, singletons="drop").conll


def measure(name: str, split: str, verdicts: dict[str, Counter[bool]]) -> Iterator[list[object]]:
    keys, linked, repaired = [], [], defaultdict(list)
    for key, model in passages(name, split):
        cache, scorer = StageCache(), ModelScorer(model, detects=True)
        keys.append(key)
        linked.append(run_pipeline(key, _LINKS, cache, scorer=scorer).document())
        for label, settings in _VARIANTS.items():
            run = run_pipeline(key, settings, cache, scorer=scorer)
            repaired[label].append(run.document())
            for rule, is_right in overrulings(run, key) if label == "Default" else ():
                verdicts[rule][is_right] += 1
    for label, responses in repaired.items():
        changes = [
            round(conll([key], [after]) - conll([key], [before]), 6)
            for key, before, after in zip(keys, linked, responses, strict=True)
            if before.partition != after.partition
        ]
        better, worse = sum(c > 0 for c in changes), sum(c < 0 for c in changes)
        figures = conll(keys, linked), conll(keys, responses)
        yield [f"{name} {split}", len(keys), label, better, worse, *figures]


def main() -> None:
    verdicts: dict[str, Counter[bool]] = defaultdict(Counter)
    splits = sys.argv[1:] or ["dev", "train"]
    print_table(
        ["Set", "Passages", "Settings", "Better", "Worse", "Links alone", "Repaired"],
        (row for split in splits for name in MODELS for row in measure(name, split, verdicts)),
    )
    print_table(
        ["Rule", "Gold agrees", "Gold disagrees"],
        ([rule, counts[True], counts[False]] for rule, counts in sorted(verdicts.items())),
    )


if __name__ == "__main__":
    main()
