"""Responses as they are scored: one that has only pair scores is decoded into entities first."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from coref_core import evaluation
from coref_core.data.display import counted
from coref_core.data.document import Document
from coref_core.evaluation import Scores

if TYPE_CHECKING:
    from coref_core.pipeline.settings import Settings


def has_only_scores(document: Document) -> bool:
    return bool(document.scores) and not (document.partition and document.partition.entities)


def decoding_settings() -> "Settings":
    """The settings that decode a file's scores as its own model would: without any rule."""
    from coref_core.pipeline.settings import Settings  # Scoring starts faster without it.

    return Settings().updated(mentions="given", rules="none")


def decoded(documents: Iterable[Document], warnings: list[str]) -> list[Document]:
    """The documents, with entities for those that have only pair scores. A warning says so."""
    documents = list(documents)
    if not (count := sum(map(has_only_scores, documents))):
        return documents
    from coref_core.pipeline.stages import run_pipeline  # Scoring starts faster without it.

    warnings.append(
        f"The pair scores of {counted(count, 'document')} without entities were decoded "
        "as the model's own result, with no rules."
    )
    for place, document in enumerate(documents):
        if has_only_scores(document):
            run = run_pipeline(document, decoding_settings())
            warnings += run.warnings
            documents[place] = run.document()
    return documents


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
    A response that has pair scores and no entities is decoded as its own model would do it.
    """
    warnings: list[str] = []
    scores = evaluation.score(
        key,
        decoded([response] if isinstance(response, Document) else response, warnings),
        preset=preset,
        match=match,
        singletons=singletons,
        only_key_mentions=only_key_mentions,
    )
    return replace(scores, warnings=(*warnings, *scores.warnings))
