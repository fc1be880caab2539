"""What looks wrong in a cast, in the order in which it is worth a look."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from coref_core.data.graph import rank_within
from coref_core.data.kinds import Kind
from coref_core.entities.cast import Cast, Profile, name_words
from coref_core.entities.quotations import Quotation
from coref_core.lang.declaration import Language
from coref_core.language.labels import Form
from coref_core.language.names.bearers import THING, Bearer
from coref_core.language.speech.conversation import STATED
from coref_core.support.lazy import cached_property

TWO_NAMES, ONE_NAME = "two names", "one name in two"
GENDERS, NO_NAME, SPEAKER = "he and she", "no name", "doubtful speaker"

_LARGE = 3  # Mentions, for an entity without a name.
_NARRATED = 0.2  # Against 1 for a pronoun in a quotation, which also tells who is spoken of.
_MOST_COMPARED = 150
_PERSONAL, _PLURAL = ("i", "you", "thou", "he", "she"), ("we", "they")
_CANDIDATES, _TURNS_AROUND, _TOKENS_AROUND = 9, 6, 400


class Suggestion(NamedTuple):
    """Something that looks wrong about an `entity`. `worth` is a guess at the mentions it costs.

    `forms` are the keys of those that might be split off, and `others` the entities that it might
    be, the likeliest first. A doubtful speaker has the `start` of the quotation.
    """

    kind: str
    worth: float
    entity: int | None
    forms: tuple[str, ...] = ()
    others: tuple[int, ...] = ()
    start: int | None = None


class Advice:
    """The suggestions for a cast, and the candidates that they offer."""

    def __init__(self, cast: Cast) -> None:
        self._cast, self._layer, self._analysis = cast, cast.layer, cast.analysed.informed
        self._words = partial(name_words, language=cast.analysed.language)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        found = [*self._shared_names(), *self._doubtful_speakers()]
        for profile in self._cast.profiles.values():
            if len(profile.ids) > 1:
                checked = self._layer.entities[profile.number].checked
                about = (
                    *self._two_names(profile),
                    *self._genders(profile),
                    *self._no_name(profile),
                )
                found += [suggestion for suggestion in about if suggestion.kind not in checked]
        return sorted(found, key=lambda suggestion: -suggestion.worth)

    def _bearer(self, form: Form) -> Bearer | None:
        return self._cast.analysed.bearer_of(form.ids)

    def _differ(self, a: Form, b: Form) -> bool:
        first, second = self._bearer(a), self._bearer(b)
        if not (self._analysis and first and second) or first is second:
            return False
        return bool(self._analysis.differences.between(first, second))

    def _two_names(self, profile: Profile) -> Iterator[Suggestion]:
        """One for each name beside the main one, with all its forms."""
        groups: dict[Hashable, list[Form]] = {}
        for form in profile.of_kind(Kind.NAME):
            akin = (
                key for key, forms in groups.items() if self._words(forms[0]) & self._words(form)
            )
            groups.setdefault(self._bearer(form) or next(akin, form.key), []).append(form)
        named = _size(profile.of_kind(Kind.NAME))
        held = self._layer.entities[profile.number].forms
        main, *rest = groups.values() or [[]]
        for forms in rest:
            if forms[0].key not in held or main[0].key not in held:
                share = _size(forms) / named
                is_akin = self._words(main[0]) & self._words(forms[0])
                chance = 0.9 if self._differ(main[0], forms[0]) else 0.2 if is_akin else 0.5
                keys = tuple(form.key for form in forms)
                yield Suggestion(TWO_NAMES, chance * share * len(profile.ids), profile.number, keys)

    def _shared_names(self) -> Iterator[Suggestion]:
        """Two entities whose names have a word in common, and are not known to differ."""
        profiles, mentions = self._cast.profiles, self._layer.mentions
        parted = {
            frozenset(mentions[id].entity for id in pair)
            for pair, is_together in self._layer.corrections.items()
            if not is_together
        }
        by_word: dict[str, dict[int, Form]] = defaultdict(dict)
        names = {
            n: forms for n, profile in profiles.items() if (forms := profile.of_kind(Kind.NAME))
        }
        for number in list(names)[:_MOST_COMPARED]:
            for form in names[number]:
                for word in self._words(form):
                    by_word[word].setdefault(number, form)
        pairs = {pair for sharing in by_word.values() for pair in combinations(sharing, 2)}
        for larger, smaller in sorted(pairs):
            if {larger, smaller} not in parted and (
                chance := self._chance_of_one(names[larger], names[smaller])
            ):
                worth = chance * len(profiles[smaller].ids)
                yield Suggestion(ONE_NAME, worth, smaller, others=(larger,))

    def _chance_of_one(self, larger: list[Form], smaller: list[Form]) -> float:
        """The chance that two entities with these names are one. Main names count most."""
        a, b = larger[0], smaller[0]
        if b.key in (form.key for form in larger):
            return 0.8
        bearers = self._bearer(a), self._bearer(b)
        if bearers[0] and bearers[0] is bearers[1]:
            return 0.8
        is_a_thing = any(bearer and bearer.kind == THING for bearer in bearers)
        if self._differ(a, b) or (is_a_thing and not self._words(b) <= self._words(a)):
            return 0
        return 0.4 if any(self._words(form) & self._words(b) for form in larger) else 0.2

    def _genders(self, profile: Profile) -> Iterator[Suggestion]:
        he, she = (self._pronouns(profile, family) for family in ("he", "she"))
        if he and she:
            fewer = min(he, she, key=_size)
            yield Suggestion(
                GENDERS, _size(fewer), profile.number, tuple(form.key for form in fewer)
            )

    def _pronouns(self, profile: Profile, *families: str) -> list[Form]:
        forms = profile.of_kind(Kind.PRONOUN) if self._analysis else []
        pronouns = self._cast.analysed.language.pronouns
        return [f for f in forms if f.key in pronouns and pronouns[f.key].family in families]

    def _no_name(self, profile: Profile) -> Iterator[Suggestion]:
        """A "they" or an "it" often has none, so only single persons count."""
        if len(profile.ids) < _LARGE or self._cast.is_named(profile.number):
            return
        if self._analysis:
            single, plural = (
                _size(self._pronouns(profile, *some)) for some in (_PERSONAL, _PLURAL)
            )
            is_asked = single > plural
            if not self._cast.analysed.language.has_parser:  # "Elle" may be a watch.
                is_described = bool(profile.of_kind(Kind.NOMINAL))
                is_asked &= not is_described or self._cast.type_of(profile.number) == "person"
        else:  # In a script without capitals, any description may be a name.
            is_cased = all(f.text.lower() != f.text.upper() for f in profile.of_kind(Kind.NOMINAL))
            is_asked = is_cased and bool(profile.of_kind(Kind.PRONOUN))
        if is_asked:
            ids = (id for form in profile.of_kind(Kind.PRONOUN) for id in form.ids)
            worth = sum(1 if id in self._quoted else _NARRATED for id in ids)
            others = tuple(self.likely_identities(profile.number))
            yield Suggestion(NO_NAME, worth, profile.number, others=others)

    @cached_property
    def _quoted(self) -> set[str]:
        spans = (span for quotation in self._cast.quotations for span in quotation.spans)
        return {id for span in spans for id in self._layer.within(*span)}

    def _doubtful_speakers(self) -> Iterator[Suggestion]:
        for quotation in self._cast.quotations:
            entity = quotation.speaker.entity if quotation.speaker else None
            is_astray = any(self._layer.mentions[id].entity != entity for id in quotation.selves)
            certainty = min(quotation.certainty, 0.5) if is_astray else quotation.certainty
            if (
                quotation.selves
                and certainty < STATED
                and quotation.start not in self._layer.speakers
            ):
                worth = (1 - certainty) * len(quotation.selves)
                yield Suggestion(SPEAKER, worth, entity, start=quotation.start)

    def likely_identities(self, number: int) -> list[int]:
        """The named entities that an entity might be, by pair scores and by speakers."""
        affinities = self._affinities[number]
        ranked = sorted(affinities, key=affinities.__getitem__, reverse=True)
        return [other for other in ranked if self._cast.is_named(other)][:_CANDIDATES]

    @cached_property
    def _affinities(self) -> dict[int, dict[int, float]]:
        found: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        mentions, prepared = self._layer.mentions, self._cast.analysed.prepared
        if prepared and prepared.mentions:
            states = (mentions.get(mention.id) for mention in prepared.mentions)
            ends = np.array([state.entity if state else 0 for state in states])[
                prepared.graph.pairs
            ]
            rows = np.flatnonzero((ends[:, 0] != ends[:, 1]) & (prepared.graph.scores > 0.05))
            ends, scores = ends[rows], prepared.graph.scores[rows]
            # Of a mention's pairs with one other entity, only the best counts.
            groups = prepared.graph.pairs[rows, 1] * (ends.max(initial=0) + 1) + ends[:, 0]
            best = (rank_within(groups, scores, rows) == 0) & ends.all(axis=1)
            for (a, b), score in zip(ends[best].tolist(), scores[best].tolist(), strict=True):
                found[a][b] += score
                found[b][a] += score
        for turn in self._cast.quotations:
            for voice, ids in ((turn.speaker, turn.selves), (turn.guessed_addressee, turn.hearers)):
                for entity in (mentions[id].entity for id in ids):
                    if voice and voice.entity not in (None, entity):
                        found[entity][voice.entity] += voice.probability or 0.0
        return found

    def likely_speakers(self, number: int) -> list[int]:
        """The entities that are likeliest to speak the quotation with this number."""
        cast, quotation = self._cast, self._cast.quotations[number]
        near = range(max(0, number - _TURNS_AROUND), number + _TURNS_AROUND + 1)
        turns: list[Quotation] = sorted(
            cast.quotations[near.start : near.stop],
            key=lambda other: abs(other.start - quotation.start),
        )
        voices = [voice for turn in turns for voice in (turn.speaker, turn.addressee) if voice]
        found = [quotation.speaker.entity] if quotation.speaker and quotation.speaker.entity else []
        found += [self._layer.mentions[id].entity for id in quotation.selves]
        found += [voice.entity for voice in voices if voice.entity is not None]
        ids = self._layer.within(quotation.start - _TOKENS_AROUND, quotation.end + _TOKENS_AROUND)
        ids.sort(key=lambda id: abs(self._layer.position(id)[0] - quotation.start))
        named = [
            self._layer.mentions[id].entity
            for id in ids
            if cast.analysed.wording(self._layer, id).kind != Kind.PRONOUN
        ]
        people = [
            e for e in named if cast.analysed.predicted_type(cast.profiles[e].ids[:20]) == "person"
        ]
        ranked = sorted(dict.fromkeys(found + people), key=lambda entity: not cast.is_named(entity))
        return ranked[:_CANDIDATES]


def names_alike(first: Profile, second: Profile, language: Language) -> tuple[Form, Form]:
    """The commonest names with a word in common, of two entities that have such."""
    pairs = product(first.of_kind(Kind.NAME), second.of_kind(Kind.NAME))
    return next((a, b) for a, b in pairs if name_words(a, language) & name_words(b, language))


def _size(forms: list[Form]) -> int:
    return sum(len(form.ids) for form in forms)
