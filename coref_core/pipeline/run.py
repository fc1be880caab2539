"""One solution of a prepared document, with everything that went into it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coref_core.data.corrections import Corrections
from coref_core.data.display import shortened
from coref_core.data.document import Document, Mention, Partition
from coref_core.data.graph import Floats, Graph, Ints, as_pairs, canonical, together
from coref_core.language.phrases import head_of
from coref_core.language.text import Text
from coref_core.pipeline.correcting import Corrected
from coref_core.pipeline.prepared import Prepared
from coref_core.pipeline.settings import Settings
from coref_core.rules.constraints import AppliedRule, Constrained
from coref_core.scorers.protocol import Scored
from coref_core.solvers.problem import Objective, Problem, Solution, Solver
from coref_core.support.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Run:
    """What `solve` was given and what it found. Explanations and pages read it.

    `plain` is the problem before any rule or constraint, and `problem` what the solver got.
    Mentions are known by their places in `mentions`, and partitions by a label for each.
    """

    prepared: Prepared
    corrections: Corrections
    corrected: Corrected
    plain: Problem
    constrained: Constrained
    problem: Problem
    solution: Solution
    analysed: Text

    @property
    def source(self) -> Document:
        return self.prepared.source

    @property
    def scored(self) -> Scored:
        return self.prepared.scored

    @property
    def settings(self) -> Settings:
        return self.prepared.settings

    @property
    def options(self) -> Mapping[str, Any]:
        return self.prepared.options

    @property
    def solver(self) -> Solver:
        return self.prepared.solver

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.scored.mentions

    @property
    def places(self) -> dict[str, int]:
        return self.scored.places

    @property
    def graph(self) -> Graph:
        return self.problem.graph

    @property
    def rules(self) -> tuple[AppliedRule, ...]:
        """The corrections and the rules that are on, with all that they found."""
        return self.corrected.rules

    @property
    def binding(self) -> tuple[AppliedRule, ...]:
        """The corrections and the hard rules, less what had to give way to a must-link."""
        return self.constrained.binding

    @property
    def seconds(self) -> Mapping[str, float]:
        """The time that each stage took, unless it came from the cache."""
        return self.analysed.seconds

    @property
    def warnings(self) -> tuple[str, ...]:
        warnings = dict.fromkeys(self.analysed.warnings)
        return tuple(f"{self.source.id}: {warning}" for warning in warnings)

    @cached_property
    def ties(self) -> Graph:
        """The rules' ties that became must-links. Each has a score of 1."""
        ties = self.constrained.ties
        return Graph.of_certain(self.graph.size, ties[together(self.problem.required(), ties)])

    def forbidding(self, i: int, j: int) -> list[AppliedRule]:
        """The corrections and hard rules that forbid the pair and have not given way."""
        return [rule for rule in self.binding if rule.forbids(i, j)]

    def tying(self, i: int, j: int) -> AppliedRule | None:
        """The correction or hard rule that ties two mentions, even if the tie had to give way."""
        return next((rule for rule in self.binding if rule.tie_between(i, j)), None)

    @cached_property
    def objective(self) -> Objective:
        """What the solver maximised. It is empty for a baseline or a plug-in."""
        if self.solver.objective is None:
            return Objective(as_pairs(), np.zeros(0))
        return self.solver.objective(self.problem, self.options)

    def gains_of(self, pairs: Ints) -> Floats:
        """What the objective counts for each of `pairs` (n, 2)."""
        return np.append(self.objective.gains, 0)[self._gains.find(pairs)]

    @cached_property
    def _gains(self) -> Graph:
        return Graph(self.graph.size, self.objective.pairs, self.objective.gains)

    @cached_property
    def before(self) -> Ints:
        """The labels that following every link gives."""
        return self.problem.closure()

    @cached_property
    def after(self) -> Ints:
        """The solver's labels, numbered in order of appearance."""
        return canonical(self.solution.labels)

    def text(self, place: int) -> str:
        return self.source.text_of(self.mentions[place])

    def quoted(self, place: int) -> str:
        return f"“{shortened(self.text(place))}”"

    def partition(self, labels: Ints) -> Partition:
        """The entities of every mention, singletons included."""
        return Partition.from_labels(self.mentions, labels.tolist())

    def with_singletons(self, kept: bool) -> "Run":
        """The same run, whose documents keep or drop the mentions that stay alone."""
        scored = replace(self.scored, drops_singletons=not kept)
        return replace(self, prepared=replace(self.prepared, scored=scored))

    def document(self, labels: Ints | None = None) -> Document:
        """The input with the entities of `labels`, by default the solver's.

        It keeps the must-links and cannot-links that were obeyed, and the names of known entities.
        """
        labels = self.after if labels is None else labels
        names = self._names(labels)
        least = 2 if self.scored.drops_singletons else 1
        is_kept = (np.bincount(labels)[labels] >= least) | np.isin(labels, list(names))
        is_kept[list(self.scored.kept_alone)] = True
        mentions = [
            _named(self._with_files_heads[place], names.get(labels[place]))
            for place in np.flatnonzero(is_kept).tolist()
        ]
        partition = self.scored.named(Partition.from_labels(mentions, labels[is_kept].tolist()))
        pairs = self.corrections.pairs
        source = replace(
            self.source,
            must_link=tuple(pair[:2] for pair in pairs if pair.together),
            cannot_link=tuple(pair[:2] for pair in pairs if not pair.together),
        )
        document = source.with_mentions(mentions, partition)
        if source.candidates and source.candidates == self.mentions:
            # Under other rules, a candidate that was dropped here may be chosen.
            fields = "candidates", "scores", "must_link", "cannot_link"
            document = replace(document, **{name: getattr(source, name) for name in fields})
        return document

    def _names(self, labels: Ints) -> dict[int, str]:
        """The names that the corrections give, by label."""
        return {
            int(labels[self.places[id]]): entity.name
            for entity in self.corrections.entities
            for id in entity.mentions
            if entity.name and id in self.places
        }

    @cached_property
    def _with_files_heads(self) -> tuple[Mention, ...]:
        """A detected mention has spaCy's head, where scorers expect that of the file's tree."""
        given = set(self.source.mentions)
        if given.issuperset(self.mentions) or not (parse := self.prepared.text.own_parse):
            return self.mentions
        return tuple(
            m if m.head is None or m in given else replace(m, head=head_of(parse, m.positions))
            for m in self.mentions
        )


def _named(mention: Mention, name: str | None) -> Mention:
    if name is None:
        return mention
    return replace(
        mention, attributes=tuple((dict(mention.attributes) | {"entity_name": name}).items())
    )
