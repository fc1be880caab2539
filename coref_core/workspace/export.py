"""Taking layers out of a workspace."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from coref_core import formats
from coref_core.document import Document, Mention
from coref_core.errors import CorefError
from coref_core.formats import output
from coref_core.formats.base import NAME, NOTE, UNSURE, Format
from coref_core.workspace import Entry, Workspace, replayed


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


def exported(workspace: Workspace, entry: Entry) -> Document:
    """With names, notes and flags as attributes, for the formats that can hold them."""
    source = workspace.imported(entry.id)
    if not entry.source:
        return source
    layer = replayed(workspace.history(entry.id))

    def described(mention: Mention) -> Mention:
        state = layer.mentions[mention.id]
        more = {
            NAME: layer.entities[state.entity].name,
            NOTE: state.note,
            UNSURE: "yes" * state.unsure,
        }
        attributes = dict(mention.attributes) | {key: text for key, text in more.items() if text}
        return replace(mention, attributes=tuple(attributes.items()))

    document = layer.document(source)
    return document._annotated(mentions=tuple(map(described, document.mentions)))


def separate_files(
    workspace: Workspace, entries: Sequence[Entry], format: Format | None, warnings: list[str]
) -> dict[str, bytes]:
    """A file for each document, by default in the format in which it came."""
    documents = ((exported(workspace, entry), format or own_format(entry)) for entry in entries)
    return output.separate_files(documents, warnings)
