"""Vocatives: mentions that call somebody, as in "Come in, Ann!"."""

from coref_core.lang.grammar import word_set
from coref_core.language.speech.layout import Layout
from coref_core.language.speech.quotations import PAUSES

_LEADING_WORDS = word_set(
    "oh o my dear dearest poor little good old well no yes now why young you hi hello hey thanks"
)
_COURTESIES = word_set("thanks cheers sorry please congratulations regards morning evening")
_DIGNITIES = word_set("majesty honour honor ladyship lordship")
_NOUNS = _DIGNITIES | word_set(
    "sir madam ma'am dear darling love honey child boy girl man friend fellow lady lord mother "
    "father mamma mama papa mom mum dad aunt uncle miss doctor mademoiselle monsieur master "
    "mistress son daughter sister brother lad"
)
_DETERMINERS = word_set("the a an his her their that this your")


def is_vocative(layout: Layout, place: int) -> bool:
    """Whether a name or a form of address is set off by punctuation, and is not one of a list."""
    parse, mention, traits = layout.parse, layout.mentions[place], layout.traits[place]
    noun, start, end = parse.lower[traits.head], mention.start, traits.head + 1
    is_name = (
        parse.word[traits.head][:1].isupper() and not traits.pronoun and noun not in _COURTESIES
    )
    if traits.coordinated or not (is_name or noun in _NOUNS):
        return False
    if parse.lower[start] in _DETERMINERS and not (
        parse.lower[start] == "your" and noun in _DIGNITIES
    ):
        return False
    while end < mention.end and parse.word[end][:1].isupper():
        end += 1
    while start and parse.lower[start - 1] in _LEADING_WORDS:
        start -= 1
    is_first = parse.opens_sentence(start)
    is_last = end == len(parse) or layout.opens_paragraph(end)
    before, after = "." if is_first else parse.word[start - 1], "." if is_last else parse.word[end]
    if before not in PAUSES or after not in PAUSES:
        return False
    if after != ",":
        return True
    follows_a_noun = before == "," and start > 1 and parse.pos[start - 2] in ("PROPN", "NOUN")
    is_listed = follows_a_noun and parse.dep[traits.head] in ("conj", "appos")
    return not is_listed and parse.lower[end + 1 : end + 2] not in (["who"], ["whose"], ["which"])
