"""The model multilingual on the dev sets of four languages.

python -m benchmarks.multilingual                  accuracy
python -m benchmarks.multilingual speed            against the English model, and on a whole book
python -m benchmarks.multilingual left-out MODEL   adapting to Dutch a model that never saw it
"""

import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks.common import Result, corpus, print_table, timed
from coref_core import Document, read, resolve, score, training
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.scorers.model import Model, load_model
from coref_core.scorers.trained import ModelScorer
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_core.tokenisation.spacing import lay_out
from coref_core.training.excerpts import parts
from coref_core.training.multilingual.fitting import Tuning
from coref_core.training.multilingual.shipped import LEFT_OUT
from harness.corpora import DATA

SINGLETONS = {"fr": "keep", "nl": "keep", "de": "keep", "no": "drop"}
SIZES = (2, 5, 10)
PIECE = 2000


def documents_of(code: str, split: str = "dev") -> list[Document]:
    return [d for d in read(DATA / "languages" / code / split) if d.partition]


def pieces(documents: Sequence[Document]) -> list[Document]:
    return [p for d in documents for p in parts(d, max(round(len(d.tokens) / PIECE), 1))]


def as_typed(document: Document) -> Document:
    """The key over a plain text. The corpora's own spacing would give their mentions away."""
    assert document.partition
    text, starts, ends = "", [], []
    for first, last in document.sentences:
        # In the Norwegian corpus, a bar ends a line that has no stop.
        words = ["" if word == "|" else word for word in document.words[first:last]]
        line, tokens = lay_out(words, [None] * len(words))
        starts += [len(text) + token.start for token in tokens]
        ends += [len(text) + token.end for token in tokens]
        gap = document.text[document.tokens[last - 1].end :][:4]
        text += line + ("\n\n" if "\n\n" in gap or line[-1:].isalnum() else " ")
    entities = [
        [(starts[m.start], ends[m.end - 1]) for m in map(document.mention, entity)]
        for entity in document.partition.entities
    ]
    spans = [[(start, end) for start, end in entity if start < end] for entity in entities]
    return Document.from_text(text, filter(None, spans), id=document.id)


def on_the_processor(work: Callable[[], Result]) -> tuple[float, Result]:
    """The processor's seconds, which depend little on what else the machine is doing."""
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def accuracy_rows() -> Iterator[list[object]]:
    for code, singletons in SINGLETONS.items():
        documents, cache = documents_of(code), StageCache(2**31)

        def conll(keys, settings, texts=None, cache=cache, singletons=singletons):
            found = [run_pipeline(d, settings, cache).document() for d in texts or keys]
            return score(keys, found, singletons=singletons)

        default = Settings()
        whole, typed = conll(documents, default), list(map(as_typed, documents))
        mentions = whole.metrics["mentions"]
        others = (
            conll(documents, default.updated(solver="closure", rules="none")),
            conll(documents, default.updated(mentions="given")),
            conll(pieces(documents), default),
            conll(typed, default, [Document.from_text(d.text, id=d.id) for d in typed]),
        )
        found = f"{100 * mentions.precision:.1f} / {100 * mentions.recall:.1f}"
        yield [code, found, *(100 * scores.conll for scores in (whole, *others))]


def speed_rows() -> Iterator[list[object]]:
    def seconds(texts: Sequence[str]) -> float:
        resolve(texts[0][:500])
        took, results = on_the_processor(lambda: list(map(resolve, texts)))
        return took * PIECE / sum(len(result.document.tokens) for result in results)

    english = seconds([document.text for document in corpus("litbank")[:3]])
    yield ["English", f"{english:.2f}", "1"]
    for code in SINGLETONS:
        own = seconds([piece.text for piece in pieces(documents_of(code))[:3]])
        yield [code, f"{own:.2f}", f"{own / english:.2f}"]


def book() -> str:
    text = "\n\n".join(document.text for document in documents_of("fr", "train")[:6])
    took, result = timed(lambda: resolve(text))
    document, peak = result.document, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"{len(document.tokens):,} French tokens, {len(document.mentions):,} mentions: "
        f"{took:.0f} s, {peak:.0f} MB, {result.status}, {result.violations_after} violations"
    )


def left_out_rows(path: str) -> Iterator[list[object]]:
    base, dev, cache = load_model(path), documents_of(LEFT_OUT), StageCache(2**31)
    assert base.network and LEFT_OUT not in base.network.conventions
    drawn = random.Random(0).sample(pieces(documents_of(LEFT_OUT, "train")), max(SIZES))
    # Without the language's word lists, which a language that is new to us would not have.
    settings = Settings().updated(rules="none")

    def conll(model: Model) -> list[float]:
        scorer = ModelScorer(model, detects=True)
        found = [run_pipeline(d, settings, cache, scorer=scorer).document() for d in dev]
        return [100 * score(dev, found, singletons=s).conll for s in ("keep", "drop")]

    yield [0, *conll(base), ""]
    for size in SIZES:
        took, model = on_the_processor(lambda size=size: training.adapt(base, drawn[:size], Job()))
        yield [size, *conll(model), round(took)]
    with tempfile.TemporaryDirectory() as folder:
        took, model = on_the_processor(
            lambda: training.adapt(base, drawn, Job(), Tuning(Path(folder)))
        )
    yield [f"{len(drawn)}, with the encoder tuned", *conll(model), round(took)]


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            header = ["Language", "Mentions: precision / recall", "CoNLL F1", "Links alone"]
            header += ["Given mentions", "In pieces", "From plain text"]
            print_table(header, accuracy_rows())
        case ["speed"]:
            print(book())
            print_table(["Text", "Seconds for 2,000 tokens", "Ratio"], speed_rows())
        case ["left-out", path]:
            header = ["Documents", "With singletons", "Without", "Seconds"]
            print_table(header, left_out_rows(path))
        case _:
            sys.exit(__doc__)
