"""Reading LitBank and GUM for the models of speakers and entity types.

`data` is a folder with `litbank`, `litbank-layers` and `gum`, each of which has a folder for each
`split`. `litbank-layers` has LitBank's own tables, in `coref` and `quotations`.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from coref_core.data.document import Document, Span
from coref_core.entities.types import TYPES
from coref_core.formats import read
from coref_core.formats.losses import flatten
from coref_core.language.analysis import Analysis
from coref_core.language.text import Text
from coref_core.support.files import read_bytes
from coref_core.tokenisation.spacing import lay_out
from coref_core.training.entity_types import TypedEntity
from coref_core.training.speakers import Attributed

_LITBANK_TYPES = {"PER": "person", "ORG": "organization", "VEH": "object"}  # Others are places.


def plain_corpus(folder: Path) -> list[Document]:
    """Documents with tokens, sentences and speakers, but no gold syntax, spacing or paragraphs."""
    documents = []
    for document in (flatten(document, []) for document in read(folder)):
        text, tokens = lay_out(
            [t.text for t in document.tokens], [t.speaker for t in document.tokens]
        )
        documents.append(replace(document, text=text, tokens=tokens, source=None))
    return documents


def attributed(data: Path, split: str) -> Iterator[Attributed]:
    """LitBank's documents with the speakers of their quotations."""
    for document in plain_corpus(data / "litbank" / split):
        coref, quotations = (
            _table(data, split, layer, document) for layer in ("coref", "quotations")
        )
        sentences = _lines(coref.with_suffix(".txt"))
        starts = [0, *accumulate(len(sentence.split(" ")) for sentence in sentences)]
        mentions, quoted = _spans(coref, "MENTION", starts), _spans(quotations, "QUOTE", starts)
        entities = {mentions[name]: entity for name, entity in _rows(coref, "COREF")}
        yield Attributed(
            _analysis(document),
            [entities.get(mention.spans[0], mention.id) for mention in document.mentions],
            {quoted[name]: entity for name, entity in _rows(quotations, "ATTRIB")},
        )


def typed_entities(data: Path, corpus: str, split: str) -> Iterator[TypedEntity]:
    """The entities of `litbank` or `gum`, each with the commonest type among its mentions."""
    for document in plain_corpus(data / corpus / split):
        assert document.partition
        analysis = _analysis(document)
        places = {mention.id: place for place, mention in enumerate(document.mentions)}
        by_words = _litbank_types(data, split, document) if corpus == "litbank" else {}
        for ids in document.partition.entities:
            found = Counter(
                dict(mention.attributes).get("etype")
                or by_words.get(" ".join(document.words[mention.start : mention.end]), "")
                for mention in map(document.mention, ids)
            )
            if (commonest := found.most_common(1)[0][0]) in TYPES:
                yield TypedEntity(analysis, [places[id] for id in ids], commonest)


def _litbank_types(data: Path, split: str, document: Document) -> dict[str, str]:
    """The type of each mention, by its words."""
    rows = _rows(_table(data, split, "coref", document), "MENTION")
    return {row[5]: _LITBANK_TYPES.get(row[6], "place") for row in rows}


def _analysis(document: Document) -> Analysis:
    text = Text(document)
    return text.analysis(text.parse, document.mentions)


def _table(data: Path, split: str, layer: str, document: Document) -> Path:
    return data / "litbank-layers" / split / layer / f"{document.name}.ann"


def _lines(path: Path) -> list[str]:
    return read_bytes(path).decode().splitlines()


def _rows(table: Path, kind: str) -> list[list[str]]:
    rows = (line.split("\t") for line in _lines(table))
    return [row[1:] for row in rows if row[0] == kind]


def _spans(table: Path, kind: str, sentence_starts: list[int]) -> dict[str, Span]:
    """Each row's span by id, from the sentence and offset of its first and last token."""
    spans = {}
    for name, *cells in _rows(table, kind):
        first_sentence, first, last_sentence, last = map(int, cells[:4])
        start, end = sentence_starts[first_sentence] + first, sentence_starts[last_sentence] + last
        spans[name] = start, end + 1
    return spans
