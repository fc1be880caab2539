"""Entities that an answer lists in plain lines or in a Markdown table."""

import re

_ENTITY = "(?:cluster|entity|chain|group)"
_NUMBERED = re.compile(
    rf"^[^\w\n]*(?:{_ENTITY} ?#?\d+(?:[^:\n]{{0,80}}:)?|\d+[.):])(.+)$",
    re.IGNORECASE | re.MULTILINE,
)
_NAMED = re.compile(r"^[^\S\n]*(?:[-*•] |\*\*)([^:\n]{1,80}:.+)$", re.MULTILINE)
# A bullet under an entity's heading, as in "Cluster 1:", which is no heading itself.
_BULLET = re.compile(rf"(?<=\S)[^\S\n]*\n[^\S\n]*[-*•] (?!\W{{0,5}}(?i:{_ENTITY}))")
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_NAME_FIRST = re.compile(r'([^:"“]{1,80}):\**\s(.+)')
_LABEL = re.compile(rf"(?:{_ENTITY}|[ec])? ?#?\d*\.?", re.IGNORECASE)
_ENTITY_HEADING = re.compile(rf"{_ENTITY}|\bid\b|referent|character|name", re.IGNORECASE)
_MENTIONS_HEADING = re.compile(r"mention|references|expression|member|span|phrase", re.IGNORECASE)
_ORNAMENTS = "*_` :;[]{}.\r"


def listed_strings(text: str) -> list[list[str]]:
    """The strings of each entity. Empty unless some entity has several."""
    numbered = _NUMBERED.findall(_BULLET.sub("; ", text))
    for entities in _in_table(text), _in_lines(numbered), _in_lines(_NAMED.findall(text)):
        if any(len(strings) > 1 for strings in entities):
            return entities
    return []


def _in_lines(lines: list[str]) -> list[list[str]]:
    """Each line is an entity's strings, perhaps after its name and a colon."""
    entities = []
    for line in lines:
        if named := _NAME_FIRST.fullmatch(line.strip(_ORNAMENTS)):
            entities.append(_with_name(named[1], _strings(named[2])))
        else:
            entities.append(_strings(line))
    return entities


def _in_table(text: str) -> list[list[str]]:
    """A row holds an entity's mentions, or one of them. The headings tell the columns apart."""
    lines = (line.strip() for line in text.splitlines())
    rows = [line.strip("|").split("|") for line in lines if line.startswith("|")]
    headings, *rows = [row for row in rows if "".join(row).strip("-: ")] or [[]]
    listing = [at for at, heading in enumerate(headings) if _MENTIONS_HEADING.search(heading)]
    naming = [at for at, heading in enumerate(headings) if _ENTITY_HEADING.search(heading)]
    naming = [at for at in naming if at not in listing]
    if not (listing and naming):
        return []
    entities: dict[str, list[str]] = {}
    name = ""
    for row in (row for row in rows if len(row) == len(headings)):
        name = row[naming[0]].strip(_ORNAMENTS) or name  # An empty cell continues the one above.
        entities.setdefault(name, []).extend(_strings(row[listing[0]].replace("<br>", ";")))
    return [_with_name(name, strings) for name, strings in entities.items()]


def _strings(listed: str) -> list[str]:
    listed = listed.strip(_ORNAMENTS)
    return _QUOTED.findall(listed) or re.split(";" if ";" in listed else "[,|→]", listed)


def _with_name(name: str, strings: list[str]) -> list[str]:
    """An entity's name is its first mention, unless it is a mere label or is listed anyway."""
    name = name.strip(_ORNAMENTS)
    is_listed = name.casefold() in (string.strip().casefold() for string in strings)
    return strings if is_listed or _LABEL.fullmatch(name) else [name, *strings]
