"""The consistent partition that goes against the fewest votes, and the questions that it leaves.

Each annotator who marked two mentions has a vote on that pair. Mentions that every annotator
treated alike are one *block*, which some optimum never divides, so the ILP sees only blocks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coref_core.agreement.votes import ABSENT, Vote, Votes, regions, tally
from coref_core.data.graph import Graph, Ints, as_pairs, components, together
from coref_core.solvers import multicut
from coref_core.solvers.problem import NOMINAL, Problem
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property
from coref_core.support.records import frozen

SPAN, LINK, ATTRIBUTE, ARC = KINDS = "span", "link", "attribute", "arc"
"""What is asked of a mention: its span, its entity, an attribute, or its links of one kind."""
Place = tuple[bool, int, int, str]


class Decision(NamedTuple):
    """The adjudicator's answer about one item. The fields' names are part of the stored format.

    A span decision names the `annotator` to follow. A link decision names items. The others
    have the `name` of an attribute, with its `value`, or of a kind of link, with whom to follow.
    """

    kind: str
    item: int
    annotator: int | None = None
    together: Sequence[int] = ()
    apart: Sequence[int] = ()
    name: str = ""
    value: str = ""

    @property
    def is_detail(self) -> bool:
        return self.kind in (ATTRIBUTE, ARC)

    @property
    def place(self) -> Place:
        """The order of asking. Attributes and links come last, as they depend on the entities."""
        return self.is_detail, self.item, KINDS.index(self.kind), self.name

    @classmethod
    def from_data(cls, data: Any) -> "Decision":
        return cls(**frozen(data))


class Option(NamedTuple):
    """One way to settle a question, with the annotators who chose it.

    `vote` is the span that it would mark; `members` are the items that it would join, or
    link to with these `labels`.
    """

    decision: Decision
    annotators: list[int]
    vote: Vote | None = None
    members: Sequence[int] = ()
    labels: Sequence[str] = ()


class Question(NamedTuple):
    """A disagreement about an item that is still open.

    The first option is the proposal's. `followers` are the items that go with `item`.
    An attribute may be `of_entity`.
    """

    kind: str
    item: int
    options: list[Option]
    followers: Sequence[int] = ()
    of_entity: bool = False

    @property
    def name(self) -> str:
        """The name of the attribute or the kind of link in question."""
        return self.options[0].decision.name

    @property
    def place(self) -> Place:
        return self.options[0].decision.place


def _positions(vote: Vote) -> set[int]:
    return {position for span in vote.spans for position in range(*span)}


@dataclass(frozen=True, eq=False)
class Proposal:
    """The annotation that best fits the votes and the decisions so far.

    `answered` are the questions, as kind and item, that were settled outside the decisions.
    """

    votes: Votes
    decisions: Sequence[Decision] = ()
    answered: frozenset[tuple[str, int]] = frozenset()
    seconds: float = 10.0

    @cached_property
    def marked(self) -> dict[int, Vote]:
        """The items that are mentions, each with its span."""
        votes = self.votes
        chosen = dict(enumerate(votes.favourites))
        for decision in self.decisions:
            if decision.kind == SPAN and decision.annotator is not None:
                chosen[decision.item] = votes.items[decision.item][decision.annotator]
        return {item: vote for item, vote in chosen.items() if vote}

    @cached_property
    def _blocks(self) -> tuple[Ints, Ints, Ints]:
        """Each item's block, and each block's entity for each annotator and count of mentions."""
        rows, block_of = np.unique(self.votes.entities, axis=0, return_inverse=True)
        sizes = np.bincount(block_of[list(self.marked)], minlength=len(rows))
        return block_of, rows, sizes

    @cached_property
    def _pairs(self) -> Ints:
        """All pairs of blocks that some chain of votes could join."""
        _, rows, sizes = self._blocks
        labels = regions(np.where(sizes[:, None] > 0, rows, ABSENT), self._decided[0])
        order = np.arange(len(rows), dtype=np.int32)
        membership = csr_array((np.ones(len(rows)), (order, labels.astype(np.int32))))
        pairs = np.column_stack((membership @ membership.T).nonzero()).astype(np.int64)
        return np.unique(
            pairs[(pairs[:, 0] < pairs[:, 1]) & (sizes[pairs] > 0).all(axis=1)], axis=0
        )

    @cached_property
    def _decided(self) -> tuple[Ints, Ints]:
        must, cannot = (
            as_pairs([(d.item, other) for d in self.decisions for other in getattr(d, side)])
            for side in ("together", "apart")
        )
        return as_pairs(self._blocks[0][must]), as_pairs(self._blocks[0][cannot])

    @cached_property
    def _problem(self) -> Problem:
        _, rows, sizes = self._blocks
        pairs = self._pairs
        for_, against = tally(rows, pairs)
        gains = ((for_ - against) * sizes[pairs].prod(axis=1)).astype(float)
        # Together, these nudges towards the earliest voter weigh less than one vote.
        first, second = rows[pairs[:, 0]], rows[pairs[:, 1]]
        leanings = np.where(first == second, 1, -1) * ((first != ABSENT) & (second != ABSENT))
        earliest = leanings[np.arange(len(pairs)), (leanings != 0).argmax(axis=1)]
        gains += earliest / (len(pairs) + 1)
        return Problem(
            graph=Graph(len(rows), pairs, for_ / np.maximum(for_ + against, 1)),
            weights=gains,
            positive=gains > 0,
            kinds=np.full(len(rows), NOMINAL),
            must_link=self._decided[0],
            cannot_link=np.vstack([self._decided[1], pairs[against == rows.shape[1]]]),
        )

    @cached_property
    def _solved(self) -> tuple[Ints, bool]:
        if not self.votes.items:
            return np.zeros(0, dtype=np.int64), True
        problem, job = self._problem, Job().within(self.seconds)
        counted = problem.weights != 0
        found = multicut.solve(problem, problem.graph.pairs[counted], problem.weights[counted], job)
        return found.labels, found.status == "optimal"

    @property
    def optimal(self) -> bool:
        return self._solved[1]

    @cached_property
    def labels(self) -> dict[int, int]:
        """An entity for each item that is marked."""
        found = self._solved[0][self._blocks[0]].tolist()
        return {item: found[item] for item in self.marked}

    @cached_property
    def questions(self) -> list[Question]:
        """What is still open, in reading order. A mention's span comes before its entity."""
        if not self.votes.items:
            return []
        found = [*self._span_questions(), *self._link_questions()]
        return sorted(found, key=lambda question: question.place)

    @cached_property
    def clear_majorities(self) -> list[Option]:
        """The answers to open questions about spans that more than half of the annotators give."""
        firsts = (question.options[0] for question in self.questions if question.kind == SPAN)
        return [o for o in firsts if 2 * len(o.annotators) > len(self.votes.annotators)]

    def crossed_by(self, item: int, vote: Vote | None) -> list[Vote]:
        """The accepted spans that a version of an item would cross: overlap without nesting."""
        if vote is None:
            return []
        covered, (start, end) = _positions(vote), (vote.spans[0][0], vote.spans[-1][1])
        unsettled = {question.item for question in self.questions if question.kind == SPAN}
        near = (
            other
            for number, other in self.marked.items()
            if other.spans[0][0] < end and start < other.spans[-1][1]
            if number != item and number not in unsettled
        )
        return [
            other
            for other in near
            if covered & (theirs := _positions(other)) and covered - theirs and theirs - covered
        ]

    def _span_questions(self) -> Iterable[Question]:
        settled = {decision.item for decision in self.decisions if decision.kind == SPAN}
        for item in self.votes.differing:
            if item in settled or (SPAN, item) in self.answered:
                continue
            if len(choices := self.votes.span_choices(item)) > 1:
                options = [
                    Option(Decision(SPAN, item, voters[0]), voters, vote)
                    for vote, voters in choices
                ]
                yield Question(SPAN, item, options)

    def _link_questions(self) -> Iterable[Question]:
        """Questions on the pairs where the proposal overrules a vote and no constraint decides."""
        problem, labels, pairs = self._problem, self._solved[0], self._pairs
        groups = components(problem.size, problem.must_link)
        items: dict[int, list[int]] = {}
        for item in self.marked:
            items.setdefault(int(groups[self._blocks[0][item]]), []).append(item)
        for_, against = tally(self._blocks[1], pairs)
        joined, code = together(labels, pairs), np.array([problem.size, 1])
        parted = np.isin(np.sort(groups[pairs]) @ code, np.sort(groups[problem.cannot_link]) @ code)
        undecided = ~together(groups, pairs) & ~parted & (joined | (for_ > 0))
        partners: dict[int, set[int]] = {}
        contested = set()
        for ends, overruled in zip(
            groups[pairs[undecided]].tolist(),
            (np.where(joined, against, for_)[undecided] > 0).tolist(),
            strict=True,
        ):
            earlier, later = sorted(ends, key=lambda group: items[group][0])
            partners.setdefault(later, set()).add(earlier)
            if overruled:
                contested.add(later)
        for group in contested:
            if not (asked := [i for i in items[group] if (LINK, i) not in self.answered]):
                continue
            question = self._link_question(
                asked, [items[partner] for partner in sorted(partners[group])]
            )

            # If all would choose the proposal's entity, they differ only on an earlier mention.
            if any(option.annotators for option in question.options[1:]):
                yield question

    def _link_question(self, sources: list[int], partners: list[list[int]]) -> Question:
        """Which of the `partners`' entities the items `own` join, or none."""
        item, entities = sources[0], self.votes.entities
        by_entity: dict[int, list[list[int]]] = {}
        for group in partners:
            by_entity.setdefault(self.labels[group[0]], []).append(group)
        options = {}
        for entity, groups in by_entity.items():
            members = sorted(member for group in groups for member in group)
            joining = [
                annotator
                for annotator in range(entities.shape[1])
                if set(entities[sources, annotator]) & set(entities[members, annotator]) - {ABSENT}
            ]
            firsts = [group[0] for group in groups]
            others = [group[0] for group in partners if group[0] not in firsts]
            options[entity] = Option(
                Decision(LINK, item, None, firsts, others), joining, None, members
            )
        voted = {annotator for option in options.values() for annotator in option.annotators}
        rest = [a for a in np.flatnonzero(entities[item] != ABSENT).tolist() if a not in voted]
        alone = Option(Decision(LINK, item, apart=[group[0] for group in partners]), rest)
        proposed = options.pop(self.labels[item], alone)
        others_ = sorted(options.values(), key=lambda option: -len(option.annotators))
        return Question(
            LINK,
            item,
            [proposed, *others_, *([alone] if proposed is not alone else [])],
            sources[1:],
        )
