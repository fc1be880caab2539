"""Named tuples as JSON objects, so that no order of fields is a stored format."""

from typing import Any


def as_record(value: Any) -> dict[str, Any]:
    """A named tuple's fields by name, less those that have their default."""
    defaults = value._field_defaults
    return {
        name: field
        for name, field in value._asdict().items()
        if name not in defaults or field != defaults[name]
    }


def frozen(value: Any) -> Any:
    """A value from JSON, with a tuple in place of each list."""
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    if isinstance(value, dict):
        return {name: frozen(field) for name, field in value.items()}
    return value
