"""Fitting the model of entity types: logistic regression on the mean of the mentions' features."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from coref_core.entities.types import TYPES, features_of
from coref_core.language.analysis import Analysis

_LEAST_USES, _LEAST_WEIGHT = 3, 0.15


class TypedEntity(NamedTuple):
    """An entity's mentions, by their places in an analysis, and its gold type."""

    analysis: Analysis
    places: list[int]
    type: str


def fit_types(entities: Sequence[TypedEntity]) -> dict[str, list[float]]:
    """Each feature's weight for each of `TYPES`, all of which must occur among `entities`.

    Rare features and those with small weights are left out.
    """
    rows = list(map(_mean_features, entities))
    uses = Counter(feature for row in rows for feature in row)
    rows = [{f: value for f, value in row.items() if uses[f] >= _LEAST_USES} for row in rows]
    vectors = DictVectorizer()
    # A cast is read from the top, so a large entity counts for more.
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=1000).fit(
        vectors.fit_transform(rows),
        [TYPES.index(entity.type) for entity in entities],
        np.sqrt([len(entity.places) for entity in entities]),
    )
    return {
        name: weights.round(1).tolist()
        for name, weights in zip(vectors.feature_names_, model.coef_.T, strict=True)
        if np.abs(weights).max() >= _LEAST_WEIGHT
    }


def _mean_features(entity: TypedEntity) -> dict[str, float]:
    means: dict[str, float] = defaultdict(float)
    for place in entity.places:
        for feature in features_of(entity.analysis, place):
            means[feature] += 1 / len(entity.places)
    return means
