"""Random documents and edits, for the tests of the writers."""

from unittest import mock

import udapi
from hypothesis import assume
from hypothesis import strategies as st

from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from coref_core.layers.layer import Layer
from coref_core.tokenisation.markup import markup_ranges

STANDOFF = ("brat", "webanno", "xmi", "sacr")


WORDS = [
    "a",
    "Bé",
    "😀",
    "(",
    "|",
    "_",
    "-",
    "7",
    ".",
    "אב",
    "她",
    "\\",
    "*",
    "<b>",
    '"',
    "=1",
    "¶",
    "[1]",
    ";",
]


@st.composite
def documents(draw, format):
    """With all that the format can hold."""
    gaps = [" ", " ", "\n", "\r\n", "\n\n", "\t", "  "] if format in STANDOFF else [" "]
    words = WORDS + (["#", "{"] if format != "sacr" else [])
    pieces = st.tuples(st.sampled_from(words), st.sampled_from(gaps))
    text = "".join(map("".join, draw(st.lists(pieces, min_size=1, max_size=12))))
    document = document_from_text(text, "doc")
    assume(not markup_ranges(text))
    places = st.integers(0, len(document.tokens) - 1)
    marks = []
    for a, b, c, entity in draw(
        st.lists(st.tuples(places, places, places, st.sampled_from("123")), min_size=1)
    ):
        start, end = min(a, b), max(a, b) + 1
        spans = ((start, end),)
        if (
            format in ("conllu", "brat", "csv")
            and entity == "3"
            and start + 1 < c < end
            and not marks
        ):
            spans = ((start, start + 1), (c, end))
        rivals = [span for m in marks if format == "sacr" or m.entity == entity for span in m.spans]
        crosses = any(s < start < e < end or start < s < end < e for s, e in rivals)
        if not (crosses and format in ("conll", "conllu", "sacr")) and not (
            format == "conllu" and document.sentence_of(start) != document.sentence_of(end - 1)
        ):
            marks.append(Mark(entity, spans))
    return with_marks(document, marks)


def by_characters(document):
    def place(span):
        before = "".join(document.words[: span[0]])
        return len(before), "".join(document.words[span[0] : span[1]])

    entities = document.partition.entities if document.partition else ()
    return sorted(sorted([*map(place, document.mention(id).spans)] for id in e) for e in entities)


def corrections_in(document):
    """Its corrected roles and confirmed names. Places count letters, as tokens may differ."""
    layer = Layer.of(document)

    def letters_before(at):
        return len("".join(document.text[: document.tokens[at].start].split()))

    def first_word_of(entity):
        positions = (at for id in layer.members[entity] for at in layer.mention(id).positions)
        return min(map(letters_before, set(positions) - document.empty_nodes), default=None)

    roles = {
        (role, letters_before(at), first_word_of(entity)) for role, at, entity in layer.roles()
    }
    return roles | {
        (f, first_word_of(n)) for n, entity in layer.entities.items() for f in entity.forms
    }


def udapi_document(data):
    document = udapi.Document()
    with mock.patch("gc.collect"):  # It collects after each file, which is most of the time.
        document.from_conllu_string(data.decode())
    return document


def links_by_udapi(data):
    """Each link's source and the mentions of the entity that it points to, as words' offsets."""
    document = udapi_document(data)
    words = {node: at for at, node in enumerate(document.nodes)}

    def place(mention):
        return tuple(words[node] for node in mention.words if node in words)

    def places(entity):
        return frozenset(map(place, entity.mentions))

    bridges = {
        ("bridging", place(mention), places(link.target), link.relation)
        for mention in document.coref_mentions
        for link in mention.bridging
    }
    return bridges | {
        ("split_antecedent", places(entity), places(part), "")
        for entity in document.coref_entities
        for part in entity.split_ante
    }


def edit(document, *steps):
    layer = Layer.of(document)
    for operation, *arguments in steps:
        operation(layer, *arguments)
    return layer.document(document)
