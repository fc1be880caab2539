"""Passages of the corpora, as people paste them, each with a model that has not learned from it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from benchmarks.common import MODELS, corpus
from coref_core import Document
from coref_core.language.text import Text
from coref_core.scorers.lexicon import Lexicon
from coref_core.scorers.model import Model, load_model
from coref_core.training.examples import gold_labels
from coref_core.training.excerpts import parts
from coref_core.training.texts import FOLDS

_TOKENS = 300


class Passage(NamedTuple):
    """A stretch of whole sentences with its gold entities, and the model to resolve it with."""

    key: Document
    model: Model


def passages(name: str, split: str) -> Iterator[Passage]:
    """Those of the corpus `litbank` or `ontogum`. The split `train` is cross-validated."""
    model = load_model(MODELS[name])
    for number, document in enumerate(corpus(name, split)):
        unseen = _without(model, document, number % FOLDS) if split == "train" else model
        for part in parts(document, max(1, round(len(document.tokens) / _TOKENS))):
            if part.partition:
                yield Passage(part, unseen)


def _without(model: Model, document: Document, fold: int) -> Model:
    """Only the networks that did not learn from a document, and a lexicon without its words.

    The encoder was tuned on all the documents, so it goes without its adapters.
    """
    text = Text(document)
    reading = model.reading(text.analysis(text.parse, document.mentions))
    words = Lexicon.learn(reading, gold_labels(document, document.mentions).tolist()).counts
    return replace(
        model,
        detector=replace(model.detector, networks=model.detector.networks[fold : fold + 1]),
        classifier=replace(model.classifier, rankers=model.classifier.rankers[fold : fold + 1]),
        adapters={},
        lexicon=Lexicon(dict(Counter(model.lexicon.counts) - Counter(words))),
    )
