"""Grouping a document's names by who or what bears them."""

from collections import defaultdict
from collections.abc import Sequence

from coref_core.data.document import Mention
from coref_core.lang.grammar import Gender
from coref_core.language.clauses import Role
from coref_core.language.names.bearers import (
    PERSON,
    ROLE,
    THING,
    Bearer,
    first_names_fit,
)
from coref_core.language.names.forms import Name
from coref_core.language.names.kinds import bearer_for_each
from coref_core.language.names.namesakes import split_off_namesakes
from coref_core.language.parse import Parse
from coref_core.language.traits import Traits

# A name in frequent use stands after "called" or "or" now and then by chance.
_MOST_USES_OF_AN_ALIAS = 8


def find_bearers(
    parse: Parse, mentions: Sequence[Mention], traits: Sequence[Traits]
) -> list[Bearer]:
    """The bearers of all names among the mentions, in the order in which they are first named."""
    singles = bearer_for_each(parse, traits, _places_of_forms(traits))
    people, roles, things = ([b for b in singles if b.kind == k] for k in (PERSON, ROLE, THING))
    people = _group_people(people)
    bearers = [*people, *_group_roles(roles, people), *_group_things(things)]
    bearers += split_off_namesakes(parse, traits, people, things)
    for bearer in bearers:
        bearer.has_alias = len(bearer.places) <= _MOST_USES_OF_AN_ALIAS and any(
            _may_be_an_alias(parse, mentions[place], traits[place], bearer)
            for place in bearer.places
        )
    return sorted(bearers, key=lambda bearer: bearer.places[0])


def _places_of_forms(traits: Sequence[Traits]) -> dict[Name, list[int]]:
    places: dict[Name, list[int]] = defaultdict(list)
    for place, name in enumerate(mention.name for mention in traits):
        if name:
            places[name].append(place)
    # "the Thames" and "Thames" are one form, definite if it mostly is.
    for form in [form for form in places if form.definite]:
        if (bare := form._replace(definite=False)) in places:
            fewer, more = sorted((form, bare), key=lambda spelling: len(places[spelling]))
            places[more] = sorted(places[more] + places.pop(fewer))
    return places


def _group_people(people: Sequence[Bearer]) -> list[Bearer]:
    """Join each shorter name to the one fuller name that it fits, if there is just one."""
    found: list[Bearer] = []
    sharing: dict[str, list[Bearer]] = defaultdict(list)
    families: dict[str, list[Bearer]] = defaultdict(list)
    for person in people:
        families[person.surname].append(person)
    for person in sorted(people, key=_fullness, reverse=True):
        namesakes = sharing[person.surname or person.language.family_of(person.first_name)]
        fitting = [
            other for other in namesakes if _fits(person, other) and _shortens(person, other)
        ]
        fitting = [other for other in fitting if _repeats(person, other)] or fitting
        if len(fitting) == 1 and _is_clearly(person, fitting[0], families[person.surname]):
            fitting[0].take(person)
            person = fitting[0]
        else:
            person.doubtful = len(fitting) > 1 and _is_shared(person, fitting)
            found.append(person)
        for name in {person.surname, person.language.family_of(person.first_name)} - {""}:
            if person not in sharing[name]:
                sharing[name].append(person)
    return found


def _fullness(person: Bearer) -> tuple[int, ...]:
    first_name = min(len(person.first_name), 2) if person.surname else 0  # An initial counts as 1.
    return first_name, bool(person.titles), len(person.places)


def _fits(a: Bearer, b: Bearer) -> bool:
    """Whether nothing in two people's names speaks against their being one."""
    return (
        first_names_fit(a.language, a.first_name, b.first_name)
        and (a.surname == b.surname or not (a.surname and b.surname))
        and (a.gender == b.gender or not (a.gender and b.gender))
        and (bool(a.styles & b.styles) or not (a.styles and b.styles))
        and (a.generation == b.generation or not (a.generation and b.generation))
    )


def _shortens(short: Bearer, fuller: Bearer) -> bool:
    if not short.surname:
        family_of = short.language.family_of
        return family_of(short.first_name) == family_of(fuller.first_name)
    # A wife goes by her husband's first name where there is another "Mrs" of that surname.
    may_drop = not short.generation and not fuller.generation.startswith("wife")
    return short.surname == fuller.surname and (may_drop or short.generation == fuller.generation)


def _repeats(short: Bearer, fuller: Bearer) -> bool:
    return bool(short.titles & fuller.titles) or short.first_name == fuller.first_name != ""


def _is_clearly(short: Bearer, fuller: Bearer, family: Sequence[Bearer]) -> bool:
    """Whether a name is that of the one who fits it. `family` has the forms with its surname."""
    if short.first_name:
        # Two short forms of one first name are often two people, unless a surname says otherwise.
        return short.first_name == fuller.first_name or bool(fuller.surname)
    others = [other for other in family if other not in (short, fuller)]
    if not short.titles:
        # Beside "Mrs Morel", "Morel" is her husband.
        is_of_a_woman = fuller.styles and fuller.gender == Gender.FEMININE and not fuller.first_name
        return not is_of_a_woman and all(_fits(other, fuller) for other in others)
    if fuller.titles:
        # "Captain Wentworth" and "Mr Wentworth" may be brothers.
        return bool(short.titles & fuller.titles)
    # "Mrs Elliot" may be the mother of "Anne Elliot".
    titled = [other for other in others if other.titles]
    has_rival = any(not other.first_name and _fits(other, fuller) for other in titled)
    is_the_only_one = not titled and short.language.has_parser  # Its list of first names is long.
    return not has_rival and (is_the_only_one or not short.gender or short.gender == fuller.gender)


def _is_shared(short: Bearer, fitting: Sequence[Bearer]) -> bool:
    """Whether a short name that fits several is likely to be used for more than one of them."""
    if not short.first_name and not short.titles:
        return True
    runner_up = sorted(len(other.places) for other in fitting)[-2]
    return runner_up > max(1, len(short.places) / 10)


def _group_roles(roles: Sequence[Bearer], people: Sequence[Bearer]) -> list[Bearer]:
    """Join "the Rabbit" to "the White Rabbit", and "the Admiral" to the only admiral."""
    found: list[Bearer] = []
    for role in sorted(roles, key=lambda role: -len(role.forms[0].words)):
        noun, *more = role.forms[0].words
        fuller = [other for other in found if other.forms[0].noun == noun]
        fuller += [other for other in people if role.language.title_of(noun) in other.titles]
        if len(fuller) == 1 and not more:
            fuller[0].take(role)
        else:
            role.doubtful = len(fuller) > 1 and not more
            found.append(role)
    return found


def _group_things(things: Sequence[Bearer]) -> list[Bearer]:
    """Join a name to itself less "Inc.", and to its acronym."""
    found: dict[str, Bearer] = {}
    for thing in sorted(things, key=lambda thing: -len(thing.forms[0].words)):
        name, language = thing.forms[0].words, thing.language
        name = name[:-1] if name[1:] and name[-1] in language.company_endings else name
        key = " ".join(name).replace(".", "")
        if key in found:
            found[key].take(thing)
            continue
        found[key] = thing
        small = {"&", *language.name_links, *language.definite_articles}
        acronym = "".join(word[:1] for word in name if word not in small)
        if len(acronym) > 1:
            found.setdefault(acronym, thing)
    return list(dict.fromkeys(found.values()))


def _may_be_an_alias(parse: Parse, mention: Mention, traits: Traits, bearer: Bearer) -> bool:
    """Whether the text may be saying here that this is another name of somebody."""
    before = parse.lower[max(0, mention.start - 3) : mention.start]
    is_cued = not parse.language.alias_cues.isdisjoint(before) or before[-1:] == ["("]
    is_apposed = (
        parse.dep[traits.head] == "appos" and parse.pos[parse.parent[traits.head]] == "PROPN"
    )
    is_predicated = traits.position.role == Role.PREDICATIVE
    return is_cued or is_predicated or (is_apposed and bearer.kind == PERSON)
