"""JSON lines: one document a line. Ours has token offsets that include the end."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from coref_core.data.document import (
    CONFIRMED_NAME,
    PROBABILITY,
    Document,
    Mention,
    Source,
    reading_order,
    span_id,
)
from coref_core.errors import FormatError
from coref_core.formats import limits, losses
from coref_core.formats.base import Format, Mark, TextFile, with_marks, with_warnings
from coref_core.formats.reading import remedy
from coref_core.formats.records import json_corrections
from coref_core.formats.records.json_dialects import LAYERS, Words, words_of
from coref_core.formats.records.json_doubts import (
    character_ends,
    cut_words,
    token_ends,
    unread_keys,
)
from coref_core.formats.records.json_records import (
    Record,
    RecordError,
    check_characters,
    depth_of,
    list_at,
    quoted,
    records,
    span_at,
    starts_as_json,
    two_indexes,
)
from coref_core.formats.records.json_scores import (
    CANDIDATES,
    DUMP_KEYS,
    PairScores,
    Scores,
    pair_at,
    scores_of,
    votes_of,
)
from coref_core.formats.standoff.spans import Stretch, assemble, coreference_of, sentences_of
from coref_core.tokenisation.spacing import lay_out_cells

_LINKS = ("scores", "must_link", "cannot_link")
_OWN_KEYS = {
    "doc_key",
    "sentences",
    "speakers",
    "mentions",
    *LAYERS,
    *_LINKS,
    *json_corrections.KEYS,
}
_ENDS_INCLUDED = {"ends": "included"}  # Written where the spans would raise a doubt.


@dataclass(frozen=True, kw_only=True)
class _JsonSource(Source):
    """What a record holds beside its document.

    Another dialect's `other_keys` count its way, so they cannot be written beside ours. `dumped`
    are the scores that some of those keys hold. `knows_ends` says that the record shows whether its
    spans include their end.
    """

    other_keys: Record = field(default_factory=dict)
    is_ours: bool = True
    knows_ends: bool = False
    mention_order: tuple[str, ...] = ()
    both_layers: Record = field(default_factory=dict)
    entities: object = None
    candidate_order: tuple[str, ...] = ()
    dumped: Scores | None = None
    segments: object = None  # The words and sentences that the other keys count.

    def extras(self) -> list[str]:
        return losses.named("keys", [*self.other_keys, *self.other_layers])


def _read(file: TextFile) -> list[Document]:
    """The documents, with the ends of their spans included or excluded as the mentions suggest."""
    documents = _read_records(file)
    if not documents or file.reading.ends or file.reading.is_verbatim:
        return documents
    by_characters = [d for d in documents if d.source and d.source.has_text]
    doubt = character_ends(by_characters) if by_characters else token_ends(documents)
    if not doubt or any(getattr(document.source, "knows_ends", False) for document in documents):
        causes = cut_words(by_characters)
    elif doubt.is_sure:
        file.settled["ends"] = doubt.ends
        documents = _read_records(replace(file, reading=replace(file.reading, ends=doubt.ends)))
        usual = "included" if doubt.ends == "excluded" else "excluded"
        causes = [
            f"its spans were read with their ends {doubt.ends}. Otherwise {doubt.sign}. "
            + remedy(f"ends={usual}", opening="If that is wrong")
        ]
    else:
        cause = f"{doubt.sign}, so it is unclear whether the spans include their end."
        raise FormatError(file.name, 1, f"{cause} {remedy('ends=excluded', 'ends=included')}")
    return with_warnings(documents, (f"{file.name}: {cause}" for cause in causes))


def _read_records(file: TextFile) -> list[Document]:
    documents: list[Document] = []
    for line, record in records(file):
        try:
            documents.append(_read_record(file, line, record, len(documents)))
        except RecordError as error:
            raise FormatError(file.name, line, str(error)) from None
        if not documents[-1].mentions and not file.unread:
            file.unread.extend(unread_keys(record))
    return documents


def _read_record(file: TextFile, line: int, record: Any, position: int) -> Document:
    """The document in one record, which is number `position` in its file."""
    if not isinstance(record, dict):
        raise RecordError("expected a JSON object for each document.")
    others = {key: value for key, value in record.items() if key not in _OWN_KEYS}
    file.check(limits.NESTING, depth_of([others, record.get("doc_key")]), line)
    file.check(limits.PAIRS, sum(len(list_at(record, key)) for key in _LINKS), line)
    name = str(record.get("doc_key", f"{file.stem}-{position + 1}" if position else file.stem))
    has_words = {"sentences", "tokens", "cased_words"} & record.keys()
    if isinstance(record.get("text"), str) and (
        not has_words or ("clusters_strings" in record and _quotes_characters(record))
    ):
        return _read_characters(file, record, name, position)

    doubts: list[str] = []
    found = words_of(record, file.reading.ends, doubts)
    if "document_id" in found.keys and "document_id" in record:
        part = record.get("part_id")
        name = f"{record['document_id']}_{part}" if part else str(record["document_id"])
    file.check(limits.TOKENS, len(found.words), line)
    check_characters(name, *found.words, *([] if file.reading.is_verbatim else {*found.speakers}))
    layer, unread = _layer(file, record, found.layers, doubts)
    listed = [found.span(span, "mentions") for span in list_at(record, "mentions")]
    ids = tuple(span_id([span]) for span in listed)
    given = _pair_scores(file, line, record, found, ids, doubts)
    candidates = tuple(mention.id for mention in given.candidates)
    indexed = (ids, "mentions")
    if candidates and not ids:
        indexed = candidates, "top_spans" if given.is_dump else CANDIDATES
    is_ours = not found.keys and file.reading.ends != "excluded"
    is_stated = _ENDS_INCLUDED.items() <= record.items()
    read = {*found.keys, *(_ENDS_INCLUDED if is_stated else ())}
    # Only a span that includes its end can start and end at one token.
    others_spans = (span for key in unread for _, span in _listed(record, key))
    has_one_word = any(two_indexes(s, len(found.words)) and s[0] == s[1] for s in others_spans)
    if given.scores is not None:
        read |= {"score_kind", CANDIDATES, *(DUMP_KEYS if given.is_dump and not is_ours else ())}
    text, tokens = lay_out_cells(found.words, found.speakers)
    document = Document(
        name=name,
        text=text,
        tokens=tokens,
        sentence_starts=tuple(found.starts),
        scores=given.scores,
        score_kind=given.kind,
        candidates=tuple(sorted({*given.candidates}, key=reading_order)),
        must_link=_links(record, "must_link", *indexed),
        cannot_link=_links(record, "cannot_link", *indexed),
        warnings=tuple(f"{file.name}: {doubt}" for doubt in doubts),
    )
    marks = [Mark(entity, (found.span(span, layer),)) for entity, span in _listed(record, layer)]
    document = with_marks(document, marks)
    if listed:
        mentions = {id: Mention(id, (span,)) for id, span in zip(ids, listed, strict=True)}
        mentions |= {mention.id: mention for mention in document.mentions}
        document = replace(document, mentions=tuple(sorted(mentions.values(), key=reading_order)))
    if given.scores is not None and (votes := votes_of(record, found.span)):
        document = replace(document, votes=votes)
        read.add("votes")
    if not record.keys().isdisjoint(json_corrections.KEYS):
        document = json_corrections.with_corrections(document, record, found.span)
    source = _JsonSource(
        "jsonl",
        other_layers=unread,
        other_keys={key: value for key, value in others.items() if key not in read},
        is_ours=is_ours,
        knows_ends=found.is_known or is_stated or has_one_word,
        candidate_order=candidates,
        dumped=given.scores if given.is_dump and is_ours else None,
        mention_order=ids,
        both_layers={key: record[key] for key in (layer, *unread) if unread},
        entities=coreference_of(document) if unread else None,
        segments=sentences_of(document) if others or unread else None,
    )
    return replace(document, source=source)


def _pair_scores(
    file: TextFile, line: int, record: Record, found: Words, ids: tuple[str, ...], doubts: list[str]
) -> PairScores:
    try:
        given = scores_of(record, ids, found.span, doubts)
    except RecordError as error:
        if not file.reading.is_verbatim:
            raise
        doubts.append(f"some keys are passed over, as {error}")
        given = scores_of({"scores": record.get("scores")}, ids, found.span, doubts)
    file.check(limits.PAIRS, len(given.scores or ()), line)
    return given


def _layer(
    file: TextFile, record: Record, keys: tuple[str, ...], doubts: list[str]
) -> tuple[str, tuple[str, ...]]:
    """The key to read, and the other that has entities."""
    layers = [key for key in keys if record.get(key) is not None]
    filled = [key for key in layers if isinstance(record[key], list) and any(record[key])]
    if file.reading.layer:
        if file.reading.layer not in keys:
            raise RecordError(f"there is no layer “{file.reading.layer}”. Try {' or '.join(keys)}.")
        layer = file.reading.layer
    else:
        # Some tools keep an empty key beside their prediction, which is then all that the file has.
        wants_last = file.predicted or not any(list_at(record, keys[0]))
        layer = layers[-1 if wants_last else 0] if layers else keys[0]
    unread = tuple(key for key in filled if key != layer)
    if unread and not file.reading.layer:
        doubts.append(
            f"has two layers. A workspace keeps both; elsewhere “{layer}” is read, "
            f"unless you give --from layer={unread[0]}."
        )
    return layer, unread


def _listed(record: Record, layer: str) -> Iterator[tuple[str, Any]]:
    for entity, spans in enumerate(list_at(record, layer)):
        for span in spans if isinstance(spans, list) else [spans]:
            yield str(entity), span


def _quotes_characters(record: Record) -> bool:
    try:
        (start, end), quote = record["clusters"][0][0], record["clusters_strings"][0][0]
        return bool(record["text"][start:end] == quote)
    except (LookupError, TypeError, ValueError):
        return False


def _read_characters(file: TextFile, record: Record, name: str, position: int) -> Document:
    """The document in a record with a text and character offsets, as fastcoref writes it.

    It gives null for a mention that it could not place in the text.
    """
    text = record["text"]
    doubts: list[str] = []
    if any(record.get(key) for key in ("scores", DUMP_KEYS[-1])):
        doubts.append("its scores are not read: they need “sentences” and offsets in tokens.")
    check_characters(name, text)
    layer, unread = _layer(file, record, LAYERS, doubts)
    listed = list(_listed(record, layer))
    included = file.reading.ends == "included"
    stretches = [
        Stretch(
            quoted(span),
            entity,
            (
                span_at(
                    span, layer, len(text), included=included, unit="character", has_option=True
                ),
            ),
        )
        for entity, span in listed
        if span not in (None, [None, None])
    ]
    if len(stretches) < len(listed):
        doubts.append(f"{name} has mentions without offsets: {len(listed) - len(stretches)}.")
    strings = [string for _, string in _listed(record, "clusters_strings") if string is not None]
    if layer == "clusters" and len(strings) == len(stretches):
        for stretch, string in zip(stretches, strings, strict=True):
            if str(string).split() != text[slice(*stretch.ranges[0])].split():
                raise RecordError(
                    f"“text” does not have {quoted(string)} at the characters {stretch.key}."
                )
    document, _ = assemble(file, name, text, stretches, position=position)
    read = {"doc_key", "text", "clusters_strings", *LAYERS}
    others = {key: value for key, value in record.items() if key not in read}
    source = _JsonSource(
        "jsonl",
        has_text=True,
        other_layers=unread,
        other_keys=others,
        is_ours=False,
        knows_ends=bool(strings),
    )
    warnings = (*(f"{file.name}: {doubt}" for doubt in doubts), *document.warnings)
    return replace(document, source=source, warnings=warnings)


def _links(
    record: Record, key: str, ids: tuple[str, ...], among: str
) -> tuple[tuple[str, str], ...]:
    return tuple(pair_at(value, key, ids, among) for value in list_at(record, key))


def _write(documents: Sequence[Document], warnings: list[str]) -> str:
    is_doubtful = token_ends([losses.flatten(document, []) for document in documents])
    more_keys = _ENDS_INCLUDED if is_doubtful else {}
    return "".join(_line(document, more_keys, warnings) for document in documents)


def _line(document: Document, more_keys: Record, warnings: list[str]) -> str:
    """One document as a line of JSON in our own dialect."""
    source = document.source
    own = isinstance(source, _JsonSource) and source.is_ours
    own = own and getattr(source, "segments", None) in (None, sentences_of(document))
    if not own or not isinstance(source, _JsonSource):
        source = _JsonSource(
            "jsonl",
            mention_order=getattr(source, "mention_order", ()),
            candidate_order=getattr(source, "candidate_order", ()),
        )
    # Beside changed entities, the file's other layer would pass for the result.
    both_layers = source.both_layers if source.entities == coreference_of(document) else {}
    more = losses.named("keys", () if both_layers else source.other_layers)
    losses.note_rest(
        warnings,
        document,
        own=own,
        holds={losses.SPEAKERS, losses.ATTRIBUTIONS, losses.SCORES, losses.TOKENS},
        attributes=[CONFIRMED_NAME],
        links=False,
        more=more,
    )
    document = losses.flatten(document, warnings)
    sentences = [document.tokens[start:end] for start, end in document.sentences]
    record: dict[str, Any] = {
        "doc_key": document.id,
        "sentences": [[token.text for token in sentence] for sentence in sentences],
    }
    if any(token.speaker for token in document.tokens):
        record["speakers"] = [[t.speaker or "-" for t in sentence] for sentence in sentences]

    spans = {mention.id: [mention.start, mention.end - 1] for mention in document.mentions}
    entities = document.partition.entities if document.partition else ()
    record["clusters"] = [[spans[id] for id in entity] for entity in entities if entity]
    record |= _pair_keys(document, source, unclustered=sum(map(len, entities)) < len(spans))
    record |= json_corrections.correction_keys(document)
    line = json.dumps(record | both_layers | source.other_keys | more_keys, ensure_ascii=False)
    # Other readers break lines at these, and a lone surrogate has no UTF-8.
    return re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda c: f"\\u{ord(c[0]):04x}", line) + "\n"


def _pair_keys(document: Document, source: _JsonSource, *, unclustered: bool) -> Record:
    """The scores and constraints, and the lists of spans that they index."""
    record: Record = {}

    def listing(key: str, mentions: Iterable[Mention], order: Iterable[str]) -> dict[str, int]:
        spans = {mention.id: [mention.start, mention.end - 1] for mention in mentions}
        ids = dict.fromkeys(id for id in (*order, *spans) if id in spans)
        record[key] = [spans[id] for id in ids]
        return {id: place for place, id in enumerate(ids)}

    scores = document.scores
    if scores is not None and source.dumped is not None and {*scores} <= {*source.dumped}:
        scores = None  # The dump's own keys are carried over, and say it all.
    links = {"must_link": document.must_link, "cannot_link": document.cannot_link}
    linked = {id for pairs in links.values() for pair in pairs for id in pair}
    candidates = {mention.id for mention in document.candidates}
    place: dict[str, int] = {}
    if candidates and scores is not None:
        place = listing(CANDIDATES, document.candidates, source.candidate_order)
    elif candidates:
        place = {id: at for at, id in enumerate(source.candidate_order)}
    of_scores = place
    if unclustered or linked - candidates or (scores is not None and not candidates):
        # A constraint may name a candidate that the result has dropped.
        named = (mention for mention in document.candidates if mention.id in linked)
        place = listing("mentions", (*document.mentions, *named), source.mention_order)
        of_scores = of_scores or place
    if scores is not None:
        record["scores"] = [[of_scores[a], of_scores[b], score] for a, b, score in scores]
        if document.score_kind != PROBABILITY:
            record["score_kind"] = document.score_kind
        spans = {m.id: [m.start, m.end - 1] for m in (*document.candidates, *document.mentions)}
        for name, partition in document.votes:
            kept = ([spans[id] for id in ids if id in spans] for ids in partition.entities)
            record.setdefault("votes", {})[name] = list(filter(None, kept))
    for key, pairs in links.items():
        if pairs:
            record[key] = [[place[a], place[b]] for a, b in pairs]
    return record


FORMAT = Format(
    name="jsonl",
    label="JSON lines",
    extensions=(".jsonl", ".jsonlines", ".json", ".ndjson"),
    recognises=starts_as_json,
    read=_read,
    write=_write,
    keeps_encoding=False,
)
