"""The JSON of AllenNLP, CoreNLP, PreCo and RuCoCo."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

from coref_core.data.document import SPLIT_ANTECEDENT, Document, Span
from coref_core.formats.base import Mark
from coref_core.formats.records.foreign import Place, from_words, json_format
from coref_core.formats.records.json_doubts import cut_words
from coref_core.formats.records.json_records import (
    Record,
    RecordError,
    check_characters,
    is_list_of,
    is_nested_text,
    list_at,
    quoted,
    span_at,
)
from coref_core.formats.standoff.relations import Tie, links_of
from coref_core.formats.standoff.spans import Stretch, assemble


def members(record: Record, key: str) -> Iterator[tuple[str, Any]]:
    """Each mention in a list of entities, with its entity's number."""
    if not is_list_of(entities := list_at(record, key), list):
        raise RecordError(f"“{key}” must be a list of entities, each a list of mentions.")
    return ((str(entity), value) for entity, values in enumerate(entities) for value in values)


class _Sentences:
    """Sentences of words, in which mentions are counted."""

    def __init__(self, sentences: list[list[str]]) -> None:
        self.words = list(chain.from_iterable(sentences))
        self.starts = [0, *accumulate(map(len, sentences))]

    def span(self, numbers: Any, *, first: int) -> Span | None:
        """The span of a sentence, a start and an excluded end, which all count from `first`."""
        if not is_list_of(numbers, int) or len(numbers) != 3:
            return None
        sentence, start, end = (number - first for number in numbers)
        if not 0 <= sentence < len(self.starts) - 1:
            return None
        offset, limit = self.starts[sentence : sentence + 2]
        return (offset + start, offset + end) if 0 <= start < end <= limit - offset else None


def _allennlp(place: Place, record: Record) -> Document:
    if not is_list_of(words := record["document"], str):
        raise RecordError("“document” must be a list of words.")
    included = place.file.reading.ends != "excluded"
    marks = [
        Mark(entity, (span_at(value, "clusters", len(words), included=included, has_option=True),))
        for entity, value in members(record, "clusters")
    ]
    return from_words(place, place.name(), words, marks)


def _preco(place: Place, record: Record) -> Document:
    if not is_nested_text(record["sentences"]):
        raise RecordError("“sentences” must be a list of sentences, each a list of words.")
    # A sentence of one space parts paragraphs. It has a number, but is no word.
    sentences = _Sentences(
        [words if "".join(words).strip() else [] for words in record["sentences"]]
    )
    marks = []
    for entity, value in members(record, "mention_clusters"):
        if not (span := sentences.span(value, first=0)):
            raise RecordError(
                f"{quoted(value)} in “mention_clusters” is not a span. Expected [sentence, first "
                "word, the word after the last], counted from 0."
            )
        marks.append(Mark(entity, (span,)))
    name = place.name(record.get("id"))
    return from_words(place, name, sentences.words, marks, starts=sentences.starts)


def _corenlp(place: Place, record: Record) -> Document:
    sentences = _Sentences(list(map(_corenlp_words, list_at(record, "sentences"))))
    chains = record["corefs"]
    if not isinstance(chains, dict) or not all(
        is_list_of(chain, dict) for chain in chains.values()
    ):
        raise RecordError("“corefs” must give a list of mentions for each entity.")
    check_characters(*chains)
    marks = []
    for entity, mentions in chains.items():
        for mention in mentions:
            numbers = [mention.get(key) for key in ("sentNum", "startIndex", "endIndex")]
            if not (span := sentences.span(numbers, first=1)):
                raise RecordError(
                    f"the sentNum, startIndex and endIndex {quoted(numbers)} are not a span. "
                    "They count from 1, and the end is excluded."
                )
            index = mention.get("headIndex")
            head = span[0] + index - numbers[1] if type(index) is int else -1
            marks.append(Mark(entity, (span,), head if head in range(*span) else None))
    name = place.name(record.get("docId"))
    return from_words(place, name, sentences.words, marks, starts=sentences.starts)


def _corenlp_words(sentence: Any) -> list[str]:
    tokens: Any = sentence.get("tokens") if isinstance(sentence, dict) else None
    if is_list_of(tokens, dict):
        words = [token.get("originalText") or token.get("word") for token in tokens]
        if is_list_of(words, str):
            return words
    raise RecordError("each of “sentences” must have “tokens”, each with a “word”.")


def _rucoco(place: Place, record: Record) -> Document:
    if not isinstance(text := record["text"], str):
        raise RecordError("“text” must be a string.")
    check_characters(text)
    stretches, firsts = [], dict[str, Span]()
    for entity, value in members(record, "entities"):
        span = span_at(value, "entities", len(text), included=False, unit="character")
        stretches.append(Stretch(str(span), entity, (span,)))
        firsts[entity] = min(span, firsts.get(entity, span))
    ties = []
    for whole, part in members(record, "includes"):
        if type(part) is not int or not {whole, str(part)} <= firsts.keys():
            raise RecordError(
                f"“includes” gives entity {whole} a part {quoted(part)}, "
                "but one of the two is not in “entities”."
            )
        ties.append(Tie(SPLIT_ANTECEDENT, str(firsts[whole]), str(firsts[str(part)])))
    document, spans = assemble(place.file, place.name(), text, stretches, position=place.position)
    warnings = (*(f"{document.id}: {doubt}" for doubt in cut_words([document])), *document.warnings)
    return replace(document, links=links_of(ties, spans), warnings=warnings)


_OURS = ("sentences", "tokens", "text", "cased_words")
FORMATS = (
    json_format(
        "allennlp", "AllenNLP JSON", _allennlp, keys=("document", "clusters"), unless=_OURS
    ),
    json_format(
        "corenlp",
        "CoreNLP JSON",
        _corenlp,
        keys=("corefs", "sentences"),
        optional=("docId",),
        unless=("clusters",),
    ),
    json_format(
        "preco",
        "PreCo JSON",
        _preco,
        keys=("mention_clusters", "sentences"),
        optional=("id",),
        unless=("clusters", "predicted_clusters"),
    ),
    json_format(
        "rucoco",
        "RuCoCo JSON",
        _rucoco,
        keys=("includes", "entities", "text"),
        unless=("clusters",),
    ),
)
