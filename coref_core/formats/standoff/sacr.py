"""SACR: mentions marked in the text, as in `{Ann:role="subject" her aunt}`."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from coref_core.data.document import Document
from coref_core.errors import FormatError
from coref_core.formats import limits, losses
from coref_core.formats.base import NAME, Format, Mark, TextFile, by_entity, marks_of, newline_of
from coref_core.formats.conll.brackets import without_crossing
from coref_core.formats.standoff.spans import (
    StandoffSource,
    Stretch,
    assemble,
    ranges_of,
)

_FEATURE = r'(\w+)=(?:"([^"]*)"|(\w*))'
_MARKUP = re.compile(
    r"#(?<![^\r\n]#)[^\r\n]*(?:\r\n?|\n){0,2}"
    rf"|\{{(?P<name>[^\s:{{}}]+)(?::(?P<features>(?:{_FEATURE},?)*+))?(?:\r\n|\s)"
    r"|\{|\}"
)
_SIGNATURE = re.compile(r'\{[^\s:{}]{1,200}:\w+="|\{[MC]\d+ |^#(text_?id|TOKENIZATION-TYPE):')
_SETTING = re.compile(r"#\s*(text_?id|speaker)\s*:(.*)", re.I)
_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*(?:\r\n?|\n)")
_UNNAMED = re.compile(r"[MC]\d+")
_LABEL = re.compile(r"[A-Za-z0-9_-]+")
_RESERVED = re.compile(r"[{}]|(?<![^\r\n])#")


@dataclass(frozen=True, kw_only=True)
class _SacrSource(StandoffSource):
    """A SACR file as it was read, with the comment lines that the text leaves out."""

    comments: Sequence[tuple[int, str]]  # Each with its place in the text.


def _recognises(lines: Sequence[str]) -> bool:
    return any(map(_SIGNATURE.search, lines[:20])) or (
        sum(line.startswith("#speaker:") for line in lines) > 1
    )


def _read(file: TextFile) -> list[Document]:
    """The document of a SACR file: its text without the markup, and the mentions marked in it."""
    pieces: list[str] = []
    stretches: list[Stretch] = []
    comments, opened = [], []
    length = consumed = 0
    for found in _MARKUP.finditer(file.text):
        pieces.append(file.text[consumed : found.start()])
        length, consumed = length + len(pieces[-1]), found.end()
        if found[0][0] == "#":
            comments.append((length, found[0]))
        elif found["name"]:
            opened.append((found, length, len(stretches)))
            stretches.append(Stretch("", "", ()))
            if len(opened) > limits.NESTING.most:
                file.check(limits.NESTING, len(opened), file.line_at(found.start()))
        elif found[0] == "}" and opened:
            opening, start, place = opened.pop()
            stretches[place] = _stretch(opening, place, start, length)
        else:
            cause = (
                "“}” closes a mention that was never opened."
                if found[0] == "}"
                else 'a mention should start as in {Name text or {Name:key="value" text.'
            )
            raise FormatError(file.name, file.line_at(found.start()), cause)
    for opening, _, _ in opened:
        cause = f"“{{{opening['name']}” opens a mention that is never closed."
        raise FormatError(file.name, file.line_at(opening.start()), cause)
    text = "".join([*pieces, file.text[consumed:]])

    settings = [(at, m[1].lower(), m[2].strip()) for at, c in comments if (m := _SETTING.match(c))]
    name = next((value for _, key, value in settings if key != "speaker" and value), file.stem)
    speakers = [(at, value or None) for at, key, value in settings if key == "speaker"]
    ends = [(found.start(), None) for found in _PARAGRAPH_BREAK.finditer(text) if speakers]
    turns = sorted([*ends, *speakers], key=lambda turn: turn[0])
    document, spans = assemble(file, name, text, stretches, turns=turns)
    source = _SacrSource(
        "sacr",
        content=file.text,
        text=text,
        spans=spans,
        read=document,
        others=("metadata lines",) if len(settings) < len(comments) else (),
        comments=comments,
    )
    return [replace(document, source=source)]


def _stretch(opening: re.Match[str], place: int, start: int, end: int) -> Stretch:
    name = opening["name"]
    features = {m[1]: m[2] or m[3] for m in re.finditer(_FEATURE, opening["features"] or "")}
    if not _UNNAMED.fullmatch(name):
        features.setdefault(NAME, name)
    attributes = tuple((key, value) for key, value in features.items() if value)
    return Stretch(str(place + 1), name, ((start, end),), attributes)


def _write(documents: Sequence[Document], warnings: list[str]) -> str:
    """The text with its mentions marked in it, or the file itself if nothing was edited."""
    (document,) = documents
    source = document.source
    source = source if isinstance(source, _SacrSource) and source.text == document.text else None
    if source and source.is_unedited(document):
        return source.content
    whole, document = document, losses.flatten(document, warnings, standoff=True)
    marks, crossing = without_crossing(marks_of(document), of_any_entity=True)
    losses.note_crossing(warnings, document, crossing)
    comments, speakers_fit = (source.comments, True) if source else _new_comments(document)
    unfit = [
        name
        for mark in marks
        for name, value in mark.attributes
        if re.search(r"\W", name, re.ASCII) or _value(value) != value
    ]
    losses.note_rest(
        warnings,
        whole,
        own=bool(source),
        holds={losses.SPACING, *([losses.SPEAKERS] if speakers_fit else [])},
        attributes=None,
        links=False,
        more=losses.named("quotes and line breaks in attributes", unfit),
    )
    # SACR has no escapes.
    text, replaced = _RESERVED.subn(lambda found: chr(ord(found[0]) + 0xFEE0), document.text)
    if replaced:
        what = "SACR reserves { and }, and # at a line's start. Written as ｛, ｝ and ＃"
        warnings.append(f"{document.id}: {what}: {replaced}.")

    torn = (
        m for m in document.mentions if _PARAGRAPH_BREAK.search(text, *ranges_of(document, m)[0])
    )
    what = "SACR itself will refuse mentions that run over a blank line"
    losses.note_loss(warnings, document, what, map(document.text_of, torn))

    # At one place: closings, then comments, then openings from the longest down.
    inserts = [(at, 1, 0, comment) for at, comment in comments]
    entities = by_entity(marks)
    for label, members in zip(_labels(entities, bool(source)), entities.values(), strict=True):
        for mark in members:
            ((start, end),) = ranges_of(document, mark)
            inserts += (start, 2, -end, _opening(label, mark)), (end, 0, 0, "}")
    pieces: list[str] = []
    consumed = 0
    for at, _, _, markup in sorted(inserts, key=lambda insert: insert[:3]):
        pieces += text[consumed:at], markup
        consumed = at
    return "".join([*pieces, text[consumed:]])


def _labels(entities: dict[str, list[Mark]], own: bool) -> list[str]:
    labels: dict[str, None] = {}
    serial = (label for number in count(1) if (label := f"M{number}") not in entities)
    for id, marks in entities.items():
        name = dict(marks[0].attributes).get(NAME, "")
        label = name if own and name == id and _LABEL.fullmatch(name) else _in_ascii(name)
        if not label and own and _UNNAMED.fullmatch(id):
            label = id
        while not label or label in labels:
            label = next(serial)
        labels[label] = None
    return list(labels)


def _in_ascii(name: str) -> str:
    """The nearest name that SACR allows. The name itself then goes into a feature."""
    letters = unicodedata.normalize("NFKD", name)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"\W+", "_", bare, flags=re.ASCII).strip("_")


def _opening(label: str, mark: Mark) -> str:
    features = [
        re.sub(r"\W", "_", name, flags=re.ASCII) + f'="{_value(value)}"'
        for name, value in mark.attributes
        if name and (name != NAME or value != label or _UNNAMED.fullmatch(label))
    ]
    return f"{{{label}{':' if features else ''}{','.join(features)} "


def _value(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text.replace('"', "”"))


def _new_comments(document: Document) -> tuple[list[tuple[int, str]], bool]:
    """A new file's comments, and whether a speaker for each paragraph covers every change."""
    text, newline = document.text, newline_of(document.text)
    comments = [(0, f"#textid:{' '.join(document.id.split())}{newline}{newline}")]
    fits, reached, speaker = True, 0, None
    for position, token in enumerate(document.tokens):
        if position and _PARAGRAPH_BREAK.search(text, reached, token.start):
            speaker = None
        line = max(text.rfind(end, reached, token.start) for end in "\r\n") + 1
        if token.speaker != speaker and (line or not position):
            speaker = token.speaker
            comments.append((line, f"#speaker: {' '.join((speaker or '').split())}{newline}"))
        fits &= token.speaker == speaker
        reached = token.end
    return comments, fits


FORMAT = Format(
    name="sacr",
    label="SACR",
    extensions=(".sacr",),
    recognises=_recognises,
    read=_read,
    write=_write,
    holds_many=False,
    detection_order=5,
)
