"""Reading a text without a parser, by its language's word lists, its capitals and its word order.

Small words get their parts of speech, verbs of speech are VERB, listed nouns NOUN and names PROPN.
Any other word is X.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from coref_core.data.document import Document, Mention, Span
from coref_core.lang.declaration import Language
from coref_core.language.clauses import Position, Role
from coref_core.language.parse import Parse, flat_parse

CONTENT = ("NOUN", "PROPN", "X", "VERB")
_LONGEST_DESCRIPTION = 2
_LONGEST_PRONOUN = 6  # In letters, where a language lists none.


def plain_parse(document: Document, language: Language, own: Parse | None = None) -> Parse:
    """The file's `own` trees, or else no trees, with the names that the language's words show."""
    flat = flat_parse(document, language)
    if own:
        parse = replace(own, word=flat.word)
    else:
        parse = replace(flat, lemma=flat.lower, pos=[_listed_as(language, w) for w in flat.word])
        parse = replace(parse, pos=_with_names(parse))
    return replace(parse, names=_typed_names(parse))


def _listed_as(language: Language, word: str) -> str:
    lower = word.lower()
    if not any(map(str.isalpha, word)):
        return "NUM" if any(map(str.isdigit, word)) else "PUNCT"
    if word == lower and word in language.verbs_of_tags:
        return "VERB"
    for pos, listed in (
        ("ADP", language.prepositions),
        ("DET", language.determiners),
        ("PRON", language.pronouns),
        ("CCONJ", language.conjunctions),
        ("NOUN", language.nouns),
    ):
        if lower in listed:
            return pos
    return "X"


def _with_names(parse: Parse) -> list[str]:
    """The parts of speech, with PROPN for each word of a name and for the title before it."""
    language, pos = parse.language, list(parse.pos)
    for at in _names_among_nouns(parse) if language.capitalises_nouns else _capitalised(parse):
        pos[at] = "PROPN"
    for at in reversed(range(len(parse) - 1)):
        title = language.title_of(parse.lower[at].rstrip("."))
        skips = parse.word[at + 1] == "." and parse.lower[at] in language.abbreviated_titles
        skips |= title in language.styles and parse.word[at + 1] in language.particles
        if title and pos[at + 1 + skips : at + 2 + skips] == ["PROPN"]:
            pos[at] = "PROPN"
    return pos


def _capitalised(parse: Parse) -> Iterator[int]:
    """The words of names, where only those have a capital within a sentence."""
    language, words, lower = parse.language, parse.word, parse.lower
    opens = parse.needs_a_capital
    inside = Counter(word for word, first in zip(words, opens, strict=True) if not first)
    for at, word in enumerate(words):
        if not word[:1].isupper():
            continue
        following = words[at + 1] if at + 1 < len(words) else ""
        if parse.pos[at] not in ("X", "NOUN"):
            is_name = not opens[at] and following[:1].isupper()  # "Le Havre"
        elif not opens[at] or inside[word.capitalize()] > inside[lower[at]]:
            is_name = True
        elif lower[at] in language.first_names:
            is_name = not inside[lower[at]]
        else:
            is_common = (
                parse.pos[at] == "NOUN"
                or following.lower() in language.first_names
                or (following.istitle() and language.title_of(following.lower().rstrip(".")) != "")
            )
            may_be_a_pronoun = not language.pronouns and len(word) <= _LONGEST_PRONOUN // 2
            is_name = not (is_common or may_be_a_pronoun or inside[lower[at]])
        if is_name:
            yield at


def _names_among_nouns(parse: Parse) -> Iterator[int]:
    """The words of names, where every noun has a capital. A name mostly goes without an article."""
    language, words, lower, pos = parse.language, parse.word, parse.lower, parse.pos
    small = {word for word in words if word.islower()}
    nouns = {at for at in range(len(words)) if words[at][:1].isupper() and pos[at] == "X"}
    determined = Counter(lower[at] for at in nouns if _is_determined(parse, at))
    bare = Counter(lower[at] for at in nouns if not parse.needs_a_capital[at]) - determined

    def is_shown(at: int) -> bool:
        if lower[at] in language.first_names or _is_a_genitive_of(parse, at, language.first_names):
            return True
        if words[at] == parse.document.tokens[at].speaker:
            return True
        before = lower[at - 1].rstrip(".") if at else ""
        is_free = lower[at] not in small and not determined[lower[at]]
        if parse.needs_a_capital[at] and before not in language.abbreviated_titles:
            is_a_label = words[at].isupper() and lower[at] not in small
            return is_a_label or (is_free and pos[at + 1 : at + 2] == ["VERB"])
        if before in language.first_names or (
            before in language.all_titles and words[at - 1] != before
        ):
            return lower[at] not in small
        is_paired = any(
            n in nouns and bare[lower[n]] and lower[n] not in small for n in (at - 1, at + 1)
        )
        is_marked = pos[at - 1] == "VERB" or before in language.locatives
        return is_free and (is_paired or is_marked or bare[lower[at]] > 1)

    names = {lower[at] for at in nouns if is_shown(at)}
    owned = {
        at for at in nouns if at and lower[at - 1] in language.possessives and not is_shown(at)
    }
    return (at for at in nouns - owned if lower[at] in names or _is_a_genitive_of(parse, at, names))


def _is_determined(parse: Parse, noun: int) -> bool:
    """Whether an article or a possessive stands before a noun, or before its adjective."""
    at = noun - 1 - (noun > 1 and parse.pos[noun - 1] == "X" and parse.word[noun - 1].islower())
    return at >= 0 and (parse.pos[at] == "DET" or parse.lower[at] in parse.language.possessives)


def _is_a_genitive_of(parse: Parse, at: int, names: set[str] | frozenset[str]) -> bool:
    word = parse.lower[at]
    return any(word.removesuffix(ending) in names for ending in parse.language.genitive_endings)


def _typed_names(parse: Parse) -> dict[Span, str]:
    """The names that are people's (PERSON) or places' (GPE), by all that is said of each word."""
    language, lower = parse.language, parse.lower
    runs = [
        list(run)
        for pos, run in groupby(range(len(parse)), parse.pos.__getitem__)
        if pos == "PROPN"
    ]

    def is_a_person(run: list[int]) -> bool:
        before, first = lower[run[0] - 1] if run[0] else "", lower[run[0]].rstrip(".")
        is_titled = first in language.all_titles or before.rstrip(".") in language.all_titles
        is_tagged = before in language.speech_verbs and parse.word[run[0] - 2] in (
            ",",
            '"',
            "!",
            "?",
        )
        return is_titled or is_tagged or first in language.first_names

    personal = {lower[at] for run in runs if is_a_person(run) for at in run}
    located = {lower[run[-1]] for run in runs if lower[run[0] - 1] in language.locatives}
    names = {}
    for run in runs:
        if all(lower[at] in personal or _is_a_genitive_of(parse, at, personal) for at in run):
            names[run[0], run[-1] + 1] = "PERSON"
        elif lower[run[-1]] in located:
            names[run[0], run[-1] + 1] = "GPE"
    return names


def _base_end(parse: Parse, positions: Sequence[int]) -> int:
    """How many of a phrase's words come before its first preposition, clause or conjunct."""
    has_content = False
    for place, at in enumerate(positions):
        pos = parse.pos[at]
        is_relative = pos == "PRON" and parse.lower[at] in parse.language.relatives
        opens_more = pos in ("ADP", "CCONJ") or is_relative or parse.word[at] in (",", "(")
        if (place and opens_more) or (has_content and pos in ("DET", "PRON")):
            return place
        has_content |= pos in CONTENT
    return len(positions)


def head_by_word_order(parse: Parse, positions: Sequence[int]) -> int:
    """The noun that ends the phrase's base or, where adjectives follow their noun, opens it."""
    language, base = parse.language, positions[: _base_end(parse, positions)]
    content = [at for at in base if parse.pos[at] in CONTENT]
    if not content:
        return next((at for at in base if parse.pos[at] != "PUNCT"), base[0])
    if before := language.adjectives_before_nouns:
        return next((at for at in content if parse.lower[at] not in before), content[-1])
    if language.capitalises_nouns:
        content = [at for at in content if parse.word[at][:1].isupper()] or content
    return content[-1]


def has_conjuncts(parse: Parse, positions: Sequence[int]) -> bool:
    """Whether "and" joins two phrases, as in "Anne et son frère", and not two adjectives."""
    rest = positions[_base_end(parse, positions) :]
    if len(rest) < 2 or parse.pos[rest[0]] != "CCONJ":
        return False
    return parse.pos[rest[0] - 1] in ("NOUN", "PROPN", "PRON") or parse.pos[rest[1]] != "X"


def is_all_about(parse: Parse, mention: Mention, name: Span) -> bool:
    """Whether a name stands for its whole mention, unlike that in "la famille Roux".

    Only a description may come before it, and only an aside after it.
    """
    language, (start, end) = parse.language, name
    before, after = range(mention.start, start), range(end, mention.end)
    words = [at for at in before if parse.pos[at] in CONTENT]
    is_described = len(words) <= _LONGEST_DESCRIPTION and not any(
        parse.lower[at] in language.group_nouns for at in words
    )
    tail = [parse.pos[at] for at in after if parse.pos[at] != "PUNCT"]
    is_an_aside = (
        not tail or parse.word[end] in (",", "(") or parse.lower[end] in language.relatives
    )
    is_many = parse.lower[mention.start] in language.plural_determiners and bool(before)
    if is_many and parse.name_type[start] != "GPE":  # "les Roux"
        return False
    return is_described and is_an_aside and "CCONJ" not in tail


def position_by_word_order(parse: Parse, mention: Mention) -> Position:
    """A guess at whether a mention is a subject or an owner. Its clause is not known."""
    language, start = parse.language, mention.start
    word = parse.lower[start] if mention.end == start + 1 else ""
    if word in language.possessives and parse.pos[start + 1 : start + 2] in (["X"], ["NOUN"]):
        return Position(Role.POSSESSOR, -1, -1)
    if word in language.pronouns:
        acts = word in language.subject_pronouns
    else:
        acts = parse.needs_a_capital[start] or parse.pos[start - 1] == "VERB"
    return Position(Role.SUBJECT if acts else Role.OTHER, -1, -1)


def may_be_a_pronoun(parse: Parse, mention: Mention) -> bool:
    """Whether it is one short word, in a language that lists no pronouns."""
    word = parse.word[mention.start]
    longest = _LONGEST_PRONOUN if word.lower() != word.upper() else 1
    return not parse.language.pronouns and len(mention.positions) == 1 and len(word) <= longest
