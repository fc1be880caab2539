"""Agreement on links other than identity."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from coref_core.agreement.panel import Panel
from coref_core.data.document import Spans


class LinkAgreement(NamedTuple):
    """Two annotators' links of one kind: how many each has, and how many are the same.

    `first` stands as the key. Each part of a split antecedent counts as a link.
    """

    kind: str
    first: str
    second: str
    of_first: int
    of_second: int
    shared: int

    @property
    def recall(self) -> float:
        return self.shared / max(self.of_first, 1)

    @property
    def precision(self) -> float:
        return self.shared / max(self.of_second, 1)

    @property
    def f1(self) -> float:
        return 2 * self.shared / (self.of_first + self.of_second)


class _Target(NamedTuple):
    """An entity that a link points to: the mentions that were chosen, and all that it has."""

    chosen: set[Spans]
    members: set[Spans]


def link_agreement(panels: Sequence[Panel], annotators: Sequence[str]) -> list[LinkAgreement]:
    """The agreement on each kind of link, for each two annotators of whom one has any."""
    found = []
    for names in combinations(annotators, 2):
        of_first, of_second, shared = Counter[str](), Counter[str](), Counter[str]()
        for panel in (panel for panel in panels if panel.documents.keys() >= set(names)):
            ours, theirs = (_targets(panel, name) for name in names)
            for key in ours.keys() | theirs.keys():
                first, second = (list(side[key].values()) for side in (ours, theirs))
                of_first[key[0]] += len(first)
                of_second[key[0]] += len(second)
                shared[key[0]] += _matched(first, second)
        found += [
            LinkAgreement(kind, *names, of_first[kind], of_second[kind], shared[kind])
            for kind in shared
        ]
    return sorted(found, key=lambda row: row.kind)


def _targets(panel: Panel, name: str) -> dict[tuple[str, Spans], dict[int, _Target]]:
    """An annotator's link targets, by kind and source, then by entity."""
    annotation, members = panel.annotations[name], defaultdict(set)
    for spans, (_, entity) in annotation.items():
        members[entity].add(spans)
    found: dict[tuple[str, Spans], dict[int, _Target]] = defaultdict(dict)
    for kind, source, target, _ in panel.links[name]:
        entity = annotation[target][1]
        found[kind, source].setdefault(entity, _Target(set(), members[entity])).chosen.add(target)
    return found


def _matched(ours: Sequence[_Target], theirs: Sequence[_Target]) -> int:
    """One to one. Two targets are one entity if either annotator has both in one."""
    if not ours or not theirs:
        return 0
    same = [[bool(a.chosen & b.members or b.chosen & a.members) for b in theirs] for a in ours]
    return int((maximum_bipartite_matching(csr_array(same)) >= 0).sum())
