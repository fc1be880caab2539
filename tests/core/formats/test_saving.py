"""Writing to the disk harms nothing that is there."""

import subprocess
import sys
from dataclasses import replace

import pytest

from coref_core import CorefError, read, write
from coref_core.formats import from_bytes
from coref_core.support.files import replacing
from harness.helpers import STORY
from harness.specimens import ENTITIES, SPECIMENS, TEXT


def test_brat_writes_its_text_and_replaces_nobodys(tmp_path):
    write(STORY, tmp_path / "a.ann")
    assert (tmp_path / "a.txt").read_bytes() == STORY.text.encode()
    (tmp_path / "b.txt").write_text("Precious")
    with pytest.raises(CorefError, match="another text"):
        write(STORY, tmp_path / "b.ann")
    (tmp_path / "c.txt").write_bytes(saved := STORY.text.encode("utf-16"))
    write(STORY, tmp_path / "c.ann")
    assert [(tmp_path / name).read_bytes() for name in ("b.txt", "c.txt")] == [b"Precious", saved]
    assert not (tmp_path / "b.ann").exists()


def test_a_failed_write_of_two_files_changes_neither(tmp_path, monkeypatch):
    write(from_bytes(SPECIMENS["sacr"], "file"), tmp_path / "a.ann")
    calls = []

    def disk_full_at_the_second(_):
        calls.append(None)
        if len(calls) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full_at_the_second)
    with pytest.raises(CorefError, match="No space left"):
        write(STORY, tmp_path / "a.ann")
    assert [(d.text.strip(), d.entities) for d in read(tmp_path)] == [(TEXT.strip(), ENTITIES)]
    assert len(list(tmp_path.iterdir())) == 3


def test_names_of_documents_cannot_leave_the_folder(tmp_path):
    names = ["../../up", "/etc/x", "README", "a", "A", "nul", "她" * 300]
    write([replace(STORY, name=name) for name in names], tmp_path / "out", format="brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len(read(tmp_path / "out")) == len(names)


def test_the_drafts_of_a_killed_export_go_with_the_next_and_those_of_a_live_one_stay(tmp_path):
    killed_midway = (
        "import os, sys, pathlib; from coref_core.support.files import write_folder; "
        "os.fsync = lambda _: os._exit(9); write_folder(pathlib.Path(sys.argv[1]), {'a': b'A'})"
    )
    for _ in range(2):
        assert subprocess.run([sys.executable, "-c", killed_midway, tmp_path]).returncode == 9
        assert len(list(tmp_path.iterdir())) == 1
    with replacing(tmp_path / "live.txt") as draft:
        write([STORY], tmp_path, format="jsonl")
        draft.write_text("Whole")
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".jsonl", ".txt"]
