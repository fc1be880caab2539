"""Each document with all its annotations, on the same tokens."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from coref_core.agreement.common_text import on_one_text
from coref_core.data.document import CONFIRMED_NAME, Document, Mention, Span
from coref_core.errors import CorefError
from coref_core.evaluation.alignment import partners_of
from coref_core.support.lazy import cached_property

Spans = tuple[Span, ...]
Annotation = dict[Spans, tuple[Mention, int]]
"""Each mention, with its entity's number."""

# An annotator's own remarks, and offsets that belong to one version of a span.
_NOT_COMPARED = {"entity_name", CONFIRMED_NAME, "note", "unsure", "minspan", "head"}


@dataclass(frozen=True, eq=False)
class Panel:
    """One text with each annotator's annotation of it.

    `documents` and `places` are by annotator. A place is the document's in that one's corpus.
    """

    documents: dict[str, Document]
    places: dict[str, int]

    @cached_property
    def host(self) -> str:
        """Whose tokens all are laid on: those of the first who has most."""
        return max(self.documents, key=lambda name: len(self.documents[name].words))

    @cached_property
    def laid(self) -> dict[str, Document]:
        """The documents on the host's tokens, with the splits and zeros that the others need."""
        found = on_one_text(self.documents[self.host], list(self.documents.values()))
        return dict(zip(self.documents, found, strict=True))

    @property
    def text(self) -> Document:
        return self.laid[self.host]

    @cached_property
    def annotations(self) -> dict[str, Annotation]:
        found: dict[str, Annotation] = {name: {} for name in self.laid}
        for name, document in self.laid.items():
            for entity, ids in enumerate(document.partition.entities if document.partition else ()):
                for mention in map(document.mention, ids):
                    found[name].setdefault(mention.spans, (mention, entity))
        return found

    @cached_property
    def links(self) -> dict[str, list[tuple[str, Spans, Spans, str]]]:
        """Each annotator's links as kind, source, target and label, with one for each target."""
        return {
            name: [
                (link.kind, source, target, link.label)
                for link in document.links
                if (source := document.mention(link.source).spans) in self.annotations[name]
                for target in (document.mention(id).spans for id in link.targets)
                if target in self.annotations[name]
            ]
            for name, document in self.laid.items()
        }


def compared_names(attributes: Iterable[Iterable[tuple[str, str]]]) -> list[str]:
    """The attributes that annotators can agree on, in order of first use."""
    names = dict.fromkeys(name for values in attributes for name, value in values if value)
    return [name for name in names if name not in _NOT_COMPARED]


def panels_of(corpora: Mapping[str, Sequence[Document]], warnings: list[str]) -> list[Panel]:
    """The documents that two or more annotators have."""
    if len(corpora) < 2:
        raise CorefError("Agreement needs two or more annotations.")
    texts: list[Document] = []
    places: list[dict[str, int]] = []
    for name, documents in corpora.items():
        text_of = {place: text for text, place in partners_of(texts, documents).items()}
        for place, document in enumerate(documents):
            if place in text_of:
                places[text_of[place]][name] = place
            else:
                texts.append(document)
                places.append({name: place})
    panels = [
        Panel({n: corpora[n][at] for n, at in positions.items()}, positions) for positions in places
    ]
    shared = [panel for panel in panels if len(panel.documents) > 1]
    if not shared:
        raise CorefError("No document is in two of the annotations, by name or by text.")
    warnings += [
        f"{panel.text.id}: only in {panel.host}, so not compared."
        for panel in panels
        if len(panel.documents) == 1
    ]
    return shared
