"""The contracts of a scorer, which is a shipped model or a plug-in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from coref_core.api import resolve
from coref_core.contracts import samples
from coref_core.contracts.base import Contract, require
from coref_core.data.document import Document


def contracts_for(name: str) -> Iterator[Contract]:
    yield from (takes_awkward_documents, repeats_itself, prefers_true_pairs, takes_plain_text)


def takes_awkward_documents(name: str, documents: Sequence[Document]) -> None:
    for document in samples.awkward():
        result = resolve(document, model=name, mentions="given", rules="none")
        require(result.document.mentions == document.mentions, f"{document.id} lost mentions.")


def repeats_itself(name: str, documents: Sequence[Document]) -> None:
    """The scores are the same again, and whether or not the file has entities."""
    for document in documents:
        first, second = (
            resolve(given, model=name, mentions="given", rules="none").pair_table()
            for given in (document, replace(document, partition=None))
        )
        require(first.equals(second), f"{document.id} got other scores the second time.")


def prefers_true_pairs(name: str, documents: Sequence[Document]) -> None:
    """On average, pairs that corefer score higher than others: the scale is the right way up."""
    true: list[float] = []
    false: list[float] = []
    for document in documents:
        entities = document.partition.entities if document.partition else ()
        pairs = resolve(document, model=name, mentions="given", rules="none").pair_table()
        for a, b, score in pairs[["antecedent", "anaphor", "score"]].to_numpy():
            (true if any(a in e and b in e for e in entities) else false).append(score)
    require(true, "it scores no pair that corefers.")
    require(
        not false or sum(true) / len(true) > sum(false) / len(false),
        "pairs that corefer score no higher than those that do not.",
    )


def takes_plain_text(name: str, documents: Sequence[Document]) -> None:
    """It scores detected mentions, under the default rules, and Why explains its pairs."""
    for document in documents:
        result = resolve(document.text, model=name)
        require(not result.violations_after, f"violations are left in {document.id}.")
        for a, b in zip(result.document.mentions[:3], result.document.mentions[1:], strict=False):
            require(result.why(a, b), f"Why has nothing to say in {document.id}.")
