"""The formats of the CRAC shared task's LLM track, as text2text-coref writes them.

A model wrote these files, so a fault in a tag is mended, with a warning, and not refused.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coref_core.data.display import counted, shortened
from coref_core.data.document import Document, Source
from coref_core.formats import limits
from coref_core.formats.base import Format, Mark, TextFile
from coref_core.formats.records.foreign import Place, from_words, json_format
from coref_core.formats.records.json_records import (
    Record,
    RecordError,
    is_list_of,
    quoted,
    two_indexes,
)
from coref_core.formats.records.json_tools import members

_ZERO = "##"
_SIGNATURE = re.compile(r"\S ?\| ?\[\w{0,40}[ec]\d+(?:[\],\s]|$)|</e\d+>")
_TAGS = re.compile(r"\[\w|[\w.]++\]|e\d")
_SPACED_BAR = re.compile(r"(?<=\S) ?\| ?(?=\[e\d|e\d++\])")
_TAG = re.compile(r"(\[?)([\w.]++)(\]?)")
_ELEMENT = re.compile(r"<(/?)(e\d+)>")
_OFFSETS, _QUOTES = "clusters_token_offsets", "clusters_text_mentions"

_Edge = tuple[str, bool, bool]
"""An entity, and whether a mention of it opens and whether one closes."""


def _suffixed(line: str, faults: list[str]) -> Iterator[tuple[str, list[_Edge]]]:
    """Words and their tags, as in `her|[e2,[e1] aunt|e2]`."""
    for item in _SPACED_BAR.sub("|", line).split():
        word, _, tags = item.rpartition("|")
        if not word or not _TAGS.match(tags):
            yield item, []
            continue
        edges = []
        for tag in re.split("[,-]", tags):
            if (found := _TAG.fullmatch(tag)) and (found[1] or found[3]):
                edges.append((found[2], bool(found[1]), bool(found[3])))
            elif tag:
                faults.append(item)
        yield word, edges


def _enclosed(line: str, faults: list[str]) -> Iterator[tuple[str, list[_Edge]]]:
    """Words and their tags, as in `<e2><e1>her</e1> aunt</e2>`."""
    word, edges, waiting = "", list[_Edge](), list[_Edge]()
    for item in _ELEMENT.sub(r" \g<0> ", line).split():
        if not (tag := _ELEMENT.fullmatch(item)):
            if word:
                yield word, edges
            word, edges, waiting = item, waiting, []
        elif not tag[1]:
            waiting.append((tag[2], True, False))
        elif word and not waiting:
            edges.append((tag[2], False, True))
        else:  # It encloses no word.
            faults.append(item)
            waiting = waiting[:-1]
    faults += (f"<{entity}>" for entity, _, _ in waiting)
    if word:
        yield word, edges


def _line(place: Place, line: str) -> Document:
    """As in the task's own cleaner, a bracket without a partner marks its one word."""
    place.file.check(
        limits.TOKENS, len(_ELEMENT.sub(" ", line).split(None, limits.TOKENS.most)), place.line
    )
    words: list[str] = []
    marks, faults, unpaired = [], list[str](), []
    opened: dict[str, list[int]] = {}
    parse = _enclosed if _ELEMENT.search(line) else _suffixed
    for at, (word, edges) in enumerate(parse(line, faults)):
        words.append(word)
        for entity, opens, closes in edges:
            if opens:
                opened.setdefault(entity, []).append(at)
            if closes and opened.get(entity):
                marks.append(Mark(entity, ((opened[entity].pop(), at + 1),)))
            elif closes:
                unpaired.append((at, entity))
    unpaired += ((at, entity) for entity, starts in opened.items() for at in starts)
    marks += (Mark(entity, ((at, at + 1),)) for at, entity in unpaired)
    mended = {
        "A bracket without a partner marks only its word": [
            f"{e} on {words[at]}" for at, e in unpaired
        ],
        "A tag that cannot be read is left out": faults,
    }
    document = _document(place, place.name(), words, marks, mended)
    return replace(document, source=Source("text2text"))


def _document(
    place: Place, name: str, words: list[str], marks: list[Mark], mended: dict[str, list[str]]
) -> Document:
    zeros = {at for at, word in enumerate(words) if word.startswith(_ZERO)}
    words = [w.removeprefix(_ZERO) or "_" if at in zeros else w for at, w in enumerate(words)]
    document = from_words(place, name, words, marks, zeros=zeros)
    warnings = [
        f"{name}: {what} ({counted(len(cases), 'case')}): {shortened(', '.join(cases), 80)}."
        for what, cases in mended.items()
        if cases
    ]
    if warnings:
        place.file.unread.append("none of its mentions could be read.")
    return replace(document, warnings=(*warnings, *document.warnings))


def _read(file: TextFile) -> list[Document]:
    # A chat model may put its answer in a fenced block.
    lines = [
        (n, s)
        for n, s in enumerate(file.lines, 1)
        if s.strip() and not re.fullmatch(r"```\w*\s*", s)
    ]
    return [_line(Place(file, n, position), line) for position, (n, line) in enumerate(lines)]


def _recognises(lines: Sequence[str]) -> bool:
    return any(map(_SIGNATURE.search, lines))


def _record(place: Place, record: Record) -> Document:
    if not is_list_of(words := record["tokens"], str):
        raise RecordError("“tokens” must be a list of words.")
    listed = list(members(record, _OFFSETS))
    quotes = [quote for _, quote in members(record, _QUOTES)]
    marks, faults, misquoted = [], [], []
    for at, (entity, value) in enumerate(listed):
        if not two_indexes(value, len(words)) or value[0] > value[1]:
            faults.append(quoted(value))
            continue
        marks.append(Mark(entity, ((value[0], value[1] + 1),)))
        first, quote = words[value[0]], quotes[at] if len(quotes) == len(listed) else None
        if isinstance(quote, str) and first.isalnum() and not quote.startswith(first):
            misquoted.append(quoted(value))
    mended = {
        "A span that is not among the tokens is left out": faults,
        f"A span that does not start as in “{_QUOTES}” is read by its offsets": misquoted,
    }
    return _document(place, place.name(record["doc_id"]), words, marks, mended)


FORMATS = (
    Format(
        name="text2text",
        label="CRAC text2text",
        extensions=(".txt",),
        recognises=_recognises,
        read=_read,
        detection_order=5,
    ),
    json_format(
        "text2text-json",
        "CRAC text2text JSON",
        _record,
        keys=(_OFFSETS, "doc_id", "tokens"),
        optional=(_QUOTES,),
        unless=("clusters_char_offsets", "sentences"),
    ),
)
