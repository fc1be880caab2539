"""Several systems' votes as a scorer. `agreement.combining` counts them into a document."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import ClassVar

from coref_core.data.document import Document
from coref_core.language.text import Text
from coref_core.scorers.given import FileScorer
from coref_core.scorers.protocol import Scored
from coref_core.support.options import Value

DEFAULTS: Mapping[str, Value] = {"negative_weights": True, "second_choice": True}
"""Votes against a pair count too, and where a rule overrules the majority, a minority may win."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredVotes(Scored):
    """A graph in which a pair's score is the share of its voters who join it."""

    BEFORE: ClassVar[str] = "the majority's links"


class VoteScorer:
    """A document's own scores, where those are votes."""

    def score(self, text: Text) -> Scored:
        scored = FileScorer().score(text)
        given = {field.name: getattr(scored, field.name) for field in fields(scored)}
        return replace(ScoredVotes(**given), source="The vote", defaults=DEFAULTS)


def ballot(document: Document, first: str, second: str) -> str:
    """Who joins two mentions, who parts them, and who lacks one. Empty if there was no vote."""
    sides: dict[str, list[str]] = {"Together": [], "Apart": [], "Did not mark both": []}
    for name, partition in document.votes:
        a, b = partition.entity_of.get(first), partition.entity_of.get(second)
        side = "Did not mark both" if None in (a, b) else "Together" if a == b else "Apart"
        sides[side].append(name)
    return " ".join(f"{side}: {', '.join(names)}." for side, names in sides.items() if names)
