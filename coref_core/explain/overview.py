"""The whole text as a network of entities, with what the solver cut and what the rules forbid."""

import math
from collections.abc import Iterator

import numpy as np

from coref_core.data.display import counted, shortened
from coref_core.data.graph import Ints, rank_within, together
from coref_core.drawing.lettering import fitted, two_lines
from coref_core.drawing.network import (
    CAPTION_SIZE,
    NAME_SIZE,
    NAME_WIDTH,
    Bond,
    Disc,
    Network,
    Tag,
    arranged,
)
from coref_core.explain.decision import forbidding
from coref_core.explain.figures import STAGES, Numbering, Stage, forbidden_label
from coref_core.explain.naming import entity_name
from coref_core.explain.violations import Violations
from coref_core.pipeline.run import Run

MOST_ENTITIES = 100
_MOST_DOTS, _SPARE_BONDS = 700, 12


def overview(run: Run, numbering: Numbering, violations: Violations) -> dict[Stage, Network]:
    """`violations` are those before the solver."""
    whole = _Overview(run, numbering, violations)
    return dict(zip(STAGES, arranged([whole.network(stage) for stage in STAGES]), strict=True))


class _Overview:
    """An entity's key is its number. A mention that is alone has a negative key of its own."""

    def __init__(self, run: Run, numbering: Numbering, violations: Violations) -> None:
        self._run, self._violated = run, violations.pairs
        alone = -1 - np.arange(run.graph.size)
        before, after = numbering(run.before), numbering(run.after)
        self._before, self._after = np.where(before, before, alone), np.where(after, after, alone)
        # Those that are always alone are hidden.
        involved = (before > 0) | (after > 0)
        keys, sizes = np.unique(
            np.append(self._before[involved], self._after[involved]), return_counts=True
        )
        self._shown = keys[np.argsort(-sizes, kind="stable")[:MOST_ENTITIES]]
        self._stride = math.ceil(max(1, np.isin(self._after, self._shown).sum()) / _MOST_DOTS)
        ranks = rank_within(run.after, alone.astype(float), alone)
        self._has_dot = ranks % self._stride == 0

    def network(self, stage: Stage) -> Network:
        run = self._run
        keys, labels = (self._before, run.before) if stage == "before" else (self._after, run.after)
        colours = (self._before if stage == "both" else keys).clip(0)
        present = self._shown[np.isin(self._shown, keys)]
        discs = tuple(self._disc(key, keys, colours) for key in present.tolist())
        bonds = [] if stage == "before" else list(self._bonds(present, moves=stage == "both"))
        drawn = _telling(bonds)
        entities = int((np.bincount(labels) > 1).sum())
        hidden = entities - int((present > 0).sum())
        singletons = int((keys < 0).sum() - (present < 0).sum())
        left_out = [
            counted(hidden, "smaller entity", "smaller entities") if hidden else "",
            counted(singletons, "singleton") if singletons else "",
            counted(len(bonds) - len(drawn), "lesser line") if len(drawn) < len(bonds) else "",
        ]
        note = (
            "A dot is a mention" if self._stride == 1 else f"A dot is about {self._stride} mentions"
        )
        note += ", in the colour that it had before the solver." if stage == "both" else "."
        if any(left_out):
            note += f" Left out: {', '.join(filter(None, left_out))}."
        return Network(discs, drawn, self._sentence(stage, entities), note)

    def _sentence(self, stage: Stage, entities: int) -> str:
        run, found = self._run, counted(entities, "entity", "entities")
        if stage == "before":
            broken = len(np.unique(run.before[self._violated[:, 0]]))
            return f"Before the solver: {found}, {broken or 'none'} of them with a forbidden pair."
        cut = int((~together(run.after, run.graph.pairs[run.problem.positive])).sum())
        return f"After the solver, which cut {counted(cut, 'link')}: {found}."

    def _disc(self, key: int, keys: Ints, colours: Ints) -> Disc:
        run, places = self._run, np.flatnonzero(keys == key)
        name = entity_name(run, places.tolist())
        size = counted(len(places), "mention") if key > 0 else "alone"
        violated = self._violated[(keys[self._violated] == key).all(axis=1)]
        caption = self._forbidden(*violated[0].tolist()).label if len(violated) else size
        hint = f"{shortened(name, 80)}, {f'entity {key}, ' if key > 0 else ''}{size}"
        return Disc(
            key,
            max(key, 0),
            two_lines(name, NAME_SIZE, NAME_WIDTH),
            fitted(caption, CAPTION_SIZE, NAME_WIDTH),
            f"{hint}, with a forbidden pair" if len(violated) else hint,
            {run.mentions[p].id: int(colours[p]) for p in places[self._has_dot[places]].tolist()},
            self._ids(violated[0] if len(violated) else places[1:2] if key > 0 else places),
            len(violated) > 0,
        )

    def _bonds(self, present: Ints, *, moves: bool) -> Iterator[Bond]:
        """Lines for cuts, or else `moves`, and then for forbidden pairs: the heaviest first."""
        run = self._run
        links = np.flatnonzero(run.problem.positive)
        links = links[np.argsort(-run.graph.scores[links], kind="stable")]
        cuts = self._by_entities(run.graph.pairs[links], present)
        violated = self._by_entities(self._violated, present)
        changes = self._moves(present) if moves else {k: self._cut(v) for k, v in cuts.items()}
        changed = {frozenset(ends) for ends in changes}
        for ends in [*changes, *(ends for ends in violated if frozenset(ends) not in changed)]:
            tags = [changes[ends]] if ends in changes else []
            if (pairs := violated.get((min(ends), max(ends)))) is not None:
                tags.append(self._forbidden(*pairs[0].tolist()))
            yield Bond(*ends, tuple(tags))

    def _by_entities(self, pairs: Ints, present: Ints) -> dict[tuple[int, int], Ints]:
        """The `pairs` between each two entities, in their order, and the most numerous first."""
        ends = np.sort(self._after[pairs])
        between = np.isin(ends, present).all(axis=1) & (ends[:, 0] != ends[:, 1])
        return _grouped(ends[between], pairs[between])

    def _moves(self, present: Ints) -> dict[tuple[int, int], Tag]:
        ends = np.column_stack([self._before, self._after])
        moved = np.flatnonzero(np.isin(ends, present).all(axis=1) & (self._before != self._after))
        return {
            pair: Tag(
                "moved",
                f"{len(places):,} moved",
                f"{counted(len(places), 'mention')} moved, first {self._run.quoted(places[0])}",
                self._ids(places[:1]),
            )
            for pair, places in _grouped(ends[moved], moved).items()
        }

    def _cut(self, pairs: Ints) -> Tag:
        run = self._run
        score = run.graph.scores[run.graph.find(pairs[:1])[0]]
        strongest = f"{' and '.join(map(run.quoted, pairs[0].tolist()))}, {score:.2f}"
        if len(pairs) == 1:
            return Tag("cut", f"cut {score:.2f}", f"A cut link: {strongest}", self._ids(pairs[0]))
        hint = f"{len(pairs):,} cut links. The strongest: {strongest}"
        return Tag("cut", f"{len(pairs):,} cut", hint, self._ids(pairs[0]))

    def _forbidden(self, i: int, j: int) -> Tag:
        rule = forbidding(self._run, i, j)[0]
        return Tag(
            "forbidden", forbidden_label(rule), rule.reason(i, j), self._ids(np.array([i, j]))
        )

    def _ids(self, places: Ints) -> tuple[str, ...]:
        return tuple(self._run.mentions[place].id for place in places.tolist())


def _telling(bonds: list[Bond]) -> tuple[Bond, ...]:
    """Each entity's heaviest line, and a few more, as all of a novel's would hide its names."""
    joined: set[int] = set()
    kept, spare = [], _SPARE_BONDS
    for bond in bonds:
        if not joined >= {bond.first, bond.second}:
            kept.append(bond)
        elif spare:
            kept.append(bond)
            spare -= 1
        joined |= {bond.first, bond.second}
    return tuple(kept)


def _grouped(ends: Ints, items: Ints) -> dict[tuple[int, int], Ints]:
    """The `items` that have each row of `ends` (n, 2), the largest group first."""
    rows, groups, sizes = np.unique(ends, axis=0, return_inverse=True, return_counts=True)
    return {
        tuple(rows[at].tolist()): items[groups == at] for at in np.argsort(-sizes, kind="stable")
    }
