"""The first stage of our own pipeline that made each error unavoidable."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from coref_core.data.graph import Flags, Ints, as_pairs, components, together
from coref_core.diagnosis.case import Case
from coref_core.diagnosis.kinds import Error
from coref_core.pipeline.run import Run
from coref_core.support.lazy import cached_property

MENTIONS, SCORES, PRUNING, RULES, SOLVER = "mentions", "scores", "pruning", "rules", "solver"
STAGES = {
    MENTIONS: "mention not found, or wrongly found",
    SCORES: "pair scored wrongly",
    PRUNING: "right link pruned before solving",
    RULES: "rule wrong about a link",
    SOLVER: "solver chose another partition",
}


def blame(run: Run, case: Case, errors: Sequence[Error]) -> list[str]:
    """A stage for each error. The case's response must be the run's own document."""
    return list(map(_Tracer(run, case).stage_of, errors))


class _Tracer:
    """One run beside its key, from which each error is traced back to a stage."""

    def __init__(self, run: Run, case: Case) -> None:
        self.run, self.case, self.problem = run, case, run.problem
        # A mention that was found but linked to nothing is not in a response without singletons.
        self.hides_singletons = run.scored.drops_singletons or case.pairing.drops_singletons
        found = {mention.spans: place for place, mention in enumerate(run.mentions)}
        key, response = case.pairing.key, case.pairing.response
        self.vertex = {n: found[m.spans] for n, m in enumerate(key.mentions) if m.spans in found}
        for number, mention in zip(case.pairing.numbers, response.mentions, strict=True):
            self.vertex[case.corrected.get(number, number)] = run.places[mention.id]
        self.gold = -1 - np.arange(len(run.mentions))
        for number, vertex in self.vertex.items():
            if number >= 0:
                self.gold[vertex] = key.entity_of[number]

    def stage_of(self, error: Error) -> str:
        kind, numbers, anchor = error
        vertices = [self.vertex[number] for number in numbers if number in self.vertex]
        if kind == "conflated" and anchor is not None:
            return self._why_joined(vertices, self.vertex[anchor])
        if kind == "divided" and anchor is not None:
            return self._why_parted(vertices, self.vertex[anchor])
        if kind == "span" or not self.hides_singletons or len(vertices) < len(numbers):
            return MENTIONS
        if kind.startswith("extra"):
            linked = self.problem.positive & np.isin(self.run.graph.pairs, vertices).any(axis=1)
            if not linked.any():
                return RULES if np.isin(self._ties, vertices).any() else SOLVER
            return SCORES if (linked & self.run.plain.positive).any() else RULES
        if anchor is not None:
            return self._why_parted(vertices, self.vertex[anchor])
        return self._why_parted(vertices[:1], vertices[-1]) if len(vertices) > 1 else MENTIONS

    def _why_parted(self, piece: list[int], anchor: int) -> str:
        """The first stage after which no path of true pairs leads from the piece to the rest."""
        rest = np.flatnonzero(
            (self.run.after == self.run.after[anchor]) & (self.gold == self.gold[anchor])
        )
        for stage, labels in self._true_paths:
            if not np.isin(labels[piece], labels[rest]).any():
                return stage
        return RULES if self._obeys_rules and self._is_kept_from(piece, rest) else SOLVER

    def _is_kept_from(self, piece: list[int], rest: Ints) -> bool:
        """Whether a rule forbids the piece to join the rest, or wrongly ties it to another."""
        wrong = self._ties[~together(self.gold, self._ties)]
        return self._is_forbidden(piece, rest) or bool(np.isin(wrong, piece).any())

    def _why_joined(self, piece: list[int], anchor: int) -> str:
        entity = np.flatnonzero(
            (self.run.after == self.run.after[anchor]) & (self.gold == self.gold[anchor])
        )
        if not self._is_forbidden(piece, entity):
            for stage, labels in self._kept_paths:
                if np.isin(labels[piece], labels[entity]).any():
                    return stage
        return SOLVER

    def _is_forbidden(self, piece: list[int], rest: Ints) -> bool:
        return bool(self.problem.forbids(as_pairs(list(product(piece, rest.tolist())))).any())

    @cached_property
    def _obeys_rules(self) -> bool:
        return not len(self.problem.broken_in(self.run.after))

    @cached_property
    def _ties(self) -> Ints:
        return self.run.ties.pairs if self.run.solver.obeys_rules else as_pairs()

    def _joined_by(self, edges: Flags, *, wrong_ties: bool = False) -> Ints:
        ties = self._ties[together(self.gold, self._ties) | wrong_ties]
        return components(self.problem.size, np.vstack([self.run.graph.pairs[edges], ties]))

    @cached_property
    def _true_paths(self) -> list[tuple[str, Ints]]:
        problem, pairs = self.problem, self.run.graph.pairs
        true = together(self.gold, pairs)
        opposed = problem.forbids(pairs) & self._obeys_rules
        plain = self.run.plain
        return [
            (PRUNING, self._joined_by(true)),
            (SCORES, self._joined_by(true & ((plain.weights > 0) | (problem.weights > 0)))),
            (PRUNING, self._joined_by(true & (plain.positive | problem.positive))),
            (RULES, self._joined_by(true & problem.positive & ~opposed)),
        ]

    @cached_property
    def _kept_paths(self) -> list[tuple[str, Ints]]:
        """Wrong links join two entities directly, only through a phrase that is no mention, or
        only because of a soft rule or a wrong tie.
        """
        pairs = self.run.graph.pairs
        kept = self.problem.positive & together(self.run.after, pairs)
        real = (self.gold[pairs] >= 0).all(axis=1)
        scored = kept & self.run.plain.positive
        return [
            (SCORES, self._joined_by(scored & real)),
            (SCORES if self.hides_singletons else MENTIONS, self._joined_by(scored)),
            (RULES, self._joined_by(kept, wrong_ties=True)),
        ]
