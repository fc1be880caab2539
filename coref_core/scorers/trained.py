"""Mentions and pair scores from a trained model."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from coref_core.data.document import Document, Mention
from coref_core.errors import CorefError
from coref_core.formats import limits
from coref_core.lang import language_names
from coref_core.lang.declaration import Language
from coref_core.lang.telling import language_of
from coref_core.language.analysis import Analysis
from coref_core.language.encoder.encoding import Encoding
from coref_core.language.long_texts import Stored
from coref_core.language.names.bearers import PERSON
from coref_core.language.parse import Parse
from coref_core.language.speech.conversation import STATED
from coref_core.language.text import Text
from coref_core.scorers.detector import Detection
from coref_core.scorers.mention_table import GIVEN, MentionTable
from coref_core.scorers.model import MULTILINGUAL, Model
from coref_core.scorers.multilingual.network import Network
from coref_core.scorers.neural.spans import candidates_of
from coref_core.scorers.protocol import NO_MENTIONS, Scored
from coref_core.scorers.version_2 import without_offices

_BYTES_A_MENTION, _BYTES_A_TABLE_ROW = 300, 1200  # Measured.
_NO_SYNTAX = (
    "this model was trained on a corpus's own syntax, and the document has none. "
    "Give it as CoNLL-U, with dependency trees."
)
# The manual's example of a settings file of version 1 has this entry, which no shipped model knows.
_ONCE_DOCUMENTED = ("J_TYPE = name and ALIAS = yes", 0.0)


def check_weights(model: Model, weights: Iterable[tuple[str, float]]) -> list[str]:
    """Refuse a weight for a learned rule that the model does not have. Returns warnings."""
    warnings, known = [], model.classifier.rule_texts
    for text, weight in weights:
        if text in known:
            continue
        if (text, weight) != _ONCE_DOCUMENTED:
            remedy = "Inspect's Rules tab lists those that it has" if known else "It has none"
            raise CorefError(f"learned_weights: the model has no learned rule “{text}”. {remedy}.")
        warnings.append(f"the model has no learned rule “{text}” to switch off.")
    return warnings


def language_obstacle(model: Model, document: Document) -> str:
    """Why a model cannot read a document, or nothing."""
    if model.own_syntax and not any(token.syntax for token in document.tokens):
        return _NO_SYNTAX
    if model.own_syntax or model.network or (language := language_of(document)).has_parser:
        return ""
    return (
        f"the text is {language.name}, and this model knows only English. Use the model "
        f"{MULTILINGUAL}, or set the language to English if it is."
    )


def _untested(network: Network, language: Language) -> str:
    *others, last = sorted(language_names().get(code, code) for code in network.conventions if code)
    known = f"{', '.join(others)} and {last}" if others else last
    return (
        f"the suggestions are untested: the text is {language.name}, and the model was trained "
        f"for {known}."
    )


def _people(analysis: Analysis) -> tuple[int, ...]:
    """The places of people's names, and of the nouns that a tag or a label gives as speakers."""
    if not analysis.parse.language.rules:
        return ()
    named = (place for b in analysis.bearers if b.kind == PERSON for place in b.places[:1])
    speaking = (
        speaker.place
        for utterance in analysis.utterances
        if (speaker := utterance.speaker) and speaker.probability >= STATED
    )
    apposed = (p for p in range(len(analysis.mentions)) if _has_a_name_apposed(analysis, p))
    places = {*named, *speaking, *apposed} - analysis.unsure
    return tuple(sorted(place for place in places if not analysis.traits[place].pronoun))


def _has_a_name_apposed(analysis: Analysis, place: int) -> bool:
    """As "the mediator, Paul Hale" has, where the name is no mention of its own."""
    parse, traits = analysis.parse, analysis.traits[place]
    name = parse.child(traits.head, "appos")
    if name is None or name in analysis.by_head or name >= analysis.mentions[place].end:
        return False
    return parse.name_type[name] == "PERSON"


@dataclass(frozen=True)
class ModelScorer:
    """Scores the mentions that the model `detects`, or else those `given`, or the document's own.

    `learned_weights` replace those of a model's learned rules, by their text. Mentions that
    `previous` has too, with the same words, keep the scores that they have there. `name` is what
    the model was loaded as. With `keeps_people`, a person who is named once stays a mention even
    under a model that drops singletons.
    """

    model: Model
    detects: bool
    learned_weights: tuple[tuple[str, float], ...] = ()
    previous: Scored | None = None
    given: tuple[Mention, ...] | None = None
    name: str | None = None
    keeps_people: bool = False

    def score(self, text: Text) -> Scored:
        """The graph over the mentions, by way of the parse, the encoder and the features."""
        model, previous = self.model, self.previous
        if model.network and text.language.code not in model.network.conventions:
            text.warnings.append(_untested(model.network, text.language))
        if self.learned_weights:
            text.warnings += check_weights(model, self.learned_weights)
        table = self.table(text)
        classifier = model.classifier.reweighted(dict(self.learned_weights))
        weights = classifier is not model.classifier and self.learned_weights
        key = self._mentions_key(text), weights, previous is not None
        mentions = self._adds_names(text) if self.detects else table.analysis.mentions
        stored = Stored(
            classifier.graph_as_arrays,
            partial(classifier.graph_from_arrays, len(table)),
            lambda: repr((model.digest, weights, mentions)),
        )
        graph = text.stage(
            "score",
            key,
            lambda: classifier.graph(table, text.job, previous),
            lambda graph: graph.nbytes,
            None if previous else stored,
        )
        drops_singletons = self.detects and not model.keeps_singletons(text.language)
        return Scored(
            mentions=table.analysis.mentions,
            graph=graph,
            key=key,
            weighing=classifier,
            defaults=model.defaults_for(text.language),
            drops_singletons=drops_singletons,
            kept_alone=_people(table.analysis) if drops_singletons and self.keeps_people else (),
            table=table,
            explain=partial(classifier.attribution, table, graph),
            model=self.name,
        )

    def table(self, text: Text) -> MentionTable:
        """The mentions with their features."""
        if obstacle := language_obstacle(self.model, text.document):
            raise CorefError(f"{text.document.id}: {obstacle}")
        detected = self._detection(text)

        def build() -> MentionTable:
            adds_names = self._adds_names(text)
            detection = detected.with_names(self._parse(text)) if adds_names else detected
            limits.SCORED_MENTIONS.check(len(detection.mentions), text.document.id)
            encoding = self._encoding(text)
            analysis = text.analysis(self._parse(text), detection.mentions, detection.unsure)
            reading = self.model.reading(analysis)
            return MentionTable(reading, detection.confidence, self.model.lexicon, encoding)

        key = self._mentions_key(text)
        return text.stage("features", key, build, lambda table: _BYTES_A_TABLE_ROW * len(table))

    def _mentions_key(self, text: Text) -> Hashable:
        return self.model, self._adds_names(text) if self.detects else self._given(text)

    def _adds_names(self, text: Text) -> bool:
        is_asked = self.detects and self.keeps_people and text.language.has_parser
        return is_asked and not self.model.keeps_singletons(text.language)

    def _given(self, text: Text) -> tuple[Mention, ...]:
        return self.given or text.document.mentions

    def _detection(self, text: Text) -> Detection:
        if not self.detects:
            if not (mentions := self._given(text)):
                text.warnings.append(NO_MENTIONS)
            return Detection(mentions, np.full(len(mentions), GIVEN))

        def detect() -> Detection:
            encoding = self._encoding(text)  # First, so that the text is parsed meanwhile.
            parse = self._parse(text)
            found = self.model.detector.detect(parse, text.job, encoding)
            return found if self.model.own_syntax else found.with_labels(parse)

        return text.stage(
            "mentions",
            self.model,
            detect,
            lambda found: _BYTES_A_MENTION * len(found.mentions),
            Stored(Detection.as_arrays, Detection.from_arrays, lambda: self.model.digest),
        )

    def _parse(self, text: Text) -> Parse:
        if not self.model.own_syntax:
            parse = text.usual_parse
            return parse if self.model.knows_offices else without_offices(parse)
        if text.foreign_parse is None:
            raise CorefError(f"{text.document.id}: {_NO_SYNTAX}")
        return text.foreign_parse

    def _encoding(self, text: Text) -> Encoding | None:
        def read_syntax() -> None:
            parse = self._parse(text)
            if self.detects:
                candidates_of(parse)

        if self.model.network:
            return text.multilingual_encoding(self.model.recipe)
        return text.encoding(self.model.recipe, read_syntax) if self.model.needs_encoder else None
