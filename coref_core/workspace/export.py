"""Taking layers out of a workspace, and saying which."""

from collections.abc import Iterable, Sequence

from coref_core import formats
from coref_core.data.display import counted, shortened
from coref_core.errors import CorefError
from coref_core.formats.base import Format
from coref_core.formats.io import output
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.main_layer import by_document, main_layers


def chosen_layers(entries: Iterable[Entry], name: str | None = None) -> list[Entry]:
    """Each document's layer of that name; by default its main one."""
    entries = list(entries)
    if name is None:
        return main_layers(entries)
    if not (chosen := [entry for entry in entries if entry.name == name]):
        known = ", ".join(dict.fromkeys(entry.name for entry in entries)) or "none"
        raise CorefError(f"No document has a layer “{name}”. The layers are: {known}.")
    return chosen


def summary(chosen: Sequence[Entry]) -> list[str]:
    """A line for each name among the layers that an export takes."""
    by_name: dict[str, list[Entry]] = {}
    for entry in chosen:
        by_name.setdefault(entry.name, []).append(entry)
    lines = []
    for name, entries in by_name.items():
        unfinished = sum(entry.source is not None and not entry.finished for entry in entries)
        note = f" ({unfinished:,} not finished)" if unfinished else ""
        mentions = counted(sum(entry.mentions for entry in entries), "mention")
        lines.append(f"Layer “{name}”: {counted(len(entries), 'document')}{note}, {mentions}.")
    return lines


def left_out(chosen: Sequence[Entry], entries: Iterable[Entry]) -> list[str]:
    """Warnings of what a user might expect in an export, and will not find there."""
    taken = {entry.document: entry for entry in chosen}
    missing, later, uncurated, adjudications, fuller = [], [], [], [], []
    for document, layers in by_document(entries).items():
        if (main := taken.get(document)) is None:
            missing.append(layers[0].document_name)
            continue
        recency = main.recency if main.edits or main.curated or main.adjudicates else 0
        for entry in layers:
            name = f"“{entry.name}” of {entry.document_name}"
            if entry.edits and entry.recency > recency:
                later.append(name)
            elif entry.edits and main.curated:
                uncurated.append(name)
            elif entry.adjudicates and not main.adjudicates:
                adjudications.append(name)
            elif entry.mentions > 2 * main.mentions and not (main.finished or main.curated):
                fuller.append(name)
    lists = {
        "Left out, as they have no such layer": missing,
        "Not taken, but edited later": later,
        "Not taken, as a curation came after their edits": uncurated,
        "Not taken, but an adjudication": adjudications,
        "Not taken, but with over twice the mentions": fuller,
    }
    return [
        f"{about} ({len(names):,}): {shortened(', '.join(names), 200)}."
        for about, names in lists.items()
        if names
    ]


def own_format(entry: Entry) -> Format:
    """Plain text holds no entities; CoNLL-U keeps most of its spacing."""
    return formats.WRITABLE.get(entry.format, formats.WRITABLE["conllu"])


def separate_files(
    workspace: Workspace, entries: Sequence[Entry], format: Format | None, warnings: list[str]
) -> dict[str, bytes]:
    """A file for each document, by default in the format in which it came."""
    prose = (name for name, format in formats.FORMATS.items() if format.is_prose)
    unwritten = {entry.format for entry in entries if not format} - {*formats.WRITABLE, *prose}
    for name in sorted(unwritten):
        label = formats.FORMATS[name].label if name in formats.FORMATS else name
        warnings.append(f"What came as {label} is written as CorefUD CoNLL-U: it is only read.")
    documents = ((workspace.document(entry.id), format or own_format(entry)) for entry in entries)
    return output.separate_files(documents, warnings)
