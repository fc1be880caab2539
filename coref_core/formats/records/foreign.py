"""What the read-only formats of other tools share: their records, and documents from words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from coref_core.data.document import Document, Source
from coref_core.errors import FormatError
from coref_core.formats import limits, losses
from coref_core.formats.base import Format, Mark, TextFile, with_marks
from coref_core.formats.records.json_records import (
    Record,
    RecordError,
    check_characters,
    records,
    starts_as_json,
)
from coref_core.lang.telling import language_of_text
from coref_core.tokenisation.spacing import lay_out_with_zeros
from coref_core.tokenisation.tokeniser import sentence_starts


@dataclass(frozen=True, kw_only=True)
class ForeignSource(Source):
    """The keys of a record that were not read, and that no export will hold."""

    other_keys: tuple[str, ...] = ()

    def extras(self) -> list[str]:
        return losses.named("keys", self.other_keys)


class Place(NamedTuple):
    """Where a record is: its file, its line, and its number among the documents."""

    file: TextFile
    line: int
    position: int

    def name(self, given: object = None) -> str:
        """The name that the record gives, else one after the file."""
        if isinstance(given, str | int) and str(given).strip():
            check_characters(str(given))
            return str(given)
        return f"{self.file.stem}-{self.position + 1}" if self.position else self.file.stem

    @contextmanager
    def faults(self) -> Iterator[None]:
        try:
            yield
        except RecordError as error:
            raise FormatError(self.file.name, self.line, str(error)) from None


def objects_in(file: TextFile) -> Iterator[tuple[Place, Record]]:
    for position, (line, record) in enumerate(records(file)):
        if not isinstance(record, dict):
            raise FormatError(file.name, line, "expected a JSON object for each document.")
        yield Place(file, line, position), record


def first_record(file: TextFile, key: str) -> Record:
    """A file's first record, for detection. Empty, and unparsed, unless `key` is in the file."""
    return next(objects_in(file))[1] if f'"{key}"' in file.text else {}


def json_format(
    name: str,
    label: str,
    read: Callable[[Place, Record], Document],
    *,
    keys: Sequence[str],
    optional: Sequence[str] = (),
    unless: Sequence[str] = (),
) -> Format:
    """A dialect that is known by having all of `keys` and none of `unless`, rarest key first."""

    def confirms(file: TextFile) -> bool:
        record = first_record(file, keys[0])
        return {*keys} <= record.keys() and record.keys().isdisjoint(unless)

    def document_in(place: Place, record: Record) -> Document:
        with place.faults():
            if missing := [key for key in keys if key not in record]:
                raise RecordError(f"{label} needs the key “{missing[0]}”.")
            check_characters(*record)
            document = read(place, record)
        unread = tuple(key for key in record if key not in (*keys, *optional))
        has_text = document.source is None
        return replace(document, source=ForeignSource(name, has_text=has_text, other_keys=unread))

    return Format(
        name=name,
        label=label,
        extensions=(".json",),
        recognises=starts_as_json,
        confirms=confirms,
        read=lambda file: [document_in(*found) for found in objects_in(file)],
        detection_order=-1,
    )


def from_words(
    place: Place,
    name: str,
    words: list[str],
    marks: Sequence[Mark],
    *,
    starts: Iterable[int] | None = None,
    zeros: Iterable[int] = (),
) -> Document:
    """A document from its words and marks.

    Without `starts`, sentences are guessed, and never end inside a mention or before a zero.
    """
    place.file.check(limits.TOKENS, len(words), place.line)
    check_characters(*words)
    text, tokens = lay_out_with_zeros(words, set(zeros))
    if starts is None:
        steps = [0] * (len(words) + 1)
        for mark in marks:
            steps[mark.spans[0][0] + 1] += 1
            steps[mark.spans[-1][1]] -= 1
        inside = list(accumulate(steps))
        spoken = [at for at, token in enumerate(tokens) if not token.empty]
        ranges = [(tokens[at].start, tokens[at].end) for at in spoken]
        guessed = sentence_starts(text, ranges, language_of_text(text, place.file.reading.language))
        starts = [0, *(spoken[at] for at in guessed[1:] if not inside[spoken[at]])]
    document = Document(
        name=name,
        text=text,
        tokens=tokens,
        sentence_starts=tuple(sorted({*starts} - {len(words)})),
        source=Source(""),
    )
    return with_marks(document, marks)
