"""Tags: the words of narration, such as "said Ann", that give a quotation its speaker."""

from typing import NamedTuple

from coref_core.lang.en.speech import SAID_TO_AN_OBJECT, VOICES
from coref_core.lang.grammar import Gender
from coref_core.language.clauses import Role
from coref_core.language.speech.dashes import tag_verb
from coref_core.language.speech.layout import Layout
from coref_core.language.speech.quotations import Quotation

AFTER, BEFORE = "after", "before"
_LONGEST_LEAD = 60


class Tag(NamedTuple):
    """Words such as "said Ann": the `speaker`'s place among the mentions, and the verb's token.

    It stands on one `side` of the quotation. `addressee` is the mention in "said Ann to Ben".
    """

    speaker: int
    verb: int
    side: str
    is_speech_verb: bool
    addressee: int | None


def better(first: Tag | None, second: Tag | None) -> Tag | None:
    """The first tag, unless only the second has a verb of speech."""
    if first is None or (second and second.is_speech_verb and not first.is_speech_verb):
        return second
    return first


def tag_of(
    layout: Layout, quotation: Quotation, after: Tag | None, before: Tag | None
) -> Tag | None:
    """The one after a quotation, unless the one before plainly introduces it.

    It does in 'She said, "I will:" he put out his hands', where the story goes on.
    """
    parse = layout.parse
    if after and before and before.is_speech_verb and quotation.start - before.verb <= 2:
        is_weak = parse.listed[after.verb] not in parse.language.speech_verbs
        if is_weak or parse.word[quotation.end - 2] in (":", ";"):
            return before
    return better(after, before)


def may_be_one_speaker(layout: Layout, first: Tag, second: Tag) -> bool:
    a, b = layout.traits[first.speaker], layout.traits[second.speaker]
    if b.pronoun and b.pronoun.person == 3:
        is_third = not a.pronoun or a.pronoun.person == 3
        return is_third and a.gender in (b.gender, Gender.UNKNOWN)
    return layout.parse.lower[a.head] == layout.parse.lower[b.head]


def tag_after(layout: Layout, quotation: Quotation) -> Tag | None:
    """The tag that follows a quotation, as in "said Ann" or "Ann said".

    This goes by word order, as parsers often misread tags.
    """
    parse, depths, end = layout.parse, layout.depths, quotation.end
    if not quotation.closed or end >= len(parse) or layout.opens_paragraph(end):
        return None
    last, is_lower = parse.word[end - 2], parse.word[end].islower()
    if last == "." and not is_lower:
        return None
    runs_on = is_lower or "," in (last, parse.word[end])
    depth, at = depths[end - 1] - 1, end

    def is_narration(token: int) -> bool:
        return depths[token] == depth and parse.word[token] != "."

    limit = min(end + 3, len(parse) - 1)
    while at < limit and parse.pos[at] in ("PUNCT", "ADV") and is_narration(at):
        at += 1
    if not is_narration(at):
        return None
    if parse.language.subject_pronouns:
        return _inverted_tag(layout, at, depth)
    is_verb = parse.pos[at] in ("VERB", "AUX") and parse.tag[at] != "VBG"
    if parse.word[at].islower() and (is_verb or _is_of_speech(layout, at)):
        speaker = _first_mention(layout, at + 1, at + 5, depth)
        return None if speaker is None else _tag(layout, speaker, at, AFTER)
    goes_on = parse.lower[at] == "but" or parse.pos[at] == "SCONJ"
    if goes_on or (speaker := _first_mention(layout, at, at + 2, depth)) is None:
        return None
    head = layout.traits[speaker].head
    for verb in range(head + 1, min(head + 16, len(parse))):
        if depths[verb] != depth or parse.sentence[verb] != parse.sentence[head]:
            break
        is_speech = _is_of_speech(layout, verb)
        if (is_speech or parse.pos[verb] == "VERB") if runs_on else (is_speech and verb < head + 4):
            is_its_own = not runs_on and _reports_indirectly(layout, verb)
            return None if is_its_own else _tag(layout, speaker, verb, AFTER)
    return None


def _reports_indirectly(layout: Layout, verb: int) -> bool:
    """Whether a verb of speech has words of its own after it, as in "Ann said that she would"."""
    clause = layout.parse.child(verb, "ccomp")
    return clause is not None and clause > verb and layout.depths[clause] == layout.depths[verb]


def _is_of_speech(layout: Layout, verb: int) -> bool:
    return layout.parse.listed[verb] in layout.parse.language.verbs_of_tags


def _inverted_tag(layout: Layout, start: int, depth: int) -> Tag | None:
    """A tag whose verb comes first. An unlisted verb counts if the tag ends with its subject."""
    parse, verb = layout.parse, tag_verb(layout.parse, start)
    if verb is not None:
        speaker = _subject_after(layout, verb, depth)
        if speaker is None:
            return None
        return _tag(layout, speaker, verb, AFTER)._replace(is_speech_verb=True)
    may_be_a_verb = parse.word[start].islower() and parse.pos[start] in ("X", "VERB")
    if not may_be_a_verb or (speaker := _subject_after(layout, start, depth)) is None:
        return None
    traits, mention = layout.traits[speaker], layout.mentions[speaker]
    is_next = mention.start == start + 1 or parse.word[mention.start - 1].endswith("-")
    is_last = parse.word[mention.end : mention.end + 1] in ([","], ["."])
    is_tag = is_next and is_last and (traits.pronoun or traits.name)
    return _tag(layout, speaker, start, AFTER) if is_tag else None


def _subject_after(layout: Layout, verb: int, depth: int) -> int | None:
    """The first mention after a verb, unless it is an object or a preposition comes first."""
    parse = layout.parse
    for place in layout.places_in((verb + 1, verb + 5), depth):
        traits, between = layout.traits[place], range(verb + 1, layout.mentions[place].start)
        if any(parse.pos[at] == "ADP" or parse.word[at] in (",", ".", ":") for at in between):
            break
        if not (traits.pronoun and _is_no_subject(layout, place)):
            return place
    return None


def _is_no_subject(layout: Layout, place: int) -> bool:
    return layout.parse.lower[layout.traits[place].head] in layout.parse.language.object_pronouns


def _leading_tag(layout: Layout, first: int, end: int, depth: int) -> Tag | None:
    """Without trees: the last verb of speech before a colon, with the subject nearest to it."""
    parse, mentions = layout.parse, layout.mentions
    verbs = [at for at in range(first, end) if parse.word[at] in parse.language.speech_verbs]
    if not verbs or parse.word[end - 1] != ":":
        return None
    before = layout.places_in((first, verbs[-1]), depth)
    subjects = [p for p in before if layout.traits[p].position.role == Role.SUBJECT]
    following = _subject_after(layout, verbs[-1], depth)
    is_free = not subjects or mentions[subjects[-1]].end < verbs[-1]
    if is_free and following is not None and mentions[following].start == verbs[-1] + 1:
        subjects.append(following)
    return _tag(layout, subjects[-1], verbs[-1], BEFORE) if subjects else None


def _first_mention(layout: Layout, start: int, end: int, depth: int) -> int | None:
    """The first in a stretch that is no mere possessor, save the owner in "Ann's voice"."""
    lemma = layout.parse.lemma
    for place in layout.places_in((start, end), depth):
        traits = layout.traits[place]
        if lemma[traits.position.host] in VOICES or not (
            traits.possessive or lemma[traits.head] in VOICES
        ):
            return place
    return None


def tag_before(layout: Layout, quotation: Quotation) -> Tag | None:
    """The tag in the sentence that runs into a quotation, preferring one with a verb of speech."""
    parse, depths, start = layout.parse, layout.depths, quotation.start
    depth = depths[start] - 1
    if not start or depths[start - 1] != depth or parse.word[start - 1] in (".", "!", "?"):
        return None
    first, sentence = start - 1, parse.sentence[start - 1]
    limit = max(0, start - _LONGEST_LEAD)
    while first > limit and parse.sentence[first - 1] == sentence and depths[first - 1] == depth:
        first -= 1
    if not parse.has_trees:
        return _leading_tag(layout, first, start, depth)
    verbs = [at for at in range(start - 1, first - 1, -1) if parse.pos[at] == "VERB"]
    for verb in sorted(verbs, key=lambda at: not _is_of_speech(layout, at)):
        subjects = (parse.child(token, "nsubj") for token in (verb, *parse.ancestors(verb)))
        subject = next((at for at in subjects if at is not None and first <= at < start), None)
        if subject is not None and subject in layout.by_head:
            return _tag(layout, layout.by_head[subject], verb, BEFORE)
    return None


def _tag(layout: Layout, speaker: int, verb: int, side: str) -> Tag:
    parse = layout.parse

    def is_addressee(place: int) -> bool:
        traits, start = layout.traits[place], layout.mentions[place].start
        if place == speaker or traits.possessive or parse.sentence[start] != parse.sentence[verb]:
            return False
        is_object = traits.position.role in (Role.OBJECT, Role.INDIRECT_OBJECT)
        is_told = is_object and parse.language.has_parser and parse.lemma[verb] in SAID_TO_AN_OBJECT
        return is_told or parse.lower[start - 1] in parse.language.before_addressees

    reach = max(verb, layout.traits[speaker].head) + 10
    near = layout.places_in((verb + 1, reach), layout.depths[verb])
    addressee = next(filter(is_addressee, near), None)
    return Tag(speaker, verb, side, _is_of_speech(layout, verb), addressee)
