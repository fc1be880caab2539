"""What the contracts of all roles share."""

from collections.abc import Callable, Sequence

from coref_core.data.document import Document, Spans

Contract = Callable[[str, Sequence[Document]], None]
"""Takes the name of what is checked and annotated documents, and raises if it is broken."""


class ContractError(AssertionError):
    """A rule, scorer, solver, format or language breaks a contract."""


def require(condition: object, otherwise: str) -> None:
    """As `assert`, but also under `python -O`."""
    if not condition:
        raise ContractError(otherwise)


def entities_of(document: Document) -> set[frozenset[Spans]]:
    """The partition, whatever the ids and the order."""
    entities = document.partition.entities if document.partition else ()
    return {frozenset(document.mention(id).spans for id in entity) for entity in entities}
