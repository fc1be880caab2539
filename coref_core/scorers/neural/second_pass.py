"""The second pass: the first one's choices make draft entities, and each pair is seen among them.

Its network gives the probability that the two mentions corefer, which is what solvers need.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from coref_core.data.graph import Flags, Floats, Ints
from coref_core.data.kinds import Kind
from coref_core.lang.grammar import Number
from coref_core.scorers.neural.inputs import squashed
from coref_core.scorers.neural.tape import Array, Shapes, Tape, Value
from coref_core.scorers.pairs import NO, YES, Pairs
from coref_core.support.lazy import cached_property

_HIDDEN, _TOP = 48, 24
_SURE = 1e-4


def shares(anaphors: Ints, ratings: Floats, size: int) -> tuple[Floats, Floats]:
    """The probability that each pair is its mention's link, and that each mention has none."""
    odds = np.exp(ratings.astype(float).clip(-50, 50))
    new = 1 / (1 + np.bincount(anaphors, odds, size))
    return odds * new[anaphors], new


class Draft:
    """The entities that the first pass gives, from which the second pass reads its features.

    Each mention joins the entity that has most of its probability, unless being new has more. For a
    pair, `earlier` things are of the antecedent's entity up to the anaphor, and `later` things are
    of the anaphor and the mentions that hang on it.
    """

    def __init__(self, pairs: Pairs, ratings: Floats) -> None:
        self.pairs, self.table, self.ratings = pairs, pairs.table, ratings
        size = len(pairs.table)
        self.share, self.new = shares(pairs.j, ratings, size)
        self._choose(size)
        codes = pairs.j * size + self.entity[pairs.i]
        _, self._group = np.unique(codes, return_inverse=True)
        self.mass: Floats = self.total(self.share)
        places = self.entity * size + np.arange(size)
        self._order = np.argsort(places)
        bounds = self.entity[pairs.i] * size
        self._from, self._to = (
            np.searchsorted(places[self._order], edge) for edge in (bounds, bounds + pairs.j)
        )

    def _choose(self, size: int) -> None:
        """Decode greedily, in reading order. Sets four arrays of shape (mentions,).

        `entity` is the first mention of each one's entity and `parent` its antecedent, or -1.
        `sureness` is the probability of that choice, and `weakest` the least along the way to the
        entity's first mention.
        """
        likely = np.flatnonzero(self.share > 0.01)
        offers: list[list[tuple[int, float]]] = [[] for _ in range(size)]
        for i, j, share in zip(
            *(column[likely].tolist() for column in (self.pairs.i, self.pairs.j, self.share)),
            strict=True,
        ):
            offers[j].append((i, share))
        entity, self.parent, sureness = list(range(size)), [-1] * size, self.new.tolist()
        weakest = [1.0] * size
        for j, offered in enumerate(offers):
            masses: dict[int, float] = {}
            for i, share in offered:
                masses[entity[i]] = masses.get(entity[i], 0) + share
            best = max(masses, key=masses.__getitem__, default=-1)
            if best >= 0 and masses[best] > sureness[j]:
                entity[j], sureness[j] = best, masses[best]
                self.parent[j] = max((share, i) for i, share in offered if entity[i] == best)[1]
                weakest[j] = min(weakest[self.parent[j]], masses[best])
        self.entity = np.array(entity, dtype=np.int64)
        self.sureness, self.weakest = np.array(sureness), np.array(weakest)

    def total(self, values: Any) -> Floats:
        """Over the anaphor's candidates in the antecedent's entity."""
        return np.bincount(self._group, values)[self._group].astype(float)

    def mean(self, values: Any) -> Floats:
        return self.total(values) / self.candidates

    @cached_property
    def candidates(self) -> Floats:
        return self.total(None)

    def earlier(self, values: Any) -> Floats:
        running = np.concatenate([[0], np.cumsum(values[self._order])])
        return running[self._to] - running[self._from]

    def later(self, values: Any) -> Floats:
        totals = np.asarray(values, dtype=float).tolist()
        for place in reversed(range(len(totals))):
            if self.parent[place] >= 0:
                totals[self.parent[place]] += totals[place]
        return np.array(totals)[self.pairs.j]

    def accord(self, signs: Any) -> Floats:
        """Above 0 where both sides lean the same way."""
        return np.tanh(self.earlier(signs)) * np.tanh(self.later(signs))

    @property
    def since_latest(self) -> Ints:
        return self.pairs.j - self._order[self._to - 1]

    @property
    def best_rival(self) -> Floats:
        j = self.pairs.j
        best, second = np.zeros((2, len(self.new)))
        np.maximum.at(best, j, self.mass)
        leads = self.mass == best[j]
        np.maximum.at(second, j[~leads], self.mass[~leads])
        return np.where(leads, second[j], best[j])

    @property
    def other_person(self) -> Flags:
        p = self.pairs
        return p.same_voice & p.both(self.table.pronoun) & (p.gap(self.table.person) != 0)


class EntityFeature(NamedTuple):
    """A property of a pair among the draft entities, computed with shape (pairs,).

    `form` is probability, number or flag.
    """

    name: str
    description: str
    form: str
    compute: Callable[[Draft], Any]


def _plural(draft: Draft) -> Floats:
    number = draft.table.number
    return (number == Number.PLURAL) * 1.0 - (number == Number.SINGULAR)


def _kinds(side: str, which: str) -> list[EntityFeature]:
    def feature(kind: Kind) -> EntityFeature:
        word = kind.name.lower()
        return EntityFeature(
            f"{side}_{word}",
            f"the {which} mention is a {word}",
            "flag",
            lambda d: d.table.kind[getattr(d.pairs, side)] == kind,
        )

    return [feature(Kind.PRONOUN), feature(Kind.NAME)]


# A model file has a weight for each of these, in this order: a change needs a new format version.
ENTITY_FEATURES = (
    EntityFeature(
        "rating", "how well the two fit, at a first reading", "number", lambda d: d.ratings
    ),
    EntityFeature(
        "share",
        "the chance, at a first reading, of this very link",
        "probability",
        lambda d: d.share,
    ),
    EntityFeature(
        "mass",
        "the chance, at a first reading, of the earlier mention's entity",
        "probability",
        lambda d: d.mass,
    ),
    EntityFeature(
        "rival", "the chance of the best rival entity", "probability", lambda d: d.best_rival
    ),
    EntityFeature(
        "new",
        "the chance that the later mention refers to something new",
        "probability",
        lambda d: d.new[d.pairs.j],
    ),
    EntityFeature(
        "mean_rating",
        "how well the later mention fits that entity's mentions on average",
        "number",
        lambda d: d.mean(d.ratings.clip(-8, 8)),
    ),
    EntityFeature(
        "sureness",
        "how sure it is where the earlier mention belongs",
        "probability",
        lambda d: d.sureness[d.pairs.i],
    ),
    EntityFeature(
        "weakest",
        "the weakest link that holds the earlier mention in its entity",
        "probability",
        lambda d: d.weakest[d.pairs.i],
    ),
    EntityFeature(
        "opens",
        "the earlier mention opens its entity",
        "flag",
        lambda d: d.entity[d.pairs.i] == d.pairs.i,
    ),
    EntityFeature(
        "size", "mentions of that entity so far", "number", lambda d: d.earlier(np.ones(len(d.new)))
    ),
    EntityFeature(
        "followers",
        "mentions that refer back to the later one",
        "number",
        lambda d: d.later(np.ones(len(d.new))) - 1,
    ),
    EntityFeature(
        "since", "mentions since that entity was last mentioned", "number", lambda d: d.since_latest
    ),
    EntityFeature("distance", "distance in mentions", "number", lambda d: d.pairs.j - d.pairs.i),
    EntityFeature(
        "gender",
        "agreement in gender between the two entities",
        "number",
        lambda d: d.accord(d.table.masculine),
    ),
    EntityFeature(
        "number",
        "agreement in number between the two entities",
        "number",
        lambda d: d.accord(_plural(d)),
    ),
    EntityFeature(
        "narrator",
        "agreement on being the narrator's “I”",
        "number",
        lambda d: d.accord(d.table.pronoun * ~d.table.quoted * (2 - d.table.person)),
    ),
    EntityFeature(
        "names", "names in that entity so far", "number", lambda d: d.earlier(d.table.name)
    ),
    EntityFeature(
        "nouns",
        "nouns and names in that entity so far",
        "number",
        lambda d: d.earlier(~d.table.pronoun),
    ),
    EntityFeature(
        "later_names",
        "names at or after the later mention in its entity",
        "number",
        lambda d: d.later(d.table.name),
    ),
    EntityFeature(
        "same_words",
        "that entity's mentions with the later one's words",
        "number",
        lambda d: d.total(d.pairs.same(d.table.bare)),
    ),
    EntityFeature(
        "same_head",
        "that entity's mentions with the later one's main word",
        "number",
        lambda d: d.total(d.pairs.same(d.table.lemma)),
    ),
    EntityFeature(
        "alias",
        "that entity has a form of the later name",
        "flag",
        lambda d: d.total(d.pairs.alias == YES) > 0,
    ),
    EntityFeature(
        "other_name",
        "that entity has another name",
        "flag",
        lambda d: d.total(d.pairs.alias == NO) > 0,
    ),
    EntityFeature(
        "other_title",
        "that entity has another title or first name",
        "flag",
        lambda d: (
            d.total(
                (d.pairs.compare(d.table.title) == NO) | (d.pairs.compare(d.table.first_name) == NO)
            )
            > 0
        ),
    ),
    EntityFeature(
        "bound",
        "grammar speaks against a mention of that entity",
        "flag",
        lambda d: d.total(d.pairs.binding) > 0,
    ),
    EntityFeature(
        "nested",
        "a mention of that entity contains the later one",
        "flag",
        lambda d: d.total(d.pairs.nested) > 0,
    ),
    EntityFeature(
        "other_person",
        "the speaker calls that entity by another of “I”, “you” and “he”",
        "flag",
        lambda d: d.total(d.other_person) > 0,
    ),
    EntityFeature(
        "disagreeing",
        "the share of that entity's mentions of another gender or number",
        "number",
        lambda d: d.mean(d.pairs.agreement == NO),
    ),
    EntityFeature(
        "pair_disagrees",
        "the two disagree in gender or number",
        "flag",
        lambda d: d.pairs.agreement == NO,
    ),
    EntityFeature(
        "pair_words", "the two have the same words", "flag", lambda d: d.pairs.same(d.table.bare)
    ),
    *_kinds("i", "earlier"),
    *_kinds("j", "later"),
    EntityFeature(
        "quoted",
        "the later mention is in quotation marks",
        "flag",
        lambda d: d.table.quoted[d.pairs.j],
    ),
    EntityFeature(
        "speech",
        "the later mention is in the first or second person",
        "flag",
        lambda d: d.table.person[d.pairs.j] < 3,
    ),
    EntityFeature(
        "i_found",
        "the chance that the earlier words are a mention at all",
        "probability",
        lambda d: d.table.confidence[d.pairs.i].clip(max=1),
    ),
    EntityFeature(
        "j_found",
        "the chance that the later words are a mention at all",
        "probability",
        lambda d: d.table.confidence[d.pairs.j].clip(max=1),
    ),
)
FROM_FIRST_PASS = {"rating", "share", "mass", "rival", "new", "mean_rating", "sureness", "weakest"}
"""The features that only pass on what the first pass made of the pair and its rivals."""


def entity_feature_matrix(draft: Draft) -> Array:
    """Shape (pairs, features), on the scales that the network takes."""
    matrix = np.empty((len(ENTITY_FEATURES), len(draft.ratings)), dtype=np.float32)
    for row, feature in zip(matrix, ENTITY_FEATURES, strict=True):
        row[:] = feature.compute(draft)
        if feature.form == "probability":
            chance = row.clip(_SURE, 1 - _SURE)
            row[:] = np.log(chance / (1 - chance)) / 3
        elif feature.form == "number":
            row[:] = squashed(row)
    return matrix.T


SHAPES: Shapes = {
    "clues": (len(ENTITY_FEATURES), _HIDDEN),
    "clues_centre": (len(ENTITY_FEATURES),),
    "hidden_bias": (_HIDDEN,),
    "top": (_HIDDEN, _TOP),
    "top_bias": (_TOP,),
    "out": (_TOP, 1),
    "direct": (len(ENTITY_FEATURES), 1),
    "out_bias": (1,),
}


def log_odds(tape: Tape, features: Array) -> Value:
    centred = features - tape.weights["clues_centre"]
    hidden = tape.layer("hidden_bias", tape.linear("clues", centred))
    top = tape.layer("top_bias", tape.linear("top", hidden))
    return tape.sum("out_bias", tape.linear("out", top), tape.linear("direct", centred))
