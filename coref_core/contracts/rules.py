"""The contracts of a rule. They run on supplied scores, so they need no model."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from coref_core.api import resolve
from coref_core.contracts import samples
from coref_core.contracts.base import Contract, entities_of, require
from coref_core.data.document import Document


def contracts_for(name: str) -> Iterator[Contract]:
    yield from (takes_awkward_documents, repeats_itself, holds_when_hard, gives_way, is_explained)


def takes_awkward_documents(name: str, documents: Sequence[Document]) -> None:
    for document in samples.awkward():
        for mode in ("hard", "soft"):
            result = resolve(samples.chained(document), rules=f"{name}={mode}")
            require(result.document.mentions == document.mentions, f"{document.id} lost mentions.")


def repeats_itself(name: str, documents: Sequence[Document]) -> None:
    for document in _scored(documents):
        first, second = (resolve(document, rules=name) for _ in range(2))
        require(
            first.violations_before == second.violations_before
            and entities_of(first.document) == entities_of(second.document),
            f"it found something else in {document.id} the second time.",
        )


def holds_when_hard(name: str, documents: Sequence[Document]) -> None:
    for document in _scored(documents):
        for solver in ("ilp", "relax"):
            left = resolve(document, rules=name, solver=solver).violations_after
            require(not left, f"{solver} leaves {left} violations in {document.id}.")


def gives_way(name: str, documents: Sequence[Document]) -> None:
    """A must-link outranks it."""
    for document in _scored(documents):
        result = resolve(document, rules=name, must_link=pairwise(document.mentions))
        require(len(result.entities) <= 1, f"it parts must-linked mentions in {document.id}.")


def is_explained(name: str, documents: Sequence[Document]) -> None:
    """Why names it for each pair that it parts or joins against the score."""
    for document in _scored(documents):
        result = resolve(document, rules=name)
        pairs = result.pair_table()
        changed = pairs[pairs["same_entity"] != (pairs["weight"] > 0)]
        for a, b in changed[["antecedent", "anaphor"]].to_numpy():
            require(name in (why := result.why(a, b)), f"Why does not name it: {why}")


def _scored(documents: Sequence[Document]) -> list[Document]:
    """Each with all its mentions linked, which a ban breaks, and with none, which a demand does."""
    return [samples.chained(document, score) for document in documents for score in (0.9, 0.4)]
