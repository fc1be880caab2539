"""Reading an edited standoff file again, as a flaw that its reader passed over can garble edits."""

from dataclasses import replace

from coref_core.data.document import Document, Mention
from coref_core.errors import CorefError
from coref_core.formats import losses
from coref_core.formats.base import Companion, Format, TextFile
from coref_core.formats.reading import Reading
from coref_core.formats.standoff.spans import StandoffSource


def proofread(document: Document, format: Format, text: str, warnings: list[str]) -> str:
    """`text`, which was written with `warnings`, or else the document written from nothing."""
    source, origin = document.source, document.origin
    if not (isinstance(source, StandoffSource) and source.format == format.name and origin):
        return text
    if text == source.content or not document.mentions:
        return text
    wanted, options = entities_of(document), Reading.parse(origin.options)
    found = []
    # The edits may have gone into a new layer.
    for reading in dict.fromkeys((options, replace(options, layer=""))):
        found.append(_read_back(document, format, text, reading))
        if found[-1] == wanted:
            return text
    assert format.write
    said = [f"{document.id}: its file is too irregular to edit, and was written anew."]
    losses.note_loss(said, document, "left out", source.extras())
    anew = format.write([replace(document, source=None)], said)
    if any(found) and _read_back(document, format, anew, Reading()) != wanted:
        if not warnings:
            warnings.append(f"{document.id}: {format.label} cannot tell all its mentions apart.")
        return text
    warnings[:] = said
    return anew


def _read_back(document: Document, format: Format, text: str, reading: Reading) -> list[list[str]]:
    companion = Companion(document.text, b"") if format.companion else None
    try:
        (again,) = format.read(TextFile("", text, reading=reading, companion=companion, stored={}))
    except CorefError:
        return []
    return entities_of(again)


def entities_of(document: Document) -> list[list[str]]:
    """By their letters, so that a text may be spaced and split into tokens differently."""

    def letters(mention: Mention) -> str:
        words = "".join(map(document.span_text, mention.spans))
        return "".join(words.replace("\ufeff", "").split())

    return sorted(sorted(map(letters, group)) for group in document.groups())
