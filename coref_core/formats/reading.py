"""The options that settle an ambiguous file, written as in `brat,links=Coref+Alias`."""

import codecs
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

from coref_core.errors import CorefError
from coref_core.lang import language_for


class ReadingOption(NamedTuple):
    """An option as users see it. One without `choices` takes any text."""

    label: str
    help: str
    choices: tuple[str, ...] = ()


OPTIONS = {
    "encoding": ReadingOption("Encoding", "Such as cp1251 or shift_jis."),
    "language": ReadingOption("Language", "Its code, such as fr. It decides the tokens too."),
    "layer": ReadingOption("Layer", "Which annotation to read, where a file holds several."),
    "annotator": ReadingOption("Annotator", "Whose work to read from an INCEpTION project."),
    "links": ReadingOption("Links", "The types of link that mean identity, joined by +."),
    "entities": ReadingOption(
        "Entities", "Whether entities come from links or from labels.", ("links", "labels")
    ),
    "offsets": ReadingOption(
        "Offsets", "What a table's start and end count.", ("characters", "tokens")
    ),
    "ends": ReadingOption("Ends", "Whether a span includes its end.", ("included", "excluded")),
    "cells": ReadingOption(
        "Entity cells",
        "Whether a table's #N/A is no entity and its 1.0 is 1, or each cell is an id as it stands.",
        ("spreadsheet", "literal"),
    ),
    "speakers": ReadingOption(
        "Speakers", "Whether “Name:” starts a speaker's turn in plain text.", ("yes", "no")
    ),
    "verbatim": ReadingOption(
        "Verbatim",
        "Whether to take a file as it stands, although it seems cut off, has stray lines or keys, "
        "spells a name in two ways or seems to count the ends of spans otherwise.",
        ("yes", "no"),
    ),
}


@dataclass(frozen=True)
class Reading:
    """The format and options that the user gave. An empty value leaves the choice to the reader."""

    format: str = ""
    encoding: str = ""
    layer: str = ""
    links: str = ""
    entities: str = ""
    offsets: str = ""
    ends: str = ""
    speakers: str = ""
    annotator: str = ""
    cells: str = ""
    verbatim: str = ""
    language: str = ""

    @classmethod
    def parse(cls, given: str | None) -> Self:
        values = {}
        for item in filter(str.strip, (given or "").split(",")):
            name, equals, value = (part.strip() for part in item.partition("="))
            if not equals:
                values["format"] = name.lower()
                continue
            if name not in OPTIONS:
                raise CorefError(f"“{name}” is not among the options {', '.join(OPTIONS)}.")
            if (choices := OPTIONS[name].choices) and value not in choices:
                raise CorefError(f"The option {name} is {' or '.join(choices)}, not “{value}”.")
            values[name] = value
        if encoding := values.get("encoding"):
            values["encoding"] = _text_encoding(encoding)
        if language := values.get("language"):
            values["language"] = language_for(language).code
        return cls(**values)

    @property
    def is_verbatim(self) -> bool:
        return self.verbatim == "yes"

    @property
    def options(self) -> str:
        """All but the format, as `parse` takes them."""
        values = ((field.name, getattr(self, field.name)) for field in fields(self)[1:])
        return ",".join(f"{name}={value}" for name, value in values if value)


def remedy(*options: str, opening: str = "To settle it") -> str:
    listed = " or ".join(f"--from {option}" for option in options)
    return f"{opening}, use {listed} (in the Library: Import options)."


def _text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise CorefError(f"“{name}” is not an encoding. Try utf-8, cp1252 or shift_jis.") from None
    return codecs.lookup(name).name
