"""What the narration around a turn says of the people in it, as features."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from coref_core.language.clauses import Role
from coref_core.language.speech.people import People
from coref_core.language.speech.turns import Turn

BACK, _AHEAD = 500, 120
"""How many tokens before and after a turn are read."""

Features = dict[str, float]


class Narration:
    """The narration around one of the `turns`, less the sentence of the token `hidden`.

    By each person's key, it has their `features`, the distance and place of their `nearest`
    mention and, in `subjects`, the mention that is a main subject in the turn's own paragraph.
    """

    def __init__(
        self, people: People, turns: Sequence[Turn], number: int, hidden: int | None
    ) -> None:
        self.features: dict[Hashable, Features] = defaultdict(dict)
        self.nearest: dict[Hashable, tuple[int, int]] = {}
        self.subjects: dict[Hashable, int] = {}
        self._people, self._layout, self._turn = people, people.layout, turns[number]
        self._earlier = turns[number - 1] if number else None
        self._later = turns[number + 1] if number + 1 < len(turns) else None
        for side, places in self._read(hidden).items():
            self._rank(side, places)

    def _read(self, hidden: int | None) -> dict[str, list[int]]:
        """Note who is mentioned where, and give the subjects on each side of the turn."""
        layout, turn, earlier, later = self._layout, self._turn, self._earlier, self._later
        sentence = layout.parse.sentence
        tagged = {sentence[other.tag.verb] for other in (earlier, later) if other and other.tag}
        start, end = earlier.end if earlier else 0, later.start if later else len(sentence)
        subjects: dict[str, list[int]] = defaultdict(list)
        for place in layout.places_in((turn.start - BACK, turn.end + _AHEAD), 0):
            head, key = layout.traits[place].head, self._people.keys[place]
            if key is None or (hidden is not None and sentence[head] == sentence[hidden]):
                continue
            distance = turn.start - head if head < turn.start else 3 * max(head - turn.end, 0)
            self.nearest[key] = min(self.nearest.get(key, (distance, place)), (distance, place))
            features = self.features[key]
            features["mentions near"] = features.get("mentions near", 0) + 1
            if sentence[head] in tagged or not start <= head <= end:
                continue
            side = "before" if head < turn.start else "inside" if head < turn.end else "after"
            features[f"named {side}"] = 1
            if self._acts(place):
                subjects[side].append(place)
                edge = turn.start if side == "before" else turn.end - 1
                if layout.has_paragraphs and layout.paragraphs[head] == layout.paragraphs[edge]:
                    subjects[f"{side} in its paragraph"].append(place)
        return subjects

    def _acts(self, place: int) -> bool:
        """Whether it is a subject, or the owner of one, as in "her eyes filled"."""
        parse, traits = self._layout.parse, self._layout.traits[place]
        owns = traits.possessive and parse.dep[parse.parent[traits.head]] in ("nsubj", "nsubjpass")
        return owns or traits.position.role == Role.SUBJECT

    def _rank(self, side: str, subjects: Sequence[int]) -> None:
        parse, keys = self._layout.parse, self._people.keys
        heads = {place: self._layout.traits[place].head for place in subjects}
        closest = subjects[-1] if side.startswith("before") else subjects[0]
        main = min(
            (p for p in subjects if parse.sentence[heads[p]] == parse.sentence[heads[closest]]),
            key=lambda place: parse.depth[heads[place]],
        )
        for name, place in (("last", closest), ("first", subjects[0]), ("main", main)):
            self.features[keys[place]][f"{name} subject {side}"] = 1
        if side.endswith("paragraph"):
            self.subjects.setdefault(keys[main], main)
