"""One document under examination: both sides' mentions, numbered alike, on the key's text."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from coref_core.data.answers import Fault, faults_of
from coref_core.data.document import Document, Mention, Span, reading_order
from coref_core.data.kinds import Kind
from coref_core.diagnosis.describe import Describer, Description
from coref_core.evaluation.crac import is_zero
from coref_core.evaluation.pairing import Pairing
from coref_core.support.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Case:
    """One document of the key, paired with the response's.

    A mention is named by its number in the pairing: its place in the key, or a negative number if
    only the response has it.
    """

    pairing: Pairing
    describer: Describer
    _described: dict[int, Description] = field(default_factory=dict)

    @property
    def key(self) -> Document:
        return self.pairing.key.document

    @cached_property
    def mentions(self) -> dict[int, Mention]:
        """A mention of words that the key lacks is shown at the nearest token that it has."""
        pairing = self.pairing
        mentions = dict(enumerate(pairing.key.mentions))
        for place, number in enumerate(pairing.numbers):
            if number < 0:
                mentions[number] = pairing.in_key_text(place) or self._stand_in(place)
        return mentions

    def _stand_in(self, place: int) -> Mention:
        mention, covers = self.pairing.response.mentions[place], self.pairing.covers or []
        before = (token for at in reversed(range(mention.start)) for token in reversed(covers[at]))
        near = next((token for token in before if token >= 0), 0)
        return Mention(mention.id, ((near, near + 1),))

    @cached_property
    def _unplaced_zeros(self) -> dict[int, str]:
        """The words of the response's zeros whose empty node the key lacks, by number."""
        pairing, response = self.pairing, self.pairing.response
        if pairing.covers is None or not response.document.empty_nodes:
            return {}
        return {
            number: response.document.text_of(spans)
            for number, spans in zip(pairing.numbers, response.mentions, strict=True)
            if number < 0 and is_zero(response.document, spans)
            if pairing.covers[spans.start if spans.head is None else spans.head][0] < 0
        }

    @cached_property
    def key_entities(self) -> list[list[int]]:
        """Each in reading order, as are those of the response."""
        return [sorted(entity, key=self.position) for entity in self.pairing.key.entities]

    @cached_property
    def response_entities(self) -> list[list[int]]:
        numbers = self.pairing.numbers
        return [
            sorted(numbers[places.start : places.stop], key=self.position)
            for places in self.pairing.response.entities
        ]

    @cached_property
    def in_response(self) -> dict[int, int]:
        """The response's entity for each of its mentions."""
        return dict(zip(self.pairing.numbers, self.pairing.response.entity_of, strict=True))

    @cached_property
    def corrected(self) -> dict[int, int]:
        """The key's number for each response mention whose span alone is wrong."""
        missing = [m for m in range(len(self.pairing.key.mentions)) if m not in self.in_response]
        extra = [m for m in self.pairing.numbers if m < 0 and m not in self._unplaced_zeros]
        if not missing or not extra:
            return {}
        ours, theirs = (grouped(side, lambda m: self.describe(m).core) for side in (missing, extra))
        found = {theirs[core][0]: ours[core][0] for core in ours if core in theirs}
        paired = {*found, *found.values()}
        ours, theirs = (
            grouped((m for m in side if m not in paired), lambda m: self.describe(m).head)
            for side in (missing, extra)
        )
        return found | {
            theirs[head][0]: ours[head][0]
            for head in ours
            if len(ours[head]) == len(theirs.get(head, ())) == 1
        }

    @cached_property
    def misspanned(self) -> dict[int, int]:
        """The inverse of `corrected`."""
        return {right: wrong for wrong, right in self.corrected.items()}

    @property
    def faults(self) -> tuple[Fault, ...]:
        return faults_of(self.pairing.response.document)

    @cached_property
    def spoilt(self) -> set[int]:
        """The mentions that one side lacks only because of a fault in a language model's answer."""
        harmful = (fault for fault in self.faults if fault.kind != "guessed")
        if not (tokens := {token for fault in harmful for token in range(*fault.span)}):
            return set()
        found = {
            number
            for number, mention in self.mentions.items()
            if number < 0 or number not in self.in_response
            if mention.start in tokens or mention.end - 1 in tokens
        }
        twins = self.corrected | self.misspanned
        return found | {twins[number] for number in found if number in twins}

    def position(self, number: int) -> tuple[int, int, tuple[Span, ...]]:
        return reading_order(self.mentions[number])

    def describe(self, number: int) -> Description:
        if number not in self._described:
            found = self.describer(self.mentions[number])
            is_unplaced = number in self._unplaced_zeros
            self._described[number] = found._replace(is_zero=True) if is_unplaced else found
        return self._described[number]

    def is_pronoun(self, number: int) -> bool:
        """Whether a mention is a pronoun or a zero, which says as little of its entity."""
        described = self.describe(number)
        return described.is_zero or described.wording.kind == Kind.PRONOUN

    def text(self, number: int) -> str:
        return self._unplaced_zeros.get(number) or self.key.text_of(self.mentions[number])


def grouped(items: Iterable[int], key: Callable[[int], Hashable]) -> dict[Hashable, list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
