"""What training data says about words: which nouns are people, and which first names are whose."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from coref_core.lang.en.words import FEMININE_NAMES, MASCULINE_NAMES
from coref_core.lang.grammar import Gender
from coref_core.scorers.reading import Reading


@dataclass(frozen=True)
class Lexicon:
    """Counts of entities, keyed by what was seen and the word, as in `animate doctor`.

    Gender is counted for first names only, never for nouns.
    """

    counts: Mapping[str, int]

    @classmethod
    def learn(cls, reading: Reading, labels: Iterable[int]) -> Self:
        """The counts of one document. `labels` give each mention's entity."""
        traits, lemmas = reading.traits, reading.analysis.parse.lemma
        entities: dict[int, list[int]] = {}
        for place, label in enumerate(labels):
            entities.setdefault(label, []).append(place)
        counts: Counter[str] = Counter()
        for places in entities.values():
            genders = {traits[place].gender for place in places} - {Gender.UNKNOWN}
            pronouns = (traits[place].pronoun for place in places)
            speaks = any(pronoun and pronoun.person < 3 for pronoun in pronouns)
            seen = set()
            for place in (place for place in places if not traits[place].pronoun):
                lemma = lemmas[traits[place].head]
                seen.add(f"noun {lemma}")
                if len(places) > 1:
                    seen.add(f"repeated {lemma}")
                if genders or speaks:
                    seen.add(f"{'inanimate' if Gender.NEUTER in genders else 'animate'} {lemma}")
                if len(genders) == 1 and (name := reading.names[place].first_name):
                    seen.add(f"{min(genders).name.lower()} {name}")
            counts.update(seen)
        return cls(counts)

    def leaning(self, word: str, towards: str, against: str) -> float:
        """From -1 to 1; 0 for an unseen word."""
        first, second = (self.counts.get(f"{label} {word}", 0) for label in (towards, against))
        return (first - second) / (first + second + 1)

    def masculinity(self, name: str) -> float:
        listed = (name in MASCULINE_NAMES) - (name in FEMININE_NAMES)
        return 0.9 * listed or self.leaning(name, "masculine", "feminine")

    def repeat_rate(self, lemma: str) -> float:
        seen, repeated = (self.counts.get(f"{label} {lemma}", 0) for label in ("noun", "repeated"))
        return (repeated + 1) / (seen + 2)
