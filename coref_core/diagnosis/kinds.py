"""The seven kinds of error, after Kummerfeld and Klein (2013), and undoing them."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from coref_core.diagnosis.case import Case, grouped
from coref_core.evaluation.metrics import Counts, count

# In the order in which they are undone.
KINDS = {
    "span": "The right mention with the wrong edges.",
    "conflated": "Mentions put in the entity of something else.",
    "extra_entity": "An entity that the key does not have.",
    "extra_mention": "A mention that the key does not have.",
    "missing_entity": "An entity that the response does not have.",
    "divided": "Mentions parted from the rest of their entity.",
    "missing_mention": "A mention that the response does not have.",
}
DIFFERENCES = (
    "The kinds are Kummerfeld and Klein's, but the counts cannot be compared with their tool's. "
    "Where an entity's earliest name or noun is extra or missing, we count that mention, and they "
    "count the rest of the entity as conflated or divided. Pronouns in an extra or missing entity "
    "are part of that one error here, and further conflated or divided pieces there. So we report "
    "more extra and missing mentions, and fewer conflated and divided entities."
)


class Error(NamedTuple):
    """One error of a response, of one of the seven kinds.

    `mentions` are the ones at fault, in reading order. `anchor` stands for the entity that they
    were wrongly put in or left out of. For a span it is the response's version of the mention.
    """

    kind: str
    mentions: tuple[int, ...]
    anchor: int | None = None

    @property
    def focus(self) -> int:
        return self.mentions[0]


def label(kind: str) -> str:
    return kind.replace("_", " ")


def find_errors(case: Case) -> list[Error]:
    """A mention that an answer's fault has spoilt makes no error."""
    corrected, spoilt = case.corrected, case.spoilt
    response = [
        [corrected.get(m, m) for m in entity if m not in spoilt]
        for entity in case.response_entities
    ]
    found = {m: entity for entity, mentions in enumerate(response) for m in mentions}
    anchors = {_anchor(case, entity) for entity in case.key_entities}
    errors = [
        Error("span", (right,), wrong) for wrong, right in corrected.items() if right not in spoilt
    ]
    for mentions in response:
        errors += _in_response_entity(case, mentions, anchors)
    for mentions in case.key_entities:
        errors += _in_key_entity(case, [m for m in mentions if m not in spoilt], found)
    return sorted(errors, key=lambda error: case.position(error.focus))


def _in_response_entity(case: Case, mentions: list[int], anchors: set[int]) -> Iterator[Error]:
    real, extra = [m for m in mentions if m >= 0], [m for m in mentions if m < 0]
    if len(mentions) > 1 and _is_all_but_pronouns(case, extra, real) and anchors.isdisjoint(real):
        yield Error("extra_entity", (*extra, *real))
        return
    anchor = _anchor(case, real) if real else None
    yield from (Error("extra_mention", (m,), anchor) for m in extra)
    for piece in grouped(real, case.pairing.key.entity_of.__getitem__).values():
        if anchor not in piece:
            yield Error("conflated", tuple(piece), anchor)


def _in_key_entity(case: Case, mentions: list[int], found: dict[int, int]) -> Iterator[Error]:
    present, missing = [m for m in mentions if m in found], [m for m in mentions if m not in found]
    if len(missing) > 1 and _is_all_but_pronouns(case, missing, present):
        yield Error("missing_entity", (*missing, *present))
        return
    anchor = _anchor(case, present) if present else None
    yield from (Error("missing_mention", (m,), anchor) for m in missing)
    for piece in grouped(present, found.__getitem__).values():
        if anchor not in piece:
            yield Error("divided", tuple(piece), anchor)


def _is_all_but_pronouns(case: Case, part: Sequence[int], rest: Sequence[int]) -> bool:
    """An entity of pronouns alone, such as a narrator, is not lost with a few of them."""
    if not part or not rest:
        return bool(part)
    return all(map(case.is_pronoun, rest)) and not all(map(case.is_pronoun, part))


def _anchor(case: Case, mentions: Sequence[int]) -> int:
    """The piece that holds this mention is the entity itself."""
    if len(mentions) == 1:
        return mentions[0]
    return next((m for m in mentions if not case.is_pronoun(m)), mentions[0])


def counts_after_undoing(case: Case, errors: Sequence[Error], kinds: Collection[str]) -> Counts:
    """A mention with a wrong span keeps it, wherever it moves, unless spans are undone too."""
    undone = sorted((e for e in errors if e.kind in kinds), key=lambda e: _ORDER[e.kind])
    if not undone:
        return case.pairing.counts
    corrected = case.corrected
    labels: dict[int, Hashable] = {corrected.get(m, m): e for m, e in case.in_response.items()}
    for error in undone:
        kind, mentions, anchor = error
        if kind.startswith("extra"):
            for m in mentions:
                if m < 0:
                    del labels[m]
                else:
                    labels[m] = error.focus, case.pairing.key.entity_of[m]
        elif kind in ("divided", "missing_mention") and anchor is not None:
            labels.update(dict.fromkeys(mentions, labels[anchor]))
        elif kind != "span":
            labels.update(dict.fromkeys(mentions, object()))
    mended = {error.focus for error in undone if error.kind == "span"}
    still_wrong = {right: wrong for right, wrong in case.misspanned.items() if right not in mended}
    entities = [
        [still_wrong.get(m, m) for m in entity]
        for entity in grouped(labels, labels.__getitem__).values()
        if len(entity) > case.pairing.drops_singletons
    ]
    return count(case.pairing.key.entities, entities)


_ORDER = {kind: place for place, kind in enumerate(KINDS)}
