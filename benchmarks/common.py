"""What the benchmarks share."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from coref_core import Document
from coref_core.training.corpora import plain_corpus
from harness.corpora import DATA

Result = TypeVar("Result")

MODELS = {"litbank": "fiction", "ontogum": "general"}
SINGLETONS = {"litbank": "keep", "ontogum": "drop"}
RULE_SETS = {
    "Default": "default",
    "Without `names`": "default,names=off",
    "Without `speakers`": "default,speakers=off",
    "Without either": "default,names=off,speakers=off",
}


def corpus(name: str, split: str = "dev") -> list[Document]:
    return plain_corpus(DATA / name / split)


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
