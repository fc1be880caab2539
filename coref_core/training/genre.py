"""Fitting the model that tells fiction from other prose: logistic regression on passages."""

from collections import Counter
from collections.abc import Sequence

from sklearn.linear_model import LogisticRegression

from coref_core.data.document import Document
from coref_core.scorers.genre import features_of
from coref_core.training.excerpts import parts

_PASSAGE = 200
# Only words that any text has, so that the age and the subjects of the corpora do not decide.
_WORDS = 80


def fit_genre(fiction: Sequence[Document], others: Sequence[Document]) -> dict[str, float]:
    """Each feature's weight for fiction."""
    rows, is_fiction = list[dict[str, float]](), list[bool]()
    for documents in (fiction, others):
        for document in documents:
            passages = parts(document, len(document.tokens) // _PASSAGE + 1)
            rows += map(features_of, passages)
            is_fiction += [documents is fiction] * len(passages)
    names = [name for name, _ in Counter(name for row in rows for name in row).most_common(_WORDS)]
    matrix = [[row.get(name, 0) for name in names] for row in rows]
    fitted = LogisticRegression(C=10, fit_intercept=False, class_weight="balanced", max_iter=1000)
    weights = fitted.fit(matrix, is_fiction).coef_[0].round(2).tolist()
    return dict(sorted(zip(names, weights, strict=True)))
