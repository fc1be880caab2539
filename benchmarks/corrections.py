"""What right corrections mend and break in four novels: python -m benchmarks.corrections [MODEL]

Each correction is true by the key, and is made alone on the model's own entities, with the real
editing code in assisted mode. A mention is right if it is in its character's entity.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.common import print_table, timed
from benchmarks.novels import Novel, Reading
from coref_core.data.document import ADDRESSEE, SPEAKER
from coref_core.data.kinds import Kind
from coref_core.editing import operations
from coref_core.editing.assistant import Assistant, start_settings
from coref_core.editing.cast_operations import CastOperations
from coref_core.editing.contradictions import broken
from coref_core.editing.following import follow, follow_everywhere
from coref_core.entities.cast import Cast
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from harness.corpora import DATA

EACH = 15
"""The most corrections of one kind in one novel."""

Edit = tuple[Callable[[], object], Callable[[], list[str]]]
"""An operation, and what makes the solver follow it."""


class Effect(NamedTuple):
    """What one correction did. The solver's share of the counts is given beside the whole."""

    mended: int
    broken: int
    mended_by_solver: int
    broken_by_solver: int
    unkeyed_by_solver: int
    lowers: bool
    lowers_by_solver: bool
    seconds: float


class Corrector(Reading):
    """Knows the key, and so every true correction of a novel's layer."""

    def __init__(self, novel: Novel, settings: Settings) -> None:
        cache = StageCache(4 * 2**30)
        super().__init__(novel, Layer.of(run_pipeline(novel.text, settings, cache).document()))
        self.layer.take_changes()
        analysed = LayerAnalysis(novel.text, cache, settings)
        analysed.update(self.layer)
        self.cast, self.edits = Cast(self.layer, analysed), CastOperations(self.layer, analysed)
        self.everywhere = partial(follow_everywhere, self.layer, analysed)
        self.assistant = Assistant(novel.text, start_settings("", settings.model), cache)
        self.homes = {character: self.home(character) for character in set(self.truth.values())}
        self.start = self.b_cubed()

    def corrections(self) -> Iterator[tuple[str, Edit]]:
        layer, edits = self.layer, self.edits
        for quotation in self.cast.quotations:
            for role, ids in ((SPEAKER, quotation.selves), (ADDRESSEE, quotation.hearers)):
                truths = {self.truth[id] for id in ids if id in self.truth}
                if len(truths) == 1 and (home := self.homes[truths.pop()]):
                    is_right = all(layer.mentions[id].entity == home for id in ids)
                    name = partial(edits.attribute, quotation.start, home, role)
                    yield f"{'Confirm' if is_right else 'Name'} the {role}", (name, self.everywhere)
        for entity, profile in self.cast.profiles.items():
            character = self.character(profile.ids)
            if (home := self.homes.get(character)) and home != entity and len(profile.ids) > 2:
                yield "Merge two entities", (partial(edits.merge, entity, home), self.everywhere)
            for form in profile.forms:
                truths = {self.truth[id] for id in form.ids if id in self.truth}
                if form.kind != Kind.PRONOUN and len(truths) == 1 and truths != {character}:
                    split = partial(edits.split, entity, [form.key], self.homes[truths.pop()])
                    yield "Split a form off", (split, self.everywhere)
        for id, character in self.truth.items():
            if (home := self.homes[character]) and home != layer.mentions[id].entity:
                near = partial(follow, layer, self.assistant, layer.position(id)[0])
                yield "Move a mention", (partial(operations.move, layer, [id], home), near)

    def effect_of(self, edit: Edit) -> Effect:
        layer, (operation, follower) = self.layer, edit
        before = {id: state.entity for id, state in layer.mentions.items()}

        seconds, _ = timed(operation)
        for first, second, _ in broken(layer, layer.corrections):
            layer.put_correction(first, second, None)
        unfollowed = self.b_cubed()
        more_seconds, followed = timed(follower)
        gains = {
            id: (layer.mentions[id].entity == self.homes[truth]) - (before[id] == self.homes[truth])
            for id, truth in self.truth.items()
        }
        whole, by_solver = Counter(gains.values()), Counter(gains.get(id) for id in followed)
        end = self.b_cubed() + 1e-9
        layer.revert(layer.take_changes())
        counts = whole[1], whole[-1], by_solver[1], by_solver[-1], by_solver[None]
        return Effect(
            *counts, end < self.start, end < self.start <= unfollowed + 1e-9, seconds + more_seconds
        )


def main() -> None:
    settings = Settings(model=sys.argv[1] if sys.argv[1:] else "fiction", mentions="detect")
    effects: dict[str, list[Effect]] = defaultdict(list)
    for path in sorted((DATA / "novels").glob("*.txt")):
        corrector, possible = Corrector(Novel(path), settings), defaultdict(list)
        for kind, edit in corrector.corrections():
            possible[kind].append(edit)
        seconds = []
        for kind, edits in possible.items():
            for edit in random.Random(0).sample(edits, min(EACH, len(edits))):
                effects[kind].append(corrector.effect_of(edit))
                seconds.append(effects[kind][-1].seconds)
        print(f"{path.stem}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    effects["All"] = [effect for of_kind in effects.values() for effect in of_kind]
    heads = [
        "Mended",
        "Broken",
        "Mended by the solver",
        "Broken by it",
        "Moved by it, not in the key",
    ]
    print_table(
        ["Correction", "Made", *heads, "Lowered B-cubed", "Only through the solver"],
        (
            [kind, len(found), *map(sum, list(zip(*found, strict=True))[:-1])]
            for kind, found in effects.items()
        ),
    )


if __name__ == "__main__":
    main()
