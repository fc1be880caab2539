"""brat's annotation.conf, which declares the types that the .ann files of a folder may use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from coref_core.data.display import shortened
from coref_core.formats.base import lines_of

FILE_NAME = "annotation.conf"

_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
_SET = "<REL-TYPE>:symmetric-transitive"
_SECTIONS = ("entities", "relations", "events", "attributes")
_TERM = re.compile(r"[A-Za-z0-9_-]+")


@dataclass
class Configuration:
    """brat's annotation.conf: each section's types, with their arguments or values."""

    sections: dict[str, dict[str, set[str]]] = field(
        default_factory=lambda: {section: {} for section in _SECTIONS}
    )

    @classmethod
    def of_annotations(cls, files: Iterable[bytes]) -> Self:
        """What these .ann files use."""
        found = cls()
        for data in files:
            # Names are ASCII, which the zeros of UTF-16 would hide.
            for line in lines_of(data.replace(b"\0", b"").decode("utf-8-sig", "replace")):
                if len(words := line.split()) > 1:
                    found._add_annotation(words[0][0], words[1], words[2:])
        for trigger in found.sections["events"]:
            found.sections["entities"].pop(trigger, None)
        return found

    @classmethod
    def parse(cls, text: str) -> Self:
        found, section = cls(), ""
        for line in lines_of(text):
            name, rest = [*line.split(None, 1), "", ""][:2]
            if name.startswith("["):
                section = name.strip("[]")
            elif section == "attributes" and name:
                found._add(section, name, filter(None, rest.partition("Value:")[2].split("|")))
            elif section in _SECTIONS and name and name != "<OVERLAP>":
                found._add(section, name, rest.replace(",", " ").split())
        return found

    def _add(self, section: str, name: str, details: Iterable[str] = ()) -> None:
        self.sections[section].setdefault(name, set()).update(details)

    def _add_annotation(self, kind: str, label: str, rest: list[str]) -> None:
        roles = [word.partition(":")[0] for word in rest if ":" in word]
        if kind == "T":
            self._add("entities", label)
        elif kind == "R":
            self._add("relations", label, (f"{role}:<ENTITY>" for role in roles[:2]))
        elif kind == "*":
            self._add("relations", label, ("Arg1:<ENTITY>", "Arg2:<ENTITY>", _SET))
        elif kind == "E":
            arguments = (f"{role.rstrip('0123456789')}*:<ANY>" for role in roles)
            self._add("events", label.partition(":")[0], arguments)
        elif kind in "AM":
            # A comma or a bar would end the list of values.
            self._add("attributes", label, (v for v in rest[1:2] if not re.search("[,|]", v)))

    def update(self, other: Self) -> None:
        for section, types in other.sections.items():
            for name, details in types.items():
                self._add(section, name, details)

    def names(self) -> set[str]:
        return {name for types in self.sections.values() for name in types}

    def warnings(self) -> list[str]:
        unfit = shortened(", ".join(sorted(n for n in self.names() if not _TERM.fullmatch(n))), 200)
        cause = "brat allows only ASCII letters, digits, - and _ in a type, and will flag"
        return [f"{FILE_NAME}: {cause}: {unfit}."] if unfit else []

    def text(self) -> str:
        lines = []
        for section, types in self.sections.items():
            lines += [f"[{section}]", *([_OVERLAP] if section == "relations" else [])]
            for name, details in sorted(types.items()):
                listed = sorted(details, key=lambda detail: (detail == _SET, detail))
                if section == "attributes":
                    listed = ["Arg:<ENTITY>", *([f"Value:{'|'.join(listed)}"] if listed else [])]
                lines.append(f"{name}\t{', '.join(listed)}".rstrip())
            lines.append("")
        return "\n".join(lines)
