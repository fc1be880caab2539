"""What has become of a standoff file's mentions and links in an edited document."""

from dataclasses import replace

from coref_core.data.document import Document, Mention, Span, span_id
from coref_core.formats import losses
from coref_core.formats.standoff.relations import Ends, Tie, labels_of
from coref_core.formats.standoff.spans import StandoffSource, ranges_of


class Succession:
    """Pairs a file's annotations with a document's. It goes by characters, as tokens may differ.

    `heirs` has the mention that each of the file's keys is now, and `moved` the keys whose mention
    lies on other characters. A new file has no `source`.
    """

    def __init__(self, document: Document, source: StandoffSource | None) -> None:
        self.document = document
        self.heirs: dict[str, Mention] = {}
        self.moved: set[str] = set()
        self._labels = labels_of(document)
        self._written: set[Ends] = set()
        self._ids = {key: span_id(spans) for key, spans in source.spans.items()} if source else {}
        self._labels_read: dict[Ends, str] = {}
        if source and source.read:
            self._labels_read = labels_of(source.read)
            self._find_heirs(source.read)

    def _find_heirs(self, read: Document) -> None:
        now = {(*ranges_of(self.document, m),): m for m in self.document.mentions}
        before = {key: (*ranges_of(read, read.mention(id)),) for key, id in self._ids.items()}
        places = set(before.values())
        resized = {mention.id: mention for ranges, mention in now.items() if ranges not in places}
        for key, ranges in before.items():
            if ranges in now:
                self.heirs[key] = now[ranges]
            elif self._ids[key] in resized:
                self.heirs[key] = resized[self._ids[key]]
                self.moved.add(key)

    def together(self, first: str, second: str) -> bool:
        """Whether two mentions, by id, are in one entity."""
        entity_of = self.document.entity_of
        return entity_of.get(first, first) == entity_of.get(second, second)

    def keeps(self, tie: Tie) -> bool:
        """Whether the document still has a link of the file, which is then no longer missing."""
        if tie.source not in self.heirs or tie.target not in self.heirs:
            return False
        as_read = self._labels_read.get((tie.kind, self._ids[tie.source], self._ids[tie.target]))
        if as_read is None:  # It leads from a mention to itself, and was never the user's to edit.
            return True
        ends = tie.kind, self.heirs[tie.source].id, self.heirs[tie.target].id
        if self._labels.get(ends) == as_read:
            self._written.add(ends)
        return self._labels.get(ends) == as_read

    def missing(self) -> list[Tie]:
        """The document's links that `keeps` has not found in the file, between mentions' ids."""
        labels = self._labels.items()
        return [Tie(*ends, label) for ends, label in labels if ends not in self._written]


def on_characters(
    document: Document, source: StandoffSource | None, warnings: list[str], *, gaps: bool = False
) -> Document:
    """The document as ranges of characters can hold it. A zero is a range of no length."""
    alone = {m.start for m in document.mentions if m.end - m.start == 1} & document.empty_nodes
    read = source.read if source else None
    as_read: dict[int, list[int]] = {}
    for at in sorted(read.empty_nodes) if read else ():
        assert read
        as_read.setdefault(_gap_at(read, at)[0], []).append(read.tokens[at].start)
    tokens = list(document.tokens)
    offsets: dict[int, int] = {}
    for at in sorted(alone):
        after, before = _gap_at(document, at)
        words = document.tokens[document.sentence_starts[document.sentence_of(at)] : at]
        opens = all(token.empty for token in words)
        offset = as_read[after].pop(0) if as_read.get(after) else before if opens else after
        tokens[at] = replace(tokens[at], start=offset, end=offset)
        offsets.setdefault(offset, at)
    placed = replace(document, tokens=tuple(tokens)) if alone else document
    fitted = losses.flatten(placed, warnings, gaps=gaps, standoff=True, zeros={*offsets.values()})
    spelled = (token.text for token in fitted.tokens if token.empty and token.text != "_")
    losses.note_loss(warnings, document, "zeros are written without their forms", spelled)
    lost = labels_of(document).keys() - labels_of(fitted).keys()
    what = "links left out with their mentions"
    losses.note_loss(warnings, document, what, sorted({kind for kind, _, _ in lost}))
    return fitted


def _gap_at(document: Document, zero: int) -> Span:
    """Where the word before a zero ends, and where the word after it starts."""
    tokens = document.tokens
    end = next((tokens[at].end for at in range(zero, -1, -1) if not tokens[at].empty), 0)
    following = (tokens[at].start for at in range(zero, len(tokens)) if not tokens[at].empty)
    return end, next(following, end)
