"""The user's own rules: conditions on features, and a weight or "never"."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from coref_core.data.graph import Graph, Ints, as_pairs
from coref_core.errors import CorefError
from coref_core.scorers.candidates import batches
from coref_core.scorers.classic import matcher_for
from coref_core.scorers.conditions import Condition, describe
from coref_core.scorers.mention_table import MentionTable
from coref_core.scorers.pairs import Pairs

NEVER = "never"
ALL_PAIRS_UP_TO = 600


@dataclass(frozen=True)
class CustomRule:
    """A user's rule, which weights the pairs that meet its conditions. None forbids them."""

    name: str
    conditions: tuple[Condition, ...]
    weight: float | None

    @classmethod
    def from_data(cls, data: Any) -> Self:
        if not isinstance(data, dict) or data.keys() != {"name", "when", "weight"}:
            raise CorefError("A rule of your own has exactly the keys name, when and weight.")
        name, when, weight = str(data["name"]).strip(), data["when"], data["weight"]
        if not name or not isinstance(when, list) or not when:
            raise CorefError(
                "A rule of your own needs a name and a list of one or more conditions."
            )
        if weight != NEVER and (type(weight) not in (int, float) or not -10 <= weight <= 10):
            raise CorefError(
                f"The weight of “{name}” must be from -10 to 10 or “never”, not {weight!r}."
            )
        return cls(
            name, tuple(map(Condition.parse, when)), None if weight == NEVER else float(weight)
        )

    def as_data(self) -> dict[str, Any]:
        weight = NEVER if self.weight is None else self.weight
        return {"name": self.name, "when": list(map(str, self.conditions)), "weight": weight}

    @property
    def text(self) -> str:
        return describe(self.conditions)

    def find(self, table: MentionTable, graph: Graph) -> Ints:
        """Find the pairs that meet the conditions.

        Only scored pairs are tested, unless the rule forbids and the document is of ordinary
        length.
        """
        if self.weight is None and graph.size <= ALL_PAIRS_UP_TO:
            pairs = np.column_stack(np.tril_indices(graph.size, -1)[::-1])
        else:
            pairs = graph.pairs[np.lexsort(graph.pairs.T)]
        found = [
            pairs[batch][matcher_for(Pairs(table, pairs[batch])).matches(self.conditions)]
            for batch in batches(pairs)
        ]
        return np.vstack([as_pairs(), *found])
