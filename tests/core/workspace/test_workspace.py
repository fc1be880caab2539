import io
import sqlite3
import zipfile
from contextlib import closing

import pytest

from coref_core import CorefError
from coref_core.workspace import Workspace, database, export

TWO = b'{"doc_key": "a", "sentences": [["Hi"]]}\n{"doc_key": "b", "sentences": [["Bye"]]}\n'


def test_documents_outlive_the_handle_and_are_stored_once(tmp_path):
    ids = Workspace(tmp_path / "new").add("x'; DROP TABLE files; --.jsonl", TWO)
    again = Workspace(tmp_path / "new")
    assert again.add("x'; DROP TABLE files; --.jsonl", TWO) == ids
    assert [again.document(entry.id).text for entry in again.entries()] == ["Hi", "Bye"]


def test_a_handle_reaches_only_its_owners_documents(tmp_path):
    mine, theirs = Workspace(tmp_path), Workspace(tmp_path, "visitor")
    first, _ = mine.add("two.jsonl", TWO)
    theirs.layers.remove_documents([mine.entry(first).document])
    assert theirs.entries() == []
    with pytest.raises(CorefError, match="not in this workspace"):
        theirs.document(first)
    assert mine.document(first).name == "a"


def test_removing_one_document_leaves_its_neighbour(tmp_path):
    workspace = Workspace(tmp_path)
    first, second = workspace.add("two.jsonl", TWO)
    workspace.layers.remove_documents([workspace.entry(first).document])
    assert [workspace.document(entry.id).name for entry in workspace.entries()] == ["b"]
    workspace.layers.remove_documents([workspace.entry(second).document])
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
    with closing(sqlite3.connect(path := tmp_path / "workspace.sqlite")) as connection:
        connection.execute(f"PRAGMA {pragma}")
    before = path.read_bytes()
    with pytest.raises(CorefError, match=message):
        Workspace(tmp_path).entries()
    assert path.read_bytes() == before


def test_another_annotation_of_a_document_becomes_a_layer_and_replaces_nothing(tmp_path):
    workspace = Workspace(tmp_path)
    annotated = b'{"doc_key": "a", "sentences": [["Hi"]], "clusters": [[[0, 0]]]}'
    first, _ = workspace.add("two.jsonl", TWO)
    workspace.add("a.jsonl", annotated)
    workspace.add("a.jsonl", annotated, layer="gold")
    layers = [entry for entry in workspace.entries() if entry.document_name == "a"]
    assert [(entry.name, entry.mentions) for entry in layers] == [
        ("imported", 0),
        ("imported 2", 1),
        ("gold", 1),
    ]
    assert export.chosen_layers(layers) == layers[1:2]
    with pytest.raises(CorefError, match="never changed"):
        workspace.edits.append(first, 0, None, None, 0)


def test_a_plain_text_keeps_the_tokens_that_it_was_first_given(tmp_path, monkeypatch):
    (id,) = Workspace(tmp_path).add("note.txt", "She didn't wait for them. 她走了。".encode())
    monkeypatch.setattr("coref_core.tokenisation.tokeniser._CHUNK", None)
    assert [token.text for token in Workspace(tmp_path).document(id).tokens] == [
        "She",
        "did",
        "n't",
        *("wait", "for", "them", "."),
        *"她走了。",
    ]


def test_a_zip_is_read_in_memory_without_its_stray_files(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in {"../up.txt": "Up.", "__MACOSX/._x": "\0", "in/empty.txt": ""}.items():
            archive.writestr(name, content)
    workspace = Workspace(tmp_path / "workspace")
    _, faults = workspace.add_all([("all.zip", buffer.getvalue()), ("bad.zip", b"no")])
    assert [entry.file_name for entry in workspace.entries()] == ["up.txt"]
    assert [fault.partition(":")[0] for fault in faults] == ["all.zip/in/empty.txt", "bad.zip"]
    assert [path.name for path in tmp_path.iterdir()] == ["workspace"]


def test_a_backup_opens_as_a_workspace(tmp_path):
    workspace = Workspace(tmp_path / "old")
    workspace.add("two.jsonl", TWO)
    (tmp_path / "workspace.sqlite").write_bytes(workspace.backup())
    assert Workspace(tmp_path).entries() == workspace.entries()


@pytest.mark.parametrize(
    "script", ["ALTER TABLE layers ADD colour;", "DROP TABLE edits; NONSENSE;"]
)
def test_a_migration_backs_up_first_and_is_all_or_nothing(tmp_path, monkeypatch, script):
    (id, _) = Workspace(tmp_path).add("two.jsonl", TWO)
    with monkeypatch.context() as later:
        later.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, script])
        if "NONSENSE" in script:
            with pytest.raises(CorefError, match="syntax error"):
                Workspace(tmp_path).entries()
        else:
            assert len(Workspace(tmp_path).entries()) == 2
    if "NONSENSE" not in script:
        (tmp_path / f"workspace.version-{len(database.MIGRATIONS)}.sqlite").replace(
            tmp_path / "workspace.sqlite"
        )
    assert Workspace(tmp_path).document(id).text == "Hi"
