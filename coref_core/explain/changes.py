"""How one partition differs from another."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from coref_core.data.document import Partition
from coref_core.data.graph import components


class Change(NamedTuple):
    """Entities, by their place in each partition, that share mentions.

    `kind` is unchanged, split, merged, moved, resized, added or removed. `moved` are the mentions
    outside the main overlap of their entities.
    """

    kind: str
    before: list[int]
    after: list[int]
    moved: list[str]


def one_to_one(overlaps: Counter[tuple[int, int]]) -> dict[int, int]:
    """Pairs the groups of one side with those of another, the greatest overlaps first."""
    partners: dict[int, int] = {}
    taken = set()
    for (first, second), _ in overlaps.most_common():
        if first not in partners and second not in taken:
            partners[first] = second
            taken.add(second)
    return partners


def successors(before: Partition, after: Partition) -> dict[int, int]:
    """For entities of `after`, the one of `before` that each continues."""
    overlaps = Counter(
        (after.entity_of[id], old) for id, old in before.entity_of.items() if id in after.entity_of
    )
    return one_to_one(overlaps)


def changes(before: Partition, after: Partition) -> list[Change]:
    """The splits, merges and regroupings that lead from one partition to another."""
    offset = len(before.entities)
    shared = {
        id: (old, after.entity_of[id])
        for id, old in before.entity_of.items()
        if id in after.entity_of
    }
    cells = np.array(list(shared.values()), dtype=np.int64).reshape(-1, 2) + np.array([0, offset])
    groups: dict[int, tuple[list[int], list[int]]] = {}
    for entity, group in enumerate(components(offset + len(after.entities), cells).tolist()):
        olds, news = groups.setdefault(group, ([], []))
        if entity < offset:
            olds.append(entity)
        else:
            news.append(entity - offset)

    continues = successors(before, after)
    result = []
    for olds, news in groups.values():
        ids = dict.fromkeys(
            [id for old in olds for id in before.entities[old]]
            + [id for new in news for id in after.entities[new]]
        )
        moved = [
            id for id in ids if id not in shared or continues.get(shared[id][1]) != shared[id][0]
        ]
        result.append(Change(_kind(len(olds), len(news), bool(moved)), olds, news, moved))
    return result


def _kind(olds: int, news: int, differs: bool) -> str:
    if not olds or not news:
        return "added" if news else "removed"
    if olds == news == 1:
        return "resized" if differs else "unchanged"
    return "split" if olds == 1 else "merged" if news == 1 else "moved"
