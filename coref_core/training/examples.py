"""Training pairs, with their features and answers."""

from collections import ChainMap, Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coref_core.document import Document, Mention
from coref_core.graph import Flags, Ints, together
from coref_core.job import Job
from coref_core.language.analysis import Analysis
from coref_core.language.parse import Parse
from coref_core.scoring.candidates import candidate_pairs
from coref_core.scoring.detector import Detection
from coref_core.scoring.features import FEATURES, feature_matrix
from coref_core.scoring.lexicon import Lexicon
from coref_core.scoring.pairs import Pairs
from coref_core.scoring.table import GIVEN, MentionTable
from coref_core.scoring.trees import Matrix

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
    rows: Matrix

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


def make_examples(
    parses: Sequence[Parse], sources: Sequence[int], detections: Sequence[Detection], job: Job
) -> tuple[Lexicon, list[Example]]:
    gold = [Analysis(parse, parse.document.mentions) for parse in parses]
    own = [
        Counter(Lexicon.learn(a, gold_labels(a.parse.document, a.mentions).tolist()).counts)
        for a in gold[: max(sources) + 1]
    ]
    total: Counter[str] = Counter()
    for counts in own:
        total.update(counts)
    # A document's own words would make the lexicon look better than it will be on new text.
    lexicons = [
        Lexicon(ChainMap({key: total[key] - n for key, n in counts.items()}, total))
        for counts in own
    ]
    examples = []
    for place, (parse, detection) in enumerate(zip(parses, detections, strict=True)):
        job.checkpoint("Describing pairs", place / len(parses))
        source = sources[place]
        lexicon = lexicons[source]
        given = MentionTable(gold[place], np.full(len(gold[place].mentions), GIVEN), lexicon)
        found = MentionTable(Analysis(parse, detection.mentions), detection.confidence, lexicon)
        for table in (given, found):
            pairs = candidate_pairs(table)
            labels = gold_labels(parse.document, table.analysis.mentions)
            rows = feature_matrix(Pairs(table, pairs), list(FEATURES))
            examples.append(
                Example(source, source == place, table, table is found, labels, pairs, rows)
            )
    return Lexicon(dict(total)), examples


def stacked(
    examples: Sequence[Example], features: Sequence[str], *, negatives: float = 1.0
) -> tuple[Matrix, Flags]:
    """All coreferent pairs, and a seeded share of the others."""
    random = np.random.default_rng(0)
    columns = [COLUMNS[name] for name in features]
    kept = [e.targets | (random.random(len(e.pairs)) < negatives) for e in examples]
    rows = np.vstack([e.rows[:, columns][keep] for e, keep in zip(examples, kept, strict=True)])
    return rows, np.concatenate([e.targets[keep] for e, keep in zip(examples, kept, strict=True)])
