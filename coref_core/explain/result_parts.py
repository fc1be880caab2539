"""A result's violations and repairs as a script sees them, with mentions named by their ids."""

from dataclasses import dataclass, field
from typing import Self

from coref_core.data.document import Document
from coref_core.explain import repairs, violations
from coref_core.explain.sentences import plain
from coref_core.pipeline.run import Run
from coref_core.support.lazy import cached_property


class Violation:
    """Two `mentions` that the links put in one entity, although the `rules` forbid it.

    All but `mentions` is worked out when it is first read, as a novel has many thousands.
    """

    def __init__(self, found: violations.Violations, first: int, second: int) -> None:
        self._found, self._places = found, (first, second)
        self.mentions = found.run.mentions[first].id, found.run.mentions[second].id

    @cached_property
    def _explained(self) -> violations.Violation:
        return self._found.explain(*self._places)

    @property
    def rules(self) -> tuple[str, ...]:
        return self._explained.rules

    @property
    def reason(self) -> str:
        """Why the first of the rules forbids the pair, in a sentence."""
        return self._explained.reason

    @property
    def path(self) -> tuple[str, ...]:
        """The mentions on the strongest chain of links between the two, with both ends."""
        mentions = self._found.run.mentions
        return self.mentions[0], *(mentions[step.end].id for step in self._explained.path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Violation) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[str, ...]:
        return self._found.run.source.id, *self.mentions

    def __repr__(self) -> str:
        return f"Violation(mentions={self.mentions}, rules={self.rules}, reason={self.reason!r})"


@dataclass(frozen=True, kw_only=True)
class Repair:
    """A consistent partition that mends a violation, as a `document`.

    The `description` tells of the `moved` mentions: for the result itself, those that the solver
    took out of the violation's entity, and for another repair, those that it places otherwise than
    the result. `loss` is the solver's objective less this one's.
    """

    description: str
    moved: tuple[str, ...]
    loss: float
    document: Document = field(repr=False)

    @classmethod
    def of(cls, run: Run, repair: repairs.Repair) -> Self:
        return cls(
            description=plain(run, repair.words),
            moved=tuple(run.mentions[place].id for place in repair.moved),
            loss=repair.loss,
            document=run.document(repair.labels),
        )
