import pytest

from coref_core import CorefError
from coref_core.editing.editor import Editor
from coref_core.workspace import Workspace
from coref_ui.annotate.desk import Desk
from tests.core.test_editing import ANN, BEA, SHE, open_editor


@pytest.fixture
def desk(tmp_path):
    return Desk(open_editor(tmp_path))


def send(desk, *requests, revision=0, client="tab"):
    numbered = [request | {"seq": seq} for seq, request in enumerate(requests, 1)]
    message = {"layer": desk.editor.id, "client": client, "cursor": ANN, "position": 0, "seen": 0}
    return desk.exchange(message | {"revision": revision, "requests": numbered})


def test_the_text_goes_once_and_then_only_changes(desk):
    first = send(desk, revision=None)
    assert (first["text"]["words"][0], len(first["mentions"])) == ("Ann", 5)
    later = send(desk, {"op": "accept", "ids": [BEA]})
    assert ("text" in later, list(later["mentions"])) == (False, [BEA])


def test_a_request_that_is_sent_again_counts_once_even_after_a_restart(desk):
    requests = {"op": "accept", "ids": [ANN]}, {"op": "delete", "ids": [BEA]}, {"op": "undo"}
    send(desk, *requests[:2])
    send(desk, *requests)
    restarted = Desk(Editor(desk.editor.workspace, desk.editor.id))
    assert send(restarted, *requests)["acknowledged"] == restarted.editor.revision == 3


def test_a_request_that_cannot_be_saved_is_not_acknowledged(desk, monkeypatch):
    def full(*_):
        raise CorefError("The disk is full.")

    with monkeypatch.context() as disk:
        disk.setattr(Workspace, "append", full)
        reply = send(desk, {"op": "accept", "ids": [ANN]})
    assert (reply["acknowledged"], reply["failure"], reply["mentions"]) == (
        0,
        "The disk is full.",
        {},
    )
    assert send(desk, {"op": "accept", "ids": [ANN]})["acknowledged"] == 1


@pytest.mark.parametrize(
    "asked",
    [
        {"op": "accept", "ids": ["9-9"]},
        {"op": "move", "ids": [SHE], "rank": 8},
        {"op": "move", "ids": [SHE], "entity": 99},
        {"op": "create", "ids": ["x"], "span": [0, 1]},
        {"op": "resize", "ids": [SHE], "span": [2, 99]},
        {"op": "redo"},
    ],
)
def test_a_senseless_request_is_refused_and_the_next_goes_on(desk, asked):
    reply = send(desk, asked, {"op": "accept", "ids": [ANN]})
    assert [notice["kind"] for notice in reply["notices"]] == ["refused", "done"]
