"""Which of a document's layers stands for it in the Library, in exports and in training."""

from collections.abc import Iterable, Sequence

from coref_core.workspace.entries import Entry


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
    annotation displaces it. An import without mentions gives way to the latest suggestions.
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
    elif not work:
        suggested = [entry for entry in layers if entry.mentions and not entry.member]
        return max(suggested, key=lambda entry: entry.id, default=imported)
    return max(work, key=lambda e: (e.adjudicates, e.finished, e.recency), default=imported)


def _is_work(entry: Entry) -> bool:
    """Whether a layer has edits and mentions, or is an adjudication, which may need none."""
    if entry.finished:
        return bool(entry.edits or entry.adjudicates)
    return bool(entry.edits and entry.mentions)
