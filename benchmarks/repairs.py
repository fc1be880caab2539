"""Where the repair closest to gold stands in the list: python -m benchmarks.repairs

With `--train` it measures on twenty documents of each train set, which is where the list was
tuned. With `--novel` it times the list in a whole novel, and checks previews against full solving.
"""

import sys
import time

import numpy as np

from benchmarks.common import SINGLETONS, corpus, print_table
from coref_core import Document, read, score
from coref_core.data.graph import Ints, canonical
from coref_core.explain.conflicts import conflicts
from coref_core.explain.repairs import repairs
from coref_core.explain.violations import Violations
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline, solve
from harness.corpora import DATA

_POOL, _LISTED = 10, 3
_TRAIN_DOCUMENTS, _NOVEL_CONFLICTS, _NOVEL_TAKEN = 20, 20, 8


def ranks(name: str, split: str) -> list[object]:
    """How the lists of a corpus's conflicts compare with gold.

    Of up to ten repairs, the closest has the highest CoNLL F1; where all score alike, none is. A
    repair is right if it groups the mentions of the violation's path as gold does.
    """
    documents = corpus(name, split)[: _TRAIN_DOCUMENTS if split == "train" else None]
    closest, right = [], []
    for document in documents:
        run = run_pipeline(document, Settings())
        gold, violations = _gold_labels(document, run), Violations(run, run.before)
        for first, second, *_ in conflicts(run):
            found = repairs(run, first, second, _POOL)
            results = (run.document(repair.labels) for repair in found)
            f1s = [score(document, r, singletons=SINGLETONS[name]).conll for r in results]
            is_closest = np.isclose(f1s, max(f1s), rtol=0, atol=1e-9)
            if not is_closest.all():
                closest.append((is_closest[0], is_closest[:_LISTED].any(), is_closest.mean()))
            path = [first, *(step.end for step in violations.explain(first, second).path)]
            agrees = [(canonical(r.labels[path]) == canonical(gold[path])).all() for r in found]
            right.append(
                (agrees[0], any(agrees[:_LISTED]), gold[first] == gold[second], len(found))
            )
    shares = *np.mean(closest, axis=0), *np.mean(right, axis=0)[:3]
    pool = float(np.mean(right, axis=0)[3])
    return [name, len(right), pool, len(closest), *(f"{share:.0%}" for share in shares)]


def _gold_labels(document: Document, run: Run) -> Ints:
    """A detected mention that gold lacks is an entity of its own."""
    entity_of = document.partition.entity_of if document.partition else {}
    by_spans = {mention.spans: entity_of[mention.id] for mention in document.mentions}
    return np.array([by_spans.get(m.spans, -1 - place) for place, m in enumerate(run.mentions)])


def novel() -> list[object]:
    """Seconds of CPU, and for how many repairs full solving groups the moved mentions as shown."""
    path = max((DATA / "books").glob("*.txt"), key=lambda path: path.stat().st_size)
    run = run_pipeline(read(path)[0], Settings())
    started = time.process_time()
    found = conflicts(run)
    finding, listing, others = time.process_time() - started, [], []
    for conflict in found[:: max(1, len(found) // _NOVEL_CONFLICTS)]:
        started = time.process_time()
        others += repairs(run, conflict.first, conflict.second)[1:2]
        listing.append(time.process_time() - started)
    taken = others[:: max(1, len(others) // _NOVEL_TAKEN)]
    exact = 0
    for repair in taken:
        named = [run.places[id] for pair in repair.corrections.pairs for id in pair[:2]]
        labels = solve(run.prepared, run.corrections + repair.corrections).after
        shown, got = (canonical(one[named + repair.moved]) for one in (repair.labels, labels))
        exact += np.array_equal(shown, got)
    seconds = run.solution.seconds, finding, np.median(listing), max(listing)
    return [run.graph.size, len(found), *(f"{s:.2f}" for s in seconds), f"{exact} of {len(taken)}"]


if __name__ == "__main__":
    if "--novel" in sys.argv:
        times = "Solving", "Finding conflicts", "Three repairs, median", "Worst"
        print_table(["Mentions", "Conflicts", *times, "Exact previews"], [novel()])
    else:
        split = "train" if "--train" in sys.argv else "dev"
        closest = "Closest is first", "Among three", "First by chance"
        right = "First is right", "One of three is", "The rule is wrong"
        header = "Corpus", "Conflicts", "Repairs each", "With a closest", *closest, *right
        print_table(header, (ranks(name, split) for name in SINGLETONS))
