"""Institutions and places that are named after a person, as Harvard is after John Harvard."""

from collections.abc import Iterator, Sequence

from coref_core.lang.en.names import VERBS_OF_ATTENDING
from coref_core.language.clauses import Role
from coref_core.language.names.bearers import PERSON, THING, Bearer
from coref_core.language.parse import Parse
from coref_core.language.traits import Traits

_THINGS = ("ORG", "GPE", "FAC", "LOC")


def may_be_a_namesake(parse: Parse, person: Bearer, use: Traits) -> bool:
    """Whether a bare surname may be a firm's or a town's, as "Ford" beside "Henry Ford"."""
    if not person.first_name or str(use.name) != person.surname:
        return False
    return parse.name_type[use.head] in _THINGS or _is_followed_by_it(parse, use)


def split_off_namesakes(
    parse: Parse, traits: Sequence[Traits], people: Sequence[Bearer], things: Sequence[Bearer]
) -> Iterator[Bearer]:
    """Take from each person the uses of their bare surname that are plainly a thing's.

    Once a thing is known to bear the name, those that may be its too are nobody's.
    """
    for person in people if parse.language.has_parser else ():
        unsure = [p for p in person.places if may_be_a_namesake(parse, person, traits[p])]
        plain = [place for place in unsure if _is_used_as_a_thing(parse, traits[place])]
        if not (plain or (unsure and any(is_named_after(thing, person) for thing in things))):
            continue
        person.places = sorted(set(person.places) - set(unsure))
        forms = [form for form in person.forms if str(form) == person.surname]
        if plain:
            yield Bearer(THING, forms, plain, is_namesake=True)
        if rest := [place for place in unsure if place not in plain]:
            yield Bearer(PERSON, forms, rest, doubtful=True)


def is_named_after(thing: Bearer, person: Bearer) -> bool:
    """Whether a thing bears a person's surname, as "the Ford Motor Company" does."""
    if thing.kind != THING or not person.surname:
        return False
    language, (*first_words, noun) = thing.language, thing.forms[0].words
    if thing.is_namesake:
        return noun == person.surname
    nouns = language.group_nouns, language.place_nouns, language.company_endings
    return person.surname in first_words and any(noun in listed for listed in nouns)


def _is_used_as_a_thing(parse: Parse, use: Traits) -> bool:
    """As in "Yale is a university", "she teaches at Yale" and "Dell cut its prices"."""
    verb, language = use.position.verb, parse.language
    if verb < 0 or parse.name_type[use.head] not in _THINGS:
        return False
    if use.position.role != Role.SUBJECT:
        is_at = parse.lower[parse.parent[use.head]] in ("at", "from")
        return is_at and parse.lemma[verb] in VERBS_OF_ATTENDING
    if (predicate := parse.child(verb, "attr")) is not None:
        noun = parse.lemma[predicate]
        return noun in language.group_nouns or noun in language.place_nouns
    return _is_followed_by_it(parse, use)


def _is_followed_by_it(parse: Parse, use: Traits) -> bool:
    """Whether a subject is the last word that its sentence's "its", or an "it" that acts, fits."""
    for at in range(use.head + 1, len(parse)) if use.position.role == Role.SUBJECT else ():
        if parse.sentence[at] != parse.sentence[use.head] or parse.tag[at] == "NN":
            break
        if parse.pos[at] == "PRON":
            acts = parse.dep[at] == "nsubj" and parse.child(parse.parent[at], "dobj") is not None
            return parse.lower[at] in ("its", "itself") or (parse.lower[at] == "it" and acts)
    return False
