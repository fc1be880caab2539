import sqlite3
from contextlib import closing

import pytest

from coref_core import CorefError
from coref_core.workspace import Workspace

TWO = b'{"doc_key": "a", "sentences": [["Hi"]]}\n{"doc_key": "b", "sentences": [["Bye"]]}\n'


def test_documents_outlive_the_handle_and_are_stored_once(tmp_path):
    ids = Workspace(tmp_path / "new").add("x'; DROP TABLE files; --.jsonl", TWO)
    again = Workspace(tmp_path / "new")
    assert again.add("x'; DROP TABLE files; --.jsonl", TWO) == ids
    assert [again.document(entry.id).text for entry in again.entries()] == ["Hi", "Bye"]


def test_a_handle_reaches_only_its_owners_documents(tmp_path):
    mine, theirs = Workspace(tmp_path), Workspace(tmp_path, "visitor")
    first, _ = mine.add("two.jsonl", TWO)
    theirs.remove(first)
    assert theirs.entries() == []
    with pytest.raises(CorefError, match="no document"):
        theirs.document(first)
    assert mine.document(first).name == "a"


def test_removing_one_document_leaves_its_neighbour(tmp_path):
    workspace = Workspace(tmp_path)
    first, second = workspace.add("two.jsonl", TWO)
    workspace.remove(first)
    assert [workspace.document(entry.id).name for entry in workspace.entries()] == ["b"]
    workspace.remove(second)
    assert workspace.add("two.jsonl", TWO)[0] > second


def test_a_file_that_does_not_read_is_not_stored(tmp_path):
    with pytest.raises(CorefError, match="empty"):
        Workspace(tmp_path).add("empty.txt", b"")
    assert Workspace(tmp_path).entries() == []


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("user_version = 99", "newer"), ("application_id = 1", "another program")],
)
def test_a_database_that_is_not_ours_to_open_is_left_untouched(tmp_path, pragma, message):
    Workspace(tmp_path).add("two.jsonl", TWO)
    with closing(sqlite3.connect(path := tmp_path / "workspace.sqlite")) as database:
        database.execute(f"PRAGMA {pragma}")
    before = path.read_bytes()
    with pytest.raises(CorefError, match=message):
        Workspace(tmp_path).entries()
    assert path.read_bytes() == before
