"""The few mentions and pairs that matter to a decision."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise, product

import numpy as np

from coref_core.data.graph import Flags, Ints, as_pairs, together
from coref_core.explain.counting import counting_of
from coref_core.explain.paths import Paths
from coref_core.pipeline.run import Run
from coref_core.rules.constraints import AppliedCorrection, AppliedRule
from coref_core.solvers.antecedents import AntecedentObjective

Pair = tuple[int, int]

MOST_MENTIONS, _ENOUGH = 8, 6
_RIVALS, _LEAST_RIVAL, _MOST_SCORED, _MOST_FORBIDDEN = 2, 0.2, 10, 3
_SHORT_PATH, _NEAR, _FURTHEST_UP = 5, 25, 50


def links_in(run: Run, labels: Ints) -> Flags:
    """Which edges are the model's links, or hold a mention that keeps none. Shape (edges,)."""
    graph, links = run.graph, run.problem.positive
    taken = np.zeros(len(links), dtype=bool)
    if labels is run.after:
        taken = counting_of(run).holding()
    elif labels is not run.before and isinstance(run.objective, AntecedentObjective):
        taken[run.objective.chosen(labels)] = True
    keeps_a_link = np.zeros(graph.size, dtype=bool)
    keeps_a_link[graph.anaphors[links & together(labels, graph.pairs)]] = True
    return links | (taken & ~keeps_a_link[graph.anaphors])


class Excerpt:
    """The mentions around a `focus` of one or more, and the pairs among them that are drawn.

    `partitions` are those that it must explain: the outcome, and then its alternatives. In order,
    there is room for the focus, the links that are cut on the path between its first two, what
    those mentions take instead, a short path whole, ties and rivals. `places` overrides that.
    """

    def __init__(
        self, run: Run, focus: Sequence[int], partitions: Sequence[Ints], places: Sequence[int] = ()
    ) -> None:
        self.run, self.focus, self.partitions = run, list(focus), partitions
        self._outcome = partitions[0]
        # What holds each partition's entities. An alternative may also join pairs with no link.
        apart = ~together(self._outcome, run.graph.pairs)
        self._known = [(labels, links_in(run, labels)) for labels in partitions]
        self._links = [self.links(self._outcome)]
        for labels in partitions[1:]:
            self._links.append(self.links(labels) | (apart & together(labels, run.graph.pairs)))
        self.path = self._path()
        self.cuts = self._decisive_cuts()
        # The mentions whose choice of an antecedent is in question, the most decisive first.
        losers = sorted(map(max, self.cuts), key=lambda place: place not in focus)
        self._deciding = list(dict.fromkeys([*losers, *sorted(focus[:2])[::-1], *focus[2:]]))
        self._obstacle = self._nearest_forbidden()
        self.places = sorted(places or self._chosen())

    def links(self, labels: Ints) -> Flags:
        """As `links_in`, which takes a while in a novel."""
        if labels is self.run.before:
            return self.run.problem.positive
        known = next((links for others, links in self._known if others is labels), None)
        return links_in(self.run, labels) if known is None else known

    def _path(self) -> list[int]:
        """The mentions through which links join the first two, before the solver or else after."""
        run = self.run
        if len(self.focus) < 2:
            return []
        first, second = sorted(self.focus[:2])
        if run.scored.are_linked(run.problem, as_pairs([first, second]))[0]:
            return [first, second]
        if run.before[first] == run.before[second]:
            paths = Paths(run.problem, run.problem.positive)
        elif self._outcome[first] == self._outcome[second]:
            kept = self._links[0] & together(self._outcome, run.graph.pairs)
            paths = Paths(run.problem, kept, run.problem.must_link)
        else:
            return []
        return [first, *(step.end for step in paths.strongest(first, second))]

    def _decisive_cuts(self) -> list[Pair]:
        """The cut links on the path, or else the first on the way up from the last in focus."""
        chain = self.path
        if not chain and self.focus:
            chain = [max(self.focus)]
            while len(chain) < _FURTHEST_UP and (
                up := self._best(chain[-1], self.run.problem.positive)
            ):
                chain += up
        cuts = [(i, j) for i, j in pairwise(chain) if self._outcome[i] != self._outcome[j]]
        return cuts[: 2 if self.path else 1]

    def _nearest_forbidden(self) -> list[int]:
        """The forbidden pair, if any, that parts the ends of a cut or the two in focus."""
        problem, pair = self.run.problem, self.focus[:2]
        if len(pair) == 2 and problem.forbids(as_pairs(pair))[0]:
            return pair
        for first, second in [*self.cuts, *pairwise(pair)]:
            if self._outcome[first] != self._outcome[second]:
                pairs = as_pairs(list(product(self._near(first), self._near(second))))
                pairs = pairs[problem.forbids(pairs)]
                if len(pairs):
                    new = (~np.isin(pairs, [first, second, *self.focus])).sum(axis=1)
                    distances = np.abs(pairs - max(first, second)).sum(axis=1)
                    return list(pairs[np.lexsort((distances, new))[0]].tolist())
        return []

    def _near(self, place: int) -> list[int]:
        """The nearest mentions of its entity, itself first."""
        members = np.flatnonzero(self._outcome == self._outcome[place])
        return list(members[np.argsort(np.abs(members - place), kind="stable")[:_NEAR]].tolist())

    def _best(self, place: int, links: Flags, labels: Ints | None = None) -> list[int]:
        """The other end of a mention's best link, if it has one: with `labels`, in its entity."""
        edges = self.run.graph.candidates_of(place)
        edges = edges[links[edges]]
        if labels is not None:
            edges = edges[together(labels, self.run.graph.pairs[edges])]
        return self.run.graph.other_ends(place, edges[:1])

    def _rivals(self) -> list[Pair]:
        """The first deciding mention, paired with its best candidate in each entity."""
        graph, place = self.run.graph, self._deciding[0]
        edges = graph.candidates_of(place)
        is_shown = graph.scores[edges] >= _LEAST_RIVAL
        is_shown[:1] |= self.focus == [place]  # However weak, it tells why a mention has no link.
        others = graph.other_ends(place, edges[is_shown])
        _, firsts = np.unique(self._outcome[others], return_index=True)
        return [(others[at], place) for at in sorted(firsts)[: _RIVALS + 1]]

    def _ties(self) -> list[Pair]:
        """The must-links on the path, and the closest one of each deciding mention."""
        pairs = as_pairs(self.run.problem.must_link)
        steps = as_pairs([*pairwise(self.path), *pairwise(self.focus[:2])])
        codes = np.array([self.run.graph.size, 1])
        ties = [(i, j) for i, j in steps[np.isin(steps @ codes, pairs @ codes)].tolist()]
        for place in self._deciding:
            at_place = pairs[(pairs == place).any(axis=1)].tolist()
            ties += sorted(map(tuple, at_place), key=lambda pair: pair[1] - pair[0])[:1]
        return ties

    def _chosen(self) -> set[int]:
        chosen: set[int] = set()
        for group in self._by_importance():
            if len(chosen.union(group)) <= MOST_MENTIONS:
                chosen.update(group)
        for group in self._surroundings():
            if len(chosen) < _ENOUGH and len(chosen.union(group)) <= MOST_MENTIONS:
                chosen.update(group)
        return chosen

    def _by_importance(self) -> Iterator[Iterable[int]]:
        """Groups of mentions, each of which is shown whole or not at all."""
        yield from ([place] for place in self.focus[:2])
        yield from self.cuts
        yield self._obstacle
        for place in self._deciding:
            yield self._best(place, self._links[0], self._outcome)
        yield from ([place] for place in self.focus[2:])
        if len(self.path) <= _SHORT_PATH:
            yield self.path
        yield from self._alternatives()
        yield from self._ties()
        yield from ([other] for other, _ in self._rivals())

    def _surroundings(self) -> Iterator[Iterable[int]]:
        """The whole entities in focus, or else the first mentions that follow the deciding ones."""
        run, graph = self.run, self.run.graph
        involved = np.isin(self._outcome, self._outcome[self.focus])
        yield np.flatnonzero(involved | np.isin(run.before, run.before[self.focus])).tolist()
        for place in self._deciding:
            edges = graph.edges_at(place)
            followers = edges[self._links[0][edges] & (graph.anaphors[edges] != place)]
            yield from ([other] for other in sorted(graph.other_ends(place, followers))[:2])

    def _alternatives(self) -> Iterator[Iterable[int]]:
        """For each other partition, a mention that takes another link there, and its end."""
        pairs, anaphors = self.run.graph.pairs, self.run.graph.anaphors
        kept = self._links[0] & together(self._outcome, pairs)
        for labels, links in zip(self.partitions[1:], self._links[1:], strict=True):
            changed = anaphors[kept != (links & together(labels, pairs))]
            changed = changed[np.isin(changed, self.path)] if self.path else changed
            if len(changed):
                place = int(changed[np.argmin(np.abs(changed - max(self.focus)))])
                yield [place]
                yield self._best(place, links, labels)

    def scored_pairs(self) -> list[Pair]:
        """The pairs to draw above the mentions, the most telling first."""
        graph, shown = self.run.graph, set(self.places)
        wanted = [*pairwise(self.focus[:2]), *pairwise(self.path), *self.cuts]
        for links, labels in (
            (self._links[0], self._outcome),
            (self.run.problem.positive, self.run.before),
            *zip(self._links[1:], self.partitions[1:], strict=True),
        ):
            for place in self.places:
                edges = graph.candidates_of(place)
                edges = edges[links[edges] & together(labels, graph.pairs[edges])]
                wanted += [(o, place) for o in graph.other_ends(place, edges) if o in shown][:1]
        among = as_pairs(list(combinations(self.places, 2)))
        # Where there is no outcome yet, as in an exercise, any link may be the one to cut.
        at_stake = ~together(self._outcome, among) | (self._outcome is self.run.before)
        cut = self.run.scored.are_linked(self.run.problem, among) & at_stake
        wanted += [*self._rivals(), *map(tuple, among[cut].tolist())]
        pairs = as_pairs([pair for pair in wanted if shown.issuperset(pair)])
        pairs = pairs[graph.find(pairs) >= 0]
        return list(dict.fromkeys(map(tuple, pairs.tolist())))[:_MOST_SCORED]

    def skipped(self) -> dict[Pair, int]:
        """The stretches of the path whose mentions are left out, with the number of their links."""
        steps = [step for step, place in enumerate(self.path) if place in self.places]
        return {
            (min(self.path[a], self.path[b]), max(self.path[a], self.path[b])): b - a
            for a, b in pairwise(steps)
            if b - a > 1
        }

    def ties(self) -> dict[Pair, AppliedRule]:
        """The must-links to draw, with what demands each."""
        rules = {
            pair: self.run.tying(*pair) for pair in self._ties() if set(pair) <= {*self.places}
        }
        return {pair: rule for pair, rule in rules.items() if rule}

    def forbidden(self) -> dict[Pair, AppliedRule]:
        """The forbidden pairs that bear on the links: one for each rule and two entities."""
        run, scored = self.run, set(self.scored_pairs())
        pairs = as_pairs(list(combinations(self.places, 2)))
        candidates = [(i, j) for i, j in pairs[run.problem.forbids(pairs)].tolist()]
        first = {tuple(sorted(self.focus[:2])), tuple(sorted(self._obstacle))}
        candidates.sort(key=lambda pair: (pair not in first, pair not in scored, pair[1] - pair[0]))
        found: dict[Pair, AppliedRule] = {}
        told = set()
        for i, j in candidates:
            rule = next((rule for rule in run.binding if rule.forbids(i, j)), None)
            matters = (i, j) in first | scored or run.before[i] == run.before[j]
            if rule and (matters or isinstance(rule, AppliedCorrection)):
                story = rule.name, frozenset(self._outcome[[i, j]].tolist())
                if story not in told:
                    told.add(story)
                    found[i, j] = rule
            if len(found) == _MOST_FORBIDDEN:
                break
        return found
