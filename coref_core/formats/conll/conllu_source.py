"""A CoNLL-U document's lines, kept as they were read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from coref_core.data.document import Document, Source, Token
from coref_core.formats import attributions
from coref_core.formats.conll.bridging import LINK_ATTRIBUTES
from coref_core.formats.conll.conllu_dialects import Dialect
from coref_core.formats.conll.corefud import Listed
from coref_core.formats.conll.rows import conllu_cells, with_last_cell

NEWDOC = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")
FIELDS = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
_PLAIN_COMMENT = re.compile(r"#\s*(newdoc|newpar|sent_id|text|speaker|global\.\w+)\b")
_READ = {"_", "Entity", "SpaceAfter", *LINK_ATTRIBUTES, *attributions.LABELS.values()}


@dataclass(frozen=True)
class ConlluSource(Source):
    """A document's lines as they were read, and where its tokens and mentions are in them.

    The mentions of a `dialect` are not `listed`. They are in `as_read`, which has no source.
    """

    lines: Sequence[str]
    ends: Sequence[str] | None
    rows: Sequence[int]  # Each token's line.
    fields: tuple[str, ...]
    listed: Sequence[Listed]  # Repeats included.
    text: str = ""
    tokens: Sequence[Token] = ()
    starts: Sequence[int] = ()
    respell: bool = False  # Bare hyphens in the last field would be read as the start of a new one.
    dialect: Dialect | None = None
    as_read: Document | None = None

    def extras(self) -> list[str]:
        table = [conllu_cells(self.lines[row]) for row in self.rows]
        misc = {item.partition("=")[0] for cells in table for item in cells[9].split("|")}
        rows = set(self.rows)
        others = [line.strip() for at, line in enumerate(self.lines) if at not in rows]
        if self.dialect:
            misc = {key for key in misc if not re.fullmatch(self.dialect.keys, key)}
        has = {
            "lemmas, tags and syntax": any(token.syntax for token in self.tokens)
            or any({*cells[2:6]} - {"_", "X"} for cells in table)
            or any(cells[6] != "_" == cells[7] for cells in table),
            "multiword tokens": any(line[:1].isdigit() for line in others),
            "comments": any(c.startswith("#") and not _PLAIN_COMMENT.match(c) for c in others),
            "other MISC values": misc - _READ,
        }
        return [name for name, found in has.items() if found]


def declared_fields(lines: Sequence[str]) -> tuple[str, ...] | None:
    found = next(filter(None, map(FIELDS.match, lines)), None)
    return tuple(found[1].split("-")) if found else None


def with_attribute(line: str, name: str, value: str) -> str:
    cell = conllu_cells(line)[9]
    misc = [item for item in cell.split("|") if item != "_"]
    places = [at for at, item in enumerate(misc) if item.startswith(f"{name}=")]
    misc = [item for item in misc if not item.startswith(f"{name}=")]
    if value:
        place = places[0] if places else sum(item < f"{name}=" for item in misc)
        misc.insert(place, f"{name}={value}")
    return with_last_cell(line, cell, "|".join(misc) or "_")
