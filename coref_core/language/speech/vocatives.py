"""Vocatives: mentions that call somebody, as in "Come in, Ann!"."""

from collections.abc import Iterator

from coref_core.data.document import Span
from coref_core.lang.en.speech import BEFORE_AN_ADDRESS, DIGNITIES, NOT_BEFORE_A_VOCATIVE
from coref_core.language.parse import Parse
from coref_core.language.speech.layout import Layout
from coref_core.language.speech.quotations import PAUSES

_QUESTION_WORDS = ("WP", "WRB")


def is_vocative(layout: Layout, place: int) -> bool:
    """Whether a name or a form of address calls somebody, and is not one of a list.

    Punctuation sets it off or, in English, the words around it do.
    """
    parse, mention, traits = layout.parse, layout.mentions[place], layout.traits[place]
    noun, start, end = parse.lower[traits.head], mention.start, traits.head + 1
    language = parse.language
    has_a_capital = parse.word[traits.head][:1].isupper()
    if language.capitalises_nouns or not parse.has_trees:
        has_a_capital = parse.pos[traits.head] == "PROPN"
    is_name = has_a_capital and not traits.pronoun and noun not in language.courtesies
    if traits.coordinated or not (is_name or noun in language.vocative_nouns):
        return False
    if _is_determined(parse, start, noun) or _is_an_echo(layout, place):
        return False
    if lacks_its_comma(layout, place):
        return True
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


def stands_alone(layout: Layout, place: int) -> bool:
    """Whether a mention is a sentence by itself, as "Ann?" is."""
    parse, mention = layout.parse, layout.mentions[place]
    is_last = parse.word[mention.end : mention.end + 1] in ([], ["."], ["!"], ["?"])
    return is_last and _opens_words(parse, mention.start)


def _may_be_a_place(parse: Parse, head: int) -> bool:
    """Whether the parser takes a name for a place's or a time's, and it is no listed first name."""
    is_typed = parse.name_type[head] in ("GPE", "LOC", "FAC", "DATE", "TIME")
    return is_typed and parse.lower[head] not in parse.language.first_names


def _opens_words(parse: Parse, token: int) -> bool:
    """Whether a token opens a sentence, a quotation or the words after a label."""
    return parse.opens_sentence(token) or parse.word[token - 1] in ('"', "'", ":", ".", "!", "?")


def _is_an_echo(layout: Layout, place: int) -> bool:
    """Whether a name asks who is meant, as in "Ann Hale?" and "Ann? She left"."""
    parse, name, end = layout.parse, layout.traits[place].name, layout.mentions[place].end
    if not name or parse.word[end : end + 1] != ["?"] or not stands_alone(layout, place):
        return False
    following = layout.by_head.get(end + 1)
    pronoun = None if following is None else layout.traits[following].pronoun
    return len(name.words) > 1 or (pronoun is not None and pronoun.family in ("he", "she"))


def lacks_its_comma(layout: Layout, place: int) -> bool:
    """As in "Ann can you come", "Hey Ann I miss you" and "Can you come please Ann?"."""
    return _calls_unmarked(layout.parse, layout.mentions[place].start, layout.mentions[place].end)


def unmarked_calls(parse: Parse) -> Iterator[Span]:
    """Each one-word name that is called without a comma, and each "you" in its sentence."""
    names = [
        at
        for at, pos in enumerate(parse.pos)
        if pos == "PROPN" and _calls_unmarked(parse, at, at + 1)
    ]
    sentences = {parse.sentence[at] for at in names}
    hearers = (at for at, word in enumerate(parse.lower) if word == "you")
    for at in (*names, *(at for at in hearers if parse.sentence[at] in sentences)):
        yield at, at + 1


def _calls_unmarked(parse: Parse, start: int, end: int) -> bool:
    if not parse.language.has_parser or end == len(parse):
        return False
    if parse.word[end] in (".", "!", "?"):
        before = parse.lower[max(0, start - 2) : start]
        is_polite = before[-1:] in (["please"], ["thanks"]) and parse.pos[start - 1] != "VERB"
        return is_polite or before == ["thank", "you"]
    language, word = parse.language, parse.lower[end - 1]
    is_listed = word in language.first_names or word in language.vocative_nouns
    is_name = is_listed or parse.pos[end - 1] == "PROPN" or parse.name_type[end - 1] == "PERSON"
    while start and parse.lower[start - 1] in BEFORE_AN_ADDRESS:
        start -= 1
    return is_name and _opens_words(parse, start) and _speaks_to_somebody(parse, end)


def _speaks_to_somebody(parse: Parse, start: int) -> bool:
    """Whether the rest of a sentence, from this token, asks, requests or tells "you" something."""
    stop = start
    while stop < len(parse) and parse.sentence[stop] == parse.sentence[start]:
        stop += 1
    words = parse.lower[start:stop]
    if words[:1] == ["please"] or words[:2] == ["do", "n't"]:
        return True
    if "you" not in words:
        return False
    if words[0] in ("you", "i"):
        return not _may_be_a_place(parse, start - 1)  # Paris you can see in a day.
    verbs = [
        at
        for at in range(start, start + words.index("you"))
        if parse.tag[at] not in _QUESTION_WORDS and parse.lemma[at] != "not"
    ]
    is_inverted = len(verbs) <= 1 and all(
        parse.pos[at] == "AUX" or parse.lemma[at] in ("do", "have") for at in verbs
    )
    # "Ann is you", "Ann has you to thank" and "Ann will have you arrested" ask nothing.
    return is_inverted and words[0] not in ("is", "was", "has", "had", "'s")


def _is_determined(parse: Parse, start: int, noun: str) -> bool:
    """Whether a phrase opens with a word such as "the" or "his". "My" and "Your Majesty" do not."""
    word, language = parse.lower[start], parse.language
    if language.has_parser:
        return word in NOT_BEFORE_A_VOCATIVE and not (word == "your" and noun in DIGNITIES)
    is_anothers = word in language.possessives and word not in language.vocative_openers
    return word in language.determiners or is_anothers
