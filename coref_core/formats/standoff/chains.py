"""Entities that a file gives as links between mentions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from coref_core.formats.base import TextFile
from coref_core.formats.reading import remedy

LITERAL = "nonidentity-"
"""Before a type of link that would otherwise be taken for identity, or for another kind."""

_IDENTITY = re.compile(
    r".*(co-?r[eé]f|koref).*|ident(ity|ical)?|same(_?as)?|equiv|(ana|cata)(phor.*)?|alias", re.I
)
_NEVER_IDENTITY = re.compile(
    rf".*(bridg|split|part.?of|subset).*|{LITERAL}.*|copula(:.*)?", re.I | re.S
)
_ENTITY_ID = re.compile(r"id|(entity|referent)_?id|(cluster|chain|coref)(_?id)?", re.I)
_PREDICATION = re.compile(r"appos.*|cop|pred|disc", re.I)


class Arc(NamedTuple):
    """A link of any type, identity included, between two annotations named by the file's ids."""

    kind: str
    source: str
    target: str


def is_identity(kind: str) -> bool:
    return bool(_IDENTITY.fullmatch(kind)) and not _NEVER_IDENTITY.fullmatch(kind)


def may_join(kind: str, *, predication: bool) -> bool:
    """Whether a type of link is read as identity where no option says otherwise."""
    return is_identity(kind) or (predication and bool(_PREDICATION.fullmatch(kind)))


def identity_kinds(
    file: TextFile, links: Iterable[Arc], warnings: list[str], *, predication: bool = False
) -> list[str]:
    """The types of link that mean identity. Some schemes count `predication` and apposition."""
    kinds = list(dict.fromkeys(link.kind for link in links))
    if file.reading.links:
        named = file.reading.links.casefold().split("+")
        found = [kind for kind in kinds if kind.casefold() in named]
        if kinds and not found:
            warnings.append(f"{file.name}: has no such links. Its types are {', '.join(kinds)}.")
        return found
    found = [k for k in kinds if may_join(k, predication=predication)]
    unknown = [
        kind
        for kind in kinds
        if kind not in found
        and not (_NEVER_IDENTITY.fullmatch(kind) or _PREDICATION.fullmatch(kind))
    ]
    if unknown:
        warnings.append(
            f"{file.name}: these types of link may or may not mean identity, and join no "
            f"mentions: {', '.join(unknown[:10])}. "
            + remedy(f"links={'+'.join([*found, unknown[0]])}")
        )
    return found


def _components(nodes: Iterable[str], links: Iterable[Arc]) -> list[list[str]]:
    neighbours: dict[str, list[str]] = {node: [] for node in nodes}
    for _, source, target in links:
        neighbours[source].append(target)
        neighbours[target].append(source)
    components, seen = [], set()
    for node in neighbours:
        if node not in seen:
            seen.add(node)
            components.append(members := [node])
            for member in members:
                fresh = [other for other in dict.fromkeys(neighbours[member]) if other not in seen]
                seen.update(fresh)
                members += fresh
    return components


def entities_by_links(places: Mapping[str, object], links: Iterable[Arc]) -> dict[str, str]:
    """Each node's entity, named after its first node.

    A node without links joins another in the same place. Two chains through one place stay two.
    """
    entities: dict[str, str] = {}
    owners: dict[object, str] = {}
    for members in sorted(_components(places, links), key=lambda members: len(members) == 1):
        entity = members[0] if len(members) > 1 else owners.get(places[members[0]], members[0])
        for member in members:
            entities[member] = entity
            owners.setdefault(places[member], entity)
    return entities


def links_by_ids(
    file: TextFile, spans: Mapping[str, Mapping[str, str]], warnings: list[str]
) -> list[Arc]:
    """Links between the spans that share a value in a feature such as `ID` or `cluster`.

    `spans` has each span's features, by its key.
    """
    features = dict.fromkeys(name for values in spans.values() for name in values)
    feature = next(filter(_ENTITY_ID.fullmatch, features), None)
    if feature is None or file.reading.entities == "links" or file.reading.is_verbatim:
        return []
    firsts: dict[str, str] = {}
    arcs = [
        Arc("", key, firsts.setdefault(values[feature], key))
        for key, values in spans.items()
        if values.get(feature, "") not in ("", "*", "-1")
    ]
    if len(firsts) < len(arcs):
        cause = f"spans with the same {feature} are read as one entity."
        advice = remedy("entities=links", opening="If that is wrong")
        warnings.append(f"{file.name}: {cause} {advice}")
    return arcs


def missing_links(entities: Iterable[Sequence[str]], kept: Iterable[Arc]) -> list[tuple[str, str]]:
    """The pairs, earlier first, that connect each entity where the kept links do not."""
    entities, kept = list(entities), list(kept)
    nodes = [node for group in (*entities, *(link[1:] for link in kept)) for node in group]
    component = {node: members[0] for members in _components(nodes, kept) for node in members}
    pairs = []
    for entity in entities:
        joined = {component[entity[0]]}
        for earlier, later in pairwise(entity):
            if component[later] not in joined:
                joined.add(component[later])
                pairs.append((earlier, later))
    return pairs
