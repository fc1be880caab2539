"""Universal Anaphora's exploded format: CoNLL-U with more columns, IDENTITY and BRIDGING first."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from coref_core.data.document import (
    BRIDGING,
    NONREFERRING,
    SPLIT_ANTECEDENT,
    Document,
    Link,
    Span,
    span_id,
    spans_of,
)
from coref_core.formats import limits
from coref_core.formats.base import Mark, TextFile, with_marks
from coref_core.formats.conll.conllu_dialects import Dialect, Passage

_COLUMNS = re.compile(r"^#[ \t]*global\.columns[ \t]*=(.*\bIDENTITY\b.*)", re.M)
_SIGN = re.compile(r"[ \t]\)*\((EntityID|MarkableID)=")
_BRACKET = re.compile(r"\(([^()]*)|([^()]*)\)|(.+)")
_ID = re.compile(r"\d{1,9}(\.\d+)?")
_STRUCTURE = ("EntityID", "MarkableID", "Min", "ElementOf")
_IDENTITY = 10  # Where the scorer looks, whatever the file declares. BRIDGING comes next.


@dataclass
class _Markable:
    """A mention's `key=value` pairs, and its pieces."""

    values: Mapping[str, str]
    pieces: list[Span] = field(default_factory=list)

    @property
    def spans(self) -> tuple[Span, ...]:
        return spans_of(sorted({at for piece in self.pieces for at in range(*piece)}))


def is_exploded(file: TextFile) -> bool:
    text = file.text
    return bool(
        ("global.columns" in text and _COLUMNS.search(text))
        or ("MarkableID=" in text and _SIGN.search(text))
    )


def as_conllu(lines: Sequence[str]) -> Iterator[str]:
    """Each line with ten columns, and words numbered by sentence.

    Trees are left out: ids may count through the document while HEAD counts by sentence.
    """
    word = zero = 0
    for line in lines:
        cells = _cells(line)
        if not cells:
            word = zero = 0
        if len(cells) < 10 or cells[0].startswith("#"):
            yield line
        elif _ID.fullmatch(cells[0]):
            word, zero = (word, zero + 1) if "." in cells[0] else (word + 1, 0)
            yield "\t".join(
                [f"{word}.{zero}" if zero else str(word), *cells[1:6], *"___", cells[9]]
            )
        elif found := re.fullmatch(r"(\d{1,9})-(\d{1,9})", cells[0]):
            last = word + 1 + max(int(found[2]) - int(found[1]), 0)
            yield "\t".join([f"{word + 1}-{last}", *cells[1:10]])
        else:
            yield line


def _cells(line: str) -> list[str]:
    cells = line.split("\t") if line.count("\t") >= 9 else re.split(r"[ \t]+", line)
    return [cell.strip(" ") for cell in cells if cell.strip(" ")] if line.strip() else []


def _values(opening: str) -> dict[str, str]:
    return dict(item.partition("=")[::2] for item in opening.split("|"))


def _read(passage: Passage) -> Document:
    lines = passage.file.lines
    table = [_cells(lines[passage.line_of(at) - 1]) for at in range(len(passage.rows))]
    markables = _markables(passage, ["".join(cells[_IDENTITY:][:1]) for cells in table])
    words = [at for at, token in enumerate(passage.document.tokens) if not token.empty]
    document = with_marks(
        passage.document, (_mark(markable, words) for markable in markables.values())
    )
    bridges = ["".join(cells[_IDENTITY + 1 :][:1]) for cells in table]
    unread = [
        *(["trees"] if any(cells[7] != "_" for cells in table) else []),
        *(
            ["the columns after BRIDGING"]
            if any({*cells[_IDENTITY + 2 :]} - {"_"} for cells in table)
            else []
        ),
    ]
    notes = [f"{document.id}: not read: {' and '.join(unread)}."] if unread else []
    links = tuple(dict.fromkeys(_links(markables, bridges)))
    return replace(document, links=links, warnings=(*document.warnings, *notes))


def _markables(passage: Passage, cells: Sequence[str]) -> dict[str, _Markable]:
    """A closing bracket ends the markable that it names, or else the latest that is open."""
    markables: dict[str, _Markable] = {}
    waiting: list[tuple[str, int]] = []
    for position, cell in enumerate(cells):
        for found in _BRACKET.finditer(cell) if cell != "_" else ():
            opening, closing, _ = found.groups()
            values = _values(opening or "")
            if closing is not None:
                closable = [at for at, (id, _) in enumerate(waiting) if closing in ("", id)]
                if not closable:
                    cause = f"unbalanced brackets: “{closing})” closes no open mention."
                    raise passage.error(position, cause)
                id, start = waiting.pop(closable[-1])
                markables[id].pieces.append((start, position + 1))
            elif values.get("EntityID") and (id := values.get("MarkableID", "")):
                markables.setdefault(id, _Markable(values))
                waiting.append((id, position))
                passage.file.check(limits.NESTING, len(waiting), passage.line_of(position))
            else:
                cause = "column 11 should hold brackets such as (EntityID=1|MarkableID=m1)"
                raise passage.error(position, f"{cause}, not “{cell}”.")
    for id, start in waiting:
        raise passage.error(start, f"unbalanced brackets: the mention {id} is never closed.")
    return markables


def _mark(markable: _Markable, words: Sequence[int]) -> Mark:
    """A markable as a mark. `Min` counts the document's words from 1; one word is the head."""
    values, spans = markable.values, markable.spans
    attributes = [pair for pair in values.items() if all(pair) and pair[0] not in _STRUCTURE]
    if values["EntityID"].endswith("-Pseudo"):
        attributes.append((NONREFERRING, "yes"))
    found = re.fullmatch(r"([1-9]\d{0,8})(,\1)?", values.get("Min", ""))
    heads = words[int(found[1]) - 1 : int(found[1])] if found else ()
    head = next((at for at in heads for start, end in spans if start <= at < end), None)
    return Mark(values["EntityID"], spans, head, tuple(attributes))


def _links(markables: Mapping[str, _Markable], bridges: Sequence[str]) -> Iterator[Link]:
    ids = {name: span_id(markable.spans) for name, markable in markables.items()}
    parts: dict[str, dict[str, None]] = defaultdict(dict)
    for name, markable in markables.items():
        for whole in filter(None, markable.values.get("ElementOf", "").split(",")):
            parts[whole][ids[name]] = None
    for name, markable in markables.items():
        if antecedents := [
            id for id in parts.pop(markable.values["EntityID"], ()) if id != ids[name]
        ]:
            yield Link(SPLIT_ANTECEDENT, ids[name], tuple(antecedents))
    for values in (
        _values(bridge) for cell in bridges for bridge in re.findall(r"\(([^()]*)", cell)
    ):
        source, target = (ids.get(values.get(key, "")) for key in ("MarkableID", "MentionAnchor"))
        if source and target and source != target:
            yield Link(BRIDGING, source, (target,), values.get("Rel", ""))


DIALECT = Dialect("Universal Anaphora's notation", "Entity|Bridge|SplitAnte", _read)
