"""Finding the answers in what a language model or its service returned.

An answer is a marked text or lists of strings. It may lie in a code fence, in JSON, or in both.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import json_repair

from coref_core.data.document import Attributes
from coref_core.formats.answers.inline import count_marks
from coref_core.formats.answers.lists import listed_strings

_THOUGHTS = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
_FENCE = re.compile(r"(?:```|~~~)(?:[\w-]*[^\S\n]*$)?", re.MULTILINE)
_JSON_START = re.compile(r"""\{\s*["']|\[\s*[\[{]\s*["'{]""")
_VISIBLE = re.compile(r"\S")
_MOST_REPAIRED = 1_000_000  # Characters. Repair is slow.
_DEEPEST = 12

_NAME_KEYS = ("custom_id", "doc_key", "doc_id", "document_id", "id", "key", "name")
_MENTIONS_KEYS = ("mentions", "references", "coreferences", "members", "spans")
_STRING_KEYS = ("text", "mention", "string", "span", "phrase")
_ENTITY_KEYS = ("cluster", "cluster_id", "entity", "entity_id", "chain")
_HINT_KEYS = ("context", "sentence", "start", "occurrence")
_NOT_ANSWERS = re.compile(r"prompt|input|request$|system|instruction|reasoning|thinking|gold", re.I)
_SAMPLES = ("choices", "candidates", "samples", "outputs", "responses", "completions")


class Quote(NamedTuple):
    """A mention in a list: its words, and what the answer says of its place."""

    words: str
    hints: Attributes = ()


class Answer(NamedTuple):
    """Either a marked `text`, or `entities` as lists, with the text that they quote if known.

    `is_broken` is set if its JSON had to be repaired.
    """

    text: str = ""
    entities: list[list[Quote]] | None = None
    name: object = None
    is_broken: bool = False


def answers_in(content: str, depth: int = 0) -> list[Answer]:
    """Of the parts inside and outside code fences, that with the most mentions counts."""
    parts = _FENCE.split(_THOUGHTS.sub("", content))
    if _JSON_START.match(content.lstrip()):  # Its strings may hold fences.
        parts = [content]
    found = [_in_part(part, depth) for part in reversed(parts)]
    if len(found) == 1:
        return found[0]
    return max(found, key=lambda answers: sum(map(_size, answers)))


def _size(answer: Answer) -> int:
    return sum(map(len, answer.entities)) if answer.entities else count_marks(answer.text)


def _in_part(part: str, depth: int) -> list[Answer]:
    # After several marks, what looks like JSON belongs to the marked text.
    if (start := _JSON_START.search(part)) and count_marks(part[: start.start()]) < 2:
        values, rest = _json_values(part, start.start())
        is_broken = False
        # `[["Times"](1) editor](2)` only looks like broken JSON.
        if _JSON_START.match(rest) and (start[0][0] == "{" or not count_marks(part)):
            values.append(_repaired(rest))
            is_broken = not _is_python_literal(rest, values[-1])
        if found := _in_records(values[0] if len(values) == 1 else values, depth):
            return [*found[:-1], found[-1]._replace(is_broken=is_broken or found[-1].is_broken)]
    if count_marks(part):
        return [Answer(part.strip())]
    entities = _entities(listed_strings(part))
    return [Answer(entities=entities)] if entities else []


def _json_values(text: str, offset: int) -> tuple[list[Any], str]:
    """The JSON values that follow each other from an offset on, and the rest of the text."""
    values, decoder = [], json.JSONDecoder(strict=False)
    while (found := _VISIBLE.search(text, offset)) and found[0] in "[{":
        try:
            value, offset = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError):
            break
        values.append(value)
    return values, text[offset:].lstrip()


def _repaired(text: str) -> Any:
    try:
        return json_repair.loads(text) if len(text) <= _MOST_REPAIRED else None
    except (ValueError, RecursionError):
        return None


def _is_python_literal(text: str, value: Any) -> bool:
    """Whether a text starts with the value as Python prints it, with single quotation marks."""
    return "".join(text.split()).startswith("".join(repr(value).split()))


def _in_records(value: Any, depth: int) -> list[Answer]:
    """A record without an answer, such as a refusal, counts as an empty one if others have any."""
    is_one = depth or not isinstance(value, list) or _entities(value) or _is_chat(value)
    answers: list[Answer] = []
    for record in [value] if is_one else value:
        name = _first(record, _NAME_KEYS)
        found = list(_in_value(record, depth + 1)) or [Answer()]
        answers += (answer._replace(name=name) for answer in found)
    return answers if any(answer.text or answer.entities for answer in answers) else []


def _is_chat(value: list[Any]) -> bool:
    return all(_first(entry, ("role",)) for entry in value)


def _in_value(value: Any, depth: int) -> Iterator[Answer]:
    """The last answer anywhere in a JSON value, or each of several samples."""
    if depth > _DEEPEST or _first(value, ("role",)) in ("user", "system", "developer"):
        return
    if isinstance(value, str):
        yield from answers_in(value, depth + 1)
    if not isinstance(value, dict | list):
        return
    fields = value.items() if isinstance(value, dict) else (("", item) for item in value)
    for key, inner in reversed([field for field in fields if not _NOT_ANSWERS.match(field[0])]):
        samples = inner if key in _SAMPLES and isinstance(inner, list) else [inner]
        if found := [answer for sample in samples for answer in _in_value(sample, depth + 1)]:
            quoted = _first(value, ("text",))
            text = quoted if isinstance(quoted, str) and key != "text" else ""
            yield from (answer._replace(text=answer.text or text) for answer in found)
            return
    if entities := _entities(value):
        yield Answer(entities=entities)


def _first(record: Any, keys: tuple[str, ...]) -> Any:
    found = (record.get(key) for key in keys) if isinstance(record, dict) else ()
    return next((value for value in found if value is not None), None)


def _entities(value: Any) -> list[list[Quote]] | None:
    """Lists of mentions, by name or not; or mentions that each name their entity."""
    if isinstance(value, dict):
        is_wrapper = any(key in value for key in ("parts", "content", *_SAMPLES, *_MENTIONS_KEYS))
        value = [] if is_wrapper else list(value.values())
    groups: dict[object, list[Any]] = {}
    for place, entry in enumerate(value):
        listed = entry if isinstance(entry, list) else _first(entry, _MENTIONS_KEYS)
        if isinstance(listed, list):
            groups[place] = listed
        elif (entity := _first(entry, _ENTITY_KEYS)) is not None:
            groups.setdefault(str(entity), []).append(entry)
        elif not isinstance(entry, dict) or groups == {}:  # The last may have been cut off.
            return None
    entities = [list(filter(None, map(_quote, listed))) for listed in groups.values()]
    return list(filter(None, entities)) or None


def _quote(mention: Any) -> Quote | None:
    words = mention if isinstance(mention, str) else _first(mention, _STRING_KEYS)
    if not isinstance(words, str) or not words.strip():
        return None
    hints = ((key, _first(mention, (key,))) for key in _HINT_KEYS)
    return Quote(words.strip(), tuple((k, str(v)) for k, v in hints if isinstance(v, str | int)))
