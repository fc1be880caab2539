import json
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import streamlit as st

from coref_core import CorefError, write
from coref_core.workspace import Workspace, team
from coref_ui.server import demo, modes, visitors
from coref_ui.widgets import model_choice
from harness.helpers import marked


def test_agree_reports_each_pair_and_alpha(corefscope, no_parser):
    for name, label in {"ann": "a", "ben": "b", "cy": "a"}.items():
        write(marked(f"[Ann|a] met [Eva|b]. [She|{label}] smiled."), f"{name}.conll")
    report = json.loads(corefscope("agree ann.conll ben.conll cy.conll --json")[1])
    assert [(p["a"][0], p["b"][0], p["metrics"]["muc"]["f1"]) for p in report["pairs"]] == [
        ("a", "b", 0),
        ("a", "c", 1),
        ("b", "c", 0),
    ]
    assert 0 < report["alpha"] < 1
    assert "The entities that they disagree on most" in corefscope("agree ann.conll ben.conll")[1]
    assert json.loads(corefscope("agree ann.conll ann.conll --json")[1])["alpha"] == 1
    assert corefscope("agree ann.conll")[0] == 2


def test_members_are_managed_and_a_backup_restores_them(corefscope):
    secret = corefscope("team add Ann --workspace w")[1].strip()
    assert corefscope("team add ann --workspace w")[0] == 2
    assert "The members are: Ann" in corefscope("team revoke Bob --workspace w")[2]
    corefscope("import car.jsonl --workspace w")
    Path("restored").mkdir()
    assert corefscope("backup -o restored/workspace.sqlite --workspace w")[0] == 0
    corefscope("team revoke Ann --workspace w")
    assert corefscope("team list --workspace w")[1] == "Ann\tannotator\trevoked\n"
    assert team.sign_in(Path("restored"), secret)
    assert len(Workspace(Path("restored")).entries()) == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--allow-host team.test", "no members"), ("--demo", "no files or workspace")],
)
def test_the_launcher_refuses_to_share_unprotected(corefscope, flags, cause):
    status, _, err = corefscope(f"app {flags} --workspace w --no-browser")
    assert status == 2
    assert cause in err


@pytest.fixture
def serving(monkeypatch):
    def configure(headers=None, **changes):
        options = {"address": "127.0.0.1", "allowedHosts": [], "enableCORS": True} | changes
        monkeypatch.setattr(st, "get_option", lambda name: options.get(name.split(".")[1], True))
        context = SimpleNamespace(headers={"Host": "localhost:8501"} | (headers or {}))
        monkeypatch.setattr(st, "context", context)
        return modes.mode(), modes.refusal(modes.mode()) is None

    return configure


def test_only_loopback_goes_without_sign_in_however_the_server_was_started(serving):
    assert serving() == serving({"Host": "[::1]:80"}, address="::1") == ("local", True)
    for exposure in ({"address": "0.0.0.0"}, {"address": None}, {"address": "192.0.2.1"}):
        assert serving(**exposure) == ("team", False)
        assert serving(**exposure, allowedHosts=["*"]) == ("team", False)
        assert serving(**exposure, allowedHosts=["localhost"]) == ("team", True)
        assert serving(**exposure, allowedHosts=["localhost"], enableCORS=False) == ("team", False)
    assert serving(allowedHosts=["team.test", "localhost"]) == ("team", True)
    assert serving({"Host": "rebound.test"}) == ("team", False)
    assert serving({"X-Forwarded-For": "192.0.2.9"}, allowedHosts=["localhost"]) == ("team", True)
    assert serving({"Origin": "http://other.test"}) == ("local", False)


def test_no_visitor_can_name_a_path(serving, monkeypatch, tmp_path):
    monkeypatch.setenv("COREFSCOPE_WORKSPACE", str(tmp_path))
    (tmp_path / "models").mkdir()
    (ours := tmp_path / "models/ours.model").touch()
    serving()
    assert model_choice.checked("/some/file") == "/some/file"
    serving(allowedHosts=["team.test"])
    assert model_choice.checked(str(ours)) == model_choice.first_usable(str(ours)) == str(ours)
    assert model_choice.first_usable("/some/file") == "auto"
    with pytest.raises(CorefError, match="models on this server"):
        model_choice.checked("/some/file")
    monkeypatch.setenv("COREFSCOPE_DEMO", "1")
    assert model_choice.checked("fiction") == "fiction-light"
    with pytest.raises(CorefError):
        model_choice.checked(str(ours))


def test_idle_visitors_are_removed_and_a_made_up_token_is_not_taken(monkeypatch):
    present = visitors.Visitors()
    idle, busy = present.meet(""), present.meet("../../host")
    for visitor in (idle, busy):
        visitor.workspace.add("note.txt", b"Hello.")
    assert busy.token != "../../host"
    idle.seen -= visitors.IDLE_SECONDS + 1
    present.remove_idle(time.monotonic())
    assert (idle.workspace.folder.exists(), present.meet(busy.token)) == (False, busy)
    assert present.meet(idle.token).workspace.entries() == []
    monkeypatch.setattr(visitors, "MOST_VISITORS", 2)
    with pytest.raises(CorefError, match="full"):
        present.meet("")


def test_a_long_job_rests_while_others_work_and_is_stopped_at_the_cap(monkeypatch):
    own, others, rests = 0.0, 0.0, []
    clock = SimpleNamespace(
        thread_time=lambda: own, process_time=lambda: own + others, sleep=rests.append
    )
    monkeypatch.setattr(demo, "time", clock)
    rest_if_due = demo.throttle()
    for own, others in ((0.25, 0), (1, 0), (1.5, 2)):  # noqa: B007
        rest_if_due()
    assert rests == [0, 2]
    own = 46
    with pytest.raises(CorefError, match="more work"):
        rest_if_due()
