"""A language model's answer, laid on the text that the model was given.

The two are aligned word by word. Where they differ, the answer has a `Fault`.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from coref_core.data.answers import LISTS, AnswerSource, Fault, fault_warnings, faults_of
from coref_core.data.display import counted
from coref_core.data.document import (
    Document,
    Mention,
    Partition,
    Span,
    Spans,
    Token,
    reading_order,
    span_id,
    spans_of,
)
from coref_core.errors import CorefError
from coref_core.evaluation.heads import head_in_key
from coref_core.evaluation.strings import place_strings
from coref_core.evaluation.word_alignment import align_words, spellings

LEAST_SHARED = 0.5
"""Of the shorter text, as an answer may be cut short or may run on."""
_LEAST_OF_A_LINE = 0.75
_NEAR = 200  # Words before an invented mention, among which its place in the text is sought.
_SLACK = 2  # Words by which a rewording may be shorter than the passage that it stands for.


def on_key_text(key: Document, answer: Document) -> Document:
    """The answer's mentions on the key's tokens, with heads from the key.

    The result has the faults, and warnings about them. Raises `CorefError` for another text.
    """
    covers: dict[int, range] = {}
    if answer.source and answer.source.format == LISTS:
        extents, faults = place_strings(key, answer)
        faults += faults_of(answer)
    else:
        covers, extents, faults = _aligned(key, answer)
    tokens, places, zeros = _with_zeros(key, answer, covers)
    in_key = {place: at for at, place in enumerate(places)}
    head_of = head_in_key(key)
    found: dict[Spans, tuple[Mention, int]] = {}
    for mention in answer.mentions:
        positions = {zeros[at] for at in mention.positions if at in zeros}
        if extent := extents.get(mention.id):
            positions.update(range(places[extent[0]], places[extent[1] - 1] + 1))
        spans = spans_of(sorted(positions))
        if not spans or spans in found:
            before = range(mention.start, mention.start - _NEAR, -1)
            near = next((covers[at].stop for at in before if at in covers), 0)
            faults.append(Fault("invented_mention", answer.text_of(mention), (near, near)))
            continue
        head = head_of([in_key[at] for at in sorted(positions) if at in in_key])
        moved = Mention(span_id(spans), spans, head=None if head is None else places[head])
        found[spans] = moved, answer.entity_of[mention.id]
    mentions = sorted((mention for mention, _ in found.values()), key=reading_order)
    return replace(
        key.with_mentions((), None, scores=None, votes=(), is_edited=False),
        tokens=tokens,
        sentence_starts=tuple(places[start] for start in key.sentence_starts),
        mentions=tuple(mentions),
        partition=Partition.from_labels(mentions, (found[m.spans][1] for m in mentions)),
        source=AnswerSource("", has_text=True, faults=tuple(sorted(faults, key=lambda f: f.span))),
        origin=None,
        warnings=tuple(fault_warnings(key.id, faults)),
    )


def _aligned(
    key: Document, answer: Document
) -> tuple[dict[int, range], dict[str, Span], list[Fault]]:
    """The key's tokens for each of the answer's words and mentions that has any, and the faults."""
    ours, theirs = spellings(key, answer)
    theirs = _without_remarks(answer, ours, theirs)
    a, b, in_key, in_answer = [*ours.values()], [*theirs.values()], [*ours], [*theirs]
    alignment = align_words(a, b)
    if alignment.equal_words < LEAST_SHARED * min(len(a), len(b)) and "".join(a) != "".join(b):
        raise CorefError(
            f"{key.id}: the text and the answer share only "
            f"{counted(alignment.equal_words, 'word')}. They must annotate the same text."
        )
    covers = {
        at: range(in_key[cover[0]], in_key[cover[-1]] + 1)
        for at, cover in zip(in_answer, alignment.covers, strict=True)
        if cover
    }
    faults, starts, ends = [], {}, {}
    for (i, next_i), (j, next_j) in _differences(a, b, alignment.covers):
        near = in_key[i - 1] + 1 if i else 0
        span = (in_key[i], in_key[next_i - 1] + 1) if i < next_i else (near, near)
        said = answer.span_text((in_answer[j], in_answer[next_j - 1] + 1)) if j < next_j else ""
        if i == next_i and not said.strip("[] "):
            faults.append(Fault("unbalanced", said, (max(0, near - 1), min(near + 1, len(ours)))))
        elif i == next_i:
            if i or not said.endswith(":"):  # That would be "Here is the text:".
                faults.append(Fault("invented", said, span))
        elif not said or next_i - i > 2 * (next_j - j) + _SLACK:
            faults.append(Fault("dropped", key.span_text(span), span))
        else:
            faults.append(Fault("reworded", f"{key.span_text(span)} → {said}", span))
            if next_i - i <= next_j - j + _SLACK:
                starts[in_answer[j]], ends[in_answer[next_j - 1]] = span
    extents = {}
    for mention in answer.mentions:
        words = [word for at in mention.positions for word in covers.get(at, ())]
        start = starts.get(mention.start, words[0] if words else None)
        end = ends.get(mention.end - 1, words[-1] + 1 if words else None)
        if start is not None and end is not None and start < end:
            extents[mention.id] = start, end
    for fault in faults_of(answer):
        cover = covers.get(fault.span[0], range(0)) if range(*fault.span) else range(0)
        faults.append(fault._replace(span=(cover.start, cover.stop)))
    return covers, extents, faults


def _differences(a: list[str], b: list[str], covers: list[range]) -> Iterator[tuple[Span, Span]]:
    """The stretches of two aligned lists of words that are not merely divided differently."""
    equal = [(c[0], j) for j, c in enumerate(covers) if len(c) == 1 and a[c[0]] == b[j]]
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *equal, (len(a), len(b))]):
        if "".join(a[i + 1 : next_i]) != "".join(b[j + 1 : next_j]):
            yield (i + 1, next_i), (j + 1, next_j)


def _without_remarks(
    answer: Document, ours: dict[int, str], theirs: dict[int, str]
) -> dict[int, str]:
    """The answer's words, less the lines before and after its marks that are not of the text."""
    if not answer.mentions:
        return theirs
    lines: list[list[int]] = []
    for at in theirs:
        gap = (
            answer.text[answer.tokens[lines[-1][-1]].end : answer.tokens[at].start] if lines else ""
        )
        if not lines or "\n" in gap:
            lines.append([])
        lines[-1].append(at)
    first, last = answer.mentions[0].start, max(mention.end for mention in answer.mentions)
    marked = [at for line in lines if line[-1] >= first and line[0] < last for at in line]
    missing = Counter(ours.values()) - Counter(theirs[at] for at in marked)

    def is_text(line: list[int]) -> bool:
        shared = Counter(theirs[at] for at in line) & missing
        return shared.total() >= _LEAST_OF_A_LINE * len(line)

    def kept(outwards: list[list[int]]) -> list[int]:
        """All but the outermost lines, as one nearer the marks may only be much reworded."""
        remarks = list(takewhile(lambda line: not is_text(line), reversed(outwards)))
        return [at for line in outwards[: len(outwards) - len(remarks)] for at in line]

    before = kept([line for line in reversed(lines) if line[-1] < first])
    after = kept([line for line in lines if line[0] >= last])
    return {at: theirs[at] for at in sorted([*before, *marked, *after])}


def _with_zeros(
    key: Document, response: Document, covers: dict[int, range]
) -> tuple[tuple[Token, ...], list[int], dict[int, int]]:
    """The key's tokens with the zeros that it lacks; and in them, its own and the response's zeros.

    The format puts a zero after the word that it depends on, wherever the key has it.
    """
    free: dict[int, list[int]] = {}
    for start, end in key.sentences if key.empty_nodes else ():
        words = {
            str(n): at
            for n, at in enumerate((p for p in range(start, end) if not key.tokens[p].empty), 1)
        }
        before = start - 1
        for at in range(start, end):
            if (token := key.tokens[at]).empty:
                parent = token.attachments[0][0] if token.attachments else ""
                free.setdefault(words.get(parent, before), []).append(at)
            else:
                before = at
    known, added, word = {}, dict[int, list[int]](), -1
    for at, token in enumerate(response.tokens):
        if not token.empty:
            word = covers[at][-1] if at in covers else word
        elif free.get(word):
            known[at] = free[word].pop(0)
        else:
            place = word + 1
            while place in key.empty_nodes:
                place += 1
            added.setdefault(place, []).append(at)
    tokens, places, zeros = list[Token](), [], {}
    for place in range(len(key.tokens) + 1):
        for at in added.get(place, ()):
            zeros[at], end = len(tokens), tokens[-1].end if tokens else 0
            tokens.append(Token(response.words[at], end, end, empty=True))
        if place < len(key.tokens):
            places.append(len(tokens))
            # A tree counts tokens, so it no longer fits once one is added.
            tokens.append(replace(key.tokens[place], syntax=None) if added else key.tokens[place])
    return tuple(tokens), places, zeros | {at: places[zero] for at, zero in known.items()}
