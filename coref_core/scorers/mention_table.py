"""One column for each property of a mention, so that pair features are array operations."""

from collections.abc import Hashable, Iterable

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.graph import Floats, Ints
from coref_core.data.kinds import Kind
from coref_core.lang.declaration import Language
from coref_core.lang.en import words
from coref_core.lang.grammar import Gender
from coref_core.language.clauses import Role, understood_subject
from coref_core.language.encoder.encoding import Encoding
from coref_core.language.traits import SemanticClass
from coref_core.scorers.identities import Identities
from coref_core.scorers.lexicon import Lexicon
from coref_core.scorers.reading import Reading
from coref_core.support.lazy import cached_property

GIVEN = 2.0
"""The confidence of a mention that came with the document; a detector's is at most 1."""

_CONTENT = ("NOUN", "PROPN", "ADJ", "NUM", "VERB")
_ARTICLES = ("a", "an", "the", "this", "that", "these", "those", "'s", "'")


def _ints(values: Iterable[object]) -> Ints:
    return np.array(list(values), dtype=np.int64)


class MentionTable:
    """The mentions' properties, as arrays of shape (mentions,).

    Columns of codes use -1 for "none", and may be compared with one another.
    """

    def __init__(
        self,
        reading: Reading,
        confidence: Floats,
        lexicon: Lexicon,
        encoding: Encoding | None = None,
    ) -> None:
        self.analysis, self.confidence = reading.analysis, confidence
        self.lexicon, self.encoding = lexicon, encoding
        self._reading, self._traits, self._names = reading, reading.traits, reading.names
        self._codes: dict[Hashable, int] = {}
        self._read_form()
        self._read_syntax()
        self._read_meaning()
        self._read_speech()

    def __len__(self) -> int:
        return len(self.confidence)

    def code(self, values: Iterable[Hashable]) -> Ints:
        return _ints(self._codes.setdefault(v, len(self._codes)) if v else -1 for v in values)

    def _read_form(self) -> None:
        """The columns that follow from each mention's own words."""
        parse, mentions, traits = self.analysis.parse, self.analysis.mentions, self._traits
        self.start, self.end = _ints(m.start for m in mentions), _ints(m.end for m in mentions)
        self.head, self.kind = _ints(t.head for t in traits), _ints(t.kind for t in traits)
        self.pronoun, self.name = self.kind == Kind.PRONOUN, self.kind == Kind.NAME
        self.family = _ints(
            words.PRONOUN_FAMILIES.index(t.pronoun.family) if t.pronoun else -1 for t in traits
        )
        self.person = _ints(t.pronoun.person if t.pronoun else 3 for t in traits)
        self.reflexive = _ints(t.reflexive for t in traits)
        self.possessive = _ints(t.possessive for t in traits)
        self.determiner = np.array([t.determiner for t in traits], dtype=str)
        articles = _ARTICLES if parse.language.has_parser else parse.language.determiners
        self._words = [[parse.lower[token] for token in m.positions] for m in mentions]
        self.string = self.code(" ".join(mention) for mention in self._words)
        self.bare = self.code(" ".join(w for w in ws if w not in articles) for ws in self._words)
        self.base = self.code(
            " ".join(w for w in parse.lower[m.start : t.head + 1] if w not in articles)
            for m, t in zip(mentions, traits, strict=True)
        )
        self.head_word = self.code(parse.lower[t.head] for t in traits)
        self.lemma = self.code(
            t.pronoun.family if t.pronoun else parse.lemma[t.head] for t in traits
        )
        self.title = self.code(name.title for name in self._names)
        self.first_name = self.code(name.first_name for name in self._names)
        self.last_name = self.code(name.words[-1] if name.words else "" for name in self._names)
        self.initials = self.code(
            _initials(parse.word[m.start : m.end]) if t.kind != Kind.PRONOUN else ""
            for m, t in zip(mentions, traits, strict=True)
        )

    def _read_syntax(self) -> None:
        """The columns that follow from each mention's place in the tree."""
        analysis = self.analysis
        parse, traits = analysis.parse, self._traits
        self.sentence = _ints(parse.sentence[t.head] for t in traits)
        self.first = np.diff(self.sentence, prepend=-1) != 0
        self.role = _ints(t.position.role for t in traits)
        self.verb = _ints(t.position.verb for t in traits)
        self.host = _ints(t.position.host for t in traits)
        self.verb_lemma = self.code(parse.lemma[v] if v >= 0 else "" for v in self.verb.tolist())
        self.subject = _ints(
            understood_subject(parse, v) if v >= 0 else -1 for v in self.verb.tolist()
        )
        self.depth = _ints(parse.depth[t.head] for t in traits)
        self.coordinated = _ints(t.coordinated for t in traits)
        self.conjunct_of = _ints(
            parse.parent[h] if parse.dep[h] == "conj" else -1 for h in self.head.tolist()
        )
        self.outermost = _ints(outer[0] if outer else -1 for outer in analysis.containers)
        self.container = _ints(outer[-1] if outer else -1 for outer in analysis.containers)
        owners = (parse.child(t.head, "poss") for t in traits)
        self.owner = self.code(
            _family_or_word(parse.language, parse.lower[o]) if o is not None else "" for o in owners
        )
        after = [*parse.word, ""]
        self.set_off = _ints(
            after[m.start - 1] in (",", '"', "'", "") and after[m.end] in (",", "!", "?", ".")
            for m in analysis.mentions
        )
        self.clause_follows = _ints(
            v >= 0
            and parse.child(v, "ccomp", "xcomp") is not None
            and parse.lemma[v] in ("be", "seem", "appear", "take")
            for v in self.verb.tolist()
        )
        self.scope = np.array(parse.subtree, dtype=np.int64).reshape(-1, 2)[
            np.maximum(self.verb, 0)
        ]

    def _read_meaning(self) -> None:
        parse, traits, lexicon = self.analysis.parse, self._traits, self.lexicon
        self.number = _ints(t.number for t in traits)
        self.gender = _ints(t.gender for t in traits)
        self.semantic_class = _ints(t.semantic_class for t in traits)
        nouns = ["" if t.pronoun else parse.lemma[t.head] for t in traits]
        self.animate_rate = np.array([lexicon.leaning(n, "animate", "inanimate") for n in nouns])
        self.repeat_rate = np.array([lexicon.repeat_rate(noun) for noun in nouns])

        masculine = (self.gender == Gender.MASCULINE) * 1.0 - (self.gender == Gender.FEMININE)
        known = np.array([lexicon.masculinity(name.first_name) for name in self._names])
        self.masculine = np.where(masculine != 0, masculine, 0.9 * known)
        unknown = self.semantic_class == SemanticClass.UNKNOWN
        personal = (self.animate_rate >= 0.5) | (np.abs(known) >= 0.5)
        self.semantic_class[unknown & personal] = SemanticClass.PERSON
        self.is_person = self.semantic_class == SemanticClass.PERSON
        self.nearby_gender = self._pooled(self._next_pronoun_gender(masculine), self.bare)
        self.frequency = np.bincount(self.lemma + 1)[self.lemma + 1]
        self.seen_before = occurrences(self.lemma)

    def _next_pronoun_gender(self, masculine: Floats) -> Floats:
        """A name that is followed by "she" again and again is probably a woman's."""
        following = np.zeros(len(self))
        for step in (2, 1):
            close = self.sentence[step:] - self.sentence[:-step] <= 1
            cue = masculine[step:] * self.pronoun[step:] * close
            following[:-step] = np.where(cue != 0, cue / step, following[:-step])
        return following * ~self.pronoun * np.where(self.role == Role.SUBJECT, 1.0, 0.4)

    @staticmethod
    def _pooled(values: Floats, codes: Ints) -> Floats:
        total, mass = (np.bincount(codes + 1, v)[codes + 1] for v in (values, np.abs(values)))
        return total / (mass + 0.5)

    def _read_speech(self) -> None:
        tokens, heads = self.analysis.parse.document.tokens, self.head.tolist()
        self.turn, self.speaker, self.addressee, self.stated = self._reading.speech()
        self.quoted = self.turn >= 0
        self.speaks = np.isin(np.arange(len(self)), self.speaker)
        labels = [(tokens[head].speaker or "").lower() for head in heads]
        self.label = self.code(labels)
        self._labels = labels
        # What stands for a mention when it is compared: "I" in a quotation is its speaker.
        self.proxy = np.select(
            [(self.person == 1) & (self.speaker >= 0), (self.person == 2) & (self.addressee >= 0)],
            [self.speaker, self.addressee],
            np.arange(len(self)),
        )

    def _bag(self, bags: Iterable[Iterable[str]]) -> csr_array:
        rows = [sorted(set(self.code(bag).tolist()) - {-1}) for bag in bags]
        columns = _ints(code for row in rows for code in row)
        offsets = np.cumsum([0, *map(len, rows)])
        return csr_array((np.ones(len(columns)), columns, offsets), (len(self), 2**24))

    @cached_property
    def identities(self) -> Identities:
        return Identities(self._reading.for_features)

    @cached_property
    def content_words(self) -> csr_array:
        parse = self.analysis.parse
        content = _CONTENT if parse.has_trees else (*_CONTENT, "X")
        return self._bag(
            (parse.lemma[t] for t in mention.positions if parse.pos[t] in content)
            for mention in self.analysis.mentions
        )

    @cached_property
    def name_words(self) -> csr_array:
        return self._bag(name.words for name in self._names)

    @cached_property
    def head_words(self) -> csr_array:
        return self._bag([self.analysis.parse.lemma[t.head]] for t in self._traits)

    @cached_property
    def numerals(self) -> csr_array:
        parse = self.analysis.parse
        return self._bag(
            (parse.lower[t] for t in mention.positions if parse.pos[t] == "NUM")
            for mention in self.analysis.mentions
        )

    @cached_property
    def named_speaker(self) -> Ints:
        """The code of the file's speaker label that each name occurs in."""
        labels = sorted(set(self._labels) - {""})

        def label_with(surname: str) -> str:
            return next((label for label in labels if len(surname) > 2 and surname in label), "")

        return self.code(label_with(name.words[-1]) if name.words else "" for name in self._names)


def _family_or_word(language: Language, word: str) -> str:
    return language.pronouns[word].family if word in language.pronouns else word


def _initials(phrase: list[str]) -> str:
    capitals = [word for word in phrase if word[:1].isupper() and word.lower() != "the"]
    if len(capitals) == 1:
        return capitals[0].replace(".", "") if capitals[0].isupper() else ""
    return "".join(word[0] for word in capitals)


def occurrences(codes: Ints) -> Ints:
    """How many earlier entries have the same code."""
    order = np.argsort(codes, kind="stable")
    counts = np.empty(len(codes), dtype=np.int64)
    counts[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return counts
