"""Named constraints, each with a description and a reason for every pair."""

from coref_core.rules import agreement, clause, entities, noun_phrase

RULES = {
    rule.name: rule
    for rule in (
        clause.RULE,
        noun_phrase.RULE,
        agreement.GENDER,
        agreement.NUMBER,
        agreement.PERSON,
        agreement.ANIMACY,
        entities.REFLEXIVE_BOUND,
        entities.DEMONSTRATIVE_ANAPHORIC,
        entities.NEEDS_ANCHOR,
        entities.MAX_DESCRIPTIONS,
        entities.BRIDGING,
    )
}
