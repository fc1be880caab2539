"""Seconds to resolve 2,000 tokens, with the models loaded: python -m benchmarks.document"""

from statistics import median

from benchmarks.common import corpus, print_table, timed
from coref_core import resolve
from coref_core.training.excerpts import passage

TOKENS = 2000


def row(model: str) -> list[object]:
    long_enough = [d for d in corpus("litbank", "train") if len(d.tokens) >= TOKENS][:10]
    resolve("Anne came. She left.", model=model)
    cut = [passage(document, 0, TOKENS, []) for document in long_enough]
    seconds = [timed(lambda d=d: resolve(d, model=model))[0] for d in cut]
    return [model, f"{median(seconds):.2f}", f"{max(seconds):.2f}"]


if __name__ == "__main__":
    models = ("fiction", "general", "fiction-light")
    print_table(["Model", "Median (s)", "Slowest (s)"], map(row, models))
