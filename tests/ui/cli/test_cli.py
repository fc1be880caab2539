import json
import socket
from pathlib import Path

import pytest

from coref_core import read, write
from harness.helpers import CAR, english_samples, marked

WRONG = marked("[Ann|a] came. [She|a] sat. [He|a] left. [She|a] read.", "wrong")


def test_resolve_writes_clusters_and_a_report(corefscope, no_parser):
    assert corefscope("resolve car.jsonl -o out.jsonl --rules none --report r.json") == (0, "", "")
    assert json.loads(Path("out.jsonl").read_text())["clusters"] == [[[0, 1], [4, 4]], [[3, 3]]]
    (entry,) = json.loads(Path("r.json").read_text())["documents"]
    assert entry.pop("seconds").keys() == {"parse", "score", "solve"}
    assert entry == {
        "id": "car",
        "model": None,
        "language": "en",
        "mentions": 3,
        "violations_before": 1,
        "violations_after": 0,
        "status": "optimal",
        "gap": 0.0,
    }


def test_flags_override_the_config_file(corefscope):
    Path("c.toml").write_text("solver = 'closure'\nrules = 'none'\n[options]\nthreshold = 0.9")

    def entities(flags):
        return len(
            json.loads(corefscope(f"resolve car.jsonl --config c.toml {flags}")[1])["clusters"]
        )

    assert [
        entities(flags) for flags in ("", "--set threshold=0.5", "--set threshold=0.5 --solver ilp")
    ] == [3, 1, 2]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_file_in_a_folder_is_named_and_the_rest_kept(corefscope, jobs):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Ann came. She left.")
    Path("in/b.conll").write_text("#begin document (b)\nb 0 0 Hi (1\n")
    Path("in/c.txt").write_text("Bob came. He left.")
    status, _, errors = corefscope(f"resolve in -o out.conllu --jobs {jobs}")
    assert status == 2
    assert "in/b.conll, line 2: unbalanced" in errors
    assert "[2/2] c" in errors
    assert [document.entities for document in read("out.conllu")] == [
        [["Ann", "She"]],
        [["Bob", "He"]],
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("resolve missing.txt -o out.jsonl", "missing.txt: cannot be read"),
        ("resolve car.jsonl -o out.docx", "Use one of the endings"),
        ("resolve car.jsonl -o no/out.jsonl", "there is no folder"),
        ("resolve car.jsonl -o out.jsonl --solver best", "no solver 'best'"),
        ("resolve car.jsonl -o out.jsonl --rules klaus", "no rule 'klaus'"),
        ("resolve car.jsonl -o out.jsonl --set threshold", "OPTION=VALUE"),
        ("resolve car.jsonl -o out.jsonl --model car.jsonl", "not a model file"),
        ("resolve car.jsonl -o out.jsonl", "holds no spaCy model"),
        ("convert car.jsonl --from conllu -o out.conll", "car.jsonl, line 1"),
        ("score car.jsonl car.jsonl --match fuzzy", "match must be"),
        ("check car.jsonl", "no entities to check"),
        ("check car.jsonl --repair", "go together"),
        ("train car.jsonl -o out.model", "nothing to learn"),
        ("resolv car.jsonl", "No such command"),
        ("missing.txt --workspace .", "missing.txt: cannot be read"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(corefscope, no_parser, line, message):
    status, output, errors = corefscope(line)
    assert (status, output, list(Path().glob("out*"))) == (2, "", [])
    assert message in errors


def test_a_port_in_use_is_named(corefscope):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        status, _, errors = corefscope(f"app --port {busy.getsockname()[1]} --workspace ws")
    assert status == 2
    assert "Choose another with --port" in errors


def test_convert_then_score(corefscope):
    write(WRONG, "key.conll")
    assert corefscope("convert key.conll -o response.txt --to conllu")[0] == 0
    metrics = json.loads(corefscope("score key.conll response.txt --json")[1])["metrics"]
    assert list(metrics) == ["mentions", "muc", "b3", "ceaf_m", "ceaf_e", "blanc", "lea", "conll"]
    assert (metrics["muc"], metrics["conll"]) == ({"recall": 1, "precision": 1, "f1": 1}, {"f1": 1})
    table = " ".join(corefscope("score key.conll response.txt")[1].split())
    assert table.startswith("key: key.conll response: response.txt match: exact singletons: keep")


def test_score_with_a_partial_key_says_so(corefscope):
    write(marked("[Ann|a] met Bo. [She|a] liked him."), "key.conll")
    write(marked("[Ann|a] met [Bo|b]. [She|a] liked [him|b]."), "out.conll")
    command = "score key.conll out.conll --only-key-mentions"
    report = json.loads(corefscope(f"{command} --json")[1])
    assert (report["metrics"]["conll"], report["only_key_mentions"]) == ({"f1": 1}, True)
    assert "mentions: only the key's" in " ".join(corefscope(command)[1].split())


def test_check_lists_and_repairs(corefscope):
    write(WRONG, "wrong.conll")
    status, output, _ = corefscope("check wrong.conll")
    assert status == 1
    assert "wrong, sentences 2 and 3, gender: “She” is feminine and “He” is masculine" in output
    assert corefscope("check wrong.conll --rules clause")[:2] == (
        0,
        "0 violations in 1 document.\n",
    )
    (entry,) = json.loads(corefscope("check wrong.conll --repair -o right.conll --json")[1])[
        "documents"
    ]
    assert (len(entry["violations"]), entry["moved"]) == (
        2,
        [{"text": "He", "span": [6, 6], "sentence": 3}],
    )
    assert corefscope("check right.conll")[0] == 0


def test_a_repair_leaves_gold_apart_on_a_guessed_speaker_unless_it_may_join(corefscope):
    gold = marked('"[I|a] am lost," said [Edith|b]. [Tom|c] met [Edith|d] there.', "gold")
    write(gold, "gold.conll")
    for flags, entities in (("", 4), ("--join", 2)):
        corefscope(f"check gold.conll --repair {flags} -o out.conll --model general-light")
        assert len(read("out.conll")[0].entities) == entities
    status, _, errors = corefscope("check gold.conll --join")
    assert (status, "needs --repair" in errors) == (2, True)


def test_train_reports_on_dev(corefscope):
    files = list(map(str, english_samples()))
    write([read(file)[0] for file in files[:2]], "train.conllu")
    write(read(files[2]), "dev.conllu")
    status, output, _ = corefscope("train train.conllu -o m.model --kind tree --dev dev.conllu")
    assert (status, output.count("CoNLL F1 on dev.conllu")) == (0, 2)
    assert json.loads(corefscope("resolve dev.conllu --model m.model")[1])["clusters"]


def test_control_characters_do_not_reach_the_terminal(corefscope):
    Path("odd.jsonl").write_text(
        json.dumps(CAR | {"doc_key": "\x1b[2J", "clusters": [[[0, 1], [3, 3]]]})
    )
    assert corefscope("check odd.jsonl")[1].startswith("\ufffd[2J, sentence 1, clause")


def test_options_lists_what_is_declared(corefscope):
    output = corefscope("options")[1]
    assert all(
        word in output
        for word in ("threshold=0.5", "ilp-all-pairs", "needs-anchor (off)", "SEMCLASS")
    )


def test_import_and_export(corefscope):
    write(WRONG, "wrong.conll")
    Path("note.txt").write_text("Hi there.")
    Path("empty.txt").touch()
    status, _, errors = corefscope("import wrong.conll note.txt empty.txt --workspace ws")
    assert (status, errors) == (2, "error: empty.txt: the file is empty.\nImported 2 documents.\n")
    assert corefscope("import car.jsonl --layer system --workspace ws")[0] == 0
    assert corefscope("export -o all --workspace ws")[0] == 0
    assert sorted(path.name for path in Path("all").iterdir()) == [
        "car.jsonl",
        "note.conllu",
        "wrong.conll",
    ]
    assert Path("all/wrong.conll").read_bytes() == Path("wrong.conll").read_bytes()
    assert corefscope("export -o one.conllu --layer system --workspace ws")[0] == 0
    assert [document.name for document in read("one.conllu")] == ["car"]
    assert (
        "The layers are: imported, system"
        in corefscope("export -o x.zip --layer gold --workspace ws")[2]
    )
