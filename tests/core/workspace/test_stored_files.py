"""A workspace stores documents as they were read, and their files for faithful exports."""

from dataclasses import asdict, fields
from functools import partial

import pytest

from coref_core import formats
from coref_core.data.document import (
    Attribution,
    Cue,
    Document,
    Link,
    Mention,
    Origin,
    Partition,
    Source,
    Syntax,
    Token,
)
from coref_core.editing import operations
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE
from coref_core.formats.io.companions import bundled
from coref_core.workspace import Workspace, export, readings
from coref_core.workspace.database import transaction
from coref_core.workspace.documents import packed, unpacked
from harness.record_specimens import RECORD_SPECIMENS
from harness.specimens import BRAT, CONLL, DIALECTS, ENTITIES, LINKED, SPECIMENS, TEXT
from harness.tool_specimens import READ_ONLY

EVERY_KIND = SPECIMENS | LINKED | DIALECTS | READ_ONLY | RECORD_SPECIMENS


def test_every_field_of_a_document_is_stored():
    document = Document(
        name="a\ud800",
        part=2,
        text="Ann 😀 left",
        tokens=(
            Token("Ann", 0, 3, speaker="Bo", syntax=Syntax("Ann", "PROPN", "NNP", "_", 2, "nsubj")),
            Token("_", 3, 3, empty=True, attachments=(("2", "obj"),)),
            Token("went", 6, 10),
        ),
        sentence_starts=(0, 2),
        mentions=(Mention("a", ((0, 1), (2, 3)), head=0, attributes=(("etype", "person"),)),),
        partition=Partition((("a",),), names=("e1",)),
        links=(Link("bridging", "a", ("b",), "part"),),
        attributions=(Attribution(2, "speaker", "a"),),
        scores=(("a", "b", 0.1 + 0.2),),
        score_kind="logit",
        votes=(("first", Partition((("a", "b"),))),),
        candidates=(Mention("b", ((1, 2),)),),
        must_link=(("a", "b"),),
        cannot_link=(("b", "a"),),
        cues=(Cue(0, "00:00:01.000", "00:00:02.500"),),
        warnings=("Odd.",),
        source=Source("jsonl", has_text=True, other_layers=("predicted",)),
        origin=Origin("a.jsonl", "jsonl", "ends=excluded", "utf-8", b"\xef\xbb\xbf", "cp1252"),
    )
    unset = [f.name for f in fields(Document) if getattr(document, f.name) == f.default]
    assert unset == ["language", "is_edited"]  # The workspace has columns for these.
    assert asdict(unpacked(packed(document))) == asdict(document)


@pytest.mark.parametrize("name", EVERY_KIND)
def test_a_document_opens_as_it_was_read_with_no_reader(tmp_path, monkeypatch, name):
    read = formats.from_bytes(EVERY_KIND[name], "file")
    ids = (workspace := Workspace(tmp_path)).add("file", EVERY_KIND[name])
    with monkeypatch.context() as patch:
        patch.setattr(formats, "from_bytes", None)
        stored = [workspace.document(id) for id in ids if workspace.entry(id).name == "imported"]
    assert stored == read
    for format in WRITABLE.values():
        assert formats.to_bytes(stored[:1], format) == formats.to_bytes(read[:1], format)


def test_a_reader_that_changes_moves_no_mention_and_its_export_says_what_is_lost(
    tmp_path, monkeypatch
):
    (id,) = (workspace := Workspace(tmp_path)).add("a.conll", CONLL.encode())
    other = formats.from_bytes(b"Other words.", "a.txt")
    with monkeypatch.context() as patch:
        patch.setattr(formats, "from_bytes", lambda *_, **__: other)
        data, warnings = formats.to_bytes([workspace.document(id)], WRITABLE["conll"])
    assert formats.from_bytes(data, "a.conll")[0].entities == ENTITIES
    assert "no longer reads as it did" in " ".join(warnings)


def test_an_import_keeps_no_folder_and_goes_whole_with_its_document(tmp_path):
    workspace = Workspace(tmp_path)
    (id,), _ = workspace.add_all([("home/ann/a.conllu", b"1\tHi" + b"\t_" * 8 + b"\n\n")])
    document = workspace.imported(id)
    assert document.origin.file == "a.conllu"
    assert [warning.split(":")[0] for warning in document.warnings] == ["a.conllu"]
    workspace.layers.remove_documents([workspace.entry(id).document])
    with transaction(tmp_path) as database:
        assert database.execute("SELECT * FROM readings").fetchall() == []


def test_short_files_do_not_pile_up_in_memory(tmp_path):
    workspace = Workspace(tmp_path)
    for number in range(210):
        workspace.imported(*workspace.add(f"{number}.txt", f"Ann has {number} cats.".encode()))
    assert len(readings.CACHE) == 200


def test_a_text_and_its_offsets_each_keep_their_encoding(tmp_path):
    offsets, text = (part.replace("aunt", "äunt") for part in (BRAT, TEXT))
    workspace = Workspace(tmp_path)
    content = bundled(offsets.encode("cp850"), text.encode("utf-16"))
    (layer,) = workspace.add("a.ann", content, "encoding=cp850")
    document = workspace.imported(layer)
    assert document.entities[1] == ["her äunt", "She"]
    assert (document.origin.encoding, document.origin.text_encoding) == ("cp850", "utf-16-le")


def test_files_that_were_read_are_kept_up_to_a_bound_in_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(readings, "_BYTES_A_TOKEN", readings.CACHE_BYTES // 100)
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
