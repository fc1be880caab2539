"""Each rule against gold, on the train sets: python -m benchmarks.rules

The defaults follow from these figures, so they are not taken from dev.
"""

from collections import Counter

import numpy as np

from benchmarks.common import MODELS, corpus, print_table
from coref_core.data.graph import together
from coref_core.explain.violations import Violations
from coref_core.pipeline.choice import annotation_scorer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.rules import RULES

_TIES = ", its ties"


def measure(name: str) -> dict[str, str]:
    """The share of a rule's forbidden pairs that corefer, or of its demands that gold fails.

    Its ties have a row of their own, with the share that do not corefer.
    """
    settings = Settings(solver="closure").updated(rules=list(RULES))
    tried, wrong = Counter[str](), Counter[str]()
    for document in corpus(name, "train"):
        run = run_pipeline(document, settings, scorer=annotation_scorer(settings, joins=True))
        in_gold = Violations(run, run.before).by_rule
        in_all = Violations(run, np.zeros_like(run.before)).by_rule
        for rule in run.rules:
            tried[rule.name] += len(in_all.get(rule.name, ())) + len(rule.finding.needs)
            wrong[rule.name] += len(in_gold.get(rule.name, ()))
            wrong[rule.name] += sum(not need.is_met(run.before) for need in rule.finding.needs)
            if len(ties := rule.finding.ties):
                tried[f"{rule.name}{_TIES}"] += len(ties)
                wrong[f"{rule.name}{_TIES}"] += int((~together(run.before, ties)).sum())
            for cap in (e for e in rule.finding.exclusions if e.limit > 1):
                tried[rule.name] += len(np.unique(run.before[cap.members]))
                wrong[rule.name] += len(cap.broken_in(run.before))
    return {row: f"{wrong[row] / count:.1%} of {count:,}" for row, count in tried.items() if count}


if __name__ == "__main__":
    columns = {name: measure(name) for name in (*MODELS, "gum")}
    rows = (
        [f"`{name}`{part}", rule.default, *(c.get(name + part, "none") for c in columns.values())]
        for name, rule in RULES.items()
        for part in ("", _TIES)
        if not part or name + part in columns["litbank"]
    )
    print_table(["Rule", "Default", *columns], rows)
