"""The corrections that a user makes on the graph, as a list in which each can be undone.

A `ListedCorrection` is one line of that list: Same, Different or a new score for a pair of
mentions, or a repair that was taken for it. A pair has at most one repair, and one of the others.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from coref_core.data.corrections import Correction, Corrections, KnownEntity, NewScore
from coref_core.errors import CorefError
from coref_core.pipeline.correcting import corrected
from coref_core.pipeline.prepared import Prepared

SAME, DIFFERENT, SCORE, REPAIR, LAYER = KINDS = ("same", "different", "score", "repair", "layer")
"""`LAYER` stands for all of a layer's corrections, once a link has carried them elsewhere."""


@dataclass(frozen=True)
class ListedCorrection:
    """One thing that the user did to the `pair` of mention ids, with `words` that say what."""

    kind: str
    pair: tuple[str, ...]
    words: str
    corrections: Corrections

    @property
    def key(self) -> str:
        """Names it within a list."""
        return _key(self.pair, self.kind == REPAIR)

    def as_data(self) -> dict[str, Any]:
        """The keys are part of the formats of the workspace and of links."""
        made = self.corrections
        parts = {"pairs": made.pairs, "scores": made.scores, "entities": made.entities}
        return {"kind": self.kind, "pair": self.pair, "words": self.words} | {
            name: rows for name, rows in parts.items() if rows
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """Raises `ValueError`, `TypeError` or `LookupError` for data of another shape."""
        made = Corrections(
            pairs=tuple(Correction(str(a), str(b), bool(x)) for a, b, x in data.get("pairs", ())),
            scores=tuple(NewScore(str(a), str(b), float(x)) for a, b, x in data.get("scores", ())),
            entities=tuple(
                KnownEntity(tuple(map(str, ids)), str(name))
                for ids, name in data.get("entities", ())
            ),
        )
        if data["kind"] not in KINDS or not all(0 <= new.score <= 1 for new in made.scores):
            raise ValueError(data)
        if data["kind"] == SCORE and not made.scores:
            raise ValueError(data)
        return cls(data["kind"], tuple(map(str, data["pair"])), str(data["words"]), made)


@dataclass(frozen=True)
class CorrectionList:
    """A document's corrections, the oldest first. `set_aside` are those that a link displaced."""

    made: tuple[ListedCorrection, ...] = ()
    set_aside: tuple[ListedCorrection, ...] = ()

    def on(self, pair: Iterable[str], *, repair: bool = False) -> ListedCorrection | None:
        key = _key(pair, repair)
        return next((made for made in self.made if made.key == key), None)

    def without(self, *keys: str) -> Self:
        return replace(self, made=tuple(made for made in self.made if made.key not in keys))

    def adding(self, new: ListedCorrection) -> Self:
        """It takes the place of an earlier correction of the same pair."""
        return replace(self, made=(*self.without(new.key).made, new))

    def replaced_by(self, others: Sequence[ListedCorrection]) -> Self:
        """With `others` in force, and whatever they lack set aside."""
        aside = {made.key: made for made in (*self.made, *self.set_aside) if made not in others}
        return type(self)(tuple(others), tuple(aside.values()))

    def as_json(self) -> str:
        return json.dumps({name: [c.as_data() for c in part] for name, part in vars(self).items()})

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts = json.loads(text or "{}").items()
        return cls(**{name: tuple(map(ListedCorrection.from_data, part)) for name, part in parts})


def _key(pair: Iterable[str], is_repair: bool) -> str:
    return json.dumps([is_repair, *sorted(pair)])


def summed(made: Iterable[ListedCorrection]) -> Corrections:
    return sum((listed.corrections for listed in made), Corrections())


def contradicted(
    prepared: Prepared,
    given: Corrections,
    earlier: Sequence[ListedCorrection],
    new: ListedCorrection,
) -> list[ListedCorrection] | None:
    """The earlier corrections that cannot all stand with a new one, or None if all can.

    None of them can be left out. The list is empty if the new one contradicts the `given`
    corrections, which are the file's or the layer's.
    """
    fixed = Corrections(pairs=given.pairs, entities=given.entities) + new.corrections

    def is_consistent(others: Iterable[ListedCorrection]) -> bool:
        try:
            corrected(prepared, fixed + summed(others), prepared.text.again(None))
        except CorefError:
            return False
        return True

    if is_consistent(earlier):
        return None
    needed = list(earlier)
    for candidate in earlier:
        if not is_consistent(rest := [other for other in needed if other is not candidate]):
            needed = rest
    return needed
