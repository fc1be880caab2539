"""Agreement on attributes, over the mentions that annotators share."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from coref_core.agreement.alpha import alpha
from coref_core.agreement.panel import Panel, compared_names


class Confusion(NamedTuple):
    """How often two annotators gave each pair of values. No value is the value ""."""

    first: str
    second: str
    counts: Counter[tuple[str, str]]

    @property
    def observed(self) -> float:
        return sum(n for (a, b), n in self.counts.items() if a == b) / self.counts.total()

    @property
    def kappa(self) -> float | None:
        """Cohen's. None if both gave one and the same value throughout."""
        ours, theirs = Counter[str](), Counter[str]()
        for (a, b), count in self.counts.items():
            ours[a] += count
            theirs[b] += count
        chance = sum(ours[value] * theirs[value] for value in ours) / self.counts.total() ** 2
        return None if chance == 1 else (self.observed - chance) / (1 - chance)


class AttributeAgreement(NamedTuple):
    """One attribute's agreement for each pair of annotators, and Krippendorff's alpha for all."""

    name: str
    pairs: list[Confusion]
    alpha: float | None


def attribute_agreement(
    panels: Sequence[Panel], annotators: Sequence[str]
) -> list[AttributeAgreement]:
    """The agreement on each attribute of the spans that two or more annotators marked."""
    items: list[dict[str, dict[str, str]]] = []
    for panel in panels:
        by_spans: dict[object, dict[str, dict[str, str]]] = defaultdict(dict)
        for annotator, annotation in panel.annotations.items():
            for spans, (mention, _) in annotation.items():
                by_spans[spans][annotator] = dict(mention.attributes)
        items += [item for item in by_spans.values() if len(item) > 1]
    found = []
    for name in compared_names(said.items() for item in items for said in item.values()):
        values = [{who: said.get(name, "") for who, said in item.items()} for item in items]
        pairs = [
            Confusion(
                a, b, Counter((said[a], said[b]) for said in values if a in said and b in said)
            )
            for a, b in combinations(annotators, 2)
        ]
        # Between sets of one value, the MASI distance is the nominal one.
        nominal = alpha([frozenset([value]) for value in said.values()] for said in values)
        found.append(AttributeAgreement(name, [pair for pair in pairs if pair.counts], nominal))
    return found
