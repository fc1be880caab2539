"""Plug-ins, with the code of docs/extending.md as the specimens."""

import json
import math
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from coref_core import CorefError, Document, plugins, resolve, write
from coref_core.diagnosis.describe import describers
from coref_core.diagnosis.experiments import Experiment
from coref_core.editing.assistant import start_settings
from coref_core.explain.why import explain
from coref_core.lang import LANGUAGES
from coref_core.pipeline.settings import Settings
from coref_core.rules import RULES
from coref_core.scorers.plugged import SCORERS
from coref_core.solvers import SOLVERS
from coref_core.support import plugin_code
from coref_core.support.job import Job
from harness.helpers import from_json, marked, run
from harness.plugins import ROOMS, write_examples


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    for registry in (RULES, SOLVERS, SCORERS):
        monkeypatch.setattr(registry, "_declarations", dict(registry))
    monkeypatch.setattr(plugin_code, "_loaded", set())
    monkeypatch.setattr(plugins, "_authors", {})
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    write_examples(tmp_path)


def said(found, i, j):
    explanation = explain(found, i, j)
    return " ".join(str(part) for own in explanation.outcome + explanation.score for part in own)


def test_the_rule_acts_is_explained_and_needs_no_parser(no_parser):
    document = from_json(ROOMS)
    assert len(resolve(document, rules="none").entities) == 1
    plugins.load("numbers_differ.py")
    plugins.load("./numbers_differ.py")
    found = run(document, rules="numbers-differ")
    assert found.document().entities == [["Room 4"], ["Room 5", "It"]]
    assert "Rule numbers-differ: “Room 4” and “Room 5” have different numbers." in said(found, 0, 1)
    assert "The soft rule “numbers-differ” adds -0.50" in said(
        run(document, rules="numbers-differ=soft"), 0, 1
    )


def test_the_rule_has_an_account_in_the_ledger():
    plugins.load("numbers_differ.py")
    key = from_json(ROOMS)
    experiment = Experiment([key], Settings().updated(rules="numbers-differ"))
    (account,) = experiment.ledger(describers([key], "auto", Job())[0], Job())
    assert (account.name, len(account.forbidden), len(account.true)) == ("numbers-differ", 1, 0)
    assert account.on.scores.conll == 1 > account.off.scores.conll


def test_the_scorer_runs_a_real_model():
    plugins.load("minilm.py")
    story = marked(
        "[A doctor] bought [a car]. [The physician] parked [the automobile] by [a tree]."
    )
    found = run(story, model="minilm", mentions="given", rules="none")
    assert found.document().entities == [
        ["A doctor", "The physician"],
        ["a car", "the automobile"],
        ["a tree"],
    ]
    assert "The scorer minilm rates the pair +" in said(found, 0, 2)
    detected = resolve("A doctor came in. Then the doctor left.", model="minilm")
    assert detected.entities == [["A doctor", "the doctor"]]


def test_the_solver_gets_the_constraints_and_claims_no_reasons(no_parser):
    plugins.load("easy_first.py")
    plugins.load("numbers_differ.py")
    found = run(from_json(ROOMS), solver="easy-first", rules="numbers-differ")
    assert found.document().entities == [["Room 4"], ["Room 5", "It"]]
    assert "is a plug-in, which gives no reasons" in said(found, 1, 2)
    assert "against the rule numbers-differ" in said(found, 0, 2)
    tied = run(from_json(ROOMS, must_link=[[0, 2]]), solver="easy-first", rules="numbers-differ")
    assert tied.document().entities == [["Room 4", "It"], ["Room 5"]]

    plugins.solver("lump")(lambda groups, weights, allowed: [set().union(*groups)])
    assert resolve(from_json(ROOMS), solver="lump", rules="numbers-differ").violations_after == 1


def test_the_documented_writer_gives_the_rankers_own_result(no_parser):
    line = runpy.run_path("write_scores.py")["line"]
    softmax = [{}, {0: 0.9}, {0: 0.48, 1: 0.49}, {2: 0.1}]
    logits = [{i: math.log(p) for i, p in own.items()} for own in softmax]
    none = [math.log(1 - sum(own.values())) for own in softmax]
    spans = [[at, at] for at in range(4)]
    document = from_json(json.loads(line("a", [["Ann", "she", "her", "it"]], spans, logits, none)))
    assert resolve(document, rules="none").entities == [["Ann", "she", "her"]]


def test_the_commands_take_plugins(corefscope):
    write(from_json(ROOMS, clusters=[ROOMS["mentions"]]), "wrong.jsonl")
    flags = "--plugin numbers_differ.py --rules numbers-differ"
    status, out, _ = corefscope(f"check wrong.jsonl {flags}")
    assert (status, "numbers-differ: “Room 4” and “Room 5”" in out) == (1, True)
    listed = corefscope("options --plugin easy_first.py")[1]
    assert re.search(r"easy-first +Follows the surest.*numbers-differ \(hard\)", listed, re.S)
    assert (
        "is a plug-in, and must not"
        in corefscope(f"resolve rooms.jsonl {flags} --report numbers_differ.py")[2]
    )


def test_other_processes_load_files_and_entry_points(tmp_path):
    installed = tmp_path / "mine-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[corefscope.plugins]\nmine = easy_first\n")
    Path("two.jsonl").write_text("\n".join(json.dumps(ROOMS | {"doc_key": key}) for key in "ab"))
    line = "resolve two.jsonl --jobs 2 --plugin numbers_differ.py --rules numbers-differ"
    done = subprocess.run(
        [Path(sys.executable).with_name("corefscope"), *line.split(), "--solver", "easy-first"],
        env=os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{Path(__file__).parents[3]}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert [json.loads(own)["clusters"] for own in done.stdout.splitlines()] == [
        ROOMS["clusters"]
    ] * 2

    (installed / "entry_points.txt").write_text("[corefscope.plugins]\nmine = gone\n")
    sys.path.insert(0, str(tmp_path))
    with pytest.raises(
        CorefError, match=r"“mine” failed: ModuleNotFound.*uninstall the package mine"
    ):
        resolve(from_json(ROOMS))


def pair(document, third):
    return [(*document.mentions[:2], third)]


@pytest.mark.parametrize(
    ("role", "function", "message"),
    [
        ("rule", lambda d: 1 / 0, r"failed at test_plugins.py, line \d+: ZeroDivisionError"),
        ("rule", lambda d: sys.exit(3), "SystemExit: 3"),
        ("rule", lambda: [], "failed: TypeError"),
        ("rule", lambda d: None, "gave None, but must give a list or a generator"),
        ("rule", lambda d: [d.mentions[:2]], r"must give \(mention, mention, reason\)"),
        ("rule", lambda d: [(0, 1, "Why.")], "gave 0, but must give one of document.mentions"),
        ("rule", lambda d: [(d.mentions[0], d.mentions[0], "Why.")], "two different mentions"),
        ("rule", lambda d: pair(d, True), "a sentence as its reason"),
        ("scorer", lambda d: pair(d, 3.0), "gave 3.0, but must give a probability"),
        ("scorer", lambda d: pair(d, math.nan), "gave nan"),
        ("scorer", lambda d: pair(d, "0.5"), "gave '0.5'"),
        ("scorer", lambda d: pair(d, 0.1) + pair(d, 0.2), "one score for a pair"),
        ("solver", lambda *_: [0, 0, 1], "a set of mentions for each entity"),
        ("solver", lambda *_: [[-1]], "numbers from 0 to 2"),
        ("solver", lambda *_: [[0, 1], [1, 2]], "mention 1 in one entity only"),
        ("solver", lambda *_: [], "one of its groups"),
    ],
)
def test_a_failure_or_nonsense_names_the_plugin(role, function, message, no_parser):
    getattr(plugins, role)("mine")(function)
    choice = {{"rule": "rules", "scorer": "model", "solver": "solver"}[role]: "mine"}
    document = from_json(ROOMS, scores=None if role == "scorer" else [], must_link=[[1, 2]])
    with pytest.raises(CorefError, match=f"plug-in {role} “mine” .*{message}"):
        resolve(document, mentions="given", **{"rules": "none"} | choice)


def test_a_plugin_never_sees_the_files_entities(no_parser):
    seen = []
    plugins.rule("spy")(lambda document: seen.append(document) or [])
    resolve(from_json(ROOMS), rules="spy")
    assert [(own.partition, len(own.mentions)) for own in seen] == [(None, 3)]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def f(:", "bad.py failed: SyntaxError"),
        ("import nowhere", "bad.py failed at bad.py, line 2: ModuleNotFoundError"),
        ("plugins.rule(len)", "A rule needs a name"),
        ("plugins.rule('My Rule')", "cannot be named 'My Rule'"),
        ("plugins.rule('gender')(len)", "There is a rule named “gender” already"),
        ("plugins.scorer('general')", "“general” is taken"),
        ("plugins.scorer('a', kind='odds')", "one of probability, logit, ranking"),
    ],
)
def test_a_bad_file_is_named(corefscope, code, message):
    Path("bad.py").write_text(f"from coref_core import plugins\n{code}")
    status, _, error = corefscope("options --plugin bad.py")
    assert (status, message in error) == (2, True), error


def test_a_function_that_is_defined_again_replaces_itself(no_parser):
    for score in (0.9, 0.1):
        plugins.scorer("mine")(lambda document, score=score: pair(document, score))
        found = resolve(from_json(ROOMS, scores=None), model="mine", mentions="given", rules="none")
        assert len(found.entities) == (2 if score > 0.5 else 3)


@pytest.mark.parametrize(
    "line",
    ["solver = 'easy-first'", "rules = {numbers-differ = 'hard'}", "model = 'minilm'"],
)
def test_settings_that_name_an_absent_plugin(corefscope, line):
    Path("c.toml").write_text(line)
    status, _, error = corefscope("resolve rooms.jsonl --mentions detect --config c.toml")
    assert (status, "--plugin FILE.py" in error) == (2, True)
    stored = start_settings(f"version = 2\n{line}", "general")
    assert (stored.solver, stored.rules) == ("ilp", Settings().rules)


def test_settings_load_no_code_and_may_list_an_absent_rule_as_off(corefscope):
    Path("c.toml").write_text("rules = {numbers-differ = 'off'}")
    assert corefscope("resolve rooms.jsonl --rules none --config c.toml")[0] == 0
    for line in ("plugin = 'easy_first.py'", "model = 'easy_first.py'", "solver = 'easy_first.py'"):
        Path("c.toml").write_text(line)
        assert corefscope("resolve rooms.jsonl --mentions detect --config c.toml")[0] == 2
    assert "easy-first" not in SOLVERS


@pytest.mark.parametrize(
    "command", ["convert text.txt --to jsonl", "entities text.conllu", "import text.txt"]
)
def test_a_declared_language_reaches_the_commands_that_only_read(corefscope, monkeypatch, command):
    monkeypatch.setattr(LANGUAGES, "_declarations", dict(LANGUAGES))
    monkeypatch.setenv("COREFSCOPE_WORKSPACE", "workspace")
    Path("text.txt").write_text("Nuqneh")
    write(Document.from_text("Nuqneh", [[(0, 6)]]), "text.conllu")
    Path("own.py").write_text("from coref_core import plugins\nplugins.language('tlh', 'Klingon')")
    assert "no language with the code" in corefscope(f"{command} --language tlh")[2]
    assert corefscope(f"{command} --language tlh --plugin own.py")[0] == 0
