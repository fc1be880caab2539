"""Any sequence of edits and undos leaves a layer whole, whatever file it began from."""

import re
import tempfile
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from coref_core.data.document import ROLES
from coref_core.editing import descriptions, extents, operations
from coref_core.editing.assistant import Assistant
from coref_core.editing.contradictions import against_links, broken
from coref_core.editing.editor import Editor
from coref_core.editing.following import follow
from coref_core.editing.operations import RefusedError
from coref_core.formats import WRITABLE, to_bytes
from coref_core.formats.standoff.proofreading import entities_of
from coref_core.pipeline.settings import Settings
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_core.workspace import Workspace
from harness.editors import SCORED, SOLVERS, state
from harness.revising import TREEBANK
from harness.specimens import SPECIMENS, reread
from harness.writing import corrections_in

pytestmark = pytest.mark.slow

picks = st.integers(0, 50)
spans = st.tuples(st.integers(0, 6), st.integers(1, 3)).map(lambda s: (s[0], min(7, sum(s))))
has_mentions = precondition(lambda self: self.editor.layer.mentions)
KINDS = ["bridging", "split_antecedent", "copula"]
CACHE = StageCache()
FILES = {
    "scores.jsonl": to_bytes([SCORED], WRITABLE["jsonl"])[0],
    "trip.conllu": TREEBANK.replace("Gloss=see", "CorrectedSpeaker=e3").encode(),
    "links.ann": SPECIMENS["brat links"],
}


def links_in(document):
    def place(id):
        mention = document.mention(id)
        first, last = document.tokens[mention.start], document.tokens[mention.end - 1]
        return [len("".join(document.text[:at].split())) for at in (first.start, last.end)]

    return sorted((k.kind, place(k.source), place(id)) for k in document.links for id in k.targets)


class AnyEdits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.editor = None

    @initialize(file=st.sampled_from(list(FILES)))
    def open(self, file):
        workspace = Workspace(Path(self.folder.name))
        source, *_ = workspace.add(file, FILES[file])
        id = workspace.start_layer(source, workspace.imported(source), mode="manual")
        self.editor = Editor(workspace, id)
        self.start, self.assistant, self.serial = state(self.editor.layer), None, count()

    def id(self, pick):
        return self.editor.layer.order[pick % len(self.editor.layer.order)]

    def entity(self, pick):
        return None if pick is None else self.editor.layer.mentions[self.id(pick)].entity

    def edit(self, operation, **arguments):
        def follower(layer):
            held = {id: mention for id, mention in layer.mentions.items() if mention.reviewed}
            followed = follow(layer, self.assistant, 0)
            assert held.items() <= layer.mentions.items()
            return followed

        with suppress(RefusedError):
            self.editor.edit(partial(operation, **arguments), follower=self.assistant and follower)

    @rule(solver=st.sampled_from([None, *SOLVERS]))
    def change_mode(self, solver):
        """As a page does when it is opened, with the default rules."""
        self.assistant = None
        if solver:
            settings = Settings(model="general-light", solver=solver)
            self.assistant = Assistant(self.editor.source, settings, CACHE)
            self.assistant.prepare(Job())

    @has_mentions
    @rule(some=st.lists(picks, min_size=1, max_size=3), target_=st.none() | picks)
    def move(self, some, target_):
        self.edit(operations.move, ids=set(map(self.id, some)), entity=self.entity(target_))

    @has_mentions
    @rule(first=picks, second=picks)
    def merge(self, first, second):
        self.edit(operations.merge, source=self.entity(first), target=self.entity(second))

    @has_mentions
    @rule(pick=picks, operation=st.sampled_from([operations.accept, operations.delete]))
    def accept_or_delete(self, pick, operation):
        self.edit(operation, ids=[self.id(pick)])

    @rule(span=spans)
    def create(self, span):
        if span[1] <= len(self.editor.source.tokens):
            self.edit(operations.create, id=f"new{next(self.serial)}", span=span)

    @has_mentions
    @rule(pick=picks, span=spans)
    def resize(self, pick, span):
        if span[1] <= len(self.editor.source.tokens):
            self.edit(operations.resize, id=self.id(pick), start=span[0], end=span[1])

    @has_mentions
    @rule(some=st.lists(spans, min_size=1, max_size=3), target_=st.none() | picks)
    def add_matches(self, some, target_):
        some = [span for span in some if span[1] <= len(self.editor.source.tokens)]
        self.edit(operations.add_matches, spans=some, entity=self.entity(target_))

    @has_mentions
    @rule(pick=picks, text=st.text(max_size=3))
    def describe(self, pick, text):
        self.edit(operations.describe, id=self.id(pick), note=text)
        self.edit(operations.rename, id=self.id(pick), name=text)

    def words(self):
        """Each mention's letters, which no change of tokens may alter."""
        layer, source = self.editor.layer, self.editor.source
        spelled = {id: "".join(source.text_of(layer.mention(id)).split()) for id in layer.mentions}
        return {id: words.replace("∅", "").replace("…", "") for id, words in spelled.items()}

    def token(self, pick):
        return pick % len(self.editor.source.tokens)

    def retokenise(self, operation, **arguments):
        before = self.words()
        self.assistant = None
        self.edit(operation, imported=self.editor.imported, **arguments)
        after = self.words()
        assert all(after[id] == before[id] for id in after.keys() & before.keys())

    @rule(at=picks, operation=st.sampled_from([extents.toggle_break, extents.join_tokens]))
    def join_or_break(self, at, operation):
        self.retokenise(operation, at=self.token(at))

    @rule(at=picks, letters=st.integers(0, 4))
    def split_token(self, at, letters):
        self.retokenise(extents.split_token, at=self.token(at), letters=letters)

    @rule(at=picks, then=st.none() | picks, deletes=st.booleans())
    def zero(self, at, then, deletes):
        id = f"zero{next(self.serial)}"
        self.retokenise(extents.insert_zero, id=id, before=self.token(at))
        assert self.editor.source.text_of(self.editor.layer.mention(id)) == "∅"
        if then is not None:
            self.retokenise(extents.move_zero, id=id, before=self.token(then))
        if deletes:
            self.retokenise(extents.delete, ids=[id])

    @has_mentions
    @rule(pick=picks, at=picks, operation=st.sampled_from([extents.add_piece, extents.drop_piece]))
    def piece(self, pick, at, operation):
        self.edit(operation, id=self.id(pick), span=(self.token(at), self.token(at) + 1))
        self.edit(extents.set_head, id=self.id(pick), head=self.token(at))

    @has_mentions
    @rule(pick=picks, some=st.lists(picks, min_size=1, max_size=2), kind=st.sampled_from(KINDS))
    def link(self, pick, some, kind):
        arguments = {"kind": kind, "id": self.id(pick), "targets": list(map(self.id, some))}
        self.edit(descriptions.link, **arguments)

    @precondition(lambda self: self.editor.layer.arcs)
    @rule(pick=picks)
    def unlink(self, pick):
        arcs = sorted(self.editor.layer.arcs)
        self.edit(descriptions.unlink, arc=arcs[pick % len(arcs)])

    @has_mentions
    @rule(pick=picks, value=st.text("ab", max_size=1))
    def attributes(self, pick, value):
        ids = [self.id(pick)]
        self.edit(descriptions.set_attribute, ids=ids, name="infstat", value=value)
        self.edit(descriptions.set_entity_attribute, ids=ids, name="identity", value=value)
        self.edit(descriptions.set_nonreferring, ids=ids, is_nonreferring=bool(value))

    @has_mentions
    @rule(role=st.sampled_from(ROLES), at=picks, pick=picks, name=st.sampled_from(["ann", "a-b c"]))
    def correct_a_quotation_and_a_name(self, role, at, pick, name):
        def operation(layer):
            if not self.editor.source.tokens[self.token(at)].empty:
                layer.put_role(role, self.token(at), self.entity(pick))
            operations.confirm_forms(layer, self.entity(pick), [name])
            return "corrected"

        self.edit(operation)

    @has_mentions
    @rule(format=st.sampled_from(sorted(WRITABLE)))
    def export_and_import(self, format):
        """Whatever does not come back has had a warning."""
        document = self.editor.layer.document(self.editor.imported)
        again, warnings = reread(document, WRITABLE[format])
        said = " ".join(warnings)
        if not re.search("mentions|zeros|empty nodes", said):
            assert entities_of(again) == entities_of(document)
            if not re.search("corrected speakers|confirmed names", said):
                assert corrections_in(again) == corrections_in(document)
            if "links" not in said:
                assert links_in(again) == links_in(document)

    @rule(step=st.sampled_from(["undo", "redo"]))
    def undo_or_redo(self, step):
        with suppress(RefusedError):
            getattr(self.editor, step)()
        self.assistant = None

    @rule()
    def restart(self):
        before = state(self.editor.layer)
        self.editor = Editor(self.editor.workspace, self.editor.id)
        assert state(self.editor.layer) == before

    @invariant()
    def is_valid(self):
        layer = self.editor.layer
        document = layer.document(self.editor.imported)
        assert against_links(layer, document) == {}
        assert all(m.end <= len(document.tokens) for m in document.mentions)
        assert all(m.head is None or m.head in m.positions for m in document.mentions)
        assert "".join("".join(t.text for t in document.tokens if not t.empty).split()) == "".join(
            document.text.split()
        )
        assert list(document.sentence_starts) == sorted({0, *document.sentence_starts})
        assert document.partition is None or set(document.partition.entity_of) == set(
            layer.mentions
        )
        assert len({mention.spans for mention in document.mentions}) == len(layer.mentions)
        assert layer.members.keys() == layer.entities.keys()
        assert layer.reviewed == sum(mention.reviewed for mention in layer.mentions.values())
        assert {id for pair in layer.corrections for id in pair} <= layer.mentions.keys()
        assert {entity for _, _, entity in layer.roles()} <= layer.members.keys()
        assert broken(layer, layer.corrections) == []

    def teardown(self):
        if self.editor is None:
            return
        end, steps = state(self.editor.layer), len(self.editor.undoable)
        self.restart()
        for _ in range(steps):
            self.editor.undo()
        assert state(self.editor.layer) == self.start
        self.restart()
        for _ in range(steps):
            self.editor.redo()
        assert state(self.editor.layer) == end
        self.folder.cleanup()


TestAnyEdits = AnyEdits.TestCase
TestAnyEdits.settings = settings(max_examples=60, stateful_step_count=25)
