"""The rule `speakers`: "I" is whoever speaks, and "you" whoever is spoken to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from coref_core.data.display import shortened
from coref_core.data.document import ADDRESSEE, SPEAKER
from coref_core.data.graph import Ints, as_pairs
from coref_core.data.kinds import Kind
from coref_core.lang.en.speech import WRITINGS
from coref_core.lang.grammar import Number
from coref_core.language.analysis import Analysis
from coref_core.language.names.bearers import THING, Bearer
from coref_core.language.speech import grounds
from coref_core.language.speech.conversation import STATED, Party
from coref_core.language.speech.utterances import LABELLED, NARRATION, OF_TWO, QUOTATION, Utterance
from coref_core.language.speech.vocatives import is_vocative, lacks_its_comma
from coref_core.rules.agreement import exclusion_of
from coref_core.rules.base import HARD, Finding, Rule, Tie, needs_words, quoted
from coref_core.solvers.problem import Exclusion
from coref_core.support.options import Option, Values

# How sure it is that two pronouns of one utterance are one person. The surer tie wins a conflict.
_ONE_I, _ONE_YOU, _NARRATOR = 0.98, 0.93, 0.9
_CALLED, _SENTENCES_OF_AN_ADDRESS = 0.95, 2
# A story is in the first person with this many "I", in all and for each "he" or "she".
_LEAST_SELVES, _LEAST_SHARE_OF_SELVES = 10, 0.3


def _ties(analysis: Analysis, utterance: Utterance) -> Iterator[tuple[Tie, bool]]:
    """An utterance's ties, each with whether it is a guess that follows from a correction.

    The first "I" or "you" is tied to the speaker or addressee, and the others to the first.
    """
    selves, hearers = utterance.selves, utterance.hearers
    if utterance.kind == NARRATION:
        # Without trees each follows the last, so that one low score can part two narrators.
        anchors = selves[:1] * len(selves) if analysis.parse.has_trees else selves
        for anchor, place in zip(anchors, selves[1:], strict=False):
            yield Tie(anchor, place, _NARRATOR), False
        return
    speaker, addressee = utterance.speaker, utterance.addressee
    one_you = _ONE_YOU if utterance.kind == QUOTATION else addressee.probability if addressee else 0
    for party, places, certainty in ((speaker, selves, _ONE_I), (addressee, hearers, one_you)):
        if party and places:
            yield Tie(party.place, places[0], party.probability), party.is_revised
        yield from ((Tie(places[0], place, certainty), False) for place in places[1:])


def _rests_on_a_guess(utterance: Utterance, tie: Tie) -> bool:
    """Whether the course of the conversation alone chose the anchor. That needs trees to go by."""
    party = utterance.speaker if tie.other in utterance.selves else utterance.addressee
    if utterance.kind != QUOTATION or party is None or party.place != tie.anchor:
        return False
    return party.grounds not in (grounds.TAG, grounds.LABEL, grounds.TOLD)


def _forbidden(analysis: Analysis, utterance: Utterance) -> Iterator[tuple[int, int]]:
    """The pairs that part an utterance's speaker from its addressee, and from whom it answers."""
    speaker = utterance.speaker
    given = [speaker.place] if speaker and _is_given(speaker) else []
    selves, hearers = utterance.selves[:1] + given, {*utterance.hearers[:1], *utterance.vocatives}
    if utterance.kind == QUOTATION and not analysis.parse.has_trees:
        # Word order alone takes too many appositions for vocatives, and misses inner quotations.
        selves, hearers = given, hearers - {*utterance.vocatives}
    if speaker and utterance.answers:
        yield speaker.place, utterance.answers.place
    if utterance.kind != NARRATION and not utterance.to_self:
        yield from ((one, other) for one in selves for other in hearers if one != other)


def _spoken_of(analysis: Analysis, utterance: Utterance) -> Iterator[tuple[int, int]]:
    """Its stated speaker, and the other of two voices, against each "he" and "she" in it."""
    if not analysis.parse.has_trees:
        return  # A play's directions, and narration after a dash, may stand within the turn.
    speaker, addressee = utterance.speaker, utterance.addressee
    parties = [speaker.place] if speaker and _is_given(speaker) else []
    if not parties and utterance.kind != NARRATION:
        parties = utterance.selves[:1]
    if addressee and utterance.kind == LABELLED and addressee.probability >= OF_TWO:
        parties.append(addressee.place)
    for place in utterance.places:
        if _is_he_or_she(analysis, place):
            yield from ((party, place) for party in parties if party != place)


def _taking_turns(analysis: Analysis) -> Iterator[tuple[int, int]]:
    """The different names in the tags of quotations that are one or two turns apart."""
    turns = [u.speaker for u in analysis.utterances if u.kind == QUOTATION]
    bearers = [analysis.bearer_at.get(s.place) if s and _is_given(s) else None for s in turns]
    for gap in (1, 2):
        for first, second, one, other in zip(
            turns, turns[gap:], bearers, bearers[gap:], strict=False
        ):
            if first and second and one and other and _are_unlike(one, other):
                yield first.place, second.place


def _are_unlike(one: Bearer, other: Bearer) -> bool:
    """Whether two names are of one form, both bare first names say, and share no word.

    "Ann" and "Mrs Hale" may be one woman.
    """
    first, second = one.forms[0], other.forms[0]
    are_bare = not (first.title or second.title or first.definite or second.definite)
    return (
        are_bare
        and len(first.words) == len(second.words)
        and one is not other
        and set(first.words).isdisjoint(second.words)
    )


def _is_given(speaker: Party) -> bool:
    return speaker.probability >= STATED and not speaker.is_revised


def _may_bind(analysis: Analysis, utterance: Utterance, tie: Tie) -> bool:
    """Whether both ends are surely mentions, and no "I" would be several people, or a letter."""
    anchor = analysis.traits[tie.anchor]
    are_several = anchor.number == Number.PLURAL and not anchor.name
    is_nobody = are_several or analysis.parse.lemma[anchor.head] in WRITINGS
    is_quoted_self = utterance.kind == QUOTATION and tie.other in utterance.selves
    return not (is_quoted_self and is_nobody) and tie.other not in analysis.unsure


def _addresses(analysis: Analysis) -> Iterator[tuple[int, list[int], list[int]]]:
    """Each name that is called outside any turn, with the "you" and the "I" that go with it.

    Those are in its sentence, which must have a "you", and in the next two of its paragraph.
    """
    narration, parse, traits = analysis.utterances[0], analysis.parse, analysis.traits
    if not (parse.language.has_parser and narration.hearers):
        return
    called = [place for place in narration.places if _calls_a_person(analysis, place)]
    sentences = [parse.sentence[mention.head] for mention in traits]
    paragraphs = [parse.paragraph[mention.head] for mention in traits]
    hearers, selves = set(narration.hearers), set(narration.selves)
    for name, following in pairwise([*called, len(traits)]):
        first = bisect_left(sentences, sentences[name])
        end = bisect_right(sentences, sentences[name] + _SENTENCES_OF_AN_ADDRESS)
        end = min(end, bisect_left(sentences, sentences[following]) if following < end else end)
        near = [place for place in range(first, end) if paragraphs[place] == paragraphs[name]]
        you = [place for place in near if place in hearers]
        if you and sentences[you[0]] == sentences[name]:
            yield name, you, [place for place in near if place in selves]


def _calls_a_person(analysis: Analysis, place: int) -> bool:
    """Outside speech, commas and brackets also set off headings, places and terms."""
    layout, bearer = analysis.people.layout, analysis.bearer_at.get(place)
    if not is_vocative(layout, place):
        return False
    end = analysis.mentions[place].end
    is_before_comma = analysis.parse.word[end : end + 1] == [","]
    is_a_thing = bearer is not None and bearer.kind == THING
    return lacks_its_comma(layout, place) or (is_before_comma and not is_a_thing)


def _narrator_apart(analysis: Analysis) -> tuple[Exclusion, ...]:
    """The narrator of a story in the first person, against each "he" and "she" of the narration.

    Where "I" is rarer, it is mostly in a letter or a thought of one of them.
    """
    narration = analysis.utterances[0]
    others = [place for place in narration.places if _is_he_or_she(analysis, place)]
    least = max(_LEAST_SELVES, _LEAST_SHARE_OF_SELVES * len(others))
    if not analysis.parse.has_trees or len(narration.selves) < least:
        return ()
    members = [(place, "I") for place in narration.selves] + [(place, "he") for place in others]
    return exclusion_of(sorted(members))


def _is_he_or_she(analysis: Analysis, place: int) -> bool:
    pronoun = analysis.traits[place].pronoun
    return pronoun is not None and pronoun.family in ("he", "she")


def _replies(analysis: Analysis) -> Iterator[tuple[int, int]]:
    """A name and a noun in the tags of a quotation and of one that opens the next paragraph."""
    parse, traits = analysis.parse, analysis.traits
    turns = [u for u in analysis.utterances if u.kind == QUOTATION]
    for first, second in pairwise(turns) if parse.has_trees else ():
        one, other = first.speaker, second.speaker
        if not (one and other and one.grounds == other.grounds == grounds.TAG):
            continue
        kinds = {traits[one.place].kind, traits[other.place].kind}
        end = max(first.spans[-1][1], analysis.mentions[one.place].end)
        is_next = second.start - end <= 2 and analysis.people.layout.opens_paragraph(second.start)
        if is_next and kinds == {Kind.NAME, Kind.NOMINAL}:
            yield one.place, other.place


def _is_stated(analysis: Analysis, tie: Tie) -> bool:
    """Whether a tag names the speaker, or the text is laid out in turns, as a chat or a mail is.

    So it is if a name is called without a comma. The models have seen few such texts, so their
    scores are no evidence there.
    """
    utterance = analysis.utterance_at[tie.other]
    speaker = utterance.speaker
    is_tagged = speaker and speaker.place == tie.anchor and speaker.probability >= STATED
    is_called = any(lacks_its_comma(analysis.people.layout, place) for place in tie[:2])
    return bool(is_tagged) or utterance.kind == LABELLED or is_called


def _find(analysis: Analysis, options: Values) -> Finding:
    found = [
        (tie, is_guess)
        for utterance in analysis.utterances
        for tie, is_guess in _ties(analysis, utterance)
        if tie.anchor != tie.other
        and (is_guess or tie.probability >= options["least_certainty"])
        and (is_guess or analysis.parse.has_trees or not _rests_on_a_guess(utterance, tie))
        and (is_guess or _may_bind(analysis, utterance, tie))
    ]
    ties = [tie for tie, is_guess in found if not is_guess]
    addresses = list(_addresses(analysis))
    ties += [Tie(name, you, _CALLED) for name, hearers, _ in addresses for you in hearers]
    stated = [_is_stated(analysis, tie) for tie in ties]
    pairs = as_pairs(
        [
            *(
                pair
                for utterance in analysis.utterances
                for pair in _forbidden(analysis, utterance)
            ),
            *(
                pair
                for utterance in analysis.utterances
                for pair in _spoken_of(analysis, utterance)
            ),
            *_taking_turns(analysis),
            *_replies(analysis),
            *((name, place) for name, _, selves in addresses for place in selves),
        ]
    )
    return Finding(
        np.unique(pairs, axis=0),
        exclusions=_narrator_apart(analysis),
        ties=np.array([tie[:2] for tie in ties], dtype=np.int64).reshape(-1, 2),
        certainties=np.array([tie.probability for tie in ties]),
        stated=np.flatnonzero(stated),
        guesses=tuple(tie for tie, is_guess in found if is_guess),
    )


def told_ties(analysis: Analysis) -> Ints:
    """Ties from each speaker or addressee whom the user named to their pronouns. Shape (n, 2)."""
    ties = [
        (party.place, place)
        for utterance in analysis.utterances
        for role, party in ((SPEAKER, utterance.speaker), (ADDRESSEE, utterance.addressee))
        if party and party.grounds == grounds.TOLD
        for place in analysis.standing_for(utterance, role)
        if place != party.place
    ]
    return np.array(ties, dtype=np.int64).reshape(-1, 2)


def told_reason(analysis: Analysis, anchor: int, other: int) -> str:
    utterance = analysis.utterance_at.get(other)
    role = "addressee" if utterance and other in utterance.hearers else "speaker"
    return f"You have named {quoted(analysis, anchor)} as the {role} of this quotation."


def _reason(analysis: Analysis, i: int, j: int) -> str:
    selves = analysis.utterances[0].selves
    for narrator, other in ((i, j), (j, i)):
        if narrator in selves and analysis.utterance_at.get(other) is analysis.utterances[0]:
            role = "spoken of" if _is_he_or_she(analysis, other) else "spoken to"
            return (
                f"{quoted(analysis, narrator)} is the narrator, and {quoted(analysis, other)} is "
                f"{role}, so they cannot be one entity."
            )
    for third, party in ((j, i), (i, j)):
        utterance = analysis.utterance_at.get(third)
        if utterance and (party, third) in _spoken_of(analysis, utterance):
            speaks = not utterance.addressee or utterance.addressee.place != party
            return (
                f"{quoted(analysis, party)} {'speaks' if speaks else 'is spoken to'} here, so "
                f"{quoted(analysis, third)} is somebody else."
            )
    for hearer, speaker in ((j, i), (i, j)):
        utterance = analysis.utterance_at.get(hearer)
        is_called = utterance and hearer in (*utterance.hearers, *utterance.vocatives)
        if utterance and is_called and (speaker, hearer) in _forbidden(analysis, utterance):
            break
    else:
        return f"{quoted(analysis, i)} and {quoted(analysis, j)} are two speakers who take turns."
    return (
        f"{quoted(analysis, speaker)} speaks here, and {quoted(analysis, hearer)} is spoken to, "
        "so they cannot be one entity."
    )


def _tie_reason(analysis: Analysis, anchor: int, other: int) -> str:
    this = quoted(analysis, other)
    if any(name == anchor and other in hearers for name, hearers, _ in _addresses(analysis)):
        return f"This {this} is in words that call {quoted(analysis, anchor)} by name."
    utterance, both = analysis.utterance_at[other], f"{quoted(analysis, anchor)} and {this}"
    if utterance.kind == NARRATION:
        return f"{both} stand outside any quotation, so both are the narrator."
    words = "quotation" if utterance.kind == QUOTATION else "turn"
    speaks = other in utterance.selves
    party = utterance.speaker if speaks else utterance.addressee
    if party is None or party.place != anchor:
        part = "speaker" if speaks else "addressee"
        return f"{both} are in one {words}, so both are its {part}."
    if speaks and not analysis.traits[other].pronoun and utterance.kind != QUOTATION:
        return f"{both} name the speakers of two turns, which have one label."
    return f"This {this} is in a {words} {_attribution(analysis, party, speaks)}."


def _attribution(analysis: Analysis, party: Party, speaks: bool) -> str:
    """The words that say how a speaker is known, to follow "in a quotation" or "in a turn"."""
    who = quoted(analysis, party.place)
    if party.cue:
        cue = shortened(analysis.parse.document.span_text(party.cue))
        return f"that “{cue}” {'gives' if speaks else 'addresses'} to {who}"
    said = f"{'whose speaker is' if speaks else 'to'} {who}, {grounds.described(party.grounds)}"
    return said if party.probability >= STATED else f"{said} (probability {party.probability:.2f})"


RULE = Rule(
    name="speakers",
    label="“I” is the speaker",
    help="In a quotation, a chat or an e-mail, “I” is the speaker, and “you” is whoever is spoken "
    "to. A narrator is one entity.",
    default=HARD,
    find=_find,
    reason=_reason,
    tie_reason=_tie_reason,
    obstacle=partial(needs_words, "speakers"),
    options=(
        Option(
            name="least_certainty",
            label="Least certainty of a speaker",
            help="Leave a speaker or an addressee to the scores if its probability is below this.",
            default=0.5,
            minimum=0.0,
            maximum=1.0,
            step=0.05,
        ),
    ),
)
