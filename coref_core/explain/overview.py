"""The whole text as a network of entities, with what the solver cut and what the rules forbid."""

import math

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
        violated = self._violated[together(keys, self._violated)]
        broken, firsts = np.unique(keys[violated[:, 0]], return_index=True)
        plainest = dict(zip(broken.tolist(), violated[firsts], strict=True))
        discs = tuple(self._disc(key, keys, colours, plainest.get(key)) for key in present.tolist())
        bonds, omitted = (
            ((), 0) if stage == "before" else self._bonds(present, moves=stage == "both")
        )
        entities = int((np.bincount(labels) > 1).sum())
        hidden = entities - int((present > 0).sum())
        singletons = int((keys < 0).sum() - (present < 0).sum())
        left_out = [
            counted(hidden, "smaller entity", "smaller entities") if hidden else "",
            counted(singletons, "singleton") if singletons else "",
            counted(omitted, "lesser line") if omitted else "",
        ]
        note = (
            "A dot is a mention" if self._stride == 1 else f"A dot is about {self._stride} mentions"
        )
        note += ", in the colour that it had before the solver." if stage == "both" else "."
        if any(left_out):
            note += f" Left out: {', '.join(filter(None, left_out))}."
        return Network(discs, bonds, self._sentence(stage, entities), note)

    def _sentence(self, stage: Stage, entities: int) -> str:
        run, found = self._run, counted(entities, "entity", "entities")
        if stage == "before":
            broken = len(np.unique(run.before[self._violated[:, 0]]))
            return f"Before the solver: {found}, {broken or 'none'} of them with a forbidden pair."
        cut = int((~together(run.after, run.graph.pairs[run.problem.positive])).sum())
        return f"After the solver, which cut {counted(cut, 'link')}: {found}."

    def _disc(self, key: int, keys: Ints, colours: Ints, violated: Ints | None) -> Disc:
        """`violated` is a forbidden pair inside it. A click opens that, or its first anaphor."""
        run, places = self._run, np.flatnonzero(keys == key)
        name = entity_name(run, places.tolist())
        caption = counted(len(places), "mention") if key > 0 else "alone"
        hint = f"{shortened(name, 80)}, {f'entity {key}, ' if key > 0 else ''}{caption}"
        selects = self._ids(places[:2][-1:])
        if violated is not None:
            tag = self._forbidden(*violated.tolist())
            caption, hint, selects = tag.label, f"{hint}. {tag.hint}", tag.selects
        return Disc(
            key,
            max(key, 0),
            two_lines(name, NAME_SIZE, NAME_WIDTH),
            fitted(caption, CAPTION_SIZE, NAME_WIDTH),
            hint,
            {run.mentions[p].id: int(colours[p]) for p in places[self._has_dot[places]].tolist()},
            selects,
            violated is not None,
        )

    def _bonds(self, present: Ints, *, moves: bool) -> tuple[tuple[Bond, ...], int]:
        """Lines for cuts, or else `moves`, and for forbidden pairs; and how many are left out."""
        run = self._run
        links = np.flatnonzero(run.problem.positive)
        links = links[np.argsort(-run.graph.scores[links], kind="stable")]
        cuts = self._by_entities(run.graph.pairs[links], present)
        violated = self._by_entities(self._violated, present)
        changes = self._moves(present) if moves else {k: self._cut(v) for k, v in cuts.items()}
        changed = {frozenset(ends) for ends in changes}
        every = [*changes, *(ends for ends in violated if frozenset(ends) not in changed)]
        bonds = []
        for ends in _telling(every):
            tags = [changes[ends]] if ends in changes else []
            if (pairs := violated.get((min(ends), max(ends)))) is not None:
                tags.append(self._forbidden(*pairs[0].tolist()))
            bonds.append(Bond(*ends, tuple(tags)))
        return tuple(bonds), len(every) - len(bonds)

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
        rule = self._run.forbidding(i, j)[0]
        return Tag(
            "forbidden", forbidden_label(rule), rule.reason(i, j), self._ids(np.array([i, j]))
        )

    def _ids(self, places: Ints) -> tuple[str, ...]:
        return tuple(self._run.mentions[place].id for place in places.tolist())


def _telling(lines: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Each entity's first line, and a few more, as all of a novel's would hide its names."""
    joined: set[int] = set()
    kept, spare = [], _SPARE_BONDS
    for ends in lines:
        if not joined.issuperset(ends):
            kept.append(ends)
        elif spare:
            kept.append(ends)
            spare -= 1
        joined.update(ends)
    return kept


def _grouped(ends: Ints, items: Ints) -> dict[tuple[int, int], Ints]:
    """The `items` that have each row of `ends` (n, 2), the largest group first."""
    rows, groups, sizes = np.unique(ends, axis=0, return_inverse=True, return_counts=True)
    parts = np.split(items[np.argsort(groups, kind="stable")], np.cumsum(sizes))
    return {tuple(rows[at].tolist()): parts[at] for at in np.argsort(-sizes, kind="stable")}
