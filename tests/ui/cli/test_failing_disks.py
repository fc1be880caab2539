"""Commands in processes of their own, where the system really refuses to write."""

import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from coref_core import CorefError, write
from coref_core.formats import from_bytes
from coref_core.workspace import Workspace, database
from harness.helpers import STORY

COMMAND = Path(sys.executable).with_name("corefscope")
VERSION_1 = Path(__file__).parents[2] / "fixtures" / "version-1" / "workspace.sqlite"
# File modes bind root only once it has given up this capability.
UNPRIVILEGED = [] if os.getuid() else ["setpriv", "--bounding-set=-dac_override"]


def call(line, folder, *, room=None, unbuffered="", stdout=subprocess.PIPE):
    """With `room`, no file can grow beyond that many bytes, as on a full disk."""
    return subprocess.run(
        [*UNPRIVILEGED, COMMAND, *line.split()],
        cwd=folder,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=stdout,
        stderr=subprocess.PIPE,
        preexec_fn=room and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))),
    )


@pytest.mark.parametrize("unbuffered", ["", "1"], ids=["buffered", "unbuffered"])
@pytest.mark.parametrize(
    "line", ["convert a.conll", "score a.conll a.conll --json", "score --help", "--version"]
)
class TestStandardOutput:
    @pytest.fixture(autouse=True)
    def document(self, tmp_path):
        write(STORY, tmp_path / "a.conll")

    def test_a_full_disk_is_an_error(self, tmp_path, line, unbuffered):
        with (tmp_path / "out").open("wb") as out:
            done = call(line, tmp_path, room=10, unbuffered=unbuffered, stdout=out)
        assert done.returncode == 2
        assert done.stderr == b"error: Standard output cannot be written (File too large).\n"

    def test_a_closed_pipe_ends_the_command_quietly(self, tmp_path, line, unbuffered):
        reader, writer = os.pipe()
        os.close(reader)
        with os.fdopen(writer, "wb") as out:
            done = call(line, tmp_path, unbuffered=unbuffered, stdout=out)
        assert (done.returncode, done.stderr) == (141, b"")


def left_by_a_crash(root, *, old, log):
    """A workspace in which a layer was renamed. With `log`, only the -wal file knows that."""
    (live := root / "live").mkdir()
    shutil.copy(VERSION_1, live)
    if not old:
        Workspace(live).entries()
    (folder := root / "w").mkdir()
    with closing(sqlite3.connect(live / database.FILE_NAME, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("UPDATE layers SET name = 'latest' WHERE name = 'corrected'")
        if not log:
            connection.execute("PRAGMA wal_checkpoint")
        for ending in ("", "-wal") if log else ("",):
            shutil.copy(live / f"{database.FILE_NAME}{ending}", folder)
    return folder


@pytest.mark.parametrize("log", [False, True], ids=["closed", "commits in the log"])
@pytest.mark.parametrize("old", [False, True], ids=["current", "version 1"])
@pytest.mark.parametrize("disk", ["read-only", "full"])
def test_export_and_backup_rescue_a_workspace(tmp_path, disk, old, log):
    folder = left_by_a_crash(tmp_path, old=old, log=log)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    room = 100 if disk == "full" else None
    for path in [] if room else [*before, folder]:
        path.chmod(0o555)

    refused = call("team add Ann --workspace w", tmp_path, room=room)
    assert (refused.returncode, b"`corefscope backup`" in refused.stderr) == (2, True)
    exported = call("export -o - --layer latest --workspace w", tmp_path, room=room)
    (document,) = from_bytes(exported.stdout, "out.jsonl")
    assert document.entities == [["Ned", "him", "his"], ["A neighbour"]]
    copied = call(
        f"backup -o {'/dev/stdout' if room else 'copy'} --workspace w", tmp_path, room=room
    )
    copy = copied.stdout if room else (tmp_path / "copy").read_bytes()
    (tmp_path / database.FILE_NAME).write_bytes(copy)
    assert [e.name for e in Workspace(tmp_path).entries()] == ["imported", "latest", "imported"]
    assert {path: path.read_bytes() for path in before} == before
    folder.chmod(0o755)


def test_a_copy_that_does_not_fit_leaves_no_file_and_spares_the_last(tmp_path):
    folder = left_by_a_crash(tmp_path, old=True, log=False)
    room = VERSION_1.stat().st_size - 1
    refused = call("team list --workspace w", tmp_path, room=room)
    assert b"workspace.version-1.sqlite: cannot be written" in refused.stderr
    (folder / "monday").write_text("The last backup")
    assert call("backup -o w/monday --workspace w", tmp_path, room=room).returncode == 2
    assert sorted(path.name for path in folder.iterdir()) == ["monday", database.FILE_NAME]
    assert (folder / "monday").read_text() == "The last backup"


def test_a_snapshot_takes_no_edit_and_sees_no_later_one(tmp_path):
    workspace, other_handle = Workspace(tmp_path), Workspace(tmp_path / "x" / "..")
    workspace.add("a.txt", b"One.")
    with database.snapshot(tmp_path):
        other_handle.add("b.txt", b"Two.")
        with pytest.raises(CorefError, match="readonly"):
            workspace.add("c.txt", b"Three.")
        assert [entry.file_name for entry in workspace.entries()] == ["a.txt"]
    assert [entry.file_name for entry in workspace.entries()] == ["a.txt", "b.txt"]
