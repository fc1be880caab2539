"""The tables of entities, mentions and quotations, as CSV."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from coref_core.data.document import Mention, Spans
from coref_core.data.kinds import Kind
from coref_core.data.mention_rows import TIME_COLUMNS, mention_row, times_of
from coref_core.entities.cast import Cast
from coref_core.entities.quotations import Voice
from coref_core.formats.records.spreadsheet import as_csv
from coref_core.language.labels import Form

Cells = Sequence[object]

_COMMONEST = 5
_PLACE = "text", "start", "end", "sentence", "chapter"


def _entities(cast: Cast) -> Iterator[Cells]:
    for number, profile in cast.profiles.items():
        is_predicted = cast.type_of(number) and not cast.layer.entities[number].type
        yield [
            *(number, profile.label, cast.type_of(number), "yes" if is_predicted else "no"),
            len(profile.ids),
            _counts(profile.of_kind(Kind.NAME)),
            *(_counts(profile.of_kind(kind)[:_COMMONEST]) for kind in (Kind.NOMINAL, Kind.PRONOUN)),
            cast.spoken[number] if cast.analysed.informed else "",
        ]


def _counts(forms: Iterable[Form]) -> str:
    return "; ".join(f"{form.text} ({len(form.ids)})" for form in forms)


def _mentions(cast: Cast) -> Iterator[Cells]:
    kinds = {
        id: f.kind for profile in cast.profiles.values() for f in profile.forms for id in f.ids
    }
    for id in cast.layer.order:
        state = cast.layer.mentions[id]
        yield [
            *(state.entity, cast.profiles[state.entity].label, cast.type_of(state.entity)),
            str(kinds[id]),
            *_place(cast, state.spans),
            "yes" if state.reviewed else "no",
        ]


def _quotations(cast: Cast) -> Iterator[Cells]:
    def cells(voice: Voice | None) -> Cells:
        if voice is None:
            return "", "", ""
        probability = "" if voice.probability is None else round(voice.probability, 2)
        return voice.entity or "", cast.label_of(voice), probability

    for quotation in cast.quotations:
        yield [
            *cells(quotation.speaker),
            *cells(quotation.addressee),
            *_place(cast, ((quotation.start, quotation.end),)),
        ]


def _place(cast: Cast, spans: Spans) -> Cells:
    """The cells of `_PLACE`. Chapters count from 1, and the cell is empty before the first."""
    row = mention_row(cast.source, Mention("", spans))
    chapter = bisect_right(cast.analysed.chapters, row.token_start, key=lambda title: title.start)
    return row.text, row.start, row.end, row.sentence, chapter or ""


TABLES = {
    "entities": (
        _entities,
        (
            *("entity", "entity_name", "type", "type_is_predicted", "mentions"),
            *("names", "descriptions", "pronouns", "quotations"),
        ),
    ),
    "mentions": (_mentions, ("entity", "entity_name", "type", "kind", *_PLACE, "reviewed")),
    "quotations": (
        _quotations,
        (
            *("speaker", "speaker_name", "speaker_probability"),
            *("addressee", "addressee_name", "addressee_probability", *_PLACE),
        ),
    ),
}
"""By name: what gives a table's rows, and its columns after `document`."""


def table_of(casts: Iterable[Cast], name: str) -> bytes:
    rows_of, columns = TABLES[name]
    rows: list[list[object]] = []
    times: list[tuple[str, str]] = []
    for cast in casts:
        for row in rows_of(cast):
            rows.append([cast.source.id, *row])
            if "start" in columns:
                start, end = (int(str(row[columns.index(edge)])) for edge in ("start", "end"))
                times.append(times_of(cast.source, start, end))
    if not any(map(any, times)):
        return as_csv(["document", *columns], rows)
    timed = ([*row, *span] for row, span in zip(rows, times, strict=True))
    return as_csv(["document", *columns, *TIME_COLUMNS], timed)
