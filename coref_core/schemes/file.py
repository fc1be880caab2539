"""A scheme's TOML file: reading it, with errors that say where and why, and writing it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

import tomli_w

from coref_core.data.display import shortened
from coref_core.data.document import CONFIRMED_NAME, IDENTITY, NONREFERRING
from coref_core.errors import CorefError
from coref_core.schemes.scheme import ENTITY, FEATURES, MENTION, TYPE, Attribute, LinkKind, Scheme

LONGEST = 100_000
RESERVED = ("entity_name", CONFIRMED_NAME, "note", "unsure", NONREFERRING)
"""Attributes that the editor sets in its own ways."""
NAME = re.compile(r"\w[\w.:-]{0,39}")

_LINK = "link"
_TOP = {"name": str, "singletons": bool, "features": list, "guidelines": str}
_TABLES = {MENTION: dict, ENTITY: dict, _LINK: dict}
_ATTRIBUTE = {"values": list, "required": bool, "not_first": list, "help": str}
_LINK_KIND = {"labels": list, "help": str}
_WANTED = {
    str: "text in double quotes",
    bool: "true or false, without quotes",
    list: 'a list of texts, such as ["a", "b"]',
    dict: "a table, under a heading such as [mention.status]",
}


@lru_cache(maxsize=16)
def from_toml(text: str, file: str = "The scheme") -> Scheme:
    """The scheme that a text declares. An error names the `file`, and the line or the key."""
    text = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        if len(text) > LONGEST:
            raise CorefError(f"it has {len(text):,} characters, and the most is {LONGEST:,}.")
        return _scheme(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise CorefError(f"{file} is not TOML: {error}.{_hint(text, str(error))}") from None
    except RecursionError:
        raise CorefError(f"{file}: its lists are nested too deeply.") from None
    except CorefError as error:
        raise CorefError(f"{file}: {error}") from None


def to_toml(scheme: Scheme) -> str:
    """A text that reads as this scheme, with the entities' attributes before the mentions'."""
    top = {"name": scheme.name, "singletons": scheme.singletons, "features": scheme.features}
    parts = [_lines(top) + _lines({"guidelines": scheme.guidelines} if scheme.guidelines else {})]
    attributes = sorted(scheme.attributes, key=lambda attribute: attribute.of != ENTITY)
    items: list[Attribute | LinkKind] = [*attributes, *scheme.links]
    for item in items:
        keys = asdict(item)
        heading = tomli_w.dumps({keys.pop("of", _LINK): {keys.pop("name"): {}}})
        parts.append(heading + _lines({key: value for key, value in keys.items() if value}))
    return "\n".join(parts)


def _lines(keys: Mapping[str, Any]) -> str:
    """TOML for these keys. A list takes one line, where the library would take one an item."""

    def written(value: Any) -> str:
        if isinstance(value, tuple):
            return f"[{', '.join(map(written, value))}]"
        return tomli_w.dumps({"_": value}, multiline_strings=True)[len("_ = ") : -1]

    return "".join(f"{key} = {written(value)}\n" for key, value in keys.items())


def _hint(text: str, error: str) -> str:
    """The line that the parser names, as the app's field has no line numbers."""
    place, lines = re.search(r"at line (\d+)", error), text.split("\n")
    line = lines[int(place[1]) - 1].strip() if place else ""
    remedy = ' (Use straight quotes: ".)' if re.search("[“”„‘’]", line) else ""
    if "\xa0" in line:
        remedy += " (It has a no-break space. Type a plain one.)"
    return f" The line is: {shortened(line, 80)}{remedy}" if line else ""


def _scheme(data: dict[str, Any]) -> Scheme:
    top = _checked(data, "", _TOP | _TABLES)
    for feature in top.get("features", ()):
        if feature not in FEATURES:
            raise CorefError(f"features has “{shortened(feature)}”. {_choices(feature, FEATURES)}")
    if not top.get("name", "plain").strip():
        raise CorefError("name is empty.")
    attributes = tuple(
        _attribute(Attribute(name=name, of=of, **keys))
        for of in (ENTITY, MENTION)
        for name, keys in _tables(top.pop(of, {}), of, _ATTRIBUTE)
    )
    if twice := _repeated(attribute.name for attribute in attributes):
        raise CorefError(f"[mention.{twice}] and [entity.{twice}] have one name. Rename one.")
    links = tuple(
        LinkKind(name=name, **keys) for name, keys in _tables(top.pop(_LINK, {}), _LINK, _LINK_KIND)
    )
    is_plain = not (attributes or links or top.keys() - {"name"})
    named: dict[str, Any] = {"name": "plain" if is_plain else "unnamed"} | top
    return Scheme(attributes=attributes, links=links, **named)


def _tables(
    tables: dict[str, Any], group: str, types: Mapping[str, type]
) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise CorefError(
                f"{group}.{shortened(name)} must be a table, under a heading [{group}.NAME]."
            )
        if not NAME.fullmatch(name):
            raise CorefError(
                f"“{shortened(name)}” cannot be a name in [{group}]. "
                "Use up to 40 letters, digits and _ - . :"
            )
        yield name, _checked(table, f"{group}.{name}.", types)


def _checked(table: dict[str, Any], path: str, types: Mapping[str, type]) -> dict[str, Any]:
    """A table's keys, if they are known and of their types, with tuples for lists."""
    for key, value in table.items():
        where = path + shortened(key)
        if key not in types:
            is_misplaced = path and key in _TOP and key != "name"
            remedy = "Move it above the first heading." if is_misplaced else _choices(key, types)
            raise CorefError(f"there is no key {where}. {remedy}")
        items = value if isinstance(value, list) else []
        if not isinstance(value, types[key]) or not all(isinstance(item, str) for item in items):
            raise CorefError(f"{where} must be {_WANTED[types[key]]}.")
        for item in items:
            if not is_value(item):
                raise CorefError(
                    f"{where} has {shortened(item)!r}. A value is one line, "
                    "not empty and without spaces at its ends."
                )
        if twice := _repeated(items):
            raise CorefError(f"{where} has “{shortened(twice)}” twice.")
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def is_value(text: str) -> bool:
    """Whether a list of values or labels can hold it."""
    return text.splitlines() == [text.strip()]


def _attribute(attribute: Attribute) -> Attribute:
    name, where = attribute.name, f"{attribute.of}.{attribute.name}"
    if name in RESERVED:
        remedy = "Add it to features." if name == NONREFERRING else "Choose another name."
        raise CorefError(f"{where} is built into the editor. {remedy}")
    if name in (TYPE, IDENTITY) and attribute.of != ENTITY:
        raise CorefError(f"{where} belongs to entities. Write [entity.{name}].")
    if attribute.not_first and attribute.of == ENTITY:
        raise CorefError(f"{where}.not_first is only for an attribute of mentions.")
    for value in attribute.not_first if attribute.values else ():
        if value not in attribute.values:
            raise CorefError(f"{where}.not_first has “{shortened(value)}”, which values lacks.")
    return attribute


def _repeated(items: Iterable[str]) -> str:
    return next((item for item, count in Counter(items).items() if count > 1), "")


def _choices(given: str, known: Iterable[str]) -> str:
    near = get_close_matches(given.lower(), list(known), 1)
    return f"Did you mean {near[0]}?" if near else f"Use one of: {', '.join(known)}."
