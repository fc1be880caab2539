"""The two sources that only the English encoder learns from: GAP, and our own everyday texts."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from coref_core.data.document import Document
from coref_core.formats import from_bytes
from coref_core.formats.text import document_from_text


class Name(NamedTuple):
    """A name's place in a passage, in characters, and whether the pronoun stands for it."""

    characters: range
    is_meant: bool


class Puzzle(NamedTuple):
    """A passage of GAP: the character at which its `pronoun` starts, and two `names`."""

    document: Document
    pronoun: int
    names: list[Name]


def read_gap(path: Path) -> list[Puzzle]:
    def name(row: dict[str, str], side: str) -> Name:
        start = int(row[f"{side}-offset"])
        return Name(range(start, start + len(row[side])), row[f"{side}-coref"] == "TRUE")

    with path.open(encoding="utf-8", newline="") as file:
        return [
            Puzzle(
                document_from_text(row["Text"], row["ID"], language="en"),
                int(row["Pronoun-offset"]),
                [name(row, "A"), name(row, "B")],
            )
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def read_short_texts(path: Path) -> list[Document]:
    """Texts in SACR's markup, with a line of three hyphens between each two."""
    texts = re.split(r"(?m)^---$", path.read_text(encoding="utf-8"))
    return [
        from_bytes(text.strip().encode(), f"{path.stem}-{number}", "sacr")[0]
        for number, text in enumerate(texts, 1)
    ]
