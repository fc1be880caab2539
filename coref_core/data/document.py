"""The values that every stage shares. All are immutable."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Container, Hashable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple, Self

from coref_core.data.prose import plain_gap, prose_of, with_double_quotes
from coref_core.errors import CorefError
from coref_core.support.lazy import cached_property

Span = tuple[int, int]
"""Token offsets through the whole document, end excluded."""
Spans = tuple[Span, ...]
Attributes = tuple[tuple[str, str], ...]

BRIDGING, SPLIT_ANTECEDENT = "bridging", "split_antecedent"
APPOSITION, COPULA = "apposition", "copula"
NONREFERRING, IDENTITY = "nonreferring", "identity"
"""Attributes: of a mention that refers to nothing, and of an entity's id across documents."""
CONFIRMED_NAME = "confirmed_name"
"""The attribute that lists, with "|" between them, names that the user holds to be an entity's."""

SPEAKER, ADDRESSEE = ROLES = ("speaker", "addressee")

PROBABILITY, LOGIT, RANKING = SCORE_KINDS = ("probability", "logit", "ranking")

_GREATEST_LOGIT = 1e6
_DIGESTED = {"text", "tokens", "sentence_starts", "language"}
_QUOTATION_MARKS = frozenset("'‘’\"“”")
_SIGN_OF_MARKUP = re.compile(r"[*_>\[\]`~]")


@dataclass(frozen=True, slots=True)
class Syntax:
    """A word's Universal Dependencies annotation. `parent` is a token offset; a root has None."""

    lemma: str
    pos: str
    tag: str
    features: str
    parent: int | None
    relation: str


@dataclass(frozen=True, slots=True)
class Token:
    """A word and its character offsets in the text.

    An empty node covers no character; `attachments` holds its (parent, relation) pairs.
    """

    text: str
    start: int
    end: int
    _: KW_ONLY
    speaker: str | None = None
    empty: bool = False
    attachments: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    syntax: Syntax | None = field(default=None, repr=False)


class Prose(NamedTuple):
    """A document's text without markup, and its tokens with their offsets in that."""

    text: str
    tokens: tuple[Token, ...]


class Cue(NamedTuple):
    """A subtitle: the offset of its first character, and its times, as in 00:01:02.500."""

    offset: int
    start_time: str
    end_time: str


@dataclass(frozen=True, slots=True)
class Mention:
    """A referring phrase. It has several spans only if it is discontinuous.

    The id is opaque: it names the mention even after its spans change.
    """

    id: str
    spans: tuple[Span, ...]
    _: KW_ONLY
    head: int | None = None
    attributes: Attributes = ()

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def positions(self) -> tuple[int, ...]:
        """The offset of each of its tokens."""
        return tuple([position for span in self.spans for position in range(*span)])


def span_id(spans: Iterable[Span]) -> str:
    """The id that a new mention gets, so that two runs agree on it."""
    return "_".join([f"{start}-{end - 1}" for start, end in spans])


def spans_of(positions: Iterable[int]) -> tuple[Span, ...]:
    """The runs among ascending token offsets."""
    spans: list[Span] = []
    for at in positions:
        start = spans.pop()[0] if spans and spans[-1][1] == at else at
        spans.append((start, at + 1))
    return tuple(spans)


def with_attribute(attributes: Attributes, name: str, value: str) -> Attributes:
    """The attributes with one of them set, or removed if `value` is empty."""
    return tuple(pair for pair in (dict(attributes) | {name: value}).items() if pair[1])


def given_name(mentions: Iterable[Mention]) -> str:
    """The name that a file or a user gave the entity with these mentions, or ""."""
    return next(filter(None, (dict(m.attributes).get("entity_name") for m in mentions)), "")


def is_score(value: float, kind: str) -> bool:
    return 0 <= value <= 1 if kind == PROBABILITY else abs(value) <= _GREATEST_LOGIT


def reading_order(mention: Mention) -> tuple[int, int, tuple[Span, ...]]:
    spans = mention.spans
    return spans[0][0], -spans[-1][1], spans


@dataclass(frozen=True)
class Partition:
    """Entities, each a tuple of mention ids. `names` are a file's ids for them, or ""."""

    entities: tuple[tuple[str, ...], ...]
    _: KW_ONLY
    names: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if sum(map(len, self.entities)) != len(self.entity_of):
            raise CorefError("A partition cannot hold a mention twice.")

    @classmethod
    def from_labels(cls, mentions: Iterable[Mention], labels: Iterable[Hashable]) -> Self:
        groups: dict[Hashable, list[str]] = {}
        for mention, label in zip(mentions, labels, strict=True):
            groups.setdefault(label, []).append(mention.id)
        return cls(tuple(map(tuple, groups.values())))

    @cached_property
    def entity_of(self) -> Mapping[str, int]:
        """Each mention's id, mapped to its entity's place in `entities`."""
        return {id: place for place, entity in enumerate(self.entities) for id in entity}


@dataclass(frozen=True, slots=True)
class Link:
    """A relation other than identity, from the mention `source` to the mentions `targets`.

    `kind` is `bridging`, `split_antecedent`, `apposition`, `copula` or a scheme's own. `label` is
    the finer type that a file may give, such as `part`. Mentions are named by id.
    """

    kind: str
    source: str
    targets: tuple[str, ...]
    label: str = ""


@dataclass(frozen=True, slots=True, order=True)
class Attribution:
    """A user's correction of who speaks a quotation, or who is spoken to in it.

    `start` is the quotation's first token, and `role` is `speaker` or `addressee`. `mention` is the
    id of any mention of the entity in that role.
    """

    start: int
    role: str
    mention: str


@dataclass(frozen=True)
class Source:
    """What a reader keeps so that its writer can carry other columns through untouched.

    `has_text` is false where the file gives tokens alone. `other_layers` names the annotations of
    the same text that were not read. `genre` is the one that the file states.
    """

    format: str
    _: KW_ONLY
    has_text: bool = False
    other_layers: tuple[str, ...] = ()
    genre: str = ""

    def loaded(self) -> "Source":
        """All that the reader kept. A workspace's document fetches that only when it is written."""
        return self

    def extras(self) -> list[str]:
        """What the file holds beside the document, which only its own format can carry."""
        return []


@dataclass(frozen=True)
class Origin:
    """The file that a document came from. `options` are enough to read it the same way again.

    `text_encoding` is that of the text beside a file of offsets, and empty for other files.
    """

    file: str
    format: str
    options: str
    encoding: str
    byte_order_mark: bytes
    text_encoding: str = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class Document:
    """A text with its tokens and whatever coreference its file supplied.

    `mentions` are in reading order. `partition` is None if the file has no entities. `links`,
    `scores`, `must_link` and `cannot_link` name mentions by id; `scores` is None if the file has
    none. `score_kind` says what they are: `probability`, `logit` or `ranking`. `candidates` are the
    spans that a model scored, in reading order, where only those that get linked are mentions.
    `votes` has each voter's name and entities, where the scores are shares of a vote.
    `attributions` are the corrected speakers and addressees, in reading order.
    `is_edited` is set for a user's layer, whose links then constrain the solver. `cues` are the
    times of a text that came as subtitles. `language` is the code that the user gave, or "" if the
    text is to tell it.
    """

    name: str
    text: str
    tokens: tuple[Token, ...]
    sentence_starts: tuple[int, ...]
    part: int | None = None
    mentions: tuple[Mention, ...] = ()
    partition: Partition | None = None
    links: tuple[Link, ...] = ()
    attributions: tuple[Attribution, ...] = ()
    scores: tuple[tuple[str, str, float], ...] | None = None
    score_kind: str = PROBABILITY
    candidates: tuple[Mention, ...] = ()
    votes: tuple[tuple[str, Partition], ...] = ()
    must_link: tuple[tuple[str, str], ...] = ()
    cannot_link: tuple[tuple[str, str], ...] = ()
    cues: tuple[Cue, ...] = field(default=(), compare=False)
    language: str = field(default="", compare=False)
    is_edited: bool = field(default=False, compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    source: Source | None = field(default=None, compare=False)
    origin: Origin | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {len(self.tokens)} tokens, {len(self.mentions)} mentions>"

    def _repr_html_(self) -> str:
        from coref_core.data.display import as_html

        return as_html(self)

    @staticmethod
    def from_text(
        text: str, entities: Iterable[Iterable[Span]] | None = None, *, id: str | None = None
    ) -> "Document":
        """Tokenise a text. `entities` are lists of `(start, end)` in characters, end excluded."""
        from coref_core.formats.characters import document_of

        return document_of(text, entities, "text" if id is None else id)

    @property
    def id(self) -> str:
        return f"{self.name}_{self.part}" if self.part else self.name

    @cached_property
    def sentences(self) -> tuple[Span, ...]:
        ends = (*self.sentence_starts[1:], len(self.tokens))
        return tuple(zip(self.sentence_starts, ends, strict=False))

    @property
    def entities(self) -> list[list[str]]:
        """The words of each entity's mentions."""
        entities = self.partition.entities if self.partition else ()
        return [[self.text_of(id) for id in entity] for entity in entities]

    @property
    def has_heads(self) -> bool:
        """Whether any mention has a head that says something, as that of a single word does not."""
        return any(m.head is not None and m.end - m.start > 1 for m in self.mentions)

    def mention(self, id: str) -> Mention:
        return self._by_id[id]

    def text_of(self, mention: Mention | str) -> str:
        """The words of a mention, given it or its id, on one line."""
        spans = (self.mention(mention) if isinstance(mention, str) else mention).spans
        return " … ".join(self.span_text(span) or "∅" for span in spans)

    def with_mentions(
        self, mentions: Iterable[Mention], partition: Partition | None, **changes: Any
    ) -> Self:
        """The same text with other coreference. Links and pairs that lose a mention go too.

        So do the candidates, as the mentions are now settled. An attribution that loses its mention
        passes to another of the same entity, if one is left.
        """
        mentions = tuple(mentions)
        ids = {mention.id for mention in mentions}
        kept: dict[str, Any] = {
            name: tuple(pair for pair in getattr(self, name) if pair[0] in ids and pair[1] in ids)
            for name in ("scores", "must_link", "cannot_link")
            if getattr(self, name)
        }
        kept["links"] = tuple(link for link in self.links if {link.source, *link.targets} <= ids)
        kept["attributions"] = tuple(
            replace(attribution, mention=heir)
            for attribution in self.attributions
            if (heir := self._heir(attribution.mention, ids))
        )
        kept["candidates"] = ()
        changed = replace(self, mentions=mentions, partition=partition, **kept | changes)
        # The editor comes here at every key, and the digest takes a pass over all tokens.
        if not changes.keys() & _DIGESTED:
            known = vars(self).keys() & {"text_digest", "prose"}
            vars(changed).update({name: vars(self)[name] for name in known})
        return changed

    def _heir(self, id: str, remaining: Container[str]) -> str | None:
        """The mention itself if it remains, else the first of its entity that does."""
        entity: tuple[str, ...] = ()
        if self.partition and id in self.partition.entity_of:
            entity = self.partition.entities[self.partition.entity_of[id]]
        return next((other for other in (id, *entity) if other in remaining), None)

    def span_text(self, span: Span) -> str:
        """A span's words on one line, without markup."""
        first, last = self.tokens[span[0]], self.tokens[span[1] - 1]
        words = self.text[first.start : last.end]
        if _SIGN_OF_MARKUP.search(words):
            words = self.text[first.start : first.end] + "".join(
                plain_gap(self.text[before.end : token.start]) + self.text[token.start : token.end]
                for before, token in pairwise(self.tokens[span[0] : span[1]])
            )
        return " ".join(words.split())

    @cached_property
    def prose(self) -> Prose:
        text, ranges = prose_of(self.text, ((token.start, token.end) for token in self.tokens))
        if not any(token.syntax for token in self.tokens[:1]):  # A file's trees know its marks.
            text = with_double_quotes(text)
        if text == self.text:
            return Prose(self.text, self.tokens)
        tokens = (
            replace(t, text=text[a:b] if t.text in _QUOTATION_MARKS else t.text, start=a, end=b)
            for t, (a, b) in zip(self.tokens, ranges, strict=True)
        )
        return Prose(text, tuple(tokens))

    def sentence_of(self, position: int) -> int:
        return bisect_right(self.sentence_starts, position) - 1

    @property
    def entity_of(self) -> Mapping[str, int]:
        """As the partition has it, and empty without one."""
        return self.partition.entity_of if self.partition else {}

    def groups(self) -> list[list[Mention]]:
        """The mentions by entity, in reading order. One that has no entity is alone."""
        entity_of, found = self.entity_of, dict[int | str, list[Mention]]()
        for mention in self.mentions:
            found.setdefault(entity_of.get(mention.id, mention.id), []).append(mention)
        return list(found.values())

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple([token.text for token in self.tokens])

    @cached_property
    def empty_nodes(self) -> frozenset[int]:
        """The offsets of the tokens that cover no text."""
        return frozenset([position for position, token in enumerate(self.tokens) if token.empty])

    @cached_property
    def _by_id(self) -> Mapping[str, Mention]:
        return {mention.id: mention for mention in (*self.candidates, *self.mentions)}

    @cached_property
    def text_digest(self) -> str:
        """Equal for documents that parse alike."""
        tokens = [(t.text, t.start, t.speaker, t.empty, t.syntax) for t in self.tokens]
        digested = self.text, tokens, self.sentence_starts, self.language
        return hashlib.sha256(ascii(digested).encode()).hexdigest()
