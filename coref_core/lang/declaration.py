"""The declaration of a language: all that other code may know of its words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from coref_core.errors import CorefError
from coref_core.lang.grammar import Gender, Pronoun, pronoun_table, word_set
from coref_core.support.lazy import cached_property

Words = frozenset[str]

COMMON_QUOTATION_MARKS = ("„“", "„”", "«»", "»«", "“”", "””", "‚‘", "‹›", "›‹", "「」", "『』")
WORD_RULES = frozenset(("noun-phrase", "gender", "number", "person", "names", "speakers"))
"""The rules that a language's words can support, without a tree."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Language:
    """A language, known by its ISO 639-1 `code`. Whatever it leaves out stays empty.

    Words are in lower case and without a final stop. A language that `has_parser` lists lemmas,
    and any other lists each form.
    """

    code: str
    name: str
    has_parser: bool = False
    rules: Words = frozenset()
    """Those of `WORD_RULES` that hold in it."""

    # Tokens
    tokeniser: str = ""
    """spaCy's code for it, if that is not its own."""
    abbreviations: Words = frozenset()
    """Words whose stop ends no sentence, beside those that spaCy knows."""
    capitals: str = "A-ZÀ-Þ"
    """Those with which a label or a signature may open, as a character class."""
    whole_words: Words = frozenset()
    """Words that would be cut by mistake, such as "rendez-vous"."""
    ordinals_take_a_stop: bool = False
    hyphenates_pronouns: bool = False
    """As in "dit-il"."""

    # Pronouns and other small words
    pronouns: Mapping[str, Pronoun] = field(default_factory=dict)
    """A form with a capital, such as polite "Sie", is another pronoun than the one without."""
    singular_they: bool = False
    """Whether its "they" may stand for one person, or for a group that is named in the singular."""
    possessives: Words = frozenset()
    reflexives: Words = frozenset()
    subject_pronouns: Words = frozenset()
    definite_articles: Words = frozenset()
    indefinites: Words = frozenset()
    demonstratives: Words = frozenset()
    plural_determiners: Words = frozenset()
    prepositions: Words = frozenset()
    locatives: Words = frozenset()
    """The prepositions that mostly stand before a place."""
    conjunctions: Words = frozenset()
    """Its words for "and"."""
    relatives: Words = frozenset()

    # Nouns
    capitalises_nouns: bool = False
    adjectives_before_nouns: Words = frozenset()
    """Only for a language whose other adjectives follow their noun."""
    masculine_nouns: Words = frozenset()
    feminine_nouns: Words = frozenset()
    """Singular nouns for a woman, whatever their grammatical gender."""
    person_nouns: Words = frozenset()
    selves: Words = frozenset()
    """Nouns that can stand for their owner, as in "his person" and "Her Majesty"."""
    group_nouns: Words = frozenset()
    place_nouns: Words = frozenset()
    vehicle_nouns: Words = frozenset()
    time_nouns: Words = frozenset()

    # Names
    masculine_titles: Words = frozenset()
    feminine_titles: Words = frozenset()
    titles: Words = frozenset()
    title_spellings: Mapping[str, str] = field(default_factory=dict)
    """The usual spelling of each title that has several."""
    abbreviated_titles: Words = frozenset()
    titles_that_are_surnames: Words = frozenset()
    titles_before_first_names: Words = frozenset()
    married_titles: Words = frozenset()
    styles: Words = frozenset()
    """Titles of which nobody bears two at one time."""
    forms_of_address: Words = frozenset()
    """Words such as "Mother", which mean another person in each mouth."""
    masculine_names: Words = frozenset()
    feminine_names: Words = frozenset()
    first_name_families: Mapping[str, str] = field(default_factory=dict)
    """First names that one person may go by, each under the first of its family."""
    country_families: Mapping[str, str] = field(default_factory=dict)
    particles: Words = frozenset()
    name_links: Words = frozenset()
    """As "of" in "Queen of Hearts"."""
    genitive_endings: Words = frozenset()
    generations: Words = frozenset()
    company_endings: Words = frozenset()
    alias_cues: Words = frozenset()
    """After these, the text gives another name of somebody whom it has just named."""

    # Speech
    quotation_marks: tuple[str, ...] = COMMON_QUOTATION_MARKS
    """Pairs of an opening and a closing mark. Straight ones always count."""
    dashes_open_speech: bool = True
    tags_inside_marks: bool = False
    """As in « Viens, dit-il, vite. »"""
    speech_verbs: Words = frozenset()
    weak_speech_verbs: Words = frozenset()
    """Verbs that are of speech only beside a quotation."""
    thought_verbs: Words = frozenset()
    before_addressees: Words = frozenset()
    """As "to" in "said Ann to Ben"."""
    vocative_nouns: Words = frozenset()
    vocative_openers: Words = frozenset()
    """Words such as "oh" and "dear", before the one who is called."""
    courtesies: Words = frozenset()
    """Words such as "Thanks", which stand as a vocative does."""
    headings: Words = frozenset()
    """Words such as "Chapter", which open a line as a speaker's label does."""
    greetings: Words = frozenset()
    farewells: Words = frozenset()
    """The words that open and close a letter. An underscore stands for a space."""

    def __repr__(self) -> str:
        return f"<Language {self.code}: {self.name}>"

    @cached_property
    def all_titles(self) -> Words:
        return self.titles | self.masculine_titles | self.feminine_titles | self.abbreviated_titles

    @cached_property
    def first_names(self) -> Words:
        return self.masculine_names | self.feminine_names | frozenset(self.first_name_families)

    @cached_property
    def nouns_for_people(self) -> Words:
        return self.person_nouns | self.masculine_nouns | self.feminine_nouns

    @cached_property
    def nouns(self) -> Words:
        things = self.group_nouns | self.place_nouns | self.vehicle_nouns | self.time_nouns
        return self.nouns_for_people | self.selves | things

    @cached_property
    def object_pronouns(self) -> Words:
        """Those that are never a subject. Empty unless the subjects are listed."""
        return frozenset(self.pronouns if self.subject_pronouns else ()) - self.subject_pronouns

    @cached_property
    def determiners(self) -> Words:
        """Without the possessives."""
        return (
            self.definite_articles
            | self.indefinites
            | self.demonstratives
            | self.plural_determiners
        )

    @cached_property
    def small_words(self) -> Words:
        return self.determiners | self.prepositions | self.conjunctions | frozenset(self.pronouns)

    @cached_property
    def verbs_of_tags(self) -> Words:
        return self.speech_verbs | self.weak_speech_verbs | self.thought_verbs

    def title_of(self, word: str) -> str:
        """A title in its usual spelling, or "" for another word."""
        return self.title_spellings.get(word, word) if word in self.all_titles else ""

    def family_of(self, first_name: str) -> str:
        """One name for a first name and all its short forms."""
        return self.first_name_families.get(first_name, first_name)

    def gender_of_title(self, title: str) -> Gender:
        return _gender(title, self.masculine_titles, self.feminine_titles)

    def gender_of_first_name(self, name: str) -> Gender:
        return _gender(name, self.masculine_names, self.feminine_names)

    def gender_of_noun(self, noun: str) -> Gender:
        return _gender(noun, self.masculine_nouns, self.feminine_nouns)


def _gender(word: str, masculine: Words, feminine: Words) -> Gender:
    if word in masculine:
        return Gender.MASCULINE
    return Gender.FEMININE if word in feminine else Gender.UNKNOWN


def families(groups: str) -> dict[str, str]:
    """Each word under the first of its group. Commas part the groups, and "_" is a space."""
    listed = [group.split() for group in groups.split(",")]
    return {word.replace("_", " "): group[0] for group in listed for word in group}


def declare(code: str, name: str, **parts: Any) -> Language:
    """A `Language` whose lists are given as strings of words, and its pronouns by heading."""
    kinds = {part.name: part.type for part in fields(Language)}
    for part in parts:
        if part not in kinds or part == "has_parser":
            raise CorefError(
                f"A language has no part “{part}”. It may have {', '.join(list(kinds)[3:])}."
            )
    values: dict[str, Any] = {part: _read(part, kinds[part], parts[part]) for part in parts}
    language = Language(code=code, name=name, **values)
    if unknown := sorted(language.rules - WORD_RULES):
        known = ", ".join(sorted(WORD_RULES))
        raise CorefError(f"A language can support the rules {known}, but not “{unknown[0]}”.")
    if any(len(pair) != 2 for pair in language.quotation_marks):
        raise CorefError('quotation_marks are pairs of characters, as in "«» “”".')
    return language


def _read(part: str, kind: object, value: Any) -> object:
    if part == "pronouns":
        if not isinstance(value, Mapping) or not _are_strings([*value, *value.values()]):
            raise CorefError('pronouns must be a dictionary, as in {"1 singular": "je me"}.')
        return pronoun_table(value)
    if kind is bool:
        if not isinstance(value, bool):
            raise CorefError(f"{part} must be True or False, not {value!r}.")
        return value
    if not isinstance(value, str):
        raise CorefError(f"{part} must be a string, with spaces between its words.")
    if kind is str:
        return value
    if kind == Words:
        return frozenset(word.rstrip(".") for word in word_set(value.lower()))
    return tuple(value.split()) if part == "quotation_marks" else families(value.lower())


def _are_strings(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)
