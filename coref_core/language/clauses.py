"""Where a phrase stands in its clause."""

from enum import IntEnum
from typing import NamedTuple

from coref_core.lang.en.words import PLACING_PREPOSITIONS
from coref_core.language.parse import Parse


class Role(IntEnum):
    """A phrase's grammatical function."""

    OTHER = 0
    SUBJECT = 1
    OBJECT = 2
    INDIRECT_OBJECT = 3
    OBLIQUE = 4
    PLACE = 5
    PREDICATIVE = 6
    POSSESSOR = 7
    APPOSITION = 8
    MODIFIER = 9


ARGUMENTS = (Role.SUBJECT, Role.OBJECT, Role.INDIRECT_OBJECT, Role.OBLIQUE)

_ROLES = {
    "nsubj": Role.SUBJECT,
    "nsubjpass": Role.SUBJECT,
    "dobj": Role.OBJECT,
    "dative": Role.INDIRECT_OBJECT,
    "attr": Role.PREDICATIVE,
    "oprd": Role.PREDICATIVE,
    "poss": Role.POSSESSOR,
    "appos": Role.APPOSITION,
    "compound": Role.MODIFIER,
    "nmod": Role.MODIFIER,
    "amod": Role.MODIFIER,
}
_VERBAL = ("VERB", "AUX")
_LINKING_VERBS = ("be", "become", "remain", "seem", "prove")


class Position(NamedTuple):
    """A phrase's place in its clause.

    `verb` heads the phrase's clause, and `host` the phrase that it is part of; -1 for none.
    """

    role: Role
    verb: int
    host: int


def position_of(parse: Parse, head: int) -> Position:
    """Follow a head up the tree to its role, its verb and the phrase that holds it."""
    token = head
    if parse.features is not None and (copula := parse.child(head, "cop")) is not None:
        return Position(Role.PREDICATIVE, copula, -1)
    while parse.dep[token] == "conj" and parse.pos[parse.parent[token]] not in _VERBAL:
        token = parse.parent[token]
    governor = parse.parent[token]
    role = _ROLES.get(parse.dep[token], Role.OTHER)
    copula = parse.child(governor, "cop") if role == Role.SUBJECT else None
    if copula is not None:
        return Position(role, copula, -1)
    if parse.dep[token] == "pobj":
        preposition, governor = parse.lower[governor], parse.parent[governor]
        role = _oblique_role(preposition) if parse.pos[governor] in _VERBAL else Role.MODIFIER
    elif parse.dep[token] == "obl":
        case = parse.child(token, "case")
        # Without a list of another language's prepositions, none can be trusted.
        trusted = case is not None and parse.language.has_parser and parse.pos[governor] in _VERBAL
        role = _oblique_role(parse.lower[case]) if case is not None and trusted else Role.PLACE
    elif (
        role == Role.OBJECT
        and parse.listed[governor] in _LINKING_VERBS
        and parse.language.has_parser
    ):
        role = Role.PREDICATIVE
    elif role == Role.SUBJECT and parse.pos[governor] not in _VERBAL:
        return Position(Role.OTHER, -1, -1)  # "They made him king" has no clause of its own.
    verb = next((t for t in parse.ancestors(token) if parse.pos[t] in _VERBAL), -1)
    nested = role in (Role.POSSESSOR, Role.MODIFIER, Role.APPOSITION)
    return Position(role, verb, governor if nested else -1)


def _oblique_role(preposition: str) -> Role:
    if preposition in ("as", "like"):
        return Role.PREDICATIVE
    return Role.PLACE if preposition in PLACING_PREPOSITIONS else Role.OBLIQUE


def understood_subject(parse: Parse, verb: int) -> int:
    """The subject of a verb, or of the nearest verb above it that has one; else -1."""
    for token in (verb, *parse.ancestors(verb)):
        subject = parse.child(token, "nsubj", "nsubjpass")
        if subject is not None:
            return parse.parent[token] if parse.tag[subject] in ("WP", "WDT") else subject
    return -1
