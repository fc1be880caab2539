"""An office that stands before a name, as in "Director of Research Helen Okafor".

Parsers take the office for the head, and its field for part of the name.
"""

from typing import NamedTuple

from coref_core.data.paragraphs import ends_a_line_early
from coref_core.lang.en.names import ENDINGS_OF_FIELDS, OFFICES
from coref_core.language.parse import Parse, per_parse

_LINKS = ("of", "for")
_WITHIN_A_FIELD = ("and", "&", "-", "the", *_LINKS)
_PLACES = ("GPE", "LOC")
_PREDICATES = ("attr", "oprd", "appos", "conj")


class Office(NamedTuple):
    """The tokens of the office's noun, of the name's first word, and after the name's last."""

    noun: int
    name: int
    end: int


@per_parse
def offices(parse: Parse) -> dict[int, Office]:
    """Those of an English text, by the `end` of the name."""
    found: dict[int, Office] = {}
    for noun in range(len(parse) - 4 if parse.language.has_parser and parse.knows_offices else 0):
        if parse.lower[noun] in OFFICES and parse.lower[noun + 1] in _LINKS:
            field = noun + 2 + (parse.lower[noun + 2] == "the")
            end = _end_of_capitals(parse, field)
            if (name := _start_of_name(parse, noun, field, end)) is not None:
                found.setdefault(end, Office(noun, name, end))
    return found


def _end_of_capitals(parse: Parse, start: int) -> int:
    """The end of a field and of what follows it in capitals, up to the first person's name."""
    end = start
    for at in range(start, len(parse)):
        if parse.sentence[at] != parse.sentence[start] or ends_a_line_early(parse.document, at - 1):
            break
        if parse.word[at].istitle() and parse.pos[at] != "PRON":
            end = at + 1
        elif parse.lower[at] not in _WITHIN_A_FIELD or parse.name_type[at - 1] == "PERSON":
            break
    return end


def _start_of_name(parse: Parse, noun: int, field: int, end: int) -> int | None:
    """By the parser, else by a listed first name, else the last two words if they may be one."""
    language = parse.language
    starts: list[int] = []
    for at in range(end - 2, field, -1):
        if not parse.word[at - 1].istitle() or parse.lower[at] in _WITHIN_A_FIELD:
            break
        starts.insert(0, at)
    if not starts or parse.names.get((field, end)) in _PLACES:
        return None
    marked = (at for at in starts if parse.names.get((at, end)) == "PERSON")
    if (start := next(marked, None)) is not None:
        return start
    if parse.lower[end - 1] in language.group_nouns | language.place_nouns:
        return None
    if listed := [at for at in starts if parse.lower[at] in language.first_names]:
        return listed[0]
    # A title before a name has a capital and no article, and is not said of somebody.
    is_said = parse.dep[noun] in _PREDICATES or parse.lower[parse.parent[noun]] == "as"
    is_bare = parse.word[noun].istitle() and parse.child(noun, "det") is None and not is_said
    is_a_field = any(word.endswith(ENDINGS_OF_FIELDS) for word in parse.lower[end - 2 : end])
    return end - 2 if is_bare and not is_a_field else None


def cuts_an_office(parse: Parse, start: int, end: int) -> bool:
    """Whether a span is a title without its name, or runs from the field into the name."""
    office = _offices_by_token(parse).get(end - 1)
    if office is None or start >= office.name:
        return False
    return end < office.end if start <= office.noun else end > office.name


@per_parse
def _offices_by_token(parse: Parse) -> dict[int, Office]:
    found = offices(parse).values()
    return {at: office for office in found for at in range(office.noun, office.end)}
