"""What can be read off one mention: its kind, gender, number, person and place in the clause."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from coref_core.data.document import Mention, Span
from coref_core.data.kinds import Kind
from coref_core.lang.declaration import Language
from coref_core.lang.grammar import Gender, Number, Pronoun
from coref_core.language import shallow
from coref_core.language.clauses import Position, Role, position_of
from coref_core.language.names.forms import Name, is_part_of_a_name, name_span, split_name
from coref_core.language.parse import Parse
from coref_core.language.phrases import head_of, is_coordinated
from coref_core.language.pronouns import pronoun_at


class SemanticClass(IntEnum):
    """The sort of thing that a mention stands for."""

    UNKNOWN = 0
    PERSON = 1
    GROUP = 2
    PLACE = 3
    VEHICLE = 4
    TIME = 5
    THING = 6


_NAME_CLASSES = {
    "PERSON": SemanticClass.PERSON,
    **dict.fromkeys(("ORG", "NORP"), SemanticClass.GROUP),
    **dict.fromkeys(("GPE", "LOC", "FAC"), SemanticClass.PLACE),
    **dict.fromkeys(("DATE", "TIME"), SemanticClass.TIME),
    **dict.fromkeys(("PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "MONEY"), SemanticClass.THING),
}


@cache
def noun_classes(language: Language) -> dict[str, SemanticClass]:
    return {
        **dict.fromkeys(language.time_nouns, SemanticClass.TIME),
        **dict.fromkeys(language.vehicle_nouns, SemanticClass.VEHICLE),
        **dict.fromkeys(language.place_nouns, SemanticClass.PLACE),
        **dict.fromkeys(language.group_nouns, SemanticClass.GROUP),
        **dict.fromkeys(language.nouns_for_people, SemanticClass.PERSON),
    }


@dataclass(frozen=True, slots=True)
class Traits:
    """What one mention's own words and syntax say about it.

    `gender` is set only where the words state it; `number` is the grammatical one. `name_span`
    are the tokens of its `name`, or of a form of address that stands for one, such as "Mother".
    """

    head: int
    kind: Kind
    pronoun: Pronoun | None
    gender: Gender
    number: Number
    semantic_class: SemanticClass
    position: Position
    reflexive: bool
    possessive: bool
    coordinated: bool
    determiner: str
    name: Name | None
    name_span: Span | None


def traits_of(parse: Parse, mention: Mention) -> Traits:
    """Read a mention's traits off the parse."""
    positions, language = mention.positions, parse.language
    head = head_of(parse, positions)
    word = parse.lower[head]
    if parse.has_trees:
        coordinated, position = is_coordinated(parse, head, mention.end), position_of(parse, head)
    else:
        coordinated = shallow.has_conjuncts(parse, positions)
        position = shallow.position_by_word_order(parse, mention)
    # Capitals tell "US" and "IT" from pronouns; a determiner tells "the mine" from one.
    acronym = word in ("us", "it") and parse.word[head].isupper()
    alone = head == mention.start or parse.pos[head] == "PRON"
    features = parse.features[head] if parse.features else {}
    pronoun = pronoun_at(parse, head)
    if coordinated or not alone or (acronym and language.has_parser):
        pronoun = None
    # Only in English does a capital tell a name where the tagger has missed it.
    may_be_name = not (pronoun or coordinated) and (
        language.has_parser or parse.pos[head] == "PROPN"
    )
    span = name_span(parse, mention, head) if may_be_name else None
    name = split_name(parse, mention, span) if span else None
    if pronoun or head in parse.document.empty_nodes:
        kind = Kind.PRONOUN
    elif name or (may_be_name and is_part_of_a_name(parse, mention, head)):
        kind = Kind.NAME
    elif not parse.has_trees and shallow.may_be_a_pronoun(parse, mention):
        kind = Kind.PRONOUN
    else:
        kind = Kind.NOMINAL

    plural = coordinated or parse.tag[head] in ("NNS", "NNPS") or features.get("Number") == "Plur"
    plural |= not parse.has_trees and parse.lower[mention.start] in language.plural_determiners
    if pronoun:
        gender, number = pronoun.gender, pronoun.number
    else:
        gender = Gender.UNKNOWN if plural else _stated_gender(parse, head, name, span)
        singular = parse.tag[head] in ("NN", "NNP") or features.get("Number") == "Sing"
        singular |= not parse.has_trees and bool(gender)
        number = Number.PLURAL if plural else Number.SINGULAR if singular else Number.UNKNOWN

    if pronoun:
        personal = pronoun.person < 3 or gender in (Gender.MASCULINE, Gender.FEMININE)
        semantic_class = SemanticClass.PERSON if personal else SemanticClass.UNKNOWN
    elif name and name.title:
        semantic_class = SemanticClass.PERSON
    else:
        semantic_class = class_of_noun(parse, head)

    owner = parse.child(head, "poss")
    return Traits(
        head=head,
        kind=kind,
        pronoun=pronoun,
        gender=gender,
        number=number,
        semantic_class=semantic_class,
        position=position,
        reflexive=bool(pronoun) and (word in language.reflexives or "Reflex" in features),
        possessive=position.role == Role.POSSESSOR
        or (bool(pronoun) and word in language.possessives),
        coordinated=coordinated,
        determiner="" if pronoun else _determiner(parse, mention, owner),
        name=name,
        name_span=span,
    )


def _determiner(parse: Parse, mention: Mention, owner: int | None) -> str:
    if owner is not None and mention.start <= owner < mention.end:
        return "possessive"
    first, language = parse.lower[mention.start], parse.language
    if not parse.has_trees and first in language.possessives:
        return "possessive"
    features = parse.features[mention.start] if parse.features else {}
    if first in language.demonstratives or features.get("PronType") == "Dem":
        return "demonstrative"
    if first in language.indefinites:
        return "indefinite"
    if first in language.definite_articles:
        return "definite"
    return "number" if parse.pos[mention.start] == "NUM" else ""


def class_of_noun(parse: Parse, head: int) -> SemanticClass:
    """A noun's semantic class, by the word lists or else by the parser's type of name."""
    by_name = _NAME_CLASSES.get(parse.name_type[head], SemanticClass.UNKNOWN)
    return noun_classes(parse.language).get(parse.listed[head], by_name)


def _stated_gender(parse: Parse, head: int, name: Name | None, span: Span | None) -> Gender:
    """The gender of a title, or else of a head noun. "King" in "Stephen King" states none."""
    if name and span and (name.title or name.words[1:]):
        first_word = parse.lower[span[0]].rstrip(".")  # It differs in "Mr. Justice Hale".
        gender = parse.language.gender_of_title(first_word) or parse.language.gender_of_title(
            name.title
        )
        if gender or head >= span[0]:
            return gender
    return parse.language.gender_of_noun(parse.lower[head])
