"""Numbers, and so colours, that stay with an entity across views and reruns."""

from copy import copy
from typing import Self

import numpy as np

from coref_core.data.display import PALETTE, colour
from coref_core.data.document import Partition
from coref_core.data.graph import Ints
from coref_core.explain.changes import successors
from coref_core.pipeline.run import Run


class EntityNumbers:
    """The numbers of one document's entities. Each takes that of the entity it continues."""

    def __init__(self) -> None:
        self._latest = Partition(())
        self._latest_numbers: list[int] = []
        self._by_first_mention: dict[str, int] = {}
        self._highest = 0
        self._remembered: dict[int, dict[int, int]] = {}

    def branch(self) -> Self:
        """A copy that goes on by itself."""
        other = copy(self)
        other._by_first_mention = dict(self._by_first_mention)
        other._remembered = dict(self._remembered)
        return other

    def of(
        self, partition: Partition, *, remember: bool = False, split_from: Partition | None = None
    ) -> dict[str, int]:
        """A number for each mention id. Later partitions are matched to the one last remembered.

        New entities that were one in `split_from` get different colours, as far as there are any.
        """
        # The largest entities come first, so that they get colours of their own.
        linked = Partition(
            tuple(sorted((e for e in partition.entities if len(e) > 1), key=len, reverse=True))
        )
        # Undoing a change of settings should also undo what it did to the numbers.
        numbers = self._remembered.get(hash(linked)) or {
            new: self._latest_numbers[old] for new, old in successors(self._latest, linked).items()
        }
        used = set(numbers.values())
        origins = split_from.entity_of if split_from else {}
        siblings: dict[int, set[str | None]] = {}
        for place, entity in enumerate(linked.entities):
            taken = siblings.setdefault(origins[entity[0]], set()) if origins else set()
            if place not in numbers:
                number = self._by_first_mention.get(entity[0])
                if number is None or number in used:
                    fresh = range(self._highest + 1, self._highest + 1 + len(PALETTE))
                    number = next((n for n in fresh if colour(n) not in taken), fresh[0])
                    self._highest = number
                numbers[place] = self._by_first_mention[entity[0]] = number
                used.add(number)
            taken.add(colour(numbers[place]))
        if remember:
            self._remembered[hash(linked)] = numbers
            self._latest, self._latest_numbers = linked, [numbers[p] for p in range(len(numbers))]
        return dict.fromkeys(partition.entity_of, 0) | {
            id: numbers[p] for id, p in linked.entity_of.items()
        }

    def by_place(self, run: Run, labels: Ints) -> Ints:
        """The number of each of a run's mentions, in the partition with these labels."""
        by_id = self.of(run.partition(labels))
        return np.array([by_id[mention.id] for mention in run.mentions], dtype=np.int64)
