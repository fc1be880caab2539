"""JSON, tables and text that would read as something else are named, or read rightly."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from coref_core import CorefError, read
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.io.archive import zipped
from coref_core.formats.io.companions import bundled
from coref_core.workspace import Workspace, readings
from harness.record_specimens import RECORD_SPECIMENS
from harness.specimens import ENTITIES, SPECIMENS, TEXT, reread

RELEASED = Path(__file__).parents[2] / "fixtures" / "workspace-misread-records"
WORDS = [["Ann", "met", "her", "aunt", "."], ["She", "left", "."]]


def load(content, options=None, name="file"):
    content = json.dumps(content) if isinstance(content, dict) else content
    return from_bytes(content.encode() if isinstance(content, str) else content, name, options)[0]


@pytest.mark.parametrize(
    ("record", "option"),
    [
        ({"sentences": WORDS, "clusters": [[[0, 1], [2, 3]], [[2, 4], [5, 6]]]}, "ends=excluded"),
        ({"text": TEXT, "clusters": [[[0, 2], [8, 10]], [[8, 15], [18, 20]]]}, "ends=included"),
    ],
)
def test_the_other_convention_for_ends_is_read_rightly(record, option, tmp_path):
    document = load(record)
    assert document.entities == ENTITIES and "were read with their ends" in document.warnings[0]
    assert (load(record, option).entities, load(record, option).warnings) == (ENTITIES, ())
    assert load(record, "verbatim=yes").entities != ENTITIES
    workspace = Workspace(tmp_path)
    (id,) = workspace.add("a.jsonl", json.dumps(record).encode())
    assert Workspace(tmp_path).document(id).entities == ENTITIES


def test_unclear_ends_are_refused_unless_the_file_settles_them():
    record = {"sentences": WORDS, "clusters": [[[0, 1], [5, 6]]]}
    with pytest.raises(CorefError, match="ends=excluded or --from ends=included"):
        load(record)
    document = load(record, "ends=included")
    for again in (
        reread(document, WRITABLE["jsonl"])[0],
        load(record | {"predicted_clusters": [[[2, 2]]]}),
        load({"tokens": [*WORDS[0], *WORDS[1]], "clusters_token_offsets": record["clusters"]}),
    ):
        assert again.entities == document.entities == [["Ann met", "She left"]]


def test_sound_spans_raise_no_doubt_and_one_past_the_end_names_the_option():
    assert not load({"sentences": WORDS, "clusters": [[[0, 1], [2, 3]]]}).warnings
    assert not load({"text": "她走了。她笑了。", "clusters": [[[0, 1], [4, 5]]]}).warnings
    with pytest.raises(CorefError, match="ends=excluded"):
        load({"sentences": WORDS, "clusters": [[[7, 8]]]})


def table(*cells):
    rows = (f"{cell},{at},{at},0,a b c d\n" for at, cell in enumerate(cells))
    return "entity,start,end,context_start,context\n" + "".join(rows)


@pytest.mark.parametrize("cell", ["#N/A", "#REF!", "#NV", "#Н/Д", "NA", "nan", "-", "-1"])
def test_a_missing_value_is_no_entity(cell):
    document = load(table("#1", cell, "#1", cell))
    assert document.entities == [["a", "c"], ["b"], ["d"]]
    assert f"{cell} in 2 rows" in document.warnings[0]
    literal = load(table("#1", cell, "#1", cell), "cells=literal")
    assert (
        literal.entities == reread(literal, WRITABLE["csv"])[0].entities == [["a", "c"], ["b", "d"]]
    )


@pytest.mark.parametrize("spelling", ["zoë", "ZOË", "Zoe\u0308"])
def test_a_document_is_one_however_its_name_is_spelled(spelling):
    rows = f"{spelling},e\u0308,0,0,0,a b\nZoë,ë,1,1,0,a b\nZoë,ë,2,2,2,c\n"
    content = f"document,entity,start,end,context_start,context\n{rows}".encode()
    (document,) = from_bytes(content, "a.csv")
    assert (document.name, document.entities) == ("Zoë", [["a", "b", "c"]])
    assert len(from_bytes(content, "a.csv", "verbatim=yes")) == 2
    assert len(from_bytes(content.replace(b"0,0,0,a b", b"0,0,0,x y"), "a.csv")) == 2
    twins = to_bytes([document, replace(document, name=spelling)], WRITABLE["csv"])[0]
    assert len(from_bytes(twins, "a.csv")) == 2


def test_a_whole_number_is_one_entity_however_it_is_written(tmp_path):
    workspace = Workspace(tmp_path)
    (id,) = workspace.add("a.csv", table("1", "1.0", "1.1", "1.10").encode())
    readings.CACHE.clear()
    assert workspace.document(id).entities == [["a", "b"], ["c"], ["d"]]


@pytest.mark.parametrize("separator", ["\t", ",", ";", " "])
def test_a_table_of_unknown_columns_is_not_prose(separator):
    text = "id form chain\n1 Ann x\n2 left y\n3 early z\n".replace(" ", separator)
    with pytest.raises(CorefError, match="a table whose first row is “id, form, chain”"):
        load(text, name="a.columns")
    assert "It is a table" in load(text, name="a.txt").warnings[0]
    assert not load(text, "text").warnings


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ('<NAME ID="1">Ann</NAME> left.', "XML or HTML tags"),
        ("[Ann]1 lost [her]1 hat.", "bracketed mentions"),
        ('[["Ann", "left"]]', "lists of strings"),
        ("\tAnn left.\n\tShe ran, fell, and rose.\n\tThen [sic] she sat.[1]\n", None),
    ],
)
def test_markup_in_plain_text_is_named(text, seen):
    assert [seen in warning for warning in load(text).warnings] == [True] * bool(seen)


def test_keys_that_were_not_understood_are_named():
    (warning,) = load({"sentences": WORDS, "chains": [[[0, 0]]], "genre": "nw"}).warnings
    assert "not understood: chains." in warning
    assert "--from preco" in load(RECORD_SPECIMENS["preco"], "jsonl").warnings[0]
    assert "marks no mentions" in load({"sentences": WORDS, "clusters": []}).warnings[0]
    with pytest.raises(CorefError, match="The keys here are: words, chains"):
        load({"words": WORDS, "chains": []})


def test_a_folder_names_the_table_that_it_passes_over(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.csv").write_text("von,bis,wer\n0,3,1\n")
    assert "no known format: a.csv" in read(tmp_path)[0].warnings[0]
    with pytest.raises(CorefError, match="starts with “von,bis,wer”"):
        read(tmp_path / "a.csv")


def test_a_zip_names_it_too(tmp_path):
    content = zipped(
        {"a.txt": TEXT.encode(), "b.csv": b"von,bis\n0,3\n", "TypeSystem.xml": b"<a/>"}
    )
    (tmp_path / "all.zip").write_bytes(content)
    warnings = []
    Workspace(tmp_path / "workspace").add_all([("all.zip", content)], warnings=warnings)
    for (warning,) in (warnings, read(tmp_path / "all.zip")[0].warnings):
        assert "no known format: b.csv. " in warning


def test_rarer_column_names_count_only_where_the_usual_ones_are_missing():
    rare = bundled(b"begin,end,surface,entityNum\n0,3,Ann,1\n8,11,her,1\n", TEXT.encode())
    assert load(rare).entities == ENTITIES[:1]
    usual = load(SPECIMENS["csv"].replace(b"type", b"surface"))
    assert usual.mentions[0].attributes == (("surface", "person"),)


def test_words_that_look_like_contractions_stay_whole():
    words = ("Her", "id", "is", "im", "Id", "wed", "wont", "dont", "I", "'d")
    assert load("Her id is im Id wed wont dont I'd").words == words


def test_misread_files_in_a_released_workspace_keep_their_words_and_edits(tmp_path):
    """The fixture and its readings were written by the release. Never regenerate them."""
    shutil.copy(RELEASED / "workspace.sqlite", tmp_path)
    workspace = Workspace(tmp_path)
    edited = [entry for entry in workspace.entries() if entry.edits]
    documents = {entry.document_name: workspace.document(entry.id) for entry in edited}
    readings = {name: [list(own.words), own.entities] for name, own in documents.items()}
    assert readings == json.loads((RELEASED / "expected.json").read_text(encoding="utf-8"))
