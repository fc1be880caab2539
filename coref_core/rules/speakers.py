"""The rule `speakers`: "I" is whoever speaks, and "you" whoever is spoken to."""

from collections.abc import Iterator

import numpy as np

from coref_core.data.display import shortened
from coref_core.data.document import ADDRESSEE, SPEAKER
from coref_core.data.graph import Ints, as_pairs
from coref_core.language.analysis import Analysis
from coref_core.language.speech import grounds
from coref_core.language.speech.conversation import STATED, Party
from coref_core.language.speech.utterances import NARRATION, QUOTATION, Utterance
from coref_core.rules.base import HARD, Finding, Rule, Tie, needs_english, quoted
from coref_core.support.options import Option, Values

# How sure it is that two pronouns of one utterance are one person. The surer tie wins a conflict.
_ONE_I, _ONE_YOU, _NARRATOR = 0.98, 0.93, 0.9


def _ties(utterance: Utterance) -> Iterator[tuple[Tie, bool]]:
    """An utterance's ties, each with whether it is a guess that follows from a correction.

    The first "I" or "you" is tied to the speaker or addressee, and the others to the first.
    """
    selves, hearers = utterance.selves, utterance.hearers
    if utterance.kind == NARRATION:
        yield from ((Tie(selves[0], place, _NARRATOR), False) for place in selves[1:])
        return
    speaker, addressee = utterance.speaker, utterance.addressee
    one_you = _ONE_YOU if utterance.kind == QUOTATION else addressee.probability if addressee else 0
    for party, places, certainty in ((speaker, selves, _ONE_I), (addressee, hearers, one_you)):
        if party and places:
            yield Tie(party.place, places[0], party.probability), party.is_revised
        yield from ((Tie(places[0], place, certainty), False) for place in places[1:])


def _forbidden(utterance: Utterance) -> Iterator[tuple[int, int]]:
    """The pairs that part an utterance's speaker from its addressee, and from whom it answers."""
    selves, speaker = utterance.selves[:1], utterance.speaker
    if speaker and speaker.probability >= STATED and not speaker.is_revised:
        selves.append(speaker.place)
    hearers = {*utterance.hearers[:1], *utterance.vocatives}
    if speaker and utterance.answers:
        yield speaker.place, utterance.answers.place
    if utterance.kind != NARRATION and not utterance.to_self:
        yield from ((one, other) for one in selves for other in hearers if one != other)


def _find(analysis: Analysis, options: Values) -> Finding:
    found = [
        (tie, is_guess)
        for utterance in analysis.utterances
        for tie, is_guess in _ties(utterance)
        if tie.anchor != tie.other and tie.probability >= options["least_certainty"]
    ]
    ties = [tie for tie, is_guess in found if not is_guess]
    pairs = as_pairs([pair for utterance in analysis.utterances for pair in _forbidden(utterance)])
    return Finding(
        np.unique(pairs, axis=0),
        ties=np.array([tie[:2] for tie in ties], dtype=np.int64).reshape(-1, 2),
        certainties=np.array([tie.probability for tie in ties]),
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
    for hearer, speaker in ((j, i), (i, j)):
        utterance = analysis.utterance_at.get(hearer)
        is_called = utterance and hearer in (*utterance.hearers, *utterance.vocatives)
        if utterance and is_called and (speaker, hearer) in _forbidden(utterance):
            break
    else:
        return f"{quoted(analysis, i)} and {quoted(analysis, j)} are two speakers who take turns."
    return (
        f"{quoted(analysis, speaker)} speaks here, and {quoted(analysis, hearer)} is spoken to, "
        "so they cannot be one entity."
    )


def _tie_reason(analysis: Analysis, anchor: int, other: int) -> str:
    utterance, this = analysis.utterance_at[other], quoted(analysis, other)
    both = f"{quoted(analysis, anchor)} and {this}"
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
    obstacle=needs_english,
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
