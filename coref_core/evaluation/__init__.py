"""Scoring a response against a key."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, fields
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np

from coref_core.data.display import with_warnings
from coref_core.data.document import Document
from coref_core.evaluation import uncertainty
from coref_core.evaluation.metrics import COUNTED, MOR, ZERO, Counts, rates
from coref_core.evaluation.pairing import pair_corpora
from coref_core.evaluation.presets import preset_of
from coref_core.support.lazy import cached_property

if TYPE_CHECKING:
    from pandas import DataFrame

METRIC_LABELS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "b3": "B-cubed",
    "ceaf_m": "CEAF-m",
    "ceaf_e": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}
ALL_LABELS = METRIC_LABELS | {MOR: "MOR", ZERO: "Zeros"}


@dataclass(frozen=True, kw_only=True)
class Metric:
    """One metric's recall, precision and F1, as fractions from 0 to 1."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True, kw_only=True)
class Scores:
    """The result of scoring a response.

    `metrics` holds mentions, muc, b3, ceaf_m, ceaf_e, blanc and lea. The preset crac adds mor
    and zero.
    """

    metrics: Mapping[str, Metric]
    warnings: tuple[str, ...] = ()
    _counts: tuple[Counts, ...] = field(default=(), repr=False, compare=False)
    _ids: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B-cubed and CEAF-e."""
        return sum(self.metrics[name].f1 for name in ("muc", "b3", "ceaf_e")) / 3

    @cached_property
    def intervals(self) -> Mapping[str, tuple[float, float]]:
        """A 95% bootstrap interval for each metric's F1 and for `conll`. One document has none."""
        return uncertainty.intervals(self._counts)

    @property
    def documents(self) -> "DataFrame":
        """A row for each document of the key, with its recall, precision and F1 in each metric."""
        from pandas import DataFrame

        rows = []
        for id, counts in zip(self._ids or count(), self._counts, strict=False):
            scores = scores_from([counts])
            rows.append([id, *chain(*map(astuple, scores.metrics.values())), scores.conll])
        parts = [f"{name}_{part.name}" for name in self.metrics for part in fields(Metric)]
        return DataFrame(rows, columns=["document", *parts, "conll_f1"])

    def _repr_html_(self) -> str:
        from pandas import DataFrame

        rows = {ALL_LABELS[name]: astuple(metric) for name, metric in self.metrics.items()}
        rows["CoNLL"] = np.nan, np.nan, self.conll
        table = 100 * DataFrame.from_dict(rows, "index", columns=["Recall", "Precision", "F1"])
        return with_warnings(table.to_html(float_format="{:.2f}".format, na_rep=""), self.warnings)


def score(
    key: Document | Iterable[Document],
    response: Document | Iterable[Document],
    *,
    preset: str = "conll",
    match: str | None = None,
    singletons: str | None = None,
    only_key_mentions: bool = False,
) -> Scores:
    """Score the entities of `response` against those of `key`, over all their documents.

    `preset` is `conll` or `crac`, for the defaults of the CoNLL or the CorefUD scorer. `match`
    (`exact`, `head` or `partial`) and `singletons` (`keep` or `drop`) override it. For a partial
    key, `only_key_mentions` first drops the response's mentions that match none of the key's.
    """
    keys, responses = ([s] if isinstance(s, Document) else list(s) for s in (key, response))
    match, singletons, counts_of = preset_of(preset, match, singletons)
    warnings: list[str] = []
    pairings = pair_corpora(
        keys, responses, match, singletons, warnings, only_key_mentions=only_key_mentions
    )
    return scores_from(map(counts_of, pairings), warnings, ids=(document.id for document in keys))


def scores_from(
    documents: Iterable[Counts], warnings: Iterable[str] = (), *, ids: Iterable[str] = ()
) -> Scores:
    """The scores of a corpus, from the counts of its documents. Without `ids` they are numbered."""
    documents = tuple(documents)
    totals = {name: np.zeros(4) for name in (documents[0] if documents else COUNTED)}
    for counts in documents:
        for name, values in counts.items():
            totals[name] += values
    if not totals["muc"][1] and not totals["muc"][3]:
        warnings = [*warnings, "MUC is 0 because it counts links, and neither side has any."]
    if ZERO in totals and not totals[ZERO].any():
        warnings = [*warnings, "The score for zeros is 0 because neither side has a zero anaphor."]
    found = rates(totals)
    metrics = {
        name: Metric(recall=recall, precision=precision, f1=f1)
        for name in ALL_LABELS
        if name in found
        for recall, precision, f1 in [found[name].tolist()]
    }
    return Scores(metrics=metrics, warnings=tuple(warnings), _counts=documents, _ids=tuple(ids))
