"""The format of plain text, Markdown included."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coref_core.data.document import Document, Span, Token
from coref_core.data.prose import prose_of
from coref_core.formats import limits
from coref_core.formats.base import Extractor, Format, Segmentation, TextFile
from coref_core.lang.telling import language_of_text
from coref_core.tokenisation.spacing import UNSPACED
from coref_core.tokenisation.tokeniser import sentence_starts, token_ranges
from coref_core.tokenisation.turns import speaker_turns


def check_length(file: TextFile, text: str) -> None:
    """Count roughly, as making the tokens would take a minute."""
    most = limits.TOKENS.most
    if len(text) > most:
        unspaced = 0
        for start in range(0, 0 if text.isascii() else min(len(text), 4 * most), 100_000):
            unspaced += sum(map(len, re.findall(f"{UNSPACED}+", text[start : start + 100_000])))
            file.check(limits.TOKENS, unspaced)
        words = len(text.split(None, most))
        file.check(limits.TOKENS, words)
        marks = sum(text.count(f"{mark} ") - text.count(f" {mark} ") for mark in ",.;?!")
        file.check(limits.TOKENS, words + marks)


def segmented(name: str, text: str, segmentation: Segmentation) -> Document:
    """A document from a text and its segmentation. A range of no length is an empty node."""

    def tokens() -> Iterator[Token]:
        changes, speaker = dict(segmentation.speakers), None
        for position, (start, end) in enumerate(segmentation.tokens):
            speaker = changes.get(position, speaker)
            yield Token(text[start:end] or "_", start, end, speaker=speaker, empty=start == end)

    starts = tuple(segmentation.sentences)
    return Document(name=name, text=text, tokens=tuple(tokens()), sentence_starts=starts)


def speaker_changes(
    ranges: Sequence[Span], turns: Sequence[tuple[int, str | None]]
) -> list[tuple[int, str | None]]:
    """The tokens at which turns start, given the characters at which they do."""
    changes = {bisect_left(ranges, (offset, 0)): speaker for offset, speaker in turns}
    return [change for change in changes.items() if change[0] < len(ranges)]


def document_from_text(
    text: str, name: str, *, speakers: bool | None = None, language: str = ""
) -> Document:
    """Tokenise plain text. In a dialogue “Name:” starts a turn, unless `speakers` decides.

    Without the code of a `language`, the text tells it.
    """
    ranges = token_ranges(text, language_of_text(text, language))
    prose, in_prose = prose_of(text, ranges)
    changes = speaker_changes(in_prose, speaker_turns(prose, speakers))
    return _document(name, text, ranges, changes, language)


def with_turns(
    text: str, name: str, turns: Sequence[tuple[int, str | None]], language: str
) -> Document:
    """Tokenise a text whose turns are known, each by its first character and its speaker."""
    ranges = token_ranges(text, language_of_text(text, language))
    return _document(name, text, ranges, speaker_changes(ranges, turns), language)


def _document(
    name: str,
    text: str,
    ranges: Sequence[Span],
    changes: Sequence[tuple[int, str | None]],
    language: str,
) -> Document:
    guessed = sentence_starts(text, ranges, language_of_text(text, language))
    starts = sorted({*guessed, *(position for position, _ in changes)})
    return replace(segmented(name, text, Segmentation(ranges, starts, changes)), language=language)


def speakers_option(file: TextFile) -> bool | None:
    return {"yes": True, "no": False}.get(file.reading.speakers)


def _read(file: TextFile) -> list[Document]:
    if file.stored:
        return [segmented(file.stem, file.text, file.stored[0])]
    check_length(file, file.text)
    speakers, language = speakers_option(file), file.reading.language
    return [document_from_text(file.text, file.stem, speakers=speakers, language=language)]


FORMAT = Format(
    name="text",
    label="plain text",
    extensions=(".txt", ".md", ".markdown"),
    recognises=lambda _: True,
    read=_read,
    detection_order=6,
    is_prose=True,
)


def extracted(name: str, label: str, extractor: Extractor) -> Format:
    """A binary format, whose text is read as plain text is."""
    return replace(
        FORMAT,
        name=name,
        label=label,
        extensions=(f".{name}",),
        recognises=lambda _: False,
        extractor=extractor,
    )
