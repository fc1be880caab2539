import shutil
import time
from functools import partial
from pathlib import Path

import pytest

from coref_core import CorefError
from coref_core.agreement.adjudication import Adjudication
from coref_core.editing import operations
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE, to_bytes
from coref_core.formats.io.archive import zipped
from coref_core.workspace import Workspace, export, team
from coref_core.workspace.quota import Quota
from coref_core.workspace.readings import bare
from coref_core.workspace.team import AccessError
from harness.helpers import STORY, conllu, marked

GOLD = conllu(
    "Ann PROPN 2 nsubj _ Entity=(secret1-person-1); left VERB 0 root; "
    "it PRON 2 obj _ Bridge=secret1<secret2|Entity=(secret2-object-1)"
).encode()


@pytest.fixture
def handles(tmp_path):
    """Layer 1 is gold, 2 is Ann's and 3 is Ben's."""
    secrets = {
        name: team.add(tmp_path, name, lead=name == "lead") for name in ("ann", "ben", "lead")
    }
    found = {n: Workspace(tmp_path, session=team.sign_in(tmp_path, s)) for n, s in secrets.items()}
    (gold,) = found["lead"].add("gold.conllu", GOLD)
    start = bare(found["lead"].imported(gold), mentions=True)
    for member, name in enumerate(("ann", "ben"), 1):
        found["lead"].start_layer(gold, start, mode="manual", name=name, member=member)
    return found


def accept(editor):
    editor.edit(partial(operations.accept, ids=editor.layer.order[:1]))


def test_secrets_are_long_and_stored_only_as_hashes(tmp_path):
    secret = team.add(tmp_path, "Ann")
    token = team.sign_in(tmp_path, f" {secret}\n")
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert len(secret) >= 43
    assert b"Ann" in stored
    assert secret.encode() not in stored
    assert token.encode() not in stored
    for wrong in ("", secret[:-1], token):
        with pytest.raises(AccessError):
            team.sign_in(tmp_path, wrong)


def test_an_annotator_sees_neither_gold_nor_the_others(handles):
    ann = handles["ann"]
    assert [entry.name for entry in ann.entries()] == ["ann"]
    for other in (1, 3):
        for reach in (ann.entry, ann.imported, ann.document, ann.edits.history):
            with pytest.raises(CorefError, match="not in this workspace"):
                reach(other)
    assert ann.imported(2).mentions == ()
    for format in WRITABLE.values():
        files = export.separate_files(ann, ann.entries(), format, [])
        assert b"Ann" in b"".join(files.values())
        assert b"secret" not in b"".join(files.values())
    assert "secret" not in repr([ann.edits.history(2), ann.imported(2).source])


def test_only_the_lead_changes_the_workspace(handles):
    ann = handles["ann"]
    for forbidden in (
        lambda: ann.add("x.txt", b"Hello."),
        lambda: ann.add_all([("x.txt", b"Hello.")]),
        lambda: ann.start_layer(2, ann.document(2), mode="manual"),
        lambda: ann.layers.remove_documents([1]),
        lambda: ann.layers.withdraw(2),
        ann.backup,
        ann.team,
    ):
        with pytest.raises(AccessError):
            forbidden()
    assert len(handles["lead"].entries()) == 3


def test_only_its_annotator_edits_a_layer(handles):
    accept(editor := Editor(handles["ann"], 2))
    for other in (handles["ben"], handles["lead"], Workspace(editor.workspace.folder)):
        with pytest.raises(CorefError):
            other.edits.append(2, 1, editor.history[-1], editor.layer, 1)
        with pytest.raises(CorefError):
            other.layers.remember(2, mode="assisted", model="fiction")
    assert [entry.reviewed for entry in handles["lead"].entries()] == [0, 1, 0]
    with pytest.raises(CorefError, match="without edits"):
        handles["lead"].layers.withdraw(2)
    handles["lead"].layers.withdraw(3)
    assert handles["ben"].entries() == []


def test_revoking_ends_open_handles_and_renewing_brings_the_work_back(handles, tmp_path):
    editor = Editor(handles["ann"], 2)
    team.revoke(tmp_path, "ANN")
    for attempt in (handles["ann"].entries, partial(accept, editor)):
        with pytest.raises(AccessError):
            attempt()
    back = Workspace(tmp_path, session=team.sign_in(tmp_path, team.renew(tmp_path, "ann")))
    assert [entry.name for entry in back.entries()] == ["ann"]
    with pytest.raises(AccessError):
        handles["ann"].entries()


def test_a_session_ends_on_signing_out_and_in_time(handles, tmp_path, monkeypatch):
    team.sign_out(tmp_path, handles["ann"].session)
    assert handles["ben"].entries()
    for handle in (handles["ann"], Workspace(tmp_path, session="")):
        with pytest.raises(AccessError):
            handle.entries()
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + team.SESSION_SECONDS)
    with pytest.raises(AccessError):
        handles["ben"].entries()


def test_a_quota_refuses_what_is_too_large_and_keeps_the_rest(tmp_path):
    workspace = Workspace(tmp_path, quota=Quota(file_bytes=5000, tokens=30, layers=2))
    story = to_bytes([STORY], WRITABLE["jsonl"])[0]
    added, faults = workspace.add_all([("long.txt", b"word " * 31), ("story.jsonl", story)])
    assert "31 tokens" in faults[0]
    for name, content, cause in (
        ("big.txt", b"x" * 5001, "5,000 bytes"),
        ("packed.txt", zipped({"a.txt": b"Hello."}), "no zips"),
    ):
        with pytest.raises(CorefError, match=cause):
            workspace.add(name, content)
    workspace.start_layer(added[0], marked("Hello."), mode="manual")
    with pytest.raises(CorefError, match="holds 2"):
        workspace.add("more.txt", b"Hello.")
    assert len(workspace.entries()) == 2


def test_a_workspace_of_version_2(tmp_path):
    """Never regenerate the fixture."""
    shutil.copy(Path(__file__).parents[2] / "fixtures/workspace-2/workspace.sqlite", tmp_path)
    assert [m[1:] for m in team.members(tmp_path)] == [("ann", False, True), ("ben", False, False)]
    ann = Workspace(tmp_path, session=team.sign_in(tmp_path, "the fixture's secret"))
    assert [ann.document(entry.id).entities for entry in ann.entries()] == [
        [["Ann", "She"], ["Eva"]]
    ]
    work = Adjudication(Workspace(tmp_path), 4)
    assert (work.votes.annotators, work.proposal.questions) == (("ann", "ben"), [])
    assert Workspace(tmp_path).document(4).entities == [["Ann"], ["Eva", "She"]]
    work.editor.undo()
    assert len(work.proposal.questions) == 1
