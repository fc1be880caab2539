"""Language models' answers, among them the formats of the CRAC shared task's LLM track.

A model wrote these files, so a fault is mended and counted, and not refused. The documents have the
model's own words. `evaluation.answers` lays them on the text that it was given.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace

from coref_core.data.answers import INLINE, LINES, LISTS, AnswerSource, Fault, fault_warnings
from coref_core.data.display import counted, shortened
from coref_core.data.document import Document, Span
from coref_core.errors import FormatError
from coref_core.formats import limits
from coref_core.formats.answers.inline import SUFFIX, Unmarked, unmarked
from coref_core.formats.answers.wrappers import Answer, answers_in
from coref_core.formats.base import Format, Mark, TextFile, lines_of
from coref_core.formats.records.foreign import Place, from_words, json_format
from coref_core.formats.records.json_records import (
    Record,
    RecordError,
    check_characters,
    is_list_of,
    quoted,
    starts_as_json,
    two_indexes,
)
from coref_core.formats.records.json_tools import members
from coref_core.formats.standoff.spans import Stretch, assemble

NO_ANSWER = (
    "has no mentions. Expected marks such as [her](#cluster_1) or "
    '<e1>her</e1>, or lists such as [["Ann", "her"]].'
)
_ZERO = "##"
_NUMBERED = re.compile(r"</?(e\d+)>")
_SURE = re.compile(
    r"""\]\((?:#cluster_)?\d+\)|\]_\{?\d|\w ?\| ?\d+\]|</e\d+>|\|\[e\d|</(?:coref|mention)>"""
    r"""|(?:\A|"clusters":|```json)\s*\[\s*\[\s*"|"mentions\\?": ?\[(?:\s|\\n)*\\?["{]""",
    re.IGNORECASE,
)
_SPARSEST = 500  # Characters for each mark.
_HAS_TOKENS = re.compile(r'"(?:sentences|tokens|cased_words|clusters_strings|top_spans)"\s*:\s*\[')
_OFFSETS, _QUOTES = "clusters_token_offsets", "clusters_text_mentions"


def _read(file: TextFile) -> list[Document]:
    if not (answers := answers_in(file.text)):
        raise FormatError(file.name, 1, f"the answer {NO_ANSWER}")
    documents = []
    for position, answer in enumerate(answers):
        place = Place(file, 1, position)
        with place.faults():
            strings = (quote.words for entity in answer.entities or () for quote in entity)
            check_characters(answer.text, *strings)
            documents.append(_listed(place, answer) if answer.entities else _marked(place, answer))
    return documents


def _marked(place: Place, answer: Answer) -> Document:
    name = place.name(answer.name)
    if f">{_ZERO}" in answer.text or SUFFIX.search(answer.text):
        return _tokenised(place, name, answer.text, INLINE)
    found = unmarked(answer.text)
    stretches = [Stretch(str(n), m.entity, (m[1:3],)) for n, m in enumerate(found.mentions)]
    document, spans = assemble(place.file, name, found.text, stretches, position=place.position)
    faults = _unbalanced(found, (spans[stretch.key][0] for stretch in stretches))
    return _as_answer(place, document, INLINE, [*faults, *_broken(answer)])


def _listed(place: Place, answer: Answer) -> Document:
    """A document whose text is the strings themselves, with a paragraph for each entity."""
    pieces, stretches, length = [], list[Stretch](), 0
    for entity, quotes in enumerate(answer.entities or ()):
        for number, (words, hints) in enumerate(quotes, 1):
            characters = length, length + len(words)
            stretches.append(Stretch(str(length), str(entity), (characters,), hints))
            pieces.append(words + ("\n\n" if number == len(quotes) else " · "))
            length += len(pieces[-1])
    name, text = place.name(answer.name), "".join(pieces)
    document, _ = assemble(place.file, name, text, stretches, position=place.position)
    if not place.file.predicted:
        warning = f"{name}: these are lists of strings. Score them as a response to their text."
        document = replace(document, warnings=(warning,))
    return _as_answer(place, document, LISTS, _broken(answer), answer.text)


def _tokenised(place: Place, name: str, line: str, format: str) -> Document:
    """An answer with spaces between its tokens, of which those that start with ## are zeros."""
    found = unmarked(line, " ")
    place.file.check(limits.TOKENS, len(found.text.split(None, limits.TOKENS.most)), place.line)
    words = list(re.finditer(r"\S+", found.text))
    starts, ends = [word.start() for word in words], [word.end() for word in words]
    spans = [(bisect_right(ends, m.start), bisect_left(starts, m.end)) for m in found.mentions]
    marks = [Mark(m.entity, (span,)) for m, span in zip(found.mentions, spans, strict=True)]
    document = _with_zeros(place, name, [word[0] for word in words], marks)
    return _as_answer(place, document, format, _unbalanced(found, spans))


def _with_zeros(place: Place, name: str, words: list[str], marks: list[Mark]) -> Document:
    zeros = {at for at, word in enumerate(words) if word.startswith(_ZERO)}
    words = [w.removeprefix(_ZERO) or "_" if at in zeros else w for at, w in enumerate(words)]
    return from_words(place, name, words, marks, zeros=zeros)


def _unbalanced(found: Unmarked, spans: Iterable[Span]) -> list[Fault]:
    mended = [
        Fault("unbalanced", f"{mention.entity} on {found.text[mention.start : mention.end]}", span)
        for mention, span in zip(found.mentions, spans, strict=True)
        if mention.mended
    ]
    return [*mended, *(Fault("unbalanced", tag) for tag in found.unreadable)]


def _broken(answer: Answer) -> list[Fault]:
    return [Fault("unbalanced", "JSON that is cut off or not valid")] if answer.is_broken else []


def _as_answer(
    place: Place, document: Document, format: str, faults: list[Fault], text: str = ""
) -> Document:
    """A response's faults are told later, with those that only its text shows."""
    warnings = [] if place.file.predicted else fault_warnings(document.name, faults)
    source = AnswerSource(format, has_text=document.source is None, faults=tuple(faults), text=text)
    return replace(document, source=source, warnings=(*warnings, *document.warnings))


def _is_answer(file: TextFile) -> bool:
    """Any notation counts in a response. Elsewhere it must be dense, and unknown in prose."""
    if _HAS_TOKENS.search(file.text):
        return False
    if not file.predicted:
        signs, is_json = len(_SURE.findall(file.text)), file.text.lstrip()[:1] in "[{"
        if not signs or (not is_json and signs * _SPARSEST < len(file.text)):
            return False
    return bool(answers_in(file.text))


def _read_lines(file: TextFile) -> list[Document]:
    lines = [
        (number, line)
        for number, line in enumerate(file.lines, 1)
        if line.strip() and not re.fullmatch(r"```\w*\s*", line)
    ]
    places = (Place(file, number, position) for position, (number, _) in enumerate(lines))
    return [
        _tokenised(place, place.name(), line, LINES)
        for place, (_, line) in zip(places, lines, strict=True)
    ]


def _has_document_lines(file: TextFile) -> bool:
    """Whether a file is the shared task's: its tokens are spaced, or each line numbers anew."""
    opening = file.text[:20_000]
    bare = _NUMBERED.sub("", opening)
    spaced, joined = (len(re.findall(rf"{before}[.,](?!\S)", bare)) for before in (" ", r"\w"))
    lines = [line for line in lines_of(file.text.strip()) if not line.startswith("```")]
    firsts = {found and found[1] for found in map(_NUMBERED.search, lines)}
    restarts = len(lines) > 1 and len(firsts) == 1
    return spaced > joined or restarts or bool(SUFFIX.search(opening))


def _record(place: Place, record: Record) -> Document:
    if not is_list_of(words := record["tokens"], str):
        raise RecordError("“tokens” must be a list of words.")
    listed = list(members(record, _OFFSETS))
    quotes = [quote for _, quote in members(record, _QUOTES)]
    marks, outside, misquoted = [], [], []
    for at, (entity, value) in enumerate(listed):
        if not two_indexes(value, len(words)) or value[0] > value[1]:
            outside.append(quoted(value))
            continue
        marks.append(Mark(entity, ((value[0], value[1] + 1),)))
        first, quote = words[value[0]], quotes[at] if len(quotes) == len(listed) else None
        if isinstance(quote, str) and first.isalnum() and not quote.startswith(first):
            misquoted.append(quoted(value))
    mended = {
        "A span that is not among the tokens is left out": outside,
        f"A span that does not start as in “{_QUOTES}” is read by its offsets": misquoted,
    }
    document = _with_zeros(place, place.name(record["doc_id"]), words, marks)
    warnings = [
        f"{document.name}: {what} ({counted(len(cases), 'case')}): "
        f"{shortened(', '.join(cases), 80)}."
        for what, cases in mended.items()
        if cases
    ]
    return replace(document, warnings=(*warnings, *document.warnings))


_IN_PROSE = Format(
    name=INLINE,
    label="a language model's answer",
    extensions=(".txt",),
    recognises=lambda _: True,
    confirms=_is_answer,
    read=_read,
    detection_order=5,
)
FORMATS = (
    json_format(
        "text2text-json",
        "CRAC text2text JSON",
        _record,
        keys=(_OFFSETS, "doc_id", "tokens"),
        optional=(_QUOTES,),
        unless=("clusters_char_offsets", "sentences"),
    ),
    replace(_IN_PROSE, name="answer-json", recognises=starts_as_json, detection_order=-1),
    Format(
        name=LINES,
        label="CRAC text2text",
        extensions=(".txt",),
        recognises=lambda lines: any(_NUMBERED.search(s) or SUFFIX.search(s) for s in lines),
        confirms=_has_document_lines,
        read=_read_lines,
        detection_order=5,
    ),
    _IN_PROSE,
)
