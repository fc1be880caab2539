"""The pair scores in a JSON record: in our own keys, or as the c2f family of models has them."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from coref_core.data.document import (
    PROBABILITY,
    RANKING,
    SCORE_KINDS,
    Mention,
    Partition,
    Span,
    is_score,
    span_id,
)
from coref_core.formats.records.json_records import (
    Record,
    RecordError,
    is_list_of,
    list_at,
    quoted,
    two_indexes,
)

CANDIDATES = "candidate_mentions"
DUMP_KEYS = ("top_spans", "top_antecedents", "top_antecedent_scores")

_MASKED = -1e6  # Some models mask a pair with a huge number, and not with minus infinity.

Scores = tuple[tuple[str, str, float], ...]
SpanReader = Callable[[Any, str], Span]


class PairScores(NamedTuple):
    """A record's scores and their kind. `candidates` are in the file's order."""

    scores: Scores | None = None
    kind: str = PROBABILITY
    candidates: tuple[Mention, ...] = ()
    is_dump: bool = False


def scores_of(
    record: Record, ids: tuple[str, ...], span: SpanReader, doubts: list[str]
) -> PairScores:
    """A record's pair scores: our keys, else a c2f dump. `ids` are those of its `mentions`."""
    kind = PROBABILITY if record.get("score_kind") is None else record["score_kind"]
    if kind not in SCORE_KINDS:
        raise RecordError(f"“score_kind” is {quoted(kind)}. Choose from {', '.join(SCORE_KINDS)}.")
    if record.get("scores") is not None:
        candidates = _spans(record, CANDIDATES, span)
        if not candidates:
            return PairScores(_listed(record, kind, ids, "mentions"), kind)
        ids = tuple(mention.id for mention in candidates)
        return PairScores(_listed(record, kind, ids, CANDIDATES), kind, candidates)
    missing = [key for key in DUMP_KEYS if record.get(key) is None]
    if not missing:
        return _dump(record, span, doubts)
    # These models' own scripts write top_spans alone, which promises no scores.
    if not {*missing} >= {*DUMP_KEYS[1:]}:
        doubts.append(f"its antecedent scores are not read, as it has no “{missing[0]}”.")
    return PairScores()


def votes_of(record: Record, span: SpanReader) -> tuple[tuple[str, Partition], ...]:
    """Each voter's entities, which `votes` gives by name in the form of `clusters`."""
    votes = record.get("votes")
    if not isinstance(votes, dict) or not all(is_list_of(v, list) for v in votes.values()):
        return ()
    return tuple(
        (name, Partition(tuple(tuple(span_id([span(v, "votes")]) for v in e) for e in entities)))
        for name, entities in votes.items()
    )


def pair_at(value: Any, key: str, ids: tuple[str, ...], among: str) -> tuple[str, str]:
    if not two_indexes(value, len(ids)) or ids[value[0]] == ids[value[1]]:
        raise RecordError(
            f"{quoted(value)} in “{key}” must be two different places in “{among}”, "
            f"which lists {len(ids)}."
        )
    return ids[value[0]], ids[value[1]]


def _spans(record: Record, key: str, span: SpanReader) -> tuple[Mention, ...]:
    spans = (span(value, key) for value in list_at(record, key))
    return tuple(Mention(span_id([span]), (span,)) for span in spans)


def _listed(record: Record, kind: str, ids: tuple[str, ...], among: str) -> Scores:
    scores: dict[frozenset[str], tuple[str, str, float]] = {}
    for value in list_at(record, "scores"):
        shaped = isinstance(value, list) and len(value) == 3 and type(value[2]) in (int, float)
        if shaped and kind != PROBABILITY and value[2] <= _MASKED:
            continue
        if not shaped or not is_score(value[2], kind):
            wanted = "number], with a number of at most a million."
            if kind == PROBABILITY:
                wanted = "probability], with a probability from 0 to 1."
                if shaped:
                    wanted += ' For logits, add "score_kind": "logit" or "ranking".'
            raise RecordError(f"{quoted(value)} in “scores” must be [mention, mention, {wanted}")
        pair = pair_at(value[:2], "scores", ids, among)
        if scores.setdefault(frozenset(pair), (*pair, float(value[2])))[2] != value[2]:
            raise RecordError(f"“scores” gives the pair {value[:2]} two different scores.")
    return tuple(scores.values())


def _dump(record: Record, span: SpanReader, doubts: list[str]) -> PairScores:
    """The scores of a c2f dump. Spans over the same words become one, with their best scores."""
    candidates = _spans(record, "top_spans", span)
    rows = [list_at(record, key) for key in DUMP_KEYS[1:]]
    for key, row in zip(DUMP_KEYS[1:], rows, strict=True):
        if len(row) != len(candidates) or not is_list_of(row, list):
            raise RecordError(f"“{key}” must have a list for each of {len(candidates)} top_spans.")
    scores: dict[frozenset[str], tuple[str, str, float]] = {}
    for place, (antecedents, values) in enumerate(zip(*rows, strict=True)):
        for antecedent, value in _row(place, antecedents, values):
            pair = candidates[antecedent].id, candidates[place].id
            known = scores.get(key_of_pair := frozenset(pair))
            if pair[0] != pair[1] and (known is None or value > known[2]):
                scores[key_of_pair] = *pair, value
    if len({*candidates}) < len(candidates):
        doubts.append("some of “top_spans” cover the same words, and count as one.")
    return PairScores(tuple(scores.values()), RANKING, candidates, is_dump=True)


def _row(place: int, antecedents: list[Any], values: list[Any]) -> Iterator[tuple[int, float]]:
    """One span's antecedents, each with its score less that of having none."""
    where = f"row {place} of “top_antecedent_scores”"
    if not is_list_of(antecedents, int):
        raise RecordError(f"row {place} of “top_antecedents” must list places in “top_spans”.")
    if len(values) - len(antecedents) not in (0, 1):
        raise RecordError(
            f"{where} has {len(values)} numbers. It needs one for having no antecedent, "
            f"then one for each of its {len(antecedents)} antecedents."
        )
    none, *values = values if len(values) > len(antecedents) else [0, *values]
    if type(none) not in (int, float) or not is_score(none, RANKING):
        raise RecordError(f"{where} starts with {quoted(none)}, which is no score.")
    for antecedent, value in zip(antecedents, values, strict=True):
        value = -math.inf if value is None else value  # Strict JSON has no infinity.
        if type(value) in (int, float) and value <= _MASKED:
            continue
        if type(value) not in (int, float) or not is_score(value, RANKING):
            raise RecordError(f"{quoted(value)} in {where} is no score.")
        if 0 <= antecedent < place:
            yield antecedent, float(value - none)
        elif value > none:  # Anything else there is padding, which could never be chosen.
            raise RecordError(
                f"row {place} of “top_antecedents” has {antecedent}, which is not the place of "
                "an earlier span in “top_spans”."
            )
