"""Arc diagrams of a run: an excerpt before the solver, after it, or in another partition."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from coref_core.data.display import counted, shortened
from coref_core.data.graph import Ints, as_pairs
from coref_core.drawing.arc_layout import NAME_SIZE, WORDS_SIZE
from coref_core.drawing.diagram import Arc, Box, Diagram, Dot, Track
from coref_core.drawing.lettering import fitted
from coref_core.drawing.svg import PILL_SIZE
from coref_core.explain.captions import context_of, sentence_on
from coref_core.explain.excerpt import Excerpt, Pair
from coref_core.explain.naming import entity_name
from coref_core.rules.constraints import AppliedRule
from coref_core.support.lazy import cached_property

Stage = Literal["before", "after", "both"]
STAGES: tuple[Stage, ...] = ("after", "before", "both")
Numbering = Callable[[Ints], Ints]
"""From a partition's labels to the number of each mention's entity, which is 0 if it is alone."""

_ROW_OF_WORDS, _WIDEST_WORDS, NAME_WIDTH, _PILL_WIDTH = 860, 180, 116, 130

# What a rule's forbidden pairs differ in, and what its ties share, where its name does not say it.
_APART = {"clause": "same clause", "noun-phrase": "same phrase", "correction": "your correction"}
_TIED = {"names": "same name", "speakers": "dialogue", "correction": "your correction"}


def forbidden_label(rule: AppliedRule) -> str:
    return f"≠ {fitted(_APART.get(rule.name, rule.name), PILL_SIZE, _PILL_WIDTH)}"


class Figures:
    """Draws an `excerpt` in any partition, with the entities' numbers from `numbering`."""

    def __init__(self, excerpt: Excerpt, numbering: Numbering) -> None:
        self.excerpt, self.run, self.places = excerpt, excerpt.run, excerpt.places
        self.numbers = numbering

    def at(self, stage: Stage) -> Diagram:
        labels = self.run.before if stage == "before" else self.run.after
        former = self.numbers(self.run.before) if stage == "both" else None
        return self._diagram(labels, self.numbers(labels), stage, former)

    def of(self, labels: Ints) -> Diagram:
        """The diagram of another partition than the solver's. It has no sentence."""
        return self._diagram(labels, self.numbers(labels))

    def _diagram(
        self, labels: Ints, numbers: Ints, stage: Stage | None = None, former: Ints | None = None
    ) -> Diagram:
        """With `former` numbers, it shows where each mention has come from."""
        moved = {
            p: int(former[p]) for p in self.places if former is not None and former[p] != numbers[p]
        }
        tracks = {int(numbers[p]): self.track(numbers, int(numbers[p])) for p in self.places}
        for number in set(moved.values()) - set(tracks):
            assert former is not None
            tracks[number] = self.track(numbers if number in numbers else former, number)
        if 0 in tracks and not self._has_moving_singleton(labels):
            del tracks[0]
        arcs = tuple(self.arcs(labels))
        return Diagram(
            tuple(self.box(p, int(numbers[p]), tracks, moved.get(p)) for p in self.places),
            arcs,
            tuple(sorted(tracks.values(), key=lambda track: track.key == 0)),
            tuple(
                Dot(at, int(numbers[place]), moved.get(place))
                for at, place in enumerate(self.places)
                if numbers[place] in tracks
            ),
            sentence_on(self.excerpt, is_solved=stage != "before") if stage else "",
            self._left_out(labels, arcs),
        )

    def _has_moving_singleton(self, labels: Ints) -> bool:
        """Those that are alone get a track only if one of them is not always alone."""
        partitions = (labels, self.run.before, *self.excerpt.partitions)
        alone = np.array([np.bincount(each)[each[self.places]] == 1 for each in partitions])
        return bool((alone.any(axis=0) & ~alone.all(axis=0)).any())

    def track(self, numbers: Ints, number: int) -> Track:
        if not number:
            return Track(0, "alone", 0)
        name = entity_name(self.run, np.flatnonzero(numbers == number).tolist())
        return Track(number, fitted(name, NAME_SIZE, NAME_WIDTH), number)

    def box(
        self, place: int, number: int, tracks: Mapping[int, Track], former: int | None = None
    ) -> Box:
        run, mention = self.run, self.run.mentions[place]
        sentence = run.source.sentence_of(mention.start) + 1
        entity = f"entity {number}, {tracks[number].name}" if number else "alone"
        origin = (
            "" if former is None else f", moved from entity {former}" if former else ", was alone"
        )
        return Box(
            mention.id,
            fitted(
                run.text(place) or "∅",
                WORDS_SIZE,
                min(_WIDEST_WORDS, _ROW_OF_WORDS / len(self.places)),
            ),
            number,
            str(number or ""),
            self._contexts[place],
            f"“{shortened(run.text(place), 120)}” in sentence {sentence}: {entity}{origin}",
            former,
            place in self.excerpt.focus[:2],
        )

    @cached_property
    def _contexts(self) -> dict[int, tuple[str, ...]]:
        return {place: context_of(self.run, place) for place in self.places}

    def arcs(self, labels: Ints) -> Iterator[Arc]:
        """Each pair of the excerpt, with what becomes of it in this partition."""
        run, links = self.run, self.excerpt.links(labels)
        scored, skipped, ties, forbidden = self._pairs
        for (i, j), edge in scored.items():
            score, is_joined = float(run.graph.scores[edge]), labels[i] == labels[j]
            if links[edge] and is_joined and not run.problem.positive[edge]:
                kind, said, told = "link", "new ", "taken, though not one of the model's links"
            elif links[edge] and is_joined:
                kind, said, told = "link", "", "a link"
            elif run.problem.positive[edge]:
                kind, said, told = "cut", "cut ", "a link that is cut"
            else:
                kind, said, told = "rival", "", "no link"
            yield self._arc(i, j, kind, f"{said}{score:.2f}", f"score {score:.2f}, {told}", score)
        for (i, j), count in skipped.items():
            kind, said = ("link", "") if labels[i] == labels[j] else ("cut", ", cut")
            yield self._arc(i, j, kind, f"{count} links{said}", f"a path of {count} links{said}")
        for (i, j), rule in ties.items():
            name = fitted(_TIED.get(rule.name, rule.name), PILL_SIZE, _PILL_WIDTH)
            kind = "tie" if labels[i] == labels[j] else "rival"
            yield self._arc(i, j, kind, f"= {name}", f"tied by {rule.title}")
        for (i, j), rule in forbidden.items():
            kind, told = (
                ("violated", "yet in one entity")
                if labels[i] == labels[j]
                else ("forbidden", "and apart")
            )
            yield self._arc(
                i, j, kind, forbidden_label(rule), f"forbidden, {told}. {rule.reason(i, j)}"
            )

    @cached_property
    def _pairs(
        self,
    ) -> tuple[dict[Pair, int], dict[Pair, int], dict[Pair, AppliedRule], dict[Pair, AppliedRule]]:
        """Scored pairs with their edges, skipped paths and ties, all distinct; forbidden pairs."""
        excerpt, ties = self.excerpt, self.excerpt.ties()
        skipped = {pair: count for pair, count in excerpt.skipped().items() if pair not in ties}
        pairs = [
            pair for pair in excerpt.scored_pairs() if pair not in ties and pair not in skipped
        ]
        edges = self.run.graph.find(as_pairs(pairs)).tolist()
        return dict(zip(pairs, edges, strict=True)), skipped, ties, excerpt.forbidden()

    def _arc(
        self, i: int, j: int, kind: str, label: str, told: str, score: float | None = None
    ) -> Arc:
        hint = f"{self.run.quoted(i)} and {self.run.quoted(j)}: {told}"
        return Arc(self.places.index(i), self.places.index(j), kind, label, hint, score)

    def _left_out(self, labels: Ints, arcs: Sequence[Arc]) -> str:
        graph, places = self.run.graph, self.places
        mentions = int(np.isin(labels, labels[places]).sum()) - len(places)
        edges = np.unique(np.concatenate([graph.edges_at(place) for place in places]))
        pairs = len(edges) - sum(arc.score is not None for arc in arcs)
        parts = [
            f"{counted(mentions, 'more mention')} of these entities" if mentions else "",
            f"{counted(pairs, 'more scored pair')} of these mentions" if pairs else "",
        ]
        return f"Left out: {', and '.join(filter(None, parts))}." if any(parts) else ""
