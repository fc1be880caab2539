"""Several responses to the same texts as one document of votes for each text.

A mention is kept if at least half of the responses have it, in the span that most of them give.
Each response that has two mentions votes on that pair. The pair's score is the share that joins it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from coref_core.agreement.panel import Panel
from coref_core.agreement.votes import ABSENT, Votes, regions, tally
from coref_core.data.answers import INLINE, LISTS, AnswerSource, is_answer
from coref_core.data.document import (
    PROBABILITY,
    Document,
    Mention,
    Partition,
    reading_order,
    span_id,
)
from coref_core.data.graph import Ints, as_pairs
from coref_core.errors import CorefError
from coref_core.evaluation.alignment import bigrams, partners_of, with_lines_joined
from coref_core.evaluation.answers import on_key_text
from coref_core.formats.text import document_from_text

# A mention is scored against so many before it: in its region, and in each voter's entity.
_IN_REGION, _IN_ENTITY = 60, 5

Responses = Mapping[str, Sequence[Document]]


def voted(responses: Responses, texts: Sequence[Document], warnings: list[str]) -> list[Document]:
    """A document with `votes` and `scores`, and no entities yet, for each text that has a response.

    Without `texts`, they are taken from the responses. Several answers to one text in one response
    are samples, and each has a vote.
    """
    texts = texts or _texts_in(responses, warnings)
    voters: list[dict[str, Document]] = [{} for _ in texts]
    for name, documents in responses.items():
        for place, sample, document in _samples(texts, documents, name, warnings):
            if document.origin and document.origin.format == "text":
                warnings.append(f"{name} is plain text, and has no vote.")
                continue
            try:
                laid = on_key_text(texts[place], document) if is_answer(document) else document
            except CorefError as error:
                warnings.append(f"{name} has no vote in {error}")
                continue
            if laid is not document:
                warnings += (f"{name}: {warning}" for warning in laid.warnings)
            voters[place][f"{name} ({sample})" if sample > 1 else name] = laid
    if all(len(found) < 2 for found in voters):
        raise CorefError(" ".join(["No text is in two of the responses.", *warnings[-2:]]))
    warnings += (
        f"{text.id}: only {next(iter(found))} has it." if found else f"{text.id}: in no response."
        for text, found in zip(texts, voters, strict=True)
        if len(found) < 2
    )
    return [_with_votes(text, found) for text, found in zip(texts, voters, strict=True) if found]


def _samples(
    texts: Sequence[Document], response: Sequence[Document], name: str, warnings: list[str]
) -> Iterator[tuple[int, int, Document]]:
    """Each document of a response, with its text's place and its number among that text's."""
    rest, sample = list(with_lines_joined(texts, response)), 1
    while rest and (partners := partners_of(texts, rest)):
        yield from ((place, sample, rest[at]) for place, at in partners.items())
        taken = set(partners.values())
        rest, sample = [d for at, d in enumerate(rest) if at not in taken], sample + 1
        if not all(map(is_answer, rest)):
            break
    warnings += (f"{name}: {document.id} fits none of the texts." for document in rest)


def _texts_in(responses: Responses, warnings: list[str]) -> list[Document]:
    """The texts of the responses that are no answers, else what the answers have in common."""
    texts: list[Document] = []
    for documents in responses.values():
        known = set(partners_of(texts, documents).values())
        texts += (d for at, d in enumerate(documents) if at not in known and not is_answer(d))
    if texts:
        return texts
    copies: list[list[Document]] = []
    for name, documents in responses.items():
        rest = [copy for document in documents if (copy := _copied_text(document))]
        firsts = [found[0] for found in copies]
        placed = {id(d): place for place, _, d in _samples(firsts, rest, name, [])}
        by_name: dict[str, list[Document]] = {}
        for document in rest:
            if id(document) in placed:
                copies[placed[id(document)]].append(document)
            else:
                by_name.setdefault(document.id, []).append(document)
        copies += by_name.values()
    if not copies:
        raise CorefError("Lists of strings do not hold their text. Give it with --text.")
    warnings.append("The text is taken from the answers. To be sure of its words, give --text.")
    return list(map(_likeliest_text, copies))


def _copied_text(answer: Document) -> Document | None:
    source = answer.source
    if not isinstance(source, AnswerSource) or source.format != LISTS:
        return answer if answer.tokens else None
    quoted = replace(
        document_from_text(source.text, answer.name, language=answer.language),
        source=AnswerSource(INLINE),
    )
    return quoted if quoted.tokens else None


def _likeliest_text(copies: list[Document]) -> Document:
    """The copy that is most like the others, less the remarks before and after it."""
    sets = list(map(bigrams, copies))
    likeness = [sum(len(a & b) / max(1, len(a | b)) for b in sets) for a in sets]
    best = copies[max(range(len(copies)), key=lambda at: (likeness[at], len(sets[at])))]
    if not (best.source and best.source.has_text and best.mentions):
        return replace(best.with_mentions((), None), source=None, warnings=())
    start = best.tokens[best.mentions[0].start].start
    end = max(best.tokens[mention.end - 1].end for mention in best.mentions)
    others = ["".join(copy.text.split()) for copy in copies if copy is not best]

    def is_text(line: re.Match[str]) -> bool:
        if line.end() > start and line.start() < end:
            return True
        letters = "".join(line[0].split())
        return not letters.endswith(":") and 2 * sum(letters in o for o in others) >= len(others)

    lines = list(filter(is_text, re.finditer(r"\S.*", best.text)))
    return document_from_text(
        best.text[lines[0].start() : lines[-1].end()], best.name, language=best.language
    )


def _with_votes(text: Document, voters: dict[str, Document]) -> Document:
    panel = Panel(voters, {})
    votes = Votes.of(panel)
    chosen = {
        Mention(span_id(vote.spans), vote.spans, head=vote.head): item
        for item, vote in enumerate(votes.favourites)
        if vote
    }
    mentions = tuple(sorted(chosen, key=reading_order))
    entities = votes.entities[[chosen[mention] for mention in mentions]]
    pairs = _near_pairs(entities)
    for_, against = tally(entities, pairs)
    scores = tuple(
        (mentions[i].id, mentions[j].id, round(yes / (yes + no), 4))
        for (i, j), yes, no in zip(pairs.tolist(), for_.tolist(), against.tolist(), strict=True)
        if yes + no
    )
    partitions = []
    for column in entities.T:
        marked = np.flatnonzero(column != ABSENT)
        partitions.append(Partition.from_labels((mentions[m] for m in marked), column[marked]))
    own = (ids for d in voters.values() if d.partition for ids in d.partition.entities)
    return replace(
        panel.text.with_mentions(mentions, None, must_link=(), cannot_link=()),
        name=text.name,
        part=text.part,
        scores=scores,
        score_kind=PROBABILITY,
        # Candidates that stay alone are dropped, which suits responses that mark no singletons.
        candidates=() if any(len(ids) == 1 for ids in own) else mentions,
        votes=tuple(zip(voters, partitions, strict=True)),
        warnings=(),
        source=None if isinstance(panel.text.source, AnswerSource) else panel.text.source,
    )


def _near_pairs(entities: Ints) -> Ints:
    """The pairs to score. A long entity has too many for all to be."""
    groupings = [
        (regions(entities, as_pairs()), _IN_REGION),
        *((e, _IN_ENTITY) for e in entities.T),
    ]
    found = [as_pairs()]
    for labels, reach in groupings:
        order = np.argsort(labels, kind="stable")
        for step in range(1, min(reach + 1, len(order))):
            first, second = order[:-step], order[step:]
            is_pair = (labels[first] == labels[second]) & (labels[first] != ABSENT)
            found.append(np.column_stack([first[is_pair], second[is_pair]]))
    return np.unique(np.vstack(found), axis=0)
