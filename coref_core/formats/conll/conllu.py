"""CorefUD CoNLL-U: the format and its reader."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coref_core.data.document import Document
from coref_core.errors import FormatError
from coref_core.formats import cut_off, limits
from coref_core.formats.base import Format, TextFile, with_marks
from coref_core.formats.conll import universal_anaphora, unread
from coref_core.formats.conll.bridging import read_links
from coref_core.formats.conll.conllu_attributions import read_attributions
from coref_core.formats.conll.conllu_dialects import TYPE_FIRST, Dialect, Passage, dialect_of
from coref_core.formats.conll.conllu_source import NEWDOC, ConlluSource, declared_fields
from coref_core.formats.conll.conllu_tokens import lay_out
from coref_core.formats.conll.conllu_writing import write
from coref_core.formats.conll.corefud import DEFAULT_FIELDS, EntityReader, Listed
from coref_core.formats.conll.placeholders import are_placeholders
from coref_core.formats.conll.rows import check_length, conllu_cells, stated_genre
from coref_core.formats.reading import remedy

_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")
_USUAL_IDS = frozenset(map(str, range(1, 500)))
_SIGNATURE = re.compile(r"#\s*(newdoc\b|sent_id\s*=|global\.Entity\s*=|global\.columns.*IDENTITY)")


def _recognises(lines: Sequence[str]) -> bool:
    if any(_SIGNATURE.match(line) for line in lines):
        return True
    rows = [conllu_cells(line) for line in lines if not line.startswith("#")]
    if any("begin document" in line for line in lines) and not any("=" in r[-1] for r in rows):
        return False  # SemEval's rows begin as these do.
    return bool(rows) and all(
        len(row) == 10 and _ID.fullmatch(row[0]) and (row[6] == "_" or row[6].isdigit())
        for row in rows
    )


def _read(file: TextFile) -> list[Document]:
    check_length(file, "newdoc")
    documents: list[Document] = []
    fields: tuple[str, ...] | None = None
    dialect = universal_anaphora.DIALECT if universal_anaphora.is_exploded(file) else None
    in_ten_columns = list(universal_anaphora.as_conllu(file.lines)) if dialect else file.lines
    for first_line, lines in _blocks(in_ten_columns):
        # A declaration holds until the next one.
        fields = declared_fields(lines) or fields
        header = next(filter(None, map(NEWDOC.match, lines)), None)
        unnamed = f"{file.stem}-{len(documents) + 1}" if documents else file.stem
        name = header[1] if header and header[1] else unnamed
        documents.append(_read_document(file, name, first_line, lines, fields, dialect))
    return documents


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each document's first line number and lines. Comments above `newdoc` go with it."""
    first, has_tokens, scanned = 0, False, 0
    for place in [at for at, line in enumerate(lines) if "newdoc" in line and NEWDOC.match(line)]:
        has_tokens = any(line.strip() and line[0] != "#" for line in lines[scanned:place])
        scanned = place
        if has_tokens:
            while lines[place - 1].startswith("#"):
                place -= 1
            yield first + 1, lines[first:place]
            first = place
    yield first + 1, lines[first : -1 if lines[-1] == "" else None]


def _read_document(
    file: TextFile,
    name: str,
    first_line: int,
    lines: list[str],
    fields: tuple[str, ...] | None,
    dialect: Dialect | None,
) -> Document:
    """The document in `lines`, which start at the file's line number `first_line`."""
    rows, starts = _rows_and_starts(file, first_line, lines)
    file.check(limits.TOKENS, len(rows), first_line)
    text, tokens = lay_out(lines)
    if has_placeholders := are_placeholders(tokens, starts):
        tokens = tuple([replace(token, syntax=None) for token in tokens])
    ends = file.line_ends[first_line - 1 : first_line - 1 + len(lines)]
    source = ConlluSource(
        "conllu", lines, ends, rows, fields or DEFAULT_FIELDS, (), text, tokens, starts
    )
    source = replace(source, genre=stated_genre(lines))
    document = Document(name=name, text=text, tokens=tokens, sentence_starts=tuple(starts))
    row_lines = [lines[row] for row in rows]
    passage = Passage(
        file, document, row_lines, lambda position: first_line + rows[position], fields
    )
    if dialect := dialect or dialect_of(row_lines, fields):
        try:
            read = dialect.read(passage)
            return replace(read, source=replace(source, dialect=dialect, as_read=read))
        except FormatError as error:
            document = _despite(error, dialect, passage)
    listed = _listed(passage)
    if has_placeholders:
        listed = _without_placeholder_heads(listed, document)
    document = replace(document, source=replace(source, listed=listed))
    document = with_marks(document, (entry.mark for entry in listed))
    return read_attributions(replace(document, links=read_links(document, row_lines)), row_lines)


def _rows_and_starts(
    file: TextFile, first_line: int, lines: Sequence[str]
) -> tuple[list[int], list[int]]:
    """Each token's place among the lines, and the tokens that start sentences."""
    rows: list[int] = []
    starts, new_sentence = [], True
    for place, line in enumerate(lines):
        cells = line.split("\t")
        if len(cells) != 10 or cells[0] not in _USUAL_IDS or line[-1] in " \t":
            if (first := line.lstrip()[:1]) in "#":
                new_sentence |= not first
                continue
            cells = conllu_cells(line)
            id = _ID.fullmatch(cells[0])
            if len(cells) != 10 or not id:
                cause = f"expected 10 columns that start with a word's number; found {len(cells)}"
                cause += f", the first being “{cells[0]}”."
                if len(cells) > 10:
                    cause += f" It may be CoNLL with a column of brackets. {remedy('conll')}"
                raise FormatError(file.name, first_line + place, cause)
            if id[2]:
                continue
        if new_sentence:
            starts.append(len(rows))
            new_sentence = False
        rows.append(place)
    return rows, starts


def _listed(passage: Passage) -> list[Listed]:
    entities = EntityReader(passage.file, passage.fields or DEFAULT_FIELDS, passage.line_of)
    for position, row in enumerate(passage.rows):
        if "Entity=" in row:
            for attribute in conllu_cells(row)[9].split("|"):
                if attribute.startswith("Entity="):
                    entities.read(attribute.removeprefix("Entity="), position)
    return entities.finish()


def _despite(error: FormatError, dialect: Dialect, passage: Passage) -> Document:
    """The bare document with a warning, if a file that fails in its dialect may be CorefUD.

    That is so of a file that has ids first under GUM's old declaration, and of any read verbatim.
    """
    if not passage.file.reading.is_verbatim and dialect is not TYPE_FIRST:
        raise error
    try:
        _listed(passage)
    except FormatError:
        raise error from None
    warning = f"{error} So it was read as CorefUD, with the id first, and not as {dialect.label}."
    return replace(passage.document, warnings=(warning,))


def _without_placeholder_heads(listed: list[Listed], document: Document) -> list[Listed]:
    """The mentions without heads that were written only to hold a place.

    The field `other` needs a head before it. Where none is known, it is the first word.
    """
    worded = [
        entry
        for entry in listed
        if entry.mark.head is not None and not document.tokens[entry.mark.head].empty
    ]
    if any(m.head != m.spans[0][0] or brackets[0].opening.count("-") < 3 for m, brackets in worded):
        return listed
    spans = {entry.mark.spans for entry in worded}
    return [
        entry._replace(mark=entry.mark._replace(head=None)) if entry.mark.spans in spans else entry
        for entry in listed
    ]


FORMAT = Format(
    name="conllu",
    label="CorefUD CoNLL-U",
    extensions=(".conllu",),
    recognises=_recognises,
    read=_read,
    write=write,
    unread=unread.in_conllu,
    cut_off=cut_off.in_conllu,
    detection_order=1,
)
