"""Vocatives: mentions that call somebody, as in "Come in, Ann!"."""

from coref_core.lang.en.speech import DIGNITIES, NOT_BEFORE_A_VOCATIVE
from coref_core.language.parse import Parse
from coref_core.language.speech.layout import Layout
from coref_core.language.speech.quotations import PAUSES


def is_vocative(layout: Layout, place: int) -> bool:
    """Whether a name or a form of address is set off by punctuation, and is not one of a list."""
    parse, mention, traits = layout.parse, layout.mentions[place], layout.traits[place]
    noun, start, end = parse.lower[traits.head], mention.start, traits.head + 1
    language = parse.language
    has_a_capital = parse.word[traits.head][:1].isupper()
    if language.capitalises_nouns or not parse.has_trees:
        has_a_capital = parse.pos[traits.head] == "PROPN"
    is_name = has_a_capital and not traits.pronoun and noun not in language.courtesies
    if traits.coordinated or not (is_name or noun in language.vocative_nouns):
        return False
    if _is_determined(parse, start, noun):
        return False
    while end < mention.end and parse.word[end][:1].isupper():
        end += 1
    while start and parse.lower[start - 1] in language.vocative_openers:
        start -= 1
    is_first = parse.opens_sentence(start)
    is_last = end == len(parse) or layout.opens_paragraph(end)
    before, after = "." if is_first else parse.word[start - 1], "." if is_last else parse.word[end]
    if before not in PAUSES or after not in PAUSES:
        return False
    if after != ",":
        return True
    follows_a_noun = before == "," and start > 1 and parse.pos[start - 2] in ("PROPN", "NOUN")
    is_listed = follows_a_noun and parse.dep[traits.head] in ("conj", "appos", "")
    return not is_listed and language.relatives.isdisjoint(parse.lower[end + 1 : end + 2])


def _is_determined(parse: Parse, start: int, noun: str) -> bool:
    """Whether a phrase opens with a word such as "the" or "his". "My" and "Your Majesty" do not."""
    word, language = parse.lower[start], parse.language
    if language.has_parser:
        return word in NOT_BEFORE_A_VOCATIVE and not (word == "your" and noun in DIGNITIES)
    is_anothers = word in language.possessives and word not in language.vocative_openers
    return word in language.determiners or is_anothers
