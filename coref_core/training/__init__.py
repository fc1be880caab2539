"""Fitting a model to an annotated corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scipy.special import expit

from coref_core.document import Document
from coref_core.errors import CorefError
from coref_core.formats.losses import flatten
from coref_core.job import Job
from coref_core.language.parse import looks_english, parse
from coref_core.scoring.detector import Detector
from coref_core.scoring.lexicon import Lexicon
from coref_core.scoring.model import Model
from coref_core.scoring.scorers import RuleScorer, Scorer
from coref_core.training.boosting import fit_boosted
from coref_core.training.examples import Example, make_examples
from coref_core.training.excerpts import excerpts
from coref_core.training.mentions import fit_detector
from coref_core.training.relaxcor import fit_relaxcor
from coref_core.training.soon import fit_soon, fit_tree
from coref_core.training.tuning import tune

KINDS: dict[str, Callable[[Sequence[Example], Job], Scorer]] = {
    "boosted": fit_boosted,
    "relaxcor": fit_relaxcor,
    "soon": fit_soon,
    "tree": fit_tree,
}
_TUNE_ON_EVERY = 4
_SINGLETON_SHARE = 0.15  # Below this share of entities, singletons are slips, not a convention.


@dataclass(frozen=True, eq=False)
class Corpus:
    """All that the kinds of pair model have in common."""

    detector: Detector
    lexicon: Lexicon
    examples: list[Example]
    singletons: bool
    about: dict[str, Any]


def train(documents: Sequence[Document], kind: str, job: Job) -> Model:
    if kind not in KINDS:
        raise CorefError(f"There is no kind of model {kind!r}. Choose from {', '.join(KINDS)}.")
    return fit(prepare(documents, job), kind, job)


def prepare(documents: Sequence[Document], job: Job) -> Corpus:
    annotated = [flatten(document, []) for document in documents if document.partition]
    entities = [e for d in annotated if d.partition for e in d.partition.entities]
    if all(len(entity) < 2 for entity in entities):
        raise CorefError(
            "The corpus has no entity with two mentions, so there is nothing to learn."
        )
    if 2 * sum(map(looks_english, annotated)) < len(annotated):
        raise CorefError(
            "The corpus does not look like English, and training uses an English parser."
        )
    texts = list(enumerate(annotated))
    texts += [
        (source, part) for source, document in enumerate(annotated) for part in excerpts(document)
    ]
    sources, parses = [source for source, _ in texts], []
    for done, (_, document) in enumerate(texts):
        job.checkpoint("Parsing", done / len(texts))
        parses.append(parse(document, replace(job, on_progress=None) if done else job))
    singletons = sum(len(entity) == 1 for entity in entities) > _SINGLETON_SHARE * len(entities)
    detector, detections = fit_detector(parses, sources, singletons, job)
    lexicon, examples = make_examples(parses, sources, detections, job)
    about = {"documents": len(annotated), "mentions": sum(map(len, entities))}
    return Corpus(detector, lexicon, examples, singletons, about)


def fit(corpus: Corpus, kind: str, job: Job) -> Model:
    """Tune on every fourth document with a scorer fitted to the rest; then fit to all."""
    learned = [e for e in corpus.examples if (e.source + 1) % _TUNE_ON_EVERY]
    held_out = [e for e in corpus.examples if e.whole and not (e.source + 1) % _TUNE_ON_EVERY]
    defaults: dict[str, Any] = {"antecedents": 3}
    if held_out:
        job.checkpoint("Fitting a trial model", 0)
        # Choosing features is slow and has folds of its own, so the trial tree keeps them all.
        trial = KINDS["tree" if kind == "soon" else kind](learned, job)
        defaults = tune(trial, held_out, corpus.singletons, job, _balance(trial))
    job.checkpoint("Fitting the pair model", 0)
    scorer = KINDS[kind](corpus.examples, job)
    return Model(
        detector=corpus.detector,
        lexicon=corpus.lexicon,
        scorer=scorer,
        singletons=corpus.singletons,
        defaults=defaults | _balance(scorer),
        about=corpus.about | {"kind": kind},
    )


def _balance(scorer: Scorer) -> dict[str, Any]:
    """For learned rules, the threshold at which an edge's weight is exactly their sum."""
    if isinstance(scorer, RuleScorer) and scorer.slope is not None:
        return {"threshold": float(expit(scorer.intercept))}
    return {}
