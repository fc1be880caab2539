"""Numbers and colours that stay with an entity across views and reruns."""

import numpy as np

from coref_core.data.display import PALETTE
from coref_core.data.document import Partition
from coref_core.data.graph import Ints
from coref_core.explain.changes import successors
from coref_core.pipeline.run import Run


def colour(number: int) -> str | None:
    """A singleton has the number 0 and no colour."""
    return PALETTE[(number - 1) % len(PALETTE)] if number else None


class EntityNumbers:
    """The numbers of one document's entities. Each takes that of the entity it continues."""

    def __init__(self) -> None:
        self._latest = Partition(())
        self._latest_numbers: list[int] = []
        self._by_first_mention: dict[str, int] = {}
        self._highest = 0
        self._remembered: dict[int, dict[int, int]] = {}

    def of(self, partition: Partition, *, remember: bool = False) -> dict[str, int]:
        """A number for each mention id. Later partitions are matched to the one last remembered."""
        # The largest entities come first, so that they get colours of their own.
        linked = Partition(
            tuple(sorted((e for e in partition.entities if len(e) > 1), key=len, reverse=True))
        )
        # Undoing a change of settings should also undo what it did to the numbers.
        numbers = self._remembered.get(hash(linked)) or {
            new: self._latest_numbers[old] for new, old in successors(self._latest, linked).items()
        }
        used = set(numbers.values())
        for place, entity in enumerate(linked.entities):
            if place not in numbers:
                number = self._by_first_mention.get(entity[0])
                if number is None or number in used:
                    number = self._highest = self._highest + 1
                numbers[place] = self._by_first_mention[entity[0]] = number
                used.add(number)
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
