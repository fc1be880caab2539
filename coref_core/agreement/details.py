"""The attributes and links that best fit the votes, and the questions that they leave.

They are proposed for the mentions and entities that the adjudicated layer has, so that two
annotators who point at one entity agree, whichever of its mentions they chose.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from coref_core.agreement.by_hand import ByHand
from coref_core.agreement.proposal import ARC, ATTRIBUTE, Decision, Option, Question
from coref_core.agreement.votes import LinkVote, Votes
from coref_core.data.document import IDENTITY, NONREFERRING, with_attribute
from coref_core.editing.descriptions import TYPE
from coref_core.layers.layer import Arc, Layer
from coref_core.rules.links import PARTING


class _Value(NamedTuple):
    """An attribute's value for some items of one entity: for all of them if `of_entity`."""

    name: str
    value: str
    items: Sequence[int]
    of_entity: bool


class Details:
    """The proposal for a layer's attributes and links, as the layer stands when this is made."""

    def __init__(
        self, votes: Votes, layer: Layer, decisions: Sequence[Decision], by_hand: ByHand
    ) -> None:
        self._votes, self._by_hand = votes, by_hand
        self._decided = {(d.kind, d.name, d.item): (n, d) for n, d in enumerate(decisions)}
        self.entity_of = {
            item: layer.mentions[id].entity
            for item, id in enumerate(votes.ids)
            if id in layer.mentions
        }
        self._kept: dict[tuple[int, int], list[int]] = defaultdict(list)
        members = defaultdict(list)
        for item, entity in self.entity_of.items():
            members[entity].append(item)
            for annotator, vote in enumerate(votes.items[item]):
                if vote:
                    self._kept[annotator, vote.entity].append(item)
        self.questions: list[Question] = []
        self._values = [
            value
            for name in votes.attributes
            for entity, items in members.items()
            if (name, entity) not in by_hand.attributes
            for value in self._values_of(name, items, len(layer.members[entity]))
        ]
        self._arcs = dict(self._proposed_arcs())
        self.questions.sort(key=lambda question: question.place)

    @property
    def clear_majorities(self) -> list[Option]:
        """The answers to open questions that more than half of the annotators give."""
        firsts = (question.options[0] for question in self.questions)
        return [o for o in firsts if 2 * len(o.annotators) > len(self._votes.annotators)]

    def _values_of(self, name: str, items: list[int], size: int) -> Iterator[_Value]:
        votes = self._votes
        of_entity = votes.is_of_entity(name, items)
        for group in [items] if of_entity else [[item] for item in items]:
            if not (
                open_items := [
                    i for i in group if (name, votes.ids[i]) not in self._by_hand.attributes
                ]
            ):
                continue
            if name == NONREFERRING and size > 1:  # The question of its entity has settled that.
                value = ""
            elif decided := self._decision(ATTRIBUTE, name, open_items):
                value = decided.value
            else:
                said = self._said(name, open_items, of_entity)
                options = [
                    Option(
                        Decision(ATTRIBUTE, open_items[0], name=name, value=said[voters[0]]), voters
                    )
                    for voters in _ranked(said)
                ]
                self._ask(options, open_items[1:], of_entity)
                value = options[0].decision.value
            yield _Value(name, value, open_items, of_entity)

    def _said(self, name: str, items: Sequence[int], of_entity: bool) -> dict[int, str]:
        """Each annotator's value, at the first of these mentions that they marked."""
        said, elsewhere = {}, set()
        for annotator in range(len(self._votes.annotators)):
            if vote := next(filter(None, (self._votes.items[i][annotator] for i in items)), None):
                said[annotator] = dict(vote.attributes).get(name, "")
                if (
                    self.entity_of[self._kept[annotator, vote.entity][0]]
                    != self.entity_of[items[0]]
                ):
                    elsewhere.add(annotator)
        # When an annotator's entity is divided, its id stays with the part that comes first.
        if name == IDENTITY and of_entity and said.keys() - elsewhere:
            return {annotator: said[annotator] for annotator in said if annotator not in elsewhere}
        return said

    def _proposed_arcs(self) -> Iterator[tuple[Arc, str]]:
        votes, cast = self._votes, defaultdict(list)
        for link in votes.links or ():
            if link.source in self.entity_of:
                cast[link.kind, link.source].append(link)
        for (kind, item), links in cast.items():
            if (kind, votes.ids[item]) in self._by_hand.links:
                continue
            ends = {
                annotator: self._ends([link for link in links if link.annotator == annotator])
                for annotator, vote in enumerate(votes.items[item])
                if vote
            }
            if not (decided := self._decision(ARC, kind, [item])):
                said = {
                    annotator: frozenset(
                        (self.entity_of[end], label) for end, label in targets.items()
                    )
                    for annotator, targets in ends.items()
                }
                options = [
                    Option(
                        Decision(ARC, item, voters[0], name=kind),
                        voters,
                        members=list(ends[voters[0]]),
                        labels=list(ends[voters[0]].values()),
                    )
                    for voters in _ranked(said)
                ]
                self._ask(options)
                decided = options[0].decision
            assert decided.annotator is not None
            for end, label in ends[decided.annotator].items():
                yield Arc(kind, votes.ids[item], votes.ids[end]), label

    def _ends(self, links: Sequence[LinkVote]) -> dict[int, str]:
        """The targets that the layer can hold, with their labels.

        For one that was rejected, the nearest mention of the annotator's entity stands in.
        """
        ends = {}
        for link in links:
            entity = int(self._votes.entities[link.target, link.annotator])
            kept = [item for item in self._kept[link.annotator, entity] if item != link.source]
            if kept:
                end = min(kept, key=lambda item: abs(item - link.target))
                if link.kind not in PARTING or self.entity_of[end] != self.entity_of[link.source]:
                    ends[end] = link.label
        return ends

    def _decision(self, kind: str, name: str, items: Sequence[int]) -> Decision | None:
        """The latest about any of these."""
        found = [
            self._decided[key] for item in items if (key := (kind, name, item)) in self._decided
        ]
        return max(found)[1] if found else None

    def _ask(
        self, options: list[Option], followers: Sequence[int] = (), of_entity: bool = False
    ) -> None:
        if len(options) > 1:
            first = options[0].decision
            self.questions.append(Question(first.kind, first.item, options, followers, of_entity))

    def write(self, layer: Layer) -> None:
        """Give these attributes and links to the layer that they were proposed for."""
        votes, on_entities = self._votes, {TYPE, IDENTITY, *self._votes.of_entities}
        for name, value, items, of_entity in self._values:
            if name in on_entities:
                number, of_value = self.entity_of[items[0]], value * of_entity
                entity = layer.entities[number]
                if name == TYPE:
                    layer.put_entity(number, entity._replace(type=of_value))
                else:
                    layer.put_entity(
                        number,
                        entity._replace(
                            attributes=with_attribute(entity.attributes, name, of_value)
                        ),
                    )
            on_mentions = "" if of_entity and name in on_entities else value
            for id in map(votes.ids.__getitem__, items):
                state = layer.mentions[id]
                if (
                    changed := with_attribute(state.attributes, name, on_mentions)
                ) != state.attributes:
                    layer.put_mention(id, state._replace(attributes=changed))
        for arc in layer.arcs.keys() - self._arcs.keys():
            if arc[:2] not in self._by_hand.links or arc.source not in layer.mentions:
                layer.put_arc(arc, None)
        for arc, label in self._arcs.items():
            layer.put_arc(arc, label)


def _ranked(said: Mapping[int, Hashable]) -> list[list[int]]:
    """The annotators who give each answer, the commonest first.

    Among equals something goes before nothing, and then the earlier annotator's.
    """
    voters = defaultdict(list)
    for annotator, answer in said.items():
        voters[answer].append(annotator)
    return [
        voters[vote] for vote in sorted(voters, key=lambda vote: (-len(voters[vote]), not vote))
    ]
