"""The resolved text, with names for pronouns, as a format that is written but not read."""

from collections.abc import Sequence

from coref_core.data.document import Document
from coref_core.formats.base import Format


def _write(documents: Sequence[Document], warnings: list[str]) -> str:
    # Imported here, so that other formats do not wait for the parser's modules.
    from coref_core.rewriting.pronouns import NotEnglishError, resolved_text

    texts = []
    for document in documents:
        if document.partition is None:
            warnings.append(f"{document.id}: it has no entities, so its text is unchanged.")
        try:
            texts.append(resolved_text(document))
        except NotEnglishError as error:
            warnings.append(f"{error} It is unchanged.")
            texts.append(document.text)
    return "\n".join(text if text.endswith("\n") else f"{text}\n" for text in texts)


# Not in the registry, whose formats are expected to keep the entities.
RESOLVED = Format(
    name="resolved",
    label="resolved text",
    extensions=(".resolved.txt",),
    recognises=lambda _: False,
    read=lambda _: [],
    write=_write,
)
