"""A workspace reads its files again, and must find the tokens that its edits count."""

import hashlib
import json
import re
import shutil
from functools import partial
from pathlib import Path

import pytest

from coref_core.editing import operations
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE, limits
from coref_core.formats.io.companions import bundled, unbundled
from coref_core.workspace import Workspace, export, imports
from coref_core.workspace.database import transaction
from harness.specimens import BRAT, CONLL, ENTITIES, SPECIMENS, TEXT

# Written by release 0.1.0, with what that release read back and exported. Never regenerate it.
RELEASED = Path(__file__).parents[2] / "fixtures" / "workspace-2-encodings"
AS_RELEASED = json.loads((RELEASED / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", AS_RELEASED)
def test_a_released_workspace_gives_the_same_text_edits_and_export(tmp_path, name):
    shutil.copy(RELEASED / "workspace.sqlite", tmp_path)
    workspace, layer = Workspace(tmp_path), AS_RELEASED[name]["layer"]
    document = workspace.document(layer)
    files = export.separate_files(workspace, [workspace.entry(layer)], None, [])
    files.pop("annotation.conf", None)  # That release wrote none.
    assert AS_RELEASED[name] == {
        "layer": layer,
        "text": document.text,
        "words": list(document.words),
        "sentence_starts": list(document.sentence_starts),
        "entities": document.entities,
        "encoding": document.origin.encoding,
        "export_sha256": hashlib.sha256(
            without_additions(name, b"".join(files.values()))
        ).hexdigest(),
    }


def without_additions(name, data):
    """The release wrote no placeholder trees, and gave a new mention no head from the file's."""
    if name.endswith(".txt"):
        return re.sub(rb"\tX\t_\t_\t\d\t(root|dep)\t\d:\1", rb"\t_" * 6, data)
    if name == "utf-16.conllu":
        return data.replace("--2".encode("utf-16-le"), b"")
    return data


def as_first_released(folder, format, content, segmentation=None):
    """The rows that the first release wrote, which record no encoding and no speakers."""
    with transaction(folder, writes=True) as database:
        digest = hashlib.sha256(content).hexdigest()
        database.execute("INSERT INTO files VALUES (1, 'old', ?, ?, ?)", (format, digest, content))
        database.execute(
            "INSERT INTO documents (id, owner, name, words_sha256, tokens) "
            "VALUES (1, 'local', 'old', '', 0)"
        )
        database.execute(
            "INSERT INTO layers (document, name, file, position, segmentation, mentions) "
            "VALUES (1, 'imported', 1, 0, ?, 0)",
            (segmentation and json.dumps(segmentation),),
        )
    return Workspace(folder).imported(1)


def test_an_old_file_keeps_the_encoding_that_it_was_given_and_meets_no_limit(tmp_path, monkeypatch):
    for name in ("FILE_BYTES", "TOKENS", "NESTING"):
        monkeypatch.setattr(limits, name, limits.Limit(1, name))
    word = "Она улыбнулась ему".replace(" ", "_").encode("cp1251")
    document = as_first_released(tmp_path, "conll", CONLL.encode().replace(b"left", word))
    assert document.words[6] == word.decode("cp1252")
    assert [mention.id for mention in document.mentions] == ["0-0", "2-3", "2-2", "5-5"]


@pytest.mark.parametrize(
    "content", [b"A: x\nB: y\n", b"entity,start,end\n1,0,3", "小明看见了他的姐姐。".encode("gbk")]
)
def test_an_old_text_stays_a_text_with_its_tokens(tmp_path, content):
    document = as_first_released(
        tmp_path, "text", content, {"tokens": [[0, 3], [3, 9]], "sentences": [0]}
    )
    text = content.decode("cp1252", "replace")
    assert [(t.text, t.speaker) for t in document.tokens] == [(text[:3], None), (text[3:9], None)]


def test_an_old_record_keeps_its_layer_whatever_other_keys_it_has(tmp_path):
    record = json.loads(SPECIMENS["jsonl e2e"]) | {"text": "Other words", "tokens": ["x"]}
    assert as_first_released(tmp_path, "jsonl", json.dumps(record).encode()).entities == ENTITIES


@pytest.mark.parametrize("name", SPECIMENS)
def test_a_stored_file_needs_no_tokenizer_and_no_guess(tmp_path, monkeypatch, name):
    data, text = unbundled(SPECIMENS[name])
    if name == "text":
        data = "Анна: Я увидела брата.\nОлег: Она улыбнулась ему.\n".encode("cp1251")
    workspace = Workspace(tmp_path)
    ids = workspace.add("file", bundled(data, text) if text else data)
    before = list(map(workspace.imported, ids))
    imports.CACHE.clear()
    monkeypatch.setattr("coref_core.tokenisation.tokeniser._CHUNK", None)
    monkeypatch.setattr("coref_core.formats.io.decoding.charset_normalizer", None)
    assert list(map(workspace.imported, ids)) == before
    assert name != "text" or before[0].tokens[-1].speaker == "Олег"


def test_short_files_do_not_pile_up_in_memory(tmp_path):
    workspace = Workspace(tmp_path)
    for number in range(210):
        workspace.imported(*workspace.add(f"{number}.txt", f"Ann has {number} cats.".encode()))
    assert len(imports.CACHE) == 200


def test_a_text_and_its_offsets_each_keep_their_encoding(tmp_path):
    offsets, text = (part.replace("aunt", "äunt") for part in (BRAT, TEXT))
    workspace = Workspace(tmp_path)
    content = bundled(offsets.encode("cp850"), text.encode("utf-16"))
    (layer,) = workspace.add("a.ann", content, "encoding=cp850")
    document = workspace.imported(layer)
    assert document.entities[1] == ["her äunt", "She"]
    assert (document.origin.encoding, document.origin.text_encoding) == ("cp850", "utf-16-le")


def test_files_that_were_read_are_kept_up_to_a_bound_in_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(imports, "_BYTES_A_TOKEN", imports.CACHE_BYTES // 100)
    workspace = Workspace(tmp_path)
    layers = [workspace.add(f"{n}.txt", b"word " * 10)[0] for n in range(12)]
    read = list(map(workspace.imported, layers))
    assert workspace.imported(layers[3]) is read[3]
    assert workspace.imported(layers[2]) is not read[2]
    (book,) = workspace.add("book.txt", b"word " * 1000)
    assert workspace.imported(book) is workspace.imported(book)


def test_two_layers_of_one_json_file_are_both_imported_once(tmp_path):
    workspace = Workspace(tmp_path)
    ids = workspace.add("a.jsonl", SPECIMENS["jsonl e2e"])
    assert workspace.add("a.jsonl", SPECIMENS["jsonl e2e"]) == ids
    assert [(e.name, workspace.document(e.id).entities) for e in workspace.entries()] == [
        ("imported", ENTITIES),
        ("predicted", [["Ann", "She"]]),
    ]


def test_the_same_file_with_other_options_is_another_layer(tmp_path):
    workspace = Workspace(tmp_path)
    files = [("a.ann", BRAT.encode()), ("a.txt", TEXT.encode())]
    ids = [workspace.add_all(files, options)[0][0] for options in (None, "links=Bridging")]
    assert [workspace.document(id).entities[0] for id in ids] == [
        ["Ann", "her"],
        ["Ann", "her aunt"],
    ]


def editor_of(workspace, name, content):
    (source,) = workspace.add(name, content)
    return Editor(
        workspace, workspace.start_layer(source, workspace.imported(source), mode="manual")
    )


def test_a_windows_file_comes_out_of_the_workspace_with_just_the_edit(tmp_path):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-16")

    workspace = Workspace(tmp_path)
    editor = editor_of(workspace, "a.conll", saved(CONLL))
    editor.edit(partial(operations.delete, ids=["5-5"]))
    files = export.separate_files(workspace, [workspace.entry(editor.id)], None, warnings := [])
    assert (files, warnings) == ({"news_a_1.conll": saved(CONLL.replace("\t(3)", "\t-"))}, [])


@pytest.mark.parametrize("format", WRITABLE)
def test_names_notes_and_flags_are_exported_or_listed(tmp_path, format):
    name, note = "Ann (née O'Neil), 1-2", "=who? a|b: 100%"
    workspace = Workspace(tmp_path)
    editor = editor_of(workspace, "a.conll", CONLL.encode())
    editor.edit(partial(operations.rename, id=editor.layer.order[0], name=name))
    editor.edit(partial(operations.retype, id=editor.layer.order[0], type="person"))
    editor.edit(partial(operations.describe, id="2-2", note=note))
    editor.edit(partial(operations.describe, id="2-2", unsure=True))
    files = export.separate_files(
        workspace, [workspace.entry(editor.id)], WRITABLE[format], warnings := []
    )
    (source,), _ = workspace.add_all(files.items())
    layer = Editor(
        workspace, workspace.start_layer(source, workspace.imported(source), mode="manual")
    ).layer
    if format in ("conllu", "brat", "sacr", "csv"):
        assert layer.entities[1][:2] == (name, "person")
        assert (layer.mentions["2-2"].note, layer.mentions["2-2"].unsure) == (note, True)
    else:
        assert all(lost in " ".join(warnings) for lost in ("entity names", "notes", "“not sure”"))
