"""Agreement on spans and on entities, gathered with that on attributes and links."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from coref_core.agreement.alpha import Label, alpha
from coref_core.agreement.attributes import AttributeAgreement, attribute_agreement
from coref_core.agreement.common_text import same_tokens
from coref_core.agreement.links import LinkAgreement, link_agreement
from coref_core.agreement.panel import Annotation, Panel, Spans, panels_of
from coref_core.agreement.votes import Votes
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.evaluation import Scores, scores_from
from coref_core.evaluation.alignment import letters_of
from coref_core.evaluation.metrics import Counts
from coref_core.evaluation.pairing import pair
from coref_core.support.lazy import cached_property


class Pairwise(NamedTuple):
    """The agreement between two annotators.

    `first` stands as the key. `overlap` is the F1 of spans that share a word, one to one.
    """

    first: str
    second: str
    documents: int
    scores: Scores
    overlap: float


@dataclass(frozen=True, eq=False)
class Agreement:
    """The agreement among all annotators, over all documents.

    `by_document` is the mean CoNLL F1 over the pairs of each panel.
    """

    panels: list[Panel]
    pairs: list[Pairwise]
    alpha: float | None
    by_document: list[float]
    warnings: list[str]
    attributes: list[AttributeAgreement] = field(default_factory=list)
    links: list[LinkAgreement] = field(default_factory=list)

    @cached_property
    def votes(self) -> list[Votes]:
        return list(map(Votes.of, self.panels))


def measure(corpora: Mapping[str, Sequence[Document]]) -> Agreement:
    warnings: list[str] = []
    panels = panels_of(corpora, warnings)
    pairs, conlls = [], defaultdict(list)
    aligned = {
        (panel, names): _counts(panel, *names, warnings)
        for names in combinations(corpora, 2)
        for panel in panels
        if panel.documents.keys() >= set(names)
    }
    for names in combinations(corpora, 2):
        shared = [panel for panel in panels if (panel, names) in aligned]
        counts = [_on_common_text(panel, *names) or aligned[panel, names] for panel in shared]
        for panel, tally in zip(shared, counts, strict=True):
            conlls[panel].append(scores_from([tally]).conll)
        if shared:
            sides = [[panel.annotations[name] for name in names] for panel in shared]
            size = sum(len(annotation) for both in sides for annotation in both)
            overlap = 2 * sum(_overlapping(*both) for both in sides) / max(size, 1)
            pairs.append(Pairwise(*names, len(shared), scores_from(counts), overlap))
    found = alpha(item for place, panel in enumerate(panels) for item in labels_of(panel, place))
    if found is None:
        warnings.append("Alpha is undefined: the mentions in common do not tell entities apart.")
    return Agreement(
        panels,
        pairs,
        found,
        [fmean(conlls[panel]) for panel in panels],
        warnings,
        attribute_agreement(panels, list(corpora)),
        link_agreement(panels, list(corpora)),
    )


def _counts(panel: Panel, first: str, second: str, warnings: list[str]) -> Counts:
    """Alignment speaks of a key and a response, which here have names."""

    def reworded(text: str) -> str:
        text = text.removeprefix(prefix := f"{panel.documents[first].id}: ")
        text = text.replace("the key", "the first").replace("the response", "the second")
        return f"{prefix}{first} and {second}: {text}"

    of_pairing: list[str] = []
    key, response = panel.documents[first], panel.documents[second]
    try:
        return pair(key, response, "exact", False, of_pairing).counts
    except CorefError as error:
        raise CorefError(reworded(str(error))) from None
    finally:
        warnings += map(reworded, of_pairing)


def _on_common_text(panel: Panel, first: str, second: str) -> Counts | None:
    """The metrics' counts for two annotators who tokenise the same text differently."""
    key, response, host = (panel.documents[name] for name in (first, second, panel.host))
    if same_tokens(key, response) or not letters_of(key) == letters_of(response) == letters_of(
        host
    ):
        return None
    return pair(panel.laid[first], panel.laid[second], "exact", False, []).counts


def _overlapping(first: Annotation, second: Annotation) -> int:
    if not first or not second:
        return 0
    cells = [
        np.array([(place, at) for place, (m, _) in enumerate(side.values()) for at in m.positions])
        for side in (first, second)
    ]
    width = 1 + max(indices[:, 1].max() for indices in cells)
    ours, theirs = (
        csr_array((np.ones(len(indices)), indices.T.astype(np.int32)), shape=(len(side), width))
        for indices, side in zip(cells, (first, second), strict=True)
    )
    return int((maximum_bipartite_matching(csr_array(ours @ theirs.T)) >= 0).sum())


def labels_of(panel: Panel, document: Hashable) -> list[list[Label]]:
    """For each mention, its entity as each annotator who marked it has it."""
    items: dict[Spans, list[Label]] = defaultdict(list)
    for annotation in panel.annotations.values():
        entities = defaultdict(list)
        for spans, (_, entity) in annotation.items():
            entities[entity].append(spans)
        for members in entities.values():
            label: Label = frozenset((document, spans) for spans in members)
            for spans in members:
                items[spans].append(label)
    return list(items.values())
