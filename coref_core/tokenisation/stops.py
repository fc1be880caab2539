"""Telling the stop of an abbreviation or an ordinal from one that ends a sentence.

spaCy's lists keep the stop of Dutch "hand." and German "1990." wherever those stand.
"""

from collections.abc import Iterator, Sequence

from coref_core.data.document import Span
from coref_core.lang.declaration import Language

_LONGEST_ORDINAL = 3
_TITLES_OF_MANY_LANGUAGES = frozenset(("dr", "prof"))


def with_settled_stops(text: str, ranges: Sequence[Span], language: Language) -> Iterator[Span]:
    """The tokens, with a stop as part of its word only where it ends no sentence."""
    words = [text[start:end] for start, end in ranges]
    vocabulary = {*words, *language.small_words, *language.nouns}
    abbreviations = language.abbreviations | language.abbreviated_titles | _TITLES_OF_MANY_LANGUAGES
    joined = False
    for at, ((start, end), word) in enumerate(zip(ranges, words, strict=True)):
        if joined:
            joined = False
            continue
        has_stop = len(word) > 1 and word.endswith(".")
        is_before_stop = words[at + 1 : at + 2] == ["."] and ranges[at + 1][0] == end
        stem = word[:-1] if has_stop else word
        if not (has_stop or is_before_stop) or not stem.isalnum():
            yield start, end
            continue
        before, after = (
            words[at - 1] if at else "",
            "".join(words[at + 2 - has_stop : at + 3 - has_stop]),
        )
        if stem.isdecimal():
            keeps = _is_an_ordinal(language, before, stem, after)
        elif stem.lower() in abbreviations:
            keeps = True
        else:
            keeps = has_stop and not _ends_a_sentence(language, stem, after, vocabulary)
        joined = keeps and not has_stop
        yield start, start + len(stem) + keeps
        if has_stop and not keeps:
            yield end - 1, end


def _is_an_ordinal(language: Language, before: str, number: str, after: str) -> bool:
    if not language.ordinals_take_a_stop or len(number) > _LONGEST_ORDINAL:
        return False
    is_determined = before.lower() in language.determiners | language.possessives
    return after[:1].islower() or is_determined or after.lower() in language.time_nouns


def _ends_a_sentence(language: Language, stem: str, after: str, vocabulary: set[str]) -> bool:
    """Whether what spaCy takes for an abbreviation is a word, or a sentence plainly follows it."""
    if after[:1].islower() or after[:1].isdigit() or after in (",", ";", ":", ")"):
        return False
    if len(stem) == 1 and stem.isupper():  # An initial.
        return False
    if language.abbreviations and stem.islower() and not language.capitalises_nouns:
        return True  # Those that stand before a name are declared.
    is_a_word = stem in vocabulary or stem.lower() in language.first_names
    return is_a_word or not after[:1].isalpha() or after.lower() in vocabulary
