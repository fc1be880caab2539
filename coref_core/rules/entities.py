"""The rules that Klenner proposes in section 10, which speak of whole entities."""

from itertools import groupby

import numpy as np

from coref_core.data.graph import as_pairs
from coref_core.data.kinds import Kind
from coref_core.language.analysis import Analysis
from coref_core.language.clauses import Role
from coref_core.language.parse import Parse
from coref_core.language.traits import SemanticClass
from coref_core.rules.agreement import exclusion_of
from coref_core.rules.base import OFF, Finding, Rule, quoted
from coref_core.solvers.problem import Need
from coref_core.support.options import Option, Values


def _reflexives(analysis: Analysis, options: Values) -> Finding:
    traits = analysis.traits
    needs = []
    for _, group in groupby(range(len(traits)), lambda p: analysis.parse.sentence[traits[p].head]):
        places = list(group)
        partners = np.array([p for p in places if not traits[p].reflexive], dtype=np.int64)
        # "Help yourself" has no subject to be bound by.
        needs += [
            Need(place, partners)
            for place in places
            if traits[place].reflexive
            and (pronoun := traits[place].pronoun)
            and pronoun.person != 2
        ]
    return Finding(needs=tuple(needs))


def _demonstratives(analysis: Analysis, options: Values) -> Finding:
    places = np.arange(len(analysis.mentions))
    return Finding(
        needs=tuple(
            Need(place, places[:place])
            for place, traits in enumerate(analysis.traits)
            # "This morning" points at the world, not at the text.
            if traits.determiner == "demonstrative" and traits.semantic_class != SemanticClass.TIME
        )
    )


def _anchors(analysis: Analysis, options: Values) -> Finding:
    anchors = np.flatnonzero([traits.kind != Kind.PRONOUN for traits in analysis.traits])
    return Finding(
        needs=tuple(
            Need(place, anchors)
            for place, traits in enumerate(analysis.traits)
            # Speaker and hearer need no introduction.
            if traits.pronoun and traits.pronoun.person == 3 and traits.pronoun.family != "this"
        )
    )


def _descriptions(analysis: Analysis, options: Values) -> Finding:
    nouns = (
        (place, analysis.parse.lemma[traits.head])
        for place, traits in enumerate(analysis.traits)
        if traits.kind == Kind.NOMINAL and traits.position.role != Role.PREDICATIVE
    )
    return Finding(exclusions=exclusion_of(nouns, options["most_descriptions"]))


def _bridged(parse: Parse) -> list[tuple[str, str]]:
    """The anchor and the anaphor of each bridging link, by id."""
    links = (link for link in parse.document.links if link.kind == "bridging")
    return [(anchor, link.source) for link in links for anchor in link.targets]


def _bridging(analysis: Analysis, options: Values) -> Finding:
    mentions = analysis.mentions
    place = {mention.id: place for place, mention in enumerate(mentions)}
    pairs = [(place[a], place[b]) for a, b in _bridged(analysis.parse) if a in place and b in place]
    return Finding(as_pairs([(a, b) for a, b in pairs if mentions[a].start <= mentions[b].start]))


REFLEXIVE_BOUND = Rule(
    name="reflexive-bound",
    label="“Herself” has a partner",
    help="A reflexive such as “herself” corefers with another mention in its sentence.",
    default=OFF,
    find=_reflexives,
    reason=lambda analysis, i, _: (
        f"The reflexive {quoted(analysis, i)} is bound by nothing in its sentence."
    ),
)
DEMONSTRATIVE_ANAPHORIC = Rule(
    name="demonstrative-anaphoric",
    label="“This …” refers back",
    help="A phrase such as “this masterpiece” has an antecedent.",
    default=OFF,
    find=_demonstratives,
    reason=lambda analysis, i, _: f"The demonstrative {quoted(analysis, i)} has no antecedent.",
)
NEEDS_ANCHOR = Rule(
    name="needs-anchor",
    label="Pronouns need a noun",
    help="An entity with a third-person pronoun also has a name or a description.",
    default=OFF,
    find=_anchors,
    reason=lambda analysis, i, _: f"The entity of {quoted(analysis, i)} has nothing but pronouns.",
)
MAX_DESCRIPTIONS = Rule(
    name="max-descriptions",
    label="Few nouns for one entity",
    help="An entity is described by only a few different nouns.",
    default=OFF,
    find=_descriptions,
    reason=lambda analysis, i, _: (
        f"The entity of {quoted(analysis, i)} is described by too many different nouns."
    ),
    options=(
        Option(
            name="most_descriptions",
            label="Most descriptions",
            help="How many different head nouns an entity may have, names aside.",
            default=3,
            minimum=2,
            maximum=20,
        ),
    ),
)
BRIDGING = Rule(
    name="bridging",
    label="Whole ≠ its part",
    help="Mentions that the file joins by a bridging link, such as a house and its door, differ.",
    default=OFF,
    find=_bridging,
    reason=lambda analysis, i, j: (
        f"The file links {quoted(analysis, i)} and {quoted(analysis, j)} by bridging, "
        "so they cannot be one entity."
    ),
    obstacle=lambda parse: None if _bridged(parse) else "the file marks no bridging links",
)
