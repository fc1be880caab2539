"""How models of format versions 1 and 2, the shipped ones among them, read names and quotations.

Their weights were fitted to exactly this, faults included, so it must not change. Nothing else may
use it: `language.names` and `language.speech` are the definitions.
"""

from dataclasses import replace

import numpy as np

from coref_core.data.document import Mention, Span
from coref_core.data.graph import Ints
from coref_core.data.kinds import Kind
from coref_core.lang.en import words
from coref_core.lang.en.words import SPEECH_VERBS
from coref_core.lang.grammar import Gender, Number
from coref_core.language.analysis import Analysis
from coref_core.language.offices import offices
from coref_core.language.parse import Parse, per_parse
from coref_core.language.traits import SemanticClass, Traits, class_of_noun
from coref_core.scorers.reading import NameParts, QuotedSpeech, Reading
from coref_core.support.lazy import cached_property

_OPENERS, _CLOSERS = ("“", "``", "«"), ("”", "''", "»")
_MARKS = frozenset((*_OPENERS, *_CLOSERS, '"', "'", "‘", "’"))
_PAUSES = frozenset(",.;:!?-—…")
_CONVERSATION_GAP = 40  # Tokens of narration after which turns no longer alternate.


class Version2Reading(Reading):
    """A name is a run of capitals around a proper noun, and a speaker is found by the parse."""

    @cached_property
    def for_features(self) -> Analysis:
        analysis = self.analysis
        older = Analysis(analysis.parse, analysis.mentions, analysis.unsure)
        vars(older)["traits"] = [
            _older_traits(analysis.parse, traits, name)
            for traits, name in zip(analysis.traits, self.names, strict=True)
        ]
        return older

    @cached_property
    def names(self) -> list[NameParts]:
        mentions = zip(self.analysis.mentions, self.analysis.traits, strict=True)
        return [_name_parts(self.analysis.parse, mention, traits) for mention, traits in mentions]

    def speech(self) -> QuotedSpeech:
        heads, by_head = [traits.head for traits in self.traits], self.analysis.by_head
        turn, speaker, addressee, stated = _speech_by_token(self.analysis.parse)[heads].T
        speaker, addressee = (
            np.array([by_head.get(token, -1) for token in tokens.tolist()], dtype=np.int64)
            for tokens in (speaker, addressee)
        )
        return QuotedSpeech(turn, speaker, addressee, stated > 0)


@per_parse
def without_offices(parse: Parse) -> Parse:
    """A parse in which an office before a name changes no candidate span and no head."""
    return replace(parse, knows_offices=False) if offices(parse) else parse


def _name_parts(parse: Parse, mention: Mention, traits: Traits) -> NameParts:
    def in_name(token: int) -> bool:
        return parse.word[token][:1].isupper() and parse.pos[token] not in ("DET", "PRON", "ADP")

    start, end = traits.head, traits.head + 1
    if traits.pronoun or parse.pos[start] != "PROPN" or parse.word[start][:1].islower():
        return NameParts()
    while start > mention.start and in_name(start - 1):
        start -= 1
    while end < mention.end and in_name(end):
        end += 1
    run = [word.rstrip(".") for word in parse.lower[start:end]]
    if titled := [place for place, word in enumerate(run[:-1]) if word in words.TITLES]:
        return NameParts(run[titled[0]], tuple(run[titled[-1] + 1 :]))
    return NameParts("", tuple(run))


def _older_traits(parse: Parse, traits: Traits, name: NameParts) -> Traits:
    if traits.pronoun:
        return traits
    gender = Gender.UNKNOWN
    if parse.language.has_parser and traits.number != Number.PLURAL:
        if name.title in words.MASCULINE_TITLES:
            gender = Gender.MASCULINE
        elif name.title in words.FEMININE_TITLES:
            gender = Gender.FEMININE
        elif not name.title and len(name.words) < 2:
            gender = parse.language.gender_of_noun(parse.lower[traits.head])
    return replace(
        traits,
        kind=Kind.NAME if name.words else Kind.NOMINAL,
        gender=gender,
        semantic_class=SemanticClass.PERSON if name.title else class_of_noun(parse, traits.head),
    )


def _speech_by_token(parse: Parse) -> Ints:
    """Shape (tokens, 4): the turn, its speaker's and its addressee's token, and 1 if stated."""
    quotations = _quotations(parse)
    quoted = [False] * len(parse)
    for start, end in quotations:
        quoted[start:end] = [True] * (end - start)

    turns: list[list[Span]] = []
    named: list[int] = []
    for start, end in quotations:
        speaker = _stated_speaker(parse, (start, end), quoted)
        last_end = turns[-1][-1][1] if turns else 0
        sentences_between = parse.sentence[start] - parse.sentence[last_end - 1]
        # "Come," she said. "It is late."
        resumes = last_end < start and (
            sentences_between == 0 or (sentences_between == 1 and speaker < 0)
        )
        if turns and resumes and not _paragraph_between(parse, last_end - 1, start):
            turns[-1].append((start, end))
            named[-1] = named[-1] if named[-1] >= 0 else speaker
        else:
            turns.append([(start, end)])
            named.append(speaker)

    def adjacent(turn: int) -> bool:
        return (
            0 < turn < len(turns) and turns[turn][0][0] - turns[turn - 1][-1][1] < _CONVERSATION_GAP
        )

    speakers = list(named)
    for turn, spans in enumerate(turns):
        if speakers[turn] < 0 and spans[0][0] and not quoted[spans[0][0] - 1]:
            speakers[turn] = _subject_before(parse, spans[0][0], quoted)
        if speakers[turn] < 0 and adjacent(turn) and adjacent(turn - 1):
            speakers[turn] = speakers[turn - 2]

    found = np.full((len(parse), 4), -1)
    for turn, spans in enumerate(turns):
        other = turn - 1 if adjacent(turn) else turn + 1 if adjacent(turn + 1) else None
        addressee = -1 if other is None else speakers[other]
        for start, end in spans:
            found[start:end] = turn, speakers[turn], addressee, named[turn] >= 0
    return found


def _paragraph_between(parse: Parse, first: int, second: int) -> bool:
    text, tokens = parse.document.prose
    return any(
        text.count("\n", tokens[at].end, tokens[at + 1].start) > 1 for at in range(first, second)
    )


def _quotations(parse: Parse) -> list[Span]:
    """The outermost stretches between quotation marks, the marks included."""
    tokens = parse.document.words
    spans: list[Span] = []
    start, single = None, False
    for at, word in enumerate(tokens):
        if start is not None and _paragraph_between(parse, at - 1, at):
            spans.append((start, at))
            start = None
        if word not in _MARKS:
            continue
        before = tokens[at - 1] if at else "."
        after = tokens[at + 1] if at + 1 < len(tokens) else ""
        first = parse.opens_sentence(at)
        last = not after or parse.sentence[at + 1] != parse.sentence[at]
        after_pause = before[-1:] in _PAUSES
        is_single = word in "'‘’"
        if is_single:
            # Also an apostrophe, so it needs punctuation beside it to count.
            if start is not None and not single:
                continue
            opens = word == "‘" or (word == "'" and (first or (start is None and after_pause)))
            if not opens and not after_pause:
                continue
        elif word == '"':
            if start is not None and single:
                continue
            opens = not last and (start is None or (first and after[:1].isupper()))
        else:
            opens = word in _OPENERS
        if start is not None and is_single == single:
            spans.append((start, at if opens else at + 1))
            start = None
        if opens and start is None:
            start, single = at, is_single
    return spans if start is None else [*spans, (start, len(tokens))]


def _stated_speaker(parse: Parse, quotation: Span, quoted: list[bool]) -> int:
    start, end = quotation
    after = range(end, min(end + 6, len(parse)))
    before = range(start - 1, max(start - 25, -1), -1)
    for tokens, edge in ((after, end - 1), (before, start)):
        for token in tokens:
            same_sentence = parse.sentence[token] == parse.sentence[edge]
            runs_on = tokens is after and parse.word[end].islower()
            introduces = tokens is before and parse.word[start - 1] in (":", ",")
            if quoted[token] or not (same_sentence or runs_on or introduces):
                break
            is_verb = parse.pos[token] == "VERB"
            if parse.lemma[token] in SPEECH_VERBS or (is_verb and tokens is after):
                speaker = _subject_of(parse, token, quoted, inverted=token == end)
                if speaker >= 0:
                    return speaker
    return -1


def _subject_of(parse: Parse, verb: int, quoted: list[bool], *, inverted: bool) -> int:
    if inverted:  # "No," said the old man: parsers often take him for an object.
        for token in range(verb + 1, min(verb + 7, len(parse))):
            if quoted[token]:
                break
            modifies = parse.dep[token] in ("compound", "poss", "nmod", "amod")
            if parse.pos[token] in ("NOUN", "PROPN", "PRON") and not modifies:
                return token
    for token in (verb, *parse.ancestors(verb)):
        subject = parse.child(token, "nsubj")
        if subject is not None and not quoted[subject]:
            return subject
    return -1


def _subject_before(parse: Parse, start: int, quoted: list[bool]) -> int:
    root = [start - 1, *parse.ancestors(start - 1)][-1]
    subject = _subject_of(parse, root, quoted, inverted=False)
    is_person = subject >= 0 and (
        parse.pos[subject] == "PROPN" or parse.lower[subject] in ("he", "she", "i")
    )
    return subject if is_person else -1
