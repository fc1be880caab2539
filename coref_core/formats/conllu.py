"""CorefUD CoNLL-U. Lines are kept as read, so that writing changes only the MISC column."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from coref_core.document import Document, Source, Syntax, Token
from coref_core.errors import FormatError
from coref_core.formats import losses
from coref_core.formats.base import (
    Format,
    Mark,
    TextFile,
    marks_of,
    with_marks,
    without_entity_names,
)
from coref_core.formats.brackets import write_brackets
from coref_core.formats.corefud import (
    DEFAULT_FIELDS,
    EntityReader,
    bridging_pairs,
    entity_brackets,
    link_holds,
)
from coref_core.formats.spacing import speaker_or_none

_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")
_NEWDOC = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")
_FIELDS = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
_SPEAKER = re.compile(r"#\s*speaker\s*=\s*(.*\S)")
_NEWPAR = re.compile(r"#\s*newpar(\s|$)")
_SIGNATURE = re.compile(r"#\s*(newdoc\b|sent_id\s*=|global\.Entity\s*=)")
_ENTITY_LINKS = re.compile(r"[\s|](Bridge|SplitAnte|Split)=([^\s|]+)")


@dataclass(frozen=True)
class _ConlluSource(Source):
    lines: tuple[str, ...]
    rows: tuple[int, ...]  # Each token's line.
    fields: tuple[str, ...]
    marks: frozenset[Mark]
    repeats: bool = False  # Then the lines hold brackets that `marks` does not.


def _cells(line: str) -> list[str]:
    line = line.strip(" \t")
    return line.split("\t") if line.count("\t") >= 9 else re.split(r"[ \t]+", line, maxsplit=9)


def _recognises(lines: Sequence[str]) -> bool:
    if any(_SIGNATURE.match(line) for line in lines):
        return True
    rows = [_cells(line) for line in lines if not line.startswith("#")]
    return bool(rows) and all(
        len(row) == 10 and _ID.fullmatch(row[0]) and (row[6] == "_" or row[6].isdigit())
        for row in rows
    )


def _read(file: TextFile) -> list[Document]:
    documents: list[Document] = []
    fields: tuple[str, ...] = DEFAULT_FIELDS
    for first_line, lines in _blocks(file.lines):
        # A declaration holds until the next one.
        if declared := next(filter(None, map(_FIELDS.match, lines)), None):
            fields = tuple(declared[1].split("-"))
        header = next(filter(None, map(_NEWDOC.match, lines)), None)
        unnamed = f"{file.stem}-{len(documents) + 1}" if documents else file.stem
        name = header[1] if header and header[1] else unnamed
        documents.append(_read_document(file.name, name, first_line, lines, fields))
    return documents


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each document's first line number and lines."""
    first = after_tokens = 0
    for place, line in enumerate(lines):
        if _NEWDOC.match(line) and after_tokens > first:
            yield first + 1, lines[first:after_tokens]
            first = after_tokens
        elif not line.startswith("#") and (line.strip() or after_tokens > first):
            after_tokens = place + 1
    yield first + 1, lines[first : -1 if lines[-1] == "" else None]


def _read_document(
    file: str, name: str, first_line: int, lines: list[str], fields: tuple[str, ...]
) -> Document:
    entities = EntityReader(file, fields)
    trees = _syntax(lines)
    bridges: list[tuple[int, str]] = []
    tokens: list[Token] = []
    pieces: list[str] = []
    starts, rows = [], []
    length, gap, speaker, new_sentence = 0, "", None, True
    surface, range_end, range_gap = "", 0, " "
    for place, line in enumerate(lines):
        if not line.strip():
            speaker, new_sentence, range_end = None, True, 0
            continue
        if line.lstrip().startswith("#"):
            if found := _SPEAKER.match(line):
                speaker = speaker_or_none(found[1])
            elif _NEWPAR.match(line) and tokens:
                gap = "\n\n"
            continue
        cells = _cells(line)
        id = _ID.fullmatch(cells[0])
        if len(cells) != 10 or not id:
            cause = f"expected 10 columns that start with a word's number; found {len(cells)}"
            raise FormatError(file, first_line + place, f"{cause}, the first being “{cells[0]}”.")
        misc = cells[9].split("|")
        gap_after = "" if "SpaceAfter=No" in misc else " "
        if id[2]:
            surface, range_end, range_gap = cells[1], int(id[2]), gap_after
            continue
        if new_sentence:
            starts.append(len(tokens))
            new_sentence = False
        for attribute in misc:
            if attribute.startswith("Entity="):
                entities.read(attribute.removeprefix("Entity="), len(tokens), first_line + place)
            elif attribute.startswith("Bridge="):
                bridges.append((len(tokens), attribute.removeprefix("Bridge=")))
        rows.append(place)
        word = cells[1]
        if id[3]:
            links = tuple(link.partition(":")[::2] for link in cells[8].split("|") if ":" in link)
            tokens.append(
                Token(word, length, length, speaker=speaker, empty=True, _attachments=links)
            )
            continue
        start = length + len(gap)
        length = start + len(word)
        pieces += gap, word
        tokens.append(Token(word, start, length, speaker=speaker, _syntax=trees.get(place)))
        gap = gap_after
        if int(id[1]) == range_end:
            gap = range_gap
        elif int(id[1]) < range_end:  # "don't" closes up; "du" is shown as "de le".
            gap = "" if surface.startswith(word) else " "
            surface = surface.removeprefix(word)

    listed = entities.finish()
    document = with_marks(
        Document(
            name=name, text="".join(pieces), tokens=tuple(tokens), sentence_starts=tuple(starts)
        ),
        listed,
    )
    marks = frozenset(marks_of(document))
    source = _ConlluSource(
        "conllu", tuple(lines), tuple(rows), fields, marks, len(marks) < len(listed)
    )
    return replace(document, _source=source, _bridging=bridging_pairs(document, bridges))


def _syntax(lines: list[str]) -> dict[int, Syntax]:
    """By line, for the words that have a relation."""
    found = {}
    position = 0
    for is_row, run in groupby(enumerate(lines), key=lambda entry: bool(entry[1].strip())):
        rows = [
            (place, _cells(line))
            for place, line in run
            if is_row and not line.lstrip().startswith("#")
        ]
        rows = [(place, cells) for place, cells in rows if "-" not in cells[0]]
        offsets = {cells[0]: offset for offset, (_, cells) in enumerate(rows, position)}
        position += len(rows)
        for place, cells in rows:
            if len(cells) == 10 and cells[7] != "_":
                found[place] = Syntax(
                    cells[2], cells[3], cells[4], cells[5], offsets.get(cells[6]), cells[7]
                )
    return found


def _write(document: Document, warnings: list[str]) -> str:
    losses.note_scores(warnings, document)
    source = document._source
    if not isinstance(source, _ConlluSource) or len(source.rows) != len(document.tokens):
        source = _new_source(document)
        document = without_entity_names(document)
    # An eid is global to its file, so new ones carry a trace of their document.
    stamp = hashlib.sha256(ascii(document.id).encode()).hexdigest()[:6]
    prefix = f"d{stamp}e" if source.fields[0] == "eid" else ""
    marks = marks_of(document, new_name=lambda place: f"{prefix}{place + 1}", taken=source.marks)

    lines = list(source.lines)
    if frozenset(marks) != source.marks:
        old, _ = write_brackets(entity_brackets(source.marks, source.fields))
        new, crossing = write_brackets(entity_brackets(marks, source.fields))
        losses.note_crossing(warnings, document, crossing)
        if "etype" not in source.fields and any(
            dict(mark.attributes).get("etype") for mark in marks
        ):
            warnings.append(f"{document.id}: the file's global.Entity has no field for types.")
        starts = {(mark.entity, mark.spans[0][0]) for mark in marks}
        entities = {mark.entity for mark in marks}
        dropped: list[str] = []
        for position, row in enumerate(source.rows):
            if source.repeats or old.get(position) != new.get(position):
                lines[row] = _with_attribute(lines[row], "Entity", "".join(new.get(position, ())))
            for name, value in _ENTITY_LINKS.findall(lines[row]):
                kept = [
                    link
                    for link in value.split(",")
                    if link_holds(link, position, entities, starts)
                ]
                if lost := [link for link in value.split(",") if link not in kept]:
                    dropped += lost
                    lines[row] = _with_attribute(lines[row], name, ",".join(kept))
        what = (
            "bridging and split-antecedent links left out, as their mentions or entities are gone"
        )
        losses.note_loss(warnings, document, what, dropped)

    # A document that stood alone in its file needs these to stand among others.
    if not any(map(_NEWDOC.match, lines)):
        lines.insert(0, f"# newdoc id = {' '.join(document.id.split())}")
    if marks and not any(map(_FIELDS.match, lines)):
        header = next(place for place, line in enumerate(lines) if _NEWDOC.match(line))
        lines.insert(header + 1, f"# global.Entity = {'-'.join(source.fields)}")
    return "\n".join(lines) + ("\n\n" if lines[-1].strip() else "\n")


def _with_attribute(line: str, name: str, value: str) -> str:
    cells = _cells(line)
    misc = [
        other for other in cells[9].split("|") if other != "_" and not other.startswith(f"{name}=")
    ]
    if value:
        misc.insert(sum(other < f"{name}=" for other in misc), f"{name}={value}")
    return "\t".join([*cells[:9], "|".join(misc) or "_"])


def _new_source(document: Document) -> _ConlluSource:
    lines: list[str] = []
    rows = []
    text, tokens = document.text, document.tokens
    label = "_".join(document.id.split()).replace("/", "_")
    for sentence, (start, end) in enumerate(document.sentences, 1):
        if start and text[tokens[start - 1].end : tokens[start].start].count("\n") > 1:
            lines.append("# newpar")
        lines.append(f"# sent_id = {label}-{sentence}")
        if speaker := tokens[start].speaker:
            lines.append(f"# speaker = {' '.join(speaker.split())}")
        lines.append(f"# text = {document._span_text((start, end))}")
        number = empty_number = 0
        for position in range(start, end):
            token = tokens[position]
            number, empty_number = (number, empty_number + 1) if token.empty else (number + 1, 0)
            id = f"{number}.{empty_number}" if token.empty else str(number)
            glued = not token.empty and bool(text[token.end : token.end + 1].strip())
            word = " ".join(token.text.split()) or "_"
            rows.append(len(lines))
            lines.append("\t".join([id, word, *"_______", "SpaceAfter=No" if glued else "_"]))
        lines.append("")
    return _ConlluSource("conllu", tuple(lines), tuple(rows), DEFAULT_FIELDS, frozenset())


FORMAT = Format(
    name="conllu",
    label="CorefUD CoNLL-U",
    extensions=(".conllu",),
    recognises=_recognises,
    read=_read,
    write=_write,
)
