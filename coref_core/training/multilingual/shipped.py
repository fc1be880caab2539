"""Train the shipped model multilingual, which takes about two hours on one core.

The first course leaves Dutch out, so that its model shows what to expect in an unknown language.
"""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coref_core.formats import read
from coref_core.language.encoder import adapters
from coref_core.language.encoder.loading import load_encoder
from coref_core.language.encoder.multilingual import ADAPTERS, encode_with
from coref_core.scorers.model import MULTILINGUAL, multilingual_model, to_bytes
from coref_core.scorers.multilingual.network import HEADS, OTHER, Convention, Network
from coref_core.scorers.multilingual.spans import CORPORA
from coref_core.scorers.neural.states import Scale
from coref_core.support.files import write_folder
from coref_core.support.job import Job
from coref_core.training.multilingual.checkpoints import remove_checkpoints
from coref_core.training.multilingual.course import Corpus, Plan
from coref_core.training.multilingual.fitting import annotated_texts, tuned
from coref_core.training.neural.descent import idle_adapters, initial
from coref_core.training.tuning import NEURAL_OPTIONS

LEFT_OUT = "nl"
DEFAULTS = {"pruning": 4, "reorder": False, **NEURAL_OPTIONS}


class Source(NamedTuple):
    """A corpus, the language that it brings, and its share of windows in each of the `PLANS`."""

    folder: str
    code: str
    shares: tuple[int, int]


SOURCES = (
    Source("languages/fr", "fr", (26, 24)),
    Source("languages/de", "de", (26, 26)),
    Source("languages/no", "no", (22, 19)),
    Source("languages/nl", "nl", (0, 17)),
    Source("litbank", "en", (14, 8)),
    Source("ontogum", "en", (12, 6)),
)
PLANS = Plan(2900, 1e-3, 6e-4), Plan(4500, 7e-4, 5e-4, seed=1)


def mixture(*folders: str) -> tuple[float, ...]:
    """Equal weights for some corpora."""
    weights = [(source.folder in folders) / len(folders) for source in SOURCES]
    return (*weights, *[0.0] * (CORPORA - len(weights)))


# The two limits were chosen on the dev sets: for other languages on Dutch, while it was left out.
CONVENTIONS = {
    "fr": Convention(mixture("languages/fr"), True, 0.3, 0.25),
    "de": Convention(mixture("languages/de"), False, 0.15, 0.3),
    "no": Convention(mixture("languages/no"), False, 0.2, 0.45),
    "nl": Convention(mixture("languages/nl"), True, 0.3, 0.45),
    "en": Convention(mixture("ontogum"), False, 0.2, 0.45),
    OTHER: Convention(mixture("languages/de", "languages/no"), False, 0.1, 0.4),
}


def conventions(course: int) -> Mapping[str, Convention]:
    """Those of the model after a course."""
    codes = {source.code for source in SOURCES if source.shares[course]}
    return {code: CONVENTIONS[code] for code in (*sorted(codes), OTHER)}


def untrained() -> Network:
    """With adapters that change nothing, and heads that treat all corpora alike."""
    heads, thin = initial(HEADS, 0), idle_adapters(ADAPTERS)
    unlearned = heads["span_corpus"], heads["span_match"], heads["span_out"][:, 1:]
    for array in (*unlearned, heads["mention_traits"][-CORPORA:]):
        array[:] = 0
    heads["span_out_bias"][0] = -4  # Few spans are mentions.
    for name in ("glance_key", "glance_query"):
        heads[name] /= 2
    unit = np.ones(adapters.WIDTH, dtype=np.float32)
    return Network(thin, heads, Scale(0 * unit, unit), conventions(0))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with languages, litbank and ontogum")
    parser.add_argument("out", type=Path, help="the folder to write the model to")
    parser.add_argument("work", type=Path, help="a folder for checkpoints and the first model")
    arguments = parser.parse_args()
    job = Job(lambda step, share: print(f"\r{step:70}{share:4.0%}", end="", flush=True))

    network = untrained()
    encoder = load_encoder(job, network.recipe)
    texts = {
        source: annotated_texts(
            [d for d in read(arguments.data / source.folder / "train") if d.partition],
            mixture(source.folder),
            encoder,
            job,
        )
        for source in SOURCES
    }
    samples = (own[0].document for source, own in texts.items() if source.shares[0])
    network = replace(network, scale=Scale.of(encode_with(network.recipe, d, job) for d in samples))
    files = (arguments.work, f"without-{LEFT_OUT}"), (arguments.out, MULTILINGUAL)
    for course, (plan, (folder, name)) in enumerate(zip(PLANS, files, strict=True)):
        corpora = [Corpus(texts[s], s.shares[course]) for s in SOURCES if s.shares[course]]
        network = tuned(network, corpora, plan, arguments.work, job)
        network = replace(network, conventions=conventions(course))
        learned = [text for corpus in corpora for text in corpus.texts]
        about = {"documents": len(learned), "mentions": sum(len(text.spans) for text in learned)}
        model = multilingual_model(
            network, DEFAULTS, about | {"kind": MULTILINGUAL, "adapted": False}
        )
        write_folder(folder, {f"{name}.model": to_bytes(model)})
    remove_checkpoints(arguments.work)


if __name__ == "__main__":
    main()
