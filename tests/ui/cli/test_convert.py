"""Every command takes any format, folder or zip."""

import json
import zipfile
from pathlib import Path

import pytest

from coref_core import read
from coref_core.formats import WRITABLE
from coref_core.formats.io.archive import zipped
from harness.specimens import BRAT, CONLL, ENTITIES, SPECIMENS, TEXT


@pytest.mark.parametrize("format", WRITABLE.values(), ids=WRITABLE)
def test_convert_follows_the_ending_and_the_result_scores_as_the_original(corefscope, format):
    Path("a.conll").write_text(CONLL)
    out = "out" + format.extensions[0].upper()
    status, _, errors = corefscope(f"convert a.conll -o {out}")
    assert (status, "columns (5)" in errors) == (0, format.name != "conll")
    assert json.loads(corefscope(f"score a.conll {out} --json")[1])["metrics"]["conll"]["f1"] == 1


def test_many_documents_need_a_folder_or_zip_where_a_file_holds_one(corefscope):
    Path("two.conllu").write_bytes(SPECIMENS["conllu rich"])
    status, _, errors = corefscope("convert two.conllu -o out.ann")
    assert (status, "--to brat" in errors, list(Path().glob("out*"))) == (2, True, [])
    for out in ("out", "out.zip"):
        assert corefscope(f"convert two.conllu -o {out} --to brat")[0] == 0
        assert [document.name for document in read(out)] == ["rich", "second"]
    assert len(zipfile.ZipFile("out.zip").namelist()) == 5
    assert json.loads(corefscope("score out out.zip --json")[1])["metrics"]["b3"]["f1"] == 1


def test_options_follow_from_and_a_text_named_beside_its_offsets_is_no_document(corefscope):
    Path("a.ann").write_text(BRAT.replace("Coref", "Link"))
    Path("a.txt").write_text(TEXT)
    assert "--from links=Link" in corefscope("convert a.ann a.txt")[2]
    (line,) = corefscope("convert a.ann a.txt --from links=Link")[1].splitlines()
    assert len(json.loads(line)["clusters"]) == 2


def test_brat_goes_through_the_workspace_byte_for_byte(corefscope):
    files = {"a.ann": BRAT.replace("\n", "\r\n").encode(), "a.txt": TEXT.encode("utf-16")}
    Path("in.zip").write_bytes(zipped(files))
    assert corefscope("import in.zip --workspace w")[::2] == (0, "Imported 1 document.\n")
    assert corefscope("export -o out --workspace w")[0] == 0
    Path("out/annotation.conf").unlink()
    assert {file.name: file.read_bytes() for file in Path("out").iterdir()} == files
    assert corefscope("export -o a.xmi --workspace w")[0] == 0
    assert read("a.xmi")[0].entities == ENTITIES
