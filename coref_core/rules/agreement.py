"""Rules of agreement. Each sorts the mentions that it is sure of into classes that cannot mix."""

from collections.abc import Callable, Iterable

import numpy as np

from coref_core.data.kinds import Kind
from coref_core.lang.declaration import WORD_RULES
from coref_core.lang.grammar import Gender, Number
from coref_core.language.analysis import Analysis
from coref_core.language.parse import Parse
from coref_core.language.speech.quotations import marks_so_far, quotation_numbers
from coref_core.language.traits import SemanticClass, Traits
from coref_core.rules.base import HARD, OFF, Finding, Rule, needs_trees, needs_words, quoted
from coref_core.solvers.problem import Exclusion
from coref_core.support.options import Values

Classifier = Callable[[Analysis, Traits], str | None]


def exclusion_of(members: Iterable[tuple[int, str]], limit: int = 1) -> tuple[Exclusion, ...]:
    """Build an exclusion from (place, class) pairs. Empty if it could never be broken."""
    classes = dict(members)
    names, numbers = np.unique(list(classes.values()), return_inverse=True)
    if len(names) <= limit:
        return ()
    return (Exclusion(np.array(list(classes), dtype=np.int64), numbers, limit),)


def _rule(
    name: str,
    help: str,
    default: str,
    classify: Classifier,
    scope: Callable[[Analysis, Traits], object] = lambda analysis, traits: None,
    context: str = "",
) -> Rule:
    """A rule that keeps mentions of different classes apart, among those of one `scope`."""

    def find(analysis: Analysis, options: Values) -> Finding:
        scopes: dict[object, list[tuple[int, str]]] = {}
        for place, traits in enumerate(analysis.traits):
            if kind := classify(analysis, traits):
                scopes.setdefault(scope(analysis, traits), []).append((place, kind))
        return Finding(exclusions=tuple(e for s in scopes.values() for e in exclusion_of(s)))

    def reason(analysis: Analysis, i: int, j: int) -> str:
        first, second = (classify(analysis, analysis.traits[place]) for place in (i, j))
        return (
            f"{quoted(analysis, i)} is {first} and {quoted(analysis, j)} is {second}{context}, "
            "so they cannot be one entity."
        )

    def obstacle(parse: Parse) -> str | None:
        language = parse.language
        is_listed = name in WORD_RULES and (language.pronouns or not parse.has_trees)
        if is_listed:
            return needs_words(name, parse)
        if language.has_parser or any(feature in token for token in parse.features or ()):
            return None
        return needs_trees(parse) or f"the file's syntax has no {feature} feature"

    feature = name.capitalize()
    return Rule(
        name=name,
        label=f"{feature} agrees",
        help=help,
        default=default,
        find=find,
        reason=reason,
        obstacle=obstacle,
    )


def _gender(analysis: Analysis, traits: Traits) -> str | None:
    return {Gender.MASCULINE: "masculine", Gender.FEMININE: "feminine"}.get(traits.gender)


def _number(analysis: Analysis, traits: Traits) -> str | None:
    """A mention's number, where it is sure.

    Left out: English "they", "you", "we", "it", groups, and names such as "the United States".
    """
    language = analysis.parse.language
    if pronoun := traits.pronoun:
        if pronoun.family == "they" and language.pronouns and not language.singular_they:
            return "plural"
        is_one = pronoun.family in ("i", "he", "she") and pronoun.number == Number.SINGULAR
        return "singular" if is_one else None
    if traits.number == Number.SINGULAR:
        return "singular" if traits.gender != Gender.UNKNOWN else None
    # "A writer and director" is one person.
    sure = traits.number == Number.PLURAL and traits.kind == Kind.NOMINAL and not traits.coordinated
    titled = not language.capitalises_nouns and analysis.parse.word[traits.head][:1].isupper()
    return "plural" if sure and not titled else None


def _person(analysis: Analysis, traits: Traits) -> str | None:
    """A pronoun's grammatical person.

    Left out: "we" and "they", which take in the speaker or the hearer as it suits.
    """
    family = traits.pronoun.family if traits.pronoun else ""
    persons = {"i": "first", "you": "second", "thou": "second", "he": "third", "she": "third"}
    if analysis.parse.language.has_parser:  # Elsewhere it is often a mere dummy, as in "c'est moi".
        persons["it"] = "third"
    return f"{persons[family]} person" if family in persons else None


def _voice(analysis: Analysis, traits: Traits) -> object:
    """A key that is equal for mentions in one voice, within which person must agree.

    A voice is one quotation, up to any mark within it, as a speaker may quote another. Outside
    quotation marks a voice may change at any time, so there it is one sentence. So it is without
    trees and paragraphs, where a stray mark may run far.
    """
    head, parse = traits.head, analysis.parse
    quotation = quotation_numbers(parse)[head]
    is_bounded = quotation >= 0 and (parse.has_trees or parse.paragraph[-1] > 0)
    sentence = -1 if is_bounded else parse.sentence[head]
    return quotation, sentence, marks_so_far(parse)[head], parse.document.tokens[head].speaker


def _animacy(analysis: Analysis, traits: Traits) -> str | None:
    """Whether a mention is a person or a thing, where that is sure.

    Left out: children and animals, who may be "it", and ships and lands, which may be "she".
    """
    if analysis.parse.features and not analysis.parse.language.has_parser:
        animacy = analysis.parse.features[traits.head].get("Animacy", "")
        sure = traits.kind == Kind.NAME
        return (
            {"Anim": "a person", "Hum": "a person", "Inan": "a thing"}.get(animacy)
            if sure
            else None
        )
    if traits.pronoun:
        return {"it": "a thing", "i": "a person", "he": "a person"}.get(traits.pronoun.family)
    if traits.gender:
        return "a person"
    is_time = traits.kind == Kind.NOMINAL and traits.semantic_class == SemanticClass.TIME
    return "a thing" if is_time else None


GENDER = _rule(
    "gender",
    "Masculine and feminine mentions differ. Only pronouns, titles and words such as “aunt” count.",
    HARD,
    _gender,
)
NUMBER = _rule(
    "number",
    "One person is not a plural noun. “They”, “you” and groups stay free.",
    HARD,
    _number,
)
PERSON = _rule(
    "person",
    "“I”, “you” and “he”, “she” or “it” differ within one quotation or one speaker's sentence.",
    HARD,
    _person,
    _voice,
    " in one speaker's words",
)
ANIMACY = _rule("animacy", "A person is not “it”, nor a stretch of time.", OFF, _animacy)
