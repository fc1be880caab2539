"""Predicting an entity's type: a linear model over the mean of its mentions' features."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from coref_core.data.graph import Floats
from coref_core.data.kinds import Kind
from coref_core.language.analysis import Analysis
from coref_core.language.traits import SemanticClass

PATH = Path(__file__).parents[1] / "models" / "types.json"
TYPES = (
    *("person", "place", "organization", "object", "animal"),
    *("plant", "substance", "event", "time", "abstract"),
)
"""GUM's."""
_BY_CLASS = {
    SemanticClass.PERSON: "person",
    SemanticClass.GROUP: "organization",
    SemanticClass.PLACE: "place",
    SemanticClass.VEHICLE: "object",
    SemanticClass.TIME: "time",
}


def listed_type(analysis: Analysis, places: Iterable[int]) -> str:
    """Without a parser: the type that the word lists give most of an entity's mentions, or "".

    "Il" and "sie" stand for things too, so they show a person only if it mostly goes by a name.
    """
    mentions = [analysis.traits[place] for place in places]
    classes = Counter(
        traits.semantic_class
        for traits in mentions
        if traits.semantic_class in _BY_CLASS
        and not (traits.pronoun and traits.pronoun.person == 3)
    )
    if classes:
        return _BY_CLASS[classes.most_common(1)[0][0]]
    kinds = Counter(traits.kind for traits in mentions)
    has_gender = any(traits.semantic_class == SemanticClass.PERSON for traits in mentions)
    return "person" if has_gender and kinds[Kind.NAME] > kinds[Kind.NOMINAL] else ""


def features_of(analysis: Analysis, place: int) -> Iterator[str]:
    """The names of the features that a mention has."""
    parse, traits = analysis.parse, analysis.traits[place]
    head, governor = traits.head, parse.parent[traits.head]
    yield from ("any", f"tag {parse.tag[head]}", f"class {traits.semantic_class.name}")
    yield f"{parse.dep[head]} of {parse.lemma[governor]}"
    yield f"is {parse.dep[head]}"
    if traits.pronoun:
        yield f"pronoun {traits.pronoun.family}"
        return
    yield from (f"head {parse.lemma[head]}", f"ends {parse.lemma[head][-3:]}")
    yield from (f"named {parse.name_type[head]}", f"determiner {traits.determiner}")
    if bearer := analysis.bearer_at.get(place):
        yield f"bearer {bearer.kind}, {bearer.gender.name}"


def votes_of(analysis: Analysis, place: int) -> Floats:
    """A mention's score for each of `TYPES`. An entity has the type with the greatest sum."""
    weights = _weights()
    known = [weights[name] for name in features_of(analysis, place) if name in weights]
    return np.sum(known, axis=0)


@cache
def _weights() -> dict[str, Floats]:
    return {name: np.array(row) for name, row in json.loads(PATH.read_bytes()).items()}
