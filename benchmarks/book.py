"""A whole novel, text to entities, against the encoder alone: python -m benchmarks.book

Every measurement has a process of its own, with the models loaded before the clock starts.
"""

import os
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import print_table, timed
from coref_core import resolve
from coref_core.explain.result import result_of
from coref_core.formats.text import document_from_text
from coref_core.language import long_texts
from coref_core.language.encoder.encoding import encode
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.scorers.model import load_model
from coref_core.support.job import Job
from harness.corpora import DATA


class Measured(NamedTuple):
    """One process's work. `added` is what the text added to its `peak` memory, in MB."""

    seconds: float
    peak: float
    added: float
    remark: str


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def solved(text: str, settings: Settings) -> str:
    run = run_pipeline(document_from_text(text, "novel"), settings)
    result = result_of(run)
    gap = f", gap {result.gap:.2%}" if result.gap else ""
    stages = ", ".join(f"{name} {seconds:.1f}" for name, seconds in run.seconds.items())
    return (
        f"{result.status}{gap}; {len(run.mentions):,} mentions; "
        f"{result.violations_after} violations; seconds: {stages}"
    )


def measure(text: str, settings: Settings | None, cache: str) -> Measured:
    """Without settings, only the encoder runs. Texts are cached in `cache`, downloads as ever."""
    resolve("Anne came. She left.", model=settings.model if settings else "fiction")
    long_texts.cache_folder = lambda: Path(cache)
    os.environ.pop(long_texts.SIZE_VARIABLE, None)
    idle = peak_megabytes()
    if settings is None:
        document = document_from_text(text, "novel")
        seconds, remark = (
            timed(lambda: encode(load_model("fiction").recipe, document, Job()))[0],
            "",
        )
    else:
        seconds, remark = timed(lambda: solved(text, settings))
    return Measured(seconds, peak_megabytes(), peak_megabytes() - idle, remark)


def alone(text: str, settings: Settings | None, cache: str) -> Measured:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, text, settings, cache).result()


def main() -> None:
    text = (DATA / "books" / "105_persuasion.txt").read_text(encoding="utf-8")
    tenth, fiction = text[: text.index("\n\n", len(text) // 10)], Settings(model="fiction")
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as other:
        found = {
            "The encoder alone": alone(text, None, cache),
            "`fiction`": alone(text, fiction, cache),
            "The same again, after a restart": alone(text, fiction, cache),
            "Again, with `relax`": alone(text, fiction.updated(solver="relax"), cache),
            "A tenth of the novel": alone(tenth, fiction, cache),
            "`fiction-light`": alone(text, Settings(model="fiction-light"), other),
        }
        megabytes = sum(path.stat().st_size for path in Path(cache).rglob("*.npy")) / 2**20
    encoder = found["The encoder alone"].seconds
    print_table(
        ["Work", "Seconds", "× the encoder", "Peak MB", "Added MB", "Result"],
        (
            [name, seconds, f"{seconds / encoder:.2f}", round(peak), round(added), remark]
            for name, (seconds, peak, added, remark) in found.items()
        ),
    )
    print(f"\nThe cache on disk: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
