"""Rules: named constraints on which mentions may be one entity.

A `Rule` (`base.py`) reads a document's analysis and gives a `Finding`, with a reason for every
pair. `constraints.py` adds the findings of hard rules to a solver's problem, and `soft.py` those of
soft rules. Mentions are named by their *place*, their index in the text's order.
"""

from coref_core.rules import agreement, clause, entities, names, noun_phrase, speakers
from coref_core.rules.base import Rule
from coref_core.support.registry import Registry

RULES = Registry[Rule](
    "rule",
    (
        clause.RULE,
        noun_phrase.RULE,
        agreement.GENDER,
        agreement.NUMBER,
        agreement.PERSON,
        names.RULE,
        speakers.RULE,
        agreement.ANIMACY,
        entities.REFLEXIVE_BOUND,
        entities.DEMONSTRATIVE_ANAPHORIC,
        entities.NEEDS_ANCHOR,
        entities.MAX_DESCRIPTIONS,
        entities.BRIDGING,
    ),
)


def label_of(name: str) -> str:
    """What pages call a rule, a user's own rule or a kind of correction."""
    return (RULES[name].label if name in RULES else "") or name


def cited(name: str) -> str:
    """What follows "the rule" in a sentence: its label in quotation marks, or else its name."""
    label = label_of(name).replace("“", "‘").replace("”", "’")
    return name if label == name else f"“{label}”"
