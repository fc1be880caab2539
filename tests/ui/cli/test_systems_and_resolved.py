"""`score` with presets and several responses, and `--to resolved`."""

import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from coref_core import write
from harness.helpers import STORY, marked

RIGHT = marked("[Ann|a] met [Bo|b]. [She|a] thanked [him|b].")
WRONG = marked("[Ann|a] met [Bo|b]. [She|b] thanked [him|a].")
RESOLVED = "Maria runs a bakery. Maria opened the bakery in May, and Maria's brother helps.\n"


@pytest.fixture
def systems(corefscope):
    for name, wrong in (("key", 0), ("good", 1), ("bad", 8)):
        documents = [replace(WRONG if n < wrong else RIGHT, name=f"d{n}") for n in range(8)]
        write(documents, f"{name}.jsonl")


def test_several_responses_are_scored_as_each_alone_and_tested_in_pairs(corefscope, systems):
    names = ["good.jsonl", "bad.jsonl", "key.jsonl"]
    flags = "--json --per-document --preset crac"
    report = json.loads(corefscope(f"score key.jsonl {' '.join(names)} {flags}")[1])
    assert [system["name"] for system in report["systems"]] == names
    for system in report["systems"]:
        alone = json.loads(corefscope(f"score key.jsonl {system.pop('name')} {flags}")[1])
        assert system == {part: alone[part] for part in ("metrics", "intervals", "documents")}
        assert {"mor", "zero"} <= system["metrics"].keys()
    assert (report["match"], report["singletons"]) == ("head", "drop")
    assert [(t["first"][0], t["second"][0], t["p"], t["p_holm"]) for t in report["tests"]] == [
        ("g", "b", 2 / 128, 4 / 128),
        ("g", "k", 1, 1),
        ("b", "k", 2 / 256, 6 / 256),
    ]
    assert report["tests"][0]["difference"] < 0


def test_the_tables_say_what_is_significant(corefscope, systems):
    out = corefscope("score key.jsonl good.jsonl bad.jsonl key.jsonl")[1]
    assert re.findall(r"(?m)\b(yes|no)$", out) == ["yes", "no", "yes"]
    assert "corrected for 3 tests" in " ".join(out.split())
    assert "so few documents" in " ".join(
        corefscope("score key.jsonl good.jsonl key.jsonl")[1].split()
    )


def test_one_document_gives_no_test_and_a_bad_response_is_named(corefscope):
    for name, document in (("a", RIGHT), ("b", WRONG), ("other", STORY)):
        write(document, f"{name}.jsonl")
    assert "gives no test" in corefscope("score a.jsonl a.jsonl b.jsonl")[1]
    status, out, errors = corefscope("score a.jsonl b.jsonl other.jsonl")
    assert (status, out) == (2, "")
    assert "error: other.jsonl: " in errors
    assert "conll or crac" in corefscope("score a.jsonl b.jsonl --preset crak")[2]


@pytest.mark.parametrize("jobs", [1, 2])
def test_resolved_texts_go_to_a_folder_again_and_again(corefscope, jobs):
    Path("out").mkdir()
    Path("out/a.resolved.txt").write_text("an earlier result")
    Path("a.txt").write_text("Ann lost her hat.")
    Path("b.txt").write_text("Bob came. He left.")
    line = f"resolve a.txt b.txt -o out --to resolved --model general-light --jobs {jobs}"
    assert corefscope(line)[0] == 0
    assert Path("out/a.resolved.txt").read_text() == "Ann lost Ann's hat.\n"
    assert Path("out/b.resolved.txt").read_text() == "Bob came. Bob left.\n"


def test_an_annotation_can_be_written_as_resolved_text(corefscope):
    write([STORY, marked("[Anna|a] ist nicht mit ihm, und [sie|a] kam her.", "de")], "in.conllu")
    status, out, errors = corefscope("convert in.conllu --to resolved")
    assert (status, out) == (0, f"{RESOLVED}\nAnna ist nicht mit ihm, und sie kam her.\n")
    assert "de: the text is in German" in errors
    corefscope("convert in.conllu -o all.resolved.txt")
    assert Path("all.resolved.txt").read_text() == out
    corefscope("convert in.conllu -o all.zip --to resolved")
    assert zipfile.ZipFile("all.zip").read("test.resolved.txt").decode() == RESOLVED


def test_resolved_text_never_replaces_its_input(corefscope):
    Path("a.txt").write_text(STORY.text)
    status, _, errors = corefscope("resolve a.txt -o a.txt --to resolved")
    assert (status, Path("a.txt").read_text()) == (2, STORY.text)
    assert "a.txt is an input" in errors


def test_the_guides_examples(corefscope):
    """Figures may move with the models, so only the words around them are compared."""
    guide = (Path(__file__).parents[3] / "docs" / "command-line.md").read_text("utf-8")
    blocks = "".join(re.findall(r"```console\n(.*?)```", guide, re.S))
    examples = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", blocks)
    assert examples
    for line, shown in examples:
        if written := re.fullmatch(r'echo "(.*)" > (\S+)', line):
            Path(written[2]).write_text(f"{written[1]}\n")
            continue
        status, out, _ = corefscope(line.partition(" ")[2])
        words = [re.sub(r"-?\d[\d.,e-]*|\b(yes|no)\b", "0", own).split() for own in (out, shown)]
        assert (status, words[0]) == (0, words[1])
