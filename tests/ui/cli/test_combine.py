"""`corefscope combine`, and answers as responses on the command line."""

import json

import pytest

from coref_core import read, resolve
from coref_core.workspace import Workspace
from coref_ui.cli import main

TEXT = "Ann met Bea in Rome. She smiled, and her dog barked.\n\nThe day was long."
MARKED = (
    "[Ann](1) met [Bea](2) in Rome. [She]({}) smiled, and [her]({}) dog barked.\n\n"
    "The day was long."
)


def command(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(arguments))
    return ended.value.code


@pytest.fixture
def combine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(answers, *more):
        for name, answer in answers.items():
            (tmp_path / name).write_text(answer)
        status = command("combine", *answers, "-o", "out.jsonl", "--rules", "none", *more)
        return status or read("out.jsonl")[0]

    return run


def test_the_majority_wins_and_the_file_says_who_voted_how(combine, tmp_path):
    answers = {
        "a.txt": f"Here it is:\n\n{MARKED.format(1, 1)}\n\nThat is all.",
        "b.txt": MARKED.format(2, 2).replace("Rome", "[Rome](3)").partition("\n")[0],
        "c.txt": MARKED.format(2, 2),
        "d.json": '[["Ann"], ["Bea", "She"]]',
    }
    document = combine(answers, "--report", "report.json")
    assert document.entities == [["Ann"], ["Bea", "She", "her"]]
    assert " ".join(document.words).startswith("Ann met") and document.words[-2] == "long"
    assert json.loads((tmp_path / "report.json").read_text())["documents"][0]["status"] == "optimal"
    workspace = Workspace(tmp_path / "workspace")
    stored = workspace.document(workspace.add_document(document, "votes"))
    said = resolve(stored, rules="none").why("Bea", "her")
    assert "The vote gives the pair 0.67" in said
    assert "Together: b.txt, c.txt. Apart: a.txt. Did not mark both: d.json." in said


def test_majorities_that_contradict_each_other_give_one_partition(combine, tmp_path):
    """Two of three join She to Ann and two join it to Bea, but only one joins Ann and Bea."""
    samples = [MARKED.format(1, 1), MARKED.format(2, 2), MARKED.format(1, 1).replace("(2)", "(1)")]
    choices = [{"message": {"content": sample}} for sample in samples]
    (tmp_path / "text.txt").write_text(TEXT)
    answers = {"samples.json": json.dumps({"choices": choices})}
    document = combine(answers, "--text", "text.txt", "--rules", "names")
    assert len(document.votes) == 3 and document.name == "text"
    assert document.entities in ([["Ann", "She", "her"], ["Bea"]], [["Ann"], ["Bea", "She", "her"]])
    assert len(combine(answers, "--text", "text.txt", "--solver", "closure").entities) == 1


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"a.json": '[["Ann"]]', "b.json": '[["Bea"]]'}, "Give it with --text"),
        ({"a.txt": MARKED.format(1, 1)}, "No text is in two"),
        ({"a.txt": MARKED.format(1, 1), "b.txt": "[I](1) won't, [I](1) fear"}, "No text is in two"),
        ({"a.txt": MARKED.format(1, 1), "out.jsonl": "[]"}, "is an input"),
    ],
)
def test_what_cannot_be_combined_is_refused(combine, capfd, answers, message):
    assert combine(answers) == 2
    assert message in capfd.readouterr().err


def test_errors_counts_an_answers_faults_apart(combine, capfd):
    combine({"a.txt": MARKED.format(1, 1), "b.txt": MARKED.format(1, 1).partition(", and")[0]})
    command("errors", "out.jsonl", "b.txt", "--json", "--syntax", "file")
    found = json.loads(capfd.readouterr().out)
    assert found["faults"] == {"dropped": 1} and found["conll"] < 1
    assert not any(kind["count"] for kind in found["kinds"].values())
