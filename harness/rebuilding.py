"""Making a whole annotation again from bare text, with the editor.

An action is a token or a break mended, a mention created or placed, a value, or a link's end.
A value that one edit sets on many mentions counts for each, as each has to be picked.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from coref_core import Document
from coref_core.data.document import Mention
from coref_core.editing import descriptions, extents, operations
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.losses import flatten
from coref_core.layers.layer import Layer
from coref_core.workspace import Workspace
from harness.writing import links_by_udapi

KINDS = ("Tokens", "Sentences", "Create", "Place", "Values", "Links")

Step = tuple[str, partial[str]]


class Rebuilt(NamedTuple):
    """The exported CoNLL-U, and how many actions of each kind it took."""

    data: bytes
    actions: Counter[str]


def rebuilt(original: Document, folder: Path) -> Rebuilt:
    """The editor is given nothing but the original's text."""
    workspace = Workspace(folder)
    (source,) = workspace.add(f"{original.id}.txt", original.text.encode())
    editor = Editor(workspace, workspace.start_layer(source, Layer(), mode="manual"))
    actions: Counter[str] = Counter()
    wanted = _without_syntactic_zeros(original)
    for steps in (_tokens, _sentences, _mentions, _values, _links):
        for kind, operation in steps(editor, wanted):
            editor.edit(operation)
            actions[kind] += len(operation.keywords.get("ids", [operation]))
    data, _ = to_bytes([workspace.document(editor.id)], WRITABLE["conllu"])
    return Rebuilt(data, actions)


def _without_syntactic_zeros(document: Document) -> Document:
    """GUM's empty nodes stand for elided words in its trees. None is a mention."""
    flat = flatten(document, [], gaps=True)
    assert len(flat.mentions) == len(document.mentions)
    return flat


def _tokens(editor: Editor, wanted: Document) -> Iterator[Step]:
    """From the end, so that the offsets of what is still to mend hold."""
    starts, tokens = {token.start for token in wanted.tokens}, editor.source.tokens
    for at, token in reversed(list(enumerate(tokens))):
        for cut in sorted(starts.intersection(range(token.start + 1, token.end)), reverse=True):
            letters = cut - token.start
            yield (
                "Tokens",
                partial(extents.split_token, imported=editor.imported, at=at, letters=letters),
            )
        if token.start not in starts:
            yield "Tokens", partial(extents.join_tokens, imported=editor.imported, at=at)


def _sentences(editor: Editor, wanted: Document) -> Iterator[Step]:
    for at in sorted({*editor.source.sentence_starts} ^ {*wanted.sentence_starts}):
        yield "Sentences", partial(extents.toggle_break, imported=editor.imported, at=at)


def _entities(document: Document) -> list[list[Mention]]:
    assert document.partition
    return [list(map(document.mention, ids)) for ids in document.partition.entities]


def _mentions(editor: Editor, wanted: Document) -> Iterator[Step]:
    for first, *rest in _entities(wanted):
        for mention in (first, *rest):
            yield "Create", partial(operations.create, id=mention.id, span=mention.spans[0])
            for span in mention.spans[1:]:
                yield "Create", partial(extents.add_piece, id=mention.id, span=span)
        entity = editor.layer.mentions[first.id].entity
        for mention in rest:
            yield "Place", partial(operations.move, ids=[mention.id], entity=entity)


def _values(editor: Editor, wanted: Document) -> Iterator[Step]:
    """An attribute on which the mentions of every entity agree is set once for each entity."""
    entities = _entities(wanted)
    for name in dict.fromkeys(name for m in wanted.mentions for name, _ in m.attributes):
        values = {m.id: dict(m.attributes).get(name, "") for m in wanted.mentions}
        if all(len({values[m.id] for m in entity}) == 1 for entity in entities):
            setter, ids = descriptions.set_entity_attribute, [entity[0].id for entity in entities]
        else:
            setter, ids = descriptions.set_attribute, list(values)
        for value in dict.fromkeys(filter(None, values.values())):
            own = [id for id in ids if values[id] == value]
            yield "Values", partial(setter, ids=own, name=name, value=value)


def _links(editor: Editor, wanted: Document) -> Iterator[Step]:
    for link in wanted.links:
        for target in link.targets:
            operation = partial(descriptions.link, label=link.label)
            yield "Links", partial(operation, kind=link.kind, id=link.source, targets=[target])


def annotation(document: Document) -> dict[str, Any]:
    """All that is compared, with mentions named by their words' offsets."""
    flat = _without_syntactic_zeros(document)
    spans = {mention.id: mention.spans for mention in flat.mentions}
    return {
        "words": flat.words,
        "sentences": flat.sentence_starts,
        "entities": {frozenset(m.spans for m in entity) for entity in _entities(flat)},
        "attributes": {m.spans: dict(m.attributes) for m in flat.mentions},
        "links": {
            (link.kind, spans[link.source], frozenset(map(spans.get, link.targets)), link.label)
            for link in flat.links
        },
    }


def differences(original: Document, data: bytes) -> list[str]:
    """The parts of the annotation in which an export is not the original."""
    before, after = annotation(original), annotation(from_bytes(data, "export.conllu")[0])
    found = [part for part in before if before[part] != after[part]]
    # For a CoNLL-U original this is its file, byte for byte.
    file, _ = to_bytes([original], WRITABLE["conllu"])
    return found + (
        ["links as udapi reads them"] if links_by_udapi(file) != links_by_udapi(data) else []
    )
