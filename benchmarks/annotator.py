"""A simulated annotator who knows gold and drives the real editor: python -m benchmarks.annotator

LitBank dev, given mentions. An entity is known by its reviewed mentions, or else by its first.
"""

import random
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks.common import print_table
from coref_core import Partition
from coref_core.editing import operations, review
from coref_core.editing.assistant import ANNOTATING_DEFAULTS, Assistant
from coref_core.editing.editor import Editor
from coref_core.editing.following import follow
from coref_core.evaluation import scores_from
from coref_core.evaluation.metrics import Counts, count
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.workspace import Workspace
from harness.corpora import DATA

SETTINGS = Settings(model="fiction", mentions="given").updated(options=ANNOTATING_DEFAULTS)
ORDERS = ("reading", "doubtful", "random")
STEPS = 100


class Annotator:
    def __init__(self, workspace: Workspace, source: int, cache: StageCache, mode: str) -> None:
        document = workspace.imported(source)
        self.gold: Partition = document.partition
        start = replace(document, partition=None)
        if mode != "scratch":
            start = run_pipeline(document, SETTINGS, cache).document()
        self.editor = Editor(workspace, workspace.start_layer(source, start, mode=mode))
        self.layer, self.assistant = self.editor.layer, Assistant(document, SETTINGS, cache)
        self.mode, self.corrections = mode, 0

    def identity(self, entity: int, without: str) -> int | None:
        anchor = operations.anchor(self.layer, entity, without, {without})
        if anchor is None:
            return None
        is_first = self.layer.position(without) < self.layer.position(anchor)
        return (
            None
            if is_first and not self.layer.mentions[anchor].reviewed
            else self.gold.entity_of[anchor]
        )

    def review(self, id: str) -> None:
        layer, truth = self.layer, self.gold.entity_of[id]
        own = layer.mentions[id].entity
        homes = [
            e
            for e in {layer.mentions[m].entity for m in self.gold.entities[truth]}
            if self.identity(e, id) == truth
        ]
        settled = [e for e in homes if any(layer.mentions[m].reviewed for m in layer.members[e])]
        home = min(
            settled or homes, key=lambda e: min(map(layer.position, layer.members[e])), default=None
        )
        if home == own or (home is None and self.identity(own, id) is None):
            self.editor.edit(partial(operations.accept, ids=[id]))
            return
        self.corrections += 1
        mates = sum(self.gold.entity_of[m] == truth for m in layer.members[own])
        if (
            self.mode == "manual"
            and home
            and self.identity(own, id) is None
            and 2 * mates > len(layer.members[own])
        ):
            self.editor.edit(partial(operations.merge, source=own, target=home))
            self.editor.edit(partial(operations.accept, ids=[id]))
            return
        follower = (
            partial(follow, assistant=self.assistant, position=0)
            if self.mode == "assisted"
            else None
        )
        self.editor.edit(partial(operations.move, ids=[id], entity=home), follower=follower)

    def most_doubtful(self) -> str:
        run = self.assistant.look(self.layer, 0)
        doubts = review.doubts(self.layer, run, review.warnings(self.layer, run))
        return max(doubts, key=doubts.__getitem__)

    def counts(self) -> Counts:
        return count(self.gold.entities, [list(ids) for ids in self.layer.members.values()])

    def work(self, order: str) -> list[Counts]:
        """The metrics' counts after each hundredth of the mentions."""
        ids = list(self.layer.order)
        if order == "random":
            random.Random(0).shuffle(ids)
        pick: Callable[[], str] = (
            self.most_doubtful if order == "doubtful" else partial(next, iter(ids))
        )
        curve = []
        for step in range(STEPS + 1):
            while self.layer.reviewed < round(len(ids) * step / STEPS):
                self.review(pick())
            curve.append(self.counts())
        return curve


def simulate(file: Path, trials: list[tuple[str, str]]) -> list[tuple[int, int, list[Counts]]]:
    with tempfile.TemporaryDirectory() as folder:
        workspace, cache = Workspace(Path(folder)), StageCache()
        (source,) = workspace.add(file.name, file.read_bytes())
        results = []
        for mode, order in trials:
            annotator = Annotator(workspace, source, cache, mode)
            curve = annotator.work(order)
            results.append((annotator.corrections, len(annotator.layer.mentions), curve))
        return results


def rows(trials: list[tuple[str, str]], jobs: int = 2) -> Iterator[list[object]]:
    files = sorted((DATA / "litbank" / "dev").iterdir())
    by_file = Parallel(jobs)(delayed(simulate)(file, trials) for file in files)
    for (mode, order), results in zip(trials, zip(*by_file, strict=True), strict=True):
        corrections, mentions, curves = zip(*results, strict=True)
        f1 = np.array([100 * scores_from(counts).conll for counts in zip(*curves, strict=True)])
        halved = int(np.argmax(100 - f1 <= (100 - f1[0]) / 2))
        yield [
            mode,
            order,
            round(1000 * sum(corrections) / sum(mentions)),
            *f1[[0, 10, 25, 50, 75, 100]].tolist(),
            f"{halved}%",
        ]


if __name__ == "__main__":
    trials = [("scratch", "reading"), ("manual", "reading"), *(("assisted", o) for o in ORDERS)]
    shares = [f"F1 at {share}%" for share in (0, 10, 25, 50, 75, 100)]
    print_table(["Mode", "Order", "Corrections a 1,000", *shares, "Error halved at"], rows(trials))
