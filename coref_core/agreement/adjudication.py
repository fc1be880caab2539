"""An adjudicated layer. It always holds the current proposal, and each decision is an edit."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache

from coref_core.agreement.proposal import SPAN, Decision, Option, Proposal
from coref_core.agreement.votes import Votes
from coref_core.display import shortened
from coref_core.editing.editor import Editor
from coref_core.layer import Entity, Layer, Marked
from coref_core.workspace import Workspace

_VOTES = "votes"


def start(workspace: Workspace, text_layer: int, votes: Votes) -> int:
    """The votes are copied, so that later edits by the annotators cannot unsettle a decision."""
    layer = Layer()
    layer.put_adjudication(_VOTES, votes.as_data())
    _adopt(layer, Proposal(votes), ())
    return workspace.start_layer(text_layer, layer, mode="manual", name="adjudicated")


class Adjudication:
    def __init__(self, workspace: Workspace, id: int, seconds: float = 10.0) -> None:
        self.editor = Editor(workspace, id)
        self.votes = Votes.from_data(self.editor.layer.adjudication[_VOTES])
        self._proposal = lru_cache(8)(lambda decisions: Proposal(self.votes, decisions, seconds))

    @property
    def decisions(self) -> tuple[Decision, ...]:
        stored = self.editor.layer.adjudication
        return tuple(_hashable(Decision(*stored[str(n)])) for n in range(1, len(stored)))

    @property
    def proposal(self) -> Proposal:
        return self._proposal(self.decisions)

    def decide(self, *options: Option) -> None:
        """As one edit."""
        earlier, new = self.decisions, [_hashable(option.decision) for option in options]
        kept = self._edited_by_hand() - {self.votes.ids[decision.item] for decision in new}

        def operation(layer: Layer) -> str:
            for number, decision in enumerate(new, len(earlier) + 1):
                layer.put_adjudication(str(number), decision)
            _adopt(layer, self._proposal((*earlier, *new)), kept)
            if len(new) != 1:
                return f"settled {len(new):,} disagreements"
            words = shortened(self.editor.source.text_of(self.votes.mention(new[0].item)))
            return f"settled the {'span' if new[0].kind == SPAN else 'entity'} of “{words}”"

        self.editor.edit(operation)

    def _edited_by_hand(self) -> set[str]:
        """What was last changed in Annotate, which later proposals leave alone."""
        ids: set[str] = set()
        for edit in self.editor.undoable:
            changed = {
                key.removeprefix("mention ")
                for key, (old, new) in edit.changes.items()
                if key.startswith("mention ") and _place(old) != _place(new)
            }
            decides = any(key.startswith("adjudication ") for key in edit.changes)
            ids = ids - changed if decides else ids | changed
        return ids


def _place(state: Marked | None) -> object:
    return state and (list(map(tuple, state[0])), state[1])


def _hashable(decision: Decision) -> Decision:
    return decision._replace(together=tuple(decision.together), apart=tuple(decision.apart))


def _adopt(layer: Layer, proposal: Proposal, kept: Collection[str]) -> None:
    """Change the layer as little as gives it the proposal's mentions and entities."""
    ids = proposal.votes.ids
    taken = {layer.mentions[id].spans for id in kept if id in layer.mentions}
    entities = defaultdict(list)
    for item, id in enumerate(ids):
        if id in kept:
            continue
        if item in proposal.marked and proposal.marked[item].spans not in taken:
            entities[proposal.labels[item]].append(item)
        else:
            layer.put_mention(id, None)
    unsettled = {question.item for question in proposal.questions}
    used: set[int] = set()
    highest = max(layer.entities, default=0)
    for items in sorted(entities.values(), key=len, reverse=True):
        held = Counter(layer.mentions[ids[i]].entity for i in items if ids[i] in layer.mentions)
        number = next((own for own, _ in held.most_common() if own not in used), None)
        if number is None:
            number = highest = highest + 1
            names = (dict(proposal.marked[item].attributes).get("entity_name") for item in items)
            layer.put_entity(number, Entity(next(filter(None, names), "")))
        used.add(number)
        for item in items:
            vote, old = proposal.marked[item], layer.mentions.get(ids[item])
            if old is None or old.spans != vote.spans:
                rest = dict(vote.attributes)
                _, _, note = (rest.pop(key, "") for key in ("entity_name", "unsure", "note"))
                old = Marked(vote.spans, number, False, False, note, vote.head, tuple(rest.items()))
            state = old._replace(entity=number, reviewed=item not in unsettled)
            if state != layer.mentions.get(ids[item]):
                layer.put_mention(ids[item], state)
    for number in layer.entities.keys() - layer.members.keys():
        layer.put_entity(number, None)
