"""A few words of a document, with mentions marked."""

from collections.abc import Callable, Iterable, Sequence

from coref_core.data.display import nested_runs
from coref_core.data.document import Document, Mention, Span, reading_order
from coref_ui.render.nodes import Node

_CONTEXT_TOKENS = 14
_LONGEST_MENTION = 60


def surroundings(document: Document, mentions: Iterable[Mention]) -> list[Span]:
    """The sentence of each mention, cut short around it."""
    spans: list[Span] = []
    for mention in sorted(mentions, key=reading_order):
        first, last = document.sentences[document.sentence_of(mention.start)]
        start = max(first, mention.start - _CONTEXT_TOKENS)
        end = max(mention.end, min(last, mention.end + _CONTEXT_TOKENS))
        end = min(end, mention.start + _LONGEST_MENTION)
        if spans and spans[-1][1] > max(first, start - _CONTEXT_TOKENS):
            start, earlier_end = spans.pop()
            end = max(end, earlier_end)
        spans.append((start, end))
    return spans


def quote(
    document: Document,
    span: Span,
    mentions: Sequence[Mention],
    mark: Callable[[int, list[Node]], Node],
) -> list[Node]:
    """The words of a span, with an ellipsis where it cuts a sentence.

    `mark` wraps the words of the mention at a place in `mentions`.
    """
    start, end = span
    first = document.sentences[document.sentence_of(start)][0]
    last = document.sentences[document.sentence_of(end - 1)][1]
    stack: list[list[Node]] = [["…\N{NO-BREAK SPACE}" if start > first else ""]]
    opened: list[int] = []
    for run in nested_runs(document, mentions, start, end):
        if isinstance(run, str):
            stack[-1].append(run)
        elif run is None:
            words = stack.pop()
            stack[-1].append(mark(opened.pop(), words))
        else:
            stack.append([])
            opened.append(run)
    return [*stack[0], "\N{NO-BREAK SPACE}…" if end < last else ""]
