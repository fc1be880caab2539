"""Finding the votes' words in an adjudicated layer, whose own tokens and zeros may change."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from coref_core.agreement.common_text import Covers
from coref_core.data.document import Document, Spans
from coref_core.data.segmentation import Piece, Revisions, pieces_of
from coref_core.editing import extents, operations
from coref_core.layers.layer import Layer

_PLACEHOLDER = "zero"


def make_room(
    layer: Layer,
    imported: Document,
    revisions: Revisions,
    wanted: Iterable[Spans],
    movable: Collection[str],
) -> Covers:
    """Give the layer just those of the annotators' zeros that the `wanted` spans begin or end on.

    `revisions` make the text that the votes count in, and the result says where its tokens are in
    the layer. Mentions that are not `movable` keep their zeros.
    """
    if not revisions and not layer.revisions:
        return [[at] for at in range(len(imported.tokens))]
    voted, edges = pieces_of(imported, revisions), _edges(wanted)
    needed = {gap: [at for at in run if at in edges] for gap, run in _inserted(voted).items()}

    def free_zeros() -> tuple[list[Piece], dict[int, list[int]]]:
        pieces = pieces_of(imported, layer.revisions)
        held = _edges(state.spans for id, state in layer.mentions.items() if id not in movable)
        runs = _inserted(pieces)
        return pieces, {gap: [at for at in runs[gap] if at not in held] for gap in needed}

    pieces, free = free_zeros()
    for gap in sorted(needed, reverse=True):  # From the end, so that earlier offsets hold.
        if (spare := len(free[gap]) - len(needed[gap])) > 0:
            used = _edges(state.spans for state in layer.mentions.values())
            for at in sorted(sorted(free[gap], key=used.__contains__)[:spare], reverse=True):
                _remove_zero(layer, imported, at)
        elif spare:
            ends = [0, *(piece.token.end for piece in pieces)]
            # Where the user has joined the words on either side, a zero has no place.
            for _ in range(-spare if gap in ends else 0):
                extents.insert_zero(layer, imported, _PLACEHOLDER, bisect_right(ends, gap) - 1)
                operations.delete(layer, [_PLACEHOLDER])
    pieces, free = free_zeros()
    covers = _by_origin(voted, pieces)
    for gap, run in needed.items():
        for at, host in zip(run, free[gap], strict=False):
            covers[at] = [host]
    return covers


def _edges(mentions: Iterable[Spans]) -> set[int]:
    return {at for spans in mentions for start, end in spans for at in (start, end - 1)}


def _inserted(pieces: Sequence[Piece]) -> dict[int, list[int]]:
    """The zeros that the file does not have, by character offset."""
    found = defaultdict(list)
    for at, piece in enumerate(pieces):
        if not piece.origins:
            found[piece.token.end].append(at)
    return found


def _remove_zero(layer: Layer, imported: Document, at: int) -> None:
    """Remove a zero, with the mentions that begin or end on it."""
    for id in [id for id, state in layer.mentions.items() if at in _edges([state.spans])]:
        layer.put_mention(id, None)
    operations.create(layer, _PLACEHOLDER, (at, at + 1))
    extents.delete(layer, imported, [_PLACEHOLDER])


def _by_origin(voted: Sequence[Piece], pieces: Sequence[Piece]) -> list[list[int]]:
    made_of = defaultdict(list)
    for at, piece in enumerate(pieces):
        for origin in piece.origins:
            made_of[origin].append(at)
    return [
        [
            at
            for origin in origins
            for at in made_of[origin]
            if (candidate := pieces[at].token).empty
            or candidate.start == token.start
            or (candidate.start < token.end and token.start < candidate.end)
        ]
        for token, origins in voted
    ]
