"""Four whole novels against their partial keys: python -m benchmarks.novels [MODEL]"""

import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean

from benchmarks.common import RULE_SETS, print_table
from coref_core import Document, score
from coref_core.data.document import Span
from coref_core.evaluation.metrics import count, rates
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from harness.corpora import DATA

_TOP = 10


class Novel:
    """A text with its key. `names` gives the character of each name in the narration."""

    def __init__(self, path: Path) -> None:
        self.text = document_from_text(path.read_text(encoding="utf-8"), path.stem)
        starts = {token.start: at for at, token in enumerate(self.text.tokens)}
        ends = {token.end: at + 1 for at, token in enumerate(self.text.tokens)}
        with path.with_suffix(".csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        marks, self.names = {}, dict[Span, str]()
        for row in rows:
            span = self._tokens(int(row["start"]), int(row["end"]), starts, ends)
            marks[span] = Mark(row["entity"], (span,))
            if row["source"] == "name":
                self.names[span] = row["entity"]
        self.key = with_marks(self.text, marks.values())

    @staticmethod
    def _tokens(start: int, end: int, starts: dict[int, int], ends: dict[int, int]) -> Span:
        """The tokens that a span of characters touches."""
        first = next(starts[at] for at in range(start, -1, -1) if at in starts)
        return first, next(ends[at] for at in range(end, end + 100) if at in ends)

    def merged(self, response: Document) -> int:
        """How many of the most named characters have most of their names in another's entity."""
        assert response.partition
        homes: dict[str, Counter[int]] = defaultdict(Counter)
        for mention in response.mentions:
            if character := self.names.get(mention.spans[0]):
                homes[character][response.partition.entity_of[mention.id]] += 1
        top = (name for name, _ in Counter(self.names.values()).most_common(_TOP))
        sharing = Counter(entity for name in top for entity, _ in homes[name].most_common(1))
        return sum(count for count in sharing.values() if count > 1)


class Reading:
    """A layer of a novel, with the character of each of its mentions that the key has."""

    def __init__(self, novel: Novel, layer: Layer) -> None:
        self.novel, self.layer = novel, layer
        assert novel.key.partition
        truth = {m.spans: novel.key.partition.entity_of[m.id] for m in novel.key.mentions}
        self.truth = {
            id: truth[m.spans] for id, m in self.layer.mentions.items() if m.spans in truth
        }

    def b_cubed(self) -> float:
        """On the key's mentions, in percent."""
        key, entities = self.novel.key, defaultdict(list)
        for id in self.truth:
            entities[self.layer.mentions[id].entity].append(self.layer.mentions[id].spans)
        wanted = [[key.mention(id).spans for id in ids] for ids in key.partition.entities]
        return 100 * float(rates(count(wanted, list(entities.values())))["b3"][-1])

    def character(self, ids: Iterable[str]) -> int | None:
        found = Counter(self.truth[id] for id in sorted(ids) if id in self.truth)
        return found.most_common(1)[0][0] if found else None

    def home(self, character: int | None) -> int | None:
        """The entity that is most of all this character, for choice one with their name."""
        counts: Counter[int] = Counter()
        for id in (id for id, own in self.truth.items() if own == character):
            state = self.layer.mentions[id]
            counts[state.entity] += 10 if state.spans[0] in self.novel.names else 1
        homes = (entity for entity, _ in counts.most_common())
        return next((e for e in homes if self.character(self.layer.members[e]) == character), None)


def variants(model: str) -> Iterator[tuple[str, Settings]]:
    base = Settings(model=model)
    yield from ((label, base.updated(rules=rules)) for label, rules in RULE_SETS.items())
    for solver in ("ilp-all-pairs", "relax", "best-first", "closure"):
        yield f"`{solver}`", base.updated(solver=solver)


def main() -> None:
    model = sys.argv[1] if sys.argv[1:] else "fiction"
    cells: dict[str, list[str]] = defaultdict(list)
    figures: dict[str, list[float]] = defaultdict(list)
    paths = sorted((DATA / "novels").glob("*.txt"))
    for novel in map(Novel, paths):
        cache = StageCache(4 * 2**30)
        for label, settings in variants(model):
            response = run_pipeline(novel.text, settings, cache).document()
            found = score(novel.key, response, only_key_mentions=True).metrics["b3"]
            shown = f"{100 * found.f1:.1f} ({found.precision:.0%}, {found.recall:.0%})"
            cells[label].append(f"{shown}; {novel.merged(response)}")
            figures[label].append(100 * found.f1)
    print("B-cubed F1 (precision, recall); merged characters of the ten most named")
    rows = ([label, *own, mean(figures[label])] for label, own in cells.items())
    print_table(["Run", *(path.stem for path in paths), "Mean"], rows)


if __name__ == "__main__":
    main()
