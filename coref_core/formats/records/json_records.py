"""The records of a JSON file, and checked access to their values."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from coref_core.data.display import shortened
from coref_core.data.document import Span
from coref_core.errors import FormatError
from coref_core.formats import limits
from coref_core.formats.base import TextFile
from coref_core.formats.reading import remedy

Record = dict[str, Any]

_LONG_LISTS = (
    (re.compile(r'"(?:scores|must_link|cannot_link)"\s*:\s*\[\s*\['), "[", limits.PAIRS),
    (re.compile(r'"(?:sentences|tokens|cased_words)"\s*:\s*\[\s*[\["]'), '",', limits.TOKENS),
)
_SURROGATE = re.compile("[\ud800-\udfff]")


class RecordError(Exception):
    """A fault in one record; the caller knows its line."""


def starts_as_json(lines: Sequence[str]) -> bool:
    return bool(re.match(r'\s*+\[?\s*+\{\s*"[^"]*"\s*:', "".join(lines)))


def check_characters(*texts: str) -> None:
    if _SURROGATE.search("".join(texts)):
        raise RecordError("a string holds half of a surrogate pair, which is not a character.")


def records(file: TextFile) -> Iterator[tuple[int, Any]]:
    """A file's records with their line numbers. Indented JSON and a list are read too."""
    _check_lengths(file)
    text, decoder, visible = "\n".join(file.lines), json.JSONDecoder(), re.compile(r"\S")
    line, counted, offset = 1, 0, 0
    while found := visible.search(text, offset):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        try:
            value, offset = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg.removesuffix(' at')} at line {error.lineno}"
            raise FormatError(file.name, line, f"{cause}, column {error.colno}).") from None
        except RecursionError:
            raise limits.NESTING.error(file.name, line) from None
        except ValueError:
            raise FormatError(file.name, line, "a number in the JSON is too long.") from None
        for record in value if isinstance(value, list) else [value]:
            yield line, record


def _check_lengths(file: TextFile) -> None:
    """Count the items of the long lists from below, as parsing them would take seconds."""
    text = file.text
    for opening, item, limit in _LONG_LISTS if len(text) > limits.TOKENS.most else ():
        for found in opening.finditer(text):
            next_key = text.find('":', found.end())
            amount = text.count(item, found.end(), next_key if next_key > 0 else len(text))
            if amount > limit.most:
                file.check(limit, amount, text.count("\n", 0, found.start()) + 1)


def depth_of(value: Any) -> int:
    depth, level = 0, [value]
    while level := [v for v in level if isinstance(v, list | dict)]:
        depth += 1
        level = [item for v in level for item in (v.values() if isinstance(v, dict) else v)]
    return depth


def quoted(value: Any) -> str:
    return shortened(json.dumps(value), 60) if depth_of(value) < 9 else "A deep list"


def is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and {*map(type, value)} <= {kind}


def is_nested_text(value: Any) -> bool:
    return isinstance(value, list) and all(is_list_of(items, str) for items in value)


def list_at(record: Record, key: str) -> list[Any]:
    value = record.get(key)
    if not isinstance(value, list | None):
        raise RecordError(f"“{key}” must be a list.")
    return value or []


def two_indexes(value: Any, limit: int) -> bool:
    return (
        isinstance(value, list)
        and len(value) == 2
        and all(type(index) is int and 0 <= index < limit for index in value)
    )


def span_at(
    value: Any,
    key: str,
    length: int,
    *,
    included: bool = True,
    unit: str = "token",
    has_option: bool = False,
) -> Span:
    """Read and check a span. `has_option` says that the option `ends` decides `included`."""
    if not two_indexes(value, length + (not included)) or value[0] >= value[1] + included:
        last = f"last {unit}" if included else f"the {unit} after the last"
        fits_otherwise = two_indexes(value, length + included) and value[0] <= value[1] - included
        other = remedy("ends=excluded" if included else "ends=included")
        cause = (
            f"{quoted(value)} in “{key}” is not a span. Expected [first {unit}, {last}], "
            f"counted from 0 to {length - included}."
        )
        raise RecordError(f"{cause} {other}" if fits_otherwise and has_option else cause)
    return value[0], value[1] + included
