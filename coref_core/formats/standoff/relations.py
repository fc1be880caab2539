"""Links other than identity, as the typed relations of a standoff file."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from coref_core.data.document import (
    APPOSITION,
    BRIDGING,
    COPULA,
    SPLIT_ANTECEDENT,
    Document,
    Link,
    Spans,
    span_id,
)
from coref_core.formats.standoff.chains import LITERAL, Arc, may_join

Ends = tuple[str, str, str]
"""A link's kind, its source and one target."""

_KINDS = {
    BRIDGING: re.compile(r"bridg(e|ing)([_-]?anaphor\w*)?", re.I),
    SPLIT_ANTECEDENT: re.compile(r"split([_-]?ante(cedents?)?)?", re.I),
    APPOSITION: re.compile(r"appos(ition|itive)?", re.I),
    COPULA: re.compile(r"cop(ula)?|pred", re.I),
}


class Tie(NamedTuple):
    """A link to one target, between mentions as a file or a document names them."""

    kind: str
    source: str
    target: str
    label: str = ""


def meaning(type: str) -> tuple[str, str]:
    """The kind and the label that a relation's type stands for, as in `bridge:part`."""
    if type == "bridge:aggr":  # GUM's name.
        return SPLIT_ANTECEDENT, ""
    name, _, label = type.partition(":")
    if name.startswith(LITERAL):
        return name.removeprefix(LITERAL), label
    return next((kind for kind, names in _KINDS.items() if names.fullmatch(name)), name), label


def tie_of(relation: Arc, identity: Collection[str]) -> Tie | None:
    """The link that a relation stands for, or None for plain identity.

    An apposition or a copula is a link even where it joins its ends.
    """
    kind, label = meaning(relation.kind)
    if relation.kind in identity and kind not in (APPOSITION, COPULA):
        return None
    return Tie(kind, relation.source, relation.target, label)


def spelling(
    tie: Tie, used: Iterable[str], identity: Collection[str], *, together: bool, predication: bool
) -> str:
    """A type that reads back as this link, if possible one that the file has `used`.

    It must not pass for identity, unless its ends are `together` in one entity anyway.
    """
    used, ending = list(used), f":{tie.label}" if tie.label else ""
    names = [*(type.partition(":")[0] for type in used), tie.kind]
    for type in (*used, *(name + ending for name in names)):
        joins = type in identity or may_join(type, predication=predication)
        harmless = together and tie.kind in (APPOSITION, COPULA) and not tie.label
        if meaning(type) == (tie.kind, tie.label) and (harmless or not joins):
            return type
    return LITERAL + tie.kind + ending


def links_of(ties: Iterable[Tie], spans: Mapping[str, Spans]) -> tuple[Link, ...]:
    """A file's links, in the order of their sources. One that is given twice counts once."""
    labels: dict[tuple[Spans, str, Spans], str] = {}
    for kind, source, target, label in ties:
        if source in spans and target in spans and spans[source] != spans[target]:
            labels.setdefault((spans[source], kind, spans[target]), label)

    def order(spans: Spans) -> tuple[int, int, Spans]:
        return spans[0][0], -spans[-1][1], spans

    found: dict[tuple[str, str, str, Spans], list[str]] = {}
    for first, kind, second in sorted(labels, key=lambda k: (order(k[0]), k[1], order(k[2]))):
        apart = () if kind == SPLIT_ANTECEDENT else second
        key = kind, span_id(first), labels[first, kind, second], apart
        found.setdefault(key, []).append(span_id(second))
    return tuple(Link(kind, id, (*ends,), label) for (kind, id, label, _), ends in found.items())


def labels_of(document: Document) -> dict[Ends, str]:
    """The label of each link, for each of its targets."""
    links = document.links
    return {(k.kind, k.source, target): k.label for k in links for target in k.targets}
