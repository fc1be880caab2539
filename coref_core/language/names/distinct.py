"""Which bearers of names cannot be one, by their names or by what the text does with them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from coref_core.lang.grammar import Gender
from coref_core.language.clauses import Role
from coref_core.language.names.bearers import ROLE, THING, Bearer, first_names_fit
from coref_core.language.names.namesakes import is_named_after
from coref_core.language.parse import Parse
from coref_core.language.traits import Traits

# Two names are two people's if they meet this often, and in this share of the rarer one's uses.
_LEAST_MEETINGS, _LEAST_SHARE = 2, 0.03
_LONGEST_LIST = 12


class Differences:
    """Compares the bearers of one text. In each of the `exchanges`, one speaks after the other."""

    def __init__(
        self,
        parse: Parse,
        traits: Sequence[Traits],
        bearers: Sequence[Bearer],
        exchanges: Iterable[tuple[Bearer, Bearer]],
    ) -> None:
        self._exchanges = Counter(map(frozenset, exchanges))
        self._meetings = _meetings(parse, traits, bearers)
        self._sorts = {bearer: _sort_of(parse, traits, bearer) for bearer in bearers}
        self._described = {bearer for bearer in bearers if _may_be_described(parse, traits, bearer)}

    def between(self, a: Bearer, b: Bearer) -> str:
        """What suggests that the two are different, as a clause. Empty if nothing does."""
        return self._by_name(a, b) or self._by_use(a, b)

    def sure(self, a: Bearer, b: Bearer) -> str:
        """As `between`, but empty too where a name may have been misread."""
        if is_named_after(a, b) or is_named_after(b, a):
            return "one is a person's, and the other a thing's that bears their surname"
        if _contains(a, b) or _contains(b, a):  # "Mrs Rachel" and "Mrs Rachel Lynde"
            return _by_gender(a, b) or _by_generation_or_title(a, b)
        for word, other in ((a, b), (b, a)):
            if not _is_an_unknown_word(word) or other.kind == THING:
                continue
            # "Oak" may be Gabriel's surname. Women are seldom called by theirs alone.
            is_listed = not other.gender and other.first_name in other.language.first_names
            may_be_a_man = other.gender == Gender.MASCULINE or is_listed
            lacks_a_surname = may_be_a_man and other.first_name and not other.surname
            if lacks_a_surname or word.forms[0].words == (other.surname,):
                return _by_gender(a, b) or self._by_use(a, b)
            if self._sorts[word] == "an organisation" and self.between(a, b):
                return "they have no word in common"  # The parser takes many a person for a firm.
        if not self._described.isdisjoint((a, b)):
            return self.between(a, b)
        return self.between(a, b) or _as_relatives(a, b) or _as_relatives(b, a)

    def _by_name(self, a: Bearer, b: Bearer) -> str:
        if THING in (a.kind, b.kind):
            return self._of_things(a, b)
        if difference := _by_gender(a, b):
            return difference
        if a.has_alias or b.has_alias or ROLE in (a.kind, b.kind):
            return ""
        may_be_a_noun = a.surname == b.surname and not self._described.isdisjoint((a, b))
        if not (may_be_a_noun or first_names_fit(a.language, a.first_name, b.first_name)):
            return "the first names differ"
        if a.surname and b.surname and a.surname != b.surname and not _may_have_married(a, b):
            return "the surnames differ"
        return _by_generation_or_title(a, b)

    def _of_things(self, a: Bearer, b: Bearer) -> str:
        first, second = self._sorts[a], self._sorts[b]
        if not first or not second or a.has_alias or b.has_alias or _words(a) & _words(b):
            return ""
        if first != second:
            is_a_person = "a person" in (first, second)
            return f"one is {first}'s and the other {second}'s" if is_a_person else ""
        return f"each is the name of {first} of its own"

    def _by_use(self, a: Bearer, b: Bearer) -> str:
        met, answered = (counts[frozenset((a, b))] for counts in (self._meetings, self._exchanges))
        if met + answered < max(_LEAST_MEETINGS, _LEAST_SHARE * min(len(a.places), len(b.places))):
            return ""
        return f"they stand in one sentence, or answer each other, {met + answered} times"


def _may_be_described(parse: Parse, traits: Sequence[Traits], bearer: Bearer) -> bool:
    """Whether the first name may be a noun, as in "Trainer Weber", where no tagger tells."""
    first = bearer.first_name or bearer.forms[0].words[0]
    if parse.has_trees or first in parse.language.first_names or bearer.surname == first:
        return False
    spans = filter(None, (traits[place].name_span for place in bearer.places))
    tokens = (at for span in spans for at in range(*span) if parse.lower[at] == first)
    return parse.language.capitalises_nouns or all(parse.needs_a_capital[at] for at in tokens)


def _by_gender(a: Bearer, b: Bearer) -> str:
    differ = a.gender and b.gender and a.gender != b.gender
    return "one is a man's and the other a woman's" if differ else ""


def _by_generation_or_title(a: Bearer, b: Bearer) -> str:
    if a.generation and b.generation and a.generation != b.generation:
        return "they are of different generations"
    if a.surname == b.surname != "" and a.styles and b.styles and not a.styles & b.styles:
        return "the titles differ"
    return ""


def _is_an_unknown_word(bearer: Bearer) -> bool:
    form = bearer.forms[0]
    is_bare = len(form.words) == 1 and not (bearer.surname or form.title or form.definite)
    return is_bare and form.words[0] not in form.language.first_names


def _as_relatives(person: Bearer, other: Bearer) -> str:
    """For a name with a person's surname, which the parser did not take for a person's."""
    words = other.forms[0].words
    is_relative = other.kind == THING and person.first_name and words[1:] == (person.surname,)
    differ = is_relative and not first_names_fit(person.language, person.first_name, words[0])
    return "the first names differ" if differ else ""


def _contains(fuller: Bearer, shorter: Bearer) -> bool:
    """Whether all the words of one's name are in the other's, and make it more than a surname."""
    mine, theirs = ({word for form in b.forms for word in form.words} for b in (shorter, fuller))
    return mine < theirs and mine != {fuller.surname}


def _may_have_married(a: Bearer, b: Bearer) -> bool:
    if a.first_name and b.first_name:
        return Gender.FEMININE in (a.gender, b.gender)
    married = a.language.married_titles | ({"lady"} & a.language.styles)
    wives = [bearer for bearer in (a, b) if bearer.titles & married]
    return len(wives) == 1 and a.gender == b.gender


def _words(bearer: Bearer) -> set[str]:
    language, countries = bearer.language, bearer.language.country_families
    found = {word for form in bearer.forms for word in form.words}
    found -= language.name_links | language.definite_articles
    names = (" ".join(form.words) for form in bearer.forms)
    return found | {countries[name] for name in names if name in countries}


def _sort_of(parse: Parse, traits: Sequence[Traits], bearer: Bearer) -> str:
    if bearer.kind != THING:
        return "a person" if bearer.titles or bearer.gender else ""
    if str(bearer.forms[0]) in parse.language.first_names:  # Florence.
        return ""
    label, count = Counter(parse.name_type[traits[p].head] for p in bearer.places).most_common()[0]
    sorts = {"GPE": "a place", "LOC": "a place", "ORG": "an organisation"}
    return sorts.get(label, "") if 2 * count > len(bearer.places) else ""


def _meetings(
    parse: Parse, traits: Sequence[Traits], bearers: Sequence[Bearer]
) -> Counter[frozenset[Bearer]]:
    """For each two bearers, the sentences that name both, with neither said of the other."""
    by_sentence: dict[int, set[Bearer]] = defaultdict(set)
    for bearer in bearers:
        for use in (traits[place] for place in bearer.places):
            if use.position.role not in (Role.PREDICATIVE, Role.APPOSITION):
                by_sentence[parse.sentence[use.head]].add(bearer)
    meetings = (met for met in by_sentence.values() if len(met) < _LONGEST_LIST)
    return Counter(frozenset(two) for met in meetings for two in combinations(met, 2))
