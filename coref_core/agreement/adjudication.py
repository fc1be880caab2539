"""An adjudicated layer. It always holds the current proposal, and each decision is an edit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from coref_core.agreement.by_hand import ByHand, edited_by_hand
from coref_core.agreement.common_text import mention_on, revisions_towards
from coref_core.agreement.details import Details
from coref_core.agreement.placing import make_room
from coref_core.agreement.proposal import ARC, LINK, SPAN, Decision, Option, Proposal, Question
from coref_core.agreement.votes import Vote, Votes
from coref_core.data.display import shortened
from coref_core.data.document import CONFIRMED_NAME, Document, Mention
from coref_core.data.segmentation import Revisions, revised
from coref_core.editing.descriptions import TYPE
from coref_core.editing.editor import Editor
from coref_core.editing.operations import without_offsets
from coref_core.layers.layer import Entity, Layer, MentionState
from coref_core.rules.links import PARTING
from coref_core.support.records import as_record
from coref_core.workspace import Workspace
from coref_core.workspace.edits import replayed

_VOTES, _REVISIONS = "votes", "revisions"


def start(workspace: Workspace, text_layer: int, votes: Votes) -> int:
    """Begin an adjudication on a copy of the votes, which later edits cannot unsettle."""
    imported, layer = workspace.imported(text_layer), Layer()
    revisions = revisions_towards(imported, votes.text or workspace.document(text_layer))
    votes = replace(votes, of_entities=_entity_attributes(workspace, text_layer, votes))
    stored = [[kind, offset, value] for (kind, offset), value in revisions.items()]
    layer.put_adjudication(_VOTES, votes.as_data() | {_REVISIONS: stored})
    for (kind, offset), value in revisions.items():
        layer.put_revision(kind, offset, value)
    _adopt(layer, imported, revisions, Proposal(votes), (), ByHand())
    return workspace.start_layer(text_layer, layer, mode="manual", name="adjudicated")


def _entity_attributes(workspace: Workspace, text_layer: int, votes: Votes) -> tuple[str, ...]:
    """The attributes that the annotators' layers, if they are here, keep on entities."""
    names = set(votes.of_entities)
    for entry in workspace.layers_of(workspace.entry(text_layer).document):
        if entry.name in votes.annotators:
            entities = replayed(workspace.edits.history(entry.id)).entities.values()
            names.update(name for entity in entities for name, _ in entity.attributes)
    return tuple(sorted(names))


class Adjudication:
    """An open adjudication: its votes, its decisions and the proposal that follows.

    `text` has the tokens that the votes count. The layer's own may differ from them.
    """

    def __init__(self, workspace: Workspace, id: int, seconds: float = 10.0) -> None:
        self.editor = Editor(workspace, id)
        stored = self.editor.layer.adjudication[_VOTES]
        self.votes = Votes.from_data(stored)
        self._revisions = {(kind, at): value for kind, at, value in stored.get(_REVISIONS, ())}
        self.text = revised(self.editor.imported, self._revisions)
        self._proposal = lru_cache(8)(partial(Proposal, self.votes, seconds=seconds))
        self._latest: tuple[int, ByHand, Details] | None = None

    @property
    def decisions(self) -> tuple[Decision, ...]:
        stored = self.editor.layer.adjudication
        return tuple(Decision.from_data(stored[str(n)]) for n in range(1, len(stored)))

    @property
    def proposal(self) -> Proposal:
        """The proposal for the mentions and entities."""
        return self._proposal_for(self.decisions, self._current()[0])

    @property
    def details(self) -> Details:
        """The proposal of attributes and links."""
        return self._current()[1]

    @property
    def questions(self) -> list[Question]:
        """All that are open, in the order of asking."""
        return [*self.proposal.questions, *self.details.questions]

    def decide(self, *options: Option) -> None:
        """Record these options as decisions, in one edit."""
        earlier, new = self.decisions, [_hashable(option.decision) for option in options]
        by_hand, decisions = self._current()[0], (*earlier, *new)

        def operation(layer: Layer) -> str:
            for number, decision in enumerate(new, len(earlier) + 1):
                layer.put_adjudication(str(number), as_record(decision))
            proposal = self._proposal_for(decisions, by_hand)
            _adopt(layer, self.editor.imported, self._revisions, proposal, decisions, by_hand)
            if len(new) != 1:
                return f"settled {len(new):,} disagreements"
            words = shortened(self.text.text_of(self.votes.mention(new[0].item)))
            return f"settled the {subject_of(new[0])} of “{words}”"

        self.editor.edit(operation)

    def _proposal_for(self, decisions: Sequence[Decision], by_hand: ByHand) -> Proposal:
        return self._proposal(tuple(d for d in decisions if not d.is_detail), by_hand.places)

    def _current(self) -> tuple[ByHand, Details]:
        editor = self.editor
        if self._latest is None or self._latest[0] != editor.revision:
            by_hand = edited_by_hand(editor, self.votes.ids)
            details = Details(self.votes, editor.layer, self.decisions, by_hand)
            self._latest = editor.revision, by_hand, details
        return self._latest[1:]


def subject_of(decision: Decision) -> str:
    """What it settles, in a word or two."""
    link = f"{decision.name.replace('_', ' ')} link"
    attribute = "type" if decision.name == TYPE else decision.name
    return {SPAN: "span", LINK: "entity", ARC: link}.get(decision.kind, attribute)


def _hashable(decision: Decision) -> Decision:
    return decision._replace(together=tuple(decision.together), apart=tuple(decision.apart))


def _entity_of(votes: list[Vote]) -> Entity:
    """An entity with the first name that a vote gives, and the type if all agree on it."""
    attributes = [dict(vote.attributes) for vote in votes]
    name = next(filter(None, (values.get("entity_name") for values in attributes)), "")
    types = {values.get("etype", "") for values in attributes}
    return Entity(name, types.pop() if len(types) == 1 else "")


def _adopt(
    layer: Layer,
    imported: Document,
    revisions: Revisions,
    proposal: Proposal,
    decisions: Sequence[Decision],
    by_hand: ByHand,
) -> None:
    """Change the layer as little as gives it all that is proposed."""
    votes = proposal.votes
    marked = _in_layer(layer, imported, revisions, proposal)
    _place(layer, proposal, marked)
    details = Details(votes, layer, decisions, by_hand)
    if votes.links is None:
        _drop_overruled_links(layer, by_hand)
    else:
        details.write(layer)
    unsettled = {question.item for question in (*proposal.questions, *details.questions)}
    for item in marked:
        state = layer.mentions[votes.ids[item]]
        if state.reviewed != (item not in unsettled):
            layer.put_mention(votes.ids[item], state._replace(reviewed=item not in unsettled))


def _in_layer(
    layer: Layer, imported: Document, revisions: Revisions, proposal: Proposal
) -> dict[int, Vote]:
    """The votes that the layer is to hold, on its own tokens. Other items' mentions are removed."""
    ids = proposal.votes.ids
    proposed = {id: item for item, id in enumerate(ids) if (SPAN, item) not in proposal.answered}
    for id in [id for id, item in proposed.items() if item not in proposal.marked]:
        layer.put_mention(id, None)
    wanted = (vote.spans for item, vote in proposal.marked.items() if ids[item] in proposed)
    covers = make_room(layer, imported, revisions, wanted, proposed)
    taken = {(), *(state.spans for id, state in layer.mentions.items() if id not in proposed)}
    found = {}
    for item, vote in proposal.marked.items():
        placed = mention_on(
            Mention("", vote.spans, head=vote.head, attributes=vote.attributes), covers
        )
        if ids[item] not in proposed:
            if ids[item] in layer.mentions:
                found[item] = vote
        elif placed.spans in taken:
            layer.put_mention(ids[item], None)
        else:
            taken.add(placed.spans)
            found[item] = Vote(placed.spans, vote.entity, placed.head, placed.attributes)
    return found


def _place(layer: Layer, proposal: Proposal, marked: dict[int, Vote]) -> None:
    """Put each mention in its entity. An entity keeps the number that most of them had."""
    ids, by_hand = proposal.votes.ids, proposal.answered
    entities = defaultdict(list)
    for item in marked:
        entities[proposal.labels[item]].append(item)
    used: set[int] = set()
    highest = max(layer.entities, default=0)
    for items in sorted(entities.values(), key=len, reverse=True):
        placed = (ids[i] for i in items if (LINK, i) not in by_hand)
        held = Counter(layer.mentions[id].entity for id in placed if id in layer.mentions)
        number = next(
            (candidate for candidate, _ in held.most_common() if candidate not in used), None
        )
        if number is None:
            number = highest = highest + 1
            layer.put_entity(number, _entity_of([marked[item] for item in items]))
        used.add(number)
        for item in items:
            vote, state = marked[item], layer.mentions.get(ids[item])
            if state is None or (state.spans != vote.spans and (SPAN, item) not in by_hand):
                rest = {name: value for name, value in vote.attributes if name != CONFIRMED_NAME}
                _, _, note = (rest.pop(key, "") for key in ("entity_name", "unsure", "note"))
                if layer.entities[number].type:
                    rest.pop("etype", None)
                if state and proposal.votes.links is not None:  # Its attributes may be by hand.
                    offsets = rest.items() - set(without_offsets(vote.attributes))
                    rest = dict((*without_offsets(state.attributes), *sorted(offsets)))
                present = state.entity if state else number
                state = MentionState(
                    vote.spans, present, False, False, note, vote.head, tuple(rest.items())
                )
            if (LINK, item) not in by_hand:
                state = state._replace(entity=number)
            if state != layer.mentions.get(ids[item]):
                layer.put_mention(ids[item], state)
    for number in layer.entities.keys() - layer.members.keys():
        layer.put_entity(number, None)


def _drop_overruled_links(layer: Layer, by_hand: ByHand) -> None:
    """An older adjudication shows the file's links, which must not stand in a decision's way."""
    for arc in list(layer.arcs):
        source, target = map(layer.mentions.get, arc[1:])
        is_inside = source and target and source.entity == target.entity
        if is_inside and arc.kind in PARTING and arc[:2] not in by_hand.links:
            layer.put_arc(arc, None)
