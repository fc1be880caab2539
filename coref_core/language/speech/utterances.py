"""Everything that is said in a text, with who says it to whom."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from coref_core.data.document import Span
from coref_core.lang.en.speech import AFTER_A_PLURAL_YOU
from coref_core.lang.grammar import Number
from coref_core.language.names.bearers import THING
from coref_core.language.speech.conversation import STATED, Conversation, Party, likeliest
from coref_core.language.speech.dashes import dashed_speech
from coref_core.language.speech.grounds import LABEL, OTHER_VOICE, TOLD, VOCATIVE
from coref_core.language.speech.labels import COLUMN, MESSAGE, Labelled, labelled_turns
from coref_core.language.speech.layout import Layout
from coref_core.language.speech.people import People
from coref_core.language.speech.turns import Turn, find_turns, is_to_self
from coref_core.language.speech.vocatives import is_vocative, stands_alone
from coref_core.language.speech.weights import shipped_weights
from coref_core.language.traits import Traits

_WITHIN_A_PHRASE = frozenset(("DT", "PRP$", "JJ", "NN", "NNS"))

QUOTATION, LABELLED, NARRATION = "quotation", "labelled", "narration"
_SHORT_TURN = 120  # In a longer one, "you" is often anybody.
# How often "you" is the voice next to a short turn in GUM's train set, to the nearest twentieth:
# with two voices in all, between two turns of one voice, and otherwise.
OF_TWO, _BETWEEN, _OF_MANY = 0.85, 0.65, 0.25

_Parties = dict[Turn, tuple[Party | None, Party | None]]


@dataclass(eq=False)
class Utterance:
    """One speaker's words: a turn in quotation marks, a turn with a label, or the narration.

    `places` are the mentions in it, less those of anything that it quotes. Of these, `selves` stand
    for its speaker and `hearers` for its addressee. Utterances with one `label` have one speaker,
    whether or not a mention stands for them. `answers` is the speaker of the turn before it, where
    their labels show that to be another person. `tagged` is the subject of its tag, if any.
    """

    kind: str
    spans: list[Span]
    places: list[int]
    vocatives: list[int] = field(default_factory=list)
    speaker: Party | None = None
    addressee: Party | None = None
    label: str = ""
    selves: list[int] = field(default_factory=list)
    hearers: list[int] = field(default_factory=list)
    to_self: bool = False
    answers: Party | None = None
    tagged: int | None = None

    @property
    def start(self) -> int:
        return self.spans[0][0]


class Speech:
    """A text's turns, whose speakers can be worked out again once some are known."""

    def __init__(self, people: People) -> None:
        self._people, self._turns = people, find_turns(people.layout)
        self._conversation = Conversation(people, self._turns)
        self._guessed: tuple[Conversation, _Parties] | None = None

    @property
    def depths(self) -> Sequence[int]:
        """For each token, the number of quotations that it is in."""
        return self._people.layout.depths

    def utterances(self, told: Mapping[int, int]) -> list[Utterance]:
        """The narration first, then labelled turns and quotations, each in reading order.

        `told` has, for the first token of some turns, the place of a mention of their speaker.
        """
        layout, length = self._people.layout, len(self._people.layout.parse)
        parties = {at: Party(p, 1.0, TOLD, self._people.key_of(p)) for at, p in told.items()}
        turns = labelled_turns(layout.parse)
        labels = _quoted_labels(layout, turns)
        turns = [turn for turn in turns if turn.span[0] not in labels]
        labelled = _LabelledTurns(self._people, turns, parties).utterances()
        quotations = self._quotations(labels, parties)
        taken = {place for utterance in labelled for place in utterance.places}
        rest = [
            place
            for place in layout.places_in((0, length), 0)
            if place not in taken and not layout.is_after_a_dash(place)
        ]
        if not layout.parse.has_trees:
            rest = _surely_narrated(layout, rest)
        found = [Utterance(NARRATION, [(0, length)], rest), *labelled, *quotations]
        for utterance in found:
            utterance.selves = sorted(_pronouns(layout.traits, utterance, "i") + utterance.selves)
            # Where it calls several people by name, "you" may be any of them.
            if len({self._people.named.get(place) for place in utterance.vocatives} - {None}) <= 1:
                utterance.hearers = _addressing(layout, utterance) + utterance.vocatives
        return found

    def revised(
        self, before: list[Utterance], after: list[Utterance], addressees: Mapping[int, int]
    ) -> list[Utterance]:
        """The utterances `after` some speakers were named, with the `addressees` that were too.

        A guess that is the same person as `before` stays as it was, and any other is marked.
        """
        for old, new in zip(before, after, strict=True):
            new.speaker = _revised(old.speaker, new.speaker)
            new.addressee = _revised(old.addressee, new.addressee)
            if new.kind != NARRATION and new.spans and new.start in addressees:
                place = addressees[new.start]
                new.addressee = Party(place, 1.0, TOLD, self._people.key_of(place))
        return after

    def _named_by(self, labels: Mapping[int, str]) -> dict[int, Party]:
        """For each quotation whose label is the words of a mention, the last such before it."""
        layout, places = self._people.layout, dict[str, list[int]]()
        words = layout.parse.document.words
        for place, mention in enumerate(layout.mentions if labels else ()):
            if not layout.traits[place].pronoun:
                places.setdefault(" ".join(words[mention.start : mention.end]), []).append(place)
        parties = {}
        for turn in self._turns:
            if bearers := places.get(labels.get(turn.start, "")):
                before = bisect_left(bearers, turn.start, key=lambda p: layout.mentions[p].start)
                place = bearers[max(before - 1, 0)]
                parties[turn.start] = Party(place, STATED, LABEL, self._people.key_of(place))
        return parties

    def _quotations(
        self, labels: Mapping[int, str], corrected: Mapping[int, Party]
    ) -> Iterator[Utterance]:
        told = self._named_by(labels)
        if self._guessed is None:
            self._guessed = (conversation := self._conversation.knowing(told)), _guess(conversation)
        conversation, parties = self._guessed
        if corrected:
            told, parties = (
                {**told, **corrected},
                parties | _guess(conversation.corrected(corrected)),
            )
        for turn in self._turns:
            nested = told.get(turn.start) or conversation.tagged_speaker(turn), None
            yield Utterance(
                QUOTATION,
                turn.spans,
                turn.places,
                turn.vocatives,
                *parties.get(turn, nested),
                to_self=is_to_self(self._people.layout, turn),
                tagged=turn.tag.speaker if turn.tag and turn.tag.is_speech_verb else None,
            )


def _guess(conversation: Conversation) -> _Parties:
    """The speaker and the addressee of each open turn."""
    of_speakers, of_addressees = shipped_weights()
    speakers = conversation.attribute(of_speakers)
    return {
        conversation.turns[n]: (speakers[n], likeliest(conversation.addressees(n), of_addressees))
        for n in conversation.open
    }


def _revised(old: Party | None, new: Party | None) -> Party | None:
    if new is None or new.grounds == TOLD:
        return new
    if old and old.person == new.person and (old.probability > 0.5 or new.probability <= 0.5):
        return old
    return new._replace(is_revised=True)


def _quoted_labels(layout: Layout, turns: Sequence[Labelled]) -> dict[int, str]:
    """Labels by first token, where a file gives speakers to quotations rather than to turns.

    BookNLP does. It shows in speakers that begin or end within a sentence.
    """
    edges = {*layout.parse.document.sentence_starts, len(layout.parse)}
    given = [turn for turn in turns if turn.source == COLUMN]
    if all(edges.issuperset(turn.span) for turn in given):
        return {}
    quoted = (turn for turn in given if all(layout.depths[slice(*turn.span)][1:-1]))
    return {turn.span[0]: turn.label for turn in quoted if layout.depths[turn.span[0]]}


def _surely_narrated(layout: Layout, places: list[int]) -> list[int]:
    """Less those in sentences that ask, exclaim or say "you", as speech without marks does."""
    parse = layout.parse
    if places and not parse.paragraph[-1] and dashed_speech(parse):  # Its end cannot be seen.
        return []
    spoken = {parse.sentence[at] for at, word in enumerate(parse.word) if word in ("?", "!")}
    spoken |= {parse.sentence[t.head] for t in layout.traits if t.pronoun and t.pronoun.person == 2}
    return [place for place in places if parse.sentence[layout.traits[place].head] not in spoken]


def _addressing(layout: Layout, utterance: Utterance) -> list[int]:
    """Its pronouns for one addressee. Beside "tu", "vous" takes in others."""
    if layout.parse.language.has_parser:
        found = _pronouns(layout.traits, utterance, "you", "thou")
        return [place for place in found if _is_one_hearer(layout, layout.traits[place].head)]
    polite = _pronouns(layout.traits, utterance, "you")
    return _pronouns(layout.traits, utterance, "thou") or [
        place for place in polite if layout.traits[place].number != Number.PLURAL
    ]


def _is_one_hearer(layout: Layout, you: int) -> bool:
    """Not in "you all", unless as in "give you all the keys", nor in a filler "you know"."""
    after = layout.parse.lower[you + 1 : you + 3]
    opens_a_phrase = not _WITHIN_A_PHRASE.isdisjoint(layout.parse.tag[you + 2 : you + 3])
    is_plural = not AFTER_A_PLURAL_YOU.isdisjoint(after[:1]) and not opens_a_phrase
    return not is_plural and after != ["know", ","]


def _pronouns(traits: Sequence[Traits], utterance: Utterance, *families: str) -> list[int]:
    found = ((place, traits[place].pronoun) for place in utterance.places)
    return [place for place, pronoun in found if pronoun and pronoun.family in families]


class _LabelledTurns:
    """The turns of a chat, a transcript or an e-mail, and a mention for each voice."""

    def __init__(self, people: People, turns: list[Labelled], told: Mapping[int, Party]) -> None:
        self._layout, self._traits, self._named = people.layout, people.layout.traits, people.named
        self._told = told
        self._turns = turns
        self._words_of_labels = {word for turn in turns for word in turn.label.lower().split()}
        self._voices: dict[str, Party] = {}

    def utterances(self) -> list[Utterance]:
        found = list(map(self._utterance, self._turns))
        for utterance in (utterance for utterance in found if utterance.start not in self._told):
            for place in _pronouns(self._traits, utterance, "i")[:1]:
                self._voices.setdefault(
                    utterance.label, Party(place, STATED, LABEL, utterance.label)
                )
        voices = len({utterance.label for utterance in found})
        for number, (turn, utterance) in enumerate(zip(self._turns, found, strict=True)):
            utterance.speaker = self._voices.get(utterance.label)
            if turn.source != MESSAGE:
                utterance.addressee = self._called(utterance) or self._answered(
                    found, number, voices
                )
                if number and found[number - 1].label != utterance.label:
                    utterance.answers = found[number - 1].speaker
        for utterance in found:
            if party := self._told.get(utterance.start):  # Its label was wrong.
                utterance.speaker, utterance.selves, utterance.answers = party, [], None
        return found

    def _utterance(self, turn: Labelled) -> Utterance:
        places = self._layout.places_in(turn.span, 0)
        senders, receivers = (self._naming(spans) for spans in (turn.signed, turn.addressed))
        vocatives = [p for p in places if p not in senders and self._calls(p)]
        utterance = Utterance(LABELLED, [turn.span], places, label=turn.label, selves=senders)
        utterance.vocatives = receivers if turn.source == MESSAGE else vocatives
        if senders:
            self._voices.setdefault(turn.label, Party(senders[0], STATED, LABEL, turn.label))
        if receivers:
            utterance.addressee = Party(receivers[0], 0.9, LABEL, self._named.get(receivers[0]))
        return utterance

    def _calls(self, place: int) -> bool:
        """A name by itself is an answer or a cry, unless somebody of that name has a turn."""
        name = self._traits[place].name
        is_a_stranger = name is not None and self._words_of_labels.isdisjoint(name.words)
        is_idle = is_a_stranger and stands_alone(self._layout, place)
        return not is_idle and is_vocative(self._layout, place)

    def _naming(self, spans: Sequence[Span]) -> list[int]:
        """The first mention within each span that has one."""
        return [place for span in spans for place in self._layout.places_in(span, 0)[:1]]

    def _called(self, utterance: Utterance) -> Party | None:
        """The one person whom the turn calls by name."""
        called = {self._named[p]: p for p in utterance.vocatives if p in self._named}
        if len(called) != 1:
            return None
        ((bearer, place),) = called.items()
        probability = OF_TWO * _steadiness(utterance)
        return None if bearer.kind == THING else Party(place, probability, VOCATIVE, bearer)

    def _answered(self, found: Sequence[Utterance], number: int, voices: int) -> Party | None:
        """Whoever spoke last, or else speaks next. That is sure only between two."""
        utterance = found[number]
        before = found[max(0, number - 5) : number][::-1]
        after = found[number + 1 : number + 6]
        last, following = (
            next((other.label for other in side if other.label != utterance.label), None)
            for side in (before, after)
        )
        if (party := self._voices.get(last or following or "")) is None:
            return None
        probability = OF_TWO if voices == 2 else _BETWEEN if last == following else _OF_MANY
        return party._replace(probability=probability * _steadiness(utterance), grounds=OTHER_VOICE)


def _steadiness(turn: Utterance) -> float:
    """The chance that a labelled turn keeps to one addressee."""
    start, end = turn.spans[0]
    return 1 if end - start < _SHORT_TURN else 0.5
