"""Taking layers out of a workspace."""

from collections.abc import Iterable, Sequence

from coref_core import formats
from coref_core.errors import CorefError
from coref_core.formats import output
from coref_core.formats.base import Format
from coref_core.workspace import Entry, Workspace


def chosen_layers(entries: Iterable[Entry], name: str | None = None) -> list[Entry]:
    """Each document's layer of that name; by default its latest edited one, else its first."""
    entries = list(entries)
    chosen: dict[int, Entry] = {}
    for entry in entries:
        if entry.name == name or (name is None and (entry.source or entry.document not in chosen)):
            chosen[entry.document] = entry
    if name and not chosen:
        known = ", ".join(dict.fromkeys(entry.name for entry in entries)) or "none"
        raise CorefError(f"No document has a layer “{name}”. The layers are: {known}.")
    return list(chosen.values())


def own_format(entry: Entry) -> Format:
    """Plain text holds no entities; CoNLL-U keeps most of its spacing."""
    return formats.WRITABLE.get(entry.format, formats.WRITABLE["conllu"])


def separate_files(
    workspace: Workspace, entries: Sequence[Entry], format: Format | None, warnings: list[str]
) -> dict[str, bytes]:
    """A file for each document, by default in the format in which it came."""
    documents = ((workspace.document(entry.id), format or own_format(entry)) for entry in entries)
    return output.separate_files(documents, warnings)
