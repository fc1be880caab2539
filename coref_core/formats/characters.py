"""A document from a text and offsets that a program gives, for `Document.from_text`."""

import operator
from collections.abc import Iterable
from itertools import groupby

from coref_core.data.document import Document, Span
from coref_core.errors import CorefError
from coref_core.formats.base import TextFile
from coref_core.formats.standoff.spans import Stretch, assemble
from coref_core.formats.text import check_length, document_from_text


def document_of(text: str, entities: Iterable[Iterable[Span]] | None, name: str) -> Document:
    """As in any file of offsets, a mention sheds white space and splits a word that it ends in."""
    if not isinstance(text, str) or not isinstance(name, str):
        wrong = name if isinstance(text, str) else text
        raise CorefError(f"A text and its id must be strings, not {type(wrong).__name__}.")
    file = TextFile(name, text)
    check_length(file, text)
    plain = document_from_text(text, name)
    if entities is None:
        return plain
    try:
        marked = [
            (str(number), (operator.index(start), operator.index(end)))
            for number, entity in enumerate(entities, 1)
            for start, end in entity
        ]
    except (TypeError, ValueError):
        cause = "`entities` must be lists of (start, end), as in [[(0, 3), (9, 12)]]."
        raise CorefError(cause) from None
    for entity, (start, end) in marked:
        if not 0 <= start < end <= len(text) or not text[start:end].strip():
            raise CorefError(
                f"({start}, {end}) in entity {entity} covers no word. Offsets count characters "
                f"from 0 to {len(text)}, and exclude the end."
            )
    stretches = [Stretch(str(span), entity, (span,)) for entity, span in marked]
    runs = groupby(plain.tokens, key=lambda token: token.speaker)
    turns = [(next(tokens).start, speaker) for speaker, tokens in runs]
    return assemble(file, name, text, stretches, turns=turns)[0]
