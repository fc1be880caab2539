"""A run, with what the page derives from it. Worked out once, however often the page is redrawn."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coref_core.data.corrections import Corrections
from coref_core.data.display import colour, shortened
from coref_core.data.document import Partition
from coref_core.data.graph import Ints, as_pairs
from coref_core.editing.correction_list import CorrectionList, ListedCorrection
from coref_core.evaluation import Scores, score
from coref_core.explain import why
from coref_core.explain.conflicts import Conflict, conflict_at, conflicts
from coref_core.explain.paths import Step
from coref_core.explain.sentences import Sentence
from coref_core.explain.violations import Violation, Violations
from coref_core.pipeline.run import Run
from coref_core.support.lazy import cached_property
from coref_ui.render.entity_numbers import EntityNumbers
from coref_ui.render.nodes import Node, node
from coref_ui.widgets.documents import OpenLayer


@dataclass(eq=False)
class RunView:
    """A run as Inspect's panels show it.

    The run obeys the `given` corrections, of the file or the layer, and the user's `corrections`.
    `what_changed` compares it with the run before, and `latest` is the correction that did that.
    `memo` holds what a panel has prepared.
    """

    opened: OpenLayer
    run: Run
    numbers: EntityNumbers
    given: Corrections = field(default_factory=Corrections)
    corrections: CorrectionList = field(default_factory=CorrectionList)
    what_changed: str = ""
    latest: ListedCorrection | None = None
    memo: dict[Any, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.after = self.run.partition(self.run.after)
        self.before = self.run.partition(self.run.before)
        self.number_of = self.numbers.of(self.after, remember=True, split_from=self.before)
        self.violations = Violations(self.run, self.run.before)
        self.remaining = Violations(self.run, self.run.after)

    @property
    def gold(self) -> Partition | None:
        return self.run.scored.key_in(self.run.source)

    @property
    def gold_label(self) -> str:
        return "model-labelled entities" if self.opened.sample else "file's entities"

    @cached_property
    def singletons(self) -> str:
        """They count only if both sides mark them."""
        marked = self.gold and any(len(entity) == 1 for entity in self.gold.entities)
        return "keep" if marked and not self.run.scored.drops_singletons else "drop"

    def scores(self, labels: Ints) -> Scores:
        key = "scores", labels.tobytes()
        if key not in self.memo:
            self.memo[key] = score(
                self.run.source, self.run.document(labels), singletons=self.singletons
            )
        scores: Scores = self.memo[key]
        return scores

    @cached_property
    def numbers_before(self) -> dict[str, int]:
        return self.numbers.of(self.before)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return conflicts(self.run)

    def conflict_at(self, places: Sequence[int]) -> int | None:
        """The number of the conflict that a selected pair belongs to."""
        return conflict_at(self.conflicts, self.run, *places) if len(places) == 2 else None

    def violation(self, places: Sequence[int]) -> Violation | None:
        joined = len(places) == 2 and self.run.before[places[0]] == self.run.before[places[1]]
        if joined and self.run.problem.forbids(as_pairs(places))[0]:
            return self.violations.explain(*places)
        return None

    def explanation(self, first: int, second: int) -> why.Explanation:
        key = "why", first, second
        if key not in self.memo:
            self.memo[key] = why.explain(self.run, first, second)
        explanation: why.Explanation = self.memo[key]
        return explanation

    def path(self, places: Sequence[int]) -> list[Step]:
        """The links that joined a forbidden pair, or that hold an allowed one."""
        if violation := self.violation(places):
            return violation.path
        return self.explanation(*places).path if len(places) == 2 else []

    def path_ids(self, places: Sequence[int]) -> list[str]:
        return self.ids(step.end for step in self.path(places)[:-1])

    def ids(self, places: Iterable[int]) -> list[str]:
        return [self.run.mentions[place].id for place in places]

    def context(self, place: int) -> str:
        """The words around a mention, which tell one "him" from another."""
        document, mention = self.run.source, self.run.mentions[place]
        first, last = document.sentences[document.sentence_of(mention.start)]
        start, end = max(first, mention.start - 2), min(last, mention.end + 2)
        return shortened(document.span_text((start, end)), 27)

    def chip(self, place: int) -> Node:
        mention = self.run.mentions[place]
        sentence = self.run.source.sentence_of(mention.start) + 1
        return chip(
            mention.id, self.run.text(place), self.number_of[mention.id], f"Sentence {sentence}"
        )

    def plain_chip(self, place: int, numbers: Mapping[str, int] | None = None) -> Node:
        """One that selects nothing, to stand in a button. `numbers` are another partition's."""
        id = self.run.mentions[place].id
        return chip("", self.run.text(place), (numbers or self.number_of)[id], self.context(place))

    def prose(self, sentences: Iterable[Sentence]) -> Node:
        parts = (part for sentence in sentences for part in (*sentence, " "))
        return node("p", *(self.chip(part) if isinstance(part, int) else part for part in parts))

    def chain(self, path: Sequence[Step]) -> Node:
        """A path's mentions, with each link's score and a mark on those that were cut."""
        parts = [self.chip(path[0].start)]
        for start, end, strength, tie in path:
            is_cut = self.run.after[start] != self.run.after[end]
            label = tie.name if tie else f"{strength:.2f}"
            link = node(
                "span",
                f"{label} cut" if is_cut else label,
                style="link cut" if is_cut else "link",
                selects=self.ids((start, end)),
            )
            parts += [link, self.chip(end)]
        return node("div", *parts, style="chain")


def chip(id: str, text: str, number: int, hint: str = "", style: str = "") -> Node:
    label = node("sub", str(number)) if number else None
    return node(
        "span",
        shortened(text, 32),
        label,
        style=f"chip {style}",
        selects=[id] if id else (),
        colour=colour(number),
        hint=hint,
    )
