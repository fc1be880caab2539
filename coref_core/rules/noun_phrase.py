"""Klenner's np_bound: a mention differs from the noun phrase that it is part of."""

from coref_core.data.graph import as_pairs
from coref_core.data.kinds import Kind
from coref_core.lang.en.speech import ENDEARMENTS
from coref_core.language.analysis import Analysis
from coref_core.language.clauses import Role
from coref_core.language.parse import Parse
from coref_core.rules.base import HARD, Finding, Rule, needs_words, quoted
from coref_core.support.options import Values


def _bound(analysis: Analysis, outer: int, inner: int) -> bool:
    parse, whole, part = analysis.parse, analysis.traits[outer], analysis.traits[inner]
    if part.reflexive:
        return False
    if whole.head == part.head:
        return whole.coordinated and not part.coordinated
    if not parse.has_trees:  # Word order shows only the owner in "sa mère".
        opens = analysis.mentions[inner].start == analysis.mentions[outer].start
        return opens and part.possessive and parse.lower[whole.head] not in parse.language.selves
    if part.position.role == Role.APPOSITION:
        return False
    if part.possessive and parse.lower[whole.head] in parse.language.selves:
        return False
    opens = analysis.mentions[inner].start == analysis.mentions[outer].start
    is_called = part.pronoun or (part.name and parse.lower[whole.head] in ENDEARMENTS)
    if is_called and opens and not (part.possessive or whole.coordinated):
        return False  # "you young rascal", "Margaret dear"
    if (
        part.kind == Kind.NAME
        and part.position.role == Role.MODIFIER
        and whole.semantic_class == part.semantic_class
    ):
        return False  # "the city of Bath"
    if _is_relative(parse, part.head):
        return False
    # In "a man who loved his wife" and "a girl with her dog beside her", the pronouns are free.
    for token in parse.ancestors(part.head):
        if token == whole.head:
            return not (part.possessive or part.pronoun) or part.position.host in (whole.head, -1)
        if parse.pos[token] in ("VERB", "AUX") or parse.dep[token] == "appos":
            break
        if _is_relative(parse, token):
            break
    return False


def _is_relative(parse: Parse, token: int) -> bool:
    """Whether a token is a relative pronoun, or heads a noun's clause.

    In a UD tree, that head need not be a verb.
    """
    if parse.features is None:
        return False
    return parse.dep[token] == "acl" or "Rel" in parse.features[token].get("PronType", "")


def _find(analysis: Analysis, options: Values) -> Finding:
    nested = ((o, inner) for inner, outer in enumerate(analysis.containers) for o in outer)
    return Finding(as_pairs([pair for pair in nested if _bound(analysis, *pair)]))


def _reason(analysis: Analysis, outer: int, inner: int) -> str:
    return (
        f"{quoted(analysis, inner)} is part of the noun phrase {quoted(analysis, outer)}, "
        "so they cannot be one entity."
    )


RULE = Rule(
    name="noun-phrase",
    label="Owner ≠ what is owned",
    help="A mention differs from the noun phrase around it: “her manager” is not her.",
    default=HARD,
    find=_find,
    reason=_reason,
    obstacle=lambda parse: None if parse.has_trees else needs_words("noun-phrase", parse),
)
