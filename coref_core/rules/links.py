"""What an annotator's links and non-referring mentions say of entities."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from coref_core.data.display import shortened
from coref_core.data.document import BRIDGING, SPLIT_ANTECEDENT, Link
from coref_core.data.graph import Ints, as_pairs

NAME = "links"
PARTING = (BRIDGING, SPLIT_ANTECEDENT)


class Apart(NamedTuple):
    """Two mentions, by id, that a link of some kind keeps in different entities."""

    source: str
    target: str
    kind: str

    def reason(self, words: Callable[[str], str]) -> str:
        source, target = (f"“{shortened(words(id))}”" for id in self[:2])
        if self.kind == BRIDGING:
            return f"A bridging link joins {source} to {target}, so they are two entities."
        return f"{target} is one of the parts of {source}, and a plural is none of its parts."


def parted_by(links: Iterable[Link]) -> Iterator[Apart]:
    for link in links:
        if link.kind in PARTING:
            yield from (Apart(link.source, target, link.kind) for target in link.targets)


def nonreferring_reason(words: str) -> str:
    return f"“{shortened(words)}” is marked as non-referring, so it joins nothing."


def forbidden(
    parted: Iterable[Apart], alone: Iterable[str], places: Mapping[str, int], edges: Ints
) -> Ints:
    """The pairs of places that must stay apart, with shape (n, 2).

    A mention that is to stay `alone` is kept from all that `edges` join it to.
    """
    pairs = [(places[a], places[b]) for a, b, _ in parted if a in places and b in places]
    touched = np.isin(edges, [places[id] for id in alone if id in places]).any(axis=1)
    return np.unique(np.vstack([as_pairs(pairs), np.sort(edges[touched])]), axis=0)
