"""What may be given as a key or a response, and `score`, which takes any of it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from coref_core import evaluation
from coref_core.data.display import counted
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.evaluation import Scores
from coref_core.formats import read_answer

if TYPE_CHECKING:
    from coref_core.explain.result import Result
    from coref_core.pipeline.settings import Settings

Side: TypeAlias = "Document | Result | str | Iterable[Document | Result | str]"


def documents_of(side: Side, role: str) -> list[Document]:
    """The documents of the `role` "key" or "response". Only a response may be an answer."""
    is_many = isinstance(side, Iterable) and not isinstance(side, str | bytes | Mapping)
    documents = []
    for entry in side if is_many and isinstance(side, Iterable) else [side]:
        document = getattr(entry, "document", entry)  # Importing Result would load the resolver.
        if isinstance(document, Document):
            documents.append(document)
        elif isinstance(entry, str) and role == "response":
            documents += read_answer(entry)
        else:
            others = ", results or a language model's answer" if role == "response" else ""
            raise CorefError(
                f"The {role} must be documents, as `read` gives them{others}, "
                f"not {type(entry).__name__}."
            )
    return documents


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


@overload
def score(key: Side, response: Mapping[str, Side], **options: Any) -> dict[str, Scores]: ...
@overload
def score(key: Side, response: Side, **options: Any) -> Scores: ...
def score(  # type: ignore[misc]
    key: Side,
    response: "Side | Mapping[str, Side]",
    *,
    preset: str = "conll",
    match: str | None = None,
    singletons: str | None = None,
    only_key_mentions: bool = False,
) -> Scores | dict[str, Scores]:
    """Score the entities of `response` against those of `key`, over all their documents.

    A response is documents, results, or strings with a language model's answer. One that has pair
    scores and no entities is decoded as its own model would do it. A mapping of responses by name
    gives a dictionary of scores.

    `preset` is `conll` or `crac`, for the defaults of the CoNLL or the CorefUD scorer. `match`
    (`exact`, `head` or `partial`) and `singletons` (`keep` or `drop`) override it. For a partial
    key, `only_key_mentions` first drops the response's mentions that match none of the key's.
    """
    keys = documents_of(key, "key")

    def scored(system: Side) -> Scores:
        warnings: list[str] = []
        scores = evaluation.score(
            keys,
            decoded(documents_of(system, "response"), warnings),
            preset=preset,
            match=match,
            singletons=singletons,
            only_key_mentions=only_key_mentions,
        )
        return replace(scores, warnings=(*warnings, *scores.warnings))

    if isinstance(response, Mapping):
        return {name: scored(system) for name, system in response.items()}
    return scored(response)
