"""What is deleted leaves the disk, and what is kept is closed to other accounts."""

import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from coref_core import formats
from coref_core.language import long_texts
from coref_core.workspace import Workspace, database, deletion

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "version-1" / "workspace.sqlite"
SECRET = b"Zebulon hid the ledger in the loft. " * 1400
OTHER = b"Maria runs a bakery by the bridge. " * 1400


@pytest.fixture(autouse=True)
def scratch_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(long_texts, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(long_texts, "_erased", set())
    monkeypatch.delenv(long_texts.SIZE_VARIABLE)
    umask = os.umask(0o022)
    yield
    os.umask(umask)


def cache(document):
    """Keep the words on disk, as a parse does."""
    stored = long_texts.Stored(lambda words: {"words": words}, lambda arrays: arrays["words"])
    words = np.frombuffer(document.text.encode(), np.uint8)
    long_texts.recalled(document, "words", stored, lambda: words)


def holding(word, root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).parts[0] for path in files if word in path.read_bytes()}


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


@pytest.mark.parametrize("what", ["document", "last layer", "analysis", "upload"])
def test_a_deleted_text_is_nowhere_on_the_disk(tmp_path, monkeypatch, what):
    workspace = Workspace(tmp_path / "w")
    (kept,) = workspace.add("other.txt", OTHER)
    connect = sqlite3.connect

    def as_most_builds_do(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", as_most_builds_do)
    # Another connection keeps the write-ahead log from being removed.
    with closing(connect(workspace.folder / database.FILE_NAME)) as other_tab:
        other_tab.execute("SELECT * FROM layers").fetchall()
        analysis = workspace.analyses.create()
        if what in ("analysis", "upload"):
            workspace.analyses.upload(analysis, ["key"], [("secret.txt", SECRET)])
        else:
            (layer,) = workspace.add("secret.txt", SECRET)
        (secret,) = formats.from_bytes(SECRET, "secret.txt")
        for document in (secret, replace(secret, sentence_starts=(0,)), workspace.document(kept)):
            cache(document)
        assert holding(b"Zebulon", tmp_path) == {"w", "cache"}

        {
            "document": lambda: workspace.layers.remove_documents(
                [workspace.entry(layer).document]
            ),
            "last layer": lambda: workspace.layers.remove(layer),
            "analysis": lambda: workspace.analyses.remove(analysis),
            "upload": lambda: workspace.analyses.remove_corpus(analysis, "key"),
        }[what]()
        cache(secret)  # A job that was still running.
        assert holding(b"Zebulon", tmp_path) == set()
        assert holding(b"Maria", tmp_path) == {"w", "cache"}


def test_deleting_reaches_what_an_earlier_release_left(tmp_path):
    (folder := tmp_path / "w").mkdir()
    shutil.copy(VERSION_1, folder)
    (entry := tmp_path / "cache" / "texts" / ("0" * 64)).mkdir(parents=True)
    (entry / "words.npy").write_bytes(SECRET)
    workspace = Workspace(folder)
    workspace.add("secret.txt", SECRET)
    assert b"neighbour" in (folder / "workspace.version-1.sqlite").read_bytes()
    workspace.layers.remove_documents(entry.document for entry in workspace.entries())
    assert holding(b"neighbour", tmp_path) == holding(b"Zebulon", tmp_path) == set()


def test_an_upload_that_does_not_read_can_be_deleted():
    assert list(deletion.documents_in([("a.conllu", b"\0"), ("b.zip", b"PK")])) == []


def test_a_new_workspace_its_log_and_its_backup_are_private(tmp_path):
    folder, backup = tmp_path / "w", tmp_path / "monday.sqlite"
    with database.transaction(folder, writes=True):
        assert len(list(folder.iterdir())) == 3
        assert open_to_others(folder, *folder.iterdir()) == []
    backup.write_text("Last week's")
    database.back_up(folder, backup)
    assert open_to_others(backup) == []


@pytest.mark.parametrize("shares_its_folder", [False, True])
def test_an_existing_workspace_and_cache_become_private(tmp_path, shares_its_folder):
    for made in (folder := tmp_path / "w") / "models", (texts := tmp_path / "cache" / "texts"):
        made.mkdir(parents=True)
    for name in (database.FILE_NAME, "workspace.version-0.sqlite"):
        shutil.copyfile(VERSION_1, folder / name)
    if shares_its_folder:
        (folder / "notes.txt").touch()
    Workspace(folder).entries()
    cache(*formats.from_bytes(OTHER, "other.txt"))
    left_open = ["w", "notes.txt"] if shares_its_folder else []
    assert open_to_others(texts, folder, *folder.iterdir()) == left_open
