import shutil
import time

import pytest

from coref_core import CorefError
from coref_core.editing.editor import Editor
from coref_core.editing.rereading import Helpers
from coref_core.workspace import Workspace
from coref_core.workspace.edits import Edits
from coref_ui.views.annotate.editor_session import EditorSession
from harness.editors import ANN, BEA, SHE, open_editor
from harness.tabs import Tab


@pytest.fixture
def tab(tmp_path):
    return Tab(EditorSession(open_editor(tmp_path / "workspace")))


def restarted(session, workspace=None):
    return EditorSession(Editor(workspace or session.editor.workspace, session.editor.id))


def test_the_text_goes_once_and_then_only_changes(tab):
    assert (tab.reply["text"]["words"][0], len(tab.reply["mentions"])) == ("Ann", 5)
    tab.ask("accept", BEA).send()
    assert ("text" in tab.reply, list(tab.reply["mentions"])) == (False, [BEA])


def test_labels_go_once_and_then_for_the_entities_that_changed(tab):
    layer = tab.session.editor.layer
    ann, bea = (str(layer.mentions[id].entity) for id in (ANN, BEA))
    assert (tab.reply["labels"][ann], tab.reply["labels"][bea]) == ("Ann", "Bea")
    tab.send()
    assert tab.reply["labels"] == {}
    tab.ask("delete", ANN).send()
    assert tab.reply["labels"] == {ann: "she"}


def test_records_have_named_fields_and_leave_out_defaults(tab):
    state = tab.session.editor.layer.mentions[BEA]
    plain = {"spans": [list(state.spans[0])], "entity": state.entity}
    assert tab.reply["mentions"][BEA] == plain
    tab.ask("name", BEA, text="Bea").ask("accept", BEA).send()
    assert tab.reply["mentions"][BEA] == plain | {"reviewed": True}
    assert tab.reply["entities"] == {str(state.entity): {"name": "Bea"}}
    assert tab.reply["base"] == {"revision": 2, "origin": f"{tab.name} 1"}


def test_a_request_that_is_sent_again_counts_once_even_after_a_restart(tab):
    tab.ask("accept", ANN).ask("delete", BEA).send(reply_is_lost=True)
    tab.ask("undo").send(reply_is_lost=True)
    tab.session = restarted(tab.session)
    assert tab.send() == ["done"] * 3
    assert tab.session.editor.revision == 3


def test_a_refused_request_is_not_made_out_of_turn_after_a_restart(tab):
    tab.ask("delete", BEA).send()
    tab.ask("redo").ask("undo").send(reply_is_lost=True)
    tab.session = restarted(tab.session)
    assert tab.send() == ["refused", "done"]
    assert BEA in tab.session.editor.layer.mentions


def test_a_stale_tab_overwrites_nothing_after_a_restart(tab):
    other = Tab(restarted(tab.session))
    other.ask("note", ANN, text="theirs").send()
    tab.ask("undo").ask("note", ANN, text="mine")
    tab.session = restarted(tab.session)
    assert tab.send() == ["refused", "refused"]
    assert (tab.reply["mentions"][ANN]["note"], tab.reply["elsewhere"]) == ("theirs", 1)
    assert tab.ask("note", ANN, text="mine").send() == ["done"]


def test_requests_for_another_workspace_are_left_alone(tab, tmp_path):
    tab.ask("delete", ANN)
    tab.session = EditorSession(open_editor(tmp_path / "another"))
    assert (tab.send(), tab.session.editor.revision) == ([], 0)


def test_a_restored_backup_with_as_many_edits_is_told_apart(tab, tmp_path):
    shutil.copytree(tmp_path / "workspace", tmp_path / "restored")
    tab.ask("accept", ANN).send()
    tab.session = restarted(tab.session, Workspace(tmp_path / "restored"))
    Tab(tab.session).ask("delete", BEA).send()
    assert tab.ask("undo").send() == ["refused"]
    assert "text" in tab.reply


def test_edits_to_a_deleted_layer_are_refused(tab):
    tab.session.editor.workspace.layers.remove(tab.session.editor.id)
    assert tab.ask("note", ANN, text="late").send() == ["refused"]
    assert tab.reply["failure"] == "This layer has been deleted."


def test_a_request_that_cannot_be_saved_is_not_answered(tab, monkeypatch):
    def full(*_):
        raise CorefError("The disk is full.")

    with monkeypatch.context() as disk:
        disk.setattr(Edits, "append", full)
        assert tab.ask("accept", ANN).send() == []
    assert (tab.reply["failure"], tab.reply["mentions"]) == ("The disk is full.", {})
    assert tab.send() == ["done"]


@pytest.mark.parametrize(
    ("op", "id", "more"),
    [
        ("accept", "9-9", {}),
        ("move", SHE, {"rank": 8}),
        ("move", SHE, {"entity": 99}),
        ("create", "x", {"span": [0, 1]}),
        ("resize", SHE, {"span": [2, 99]}),
    ],
)
def test_a_senseless_request_is_refused_and_the_next_goes_on(tab, op, id, more):
    assert tab.ask(op, id, **more).ask("accept", ANN).send() == ["refused", "done"]


def test_a_nonreferring_mention_keeps_its_mark_and_joins_nothing(tab):
    layer = tab.session.editor.layer
    tab.ask("nonreferring", SHE, on=True).ask("move", SHE, partner=ANN)
    assert tab.ask("merge", SHE, partner=ANN).send() == ["done", "refused", "refused"]
    spans = [layer.mentions[id].spans[0] for id in (SHE, BEA)]
    assert tab.ask("add_matches", spans=spans, partner=ANN).send() == ["done"]
    assert layer.mentions[BEA].entity == layer.mentions[ANN].entity
    assert layer.members[layer.mentions[SHE].entity] == {SHE}
    assert layer.mentions[SHE].attributes == (("nonreferring", "yes"),)


def test_a_links_target_may_be_a_candidate_that_the_page_has_yet_to_show(tab):
    editor = tab.session.editor
    editor.workspace.scheme.store("[link.copula]")
    for rank in (0, 8):
        tab.ask("link", BEA, kind="copula", label="", rank=rank)
    assert tab.send() == ["done", "refused"]
    assert list(editor.layer.arcs) == [("copula", BEA, ANN)]


@pytest.mark.parametrize("error", [KeyError("m1"), CorefError("The model is gone.")])
def test_a_failed_analysis_of_changed_tokens_is_reported_and_editing_goes_on(tab, error):
    def analyse(*_):
        raise error

    tab.session.take(tab.session.editor.source, Helpers(None, None), analyse)
    tab.ask("break", at=2).send()
    while tab.reply["rereading"]:
        time.sleep(0.05)
        tab.send()
    assert str(error) in tab.reply["problem"]
    assert tab.ask("accept", ANN).send() == ["done"]


def test_taking_back_a_step_of_typing_touches_no_other_edit(tab):
    layer = tab.session.editor.layer
    tab.ask("note", ANN, text="kept").ask("undo", step="typing").send()
    for text in ("B", "Bee"):
        tab.ask("name", BEA, text=text).pending[-1]["id"] += "/typing"
    tab.ask("undo", step="typing").send()
    assert (layer.mentions[ANN].note, layer.entities[layer.mentions[BEA].entity].name) == (
        "kept",
        "",
    )
