"""What a rule declares, and what it finds in a document."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from coref_core.data.display import shortened
from coref_core.data.graph import Floats, Ints, as_pairs
from coref_core.language.analysis import Analysis
from coref_core.language.parse import Parse
from coref_core.solvers.problem import Exclusion, Need
from coref_core.support.options import Option, Values
from coref_core.support.plugin_code import Plugin

OFF, SOFT, HARD = MODES = ("off", "soft", "hard")


class Tie(NamedTuple):
    """A rule's must-link, from an anchor, such as a speaker, to a mention that follows it."""

    anchor: int
    other: int
    probability: float


@dataclass(frozen=True, eq=False)
class Finding:
    """What a rule finds in one document: forbidden pairs, exclusions, needs and ties.

    A tie is a pair that the rule holds to be one entity, with its anchor first. `ties` has shape
    (n, 2), and `certainties` has shape (n,), with the probability of each. `stated` are the rows
    of the ties that the text spells out, which no score outweighs. `guesses` are ties that never
    bind: their probabilities become the scores of their pairs.
    """

    pairs: Ints = field(default_factory=as_pairs)
    exclusions: tuple[Exclusion, ...] = ()
    needs: tuple[Need, ...] = ()
    ties: Ints = field(default_factory=as_pairs)
    certainties: Floats = field(default_factory=lambda: np.zeros(0))
    stated: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    guesses: tuple[Tie, ...] = ()

    def size(self) -> int:
        """Its memory in bytes, roughly."""
        arrays = [*(e.members for e in self.exclusions), *(n.partners for n in self.needs)]
        arrays.append(self.ties)
        return self.pairs.nbytes + sum(2 * array.nbytes + 400 for array in arrays)


def needs_trees(parse: Parse) -> str | None:
    return (
        None
        if parse.has_trees
        else f"there is no parser for {parse.language.name}, and the file has no trees"
    )


def needs_words(name: str, parse: Parse) -> str | None:
    """The obstacle to a rule that rests on a language's word lists."""
    language = parse.language
    if name in language.rules:
        return None
    if language.pronouns:
        return f"the declaration of {language.name} leaves it off"
    return f"no words are declared for {language.name}"


@dataclass(frozen=True, kw_only=True)
class Rule:
    """The declaration of a named constraint.

    `label` is what pages call it, if not by its `name`.
    `reason` explains a forbidden pair, or, given one place twice, a demand on its entity.
    `tie_reason` explains a tie, given its anchor first. `obstacle` says why the rule cannot apply
    to a document, if it cannot. A user's `plugin` takes the place of all these, and needs no parse.
    """

    name: str
    label: str = ""
    help: str
    default: str
    find: Callable[[Analysis, Values], Finding] = lambda analysis, options: Finding()
    reason: Callable[[Analysis, int, int], str] = lambda analysis, i, j: ""
    tie_reason: Callable[[Analysis, int, int], str] = lambda analysis, i, j: ""
    options: tuple[Option, ...] = ()
    obstacle: Callable[[Parse], str | None] = needs_trees
    plugin: Plugin | None = None


def quoted(analysis: Analysis, place: int) -> str:
    return f"“{shortened(analysis.text(place))}”"
