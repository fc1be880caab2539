"""Without the encoder a lighter model runs, and every result and page names it."""

import json
import re
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from coref_core import resolve
from coref_core.workspace import Workspace
from coref_ui.paths import SITE
from harness.story import story_editor


@pytest.fixture(autouse=True)
def no_encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    monkeypatch.setenv("COREFSCOPE_WORKSPACE", str(tmp_path))


def shown_on(file, **address):
    page = AppTest.from_file(str(SITE / "app.py"), default_timeout=120).switch_page(f"pages/{file}")
    page.query_params.update(address)
    assert not page.run().exception
    return " ".join(
        str(part.proto) for kind in ("html", "bidi_component") for part in page.get(kind)
    )


def test_the_result_and_the_report(corefscope):
    Path("note.txt").write_text("Anna left. She was late.")
    assert resolve("Anna left. She was late.").model == "general-light"
    corefscope("resolve note.txt --report report.json")
    assert json.loads(Path("report.json").read_text())["documents"][0]["model"] == "general-light"


@pytest.mark.parametrize("file", ["2_Annotate.py", "7_Entities.py"])
def test_a_layer_that_is_edited(tmp_path, file):
    shown = shown_on(file, document=str(story_editor(tmp_path, model="fiction").id))
    assert "The lighter model fiction-light is used" in shown


def test_a_cast_that_is_only_read():
    assert "The lighter model general-light is used" in shown_on("7_Entities.py", document="key")


def test_errors():
    named = re.search(r"Response: Corefscope \((.*?), ", shown_on("4_Errors.py"))[1]
    assert set(named.split(" and ")) == {"general-light", "fiction-light"}


@pytest.mark.slow
@pytest.mark.parametrize("file", ["2_Annotate.py", "7_Entities.py"])
def test_an_edited_layers_suggestions_are_called_untested(tmp_path, monkeypatch, file):
    monkeypatch.delenv("COREFSCOPE_ENCODER")
    workspace = Workspace(tmp_path)
    (source,) = workspace.add("pl.txt", "Anna spotkała Piotra i zapytała go o drogę.".encode())
    layer = workspace.start_layer(source, workspace.document(source), mode="assisted")
    assert "untested: the text is Polish" in shown_on(file, document=str(layer))


def test_an_empty_cast_says_why_no_model_has_run(tmp_path):
    (layer,) = Workspace(tmp_path).add("fr.txt", b"Marie voit Paul. Elle rit.")
    assert "cannot look for entities: COREFSCOPE_" in shown_on("7_Entities.py", document=str(layer))
