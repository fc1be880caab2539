"""The head and type of a mention: from syntax where there is some, else from its words."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from coref_core.data.document import Document, Mention
from coref_core.errors import CorefError
from coref_core.language import words as english
from coref_core.language.parse import Parse, looks_english, parse
from coref_core.language.phrases import head_of
from coref_core.language.spacy_model import is_installed
from coref_core.language.universal import own_parse
from coref_core.support.job import Job

PRONOUN, NAME, NOMINAL, ZERO = TYPES = ("pronoun", "name", "nominal", "zero")
SYNTAX_CHOICES = ("auto", "file", "parser")
MOST_TOKENS_PARSED = 30_000

_DETERMINERS = {"the", *english.INDEFINITES, *english.DEMONSTRATIVES}
_AFTER_THE_HEAD = {
    *english.PLACING_PREPOSITIONS,
    *("of", "with", "for", "by", "who", "whom", "whose", "which", "that", "where", ",", "("),
}
_POSSESSIVE_MARKER = re.compile(r"['’]s?")


class Description(NamedTuple):
    """A mention's head token and its type.

    `core` is the span less the determiners, possessive markers and punctuation at its edges.
    """

    head: int
    type: str
    core: tuple[int, ...]


Describer = Callable[[Mention], Description]


def describers(
    documents: Sequence[Document], syntax: str, job: Job, parse_of: Callable[..., Parse] = parse
) -> tuple[list[Describer], list[str]]:
    """One for each document, and notes on what is approximate."""
    if syntax not in SYNTAX_CHOICES:
        raise CorefError(f"syntax must be one of {', '.join(SYNTAX_CHOICES)}, not {syntax!r}.")
    parses = {at: own_parse(d) for at, d in enumerate(documents) if _may_have_trees(d)}
    bare = [at for at in range(len(documents)) if parses.get(at) is None]
    in_english = dict.fromkeys(at for at in bare if looks_english(documents[at]))
    size = sum(len(documents[at].words) for at in in_english)
    notes = []
    if syntax == "parser" or (syntax == "auto" and size <= MOST_TOKENS_PARSED and is_installed()):
        for done, at in enumerate(in_english):
            job.checkpoint("Parsing", done / len(in_english))
            parses[at] = parse_of(documents[at], Job(stop=job.stop))
    elif in_english:
        notes.append(
            "Heads and mention types are guessed from English word lists and capitals, so span "
            "errors and links by type are approximate. Set syntax to “parser” to parse the "
            f"{size:,} tokens that came without trees."
        )
    if len(in_english) < len(bare):
        notes.append(
            "Some documents are not English and have no trees. There a mention's head is the "
            "file's or else its last word, and a short word seen in lower case is a pronoun. "
            "Span errors, whole-entity errors and links by type are approximate."
        )
    return [
        partial(_from_syntax, found)
        if (found := parses.get(at))
        else partial(_from_words, document, frozenset(document.words), at in in_english)
        for at, document in enumerate(documents)
    ], notes


def _may_have_trees(document: Document) -> bool:
    return document.source is not None and document.source.format == "conllu"


def _from_syntax(parse: Parse, mention: Mention) -> Description:
    positions = mention.positions
    head = head_of(parse, positions) if mention.head is None else mention.head
    pos = parse.pos[head]
    listed = parse.english and len(positions) == 1 and parse.lower[head] in english.PRONOUNS
    pronoun = pos == "PRON" or (pos == "DET" and len(positions) == 1)
    if parse.document.tokens[head].empty:
        kind = ZERO
    else:
        kind = NAME if pos == "PROPN" else PRONOUN if listed or pronoun else NOMINAL

    def is_edge(at: int) -> bool:
        marker = _POSSESSIVE_MARKER.fullmatch(parse.word[at])
        return parse.pos[at] in ("DET", "PUNCT") or bool(marker)

    return Description(head, kind, _trimmed(positions, is_edge))


def _from_words(
    document: Document, vocabulary: frozenset[str], is_english: bool, mention: Mention
) -> Description:
    """Guess a mention's description where there is no syntax."""
    words = document.words

    def is_edge(at: int) -> bool:
        word = words[at]
        return (
            not any(map(str.isalnum, word))
            or bool(_POSSESSIVE_MARKER.fullmatch(word))
            or (is_english and word.lower() in _DETERMINERS)
        )

    positions = mention.positions
    core = positions if len(positions) == 1 else _trimmed(positions, is_edge)
    head = core[0]
    for at in core[1:]:
        if is_english and words[at].lower() in _AFTER_THE_HEAD:
            break
        head = at
    head = head if mention.head is None else mention.head
    if head in document.empty_nodes:
        return Description(head, ZERO, core)
    word = words[head]
    if is_english:
        pronoun = word.lower() in english.PRONOUNS and head == positions[0]
    else:
        # A capital may be the sentence's, a polite form's or, in German, any noun's.
        plain = word.lower()
        pronoun = len(positions) == 1 and len(word) <= 6 and plain.islower() and plain in vocabulary
    named = all(words[at][:1].isupper() for at in ([head] if is_english else core))
    return Description(head, PRONOUN if pronoun else NAME if named else NOMINAL, core)


def _trimmed(positions: tuple[int, ...], is_edge: Callable[[int], bool]) -> tuple[int, ...]:
    start, end = 0, len(positions)
    while start < end and is_edge(positions[start]):
        start += 1
    while start < end and is_edge(positions[end - 1]):
        end -= 1
    return positions[start:end] or positions


def genre_of(document: Document) -> str:
    """From a `meta::genre` comment, or from a name in the style of GUM or OntoNotes."""
    if document.source and document.source.genre:
        return document.source.genre
    found = re.match(r"GUM_([a-z]+)_|([a-z]{2})/", document.name)
    return (found[1] or found[2]) if found else "not stated"
