"""Drawing a document with its entities, wherever it is shown."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from coref_core.data.document import Document, Mention
from coref_core.data.prose import plain_gap

# Mostly Okabe and Ito's colours and Paul Tol's, which colour-blind readers can tell apart.
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#8c6bd6"),
    *("#999933", "#56b4e9", "#882255", "#44aa99"),
)
_NO_MATHS = "tex2jax_ignore mathjax_ignore"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def colour(number: int) -> str | None:
    """That of the entity with this number. A singleton has the number 0 and no colour."""
    return PALETTE[(number - 1) % len(PALETTE)] if number else None


def shortened(text: str, length: int = 40) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def for_xml(text: str) -> str:
    """With a replacement mark for each character that XML cannot hold."""
    return NOT_XML.sub("\ufffd", text)


def decimals(difference: float) -> int:
    """Two, or as many as it takes to see that a difference is not zero."""
    return next((n for n in range(2, 7) if abs(difference) >= 0.99 * 10**-n), 2)


def signed(value: float) -> str:
    return f"{value:+z.{decimals(value)}f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def nested_runs(
    document: Document, mentions: Sequence[Mention], start: int, end: int
) -> Iterator[str | int | None]:
    """The text between two tokens as a stream: text, a mention's place to open it, None to close.

    Mentions that cross are closed and opened again, so that the stream always nests.
    """
    text, tokens = document.text, document.tokens
    opening: dict[int, list[tuple[int, int]]] = {}
    for place, mention in enumerate(mentions):
        for first, last in mention.spans:
            if first < end and last > start:
                opening.setdefault(max(first, start), []).append((min(last, end), place))
    stack: list[tuple[int, int]] = []
    pending = ""
    for position in range(start, end):
        token = tokens[position]
        if position > start:
            gap = plain_gap(text[tokens[position - 1].end : token.start])
            pending += gap or (" " if token.empty else "")
        if opening.get(position):
            yield pending
            pending = ""
            for entry in sorted(opening[position], key=lambda entry: -entry[0]):
                stack.append(entry)
                yield entry[1]
        pending += "∅" if token.empty else text[token.start : token.end]
        ending = [depth for depth, (last, _) in enumerate(stack) if last == position + 1]
        if ending:
            yield pending
            pending = ""
            closed, stack = stack[ending[0] :], stack[: ending[0]]
            yield from [None] * len(closed)
            opening.setdefault(position + 1, []).extend(e for e in closed if e[0] > position + 1)
    yield pending


def as_html(document: Document) -> str:
    """Self-contained markup. A number follows each mention, so colour is not the only cue."""
    parts = []
    numbers: list[int | str] = []
    for run in nested_runs(document, document.mentions, 0, len(document.tokens)):
        if isinstance(run, str):
            parts.append(escape(run))
        elif run is None:
            parts.append(f"<sub>{numbers.pop()}</sub></span>")
        else:
            entity = document.entity_of.get(document.mentions[run].id, -1)
            colour = PALETTE[entity % len(PALETTE)]
            numbers.append(entity + 1 or "")
            parts.append(f'<span style="background:{colour}33;border-bottom:2px solid {colour}">')
    style = "white-space:pre-line;font:1.1em/1.9 Georgia,serif"
    return f'<div class="{_NO_MATHS}" dir="auto" style="{style}">{"".join(parts)}</div>'


def with_warnings(html: str, warnings: Sequence[str], most: int = 5) -> str:
    """A notebook's picture of a value, with the first of its warnings below."""
    rest = [f"And {counted(len(warnings) - most, 'more warning')}."] if warnings[most:] else []
    notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in (*warnings[:most], *rest))
    return f'<div class="{_NO_MATHS}">{html}{notes}</div>'
