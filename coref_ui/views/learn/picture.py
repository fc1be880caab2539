"""A toy document as an arc diagram."""

from collections.abc import Collection

from coref_core.data.graph import Ints
from coref_core.drawing.arc_layout import WORDS_SIZE
from coref_core.drawing.diagram import Arc, Box, Diagram
from coref_core.drawing.lettering import fitted
from coref_ui.views.learn.toy_document import THRESHOLD, Pair, ToyDocument

_MOST_WEAK_EDGES, _MOST_FORBIDDEN = 8, 4
MOST_DRAWN_WHOLE = 7


def picture(
    toy: ToyDocument,
    labels: Ints | None = None,
    *,
    cut: Collection[Pair] | None = None,
    hidden: Collection[Pair] = (),
    chosen: Pair | None = None,
) -> Diagram:
    """`labels` colour the mentions. The links between entities are drawn as `cut` by default."""
    if cut is None:
        cut = [] if labels is None else [(i, j) for i, j in toy.links if labels[i] != labels[j]]
    pairs = _pairs(toy, chosen) - set(hidden) | ({chosen} if chosen else set())
    arcs = [
        _arc(toy, pair, pair in cut)
        for pair in sorted(pairs)
        if pair in toy.scores or pair not in toy.forbidden
    ]
    for i, j in sorted(pairs & toy.forbidden):
        kind = "violated" if labels is not None and labels[i] == labels[j] else "forbidden"
        arcs.append(Arc(i, j, kind, "≠ forbidden"))
    boxes = tuple(_box(toy, place, labels) for place in range(toy.size))
    entities = "" if labels is None else f"Entities: {toy.entities(labels)}"
    return Diagram(boxes, tuple(arcs), sentence=toy.text, note=entities)


def _pairs(toy: ToyDocument, chosen: Pair | None) -> set[Pair]:
    """Nearly all, or among many mentions the best links, the chosen pair's, and close conflicts."""
    if toy.size <= MOST_DRAWN_WHOLE:
        weak = sorted(set(toy.scores) - set(toy.links), key=toy.scores.__getitem__)
        return {*toy.links, *toy.forbidden, *toy.forced, *weak[-_MOST_WEAK_EDGES:]}
    best = {j: (i, j) for i, j in sorted(toy.links, key=toy.scores.__getitem__)}
    near = {pair for pair in toy.links if chosen and chosen[1] in pair}
    at_stake = sorted(toy.broken(toy.problem.closure()), key=lambda pair: pair[1] - pair[0])
    return {*best.values(), *near, *toy.forced, *at_stake[:_MOST_FORBIDDEN]}


def _arc(toy: ToyDocument, pair: Pair, is_cut: bool) -> Arc:
    score = toy.scores.get(pair)
    if pair in toy.forced:
        return Arc(*pair, "tie", "forced")
    if score is None:
        return Arc(*pair, "rival", "no score")
    if is_cut:
        return Arc(*pair, "cut", f"cut {score:.2f}")
    return Arc(*pair, "link" if score > THRESHOLD else "rival", f"{score:.2f}", score=score)


def _box(toy: ToyDocument, place: int, labels: Ints | None) -> Box:
    """A letter names the entity, so that colour is not the only cue."""
    words = fitted(_words(toy, place), WORDS_SIZE, 150 if toy.size <= MOST_DRAWN_WHOLE else 90)
    box = Box(str(place), words, caption=(str(place + 1),))
    if labels is None:
        return box
    return box._replace(number=int(labels[place]) + 1, mark=chr(ord("A") + labels[place]))


def _words(toy: ToyDocument, place: int) -> str:
    """A mention inside this one keeps its brackets, or its own box would read as a later word."""
    start, end = toy.spans[place]
    for first, last in toy.spans:
        if start <= first and last <= end and last - first < end - start:
            return f"{toy.text[start:first]}[{toy.text[first:last]}]{toy.text[last:end]}"
    return toy.text[start:end]
