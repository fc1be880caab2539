"""Annotators' layers over one text, made with the real edits, and their adjudication."""

from coref_core.agreement import adjudication
from coref_core.agreement.adjudication import Adjudication
from coref_core.agreement.measures import measure
from coref_core.editing import descriptions, extents, operations
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE, to_bytes
from harness.helpers import marked


class Annotator:
    """Names mentions by their words, and tokens by their text."""

    def __init__(self, editor):
        self.editor = editor

    @classmethod
    def start(cls, workspace, name, markup):
        document = marked(markup, "visit")
        text = to_bytes([document.with_mentions((), None)], WRITABLE["conllu"])[0]
        (source,) = workspace.add("visit.conllu", text)
        id = workspace.start_layer(source, document, mode="manual", name=name)
        return cls(Editor(workspace, id))

    @property
    def document(self):
        return self.editor.workspace.document(self.editor.id)

    def id(self, words):
        document = self.document
        return next(m.id for m in document.mentions if document.text_of(m) == words)

    def at(self, word):
        return self.editor.source.words.index(word)

    def do(self, operation, *arguments):
        self.editor.edit(lambda layer: operation(layer, *arguments))
        return self

    def says(self, words, name, value):
        return self.do(descriptions.set_attribute, [self.id(words)], name, value)

    def says_of_entity(self, words, name, value):
        return self.do(descriptions.set_entity_attribute, [self.id(words)], name, value)

    def links(self, kind, words, *targets, label=""):
        ids = self.id(words), list(map(self.id, targets))
        return self.do(descriptions.link, kind, *ids, label)

    def inserts_zero(self, before, joins):
        id = f"zero-{before}-{self.editor.revision}"
        self.do(extents.insert_zero, self.editor.imported, id, self.at(before))
        return self.do(operations.move, [id], self.editor.layer.mentions[self.id(joins)].entity)

    def splits(self, word, letters):
        return self.do(extents.split_token, self.editor.imported, self.at(word), letters)

    def marks(self, word, length=1):
        return self.do(operations.create, f"new-{word}", (self.at(word), self.at(word) + length))


def measured(*annotators):
    names = (annotator.editor.workspace.entry(annotator.editor.id).name for annotator in annotators)
    return measure(
        {name: [annotator.document] for name, annotator in zip(names, annotators, strict=True)}
    )


def adjudicated(*annotators):
    workspace, found = annotators[0].editor.workspace, measured(*annotators)
    return Adjudication(
        workspace, adjudication.start(workspace, annotators[0].editor.id, found.votes[0])
    )


def described(document):
    """Each mention's attributes and each link, in words."""
    words = document.text_of
    return (
        {words(m): dict(m.attributes) for m in document.mentions if m.attributes},
        {(k.kind, words(k.source), *map(words, k.targets), k.label) for k in document.links},
    )
