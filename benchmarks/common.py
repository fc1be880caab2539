"""What the benchmarks share."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from coref_core import Document, read
from coref_core.formats.losses import flatten
from coref_core.tokenisation.spacing import lay_out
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
    """With tokens, sentences and speakers alone: no gold syntax, spacing or paragraphs."""
    documents = []
    for document in (flatten(document, []) for document in read(DATA / name / split)):
        text, tokens = lay_out(
            [t.text for t in document.tokens], [t.speaker for t in document.tokens]
        )
        documents.append(replace(document, text=text, tokens=tokens, source=None))
    return documents


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
