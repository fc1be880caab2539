"""The head and type of a mention: from syntax where there is some, else from its words."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from coref_core.data.document import Document, Mention
from coref_core.errors import CorefError
from coref_core.lang.telling import language_of
from coref_core.language.parse import Parse, parse
from coref_core.language.shallow import plain_parse
from coref_core.language.spacy_model import is_installed
from coref_core.language.traits import traits_of
from coref_core.language.universal import own_parse
from coref_core.language.unparsed import POSSESSIVE_ENDING, trimmed
from coref_core.language.wording import Wording, Wordings
from coref_core.support.job import Job

SYNTAX_CHOICES = ("auto", "file", "parser")
MOST_TOKENS_PARSED = 30_000


class Description(NamedTuple):
    """A mention's head token and its wording.

    `core` is the span less the determiners, possessive markers and punctuation at its edges.
    """

    head: int
    wording: Wording
    core: tuple[int, ...]
    is_zero: bool

    @property
    def type(self) -> str:
        """Its kind, with zeros told from the other pronouns."""
        return "zero" if self.is_zero else str(self.wording.kind)


Describer = Callable[[Mention], Description]


def describers(
    documents: Sequence[Document], syntax: str, job: Job, parse_of: Callable[..., Parse] = parse
) -> tuple[list[Describer], list[str]]:
    """One for each document, and notes on what is approximate."""
    if syntax not in SYNTAX_CHOICES:
        raise CorefError(f"syntax must be one of {', '.join(SYNTAX_CHOICES)}, not {syntax!r}.")
    parses = {at: own_parse(d) for at, d in enumerate(documents) if _may_have_trees(d)}
    bare = [at for at in range(len(documents)) if parses.get(at) is None]
    languages = list(map(language_of, documents))
    in_english = dict.fromkeys(at for at in bare if languages[at].has_parser)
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
    for at, language in enumerate(languages):
        if not language.has_parser:
            parses[at] = plain_parse(documents[at], language, parses.get(at))
    for language in dict.fromkeys(languages[at] for at in bare if at not in in_english):
        pronouns = "" if language.pronouns else " A short word that is no name counts as a pronoun."
        notes.append(
            f"The documents in {language.name} have no trees, so heads and mention types are "
            "guessed from word order and capitals. Span errors, whole-entity errors and links by "
            f"type are approximate.{pronouns}"
        )
    return [
        partial(_from_syntax, found, Wordings(document, found))
        if (found := parses.get(at))
        else partial(_from_words, document, Wordings(document))
        for at, document in enumerate(documents)
    ], notes


def _may_have_trees(document: Document) -> bool:
    return document.source is not None and document.source.format == "conllu"


def _from_syntax(parse: Parse, wordings: Wordings, mention: Mention) -> Description:
    positions, traits = mention.positions, traits_of(parse, mention)
    head = traits.head if mention.head is None else mention.head

    def is_edge(at: int) -> bool:
        is_ending = POSSESSIVE_ENDING.fullmatch(parse.word[positions[at]])
        return parse.pos[positions[at]] in ("DET", "PUNCT") or bool(is_ending)

    core = tuple(positions[at] for at in trimmed(len(positions), is_edge))
    return Description(head, wordings.of(mention, traits), core, head in parse.document.empty_nodes)


def _from_words(document: Document, wordings: Wordings, mention: Mention) -> Description:
    positions, guessed = mention.positions, wordings.guess(mention)
    head = positions[guessed.head] if mention.head is None else mention.head
    core = tuple(positions[at] for at in guessed.core)
    return Description(head, wordings.of(mention), core, head in document.empty_nodes)


def genre_of(document: Document) -> str:
    """A document's genre, from `meta::genre` or from a name in the style of GUM or OntoNotes."""
    if document.source and document.source.genre:
        return document.source.genre
    found = re.match(r"GUM_([a-z]+)_|([a-z]{2})/", document.name)
    return (found[1] or found[2]) if found else "not stated"
