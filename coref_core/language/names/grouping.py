"""Grouping a document's names by who or what bears them."""

from collections import defaultdict
from collections.abc import Sequence

from coref_core.data.document import Mention
from coref_core.language.clauses import Role
from coref_core.language.names import lists
from coref_core.language.names.bearers import (
    PERSON,
    ROLE,
    THING,
    Bearer,
    family_of,
    first_names_fit,
)
from coref_core.language.names.forms import Name
from coref_core.language.names.kinds import bearer_for_each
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
    for own in bearers:
        own.has_alias = len(own.places) <= _MOST_USES_OF_AN_ALIAS and any(
            _may_be_an_alias(parse, mentions[place], traits[place], own) for place in own.places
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
            fewer, more = sorted((form, bare), key=lambda own: len(places[own]))
            places[more] = sorted(places[more] + places.pop(fewer))
    return places


def _group_people(people: Sequence[Bearer]) -> list[Bearer]:
    """Fuller names first. A shorter one joins the one fuller name that it fits, if there is one."""
    found: list[Bearer] = []
    sharing: dict[str, list[Bearer]] = defaultdict(list)
    families: dict[str, list[Bearer]] = defaultdict(list)
    for own in people:
        families[own.surname].append(own)
    for own in sorted(people, key=_fullness, reverse=True):
        namesakes = sharing[own.surname or family_of(own.first_name)]
        fitting = [other for other in namesakes if _fits(own, other) and _shortens(own, other)]
        fitting = [other for other in fitting if _repeats(own, other)] or fitting
        if len(fitting) == 1 and _is_clearly(own, fitting[0], families[own.surname]):
            fitting[0].take(own)
            own = fitting[0]
        else:
            own.doubtful = len(fitting) > 1 and _is_shared(own, fitting)
            found.append(own)
        for name in {own.surname, family_of(own.first_name)} - {""}:
            if own not in sharing[name]:
                sharing[name].append(own)
    return found


def _fullness(own: Bearer) -> tuple[int, ...]:
    first_name = min(len(own.first_name), 2) if own.surname else 0  # An initial counts as 1.
    return first_name, bool(own.titles), len(own.places)


def _fits(a: Bearer, b: Bearer) -> bool:
    """Whether nothing in two people's names speaks against their being one."""
    return (
        first_names_fit(a.first_name, b.first_name)
        and (a.surname == b.surname or not (a.surname and b.surname))
        and (a.gender == b.gender or not (a.gender and b.gender))
        and (bool(a.styles & b.styles) or not (a.styles and b.styles))
        and (a.generation == b.generation or not (a.generation and b.generation))
    )


def _shortens(own: Bearer, fuller: Bearer) -> bool:
    if not own.surname:
        return family_of(own.first_name) == family_of(fuller.first_name)
    # A wife goes by her husband's first name where there is another "Mrs" of that surname.
    may_drop = not own.generation and not fuller.generation.startswith("wife")
    return own.surname == fuller.surname and (may_drop or own.generation == fuller.generation)


def _repeats(own: Bearer, fuller: Bearer) -> bool:
    return bool(own.titles & fuller.titles) or own.first_name == fuller.first_name != ""


def _is_clearly(own: Bearer, fuller: Bearer, family: Sequence[Bearer]) -> bool:
    """Whether a name is that of the one who fits it. `family` has the forms with its surname."""
    if own.first_name:
        # Two short forms of one first name are often two people, unless a surname says otherwise.
        return own.first_name == fuller.first_name or bool(fuller.surname)
    others = [other for other in family if other not in (own, fuller)]
    if not own.titles:
        return all(_fits(other, fuller) for other in others)
    if fuller.titles:
        # "Captain Wentworth" and "Mr Wentworth" may be brothers.
        return bool(own.titles & fuller.titles)
    # "Mrs Elliot" may be the mother of "Anne Elliot".
    titled = [other for other in others if other.titles]
    has_rival = any(not other.first_name and _fits(other, fuller) for other in titled)
    return not has_rival and (not titled or not own.gender or own.gender == fuller.gender)


def _is_shared(own: Bearer, fitting: Sequence[Bearer]) -> bool:
    """Whether a short name that fits several is likely to be used for more than one of them."""
    if not own.first_name and not own.titles:
        return True
    runner_up = sorted(len(other.places) for other in fitting)[-2]
    return runner_up > max(1, len(own.places) / 10)


def _group_roles(roles: Sequence[Bearer], people: Sequence[Bearer]) -> list[Bearer]:
    """Join "the Rabbit" to "the White Rabbit", and "the Admiral" to the only admiral."""
    found: list[Bearer] = []
    for own in sorted(roles, key=lambda own: -len(own.forms[0].words)):
        noun, *more = own.forms[0].words
        fuller = [other for other in found if other.forms[0].noun == noun]
        fuller += [other for other in people if lists.title_of(noun) in other.titles]
        if len(fuller) == 1 and not more:
            fuller[0].take(own)
        else:
            own.doubtful = len(fuller) > 1 and not more
            found.append(own)
    return found


def _group_things(things: Sequence[Bearer]) -> list[Bearer]:
    """Join a name to itself less "Inc.", and to its acronym."""
    found: dict[str, Bearer] = {}
    for own in sorted(things, key=lambda own: -len(own.forms[0].words)):
        name = own.forms[0].words
        name = name[:-1] if name[1:] and name[-1] in lists.COMPANY_ENDINGS else name
        key = " ".join(name).replace(".", "")
        if key in found:
            found[key].take(own)
            continue
        found[key] = own
        acronym = "".join(word[:1] for word in name if word not in ("of", "the", "&"))
        if len(acronym) > 1:
            found.setdefault(acronym, own)
    return list(dict.fromkeys(found.values()))


def _may_be_an_alias(parse: Parse, mention: Mention, traits: Traits, bearer: Bearer) -> bool:
    """Whether the text may be saying here that this is another name of somebody."""
    before = parse.lower[max(0, mention.start - 3) : mention.start]
    is_cued = not lists.ALIAS_CUES.isdisjoint(before) or before[-1:] == ["("]
    is_apposed = (
        parse.dep[traits.head] == "appos" and parse.pos[parse.parent[traits.head]] == "PROPN"
    )
    is_predicated = traits.position.role == Role.PREDICATIVE
    return is_cued or is_predicated or (is_apposed and bearer.kind == PERSON)
