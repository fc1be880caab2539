"""What a user can ask of a layer: one record for each kind of edit.

A page sends a request as a JSON object with the record's `op` and its fields:

    request = request_from({"op": "move", "ids": ["4-4"], "entity": 2})
    done = session.perform(request)

A request may have been typed ahead of the page, and name what is gone by now. It is then refused.
"""

import base64
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import Any, ClassVar, dataclass_transform

from coref_core.data.document import ROLES, SPEAKER, Span
from coref_core.editing import descriptions, extents, operations
from coref_core.editing.cast_operations import CastOperations
from coref_core.editing.editor import Editor
from coref_core.editing.following import SOLVED_AGAIN
from coref_core.editing.operations import RefusedError, check_span
from coref_core.editing.review import Candidate
from coref_core.entities.cast_file import read_cast
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.errors import FormatError
from coref_core.layers.layer import Arc, Layer
from coref_core.schemes.scheme import ENTITY, Scheme

_KINDS: dict[str, type["Request"]] = {}


class Reach(Enum):
    """Where the solver follows an edit in assisted mode."""

    NOWHERE = auto()
    NEARBY = auto()
    EVERYWHERE = auto()


@dataclass
class Context:
    """What a request is carried out with.

    `candidates` gives a mention's likely entities as the page numbers them. `remarks` gets what the
    user should know beside the edit's label.
    """

    editor: Editor
    analysed: LayerAnalysis | None
    candidates: Callable[[str], list[Candidate]]
    remarks: list[str]

    @property
    def layer(self) -> Layer:
        return self.editor.layer

    @property
    def scheme(self) -> Scheme:
        return self.editor.workspace.scheme.read()

    def cast_operations(self) -> CastOperations:
        if self.analysed is None:
            raise RefusedError("The text has not been analysed. Start that again, above the text.")
        self.analysed.update(self.layer)
        return CastOperations(self.layer, self.analysed)

    def check_mentions(self, *ids: str | None) -> None:
        if any(id not in self.layer.mentions for id in ids if id is not None):
            raise RefusedError("That mention is gone.")

    def check_entities(self, *numbers: int | None) -> None:
        if any(number not in self.layer.entities for number in numbers if number is not None):
            raise RefusedError("That entity is gone.")

    def token(self, at: int, *, or_end: bool = False) -> int:
        """The offset, if it is that of a token or, with `or_end`, the text's end."""
        if type(at) is not int or not 0 <= at < len(self.editor.source.tokens) + or_end:
            raise RefusedError("That place is not within the text.")
        return at


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Record:
    """Makes each subclass a frozen dataclass, and files it under its `op` if it has one."""

    def __init_subclass__(cls, op: str = "") -> None:
        record: Any = dataclass(frozen=True, kw_only=True)(cls)
        if op:
            _KINDS[op] = record


class Request(_Record):
    """A request. `overrule` is set once the user has said that it outranks earlier corrections."""

    reach: ClassVar[Reach] = Reach.NOWHERE

    overrule: bool = False

    def check(self, context: Context) -> None:
        """Refuse it if it names a mention or an entity that is gone."""

    def apply(self, context: Context) -> str:
        """Change the layer, and say in a few words what was done."""
        raise NotImplementedError

    def merges(self, layer: Layer) -> bool:
        """Whether it may join whole entities."""
        return False

    @property
    def counts_tokens(self) -> bool:
        """Whether it has offsets, which a change of tokens would spoil."""
        return not vars(self).keys().isdisjoint(("span", "spans", "at", "start"))


def request_from(record: Mapping[str, Any]) -> Request:
    """The request in a JSON object. Keys that are none of its fields are passed over."""
    if not (kind := _KINDS.get(record["op"])):
        raise RefusedError(f"There is no edit {record['op']!r}.")
    given = {field.name: record[field.name] for field in fields(kind) if field.name in record}
    if "ids" in given:
        given["ids"] = list(dict.fromkeys(given["ids"]))
    return kind(**given)


class Undo(Request, op="undo"):
    """Undo the last edit. With a `step`, it takes back only what was typed in that step."""

    step: str = ""


class Redo(Request, op="redo"):
    pass


class SolveAgain(Request, op="solve"):
    def apply(self, context: Context) -> str:
        return SOLVED_AGAIN


# Mentions and their entities


class OnMentions(Request):
    """A request about mentions. One that needs a single mention takes the first."""

    ids: Sequence[str] = ()

    def check(self, context: Context) -> None:
        context.check_mentions(*self.ids)


class _Ranking(OnMentions):
    """A request that may name a candidate entity by `rank`, if typed before the page showed it."""

    rank: int | None = None
    about: str = ""

    def ranked_entity(self, context: Context) -> int | None:
        if self.rank is None:
            return None
        about = self.about if self.about in context.layer.mentions else self.ids[0]
        if not 0 <= self.rank < len(ranked := context.candidates(about)):
            raise RefusedError(f"There is no candidate {self.rank + 1}.")
        return ranked[self.rank].entity


class _ToEntity(_Ranking):
    """A request whose target is a candidate, the entity of `partner`, `entity`, or a new one."""

    entity: int | None = None
    partner: str | None = None

    def check(self, context: Context) -> None:
        context.check_mentions(*self.ids, self.partner)
        context.check_entities(self.entity)

    def target(self, context: Context) -> int | None:
        named = context.layer.mentions[self.partner].entity if self.partner else self.entity
        return self.ranked_entity(context) or named


class Accept(OnMentions, op="accept"):
    def apply(self, context: Context) -> str:
        return operations.accept(context.layer, self.ids)


class Move(_ToEntity, op="move"):
    reach = Reach.NEARBY

    def apply(self, context: Context) -> str:
        return operations.move(context.layer, self.ids, self.target(context), self.partner)

    def merges(self, layer: Layer) -> bool:
        sources = (layer.members[layer.mentions[id].entity] for id in self.ids)
        return len(self.ids) > 1 and any(map(set(self.ids).issuperset, sources))


class Merge(_ToEntity, op="merge"):
    def apply(self, context: Context) -> str:
        if (target := self.target(context)) is None:
            raise RefusedError("A merge needs another entity.")
        return operations.merge(context.layer, context.layer.mentions[self.ids[0]].entity, target)

    def merges(self, layer: Layer) -> bool:
        return True


class AddMatches(_ToEntity, op="add_matches"):
    reach = Reach.EVERYWHERE

    spans: Sequence[Span]

    def apply(self, context: Context) -> str:
        spans = [check_span(context.editor.source, *span) for span in self.spans]
        return operations.add_matches(context.layer, spans, self.target(context))


class _NewMention(OnMentions):
    """The page chooses the id, so that it can show the mention at once."""

    def check(self, context: Context) -> None:
        if not re.fullmatch(r"[\w+-]{1,60}", self.ids[0]):
            raise RefusedError("That is no id for a mention.")


class Create(_NewMention, op="create"):
    reach = Reach.NEARBY

    span: Span

    def apply(self, context: Context) -> str:
        span = check_span(context.editor.source, *self.span)
        return operations.create(context.layer, self.ids[0], span)


class Delete(OnMentions, op="delete"):
    def apply(self, context: Context) -> str:
        return extents.delete(context.layer, context.editor.imported, self.ids)


# What is said about them


class Note(OnMentions, op="note"):
    text: str

    def apply(self, context: Context) -> str:
        return operations.describe(context.layer, self.ids[0], note=self.text)


class Flag(OnMentions, op="flag"):
    on: bool

    def apply(self, context: Context) -> str:
        return operations.describe(context.layer, self.ids[0], unsure=self.on)


class Name(OnMentions, op="name"):
    text: str

    def apply(self, context: Context) -> str:
        return operations.rename(context.layer, self.ids[0], self.text.strip())


class Type(OnMentions, op="type"):
    text: str

    def apply(self, context: Context) -> str:
        return operations.retype(context.layer, self.ids[0], self.text.strip())


class Nonreferring(OnMentions, op="nonreferring"):
    on: bool

    def apply(self, context: Context) -> str:
        return descriptions.set_nonreferring(context.layer, self.ids, self.on)


class SetAttribute(OnMentions, op="attribute"):
    """The name and the value must be the scheme's, as it is at this moment."""

    name: str
    value: str

    def apply(self, context: Context) -> str:
        attributes = {item.name: item for item in context.scheme.attributes}
        name, value = self.name, " ".join(self.value.split())
        if not (attribute := attributes.get(name)):
            raise RefusedError(f"The scheme has no attribute “{name}”.")
        if value and attribute.values and value not in attribute.values:
            raise RefusedError(f"The scheme has no value “{value}” for {name}.")
        if attribute.of == ENTITY:
            return descriptions.set_entity_attribute(context.layer, self.ids, name, value)
        return descriptions.set_attribute(context.layer, self.ids, name, value)


class AddLink(_Ranking, op="link"):
    """To `targets`, or to a candidate's last mention before the source, or else to its first."""

    kind: str
    label: str
    targets: Sequence[str] = ()

    def apply(self, context: Context) -> str:
        layer, source, targets = context.layer, self.ids[0], self.targets
        known = {kind.name: ("", *kind.labels) for kind in context.scheme.links}
        if self.label not in known.get(self.kind, ()):
            raise RefusedError("The scheme has no such link.")
        context.check_mentions(*targets)
        if entity := self.ranked_entity(context):
            members = layer.in_order(layer.members[entity])
            earlier = [id for id in members if layer.position(id)[0] <= layer.position(source)[0]]
            targets = earlier[-1:] or members[:1]
        return descriptions.link(layer, self.kind, source, targets, self.label)


class RemoveLink(OnMentions, op="unlink"):
    kind: str
    target: str

    def apply(self, context: Context) -> str:
        return descriptions.unlink(context.layer, Arc(self.kind, self.ids[0], self.target))


# Extents, zeros, tokens and sentences


class Resize(OnMentions, op="resize"):
    span: Span

    def apply(self, context: Context) -> str:
        span = check_span(context.editor.source, *self.span)
        return operations.resize(context.layer, self.ids[0], *span)


class AddPiece(OnMentions, op="add_piece"):
    span: Span

    def apply(self, context: Context) -> str:
        span = check_span(context.editor.source, *self.span)
        return extents.add_piece(context.layer, self.ids[0], span)


class DropPiece(OnMentions, op="drop_piece"):
    span: Span

    def apply(self, context: Context) -> str:
        span = check_span(context.editor.source, *self.span)
        return extents.drop_piece(context.layer, self.ids[0], span)


class SetHead(OnMentions, op="head"):
    at: int

    def apply(self, context: Context) -> str:
        return extents.set_head(context.layer, self.ids[0], context.token(self.at))


class InsertZero(_NewMention, op="zero"):
    at: int

    def apply(self, context: Context) -> str:
        before = context.token(self.at, or_end=True)
        return extents.insert_zero(context.layer, context.editor.imported, self.ids[0], before)


class MoveZero(OnMentions, op="move_zero"):
    at: int

    def apply(self, context: Context) -> str:
        before = context.token(self.at, or_end=True)
        return extents.move_zero(context.layer, context.editor.imported, self.ids[0], before)


class ToggleBreak(Request, op="break"):
    at: int

    def apply(self, context: Context) -> str:
        return extents.toggle_break(context.layer, context.editor.imported, context.token(self.at))


class SplitToken(Request, op="split_token"):
    at: int
    letters: int

    def apply(self, context: Context) -> str:
        at = context.token(self.at)
        return extents.split_token(context.layer, context.editor.imported, at, self.letters)


class JoinTokens(Request, op="join_tokens"):
    at: int

    def apply(self, context: Context) -> str:
        return extents.join_tokens(context.layer, context.editor.imported, context.token(self.at))


# Whole entities, their names and their quotations


class _OnEntity(Request):
    entity: int

    def check(self, context: Context) -> None:
        context.check_entities(self.entity, vars(self).get("other"))


class Split(_OnEntity, op="split"):
    """Move some forms, named by their keys, to the entity `other` or to a new one."""

    reach = Reach.EVERYWHERE

    forms: Sequence[str]
    other: int | None = None

    def apply(self, context: Context) -> str:
        return context.cast_operations().split(self.entity, self.forms, self.other)

    def merges(self, layer: Layer) -> bool:
        return self.other is not None


class Join(_OnEntity, op="join"):
    reach = Reach.EVERYWHERE

    other: int

    def apply(self, context: Context) -> str:
        return context.cast_operations().merge(self.entity, self.other)

    def merges(self, layer: Layer) -> bool:
        return True


class Part(_OnEntity, op="part"):
    other: int

    def apply(self, context: Context) -> str:
        return context.cast_operations().part(self.entity, self.other)


class Confirm(_OnEntity, op="confirm"):
    forms: Sequence[str]

    def apply(self, context: Context) -> str:
        return context.cast_operations().confirm(self.entity, self.forms)


class Dismiss(_OnEntity, op="dismiss"):
    kind: str

    def apply(self, context: Context) -> str:
        return context.cast_operations().dismiss(self.entity, self.kind)


class Rename(_OnEntity, op="rename"):
    text: str

    def apply(self, context: Context) -> str:
        return context.cast_operations().rename(self.entity, " ".join(self.text.split()))


class Retype(_OnEntity, op="retype"):
    text: str

    def apply(self, context: Context) -> str:
        id = min(context.layer.members[self.entity])
        return operations.retype(context.layer, id, " ".join(self.text.split()))


class NameSpeaker(_OnEntity, op="speaker"):
    """Name the speaker of the quotation that starts at a token or, by `role`, its addressee."""

    reach = Reach.EVERYWHERE

    start: int
    role: str = SPEAKER

    def apply(self, context: Context) -> str:
        if self.role not in ROLES:
            raise RefusedError(f"A quotation has no {self.role}.")
        return context.cast_operations().attribute(self.start, self.entity, self.role)


class LoadCast(Request, op="cast"):
    """Apply a cast file, whose `content` is in base 64."""

    reach = Reach.EVERYWHERE

    file: str
    content: str

    def apply(self, context: Context) -> str:
        try:
            names = read_cast(base64.b64decode(self.content), self.file, context.remarks)
        except FormatError as error:
            raise RefusedError(str(error)) from None
        return context.cast_operations().load(names, context.remarks)

    def merges(self, layer: Layer) -> bool:
        return True
