"""A document's syntax, as plain columns with one entry a token."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import wraps
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Self, TypeVar
from unicodedata import normalize

import numpy as np

from coref_core.data.document import Document, Span, Token
from coref_core.data.paragraphs import paragraph_starts
from coref_core.lang.declaration import Language
from coref_core.lang.en import ENGLISH
from coref_core.lang.marks import as_english_marks
from coref_core.language.spacy_model import load_parser
from coref_core.support.disk_cache import Arrays
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

Result = TypeVar("Result")

_PIECE_TOKENS = 1500
_LONGEST_SENTENCE = 250  # A longer one means that the file has no sentence breaks.
_BEFORE_A_CAPITAL = frozenset("\"“‘'(_:-—.!?") | {"--", "``"}
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")
_AS_LISTED = _PLAIN_QUOTES | str.maketrans("\u2010\u2011", "--")


@dataclass(frozen=True, eq=False)
class Parse:
    """A document's dependency trees and names, as columns with an entry for each token.

    Labels are those of spaCy's English models. A root is its own parent. A parse that came with the
    file has `features`, and keeps the shape of a UD tree. Without trees, each token is a root.
    `knows_offices` is off only for older models; see `scorers.version_2`.
    """

    document: Document
    word: list[str]
    lemma: list[str]
    pos: list[str]
    tag: list[str]
    dep: list[str]
    parent: list[int]
    sentence: list[int]
    names: dict[Span, str]
    features: list[dict[str, str]] | None = None
    language: Language = ENGLISH
    has_trees: bool = True
    knows_offices: bool = True

    def __len__(self) -> int:
        return len(self.word)

    def as_arrays(self) -> Arrays:
        """spaCy's columns, as the bytes of their JSON."""
        columns = self.word, self.lemma, self.pos, self.tag, self.dep, self.parent, self.sentence
        data = json.dumps([columns, list(self.names.items())]).encode()
        return {"parse": np.frombuffer(data, dtype=np.uint8)}

    @classmethod
    def from_arrays(cls, document: Document, arrays: Arrays) -> Self:
        (word, lemma, pos, tag, dep, parent, sentence), spans = json.loads(bytes(arrays["parse"]))
        names = {(start, end): label for (start, end), label in spans}
        return cls(document, word, lemma, pos, tag, dep, parent, sentence, names)

    @cached_property
    def derived(self) -> dict[object, Any]:
        """What `per_parse` keeps."""
        return {}

    @cached_property
    def lower(self) -> list[str]:
        return [word.lower() for word in self.word]

    @property
    def listed(self) -> list[str]:
        """Each word as its language lists it: the lemma, or else the form in lower case."""
        return self.lemma if self.language.has_parser else self.lower

    @cached_property
    def needs_a_capital(self) -> list[bool]:
        """For each token, whether any word would have a capital in its place."""
        marks = _BEFORE_A_CAPITAL | ({"–", "…"} if self.language.dashes_open_speech else set())
        return [
            self.opens_sentence(at) or word in marks
            for at, word in enumerate(["", *self.word][:-1])
        ]

    @cached_property
    def paragraph(self) -> list[int]:
        """Each token's paragraph, from 0. The parser may have split a very long sentence."""
        sentence_starts = {token for token in range(len(self)) if self.opens_sentence(token)}
        starts = set(paragraph_starts(self.document, sentence_starts)[1:])
        return list(accumulate(int(token in starts) for token in range(len(self))))

    def opens_sentence(self, token: int) -> bool:
        return token == 0 or self.sentence[token - 1] != self.sentence[token]

    @cached_property
    def name_type(self) -> list[str]:
        types = [""] * len(self)
        for (start, end), label in self.names.items():
            types[start:end] = [label] * (end - start)
        return types

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.word]
        for token, parent in enumerate(self.parent):
            if parent != token:
                children[parent].append(token)
        return children

    @cached_property
    def _top_down(self) -> list[int]:
        order = [token for token, parent in enumerate(self.parent) if token == parent]
        for token in order:
            order.extend(self.children[token])
        return order

    @cached_property
    def depth(self) -> list[int]:
        depth = [0] * len(self)
        for token in self._top_down:
            for child in self.children[token]:
                depth[child] = depth[token] + 1
        return depth

    @cached_property
    def subtree(self) -> list[Span]:
        spans = [(token, token + 1) for token in range(len(self))]
        for token in reversed(self._top_down):
            (start, end), (low, high) = spans[token], spans[self.parent[token]]
            spans[self.parent[token]] = min(start, low), max(end, high)
        return spans

    def is_a_forest(self) -> bool:
        return len(self._top_down) == len(self)

    def ancestors(self, token: int) -> Iterator[int]:
        for _ in range(self.depth[token]):
            token = self.parent[token]
            yield token

    def child(self, token: int, *deps: str) -> int | None:
        return next((child for child in self.children[token] if self.dep[child] in deps), None)


def per_parse(compute: Callable[[Parse], Result]) -> Callable[[Parse], Result]:
    """Keep a function's result with its parse, so that the two live equally long."""

    @wraps(compute)
    def recalled(parse: Parse) -> Result:
        if compute not in parse.derived:
            parse.derived[compute] = compute(parse)
        result: Result = parse.derived[compute]
        return result

    return recalled


def parse(document: Document, job: Job) -> Parse:
    """Parse with spaCy, keeping the document's own tokens and sentences."""
    parser = load_parser(job)
    pieces = list(_pieces(document))

    def parsed() -> Iterator[tuple[list[int], "Doc"]]:
        for done, positions in enumerate(pieces):
            job.checkpoint("Parsing", done / len(pieces))
            yield positions, parser(_unparsed(document, positions, parser.vocab))

    return _collect(document, parsed())


def flat_parse(document: Document, language: Language) -> Parse:
    """Words and sentences without syntax. It needs no parser, and is enough to find quotations."""
    words = [token.text for token in document.prose.tokens]
    marks = as_english_marks(words, language)
    words = [normalize("NFC", marks.get(word, word)).translate(_AS_LISTED) for word in words]
    blank, roots = [""] * len(words), list(range(len(words)))
    sentences = [n for n, (start, end) in enumerate(document.sentences) for _ in range(start, end)]
    columns = words, blank, blank, blank, blank, roots, sentences
    return Parse(document, *columns, {}, language=language, has_trees=False)


def document_from_spacy(doc: "Doc", name: str) -> Document:
    words = [token for token in doc if not token.is_space]
    starts = [0] if words else []
    starts += [
        place
        for place in range(1, len(words))
        if any(token.is_sent_start for token in doc[words[place - 1].i + 1 : words[place].i + 1])
    ]
    tokens = tuple(Token(word.text, word.idx, word.idx + len(word)) for word in words)
    return Document(name=name, text=doc.text, tokens=tokens, sentence_starts=tuple(starts))


def _pieces(document: Document) -> Iterator[list[int]]:
    """Whole sentences, a few at a time, which bounds memory."""
    piece: list[int] = []
    for start, end in document.sentences:
        for position in range(start, end):
            if document.tokens[position].text.strip() and not document.tokens[position].empty:
                piece.append(position)
            if len(piece) >= 4 * _PIECE_TOKENS:
                yield piece
                piece = []
        if len(piece) >= _PIECE_TOKENS:
            yield piece
            piece = []
    if piece:
        yield piece


def _unparsed(document: Document, positions: list[int], vocab: "Vocab") -> "Doc":
    from spacy.tokens import Doc

    text, tokens = document.prose.text, [document.prose.tokens[at] for at in positions]
    bounds = document.sentences
    sentences = [document.sentence_of(position) for position in positions]
    starts: list[bool | int | None] = []
    for place, sentence in enumerate(sentences):
        first = place == 0 or sentences[place - 1] != sentence
        start, end = bounds[sentence]
        starts.append(True if first else None if end - start > _LONGEST_SENTENCE else False)
    return Doc(
        vocab,
        words=[text[token.start : token.end].translate(_PLAIN_QUOTES) for token in tokens],
        spaces=[text[token.end : token.end + 1].isspace() for token in tokens],
        sent_starts=starts,
    )


def _collect(document: Document, parsed: Iterable[tuple[list[int], "Doc"]]) -> Parse:
    size = len(document.tokens)
    word, lemma, pos, tag, dep = ([""] * size for _ in range(5))
    parent, sentence = list(range(size)), [0] * size
    names = {}
    count = -1
    for positions, doc in parsed:
        for at, token in zip(positions, doc, strict=True):
            count += bool(token.is_sent_start)
            word[at], lemma[at] = token.text, token.lemma_.lower()
            pos[at], tag[at], dep[at] = token.pos_, token.tag_, token.dep_
            parent[at], sentence[at] = positions[token.head.i], count
        for name in doc.ents:
            names[positions[name.start], positions[name.end - 1] + 1] = name.label_
    return Parse(
        document, word, lemma, pos, tag, dep, parent, list(accumulate(sentence, max)), names
    )
