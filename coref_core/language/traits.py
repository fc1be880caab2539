"""What can be read off one mention: its kind, gender, number, person and place in the clause."""

from dataclasses import dataclass
from enum import IntEnum

from coref_core.data.document import Mention, Span
from coref_core.data.kinds import Kind
from coref_core.lang.en import names as lists
from coref_core.lang.en import words
from coref_core.lang.grammar import Gender, Number, Pronoun
from coref_core.language.clauses import Position, Role, position_of
from coref_core.language.names.forms import Name, is_part_of_a_name, name_span, split_name
from coref_core.language.parse import Parse
from coref_core.language.phrases import head_of, is_coordinated
from coref_core.language.universal import pronoun_from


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
NOUN_CLASSES = {
    **dict.fromkeys(words.TIME_NOUNS, SemanticClass.TIME),
    **dict.fromkeys(words.VEHICLE_NOUNS, SemanticClass.VEHICLE),
    **dict.fromkeys(words.PLACE_NOUNS, SemanticClass.PLACE),
    **dict.fromkeys(words.GROUP_NOUNS, SemanticClass.GROUP),
    **dict.fromkeys(words.PERSON_NOUNS, SemanticClass.PERSON),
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
    positions = mention.positions
    head = head_of(parse, positions)
    word = parse.lower[head]
    coordinated = is_coordinated(parse, head, mention.end)
    # Capitals tell "US" and "IT" from pronouns; a determiner tells "the mine" from one.
    acronym = word in ("us", "it") and parse.word[head].isupper()
    alone = head == mention.start or parse.pos[head] == "PRON"
    features = parse.features[head] if parse.features else {}
    pronoun = words.PRONOUNS.get(word) if parse.english else pronoun_from(parse.pos[head], features)
    if coordinated or not alone or (acronym and parse.english):
        pronoun = None
    # Only in English does a capital tell a name where the tagger has missed it.
    may_be_name = not (pronoun or coordinated) and (parse.english or parse.pos[head] == "PROPN")
    span = name_span(parse, mention, head) if may_be_name else None
    name = split_name(parse, mention, span) if span else None
    if pronoun or head in parse.document.empty_nodes:
        kind = Kind.PRONOUN
    elif name or (may_be_name and is_part_of_a_name(parse, mention, head)):
        kind = Kind.NAME
    else:
        kind = Kind.NOMINAL

    plural = coordinated or parse.tag[head] in ("NNS", "NNPS") or features.get("Number") == "Plur"
    if pronoun:
        gender, number = pronoun.gender, pronoun.number
    else:
        is_stated = parse.english and not plural
        gender = _stated_gender(parse, head, name, span) if is_stated else Gender.UNKNOWN
        singular = parse.tag[head] in ("NN", "NNP") or features.get("Number") == "Sing"
        number = Number.PLURAL if plural else Number.SINGULAR if singular else Number.UNKNOWN

    if pronoun:
        personal = pronoun.person < 3 or gender in (Gender.MASCULINE, Gender.FEMININE)
        semantic_class = SemanticClass.PERSON if personal else SemanticClass.UNKNOWN
    elif name and name.title:
        semantic_class = SemanticClass.PERSON
    else:
        semantic_class = class_of_noun(parse, head)

    position = position_of(parse, head)
    owner = parse.child(head, "poss")
    return Traits(
        head=head,
        kind=kind,
        pronoun=pronoun,
        gender=gender,
        number=number,
        semantic_class=semantic_class,
        position=position,
        reflexive=bool(pronoun) and (word.endswith(("self", "selves")) or "Reflex" in features),
        possessive=position.role == Role.POSSESSOR or (bool(pronoun) and word in words.POSSESSIVES),
        coordinated=coordinated,
        determiner="" if pronoun else _determiner(parse, mention, owner),
        name=name,
        name_span=span,
    )


def _determiner(parse: Parse, mention: Mention, owner: int | None) -> str:
    if owner is not None and mention.start <= owner < mention.end:
        return "possessive"
    first = parse.lower[mention.start]
    features = parse.features[mention.start] if parse.features else {}
    if first in words.DEMONSTRATIVES or features.get("PronType") == "Dem":
        return "demonstrative"
    if first in words.INDEFINITES:
        return "indefinite"
    return "definite" if first == "the" else "number" if parse.pos[mention.start] == "NUM" else ""


def class_of_noun(parse: Parse, head: int) -> SemanticClass:
    """A noun's semantic class, by the word lists or else by the parser's type of name."""
    by_name = _NAME_CLASSES.get(parse.name_type[head], SemanticClass.UNKNOWN)
    return NOUN_CLASSES.get(parse.lemma[head], by_name)


def _stated_gender(parse: Parse, head: int, name: Name | None, span: Span | None) -> Gender:
    """The gender of a title, or else of a head noun. "King" in "Stephen King" states none."""
    if name and span and (name.title or name.words[1:]):
        first_word = parse.lower[span[0]].rstrip(".")  # It differs in "Mr. Justice Hale".
        gender = lists.gender_of_title(first_word) or lists.gender_of_title(name.title)
        if gender or head >= span[0]:
            return gender
    return words.gender_of_noun(parse.lower[head])
