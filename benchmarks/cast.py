"""A simulated reader corrects four novels' casts: python -m benchmarks.cast [MODEL]

The reader knows the key and drives the real editing code. Every suggestion that they answer is
an action, also where the answer is that it was right, or that the key does not say.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

from joblib import Parallel, delayed

from benchmarks.common import print_table
from benchmarks.novels import Novel, Reading
from coref_core.editing import operations
from coref_core.editing.assistant import ASSISTED, Assistant, start_settings
from coref_core.editing.cast_operations import CastOperations
from coref_core.editing.editor import Editor
from coref_core.editing.following import follow, follow_everywhere
from coref_core.entities import suggestions as kinds
from coref_core.entities.cast import Cast
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.entities.suggestions import Advice, Suggestion
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.workspace import Workspace
from harness.corpora import DATA

STEPS = (0, 10, 30, 100)

Operation = Callable[[Layer], str]


class Reader(Reading):
    """A layer of the model's suggestions for a novel, and the character of each key mention."""

    def __init__(self, novel: Novel, workspace: Workspace, source: int, settings: Settings) -> None:
        self.cache, self.settings = StageCache(4 * 2**30), settings
        start = run_pipeline(novel.text, settings, self.cache).document()
        self.editor = Editor(workspace, workspace.start_layer(source, start, mode=ASSISTED))
        super().__init__(novel, self.editor.layer)

    def curve(self, act: Callable[[], None]) -> list[float]:
        figures = []
        for done in range(STEPS[-1] + 1):
            figures += [self.b_cubed()] if done in STEPS else []
            if done < STEPS[-1]:
                act()
        return figures

    def by_suggestions(self) -> list[float]:
        analysed = LayerAnalysis(self.novel.text, self.cache, self.settings)
        analysed.update(self.layer)
        edits = CastOperations(self.layer, analysed)
        everywhere = partial(follow_everywhere, analysed=analysed)
        skipped: set[Suggestion] = set()

        def act() -> None:
            cast = Cast(self.layer, analysed)
            for first in (
                s for s in Advice(cast).suggestions if s._replace(worth=0) not in skipped
            ):
                if edit := self.answer(first, cast, edits):
                    self.editor.edit(lambda _, edit=edit: edit(), follower=everywhere)
                skipped.add(first._replace(worth=0))
                return

        return self.curve(act)

    def answer(
        self, asked: Suggestion, cast: Cast, edits: CastOperations
    ) -> Callable[[], str] | None:
        if asked.kind == kinds.SPEAKER:
            quotation = next(own for own in cast.quotations if own.start == asked.start)
            speaker = self.home(self.character(quotation.selves))
            return partial(edits.attribute, quotation.start, speaker) if speaker else None
        assert asked.entity
        entity, own = asked.entity, self.character(self.layer.members[asked.entity])
        if asked.kind == kinds.ONE_NAME:
            is_one = own is not None and own == self.character(self.layer.members[asked.others[0]])
            return partial(edits.merge if is_one else edits.part, entity, asked.others[0])
        if asked.kind == kinds.NO_NAME:
            if (home := self.home(own)) and home != entity:
                return partial(edits.merge, entity, home)
            return partial(edits.dismiss, entity, asked.kind)
        forms = (form for form in cast.profiles[entity].forms if form.key in asked.forms)
        other = self.character(id for form in forms for id in form.ids)
        if other not in (None, own):
            return partial(edits.split, entity, asked.forms, self.home(other))
        if asked.kind == kinds.TWO_NAMES:
            return partial(edits.confirm, entity, asked.forms)
        return partial(edits.dismiss, entity, asked.kind)

    def by_mentions(self) -> list[float]:
        """As in Annotate, assisted. Only a correction counts, and not the reading up to it."""
        settings = start_settings("", self.settings.model)
        assistant = Assistant(self.novel.text, settings, self.cache)
        ids = iter(self.layer.in_order(self.truth))

        def act() -> None:
            for id in ids:
                if (home := self.home(self.truth[id])) != self.layer.mentions[id].entity:
                    near = partial(follow, assistant=assistant, position=self.layer.position(id)[0])
                    self.editor.edit(partial(operations.move, ids=[id], entity=home), follower=near)
                    return
                self.editor.edit(partial(operations.accept, ids=[id]))

        return self.curve(act)


def simulate(path: Path, model: str) -> tuple[list[float], list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        workspace, settings = Workspace(Path(folder)), Settings(model=model, mentions="detect")
        (source,) = workspace.add(path.name, path.read_bytes())
        reader = partial(Reader, Novel(path), workspace, source, settings)
        return reader().by_suggestions(), reader().by_mentions()


def main() -> None:
    model = sys.argv[1] if sys.argv[1:] else "fiction"
    paths = sorted((DATA / "novels").glob("*.txt"))
    curves = Parallel(2)(delayed(simulate)(path, model) for path in paths)
    rows = [
        [path.stem, *own, single[-1]] for path, (own, single) in zip(paths, curves, strict=True)
    ]
    rows.append(["Mean", *map(mean, zip(*(row[1:] for row in rows), strict=True))])
    for row in rows:
        row += [f"{(figure - row[1]) / (100 - row[1]):.0%}" for figure in row[-2:]]
    heads = ["Novel", *(f"B-cubed after {step}" for step in STEPS), "After 100 single mentions"]
    print_table([*heads, "Error removed: suggestions", "single mentions"], rows)


if __name__ == "__main__":
    main()
