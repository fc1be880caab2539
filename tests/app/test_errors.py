import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from coref_core import write
from coref_ui.report.charts import as_svg
from coref_ui.report.table import Table, as_csv, as_latex
from tests.helpers import marked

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
        "atexit.register(lambda: print({'spacy', 'streamlit', 'scipy'} & set(sys.modules))); main()"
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


def test_an_svg_chart_has_its_labels_as_text():
    texts = set(ElementTree.fromstring(as_svg(TABLE, {"key": "<b>"})).itertext())
    assert {*NASTY, "Key: <b>."} <= texts
