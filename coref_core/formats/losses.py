"""Fitting a document to a simpler format, and saying what did not fit."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from coref_core.data.display import counted, shortened
from coref_core.data.document import CONFIRMED_NAME, Document, Mention, spans_of
from coref_core.formats.base import NAME, NOTE, TYPE, UNSURE, Mark
from coref_core.formats.standoff.spans import StandoffSource, has_edited_heads
from coref_core.lang.telling import language_of_text
from coref_core.tokenisation.spacing import lay_out

SPEAKERS, HEADS, SCORES = "speakers", "mention heads", "pair scores and constraints"
SPACING, TOKENS, IDS = "the text's spacing", "token and sentence boundaries", "entity ids"
ATTRIBUTIONS = "corrected speakers and addressees"

_LEFT_OUT = ": left out, as the format has no place for it: "
_KNOWN = {
    TYPE: "entity types",
    NAME: "entity names",
    NOTE: "notes",
    UNSURE: "“not sure” flags",
    CONFIRMED_NAME: "confirmed names",
}
_SERIAL_NUMBER = re.compile(r"([A-Za-z]|d[0-9a-f]{6}e)?\d*")


def note_loss(warnings: list[str], document: Document, what: str, lost: Iterable[str]) -> None:
    quoted = [f"“{shortened(text, 80)}”" for text in lost]
    if quoted:
        more = f" and {len(quoted) - 10} more" if len(quoted) > 10 else ""
        warnings.append(f"{document.id}: {what}: {', '.join(quoted[:10])}{more}.")


def note_crossing(warnings: list[str], document: Document, marks: Iterable[Mark]) -> None:
    what = "brackets cannot hold crossing mentions. Left out"
    note_loss(warnings, document, what, (document.text_of(Mention("", m.spans)) for m in marks))


def note_rest(
    warnings: list[str],
    document: Document,
    *,
    own: bool,
    holds: Collection[str],
    attributes: Collection[str] | None = (),
    links: bool = True,
    more: Iterable[str] = (),
) -> None:
    """List all that a document has beside what a format `holds`.

    `attributes` are those that it holds, and None is any; `links` is false if it holds none. `own`
    says that the document is being written over its own file, which keeps the extras.
    """
    source, partition = document.source, document.partition
    lost = [*more, *(source.extras() if source and not own else ())]
    has = {
        SPEAKERS: lambda: not own and any(token.speaker for token in document.tokens),
        ATTRIBUTIONS: lambda: document.attributions,
        HEADS: lambda: _has_own_heads(document),
        SCORES: lambda: document.scores or document.must_link or document.cannot_link,
        SPACING: lambda: not own and _has_own_spacing(document),
        TOKENS: lambda: _has_own_tokens(document, own),
        IDS: lambda: not own and partition and _has_telling_ids(document, partition.names),
    }
    lost += [name for name, test in has.items() if name not in holds and test()]
    lost += ["the subtitles' times"] if document.cues else []
    if document.language and language_of_text(document.text).code != document.language:
        lost.append(f"the language that you gave ({document.language})")
    if not links:
        lost += named("links", (link.kind for link in document.links))
    if attributes is not None:
        names = {name: None for m in document.mentions for name, value in m.attributes if value}
        left = [name for name in names if name not in attributes]
        lost += [_KNOWN[name] for name in left if name in _KNOWN]
        lost += named("mention attributes", [name for name in left if name not in _KNOWN])
    if lost:
        warnings.append(f"{document.id}{_LEFT_OUT}{'; '.join(dict.fromkeys(lost))}.")


def named(what: str, names: Iterable[str]) -> list[str]:
    """A phrase such as "links (cop, appos)" in a list, which is empty if there are no names."""
    listed = shortened(", ".join(dict.fromkeys(names)), 200)
    return [f"{what} ({listed})"] if listed else []


def _has_own_heads(document: Document) -> bool:
    """The resolver finds heads too, which are not the user's to lose until they are in a layer."""
    if has_edited_heads(document):
        return True
    may_have = document.source is not None and document.source.format in ("conllu", "csv")
    return may_have and any(mention.head is not None for mention in document.mentions)


def _has_own_tokens(document: Document, own: bool) -> bool:
    source = document.source
    if isinstance(source, StandoffSource) and source.is_resegmented(document):
        return True
    return not own and source is not None and source.format not in ("brat", "sacr")


def _has_own_spacing(document: Document) -> bool:
    source = document.source
    if source and not source.has_text and source.format != "conllu":
        return False
    speakers = [token.speaker for token in document.tokens]
    return document.text.strip() != lay_out(document.words, speakers)[0]


def _has_telling_ids(document: Document, ids: Iterable[str]) -> bool:
    names = {dict(mention.attributes).get(NAME) for mention in document.mentions}
    return not names - {None} and not all(map(_SERIAL_NUMBER.fullmatch, ids))


def merged(warnings: Iterable[str]) -> list[str]:
    """A corpus loses the same things in each document, which is said once."""
    groups: dict[str, list[str]] = {}
    for warning in warnings:
        document, found, what = warning.rpartition(_LEFT_OUT)
        groups.setdefault(found + what, []).append(document)
    return [
        f"{first} and {counted(len(others), 'other')}{what}" if first and others else first + what
        for what, (first, *others) in groups.items()
    ]


def flatten(
    document: Document,
    warnings: list[str],
    *,
    gaps: bool = False,
    standoff: bool = False,
    zeros: Collection[int] | None = None,
) -> Document:
    """Drop empty nodes and, unless `gaps`, close the gaps in discontinuous mentions. Ids stay.

    In a `standoff` format, a token that covers no text is as good as an empty node. `zeros` are the
    empty nodes that stay, if the format holds any. A longer mention cannot begin or end with one.
    """
    tokens = document.tokens
    void = {at for at, t in enumerate(tokens) if t.empty or (standoff and not t.text.strip())}
    wordless, void = void, void.difference(zeros or ())
    gapped = [mention for mention in document.mentions if len(mention.spans) > 1 and not gaps]
    if not wordless and not gapped:
        return document
    if void:
        which = (
            "no empty nodes" if zeros is None else "empty nodes only as mentions, one in a place"
        )
        warnings.append(f"{document.id}: the format holds {which}. {len(void)} left out.")
    what = "the format holds no discontinuous mentions. Written with their gaps filled"
    note_loss(warnings, document, what, map(document.text_of, gapped))

    def has_wordless_edge(mention: Mention) -> bool:
        edges = (at for start, end in mention.spans for at in (start, end - 1))
        return mention.end - mention.start > 1 and not wordless.isdisjoint(edges)

    def positions(mention: Mention) -> Iterator[int]:
        for start, end in mention.spans:
            words = [at for at in range(start, end) if at not in wordless]
            if has_wordless_edge(mention):
                start, end = (words[0], words[-1] + 1) if words else (0, 0)
            yield from (at for at in range(start, end) if at not in void)

    if zeros:
        what = "mentions written without the zeros at their edges"
        cut = filter(has_wordless_edge, document.mentions)
        note_loss(warnings, document, what, map(document.text_of, cut))
    shifted = [0, *accumulate(int(at not in void) for at in range(len(tokens)))]
    kept, lost = {}, []
    # A mention that fits as it is comes before one that only fits once it is changed.
    for mention in sorted(
        document.mentions, key=lambda m: (len(m.spans) > 1, has_wordless_edge(m))
    ):
        spans = spans_of(shifted[at] for at in positions(mention))
        if spans and not gaps:
            spans = ((spans[0][0], spans[-1][1]),)
        if not spans or spans in kept:
            lost.append(mention)
            continue
        head = mention.head
        head = shifted[head] if head is not None and shifted[head + 1] > shifted[head] else None
        kept[spans] = replace(mention, spans=spans, head=head)
    what = "mentions left out, as they have no words of their own"
    note_loss(warnings, document, what, map(document.text_of, lost))

    fitted = {mention.id: mention for mention in kept.values()}
    partition = document.partition
    if partition:
        entities = (tuple(id for id in entity if id in fitted) for entity in partition.entities)
        partition = replace(partition, entities=tuple(entities))
    starts = {shifted[start] for start in document.sentence_starts} - {shifted[-1]}
    attributions = (replace(told, start=shifted[told.start]) for told in document.attributions)
    flat = replace(
        document,
        tokens=tuple(token for at, token in enumerate(tokens) if at not in void),
        sentence_starts=tuple(sorted(starts)),
        attributions=tuple(told for told in attributions if told.start < shifted[-1]),
    ).with_mentions((fitted[m.id] for m in document.mentions if m.id in fitted), partition)
    if missing := len(document.attributions) - len(flat.attributions):
        warnings.append(f"{document.id}: {ATTRIBUTIONS} left out with their zeros: {missing}.")
    return flat
