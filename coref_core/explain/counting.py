"""What a solver counted, in words. That depends on the kind of its objective."""

from dataclasses import dataclass

import numpy as np

from coref_core.data.display import signed
from coref_core.data.graph import Flags, Ints, as_pairs
from coref_core.explain.sentences import Sentence
from coref_core.pipeline.run import Run
from coref_core.solvers.antecedents import AntecedentObjective

_NEGLIGIBLE = 1e-5


def counting_of(run: Run) -> "Summing":
    return Choosing(run) if isinstance(run.objective, AntecedentObjective) else Summing(run)


def between(run: Run, i: int, j: int, pairs: Ints) -> Flags:
    """Which pairs have one end in the entity of `i` and the other in that of `j`."""
    (first, second), a, b = run.after[pairs].T, run.after[i], run.after[j]
    found: Flags = ((first == a) & (second == b)) | ((first == b) & (second == a))
    return found


@dataclass(frozen=True)
class Summing:
    """The words for a solver that adds up all the pairs inside entities."""

    run: Run

    COUNTED = "The pairs inside entities"
    CONDITION = "if the pair shares an entity"

    def holding(self) -> Flags:
        """The edges that pull their entities together, in the eyes of the solver."""
        run = self.run
        if run.solver.follows:
            return run.solver.follows(run.problem)
        pulling = run.objective.pulling(run.after)
        pulling = run.graph.find(pulling[~run.problem.forbids(pulling)])
        edges = np.zeros(len(run.graph.pairs), dtype=bool)
        edges[[*pulling[pulling >= 0], *run.solution.second_choices]] = True
        return edges

    def open_to(self, place: int) -> Ints:
        """The edges by which the solver could have placed a mention."""
        graph = self.run.graph
        return graph.candidates_of(place) if self.run.solver.follows else graph.edges_at(place)

    def count(self, i: int, j: int, gain: float) -> str:
        """What follows the solver's name in a sentence on a pair that counts."""
        return f"counts {signed(gain)} for having the two in one entity."

    def second_choice(self, anaphor: int, antecedent: int, edge: int) -> Sentence:
        return [
            "Every link from ",
            anaphor,
            " to an antecedent was cut, so it took ",
            antecedent,
            ": the best that it could join without breaking a constraint or lowering the "
            "objective, with a score of over half the threshold.",
        ]

    def balance(self, i: int, j: int, *, linked: bool) -> list[Sentence]:
        """What speaks for and against joining two entities that no constraint keeps apart."""
        run, objective, relaxed = self.run, self.run.objective, self.run.solution.relaxed
        across = np.flatnonzero(between(run, i, j, objective.pairs))
        gains = objective.gains[across[~run.problem.forbids(objective.pairs[across])]]
        pull, push = gains[gains > 0].sum(), gains[gains < 0].sum()
        sentences: list[Sentence] = []
        if pull or (linked and (push or relaxed is not None)):
            pairs = "pairs" if run.options["transitivity"] else "allowed pairs"
            pruned = ", after pruning" if relaxed is not None and run.options["pruning"] else ""
            sentences.append(
                [
                    f"The {pairs} between the entities count {signed(pull)} for joining and "
                    f"{signed(push)} against{pruned}."
                ]
            )
        if relaxed is not None and relaxed[i] == relaxed[j]:
            sentences.append(
                [
                    "Relaxation gave both the same label, but that entity broke a constraint and "
                    "was rebuilt from its own edges."
                ]
            )
        elif pull + push > _NEGLIGIBLE:
            sentences.append([self.why_not_optimal()])
        return sentences

    def why_not_optimal(self) -> str:
        solution = self.run.solution
        if solution.relaxed is not None:
            return "Relaxation seeks no optimum: each mention hears only those before it."
        if solution.status == "time_limit":
            return "The solver was stopped or ran out of time before it found the optimum."
        if solution.failure:
            return "HiGHS failed before it found the optimum."
        return self._shortcut() if solution.status == "done" else "Parting them would gain nothing."

    def _shortcut(self) -> str:
        return "The moving window fixes decisions before it has seen every pair."


class Choosing(Summing):
    """The words for a solver that gives each mention one antecedent, and adds up those pairs."""

    COUNTED = "The mentions' choices"
    CONDITION = "if the mention takes this antecedent. Each takes at most one"

    def open_to(self, place: int) -> Ints:
        return self.run.graph.candidates_of(place)

    def count(self, i: int, j: int, gain: float) -> str:
        taken = "is" if self.holding()[self.run.graph.find(as_pairs([i, j]))[0]] else "is not"
        return (
            f"counts {signed(gain)} for it if it is the one antecedent that the mention takes, "
            f"which it {taken}."
        )

    def second_choice(self, anaphor: int, antecedent: int, edge: int) -> Sentence:
        rank = f", number {self.run.graph.ranks[edge] + 1} in its ranking."
        return [anaphor, " was cut off from its better candidates, so it took ", antecedent, rank]

    def balance(self, i: int, j: int, *, linked: bool) -> list[Sentence]:
        run, objective = self.run, self.run.objective
        merged = np.where(run.after == run.after[j], run.after[i], run.after)
        if (gain := objective.value(merged) - objective.value(run.after)) > _NEGLIGIBLE:
            return [[f"Joining them would gain {signed(gain)}."], [self.why_not_optimal()]]
        if not between(run, i, j, objective.pairs).any():
            return []
        return [
            ["Each mention takes one antecedent, and none would get a better one from the join."]
        ]

    def _shortcut(self) -> str:
        if self.run.solution.gap is None:
            return "Demands on entities are met after the mentions have chosen."
        return "Among this many candidates, the solver does not try every choice."
