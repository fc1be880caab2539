"""Fitting the two passes over pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from coref_core.data.graph import Flags, Floats
from coref_core.scorers.candidates import batches
from coref_core.scorers.neural import ranker, second_pass
from coref_core.scorers.neural.classifier import NeuralClassifier, mixed
from coref_core.scorers.neural.ranker import KNOWN_FEATURES, Batch, Featurizer
from coref_core.scorers.neural.second_pass import Draft, entity_feature_matrix, shares
from coref_core.scorers.neural.states import Scale
from coref_core.scorers.neural.tape import Array, Tape, Value, Weights
from coref_core.scorers.pairs import Pairs
from coref_core.support.job import Job
from coref_core.training.examples import Example
from coref_core.training.neural.descent import Schedule, descend, initial
from coref_core.training.texts import FOLDS, fold_progress

FRESH = Schedule(epochs=10, rate=4e-3, decay=1.0, least_steps=200)
ADAPTED = Schedule(epochs=6, rate=2e-3, decay=0.3, least_steps=100)
SECOND_FRESH = Schedule(epochs=3, rate=5e-3, decay=0.05, least_steps=400)
SECOND_ADAPTED = Schedule(epochs=2, rate=1e-3, decay=0.0, least_steps=60)
_ANAPHORS_A_STEP = 80
_PAIRS_A_STEP = 2000
_LEAST_CHANCE = 0.12
_FIRST_SHARE = 0.5  # Shares from a third to two thirds do equally well in cross-validation.
_FEATURES = tuple(name for name in KNOWN_FEATURES if not name.startswith("I_"))


class _Step(NamedTuple):
    """The pairs of some anaphors in one example, as one step of training."""

    place: int
    rows: slice
    fold: int
    batch: Batch
    targets: Flags


@dataclass(eq=False)
class _Sampled:
    """A step with each pair's chance of being drawn.

    Most pairs are soon plainly wrong. They are then seldom drawn, and count for more.
    """

    step: _Step
    chances: Floats


def new_featurizer(scale: Scale | None) -> Featurizer:
    return Featurizer(_FEATURES, scale)


def fit_links(
    examples: Sequence[Example], featurizer: Featurizer, base: NeuralClassifier | None, job: Job
) -> tuple[NeuralClassifier, list[Floats]]:
    """The scorer, and each example's scores by way of the ranker that did not learn from it."""
    steps = describe(examples, featurizer, job)
    rankers = tuple(
        fit_ranker(
            [step for step in steps if step.fold != fold] or steps,
            base.rankers[fold % len(base.rankers)] if base else None,
            featurizer,
            fold,
            job,
        )
        for fold in range(FOLDS)
    )
    ratings = [np.zeros(len(example.pairs)) for example in examples]
    while steps:
        step = steps.pop()
        output = ranker.ratings(Tape(rankers[step.fold]), step.batch.of_type(np.float32))
        ratings[step.place][step.rows] = output.data[:, 0]
    weights, scores = fit_second_pass(examples, ratings, base.second_pass if base else None, job)
    return NeuralClassifier(featurizer, rankers, weights, _FIRST_SHARE), scores


def describe(examples: Sequence[Example], featurizer: Featurizer, job: Job) -> list[_Step]:
    steps = []
    for place, example in enumerate(examples):
        job.checkpoint("Describing pairs", place / len(examples))
        targets = example.targets
        for rows in batches(example.pairs, _ANAPHORS_A_STEP):
            batch = featurizer.batch(Pairs(example.table, example.pairs[rows])).of_type(np.float16)
            steps.append(_Step(place, rows, example.source % FOLDS, batch, targets[rows]))
    return steps


def fit_ranker(
    steps: Sequence[_Step], base: Weights | None, featurizer: Featurizer, fold: int, job: Job
) -> Weights:
    sample = np.vstack([step.batch.pairs[::20] for step in steps])
    centre = {"pairs_centre": sample.mean(axis=0, dtype=np.float32)}
    return descend(
        base or initial(featurizer.shapes(), fold) | centre,
        [_Sampled(step, np.full(len(step.targets), 0.3)) for step in steps],
        _ranking_loss,
        ADAPTED if base else FRESH,
        fold,
        fold_progress(job, "Learning to rank antecedents", fold),
        lambda item: len(item.step.batch.traits) / _ANAPHORS_A_STEP,
    )


def _ranking_loss(tape: Tape, item: _Sampled, random: np.random.Generator) -> tuple[Value, Array]:
    """Minus the log of the probability of all right answers: any antecedent, or else none."""
    targets = item.step.targets
    chances = np.where(targets, 1, item.chances)
    drawn = random.random(len(targets)) < chances
    drawn[-1] = True
    rows = np.flatnonzero(drawn)
    batch, right = item.step.batch.only(rows).of_type(np.float32), targets[rows]
    output = ranker.ratings(tape, batch)
    ratings, size = output.data[:, 0].astype(float), len(batch.traits)
    share, _ = shares(batch.j, ratings - np.log(chances[rows]), size)
    item.chances[rows] = (50 * share * chances[rows]).clip(_LEAST_CHANCE, 1)
    wanted = share * right / (np.bincount(batch.j, share * right, size)[batch.j] + 1e-300)
    return output, (share - wanted).astype(np.float32)


def fit_second_pass(
    examples: Sequence[Example], ratings: Sequence[Floats], base: Weights | None, job: Job
) -> tuple[Weights, list[Floats]]:
    """The second network's weights, and the scores that it gives each example's pairs."""
    step = "Learning from whole entities"
    matrices: list[Array] = []
    for example, rating in zip(examples, ratings, strict=True):
        job.checkpoint(step, len(matrices) / len(examples) / 2)
        matrices.append(entity_feature_matrix(Draft(Pairs(example.table, example.pairs), rating)))
    features = np.ascontiguousarray(np.vstack(matrices))
    targets = np.concatenate([example.targets for example in examples])

    def loss(tape: Tape, _: int, random: np.random.Generator) -> tuple[Value, Array]:
        rows = random.integers(len(targets), size=_PAIRS_A_STEP)
        output = second_pass.log_odds(tape, features[rows])
        return output, expit(output.data[:, 0]) - targets[rows]

    centre = {"clues_centre": features.mean(axis=0, dtype=float).astype(np.float32)}
    weights = descend(
        base or initial(second_pass.SHAPES, 0) | centre,
        range(len(targets) // _PAIRS_A_STEP + 1),
        loss,
        SECOND_ADAPTED if base else SECOND_FRESH,
        0,
        lambda done: job.checkpoint(step, (1 + done) / 2),
    )
    outputs = (second_pass.log_odds(Tape(weights), matrix).data[:, 0] for matrix in matrices)
    return weights, [
        mixed(first, second.astype(float), _FIRST_SHARE)
        for first, second in zip(ratings, outputs, strict=True)
    ]
