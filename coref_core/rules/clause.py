"""Klenner's clause_bound: the mentions of one clause are different entities."""

from itertools import combinations

from coref_core.data.graph import as_pairs
from coref_core.language.analysis import Analysis
from coref_core.language.clauses import ARGUMENTS, Role
from coref_core.language.parse import Parse
from coref_core.language.phrases import is_coordinated
from coref_core.language.traits import Traits
from coref_core.rules.base import HARD, Finding, Rule, quoted
from coref_core.support.options import Option, Values

_ROLE_NAMES = {
    Role.SUBJECT: "the subject",
    Role.OBJECT: "the object",
    Role.INDIRECT_OBJECT: "the indirect object",
    Role.OBLIQUE: "the object of a preposition",
}
# Where the parser draws one clause across such a mark, it has most often joined two.
_BREAKS = frozenset((":", ";", "--", "—", "“", "”", '"'))


def _is_doubtful(parse: Parse, mention: Traits) -> bool:
    """Whether a pronoun may belong to a noun, although the parser gives it to the verb.

    That is so in "She turned her back" and in "He wore a coat too long for him".
    """
    if not (mention.pronoun and parse.language.has_parser):
        return False
    head, (role, verb, _) = mention.head, mention.position
    if parse.lower[head] == "her" and head + 1 < len(parse):
        following = head + 1
        if parse.lower[following] == "back" or parse.pos[following] in ("NOUN", "ADJ"):
            return True
    return role == Role.OBLIQUE and "NOUN" in parse.pos[verb:head]


def _find(analysis: Analysis, options: Values) -> Finding:
    """The pairs of mentions that share a clause, less the exceptions."""
    roles = set(ARGUMENTS)
    if not options["spare_predicatives"]:
        roles.add(Role.PREDICATIVE)
    if not options["spare_modifiers"]:
        roles |= {Role.MODIFIER, Role.PLACE, Role.OTHER}
    traits = analysis.traits
    clauses: dict[int, list[int]] = {}
    for place, mention in enumerate(traits):
        free = not (
            mention.reflexive or mention.possessive or _is_doubtful(analysis.parse, mention)
        )
        if free and mention.position.role in roles and mention.position.verb >= 0:
            clauses.setdefault(mention.position.verb, []).append(place)

    def bound(i: int, j: int) -> bool:
        if i in analysis.containers[j] or traits[i].head == traits[j].head:
            return False
        if not _BREAKS.isdisjoint(analysis.parse.word[traits[i].head : traits[j].head]):
            return False
        if options["spare_modifiers"] and traits[i].position.role == traits[j].position.role:
            # A verb has one subject and one object. Two are a list, a repetition or a misparse.
            return is_coordinated(
                analysis.parse, traits[i].head, analysis.mentions[j].end
            ) and not any(
                "," in word for word in analysis.parse.word[traits[i].head : traits[j].head]
            )
        return True

    pairs = [
        pair for places in clauses.values() for pair in combinations(places, 2) if bound(*pair)
    ]
    return Finding(as_pairs(pairs))


def _reason(analysis: Analysis, i: int, j: int) -> str:
    first, second = (analysis.traits[place].position for place in (i, j))
    verb = f"“{analysis.parse.word[first.verb]}”"
    both = f"{quoted(analysis, i)} and {quoted(analysis, j)}"
    if first.role != second.role and {first.role, second.role} <= _ROLE_NAMES.keys():
        roles = f"{_ROLE_NAMES[first.role]} and {_ROLE_NAMES[second.role]}"
        return f"{both} are {roles} in the clause of {verb}, so they cannot be one entity."
    return f"{both} stand in the clause of {verb}, so they cannot be one entity."


RULE = Rule(
    name="clause",
    label="Subject ≠ its object",
    help="Mentions in one clause differ: in “The man sold him a car”, “him” is not the man. "
    "Reflexives, possessives and appositions are spared.",
    default=HARD,
    find=_find,
    reason=_reason,
    options=(
        Option(
            name="spare_predicatives",
            label="Spare predicatives",
            help="Let “he” be the minister in “He is the minister”.",
            default=True,
        ),
        Option(
            name="spare_modifiers",
            label="Spare modifiers",
            help="Let a modifier or a phrase of place repeat a mention of its clause, "
            "as in “He looked about him”.",
            default=True,
        ),
    ),
)
