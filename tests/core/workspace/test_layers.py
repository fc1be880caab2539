import json
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from coref_core import CorefError
from coref_core.editing import operations
from coref_core.editing.assignments import assign
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE, to_bytes
from coref_core.formats.io.archive import zipped
from coref_core.layers.layer import Layer
from coref_core.support.job import Job
from coref_core.workspace import Workspace, export, team
from coref_core.workspace import entries as rows
from coref_core.workspace.readings import bare
from coref_core.workspace.team import AccessError
from harness.helpers import marked
from harness.teams import Annotator, adjudicated

GOLD = marked("[Ann|a] met [Eva|b]. [She|a] waved.", "visit")
SUGGESTED = marked("[Ann|a] met [Eva|b]. [She|b] waved.", "visit")


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.add("visit.conllu", to_bytes([GOLD], WRITABLE["conllu"])[0], layer="gold")
    return workspace


def start(workspace, name, first=GOLD, accepts=0):
    editor = Editor(workspace, workspace.start_layer(1, first, mode="manual", name=name))
    for id in editor.layer.order[:accepts]:
        editor.edit(partial(operations.accept, ids=[id]))
    return editor


def main(workspace):
    (entry,) = export.chosen_layers(workspace.entries())
    return entry.name


def test_the_main_layer_is_adjudicated_else_finished_else_the_latest_edited(workspace):
    start(workspace, "untouched", bare(GOLD))
    start(workspace, "undone", accepts=1).undo()
    emptied = start(workspace, "emptied", bare(GOLD))
    emptied.edit(partial(operations.create, id="0-0", span=(0, 1)))
    emptied.edit(partial(operations.delete, ids=["0-0"]))
    assert main(workspace) == "gold"
    earlier, _ = start(workspace, "earlier"), start(workspace, "later", accepts=1)
    assert main(workspace) == "later"
    earlier.edit(partial(operations.delete, ids=["0-0"]))
    assert main(workspace) == "earlier"
    start(workspace, "finished", accepts=3)
    earlier.edit(partial(operations.delete, ids=["2-2"]))
    (votes := Layer.of(GOLD)).put_adjudication("votes", {})
    adjudication = start(workspace, "adjudicated", votes)
    assert main(workspace) == "finished"
    entries = workspace.entries()
    assert "an adjudication (1)" in export.left_out(export.chosen_layers(entries), entries)[1]
    adjudication.edit(partial(operations.accept, ids=["0-0"]))
    assert main(workspace) == "adjudicated"


def test_work_that_does_not_continue_the_import_displaces_it_when_it_is_finished(workspace):
    suggested = start(workspace, "suggested", SUGGESTED, accepts=1)
    assert main(workspace) == "gold"
    start(workspace, "corrected", accepts=1)
    suggested.edit(partial(operations.accept, ids=["2-2"]))
    assert main(workspace) == "corrected"
    entries = workspace.entries()
    assert "“suggested”" in export.left_out(export.chosen_layers(entries), entries)[0]
    suggested.edit(partial(operations.accept, ids=["4-4"]))
    assert main(workspace) == "suggested"


def test_work_on_a_second_import_does_not_displace_the_first(workspace):
    (id,) = workspace.add("visit.conllu", to_bytes([SUGGESTED], WRITABLE["conllu"])[0])
    editor = Editor(workspace, workspace.start_layer(id, SUGGESTED, mode="manual"))
    editor.edit(partial(operations.accept, ids=["0-0"]))
    assert main(workspace) == "gold"


def test_any_work_displaces_a_text_without_mentions(tmp_path):
    (workspace := Workspace(tmp_path)).add("visit.txt", GOLD.text.encode())
    start(workspace, "suggested", SUGGESTED, accepts=1)
    assert main(workspace) == "suggested"


def test_an_adjudication_that_needed_no_decision_is_main(tmp_path):
    workspace = Workspace(tmp_path)
    annotators = [Annotator.start(workspace, name, "[Ann|a] saw [her|a].") for name in "ab"]
    for annotator in annotators:
        annotator.do(operations.accept, annotator.editor.layer.order)
    assert adjudicated(*annotators).questions == []
    assert main(workspace) == "adjudicated"


def test_a_curation_is_main_over_all_that_came_before_it(tmp_path):
    def import_project(**members):
        packed = {
            f"{'curation' if name == 'CURATION_USER' else 'annotation'}/visit.txt/{name}.tsv": (
                to_bytes([document], WRITABLE["webanno"])[0]
            )
            for name, document in members.items()
        }
        data = zipped(packed | {"exportedproject.json": b"{}"})
        return workspace.add_all([("project.zip", data)])[0]

    workspace = Workspace(tmp_path)
    import_project(ann=SUGGESTED)
    start(workspace, "finished", SUGGESTED, accepts=3)
    curation, _ = import_project(ann=SUGGESTED, CURATION_USER=GOLD)
    assert main(workspace) == "curation"
    entries = workspace.entries()
    assert export.left_out(export.chosen_layers(entries), entries) == [
        "Not taken, as a curation came after their edits (1): “finished” of visit."
    ]
    editor = Editor(workspace, workspace.start_layer(curation, GOLD, mode="manual"))
    editor.edit(partial(operations.accept, ids=["0-0"]))
    assert main(workspace) == "corrected"
    import_project(CURATION_USER=SUGGESTED)
    assert main(workspace) == "curation 2"


def test_the_users_choice_holds_until_it_is_taken_back_or_deleted(workspace):
    start(workspace, "finished", accepts=3)
    empty = start(workspace, "empty", bare(GOLD))
    for id, expected in ((1, "gold"), (None, "finished"), (empty.id, "empty")):
        workspace.layers.choose_main(1, id)
        assert main(workspace) == expected
    workspace.layers.remove(empty.id)
    assert main(workspace) == "finished"


def test_an_export_says_what_it_takes_and_what_it_leaves(workspace):
    workspace.add("other.txt", b"Hello.")
    start(workspace, "finished", accepts=3)
    start(workspace, "draft", accepts=1)
    entries = workspace.entries()
    assert export.summary(taken := export.chosen_layers(entries)) == [
        "Layer “finished”: 1 document, 3 mentions.",
        "Layer “imported”: 1 document, 0 mentions.",
    ]
    assert export.left_out(taken, entries) == ["Not taken, but edited later (1): “draft” of visit."]
    assert export.summary(taken := export.chosen_layers(entries, "draft")) == [
        "Layer “draft”: 1 document (1 not finished), 3 mentions."
    ]
    assert export.left_out(taken, entries) == ["Left out, as they have no such layer (1): other."]


def test_a_layer_begun_from_nothing_is_finished_when_the_user_says_so(workspace):
    editor = start(workspace, "own", bare(GOLD))
    editor.edit(partial(operations.add_matches, spans=[(0, 1)], entity=None))
    entry = workspace.entry(editor.id)
    assert (entry.reviewed, entry.mentions, entry.status) == (1, 1, "in progress")
    assert export.left_out([entry], workspace.entries()) == [
        "Not taken, but with over twice the mentions (1): “gold” of visit."
    ]
    workspace.layers.declare_finished(editor.id, True)
    assert workspace.entry(editor.id).status == "finished"


def test_renaming_and_deleting_single_layers(workspace):
    editor = start(workspace, "corrected", accepts=1)
    for name, cause in (("gold", "already"), (" ", "1 to 60"), ("x" * 61, "1 to 60")):
        with pytest.raises(CorefError, match=cause):
            workspace.layers.rename(editor.id, name)
    workspace.layers.rename(editor.id, " second  pass ")
    with pytest.raises(CorefError, match="holds the text of “second pass”"):
        workspace.layers.remove(1)
    workspace.layers.remove(editor.id)
    assert workspace.document(1).entities == GOLD.entities
    workspace.layers.remove(1)
    assert workspace.entries() == []


def test_an_annotator_manages_no_layer_and_displaces_gold_only_by_work(workspace, tmp_path):
    ann = Workspace(tmp_path, session=team.sign_in(tmp_path, team.add(tmp_path, "ann")))
    assign(workspace, workspace.entries(), workspace.team(), "text", "general", Job())
    assert (main(workspace), main(ann)) == ("gold", "ann")
    for action in (
        partial(ann.layers.choose_main, 1, 2),
        partial(ann.layers.rename, 2, "x"),
        partial(ann.layers.remove, 2),
        partial(workspace.layers.declare_finished, 2, True),
    ):
        with pytest.raises(AccessError):
            action()


def test_assigning_reads_a_fixed_number_of_layers_for_each_document(tmp_path, monkeypatch):
    workspace, read = Workspace(tmp_path), []
    workspace.add_all((f"{number}.txt", b"Hello.") for number in range(60))
    team.add(tmp_path, "ann")
    texts, entry = workspace.entries(), rows.Entry
    monkeypatch.setattr(rows, "Entry", lambda *row: read.append(row) or entry(*row))
    assert assign(workspace, texts, workspace.team(), "text", "general", Job()) == 60
    assert 60 <= len(read) <= 5 * 60
    assert assign(workspace, texts, workspace.team(), "text", "general", Job()) == 0


@pytest.mark.parametrize(
    ("fixture", "expected"), [("version-1", "corrected"), ("workspace-2", "adjudicated")]
)
def test_an_upgraded_workspace_knows_its_work(tmp_path, fixture, expected):
    shutil.copy(Path(__file__).parents[2] / "fixtures" / fixture / "workspace.sqlite", tmp_path)
    workspace = Workspace(tmp_path)
    assert export.chosen_layers(workspace.entries())[0].name == expected
    for entry in workspace.entries():
        assert entry.edits == len(Editor(workspace, entry.id).undoable)
        assert entry.finished == (0 < entry.mentions == entry.reviewed)


def test_an_edit_is_stored_with_named_fields(workspace):
    editor = start(workspace, "corrected", accepts=1)
    with closing(sqlite3.connect(workspace.folder / "workspace.sqlite")) as database:
        (stored,) = database.execute("SELECT changes FROM edits WHERE revision = 1").fetchone()
    before = {"spans": [[0, 1]], "entity": 1}
    change = {"id": "0-0", "before": before, "after": before | {"reviewed": True}}
    assert json.loads(stored) == {"mentions": [change]}
    assert workspace.edits.history(editor.id)[1:] == editor.history[1:]
