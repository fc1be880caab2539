import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from coref_core import write
from coref_core.diagnosis.describe import describers
from coref_core.diagnosis.experiments import Experiment
from coref_core.diagnosis.study import examine
from coref_core.pipeline.settings import Settings
from coref_core.support.job import Job
from coref_ui.render import findings
from coref_ui.render.analysis import ErrorReport
from coref_ui.render.charts import for_download
from coref_ui.render.html_report import report as html_report
from coref_ui.render.table import Table, as_csv, as_latex
from harness.helpers import from_json, marked

KEY = "[Ann|a] met [Bob|b]. [She|a] liked [him|b], and [he|b] liked [her|a] <script>."
SPLIT = KEY.replace("[She|a]", "[She|c]")
NASTY = ['=HYPERLINK("x")', "<script>&", r"\input{x} 5% $a_b$", "[1]"]
TABLE = Table("t", "Title", ("Name", "Gain"), [[n, -1.5] for n in NASTY], bars=[1], unit="Gain")


@pytest.fixture
def files(corefscope):
    for name, text in {"key": KEY, "split": SPLIT}.items():
        write([marked(text, "one"), marked(f"Then {KEY}", "two")], f"{name}.jsonl")


def test_errors_reports_every_kind_and_needs_no_model(corefscope, files, no_parser):
    status, out, err = corefscope("errors key.jsonl split.jsonl --json")
    report = json.loads(out)
    assert (status, report["key"], report["response"]) == (0, "key.jsonl", "split.jsonl")
    assert len(report["kinds"]) == 7
    assert report["kinds"]["divided"] == {
        "count": 1,
        "conll_gain": pytest.approx(1 - report["conll"]),
    }
    assert report["conll_after_all_fixes"] == 1
    assert "approximate" in err


def test_errors_compares_two_responses(corefscope, files, no_parser):
    against = json.loads(corefscope("errors key.jsonl split.jsonl --against key.jsonl --json")[1])
    assert against["against"]["kinds"]["divided"] == {
        "only_first": 1,
        "only_second": 0,
        "shared": 0,
    }
    text = corefscope("errors key.jsonl split.jsonl --against key.jsonl")[1]
    assert "second response: key.jsonl" in text
    assert "not significant" in text


def test_score_gives_each_document_and_intervals(corefscope, files):
    report = json.loads(corefscope("score key.jsonl split.jsonl --per-document --json")[1])
    one, two = (document["metrics"]["conll"]["f1"] for document in report["documents"])
    assert report["intervals"]["conll"] == pytest.approx([one, two])
    assert one < report["metrics"]["conll"]["f1"] < two == 1


def test_score_imports_neither_spacy_nor_streamlit(files):
    code = (
        "import atexit, sys; from coref_ui.cli import main; "
        "atexit.register(lambda: print({'spacy', 'streamlit'} & set(sys.modules))); main()"
    )
    command = [sys.executable, "-c", code, "score", "key.jsonl", "split.jsonl"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "CoNLL" in printed
    assert printed.endswith("set()\n")


def test_an_unwritable_report_is_refused_before_the_work(corefscope, files):
    status, out, err = corefscope("errors key.jsonl split.jsonl --html nowhere/report.html")
    assert (status, out) == (2, "")
    assert "nowhere" in err
    assert not Path("nowhere").exists()


def opened(row):
    return [[example.error.kind for example in cell.examples] for cell in row]


def experiment_on_a_wrong_link(rules):
    words = ["She", "sang", "and", "then", "he", "left", "."]
    record = {"sentences": [words], "mentions": [[0, 0], [4, 4]], "scores": [[0, 1, 0.7]]}
    keys = [from_json(record, clusters=[[[0, 0]], [[4, 4]]])]
    return Experiment(keys, Settings().updated(rules=rules)), describers(keys, "file", Job())[0]


def test_the_scores_with_and_without_a_rule_open_the_errors_that_differ():
    experiment, described = experiment_on_a_wrong_link("gender")
    table = findings.ledger(experiment.ledger(described, Job()))
    assert opened(table.cells[0][-2:]) == [[], ["conflated"]]
    study = examine(experiment.keys, experiment.keys, described)
    page = html_report(ErrorReport({}, study, None, []), [table]).decode()
    section = page.partition("Errors made only without gender.")[2].partition("</section>")[0]
    assert ">With the rule<" in section and ">Without<" in section


def test_a_threshold_opens_its_errors_and_those_that_it_fixes_or_adds(no_parser):
    experiment, described = experiment_on_a_wrong_link("none")
    swept = experiment.sweep([0.5, 0.9], described, Job())
    wrong, right = findings.sweep(swept, current=swept[0.5]).cells
    assert opened(wrong) == [["conflated"]] * 5 + [[], []]
    assert opened(right) == [[]] * 5 + [["conflated"], []]
    table = findings.sweep(swept, current=swept[0.9])
    assert opened(table.cells[0][-2:]) == [[], ["conflated"]]
    drawn = for_download(table, {}).to_json()
    assert "CEAF-e" in drawn and "Fixed" not in drawn


def test_a_difference_of_scores_opens_what_only_the_worse_response_gets_wrong():
    keys = [marked(KEY)]
    described = describers(keys, "file", Job())[0]
    better, worse = (
        examine(keys, [marked(text)], described) for text in (SPLIT, SPLIT.replace("[he|b]", "he"))
    )
    for studies in (better, worse), (worse, better):
        mentions, *_, conll = findings.difference(*studies).cells
        assert sorted(map(len, opened(mentions[1:3]))) == [0, 1]
        assert sorted(map(len, opened(conll[1:3]))) == [1, 2]
        assert opened([mentions[3], conll[3]]) == [["missing_mention"]] * 2


def test_csv_cells_are_never_formulas_and_name_both_sides():
    text = as_csv(TABLE, {"key": "@gold", "response": "b"}).decode("utf-8-sig")
    header, first, *_ = csv.reader(io.StringIO(text))
    assert header == ["Name", "Gain", "key", "response"]
    assert first == ["'" + NASTY[0], "-1.5", "'@gold", "b"]


def test_latex_is_escaped():
    text = as_latex(TABLE, {"key": "a_b"}).decode()
    assert r"\textbackslash{}input\{x\} 5\% \$a\_b\$ & -1.50 \\" in text
    assert "{[}1{]} &" in text
    assert r"\caption{Title. Key: a\_b.}" in text


def test_a_chart_for_download_names_its_rows_and_sides():
    spec = for_download(TABLE, {"key": "<b>"}).to_dict()
    assert [bar["name"] for bar in spec["data"]["values"]] == list(NASTY)
    assert spec["title"]["subtitle"] == ["Key: <b>."]


def test_any_number_of_responses_are_compared_and_written_as_rows(corefscope):
    texts = {
        "key": "[Ann|a] met [=Bob|b]. [She|a] liked [him|b].",
        "a": "[Ann|a] met [=Bob|b]. [She|b] liked [him|b].",
        "b": "[Ann|a] met [=Bob|b]. [She|b] liked [him|c].",
    }
    for name, text in texts.items():
        write(marked(text), f"{name}.jsonl")
    line = "errors key.jsonl a.jsonl --against b.jsonl --against a.jsonl"
    status, output, _ = corefscope(f"{line} --json --table rows.csv")
    found, rows = json.loads(output), pd.read_csv("rows.csv")
    assert [own["system"] for own in found["systems"]] == ["a.jsonl", "b.jsonl", "a.jsonl (3)"]
    assert (status, found["against"]["response"]) == (0, "a.jsonl (3)")
    assert (rows["system"] == "a.jsonl").sum() == sum(k["count"] for k in found["kinds"].values())
    assert "'= Bob" in set(rows["other_text"])
    output = corefscope(f"{line} --name x --name y --name z --html report.html")[1]
    assert "CoNLL F1 against x" in output and "only one makes" in output
    assert corefscope(f"{line} --name x")[0] == corefscope(f"{line} --table a.jsonl")[0] == 2
