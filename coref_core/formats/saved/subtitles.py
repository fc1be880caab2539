"""Subtitles and transcripts in WebVTT and SubRip. A speaker's cues in a row make one paragraph."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from coref_core.data.display import counted
from coref_core.data.document import Cue, Document
from coref_core.errors import FormatError
from coref_core.formats import text
from coref_core.formats.base import Format, TextFile, lines_of
from coref_core.tokenisation.turns import LABEL, speaker_turns

_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s([^<>]+)>")
_POSITION = re.compile(r"\{\\[^{}]*\}")
_SRT_TIMES = re.compile(r"\d+:\d\d:\d\d[,.]\d+ *--> *\d")
_PAUSE_SECONDS = 2


class _Line(NamedTuple):
    """A line of a cue. `speaker` is empty unless the line names one."""

    speaker: str
    words: str
    caption: Any


def _read(kind: str, file: TextFile) -> list[Document]:
    import webvtt

    text.check_length(file, file.text)
    is_rolling = "<c>" in file.text  # Such cues also open with a line of one space.
    lines = [line if is_rolling else line.strip() for line in lines_of(file.text.lstrip())]
    try:
        captions = webvtt.WebVTT.from_buffer(lines, format=kind).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        opening = "WEBVTT" if kind == "vtt" else "a cue's number and its times"
        raise FormatError(file.name, 1, f"these subtitles do not begin with {opening}.") from None
    pieces: list[str] = []
    cues, turns = [], []
    length, speaker, before = 0, "", None
    for line in _labelled(list(_lines(captions, is_rolling=is_rolling)), file):
        changes = line.speaker not in ("", speaker)
        gap = "" if before is None else "\n\n" if changes or _pauses(before, line) else " "
        length += len(gap)
        if changes:
            speaker = line.speaker
            turns.append((length, speaker))
        if before is None or before.caption is not line.caption:
            cues.append(Cue(length, line.caption.start, line.caption.end))
        words = f"{speaker}: {line.words}" if changes else line.words
        pieces += gap, words
        length, before = length + len(words), line
    document = text.with_turns("".join(pieces), file.stem, turns, file.reading.language)
    unread = sum(bool(re.match(r"\d\S* *-->", line)) for line in lines) - len(captions)
    warning = f"{file.name}: left out {counted(unread, 'cue')} without words or valid times."
    return [replace(document, cues=tuple(cues), warnings=(warning,) if unread > 0 else ())]


def _lines(captions: Sequence[Any], *, is_rolling: bool) -> Iterator[_Line]:
    """Automatic captions are rolling: each repeats the line before it."""
    last = ""
    for caption in captions:
        for raw, plain in zip(caption.lines, caption.text.split("\n"), strict=False):
            words = " ".join(_POSITION.sub("", html.unescape(plain)).split())
            if words and not (is_rolling and words == last):
                voice, last = _VOICE.search(raw), words
                speaker = html.unescape(voice[1]) if voice else ""
                yield _Line(" ".join(speaker.split()), words, caption)


def _labelled(lines: list[_Line], file: TextFile) -> list[_Line]:
    """The lines, with speakers from labels such as "Ann:" if the file has no voices."""
    if any(line.speaker for line in lines):
        return lines
    script = "\n".join(line.words for line in lines)
    names = {name for _, name in speaker_turns(script, text.speakers_option(file))}
    labels = (LABEL.match(line.words) for line in lines)
    return [
        _Line(label[1], line.words[label.end() :], line.caption)
        if label and label[1] in names
        else line
        for line, label in zip(lines, labels, strict=True)
    ]


def _pauses(before: _Line, line: _Line) -> bool:
    """A dash or >> marks another speaker, and so may a silence after a sentence."""
    silence = line.caption.start_in_seconds - before.caption.end_in_seconds
    is_finished = before.words.endswith((".", "?", "!"))
    return line.words.startswith(("-", ">>")) or (is_finished and silence > _PAUSE_SECONDS)


def _is_vtt(lines: Sequence[str]) -> bool:
    return bool(lines) and lines[0].startswith("WEBVTT")


def _is_srt(lines: Sequence[str]) -> bool:
    return len(lines) > 1 and lines[0].strip().isdecimal() and bool(_SRT_TIMES.match(lines[1]))


FORMATS = tuple(
    Format(
        name=kind,
        label=label,
        extensions=(f".{kind}",),
        recognises=recognises,
        read=partial(_read, kind),
        detection_order=-1,
        is_prose=True,
    )
    for kind, label, recognises in (("vtt", "WebVTT", _is_vtt), ("srt", "SubRip", _is_srt))
)
