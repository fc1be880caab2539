"""A CSV with a row for each mention.

Ours carries the tokens too, a passage in each row's `context`. Others need their text beside them.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, pairwise

from coref_core.data.display import shortened
from coref_core.data.document import (
    Attributes,
    Attribution,
    Document,
    Source,
    Span,
    span_id,
    spans_of,
)
from coref_core.errors import FormatError
from coref_core.formats import cut_off, limits, losses
from coref_core.formats.attributions import with_attributions
from coref_core.formats.base import (
    NAME,
    NOTE,
    TYPE,
    Format,
    Mark,
    TextFile,
    lines_of,
    marks_of,
    with_marks,
    with_warnings,
    without_entity_names,
)
from coref_core.formats.reading import remedy
from coref_core.formats.records.spreadsheet import as_csv
from coref_core.formats.records.table_entities import id_in, with_entity_ids
from coref_core.formats.records.table_links import (
    is_link_column,
    link_cells,
    link_columns,
    with_links,
)
from coref_core.formats.records.table_rows import (
    LATE_COLUMNS,
    ROLE_COLUMNS,
    Header,
    TableRow,
    header_in,
    key_of,
    numbers_in,
    rows_of,
)
from coref_core.formats.standoff.spans import Stretch, assemble
from coref_core.tokenisation.spacing import lay_out_with_zeros

_OWN_COLUMNS = ("document", "entity", "start", "end", "text", *LATE_COLUMNS)
_SENTENCE_BREAK, _CONTINUED, _ZERO = "¶", "\\+", "\\z"
_LONGEST_PASSAGE = 1000  # Tokens. A spreadsheet's cell holds 32,767 characters.
_ESCAPES = {"\\": "\\\\", "¶": "\\¶", " ": "\\s", "": "\\0"}


def needs_text(opening: str) -> bool:
    header = header_in(lines_of(opening))
    return header is not None and "context_start" not in header.columns


def _read(file: TextFile) -> list[Document]:
    header = header_in(file.lines)
    if header is None:
        cause = "a table of mentions needs a header with the columns entity, start and end."
        first = shortened(next(filter(str.strip, file.lines), "").strip(), 120)
        raise FormatError(file.name, 1, f"{cause} This one starts with “{first}”.")
    # A remark below the table has no offsets and no context.
    filled = ("entity", "start", "end", "context")
    rows = [row for row in rows_of(file, header) if any(map(row.cells.get, filled))]
    rows, warnings = with_entity_ids(file, rows)
    return with_warnings(_documents(file, header, rows), warnings)


def _folded(name: str) -> str:
    """Equal for names that differ only in case, in width or in Unicode's composition."""
    return unicodedata.normalize("NFKD", name).casefold()


def _rows_by_document(file: TextFile, rows: list[TableRow]) -> dict[str, list[TableRow]]:
    """Each document's rows, under the commonest spelling of its name.

    Names that are spelled nearly alike are one document, unless their rows have different texts.
    """
    names = [row.cells.get("document") or file.stem for row in rows]
    passages: dict[tuple[str, str], list[str]] = {}
    apart = set()
    for name, row in zip(names, rows, strict=True):
        if words := row.cells.get("context", "").split():
            place = _folded(name), row.cells.get("context_start", "")
            if passages.setdefault(place, words) != words:
                apart.add(_folded(name))
    commonest = {_folded(name): name for name, _ in reversed(Counter(names).most_common())}
    documents: dict[str, list[TableRow]] = {}
    for name, row in zip(names, rows, strict=True):
        is_exact = file.reading.is_verbatim or _folded(name) in apart
        documents.setdefault(name if is_exact else commonest[_folded(name)], []).append(row)
    return documents


def _documents(file: TextFile, header: Header, rows: list[TableRow]) -> list[Document]:
    documents = _rows_by_document(file, rows)
    if "context_start" in header.columns:
        return [_with_context(file, name, rows) for name, rows in documents.items()]
    if file.companion is None or len(documents) > 1:
        cause = "without the columns context and context_start, a table describes one text. "
        raise FormatError(file.name, header.place + 1, f"{cause}Supply {file.stem}.txt with it.")
    name, rows = next(iter(documents.items()), (file.stem, []))
    return [_with_text(file, file.companion.text, header, name, rows)]


def _attributes(row: TableRow) -> Attributes:
    own = link_columns(row).union(_OWN_COLUMNS)
    return tuple(pair for pair in row.cells.items() if pair[1] and pair[0] not in own)


def _is_taken(attribute: str) -> bool:
    """Whether a column of that name would be read as one of the table's own."""
    key = key_of(attribute)
    return key in LATE_COLUMNS or attribute in _OWN_COLUMNS or is_link_column(attribute)


def _edges(file: TextFile, row: TableRow) -> list[Span]:
    starts, ends = numbers_in(file, row, "start"), numbers_in(file, row, "end")
    if len(starts) != len(ends) or any(map(int.__gt__, starts, ends)):
        raise FormatError(file.name, row.line, "each start needs an end that is not before it.")
    return list(zip(starts, ends, strict=True))


def _entity(file: TextFile, row: TableRow) -> str:
    entity = row.cells.get("entity") or f"row{row.line}"
    return entity if file.reading.is_verbatim else unicodedata.normalize("NFKC", entity)


def _with_context(file: TextFile, name: str, rows: list[TableRow]) -> Document:
    """A document from our own table, whose `context` cells hold its tokens."""
    passages: dict[int, TableRow] = {}
    for row in (row for row in rows if row.cells.get("context")):
        first = passages.setdefault(numbers_in(file, row, "context_start")[0], row)
        if first.cells["context"].split() != row.cells["context"].split():
            raise FormatError(file.name, row.line, f"the context differs from line {first.line}'s.")
    estimate = sum(row.cells["context"].count(" ") + 1 for row in passages.values())
    estimate -= sum(row.cells["context"].count(f" {_SENTENCE_BREAK}") for row in passages.values())
    file.check(limits.TOKENS, estimate, rows[-1].line)
    words: list[str] = []
    places: dict[int, int] = {}
    starts, zeros, warnings, reached = {0}, set(), [], 0
    for offset, row in sorted(passages.items()):
        if offset < reached:
            raise FormatError(file.name, row.line, "the context overlaps the one before it.")
        if offset > reached:
            warnings.append(
                f"{name}: no row has tokens {reached} to {offset - 1}, so they are gone."
            )
        items, reached = row.cells["context"].split(), offset
        for item in items[1:] if items[0] == _CONTINUED else [_SENTENCE_BREAK, *items]:
            if item == _SENTENCE_BREAK:
                starts.add(len(words))
            else:
                places[reached], reached = len(words), reached + 1
                if item.startswith(_ZERO):
                    zeros.add(len(words))
                    item = item.removeprefix(_ZERO) or "_"
                words.append(_word(item) if "\\" in item else item)

    marks: dict[int, Mark] = {}
    told: list[Attribution] = []
    for row in (row for row in rows if row.cells.get("start") or row.cells.get("end")):
        edges = _edges(file, row)
        if not {edge for span in edges for edge in span} <= places.keys():
            raise FormatError(file.name, row.line, "the mention's tokens are in no row's context.")
        spans = tuple((places[first], places[last] + 1) for first, last in edges)
        if len(spans) > 1:
            spans = spans_of(sorted({at for span in spans for at in range(*span)}))
        head = (
            places.get(numbers_in(file, row, "head_token")[0], -1)
            if row.cells.get("head_token")
            else -1
        )
        inside = any(start <= head < end for start, end in spans)
        marks[row.line] = Mark(
            _entity(file, row), spans, head if inside else None, _attributes(row)
        )
        told += _attributions(file, row, span_id(spans), places)
    text, tokens = lay_out_with_zeros(words, zeros)
    document = Document(
        name=name,
        text=text,
        tokens=tokens,
        sentence_starts=tuple(sorted(starts - {len(words)})),
        warnings=tuple(warnings),
        source=Source("csv"),
    )
    by_line = {line: mark.spans for line, mark in marks.items()}
    document = with_attributions(with_marks(document, marks.values()), told)
    return with_links(file, document, rows, by_line)


def _attributions(
    file: TextFile, row: TableRow, mention: str, places: Mapping[int, int]
) -> Iterator[Attribution]:
    """A row's attributions. `places` maps the table's offsets to the document's tokens."""
    for role, column in ROLE_COLUMNS.items():
        for start in numbers_in(file, row, column) if row.cells.get(column) else ():
            if start in places:  # Else its passage is gone, which has had a warning.
                yield Attribution(places[start], role, mention)


def _with_text(
    file: TextFile, text: str, header: Header, name: str, rows: list[TableRow]
) -> Document:
    """A document from another program's table and the text beside it.

    It tries each way of counting that the options and the header allow against the quoted words.
    """
    words = [found.span() for found in re.finditer(r"\S+", text)]
    start_column = header.spelled[header.columns.index("start")]
    unit = file.reading.offsets or ("tokens" if "token" in start_column else "")
    unit = unit or ("characters" if "char" in start_column else "")
    edges = [_edges(file, row) for row in rows]

    def attempt(unit: str, ends: str) -> list[tuple[Span, ...]]:
        """The ranges of the rows up to the first that does not fit."""
        found: list[tuple[Span, ...]] = []
        for row, pieces in zip(rows, edges, strict=True):
            ranges = [(start, end + (ends == "included")) for start, end in pieces]
            if not all(a < b <= len(words if unit == "tokens" else text) for a, b in ranges):
                break
            if unit == "tokens":
                ranges = [(words[a][0], words[b - 1][1]) for a, b in ranges]
            there = "".join("".join(text[a:b] for a, b in ranges).split())
            if (quoted := row.cells.get("text")) and "".join(quoted.split()) != there:
                break
            found.append(tuple(sorted(ranges)))
        return found

    ways = [
        ("characters", "excluded"),
        ("tokens", "included"),
        ("characters", "included"),
        ("tokens", "excluded"),
    ]
    ways = [way for way in ways if unit in ("", way[0]) and file.reading.ends in ("", way[1])]
    if rows and "text" not in header.columns and len(ways) > 1:
        cause = "without a text column, start and end may count characters or tokens, and the end "
        cause += "may be included or not. "
        cause += remedy("offsets=characters,ends=excluded", "offsets=tokens,ends=included")
        raise FormatError(file.name, header.place + 1, cause)
    best = max((attempt(*way) for way in ways), key=len)
    if len(best) < len(rows):
        cause = f"{file.stem}.txt does not have this row's words at its offsets."
        raise FormatError(file.name, rows[len(best)].line, cause)
    stretches = [
        Stretch(f"on line {row.line}", _entity(file, row), ranges, _attributes(row))
        for row, ranges in zip(rows, best, strict=True)
    ]
    tokens = words if unit == "tokens" else ()
    document, spans = assemble(file, name, text, stretches, tokens=tokens)
    pairs = zip(rows, stretches, strict=True)
    by_line = {row.line: spans[stretch.key] for row, stretch in pairs if stretch.key in spans}
    document = with_links(file, document, rows, by_line)
    return replace(document, source=Source("csv", has_text=True))


def _reads_back(entity: str) -> bool:
    return id_in(entity) == entity and unicodedata.is_normalized("NFKC", entity)


def _item(word: str) -> str:
    return re.sub(r"[\\¶\s]|^\Z", lambda c: _ESCAPES.get(c[0]) or f"\\u{ord(c[0]):04x}", word)


def _word(item: str) -> str:
    plain = {escape: character for character, escape in _ESCAPES.items()}
    return re.sub(
        r"\\[\\¶s0]|\\u([0-3][0-9a-f]{3})",
        lambda found: chr(int(found[1], 16)) if found[1] else plain[found[0]],
        item,
    )


def _write(documents: Sequence[Document], warnings: list[str]) -> str:
    """One table of all the documents, each under a name that no other has."""
    rows: list[dict[str, object]] = []
    names: set[str] = set()
    untried: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for document in documents:
        holds = {losses.ATTRIBUTIONS, losses.HEADS, losses.TOKENS, losses.IDS}
        if document.partition and not all(map(_reads_back, document.partition.names)):
            document = without_entity_names(document)
        clashes = {a for m in document.mentions for a, _ in m.attributes if _is_taken(a)}
        more = losses.named("mention attributes", sorted(clashes))
        losses.note_rest(warnings, document, own=False, holds=holds, attributes=None, more=more)
        id = document.id.strip()
        numbered = (f"{id} ({at})" if at > 1 else id for at in untried[_folded(id)])
        name = next(name for name in numbered if _folded(name) not in names)
        names.add(_folded(name))
        rows += _rows(document, name)
    used = dict.fromkeys(column for row in rows for column in row)
    first = ["document", "entity", NAME, TYPE, "text", "start", "end", NOTE]
    last = ["context_start", "context"]
    columns = first + [column for column in used if column not in first + last] + last
    titles = {TYPE: "type", "start": "first_token", "end": "last_token"}
    header = [titles.get(column, column) for column in columns]
    cells = ([str(row.get(c, "")).replace("\r", "\n").strip() for c in columns] for row in rows)
    text = as_csv(header, cells, newline="\n").decode()
    # Excel reads ASCII rightly without the byte-order mark.
    return text[1:] if text[1:].isascii() else text


def _rows(document: Document, name: str) -> Iterator[dict[str, object]]:
    """A row for each mention, and one for each passage that has none, so that no token is lost."""
    starts = _passage_starts(document)
    by_passage: list[list[Mark]] = [[] for _ in starts]
    for mark in marks_of(document, new_name=lambda place: str(place + 1)):
        by_passage[bisect_right(starts, mark.spans[0][0]) - 1].append(mark)
    sentences = set(document.sentence_starts)
    ids = {mention.spans: mention.id for mention in document.mentions}
    links = link_cells(document)
    told: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for attribution in document.attributions:
        column = ROLE_COLUMNS[attribution.role]
        told[attribution.mention].setdefault(column, []).append(str(attribution.start))
    for (start, end), marks in zip(
        pairwise([*starts, len(document.words)]), by_passage, strict=True
    ):
        items = [] if start in sentences else [_CONTINUED]
        for at in range(start, end):
            if at > start and at in sentences:
                items.append(_SENTENCE_BREAK)
            item = _item(document.words[at])
            items.append(_ZERO + item if document.tokens[at].empty else item)
        passage: dict[str, object] = {
            "document": name,
            "context_start": start,
            "context": " ".join(items),
        }
        if not marks:
            yield passage
        for mark in sorted(marks, key=lambda mark: (mark.spans[0][0], -mark.spans[-1][1])):
            yield {
                **{key: value for key, value in mark.attributes if not _is_taken(key)},
                **links.get(ids[mark.spans], {}),
                **({} if mark.head is None else {"head_token": mark.head}),
                **{column: " & ".join(cell) for column, cell in told[ids[mark.spans]].items()},
                "entity": mark.entity,
                "text": document.text_of(ids[mark.spans]),
                "start": " & ".join(str(first) for first, _ in mark.spans),
                "end": " & ".join(str(last - 1) for _, last in mark.spans),
                **passage,
            }


def _passage_starts(document: Document) -> list[int]:
    """A sentence without mentions joins its neighbour, so that nearly every row is a mention."""
    marked = sorted({document.sentence_of(mention.start) for mention in document.mentions})
    starts = [0, *(document.sentence_starts[sentence] for sentence in marked[1:])]
    edges = pairwise([*starts, len(document.words)])
    return [at for start, end in edges for at in range(start, end, _LONGEST_PASSAGE)] or [0]


FORMAT = Format(
    name="csv",
    label="CSV of mentions",
    extensions=(".csv",),
    recognises=lambda lines: header_in(lines) is not None,
    read=_read,
    write=_write,
    keeps_encoding=False,
    cut_off=cut_off.in_table,
    detection_order=4,
)
