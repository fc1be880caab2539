"""The features of a pair. Names in capitals follow figure 3 of Sapena, Padró and Turmo 2010.

Model files name the features that they use, so a released feature keeps its name and meaning.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coref_core.data.kinds import Kind
from coref_core.lang.en.words import PRONOUN_FAMILIES
from coref_core.lang.grammar import Gender, Number
from coref_core.language.clauses import Role
from coref_core.language.traits import SemanticClass
from coref_core.scorers.mention_table import MentionTable
from coref_core.scorers.pairs import NO, YES, Pairs, verdict
from coref_core.scorers.span_features import LONG_TEXT
from coref_core.scorers.trees import Matrix

_FLAG = ("no", "yes")
_VERDICT = ("no", "unknown", "yes")
_DIRECTION = ("no", "the earlier one", "the later one")
_NUMBER: tuple[str, ...] = ()


@dataclass(frozen=True)
class Feature:
    """A named property of a pair, computed for many pairs at once.

    `labels` name the values 0, 1, ... of a feature that is not a number.
    """

    name: str
    description: str
    labels: tuple[str, ...]
    compute: Callable[[Pairs], Any]

    def describe(self, value: float) -> str:
        shown = self.labels[int(value)] if self.labels else f"{value:.3g}"
        if self.name.endswith("_confidence") and value > 1:
            shown = "given"
        return f"{self.description}: {shown}"


def _names(kinds: Any) -> tuple[str, ...]:
    return tuple(kind.name.lower().replace("_", " ") for kind in kinds)


def _each(
    name: str, what: str, labels: tuple[str, ...], column: Callable[[MentionTable], Any]
) -> Iterator[Feature]:
    yield Feature(
        f"I_{name}", what.format("the earlier mention"), labels, lambda p: column(p.table)[p.i]
    )
    yield Feature(
        f"J_{name}", what.format("the later mention"), labels, lambda p: column(p.table)[p.j]
    )


def _apposition(p: Pairs) -> Any:
    return p.points(np.where(p.table.role == Role.APPOSITION, p.table.host, -1), p.table.head) > 0


def _predication(p: Pairs) -> Any:
    return (
        p.points(np.where(p.table.role == Role.PREDICATIVE, p.table.subject, -1), p.table.head) > 0
    )


def _same_head(p: Pairs) -> Any:
    return p.same(p.table.lemma)


def _agreeing_person(p: Pairs) -> Any:
    return p.compatible & p.table.is_person[p.i] & ~p.table.pronoun[p.i]


def _is_place(p: Pairs, links: Any) -> Any:
    return p.points(links, np.arange(len(p.table)))


def _same_speaker(p: Pairs) -> Any:
    return p.compare(np.where(p.table.speaker >= 0, p.table.lemma[p.table.speaker], -1))


def _names_speaker(p: Pairs) -> Any:
    return p.points(p.table.label, p.table.named_speaker)


def _numerals_differ(p: Pairs) -> Any:
    numerals = p.table.numerals
    return verdict(p.both(np.diff(numerals.indptr) > 0), p.shared(numerals, numerals) > 0)


# fmt: off
SAPENA_FEATURES = (
    Feature("DIST", "distance in sentences", _NUMBER, lambda p: p.gap(p.table.sentence)),
    Feature("DIST_MEN", "distance in mentions", _NUMBER, lambda p: p.j - p.i),
    Feature("APPOSITIVE", "one is in apposition to the other", _FLAG, _apposition),
    *_each("IN_QUOTES", "{} is in quotation marks", _FLAG, lambda t: t.quoted),
    *_each("FIRST", "{} is the first of its sentence", _FLAG, lambda t: t.first),
    *_each("DEF_NP", "{} is definite", _FLAG, lambda t: t.determiner == "definite"),
    *_each("DEM_NP", "{} is demonstrative", _FLAG, lambda t: t.determiner == "demonstrative"),
    *_each("INDEF_NP", "{} is indefinite", _FLAG, lambda t: t.determiner == "indefinite"),
    Feature("STR_MATCH", "the same words", _FLAG, lambda p: p.same(p.table.string)),
    Feature("PRO_STR", "the same pronoun", _FLAG,
            lambda p: p.same(p.table.string) & p.both(p.table.pronoun)),
    Feature("PN_STR", "the same name", _FLAG,
            lambda p: p.same(p.table.string) & p.both(p.table.name)),
    Feature("NONPRO_STR", "the same words but for articles, and no pronoun", _FLAG,
            lambda p: p.same(p.table.bare) & p.both(~p.table.pronoun)),
    Feature("HEAD_MATCH", "the same head word", _FLAG, lambda p: p.same(p.table.head_word)),
    Feature("NUMBER", "they agree in number", _VERDICT, lambda p: p.number),
    Feature("GENDER", "they agree in gender", _VERDICT, lambda p: p.gender),
    Feature("AGREEMENT", "they agree in gender and number", _VERDICT, lambda p: p.agreement),
    *_each("THIRD_PERSON", "{} is in the third person", _FLAG, lambda t: t.person == 3),
    Feature("PROPER_NAME", "both are names", _VERDICT,
            lambda p: p.table.name[p.i] * 1 + p.table.name[p.j]),
    *_each("PERSON", "{} is a person", _FLAG, lambda t: t.is_person),
    Feature("ANIMACY", "both are people or both are things", _VERDICT, lambda p: p.animacy),
    *_each("REFLEXIVE", "{} is reflexive", _FLAG, lambda t: t.reflexive),
    *_each("TYPE", "the kind of {}", _names(Kind), lambda t: t.kind),
    Feature("NESTED", "one is inside the other", _FLAG, lambda p: p.nested),
    Feature("MAXIMALNP", "they are in one noun phrase", _FLAG,
            lambda p: p.nested | p.same(p.table.outermost) | p.same(p.table.host)),
    *_each("MAXIMALNP", "{} is inside no other", _FLAG, lambda t: t.outermost < 0),
    *_each("EMBEDDED", "{} is a noun inside another mention", _FLAG,
           lambda t: (t.outermost >= 0) & ~t.pronoun),
    Feature("BINDING", "binding condition B or C speaks against them", _FLAG, lambda p: p.binding),
    Feature("SEMCLASS", "the same semantic class", _VERDICT,
            lambda p: p.compare(p.table.semantic_class, unknown=SemanticClass.UNKNOWN)),
    Feature("ALIAS", "one name is short for the other", _VERDICT, lambda p: p.alias),
)

_FURTHER_FEATURES = (
    *_each("pronoun", "the pronoun that {} is a form of", ("none", *PRONOUN_FAMILIES),
           lambda t: t.family + 1),
    *_each("role", "the role of {}", _names(Role), lambda t: t.role),
    *_each("number", "the number of {}", _names(Number), lambda t: t.number),
    *_each("gender", "the stated gender of {}", _names(Gender), lambda t: t.gender),
    *_each("class", "the semantic class of {}", _names(SemanticClass), lambda t: t.semantic_class),
    *_each("length", "tokens in {}", _NUMBER, lambda t: t.end - t.start),
    *_each("depth", "the depth of {} in its sentence", _NUMBER, lambda t: t.depth),
    *_each("bare", "{} has no determiner", _FLAG, lambda t: t.determiner == ""),
    *_each("owned", "{} has a possessor", _FLAG, lambda t: t.determiner == "possessive"),
    *_each("coordinated", "{} is a coordination", _FLAG, lambda t: t.coordinated),
    *_each("set_off", "{} is set off like a form of address", _FLAG, lambda t: t.set_off),
    *_each("speaks", "{} is the speaker of a quotation", _FLAG, lambda t: t.speaks),
    *_each("stated", "the speaker of {} is stated", _FLAG, lambda t: t.stated),
    *_each("confidence", "the detector's confidence in {}", _NUMBER, lambda t: t.confidence),
    *_each("frequency", "mentions with the head of {}", _NUMBER, lambda t: t.frequency),
    *_each("seen", "earlier mentions with the head of {}", _NUMBER, lambda t: t.seen_before),
    *_each("animate", "how animate the noun of {} is in training", _NUMBER,
           lambda t: t.animate_rate),
    *_each("repeats", "how often the noun of {} corefers in training", _NUMBER,
           lambda t: t.repeat_rate),
    *_each("clause_follows", "the verb of {} leads to a clause", _FLAG, lambda t: t.clause_follows),
    Feature("token_distance", "distance in tokens", _NUMBER,
            lambda p: p.table.start[p.j] - p.table.end[p.i]),
    Feature("same_lemma", "the same head noun or pronoun, in any form", _FLAG, _same_head),
    Feature("same_base", "the same words up to the head", _FLAG, lambda p: p.same(p.table.base)),
    Feature("shared_words", "content words in common", _NUMBER, lambda p: p.shared_words),
    Feature("new_words", "content words only in the later mention", _NUMBER,
            lambda p: p.unshared_words(p.j)),
    Feature("dropped_words", "content words only in the earlier mention", _NUMBER,
            lambda p: p.unshared_words(p.i)),
    Feature("head_in_earlier", "the later head occurs in the earlier mention", _FLAG,
            lambda p: p.shared(p.table.content_words, p.table.head_words)),
    Feature("head_in_later", "the earlier head occurs in the later mention", _FLAG,
            lambda p: p.shared(p.table.head_words, p.table.content_words)),
    Feature("numerals", "the same numerals", _VERDICT, _numerals_differ),
    Feature("title", "the same title", _VERDICT, lambda p: p.compare(p.table.title)),
    Feature("first_name", "the same first name", _VERDICT, lambda p: p.compare(p.table.first_name)),
    Feature("last_name", "the same last name", _VERDICT, lambda p: p.compare(p.table.last_name)),
    Feature("owner", "the same possessor", _VERDICT, lambda p: p.compare(p.table.owner)),
    Feature("likely_gender", "agreement in the gender that names suggest", _NUMBER,
            lambda p: p.product(p.table.masculine)),
    Feature("nearby_gender", "agreement with the pronouns that follow a noun", _NUMBER,
            lambda p: p.product(np.where(p.table.masculine != 0, p.table.masculine,
                                         p.table.nearby_gender))),
    Feature("predication", "one is said to be the other", _FLAG, _predication),
    Feature("same_clause", "the same clause", _FLAG, lambda p: p.same(p.table.verb)),
    Feature("same_verb", "the same verb", _FLAG, lambda p: p.same(p.table.verb_lemma)),
    Feature("same_role", "the same role", _FLAG, lambda p: p.same(p.table.role)),
    Feature("subject_of", "one is the subject of the other's clause", _DIRECTION,
            lambda p: p.points(p.table.subject, p.table.head)),
    Feature("in_scope", "the later is under the earlier's verb", _FLAG, lambda p: p.in_scope),
    Feature("conjuncts", "they are joined by and or or", _FLAG,
            lambda p: p.points(p.table.conjunct_of, p.table.head) > 0),
    Feature("same_voice", "the same stretch of speech or narration", _FLAG, lambda p: p.same_voice),
    Feature("turns", "turns of quoted speech between them", _NUMBER,
            lambda p: np.where(p.both(p.table.quoted), p.gap(p.table.turn), -1)),
    Feature("alternate_turns", "an even number of turns apart", _VERDICT,
            lambda p: verdict(p.both(p.table.quoted), p.gap(p.table.turn) % 2 == 0)),
    Feature("speaker_of", "one speaks the other", _DIRECTION,
            lambda p: _is_place(p, p.table.speaker)),
    Feature("addressee_of", "one is spoken to in the other's quotation", _DIRECTION,
            lambda p: _is_place(p, p.table.addressee)),
    Feature("same_speaker", "their quotations' speakers have one head", _VERDICT, _same_speaker),
    Feature("proxy_head", "the same head, with I and you as speaker and hearer", _FLAG,
            lambda p: p.same(p.table.lemma[p.table.proxy])),
    Feature("proxy_gender", "gender agreement, with I and you as speaker and hearer", _NUMBER,
            lambda p: p.product(p.table.masculine[p.table.proxy])),
    Feature("speaker_label", "the file gives them one speaker", _VERDICT,
            lambda p: p.compare(p.table.label)),
    Feature("names_speaker", "one names the file's speaker of the other", _DIRECTION,
            _names_speaker),
    Feature("compatible", "nothing in agreement speaks against them", _FLAG,
            lambda p: p.compatible),
    Feature("closer_compatible", "closer candidates that agree", _NUMBER,
            lambda p: p.closer(p.compatible)),
    Feature("closer_nouns", "closer nouns that agree", _NUMBER,
            lambda p: p.closer(p.compatible & ~p.table.pronoun[p.i])),
    Feature("closer_subjects", "closer subjects that agree", _NUMBER,
            lambda p: p.closer(p.compatible & (p.table.role[p.i] == Role.SUBJECT))),
    Feature("closer_gendered", "closer nouns of the same gender", _NUMBER,
            lambda p: p.closer((p.agreement == YES) & ~p.table.pronoun[p.i])),
    Feature("closer_people", "closer people who agree", _NUMBER,
            lambda p: p.closer(_agreeing_person(p))),
    Feature("closer_same_head", "closer candidates with the later head", _NUMBER,
            lambda p: p.closer(_same_head(p))),
    Feature("rival_nouns", "candidate nouns that agree", _NUMBER,
            lambda p: p.any_candidate(p.compatible & ~p.table.pronoun[p.i])),
    Feature("rival_people", "candidate people who agree", _NUMBER,
            lambda p: p.any_candidate(_agreeing_person(p))),
    Feature("text_length", f"tokens in the text, up to {LONG_TEXT}", _NUMBER,
            lambda p: np.full(len(p.i), min(len(p.table.analysis.parse), LONG_TEXT))),
    Feature("same_string_candidates", "candidates with the later mention's words", _NUMBER,
            lambda p: p.any_candidate(p.same(p.table.bare) & (p.number != NO))),
)
# fmt: on

FEATURES = {feature.name: feature for feature in (*SAPENA_FEATURES, *_FURTHER_FEATURES)}


def feature_matrix(pairs: Pairs, names: Sequence[str]) -> Matrix:
    """Shape (pairs, features), stored by column."""
    matrix = np.empty((len(pairs.i), len(names)), dtype=np.float32, order="F")
    if len(matrix):
        for column, name in enumerate(names):
            matrix[:, column] = FEATURES[name].compute(pairs)
    return matrix
