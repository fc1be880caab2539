"""Taking layers out of a workspace."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from datetime import date

from coref_core import formats
from coref_core.display import counted
from coref_core.document import Document
from coref_core.errors import CorefError
from coref_core.formats.base import Format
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


def file_name(entry: Entry, format: Format) -> str:
    stem = re.sub(r"[^\w.-]+", "_", entry.document_name).strip("_.")[:100] or "document"
    return stem + format.extensions[0]


def exported(workspace: Workspace, entry: Entry, warnings: list[str]) -> Document:
    layer = replayed(workspace.history(entry.id))
    mentions, entities = layer.mentions.values(), layer.entities.values()
    kept_back = {
        "note": sum(bool(mention.note) for mention in mentions),
        "“not sure” flag": sum(mention.unsure for mention in mentions),
        "entity name": sum(bool(entity.name) for entity in entities),
    }
    if listed := [counted(number, noun) for noun, number in kept_back.items() if number]:
        warnings.append(f"{entry.document_name}: this export leaves out {', '.join(listed)}.")
    source = workspace.imported(entry.id)
    return layer.document(source) if entry.source else source


def separate_files(
    workspace: Workspace, entries: Sequence[Entry], format: Format | None, warnings: list[str]
) -> dict[str, bytes]:
    """A file for each document, by default in the format in which it came."""
    files: dict[str, bytes] = {}
    taken = set()
    for entry in entries:
        target = format or own_format(entry)
        name = file_name(entry, target)
        if name.lower() in taken:
            name = f"{entry.id}-{name}"
        taken.add(name.lower())
        files[name], lost = formats.to_bytes([exported(workspace, entry, warnings)], target)
        warnings += lost
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    today = date.today()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            # Only the day, so that a page redrawn before the click still offers the same file.
            member = zipfile.ZipInfo(name, (today.year, today.month, today.day, 0, 0, 0))
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
