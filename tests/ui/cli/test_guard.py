"""No output of a command replaces a file that is still needed."""

import json
import shutil
from pathlib import Path

import pytest

from coref_core import read, write
from coref_core.workspace import Workspace
from harness.helpers import CAR, STORY, marked

RESOLVE = "resolve car.jsonl --rules none"
MODEL = Path(__file__).parents[2] / "fixtures" / "version-1" / "tree.model"


@pytest.fixture(autouse=True)
def files(corefscope, no_parser):
    Path("in").mkdir()
    Path("links").mkdir()
    for name in ("in/one", "in/two"):
        Path(f"{name}.jsonl").write_text(json.dumps(CAR | {"doc_key": name[3:]}))
    write(marked("[Eva|a] slept.", "other"), "in/other.conll")
    write(STORY, "gold.conll")
    write(STORY, "a.ann")
    Path("bad.jsonl").write_text("{")
    torn = CAR | {"must_link": [[0, 1], [1, 2]], "cannot_link": [[0, 2]]}
    Path("torn.jsonl").write_text(json.dumps(torn))
    shutil.copy(MODEL, "m.model")
    Path("c.toml").write_text("model = 'm.model'")
    Workspace(Path("w")).add("car.jsonl", Path("car.jsonl").read_bytes())
    Path("soft.jsonl").symlink_to("w/workspace.sqlite")
    Path("hard.jsonl").hardlink_to("w/workspace.sqlite")
    Path("links/car.jsonl").symlink_to("../w/workspace.sqlite")
    Path("alias.json").symlink_to("car.jsonl")
    Path("twin.json").hardlink_to("car.jsonl")
    Path("loop.jsonl").symlink_to("loop.jsonl")
    Path("busy").mkdir()
    Path("busy/workspace.sqlite-wal").write_text("edits")


def on_disk():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export --workspace w -o w/workspace.sqlite --to jsonl", "a workspace's own file"),
        ("export --workspace w -o w/workspace.sqlite-wal --to jsonl", "a workspace's own file"),
        ("export --workspace w -o soft.jsonl", "a workspace's own file"),
        ("export --workspace w -o hard.jsonl", "the workspace itself"),
        ("export --workspace w -o links", "a workspace's own file"),
        ("backup --workspace w -o in/../w/workspace.sqlite", "a workspace's own file"),
        ("backup --workspace w -o w/workspace.sqlite-shm", "a workspace's own file"),
        ("backup --workspace w -o w/workspace.version-1.sqlite", "a workspace's own file"),
        ("backup --workspace w -o hard.jsonl", "the workspace itself"),
        ("backup --workspace w -o busy/workspace.sqlite", "in use"),
        ("convert car.jsonl -o w/workspace.sqlite --to conll", "a workspace's own file"),
        ("convert a.ann -o a.txt --to conllu", "the text of a.ann"),
        ("convert a.txt --from brat -o a.txt --to conllu", "the text of a.ann"),
        ("convert gold.conll in/other.conll -o w/workspace.sqlite --to csv", "workspace's own"),
        ("convert in -o in/other.conll", "no earlier result"),
        ("convert car.jsonl -o loop.jsonl", "cannot be written"),
        (f"convert car.jsonl -o {'x' * 300}.jsonl", "cannot be written"),
        (f"{RESOLVE} --report car.jsonl", "an input"),
        (f"{RESOLVE} --report alias.json", "an input"),
        (f"{RESOLVE} --report twin.json", "an input"),
        (f"{RESOLVE} --report soft.jsonl", "a workspace's own file"),
        (f"{RESOLVE} -o out.jsonl --report in/../out.jsonl", "the report"),
        (f"{RESOLVE} -o out.ann --report out.txt", "the report"),
        (f"{RESOLVE} -o in --to jsonl --report in/car.jsonl", "the report"),
        (f"{RESOLVE} --report /dev/stdout", "where standard output goes"),
        (f"{RESOLVE} --config c.toml --report c.toml", "the settings file"),
        (f"{RESOLVE} --config c.toml -o m.model --to jsonl", "the model"),
        ("resolve in --rules none --report in/one.jsonl", "an input"),
        ("resolve car.jsonl bad.jsonl --rules none -o bad.jsonl", "was not read"),
        (f"{RESOLVE} torn.jsonl -o torn.jsonl", "an input that failed"),
        ("check gold.conll --repair --model m.model -o m.model --to conll", "the model"),
        ("errors gold.conll a.ann --html gold.conll", "an input"),
        ("errors gold.conll a.ann --html a.txt", "the text of a.ann"),
        ("errors gold.conll gold.conll --against in --html in/two.jsonl", "an input"),
        ("train gold.conll -o gold.conll", "an input"),
        ("train gold.conll --dev in -o in/other.conll", "an input"),
    ],
)
def test_a_needed_file_is_refused_and_nothing_changes(corefscope, line, cause):
    before = on_disk()
    status, output, errors = corefscope(line)
    assert (status, output) == (2, "")
    assert cause in errors
    assert on_disk() == before


def test_a_result_may_replace_its_own_input(corefscope):
    assert corefscope(f"{RESOLVE} -o car.jsonl")[0] == 0
    assert read("car.jsonl")[0].entities == [["A man", "his"], ["him"]]
    assert corefscope("convert a.ann -o a.ann")[0] == 0
    assert corefscope("convert in -o in --to jsonl")[0] == 0
    assert corefscope("convert gold.conll in/other.conll -o gold.conll")[0] == 0
    assert [document.name for document in read("gold.conll")] == ["test", "other"]


def test_a_command_can_be_repeated_over_its_earlier_outputs(corefscope):
    Path("in/other.conll").unlink()
    shutil.copy("m.model", "in")
    for _ in range(2):
        assert corefscope("resolve in --rules none -o in/all.conllu --report in/r.json")[0] == 0
        assert [document.name for document in read("in/all.conllu")] == ["one", "two"]
        assert corefscope("backup --workspace w -o links/workspace.sqlite")[0] == 0
        assert corefscope(f"{RESOLVE} -o /dev/null --to jsonl --report /dev/null")[0] == 0
