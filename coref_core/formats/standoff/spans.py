"""Documents from a text and character offsets into it, and back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from coref_core.data.document import Attributes, Document, Mention, Source, Span, Token, spans_of
from coref_core.formats import limits
from coref_core.formats import text as plain
from coref_core.formats.base import Mark, Segmentation, TextFile, with_marks
from coref_core.formats.standoff.relations import labels_of
from coref_core.lang.telling import language_of_text


class Stretch(NamedTuple):
    """A mention as ranges of characters. `key` is what its file calls it."""

    key: str
    entity: str
    ranges: tuple[Span, ...]
    attributes: Attributes = ()


@dataclass(frozen=True, kw_only=True)
class StandoffSource(Source):
    """A standoff file as it was read, kept so that an edit changes no more than it must.

    `content` is the file, `spans` the tokens of each mention in it, by key. They count the tokens
    of `read`, the document as it was read, which a new file lacks.
    """

    content: str
    text: str
    spans: Mapping[str, tuple[Span, ...]]
    read: Document | None
    others: tuple[str, ...] = ()
    has_text: bool = True

    def extras(self) -> list[str]:
        return list(self.others)

    def is_unedited(self, document: Document) -> bool:
        read = self.read
        return (
            read is not None
            and not self.is_resegmented(document)
            and not has_edited_heads(document)
            and document.empty_nodes == read.empty_nodes
            and coreference_of(document) == coreference_of(read)
            and _links_of(document) == _links_of(read)
            and document.attributions == read.attributions
        )

    def is_resegmented(self, document: Document) -> bool:
        """Whether words or sentences have been joined or split."""
        read = self.read or document
        if read.tokens is document.tokens and read.sentence_starts == document.sentence_starts:
            return False
        return sentences_of(read) != sentences_of(document)


def sentences_of(document: Document) -> list[list[Span]]:
    """The characters of each sentence's words."""

    def ranges(tokens: Sequence[Token]) -> list[Span]:
        return [_solid(document, token.start, token.end) for token in tokens if not token.empty]

    return [*filter(None, (ranges(document.tokens[a:b]) for a, b in document.sentences))]


def has_edited_heads(document: Document) -> bool:
    """Whether a user's layer has a head that says anything, as that of one word does not."""
    mentions = document.mentions
    return document.is_edited and any(m.head is not None and m.end - m.start > 1 for m in mentions)


def _links_of(document: Document) -> object:
    return {
        (kind, document.mention(source).spans, document.mention(target).spans, label)
        for (kind, source, target), label in labels_of(document).items()
    }


def coreference_of(document: Document) -> object:
    return frozenset(
        frozenset((mention.spans, frozenset(mention.attributes)) for mention in group)
        for group in document.groups()
    )


def assemble(
    file: TextFile,
    name: str,
    text: str,
    stretches: Sequence[Stretch],
    *,
    tokens: Sequence[Span] = (),
    sentences: Sequence[int] = (),
    turns: Sequence[tuple[int, str | None]] = (),
    position: int = 0,
) -> tuple[Document, dict[str, tuple[Span, ...]]]:
    """The document, and the token spans of each stretch that covers a word.

    `tokens` and the offsets of `sentences` and `turns` are the file's, if it has any. A stretch
    sheds white space at its ends, and splits a word that it ends in. One of no length becomes
    an empty node.
    """
    kept = [[r for r in (trimmed(text, *r) for r in s.ranges) if r] for s in stretches]
    check_nesting(file, list(filter(None, kept)))
    segmentation = (file.stored or {}).get(position)
    if segmentation is None:
        if not tokens:
            plain.check_length(file, text)
        segmentation = _segmentation(text, kept, tokens, sentences, turns, file.reading.language)
    starts, ends = ([token[edge] for token in segmentation.tokens] for edge in (0, 1))

    def covered(start: int, end: int) -> Span:
        if start == end:
            return (at := bisect_left(starts, start)), at + 1
        return bisect_right(ends, start), bisect_left(starts, end)

    spans, marks, warnings = {}, [], []
    for stretch, ranges in zip(stretches, kept, strict=True):
        found = tuple(span for r in ranges for span in [covered(*r)] if span[0] < span[1])
        if len(found) > 1:
            found = spans_of(sorted({at for span in found for at in range(*span)}))
        if found:
            spans[stretch.key] = found
            marks.append(Mark(stretch.entity, found, None, stretch.attributes))
        else:
            warnings.append(f"{name}: mention {stretch.key} covers no word, and is left out.")
    document = replace(plain.segmented(name, text, segmentation), warnings=tuple(warnings))
    return with_marks(document, marks), spans


def check_nesting(file: TextFile, mentions: Sequence[Sequence[Span]]) -> None:
    most = limits.NESTING.most
    if len(mentions) > most:
        starts = sorted([spans[0][0] for spans in mentions])
        ends = sorted([spans[-1][1] for spans in mentions])
        if any(start < end for start, end in zip(starts[most:], ends, strict=False)):
            file.check(limits.NESTING, most + 1)


def trimmed(text: str, start: int, end: int) -> Span | None:
    """A span without the white space at its ends. None if that is all there is."""
    if start == end:
        return start, end
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return (start, end) if start < end else None


def _segmentation(
    text: str,
    mentions: Sequence[Sequence[Span]],
    given: Sequence[Span],
    sentences: Sequence[int],
    turns: Sequence[tuple[int, str | None]],
    given_language: str,
) -> Segmentation:
    """Tokens cut at every mention's edges, with the sentences and speakers over them."""
    ranges = [edges for mention in mentions for edges in mention]
    cuts = sorted({edge for edges in ranges for edge in edges})
    language = partial(language_of_text, text, given_language)
    tokens, reached = [(start, end) for start, end in {*ranges} if start == end], 0
    outermost = sorted({at for start, end in ranges if start < end for at in (start, end - 1)})
    for start, end in sorted(given) or plain.token_ranges(text, language(), outermost):
        if reached <= start < end:
            edges = [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
            tokens += filter(None, (trimmed(text, *piece) for piece in pairwise(edges)))
            reached = end
    tokens.sort()
    if sentences:
        starts = {0, *(bisect_left(tokens, (offset, 0)) for offset in sentences)}
    else:
        # Where the rules see a sentence end inside a mention, the annotator knew better.
        extents = sorted((min(mention)[0], max(mention)[1]) for mention in mentions if mention)
        starts = set(_outside(plain.sentence_starts(text, tokens, language()), tokens, extents))
    changes = plain.speaker_changes(tokens, turns)
    starts |= {position for position, _ in changes}
    return Segmentation(tokens, sorted(starts - {len(tokens)}), changes)


def _outside(positions: list[int], tokens: Sequence[Span], extents: list[Span]) -> Iterable[int]:
    passed = reached = 0
    for position in positions:
        while passed < len(extents) and extents[passed][0] < tokens[position][0]:
            reached, passed = max(reached, extents[passed][1]), passed + 1
        if not position or reached <= tokens[position][0]:
            yield position


def given_tokens(text: str) -> tuple[list[Span], list[int]]:
    """The tokens and sentences of a text that has been spaced out for annotation, else none."""
    spaced = text.count(" , ") + len(re.findall(r" \.\r?$", text, re.M))
    if spaced < 3 or spaced < 20 * len(re.findall(r"\w, |\w\.\r?$", text, re.M)):
        return [], []
    lines = [found.end() for found in re.finditer("\n", text.rstrip())]
    return [found.span() for found in re.finditer(r"\S+", text)], lines


def ranges_of(document: Document, mention: Mention | Mark) -> list[Span]:
    tokens = document.tokens
    return [_solid(document, tokens[a].start, tokens[b - 1].end) for a, b in mention.spans]


def _solid(document: Document, start: int, end: int) -> Span:
    """A span's characters without outer white space, which INCEpTION does not allow."""
    return trimmed(document.text, start, end) or (start, end)
