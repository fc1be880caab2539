"""An edit's changes as the workspace stores them.

They are JSON with a list of records for each table of the layer, as in
`{"speakers": [{"start": 7, "before": 1, "after": 2}]}`. A value that is absent is left out.
"""

import json
from typing import Any

from coref_core.layers.layer import Arc, Change, Changes, Entity, MentionState
from coref_core.support.records import as_record, frozen

_KEY_FIELDS = {
    "mentions": ("id",),
    "entities": ("number",),
    "corrections": ("first", "second"),
    "speakers": ("start",),
    "addressees": ("start",),
    "revisions": ("kind", "offset"),
    "arcs": ("kind", "source", "target"),
    "adjudication": ("name",),
}
_VALUE_TYPES = {"mentions": MentionState, "entities": Entity}


def to_json(changes: Changes) -> str:
    tables = {
        table: [_record(table, key, change) for key, change in changed.items()]
        for table, changed in vars(changes).items()
        if changed
    }
    return json.dumps(tables, separators=(",", ":"))


def from_json(text: str) -> Changes:
    tables: dict[str, Any] = {
        table: {_key(table, record): _change(table, record) for record in records}
        for table, records in json.loads(text).items()
    }
    return Changes(**tables)


def _record(table: str, key: Any, change: Change[Any]) -> dict[str, Any]:
    record = dict(zip(_KEY_FIELDS[table], key if isinstance(key, tuple) else [key], strict=True))
    for side, value in change._asdict().items():
        if value is not None:
            record[side] = as_record(value) if table in _VALUE_TYPES else value
    return record


def _key(table: str, record: dict[str, Any]) -> Any:
    key = tuple(record[name] for name in _KEY_FIELDS[table])
    if table == "arcs":
        return Arc(*key)
    return key if len(key) > 1 else key[0]


def _change(table: str, record: dict[str, Any]) -> Change[Any]:
    values = record.get("before"), record.get("after")
    if kind := _VALUE_TYPES.get(table):
        return Change(*(None if value is None else kind(**frozen(value)) for value in values))
    return Change(*values)
