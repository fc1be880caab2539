"""What each form of a name stands for, judged by its words and by how the text uses it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from coref_core.lang.en.names import ALSO_OF_FIRMS
from coref_core.lang.grammar import Gender
from coref_core.language.clauses import Role
from coref_core.language.names.bearers import PERSON, ROLE, THING, Bearer
from coref_core.language.names.forms import Name
from coref_core.language.offices import offices
from coref_core.language.parse import Parse
from coref_core.language.traits import Traits

_PLACES = ("GPE", "LOC", "FAC")


class _Parts(NamedTuple):
    """The words that a text's own names show to be first names, surnames or names with a title."""

    firsts: set[str]
    lasts: set[str]
    titled: set[str]

    @classmethod
    def of(cls, people: Iterable[Name]) -> Self:
        parts = cls(set(), set(), set())
        for form in people:
            if len(form.words) > 1:
                parts.firsts.add(form.words[0])
                parts.lasts.add(form.personal[-1])
            elif form.title:
                parts.titled.add(form.words[0])
        return parts


def bearer_for_each(
    parse: Parse, traits: Sequence[Traits], places: Mapping[Name, list[int]]
) -> list[Bearer]:
    """A bearer of its own for each form, given the places of the form's mentions."""
    uses = {form: [traits[place] for place in found] for form, found in places.items()}
    kinds = {form: _kind_of(parse, form, uses[form]) for form in uses}
    parts = _Parts.of(form for form, kind in kinds.items() if kind == PERSON)
    surnames = parts.lasts | parts.titled

    def is_known_as_a_person(form: Name) -> bool:
        if len(form.words) == 1:
            return form.words[0] in surnames or form.words[0] in parts.firsts
        return form.words[-1] in surnames and Name(form.language, "", form.words[:1]) in places

    bearers = []
    for form, kind in kinds.items():
        # The parser often takes a person in fiction for a firm or a town.
        is_mistaken = kind == THING and not form.definite and is_known_as_a_person(form)
        if kind == PERSON or (is_mistaken and not _is_located(parse, uses[form])):
            bearer = _person(form, places[form], parts)
        else:
            # "Americans" are now these and now those.
            is_unique = any(parse.name_type[use.head] in (*_PLACES, "ORG") for use in uses[form])
            is_a_class = not (form.definite or is_unique) and _is_plural(parse, uses[form])
            bearer = Bearer(kind, [form], places[form], doubtful=is_a_class)
        if bearer.kind != THING:
            bearer.gender = _gender_by_name(bearer) or _gender_by_pronouns(parse, traits, bearer)
        bearers.append(bearer)
    return bearers


def _kind_of(parse: Parse, form: Name, uses: Sequence[Traits]) -> str:
    as_person = sum(_is_called_a_person(parse, use.head) for use in uses) / len(uses)
    speaks = 12 * sum(_speaks(parse, use.head) for use in uses) > len(uses)
    is_plural, language = _is_plural(parse, uses), parse.language
    if form.title and (form.title != "st" or as_person > 1 / 2):
        is_family = (
            form.words[-1].endswith("s")
            and parse.lower[uses[0].head - 2] in language.definite_articles
        )
        return THING if is_plural and is_family else PERSON
    if form.definite:
        is_role = form.noun in language.all_titles or form.noun in language.nouns_for_people
        return ROLE if not is_plural and (is_role or (speaks and len(uses) > 1)) else THING
    has_first_name = form.words[0] in language.first_names
    is_linked = not language.name_links.isdisjoint(form.words)
    if any(use.head + 1 in offices(parse) for use in uses):
        return PERSON
    if form.noun in language.place_nouns or form.noun in language.group_nouns or is_linked:
        return PERSON if has_first_name and speaks else THING
    if _is_located(parse, uses):
        return THING
    is_listed = has_first_name and len(form.words) <= 3
    return PERSON if is_listed or as_person >= 1 / 3 or (speaks and len(uses) > 3) else THING


def _is_called_a_person(parse: Parse, head: int) -> bool:
    """Whether the parser or a noun calls a name a person's, or it acts as one."""
    is_a_noun = parse.word[head] in parse.language.nouns_for_people  # Their daughter Irène.
    return parse.name_type[head] == "PERSON" or is_a_noun or _acts_as_a_person(parse, head)


def _acts_as_a_person(parse: Parse, head: int) -> bool:
    """As a subject does in "Johns Hopkins was a merchant" and "Lavinia hurt her foot"."""
    language = parse.language
    if parse.dep[head] != "nsubj" or parse.word[head].isupper():
        return False
    if (predicate := parse.child(parse.parent[head], "attr")) is not None:
        return parse.listed[predicate] in language.nouns_for_people - ALSO_OF_FIRMS
    for at in range(head + 1, len(parse)):
        is_another = parse.pos[at] == "PROPN" or parse.listed[at] in language.nouns_for_people
        if is_another or parse.sentence[at] != parse.sentence[head]:
            break
        if pronoun := language.pronouns.get(parse.lower[at]):
            is_own = parse.dep[at] == "poss" or parse.lower[at] in language.reflexives
            return is_own and pronoun.family in ("he", "she")
    return False


def _is_plural(parse: Parse, uses: Sequence[Traits]) -> bool:
    return 2 * sum(parse.tag[use.head] in ("NNS", "NNPS") for use in uses) > len(uses)


def _speaks(parse: Parse, head: int) -> bool:
    """Whether a mention's head stands beside a verb of speech and a quotation mark."""
    has_verb = not parse.language.speech_verbs.isdisjoint(parse.listed[max(0, head - 4) : head + 2])
    return has_verb and not {'"', "'"}.isdisjoint(parse.word[max(0, head - 5) : head + 4])


def _is_located(parse: Parse, uses: Sequence[Traits]) -> bool:
    """Whether things are mostly "in" it, or the parser calls it a place and it seldom acts."""
    inside = sum(parse.lower[parse.parent[use.head]] in parse.language.locatives for use in uses)
    places = sum(parse.name_type[use.head] in _PLACES for use in uses)
    acts = sum(use.position.role in (Role.SUBJECT, Role.POSSESSOR) for use in uses)
    return 3 * inside > len(uses) or (2 * places > len(uses) and 4 * acts < len(uses))


def _person(form: Name, places: list[int], parts: _Parts) -> Bearer:
    bearer = Bearer(PERSON, [form], places, generation=form.generation, titles={form.title} - {""})
    first, last, language = form.personal[0], form.personal[-1], form.language
    if len(form.personal) == 1 and _is_a_first_name(form, parts):
        bearer.first_name = first
        return bearer
    bearer.surname = last
    if len(form.personal) > 1 and first not in language.particles:
        is_husbands = first in language.first_names and first not in language.feminine_names
        if form.title in language.married_titles and is_husbands:  # Mrs Charles Musgrove.
            bearer.generation = f"wife of {first}"
        else:
            bearer.first_name = first
    return bearer


def _is_a_first_name(form: Name, parts: _Parts) -> bool:
    """Whether a name of one word is a first name, by how the text uses it elsewhere."""
    title, word, language = form.title, form.personal[0], form.language
    if word in parts.lasts:  # The parser takes "Warhol Polaroid" for a person too.
        return not title and word in parts.firsts and word in language.first_names
    is_listed = word in parts.firsts or word in language.first_names
    if title:
        return title in language.titles_before_first_names or (
            is_listed and title not in language.married_titles
        )
    return is_listed or word not in parts.titled


def _gender_by_name(bearer: Bearer) -> Gender:
    form = bearer.forms[0]
    noun = form.noun if bearer.kind == ROLE else ""
    return (
        form.language.gender_of_title(form.title)
        or form.language.gender_of_first_name(bearer.first_name)
        or form.language.gender_of_noun(noun)
    )


def _gender_by_pronouns(parse: Parse, traits: Sequence[Traits], bearer: Bearer) -> Gender:
    """The gender of the pronouns that follow a bearer's mentions, if they clearly agree."""
    votes: Counter[Gender] = Counter()
    for place in bearer.places:
        name = traits[place]
        for following in traits[place + 1 : place + 3]:
            sentences = parse.sentence[following.head] - parse.sentence[name.head]
            if sentences > 1 or not following.pronoun:
                break
            if following.gender in (Gender.MASCULINE, Gender.FEMININE):
                is_sure = (
                    name.position.role == Role.SUBJECT and following.position.role != Role.OBJECT
                )
                votes[following.gender] += 3 if is_sure and not sentences else 1
                break
    less, more = sorted((Gender.MASCULINE, Gender.FEMININE), key=votes.__getitem__)
    return more if votes[more] >= 2 * votes[less] + 2 else Gender.UNKNOWN
