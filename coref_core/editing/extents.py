"""The edits of a mention's pieces and head, and of the text's zeros, tokens and sentences.

`imported` is the document as its file has it. Offsets count the layer's own tokens.
"""

from collections.abc import Callable, Iterable
from typing import Any

from coref_core.data.document import Document, Span, spans_of
from coref_core.data.segmentation import (
    BREAK,
    CUT,
    NEW_ZERO,
    ZEROS,
    Piece,
    opening_words,
    pieces_of,
    revised,
)
from coref_core.editing import operations
from coref_core.editing.operations import RefusedError
from coref_core.layers.layer import Layer, MentionState


def add_piece(layer: Layer, id: str, span: Span) -> str:
    positions = set(layer.mention(id).positions)
    if positions.issuperset(range(*span)):
        raise RefusedError("Those words are part of the mention already.")
    operations.reshape(layer, id, spans_of(sorted(positions.union(range(*span)))))
    return "added a piece to a mention"


def drop_piece(layer: Layer, id: str, span: Span) -> str:
    """Take any of a mention's words out of it, which may leave a gap."""
    positions = set(layer.mention(id).positions)
    if positions.isdisjoint(range(*span)):
        raise RefusedError("Those words are not part of the mention.")
    operations.reshape(layer, id, spans_of(sorted(positions.difference(range(*span)))))
    return "dropped a piece of a mention"


def set_head(layer: Layer, id: str, head: int) -> str:
    if head not in layer.mention(id).positions:
        raise RefusedError("The head must be one of the mention's words.")
    layer.put_mention(id, layer.mentions[id]._replace(head=head))
    return "moved a head"


def insert_zero(layer: Layer, imported: Document, id: str, before: int) -> str:
    """An empty token before the token at that offset, with a mention on it."""
    if id in layer.mentions:
        raise RefusedError("That id is taken.")
    _insert(layer, imported, before, NEW_ZERO)
    state = MentionState(((before, before + 1),), operations.new_entity(layer), head=before)
    layer.put_mention(id, state)
    return "inserted a zero"


def move_zero(layer: Layer, imported: Document, id: str, before: int) -> str:
    """Move a zero. `before` counts the tokens as they are, with the zero in its old place."""
    at, state = _zero_of(layer, imported, id), layer.mentions[id]
    if before in (at, at + 1):
        raise RefusedError("The zero is there already.")
    layer.put_mention(id, None)
    origin, before = _remove(layer, imported, at), before - (before > at)
    _insert(layer, imported, before, origin)
    layer.put_mention(id, state._replace(spans=((before, before + 1),), head=before))
    return "moved a zero"


def delete(layer: Layer, imported: Document, ids: Iterable[str]) -> str:
    """Delete mentions. An inserted zero goes with its mention; a file's own stays in its tree."""
    ids, zeros = list(ids), []
    if any(kind == ZEROS for kind, _ in layer.revisions):
        pieces = pieces_of(imported, layer.revisions)
        extents = (layer.mention(id).positions for id in ids)
        zeros = [at for at, *more in extents if not more and not pieces[at].origins]
    said = operations.delete(layer, ids)
    for at in sorted(zeros, reverse=True):
        _remove(layer, imported, at)
    return said


def _zero_of(layer: Layer, imported: Document, id: str) -> int:
    at, *more = layer.mention(id).positions
    if more or not pieces_of(imported, layer.revisions)[at].token.empty:
        raise RefusedError("That mention is no zero.")
    return at


def _gap_at(pieces: list[Piece], at: int) -> tuple[int, int, list[int]]:
    """The run of zeros at a boundary: the offset that names it, its first token, its origins."""
    first = last = at
    while first and pieces[first - 1].token.empty:
        first -= 1
    while last < len(pieces) and pieces[last].token.empty:
        last += 1
    origins = [next(iter(piece.origins), NEW_ZERO) for piece in pieces[first:last]]
    return pieces[first - 1].token.end if first else 0, first, origins


def _insert(layer: Layer, imported: Document, before: int, origin: int) -> None:
    pieces = pieces_of(imported, layer.revisions)
    if not 0 <= before <= len(pieces):
        raise RefusedError("A zero must stand within the text.")
    offset, first, origins = _gap_at(pieces, before)
    origins.insert(before - first, origin)
    _revise(layer, imported, ZEROS, offset, origins)
    _renumber(layer, lambda at: [at + (at >= before)], new=before)


def _remove(layer: Layer, imported: Document, zero: int) -> int:
    offset, first, origins = _gap_at(pieces_of(imported, layer.revisions), zero)
    origin = origins.pop(zero - first)
    _revise(layer, imported, ZEROS, offset, origins)
    _renumber(layer, lambda at: [] if at == zero else [at - (at > zero)])
    return origin


def toggle_break(layer: Layer, imported: Document, at: int) -> str:
    """Start a sentence at a word or, if one starts there, join it to the one before."""
    text = revised(imported, layer.revisions)
    words = [place for place, token in enumerate(text.tokens[: at + 1]) if not token.empty]
    if len(words) < 2 or words[-1] != at:
        raise RefusedError("A sentence can begin at any word but the first.")
    starts = text.sentence_of(words[-2]) == text.sentence_of(at)
    _revise(layer, imported, BREAK, text.tokens[at].start, starts)
    return "split a sentence" if starts else "joined two sentences"


def split_token(layer: Layer, imported: Document, at: int, letters: int) -> str:
    """Split a token after so many `letters`. Mentions that hold it hold both parts."""
    pieces = pieces_of(imported, layer.revisions)
    if not 0 <= at < len(pieces):
        raise RefusedError("There is no such token.")
    token = pieces[at].token
    first, second = (
        imported.text[token.start : token.end][s] for s in (slice(letters), slice(letters, None))
    )
    if letters < 1 or not first.strip() or not second.strip():
        raise RefusedError("A token is split between two of its characters.")
    offset = token.end - len(second.lstrip())
    _revise(layer, imported, CUT, offset, True)
    _revise(layer, imported, BREAK, offset, False)
    _renumber(layer, lambda old: [at, at + 1] if old == at else [old + (old > at)])
    return f"split “{token.text}” in two"


def join_tokens(layer: Layer, imported: Document, at: int) -> str:
    """Join a token to the one before it, and with them their sentences."""
    tokens = [piece.token for piece in pieces_of(imported, layer.revisions)]
    if not 0 < at < len(tokens) or tokens[at - 1].empty or tokens[at].empty:
        raise RefusedError("Only two words that stand side by side can be joined.")
    for state in layer.mentions.values():
        if any(at in span for span in state.spans):
            words = imported.text[
                tokens[state.spans[0][0]].start : tokens[state.spans[-1][1] - 1].end
            ]
            raise RefusedError(
                f"The mention “{words}” ends or begins between them. Resize it first."
            )
    offset = tokens[at].start
    _revise(layer, imported, CUT, offset, False)
    layer.put_revision(BREAK, offset, None)
    _renumber(layer, lambda old: [old - (old >= at)])
    return f"joined “{tokens[at - 1].text}” and “{tokens[at].text}”"


def _revise(layer: Layer, imported: Document, kind: str, offset: int, value: Any) -> None:
    """A revision that restores what the file had is dropped."""
    layer.put_revision(kind, offset, None)
    if kind == ZEROS:
        found = [p for p in pieces_of(imported, layer.revisions) if p.token.empty]
        is_so = [next(iter(p.origins)) for p in found if p.token.end == offset] == value
    elif kind == CUT:
        is_so = any(t.start == offset and not t.empty for t in imported.tokens) == value
    else:
        is_so = (offset in opening_words(imported.tokens, imported.sentence_starts)) == value
    if not is_so:
        layer.put_revision(kind, offset, value)


def _renumber(layer: Layer, becomes: Callable[[int], list[int]], new: int | None = None) -> None:
    """Keep every mention on its words. A `new` token joins the mentions that lie around it."""
    shapes = len({state.spans for state in layer.mentions.values()})
    for id, state in list(layer.mentions.items()):
        old = layer.mention(id).positions
        positions = {now for at in old for now in becomes(at)}
        if new is not None and {new - 1, new + 1} <= positions:
            positions.add(new)
        spans = spans_of(sorted(positions))
        head = next(iter(becomes(state.head)), None) if state.head is not None else None
        if (spans, head) != (state.spans, state.head):
            attributes = state.attributes
            if len(positions) != len(old):
                attributes = operations.recounted(
                    attributes, [*map(becomes, old)], sorted(positions)
                )
            layer.put_mention(id, state._replace(spans=spans, head=head, attributes=attributes))
    left = {state.spans for state in layer.mentions.values()}
    if len(left) < shapes or () in left:
        raise RefusedError("That would leave a mention without words, or two with the same.")
    roles = layer.roles()
    for role, start, _ in roles:
        layer.put_role(role, start, None)
    for role, start, entity in roles:
        layer.put_role(role, next(iter(becomes(start)), start), entity)
