"""From documents to a neural model.

Each network leaves out one fold. So every later stage learns from, and the options are tuned on,
answers about texts that the stage before it has not seen.
"""

import math
from collections.abc import Sequence

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.language.encoder.loading import UNTUNED
from coref_core.scorers.model import FORMAT_VERSION, Model
from coref_core.scorers.neural.classifier import NeuralClassifier
from coref_core.scorers.neural.spans import NeuralDetector
from coref_core.scorers.neural.states import Scale
from coref_core.scorers.reading import Reading
from coref_core.support.job import Job
from coref_core.training import texts
from coref_core.training.examples import make_examples
from coref_core.training.excerpts import parts
from coref_core.training.neural.antecedents import fit_links, new_featurizer
from coref_core.training.neural.mentions import fit_detector
from coref_core.training.texts import FOLDS
from coref_core.training.tuning import NEURAL_OPTIONS, NEURAL_SEARCH, TuningSet

_EXCERPT_EVERY = 5


def fit_neural(documents: Sequence[Document], base: Model | None, job: Job) -> Model:
    """Fit the detector, then the two passes, then the options; from `base` if there is one."""
    documents = texts.annotated(documents)
    english, singletons = texts.is_english(documents), texts.marks_singletons(documents)
    old_detector, old_classifier = _networks_of(base, english) if base else (None, None)
    dealt = documents
    if len(documents) < FOLDS:
        count = math.ceil(FOLDS / len(documents))
        dealt = [part for document in documents for part in parts(document, count)]

    scale = old_detector.scale if old_detector else None
    if english:
        encoder = UNTUNED if base is None else base.recipe if base.needs_encoder else None
        ready = texts.english_texts(dealt, job, encoder=encoder, excerpt_every=_EXCERPT_EVERY)
        if base is None:
            scale = Scale.of(text.encoding for text in ready if text.encoding)
    else:
        ready = texts.foreign_texts(dealt, job)

    detector, detections = fit_detector(ready, scale, singletons, old_detector, job)
    featurizer = old_classifier.featurizer if old_classifier else new_featurizer(scale)
    known, reading = (base.lexicon, base.reading) if base else (None, Reading)
    lexicon, examples = make_examples(ready, detections, job, known, featurizer.candidates, reading)
    classifier, scores = fit_links(examples, featurizer, old_classifier, job)
    scored = [(e, pair_scores) for e, pair_scores in zip(examples, scores, strict=True) if e.whole]
    trials = TuningSet(classifier, scored, singletons)
    defaults = trials.tune(NEURAL_SEARCH, NEURAL_OPTIONS, job)
    return Model(
        detector=detector,
        lexicon=lexicon,
        classifier=classifier,
        singletons=singletons,
        own_syntax=not english,
        version=base.version if base else FORMAT_VERSION,
        adapters=base.adapters if base else {},
        defaults=defaults,
        about=texts.summary(documents) | {"kind": "neural", "adapted": base is not None},
    )


def _networks_of(base: Model, english: bool) -> tuple[NeuralDetector, NeuralClassifier]:
    if not isinstance(base.detector, NeuralDetector) or not isinstance(
        base.classifier, NeuralClassifier
    ):
        raise CorefError(
            "Only a neural model, such as general, fiction or multilingual, can be adapted. "
            "Train the other kinds anew."
        )
    if english == base.own_syntax:
        model, corpus = ("another language", "is") if english else ("English", "is not")
        raise CorefError(
            f"That model is for {model}, and the corpus {corpus} English. Adapt multilingual."
        )
    return base.detector, base.classifier
