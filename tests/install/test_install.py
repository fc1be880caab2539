"""Copies installed as a user would install them, with no pins, and run from another folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.browser import FIRST_VIEW_MS, new_page, server

ROOT = Path(__file__).parents[2]


def run_module(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], check=True, cwd=ROOT)


def with_pip(environment):
    """`pip install .`: the newest versions that pyproject.toml admits, by pip's own resolver."""
    run_module("pip", "--python", environment, "install", "--quiet", "--no-compile", ".")


def from_git(environment):
    """The last commit, which lacks any file that was never added."""
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    run_module("uv", "pip", "install", "--quiet", "--python", environment, f"git+{ROOT.as_uri()}")


def with_the_oldest_versions(environment):
    """The lower bounds in pyproject.toml, and a wheel that is built from the source archive."""
    install = ("uv", "pip", "install", "--quiet", "--python", environment)
    run_module(
        *install, "--resolution=lowest-direct", "--only-binary=:all:", "-r", "pyproject.toml"
    )
    run_module("uv", "build", "--quiet", "--python", sys.executable, "-o", environment.parent)
    run_module(*install, "--no-deps", next(environment.parent.glob("*.whl")))


@pytest.fixture(scope="module", params=[with_pip, from_git, with_the_oldest_versions])
def command(request, tmp_path_factory):
    environment = tmp_path_factory.mktemp("install") / "venv"
    run_module("venv", "--without-pip", environment)
    request.param(environment)
    yield environment / "bin/corefscope"
    shutil.rmtree(environment)  # Each takes a gigabyte.


def output_of(command, folder, *arguments):
    done = subprocess.run([command, *arguments], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.mark.parametrize("solver", ["ilp", "relax"])
def test_resolve_runs(command, tmp_path, solver):
    (tmp_path / "note.txt").write_text("Maria runs a bakery. She loves her work.")
    found = output_of(command, tmp_path, "resolve", "note.txt", "--solver", solver)
    assert found["clusters"] == [[[0, 0], [5, 5], [7, 7]]]


def test_another_language_resolves_without_the_extra(command, tmp_path):
    (tmp_path / "note.txt").write_text("Maria hat einen Laden. Sie liebt ihre Arbeit.")
    found = output_of(command, tmp_path, "resolve", "note.txt")
    assert [[0, 0], [5, 5], [7, 7]] in found["clusters"]


def test_agree_and_errors_run(command, tmp_path):
    for name, entities in {"a": [[0, 1, 2], [3, 4]], "b": [[0, 1], [2, 3, 4]]}.items():
        clusters = [[[token, token] for token in entity] for entity in entities]
        record = {"doc_key": "note", "sentences": [list("vwxyz")], "clusters": clusters}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record))
    (pair,) = output_of(command, tmp_path, "agree", "a.jsonl", "b.jsonl", "--json")["pairs"]
    assert pair["metrics"]["muc"]["f1"] == pytest.approx(2 / 3)
    assert output_of(command, tmp_path, "errors", "a.jsonl", "b.jsonl", "--json")


def test_the_app_runs_with_its_samples_and_theme(command, browser, tmp_path):
    with server(tmp_path, command=command) as url:
        page = new_page(browser)
        page.goto(url)
        expect(page.locator(".headline")).to_contain_text("The ILP", timeout=FIRST_VIEW_MS)
        page.get_by_role("button", name="Whole text").click()
        expect(page.locator(".canvas canvas")).to_be_visible()
        expect(page.locator("html")).to_have_css("font-size", "15px")
        page.context.close()


def test_the_command_and_the_package_have_one_version(command):
    query = "from importlib.metadata import version; print('corefscope', version('corefscope'))"
    printed, declared = (
        subprocess.check_output(line, text=True, cwd=command.parent)
        for line in ([command, "--version"], [command.with_name("python"), "-c", query])
    )
    assert printed == declared
