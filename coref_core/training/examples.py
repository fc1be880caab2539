"""Training pairs, with their features and answers."""

from collections import ChainMap, Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from coref_core.data.document import Document, Mention
from coref_core.data.graph import Flags, Ints, together
from coref_core.language.analysis import Analysis
from coref_core.scorers.candidates import candidate_pairs
from coref_core.scorers.detector import Detection
from coref_core.scorers.features import FEATURES, feature_matrix
from coref_core.scorers.lexicon import Lexicon
from coref_core.scorers.mention_table import GIVEN, MentionTable
from coref_core.scorers.pairs import Pairs
from coref_core.scorers.reading import Reading
from coref_core.scorers.trees import Matrix
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property
from coref_core.training.texts import TrainingText

COLUMNS = {name: column for column, name in enumerate(FEATURES)}


@dataclass(frozen=True, eq=False)
class Example:
    """The pairs of a `whole` document or an excerpt, among gold mentions or `detected` ones."""

    source: int
    whole: bool
    table: MentionTable
    detected: bool
    labels: Ints
    pairs: Ints

    @cached_property
    def rows(self) -> Matrix:
        return feature_matrix(Pairs(self.table, self.pairs), list(FEATURES))

    def column(self, feature: str) -> Matrix:
        return self.rows[:, COLUMNS[feature]]

    @property
    def targets(self) -> Flags:
        return together(self.labels, self.pairs)


def gold_labels(document: Document, mentions: Sequence[Mention]) -> Ints:
    """A mention that the document lacks is an entity of its own."""
    entity_of = document.partition.entity_of if document.partition else {}
    by_span = {m.spans: entity_of[m.id] for m in document.mentions if m.id in entity_of}
    return np.array([by_span.get(m.spans, -1 - p) for p, m in enumerate(mentions)], dtype=np.int64)


def held_out_lexicons(
    gold: Sequence[Analysis], read: type[Reading], known: Lexicon | None = None
) -> tuple[Lexicon, list[Lexicon]]:
    """The lexicon of some documents added to the `known` one, and that without each document.

    A document's own words would make the lexicon look better than it will be on new text.
    """
    kept = [
        Counter(Lexicon.learn(read(a), gold_labels(a.parse.document, a.mentions).tolist()).counts)
        for a in gold
    ]
    total = Counter(known.counts if known else {})
    for counts in kept:
        total.update(counts)
    return Lexicon(dict(total)), [
        Lexicon(ChainMap({key: total[key] - n for key, n in counts.items()}, total))
        for counts in kept
    ]


def make_examples(
    texts: Sequence[TrainingText],
    detections: Sequence[Detection],
    job: Job,
    known: Lexicon | None = None,
    candidates: Callable[[MentionTable], Ints] = candidate_pairs,
    read: type[Reading] = Reading,
) -> tuple[Lexicon, list[Example]]:
    """Whole documents come first in `texts`. The lexicon adds to the `known` one."""
    gold = [Analysis(text.parse, text.parse.document.mentions) for text in texts]
    wholes = gold[: max(text.source for text in texts) + 1]
    total, lexicons = held_out_lexicons(wholes, read, known)
    examples = []
    for place, (text, detection) in enumerate(zip(texts, detections, strict=True)):
        job.checkpoint("Describing mentions", place / len(texts))
        for analysis, confidence in (
            (gold[place], np.full(len(gold[place].mentions), GIVEN)),
            (Analysis(text.parse, detection.mentions, detection.unsure), detection.confidence),
        ):
            table = MentionTable(read(analysis), confidence, lexicons[text.source], text.encoding)
            labels = gold_labels(text.parse.document, analysis.mentions)
            whole, detected = text.source == place, analysis is not gold[place]
            examples.append(Example(text.source, whole, table, detected, labels, candidates(table)))
    return total, examples


def stacked(
    examples: Sequence[Example], features: Sequence[str], *, negatives: float = 1.0
) -> tuple[Matrix, Flags]:
    """All coreferent pairs, and a seeded share of the others."""
    random = np.random.default_rng(0)
    columns = [COLUMNS[name] for name in features]
    kept = [e.targets | (random.random(len(e.pairs)) < negatives) for e in examples]
    rows = np.vstack([e.rows[:, columns][keep] for e, keep in zip(examples, kept, strict=True)])
    return rows, np.concatenate([e.targets[keep] for e, keep in zip(examples, kept, strict=True)])
