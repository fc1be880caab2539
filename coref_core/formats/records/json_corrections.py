"""The keys of a JSON record for corrected speakers, addressees and confirmed names.

Each is a list of pairs, whose second part is the span of a mention of the entity. The first is a
quotation's first token, as in `[12, [3, 4]]`, or a name, as in `["mr hale", [3, 4]]`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from coref_core.data.document import CONFIRMED_NAME, ROLES, Attribution, Document, Span, span_id
from coref_core.formats.attributions import with_attributions
from coref_core.formats.records.json_records import Record, RecordError, list_at, quoted

_NAMES = "confirmed_names"
_ROLES = {role: f"corrected_{role}s" for role in ROLES}
KEYS = (*_ROLES.values(), _NAMES)


def with_corrections(
    document: Document, record: Record, span: Callable[[Any, str], Span]
) -> Document:
    """Add what the record's keys say. `span` reads a span under a key, as its dialect counts."""
    ids = {mention.id for mention in document.mentions}
    warnings = list(document.warnings)

    def pairs(key: str, first: str, fits: Callable[[Any], bool]) -> Iterator[tuple[Any, str]]:
        for pair in list_at(record, key):
            if not (isinstance(pair, list) and len(pair) == 2 and fits(pair[0])):
                raise RecordError(f"“{key}” needs {first} and a span, not {quoted(pair)}.")
            if (id := span_id([span(pair[1], key)])) in ids:
                yield pair[0], id
            else:
                warnings.append(f"{document.id}: {quoted(pair)} in “{key}” names no mention.")

    def is_token(value: Any) -> bool:
        return type(value) is int and 0 <= value < len(document.tokens)

    found = [
        Attribution(start, role, id)
        for role, key in _ROLES.items()
        for start, id in pairs(key, "a token's offset", is_token)
    ]
    names: dict[str, list[str]] = {}
    for name, id in pairs(_NAMES, "a name", lambda value: isinstance(value, str)):
        names.setdefault(id, []).append(name)
    mentions = tuple(
        replace(m, attributes=((CONFIRMED_NAME, "|".join(names[m.id])),)) if m.id in names else m
        for m in document.mentions
    )
    return with_attributions(replace(document, mentions=mentions, warnings=tuple(warnings)), found)


def correction_keys(document: Document) -> Record:
    """The keys for which the document has something."""
    record: Record = {}

    def add(key: str, first: int | str, id: str) -> None:
        mention = document.mention(id)
        record.setdefault(key, []).append([first, [mention.start, mention.end - 1]])

    for told in document.attributions:
        add(_ROLES[told.role], told.start, told.mention)
    for mention in document.mentions:
        for name in filter(None, dict(mention.attributes).get(CONFIRMED_NAME, "").split("|")):
            add(_NAMES, name, mention.id)
    return record
