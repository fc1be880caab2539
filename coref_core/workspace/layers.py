"""A document's layers: which is the main one, and choosing, renaming and deleting them."""

from collections.abc import Iterable, Sequence

from coref_core.errors import CorefError
from coref_core.workspace.entries import Entry, MissingLayerError, Transaction

LONGEST_NAME = 60


def by_document(entries: Iterable[Entry]) -> dict[int, list[Entry]]:
    layers: dict[int, list[Entry]] = {}
    for entry in entries:
        layers.setdefault(entry.document, []).append(entry)
    return layers


def main_layers(entries: Iterable[Entry]) -> list[Entry]:
    """One for each document."""
    return [main_layer(layers) for layers in by_document(entries).values()]


def main_layer(layers: Sequence[Entry]) -> Entry:
    """The layer that stands for a document: the user's choice, else the default."""
    return next((entry for entry in layers if entry.chosen), None) or default_layer(layers)


def default_layer(layers: Sequence[Entry]) -> Entry:
    """An adjudication, else finished work, else the latest edited, else the import.

    The import is the latest curation, or else the first that has mentions. Work from before a
    curation does not count. Until some work is finished, only work that continues the import's
    annotation displaces it.
    """
    imported = min(
        layers,
        key=lambda e: (e.source is not None, -e.recency, not e.curated, not e.mentions, e.id),
    )
    work = list(filter(_is_work, layers))
    if imported.source is None and imported.mentions:
        work = [entry for entry in work if entry.recency >= imported.recency]
        if not any(entry.finished for entry in work):
            work = [entry for entry in work if entry.continues and entry.source == imported.id]
    return max(work, key=lambda e: (e.adjudicates, e.finished, e.recency), default=imported)


def _is_work(entry: Entry) -> bool:
    """A layer needs edits and mentions, but an adjudication may have needed no decision."""
    if entry.finished:
        return bool(entry.edits or entry.adjudicates)
    return bool(entry.edits and entry.mentions)


def choose_main(tx: Transaction, document: int, id: int | None) -> None:
    layers = [entry.id for entry in tx.layers_of(document)]
    if not layers or id not in (None, *layers):
        raise MissingLayerError("That layer is not one of this document's, or has been deleted.")
    tx.database.execute("UPDATE layers SET chosen = id IS ? WHERE document = ?", (id, document))


def rename(tx: Transaction, id: int, name: str) -> None:
    entry, name = tx.entry(id), " ".join(name.split())
    if entry.member:
        raise CorefError("An assignment keeps its annotator's name, by which Agreement knows it.")
    if not 0 < len(name) <= LONGEST_NAME:
        raise CorefError(f"A layer's name needs 1 to {LONGEST_NAME} characters.")
    if any(other.name == name and other.id != id for other in tx.layers_of(entry.document)):
        raise CorefError(f"“{entry.document_name}” has a layer “{name}” already.")
    tx.database.execute("UPDATE layers SET name = ? WHERE id = ?", (name, id))


def check_removable(entry: Entry, layers: Sequence[Entry]) -> None:
    """An edited layer takes its text from an imported one, which must therefore stay."""
    if above := [f"“{other.name}”" for other in layers if other.source == entry.id]:
        raise CorefError(
            f"“{entry.name}” holds the text of {', '.join(above)}. Delete "
            f"{'that layer' if len(above) == 1 else 'those layers'} first, or the whole document."
        )


def remove(tx: Transaction, id: int) -> None:
    entry = tx.entry(id)
    layers = tx.layers_of(entry.document)
    check_removable(entry, layers)
    tx.database.execute("DELETE FROM layers WHERE id = ?", (id,))
    remove_documents(tx, [entry.document] if len(layers) == 1 else [])


def remove_documents(tx: Transaction, documents: Iterable[int]) -> None:
    """Also drops the stored files that no layer reads any more."""
    tx.database.executemany(
        "DELETE FROM documents WHERE id = ? AND owner = ?", [(id, tx.owner) for id in documents]
    )
    tx.database.execute(
        "DELETE FROM files WHERE NOT EXISTS (SELECT 1 FROM layers WHERE file = files.id)"
    )
