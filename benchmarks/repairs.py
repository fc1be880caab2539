"""Where the repair closest to gold stands in the list: python -m benchmarks.repairs

With `--train` it measures on twenty documents of each train set, which is where the list was
tuned. With `--novel` it times the list in a whole novel, and checks previews against full solving.
"""

import sys
import time

import numpy as np

from benchmarks.common import SINGLETONS, corpus, print_table
from coref_core import read, score
from coref_core.explain.conflicts import conflicts
from coref_core.explain.moves import moved_places
from coref_core.explain.repairs import repairs
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline, solve
from harness.corpora import DATA

_POOL, _LISTED = 10, 3
_TRAIN_DOCUMENTS, _NOVEL_CONFLICTS, _NOVEL_TAKEN = 20, 20, 8


def ranks(name: str, split: str) -> list[object]:
    """Of up to ten repairs of each conflict, the closest to gold has the highest CoNLL F1.

    Conflicts whose repairs all score alike are left out. By chance is for a shuffled list.
    """
    documents = corpus(name, split)[: _TRAIN_DOCUMENTS if split == "train" else None]
    count, outcomes = 0, []
    for document in documents:
        run = run_pipeline(document, Settings())
        for conflict in conflicts(run):
            count += 1
            found = repairs(run, conflict.first, conflict.second, _POOL)
            results = (run.document(repair.labels) for repair in found)
            f1s = [score(document, r, singletons=SINGLETONS[name]).conll for r in results]
            is_closest = np.isclose(f1s, max(f1s), rtol=0, atol=1e-9)
            if not is_closest.all():
                listed = is_closest[:_LISTED].any()
                outcomes.append((is_closest[0], listed, is_closest.mean(), len(found)))
    first, listed, by_chance, pool = np.mean(outcomes, axis=0)
    return [name, count, len(outcomes), pool, *(f"{s:.0%}" for s in (first, listed, by_chance))]


def novel() -> list[object]:
    """Seconds of CPU, and how many previews are the partition that taking them gives."""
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
    solved = (solve(run.prepared, run.corrections + repair.corrections) for repair in taken)
    exact = sum(
        not moved_places(run, r.labels, s.after) for r, s in zip(taken, solved, strict=True)
    )
    seconds = run.solution.seconds, finding, np.median(listing), max(listing)
    return [run.graph.size, len(found), *(f"{s:.2f}" for s in seconds), f"{exact} of {len(taken)}"]


if __name__ == "__main__":
    if "--novel" in sys.argv:
        times = "Solving", "Finding conflicts", "Three repairs, median", "Worst"
        print_table(["Mentions", "Conflicts", *times, "Exact previews"], [novel()])
    else:
        split = "train" if "--train" in sys.argv else "dev"
        header = "Corpus", "Conflicts", "With a choice", "Repairs each", "First", "Among three"
        print_table([*header, "First, by chance"], (ranks(name, split) for name in SINGLETONS))
