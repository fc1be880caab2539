"""An edit's changes as they are stored: JSON, with a value before and after for each key."""

import json
from typing import Any

from coref_core.layers.layer import Changes, Entity, MentionState
from coref_core.support.records import as_record, fields_of

_RECORDS: dict[str, tuple[type, tuple[str, ...]]] = {
    "mention": (
        MentionState,
        ("spans", "entity", "reviewed", "unsure", "note", "head", "attributes"),
    ),
    "entity": (Entity, ("name", "type", "file_id")),
}
"""By the first word of a key: the type of its values, and their fields' order in old workspaces."""


def to_json(changes: Changes) -> str:
    def stored(value: Any) -> Any:
        return as_record(value) if isinstance(value, MentionState | Entity) else value

    pairs = {key: [stored(before), stored(after)] for key, (before, after) in changes.items()}
    return json.dumps(pairs, separators=(",", ":"))


def from_json(text: str) -> Changes:
    def value(key: str, stored: Any) -> Any:
        kind = _RECORDS.get(key.partition(" ")[0])
        return stored if kind is None or stored is None else kind[0](**fields_of(stored, kind[1]))

    pairs = json.loads(text).items()
    return {key: (value(key, before), value(key, after)) for key, (before, after) in pairs}
