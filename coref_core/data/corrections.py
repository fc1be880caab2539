"""What a user, or a file, knows better than the model.

A file's constraints, a cast file, a layer's reviewed mentions, a what-if and a click in the graph
all make a `Corrections`, and `pipeline.stages.solve` obeys it. Mentions are named by id:

    apart = Corrections(pairs=(Correction("0-1", "3-3", together=False),))
    run = solve(prepared, Corrections.of(document) + apart)
"""

from dataclasses import dataclass, fields
from typing import NamedTuple, Self

from coref_core.data.document import NONREFERRING, Attribution, Document, Link


class Correction(NamedTuple):
    """A must-link between two mentions or, if they are not `together`, a cannot-link."""

    first: str
    second: str
    together: bool


class NewScore(NamedTuple):
    """A probability that replaces the model's score for a pair of mentions."""

    first: str
    second: str
    score: float


class KnownEntity(NamedTuple):
    """Mentions that are one entity, and no other known entity. More mentions may join it."""

    mentions: tuple[str, ...]
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class Corrections:
    """Constraints and scores that outrank the model and the rules.

    `attributions` name the speakers and addressees of quotations. `links` part their ends where
    their kind implies that, as bridging does, and `nonreferring` mentions join nothing.
    """

    pairs: tuple[Correction, ...] = ()
    scores: tuple[NewScore, ...] = ()
    entities: tuple[KnownEntity, ...] = ()
    attributions: tuple[Attribution, ...] = ()
    links: tuple[Link, ...] = ()
    nonreferring: tuple[str, ...] = ()

    @classmethod
    def of(cls, document: Document) -> Self:
        """The document's must-links and cannot-links and, if it is a user's layer, its links.

        An imported file's links are part of its annotation, which the resolver must not see.
        """
        pairs = (
            *(Correction(*pair, True) for pair in document.must_link),
            *(Correction(*pair, False) for pair in document.cannot_link),
        )
        if not document.is_edited:
            return cls(pairs=pairs)
        alone = (m.id for m in document.mentions if NONREFERRING in dict(m.attributes))
        return cls(pairs=pairs, links=document.links, nonreferring=tuple(alone))

    def __add__(self, other: "Corrections") -> Self:
        names = (field.name for field in fields(self))
        return type(self)(**{name: getattr(self, name) + getattr(other, name) for name in names})

    def __len__(self) -> int:
        return sum(len(getattr(self, field.name)) for field in fields(self))
