"""Turns whose speaker the layout gives: a file's column, a chat, a play, an e-mail or a letter."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from coref_core.data.document import Document, Span
from coref_core.lang.declaration import Language
from coref_core.language.parse import Parse, per_parse

COLUMN, LINE, CAPITALS, MESSAGE = "column", "line", "capitals", "message"

_WORD = r"[^\W\d_][\w.'’-]*"
_NAME = rf"{_WORD}(?: {_WORD}){{0,3}}"
_TIME = r"\d{1,2}[:.]\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?"
_STAMP = rf"(?:[\[(]?(?:[\d/.-]{{6,10}},? )?{_TIME}[\])]?(?: -)? )?"
_LINE_STYLES = [
    re.compile(rf"^[ \t]*{pattern}", re.M)
    for pattern in (
        rf"{_STAMP}({_NAME})(?: ?[\[(][^\n\])]{{1,40}}[\])])? ?:\s",
        rf"{_STAMP}<({_WORD})> ",
        rf"({_NAME}),? +(?:[—-] )?[\[(]?(?:Today at )?{_TIME}[\])]?[ \t\r]*$",
        r"([A-Z][A-Z'’-]+(?:\.? [A-Z][A-Z'’-]+){0,2})(?:\.[ \t]|\.?[ \t\r]*$| \()",
    )
]
_HEADER = re.compile(r"^[> \t]*(From|To|Cc|Bcc|Subject|Date|Sent|Reply-To):[ \t]*(.*?)\r?$", re.M)
_REPLY = re.compile(
    rf"^[> \t]*On .{{6,60}}?\d(?:\s?[AaPp][Mm])?,? ({_NAME}) (?:<\S+> )?wrote:", re.M
)
_ADDRESS_NAME = re.compile(rf"\"?({_NAME})\"?\s*(?:[<(\[]\S+[>)\]])?|(\S+@[\w.-]+)")


class Labelled(NamedTuple):
    """A stretch of tokens with its speaker's label. `source` is what shows it, such as LINE.

    `signed` and `addressed` are the places where the text itself names its speaker and addressee.
    """

    span: Span
    label: str
    source: str
    signed: tuple[Span, ...] = ()
    addressed: tuple[Span, ...] = ()


@per_parse
def labelled_turns(parse: Parse) -> list[Labelled]:
    """The turns that have a speaker's label, in reading order. Ordinary prose has none."""
    document, language = parse.document, parse.language
    starts = [token.start for token in document.prose.tokens]

    def tokens(span: Span) -> Span:
        return bisect_left(starts, span[0]), bisect_left(starts, span[1])

    def names(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple((start, end) for start, end in map(tokens, spans) if start < end)

    turns = [
        turn._replace(
            span=tokens(turn.span), signed=names(turn.signed), addressed=names(turn.addressed)
        )
        for turn in list(_messages(document.prose.text, language)) or _lines(document, language)
    ]
    return turns or list(_column(document, language)) or _in_capitals(parse)


def _in_capitals(parse: Parse) -> list[Labelled]:
    """A play's turns in a file without lines, where a name in capitals opens a sentence."""
    openings, apart = [], set()
    for start, end in () if parse.has_trees else parse.document.sentences:
        stop = start
        while stop < end and parse.word[stop].isupper() and len(parse.word[stop]) > 1:
            stop += 1
        label = " ".join(parse.lower[start:stop]).rstrip(".")
        if label and not _is_a_heading(label, parse.language):
            openings.append(((start, stop), label))
            if stop == end or parse.word[stop] in (".", ":"):
                apart.add(label)
    labels = [(span, label) for span, label in openings if label in apart]
    voices = len({label for _, label in labels})
    if voices < 2 or len(labels) < 2 * voices:
        return []
    ends = [*(span[0] for span, _ in labels[1:]), len(parse)]
    return [
        Labelled((span[0], end), label, CAPITALS, (span,))
        for (span, label), end in zip(labels, ends, strict=True)
    ]


def _column(document: Document, language: Language) -> Iterator[Labelled]:
    """The turns that the file's speaker column gives, with token offsets."""
    at = 0
    for speaker, run in groupby(token.speaker for token in document.tokens):
        start, at = at, at + sum(1 for _ in run)
        if speaker and not _is_a_heading(speaker, language):
            yield Labelled((start, at), speaker, COLUMN)


def _lines(document: Document, language: Language) -> list[Labelled]:
    """Turns that open as in "Ann: Hello", with character offsets.

    The commonest style of label counts, if people take turns in it.
    """
    text = document.prose.text
    found = max(
        (
            [m for m in style.finditer(text) if _is_a_label(m[1], language)]
            for style in _LINE_STYLES
        ),
        key=len,
    )
    counts = Counter(match[1].casefold() for match in found)
    in_file = {token.speaker.casefold() for token in document.tokens if token.speaker}
    paragraphs = len(re.findall(r"\n\s*\n", text))
    recurs = len(found) > len(counts) or len(found) >= len(text.strip().splitlines())
    is_dialogue = len(counts) > 1 and recurs and 3 * len(found) > paragraphs
    if not (in_file <= counts.keys() if in_file else is_dialogue):
        return []
    ends = [*(match.start() for match in found[1:]), len(text)]
    return [
        Labelled((match.start(), end), match[1].casefold(), LINE, (match.span(1),))
        for match, end in zip(found, ends, strict=True)
    ]


def _is_a_label(label: str, language: Language) -> bool:
    later_words = label.split()[1:]
    return not _is_a_heading(label, language) and not any(word[0].islower() for word in later_words)


def _is_a_heading(label: str, language: Language) -> bool:
    return re.split(r"\W", label.lower(), maxsplit=1)[0] in language.headings


def _any_of(phrases: Iterable[str]) -> str:
    """A pattern for phrases that open a line. Without any, it matches nothing."""
    escaped = (re.escape(phrase.capitalize().replace("_", " ")) for phrase in sorted(phrases))
    return f"(?:{'|'.join(escaped) or '(?!)'})"


@cache
def _frame_of_a_letter(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The patterns of a greeting and of a signature. In each, the group is the name."""
    capital, rest = language.capitals, r"\w" if language.capitalises_nouns else "a-z"
    greeting = rf"^[> \t]*{_any_of(language.greetings)},? ((?=[{capital}]){_NAME}?)[,:!]"
    signature = (
        rf"^[> \t]*(?:{_any_of(language.farewells)}[{rest} ]{{0,20}}[,!.]?[ \t\r]*\n"
        r"(?:[> \t\r]*\n)?[> \t]*|(?:--? ?|— ?))"
        rf"((?=[{capital}]){_NAME})[ \t\r]*$"
    )
    return re.compile(greeting, re.M), re.compile(signature, re.M)


def _messages(text: str, language: Language) -> Iterator[Labelled]:
    """Each e-mail of a thread, or one letter, with character offsets."""
    greets, signs = _frame_of_a_letter(language)
    headers = list(_HEADER.finditer(text))
    is_mail = len({header[1] for header in headers}) > 1
    openings = sorted(
        [*(h for h in headers if is_mail and h[1] == "From"), *_REPLY.finditer(text)],
        key=re.Match.start,
    )
    bounds = sorted({0, *(opening.start() for opening in openings), len(text)})
    by_start = {opening.start(): opening for opening in openings}
    for start, end in pairwise(bounds):
        signed, addressed = [], []
        if opening := by_start.get(start):
            signed += [opening.span(1)] if opening.re is _REPLY else _name_in(text, opening)
        for header in headers:
            if is_mail and header[1] == "To" and start <= header.start() < end:
                addressed += _name_in(text, header)
        greeting = greets.search(text, start, min(end, start + 1000))
        signatures = list(signs.finditer(text, start, end))
        is_letter = greeting and len(signatures) == 1 and end - signatures[0].end() < 400
        if not (opening or is_letter or (openings and signatures)):
            continue
        addressed += [greeting.span(1)] if greeting else []
        signed += [signature.span(1) for signature in signatures[-1:]]
        label = text[slice(*signed[0])].casefold() if signed else str(start)
        yield Labelled((start, end), label, MESSAGE, tuple(signed), tuple(addressed))


def _name_in(text: str, header: re.Match[str]) -> list[Span]:
    """The person in a header's value, unless it lists several."""
    found = _ADDRESS_NAME.fullmatch(text, *header.span(2))
    return [found.span(found.lastindex or 0)] if found else []
