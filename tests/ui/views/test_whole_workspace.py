"""Two tabs, restarts, layers, assignments, adjudications and exports, in any order."""

import re
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from coref_core import CorefError, formats
from coref_core.agreement import adjudication
from coref_core.agreement.measures import measure
from coref_core.editing.assignments import assign
from coref_core.editing.editor import Editor
from coref_core.support.job import Job
from coref_core.workspace import Workspace, export, team
from coref_core.workspace.readings import bare
from coref_ui.views.annotate.editor_session import EditorSession
from harness.helpers import marked
from harness.tabs import Tab

GOLD = marked("[Ann|a] met [Eva|b] and [she|a] waved at [her|b] today", "visit")
OTHER = marked("[Ann|a] met [Eva|b] and [she|b] waved at her [today]", "visit")
picks, sides = st.integers(0, 20), st.integers(0, 1)


def content(document):
    """Each mention with its entity's first mention and its note."""
    entities = document.partition.entities if document.partition else ()
    return {
        (mention.spans, min(m.spans for m in entity), dict(mention.attributes).get("note"))
        for entity in ([document.mention(id) for id in ids] for ids in entities)
        for mention in entity
    }


class WholeWorkspace(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        path = Path(self.folder.name)
        self.lead = Workspace(path)
        self.annotator = Workspace(path, session=team.sign_in(path, team.add(path, "ann")))
        data, _ = formats.to_bytes([GOLD], formats.WRITABLE["conllu"])
        (self.gold,) = self.lead.add("visit.conllu", data, layer="gold")
        self.tabs, self.all_tabs, self.notes, self.choice = {}, [], count(), None

    def editable(self):
        return [entry for entry in self.lead.entries() if entry.source]

    def session(self, entry):
        return EditorSession(Editor(self.annotator if entry.member else self.lead, entry.id))

    @initialize()
    def open_both(self):
        self.start_layer(from_nothing=False)
        for side in (0, 1):
            self.open(side, 0)

    @rule(from_nothing=st.booleans())
    def start_layer(self, from_nothing):
        self.lead.start_layer(self.gold, bare(GOLD) if from_nothing else GOLD, mode="manual")

    @rule(start=st.sampled_from(["text", "mentions"]))
    def assign(self, start):
        texts = [self.lead.entry(self.gold)]
        assign(self.lead, texts, self.lead.team(), start, "general", Job())

    @rule(decides=st.booleans())
    def adjudicate(self, decides):
        votes = measure({"one": [GOLD], "two": [OTHER]}).votes[0]
        work = adjudication.Adjudication(self.lead, adjudication.start(self.lead, self.gold, votes))
        if decides:
            work.decide(work.proposal.questions[0].options[-1])

    @precondition(editable)
    @rule(side=sides, pick=picks)
    def open(self, side, pick):
        entries = self.editable()
        self.tabs[side] = Tab(self.session(entries[pick % len(entries)]))
        self.all_tabs.append(self.tabs[side])

    @rule(
        side=sides,
        op=st.sampled_from(["note", "note", "create", "delete", "move", "undo", "redo", "finish"]),
        pick=picks,
        delivery=st.sampled_from(["answered", "answered", "reply is lost", "waits"]),
    )
    def edit(self, side, op, pick, delivery):
        at = pick % len(GOLD.tokens)
        id = f"{at}-{at}" if op == "create" else GOLD.mentions[pick % len(GOLD.mentions)].id
        more = {"text": f"n{next(self.notes)}", "span": [at, at + 1], "entity": None, "on": True}
        self.tabs[side].ask(op, id, **more)
        if delivery != "waits":
            self.tabs[side].send(reply_is_lost=delivery == "reply is lost")

    @rule()
    def restart(self):
        entries = {entry.id: entry for entry in self.editable()}
        for tab in self.all_tabs:
            if entry := entries.get(tab.address["layer"]):
                tab.session = self.session(entry)

    @rule(pick=picks, action=st.sampled_from(["choose", "default", "rename", "remove"]))
    def manage(self, pick, action):
        entries = self.lead.entries()
        entry = entries[pick % len(entries)]
        if action in ("choose", "default"):
            self.choice = entry.id if action == "choose" else None
            self.lead.layers.choose_main(entry.document, self.choice)
        elif action == "rename":
            with suppress(CorefError):
                self.lead.layers.rename(entry.id, f"name {pick % 3}")
        elif entry.source:
            self.lead.layers.remove(entry.id)
            self.choice = None if self.choice == entry.id else self.choice

    @invariant()
    def every_answer_is_true(self):
        histories = {entry.id: self.lead.edits.history(entry.id) for entry in self.editable()}
        for tab in self.all_tabs:
            if (history := histories.get(tab.address["layer"])) is None:
                continue
            origins = [edit.origin for edit in history]
            assert len(origins) == len(set(origins))
            for request, kind in tab.answered:
                if kind != "done":
                    assert request["id"] not in origins
                elif request["op"] not in ("move", "finish"):  # These may change nothing.
                    assert request["id"] in origins
                if request["id"] in origins:
                    unseen = origins[request["base"]["revision"] + 1 : origins.index(request["id"])]
                    assert all(origin.startswith(f"{tab.name} ") for origin in unseen)

    @invariant()
    def an_export_holds_what_it_says(self):
        entries = self.lead.entries()
        (taken,) = export.chosen_layers(entries)
        worked = {e.id: e for e in self.editable() if Editor(self.lead, e.id).undoable}
        worked = {id: entry for id, entry in worked.items() if entry.mentions or entry.finished}
        adjudicated = [id for id, entry in worked.items() if entry.adjudicates]
        finished = [id for id, entry in worked.items() if entry.finished]
        assert taken.id in (
            [self.choice] if self.choice else adjudicated or finished or worked or [self.gold]
        )
        (data,) = export.separate_files(self.lead, [taken], None, []).values()
        (exported,) = formats.from_bytes(data, "visit.conllu")
        (line,) = export.summary([taken])
        assert f"“{taken.name}”" in line
        assert int(re.search(r"(\d+) mention", line)[1]) == len(exported.mentions)
        for tab in self.all_tabs:
            if tab.address["layer"] == taken.id and tab.base["revision"] == taken.revision:
                editor = tab.session.editor
                assert content(exported) == content(editor.layer.document(editor.source))

    def teardown(self):
        for tab in self.all_tabs:
            tab.send()
            assert tab.pending == []
        self.every_answer_is_true()
        self.folder.cleanup()


TestWholeWorkspace = WholeWorkspace.TestCase
TestWholeWorkspace.settings = settings(max_examples=40, stateful_step_count=25)
